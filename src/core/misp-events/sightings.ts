// Sightings. One of an indicator is also an observation of it, or a vote that it is a false positive.
import { insertRows } from "../../db/rows.ts";
import type { Tables } from "../../db/tables.ts";
import type { MispSighting } from "../../formats/misp/writing/shapes.ts";
import { oneLine } from "../../io/text.ts";
import { roleCovers } from "../../values/access.ts";
import { groupBy, slicesOf } from "../../values/items.ts";
import { wholeSeconds } from "../../values/time.ts";
import { isUuid } from "../../values/uuid.ts";
import { scanning } from "../access/scope.ts";
import { note } from "../access/write-gate.ts";
import {
  addObservation,
  reportFalsePositive,
  withdrawFalsePositives,
  withdrawObservations,
} from "../records/sightings.ts";
import { unseal } from "../storage/database.ts";
import { integerIn } from "./ids.ts";
import type { MispId, MispReader, NewSighting } from "./model.ts";
import { addExtras, holderOf, sightingOf } from "./reading/extras.ts";
import type { Hit } from "./reading/hit.ts";
import { type View, viewsOf } from "./reading/view.ts";
import { attributesNamed, attributesWithValues } from "./searching/by-name.ts";
import { attributesIn } from "./searching/contents.ts";
import { attributeTest } from "./searching/filters.ts";
import { findAttribute } from "./searching/search-attributes.ts";
import { findEvent } from "./searching/search-events.ts";
import { CHUNK } from "./searching/walk.ts";
import { noSuch, type Writing, writeIn } from "./writing/open.ts";

async function sighted(view: View, { attribute, values = [] }: NewSighting): Promise<Hit[]> {
  if (attribute !== undefined)
    return (await attributesNamed(view, [attribute])).filter((hit) => !hit.attribute.deleted).slice(0, 1);
  return attributesWithValues(view, values, attributeTest({ value: { any: values } }));
}

async function record(writing: Writing, sighting: NewSighting): Promise<MispSighting[]> {
  const [{ scope }, hits] = [writing, await sighted(writing, sighting)];
  const { type, source = "", timestamp } = sighting;
  const seen_at = wholeSeconds(timestamp ? timestamp * 1000 : scope.now);
  const ids = await scope.engine.newIds(scope.db, hits.length);
  const shared = {
    account_id: scope.account.id,
    organization_id: scope.account.organization.id,
    type,
    source: oneLine(source, 255),
    seen_at,
  };
  const made = hits.map((hit, at) => ({
    hit,
    row: { item_id: holderOf(hit), id: ids[at] ?? 0, attribute_id: hit.id, event_id: hit.eventId, ...shared },
  }));
  await insertRows(
    scope,
    "misp_sighting",
    made.map(({ row }) => row),
  );
  // A value that several events have was still seen only once.
  for (const id of groupBy(
    hits.flatMap(({ indicators }) => indicators),
    ({ id }) => id,
  ).keys()) {
    if (type === "0") await addObservation(scope, { kind: "indicator", id }, 1, seen_at);
    if (type === "1") await reportFalsePositive(scope, { kind: "indicator", id });
  }
  note(scope, `sighting of ${hits.length} attributes`, scope.clearance);
  return made.map(({ hit, row }) => sightingOf(writing, hit, row));
}

/** Gives those that were stored, which are none if nothing matched. It passes over owners where the caller only reads. */
export async function addSightings(reader: MispReader, sighting: NewSighting): Promise<MispSighting[]> {
  const matching: View[] = [];
  for (const view of viewsOf(reader)) if ((await sighted(view, sighting)).length > 0) matching.push(view);
  const writable = matching.filter(({ scope }) => roleCovers(scope.role, "editor"));
  const stored: MispSighting[][] = [];
  // If the caller may write in none of these owners, the write is still tried, so that the write gate refuses it.
  for (const view of writable.length > 0 ? writable : matching)
    stored.push(await writeIn(view, (writing) => record(writing, sighting)));
  return stored.flat();
}

export async function listSightings(
  reader: MispReader,
  context: "attribute" | "event",
  id: MispId,
): Promise<MispSighting[]> {
  const views = viewsOf(reader);
  const [hit, event] =
    context === "attribute" ? [await findAttribute(views, id)] : [undefined, await findEvent(views, id)];
  if (!hit && !event) throw noSuch(context, id);
  const found: MispSighting[][] = [];
  for await (const hits of event ? attributesIn(event.view, event.id, {}) : [hit ? [hit] : []])
    for await (const chunk of addExtras(hits, { sightings: true }))
      found.push(chunk.flatMap(({ attribute }) => attribute.Sighting ?? []));
  return found.flat();
}

/** Takes back one of the caller's own sightings, with the observation or the vote that it was. */
export async function deleteSighting(reader: MispReader, id: MispId): Promise<void> {
  for (const view of viewsOf(reader)) {
    const { db, account } = unseal(scanning(view.scope));
    // A sighting's UUID is made of its row, so the caller's rows are tried, the newest first.
    const own = db.selectFrom("misp_sighting").selectAll().where("account_id", "=", account.id).orderBy("id", "desc");
    const rows = await (isUuid(id) ? own : own.where("id", "=", integerIn(id) ?? 0)).execute();
    for (const slice of slicesOf(rows, CHUNK)) {
      const hits = await attributesNamed(view, [...new Set(slice.map(({ attribute_id }) => String(attribute_id)))]);
      const byName = new Map(hits.map((hit) => [`${hit.id} ${hit.eventId}`, hit]));
      for (const row of slice) {
        const hit = byName.get(`${row.attribute_id} ${row.event_id}`);
        if (hit && (!isUuid(id) || sightingOf(view, hit, row).uuid === id.toLowerCase()))
          return writeIn(view, (writing) => takeBack(writing, hit, row));
      }
    }
  }
  throw noSuch("sighting of yours with the id", id);
}

async function takeBack({ scope }: Writing, { indicators }: Hit, row: Tables["misp_sighting"]): Promise<void> {
  const { db, account } = scope;
  const { item_id, id, type, seen_at } = row;
  await db.deleteFrom("misp_sighting").where("item_id", "=", item_id).where("id", "=", id).execute();
  note(scope, "a sighting", scope.clearance);
  const alike = db.selectFrom("misp_sighting").select("seen_at").where("item_id", "=", item_id);
  const others = await alike.where("account_id", "=", account.id).where("type", "=", type).execute();
  for (const indicator of indicators) {
    const ref = { kind: "indicator", id: indicator.id } as const;
    if (type === "1" && others.length === 0) await withdrawFalsePositives(scope, ref);
    if (type !== "0") continue;
    const made = db.selectFrom("observation").select("id").where("item_id", "=", indicator.id);
    const observations = await made.where("account_id", "=", account.id).where("observed_at", "=", seen_at).execute();
    // One observation may stand for the sightings of several attributes that have one value.
    const isSpare = observations.length > others.filter((other) => other.seen_at === seen_at).length;
    if (isSpare) await withdrawObservations(scope, ref, observations.at(-1)?.id);
  }
}
