// Finds what a write is about, and checks that the caller may change it.
import { sql } from "kysely";
import type { MispRecordRow, SourceKind } from "../../../db/tables.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { notFound, Refusal } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import type { CallerScope } from "../../access/scope.ts";
import { type CoreTx, coreWrite } from "../../access/write-gate.ts";
import { isStandIn } from "../ids.ts";
import type { MispId, MispReader } from "../model.ts";
import { type EventFacts, eventIdsNamed, loadEvents } from "../reading/headers.ts";
import type { Hit } from "../reading/hit.ts";
import { type View, viewIn, viewsOf } from "../reading/view.ts";
import { findAttribute } from "../searching/search-attributes.ts";
import { findEvent } from "../searching/search-events.ts";

/** A view inside a write. */
export interface Writing extends View {
  scope: CallerScope & CoreTx;
}

export const writeIn = <T>({ scope }: View, work: (writing: Writing) => Promise<T>) =>
  coreWrite(scope, (tx) => work(viewIn(tx) as Writing));

export const forbidden = (message: string) => new Refusal("roleTooLow", message);
export const noSuch = (what: string, id: MispId) => notFound(`There is no ${what} ${quote(id)}.`);

export const nowOf = ({ scope }: Writing) => String(Math.floor(scope.now / 1000));

export interface OpenEvent {
  /** Undefined for a new event. */
  facts?: EventFacts;
  xid: string;
  /** As its source sent it, without what people have changed. */
  header: JsonObject;
  /** The level of a label that the event has beyond its own markings. What is added to it gets that label too. */
  addedLevel?: number;
  /** Why its records cannot be changed here, if they cannot. */
  locked?: string;
}

const OF_A_FEED = "This event comes from a feed, which would overwrite any change. Tag it, or change its indicators.";
const OF_ANOTHER = "This event belongs to another member of the community. Tag it, or change its indicators.";

type HeaderRow = Pick<MispRecordRow, "json" | "is_current" | "own_level" | "organization_id" | "ended"> & {
  kind: SourceKind;
};

export async function openEvent(writing: Writing, id: number): Promise<OpenEvent & { facts: EventFacts }> {
  const { db, owner, account } = writing.scope;
  const facts = (await loadEvents(writing, [id])).get(id);
  if (!facts?.group) throw noSuch("event", String(id));
  const { rows } = await sql<HeaderRow>`
    select record.json, record.is_current, record.own_level, record.organization_id, record.ended, source.kind
    from misp_record as record cross join source where record.event_id = ${id} and record.part = 'event' and source.id = record.source_id`.execute(
    db,
  );
  const piece = await db.selectFrom("group_piece").select("xid").where("piece_id", "=", id).executeTakeFirst();
  const [current, xid] = [rows.find(({ is_current }) => is_current), piece?.xid ?? facts.group.xid];
  if (!current)
    return { facts, xid, header: { ...facts.header, Orgc: facts.header.Orgc.local ? undefined : facts.header.Orgc } };
  const isAnothers = ![owner.id, account.organization.id].includes(current.organization_id);
  return {
    ...{ facts, xid, header: { ...JSON.parse(current.json), uuid: facts.header.uuid } },
    addedLevel: facts.level > current.own_level ? facts.level : undefined,
    locked: rows.some(({ kind, ended }) => kind === "feed" && !ended) ? OF_A_FEED : isAnothers ? OF_ANOTHER : undefined,
  };
}

export function requireUnlocked<Event extends OpenEvent>(event: Event): Event {
  if (event.locked) throw forbidden(event.locked);
  return event;
}

export async function inEvent<T>(
  reader: MispReader,
  id: MispId,
  work: (writing: Writing, event: OpenEvent & { facts: EventFacts }) => Promise<T>,
): Promise<T> {
  for (const view of viewsOf(reader)) {
    const ids = await eventIdsNamed(view, [id]);
    const [found] = (await loadEvents(view, ids)).keys();
    if (found) return writeIn(view, async (writing) => work(writing, await openEvent(writing, found)));
    if (ids.some(isStandIn) && (await findEvent([view], id)))
      throw forbidden(
        "This event only stands in for indicators that are in no event. Change its attributes, or add an event.",
      );
  }
  throw noSuch("event", id);
}

export async function inAttribute<T>(
  reader: MispReader,
  id: MispId,
  work: (writing: Writing, hit: Hit) => Promise<T>,
): Promise<T> {
  const found = await findAttribute(viewsOf(reader), id);
  if (!found) throw noSuch("attribute", id);
  return writeIn(found.view, async (writing) => {
    const hit = await findAttribute([writing], id);
    if (!hit) throw noSuch("attribute", id);
    return work(writing, hit);
  });
}
