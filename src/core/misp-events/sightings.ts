// Sightings. One of an indicator is also an observation of it, or a vote that it is a false positive.
import { insertRows } from "../../db/rows.ts";
import type { MispSighting } from "../../formats/misp/writing/shapes.ts";
import { oneLine } from "../../io/text.ts";
import { roleCovers } from "../../values/access.ts";
import { groupBy } from "../../values/items.ts";
import { wholeSeconds } from "../../values/time.ts";
import { note } from "../access/write-gate.ts";
import { addObservation, reportFalsePositive } from "../records/sightings.ts";
import type { MispId, MispReader, NewSighting } from "./model.ts";
import { addExtras, holderOf, sightingOf } from "./reading/extras.ts";
import type { Hit } from "./reading/hit.ts";
import { type View, viewsOf } from "./reading/view.ts";
import { attributesNamed, attributesWithValues } from "./searching/by-name.ts";
import { attributesIn } from "./searching/contents.ts";
import { attributeTest } from "./searching/filters.ts";
import { findAttribute } from "./searching/search-attributes.ts";
import { findEvent } from "./searching/search-events.ts";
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
  // With none, the write gate words the refusal.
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
