// The attributes and objects that sources sent, each with what has changed here since.
import { sql } from "kysely";
import type { Flag, ItemRow, MispRecordRow } from "../../../db/tables.ts";
import { isSet } from "../../../formats/misp/records.ts";
import { mispAttribute, mispObject } from "../../../formats/misp/writing/fields.ts";
import type { MispObject } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { groupBy } from "../../../values/items.ts";
import { levelOfTextsFrom } from "../../exporting/edits.ts";
import { asFlag, isShownRecord, isTouched, SIDES, some } from "./conditions.ts";
import { type EventFacts, GROUP_OF_RECORD, loadEvents } from "./headers.ts";
import { briefOf, type Hit } from "./hit.ts";
import { emptyHiddenMentions } from "./mentions.ts";
import { retag, type Said, saidOf } from "./overlay.ts";
import { queryOver, secondsOf, type View } from "./view.ts";

const COLUMNS = [
  "id",
  "uuid",
  "number",
  "event_id",
  "object_uuid",
  "dated_at",
  "deleted",
  "ended",
  "level",
  "own_level",
  "origin",
  "json",
] as const;
export type KeptRow = Pick<MispRecordRow, (typeof COLUMNS)[number]>;
export const KEPT_COLUMNS = sql.join(COLUMNS.map((column) => sql.id("record", column)));

/** A record with one of the indicators that it gives. If it gives none, `item_id` and the rest are null. */
interface GivingRow
  extends KeptRow,
    Pick<ItemRow, "type" | "name" | "active" | "verdict" | "confidence" | "changed_at"> {
  has_data: Flag;
  item_id: number | null;
  item_level: number;
  is_touched: Flag;
  /** Every claim under its id is retracted or withdrawn. */
  is_retracted: Flag | null;
  is_unlinked: Flag;
}

const hasLink = (removed: Flag) =>
  sql.join(
    SIDES.map(([near, far]) =>
      some(
        sql`from link where ${near} = item.id and ${far} = ${GROUP_OF_RECORD} and link.removed = ${sql.lit(removed)}`,
      ),
    ),
    sql` or `,
  );

const givingRows = queryOver<GivingRow>(
  (view, among) => sql`
    select ${KEPT_COLUMNS}, ${asFlag(sql`record.data is not null`)} as has_data,
      item.id as item_id, item.type, item.name, item.active, item.verdict, item.confidence, item.changed_at, item.level as item_level,
      ${asFlag(isTouched("item"))} as is_touched,
      (select min(${asFlag(sql`claim.outdated = 1 or claim.withdrawn = 1`)}) from claim
        where claim.item_id = item.id and claim.origin || '' = record.origin) as is_retracted,
      ${asFlag(sql`item.worked_on = 1 and (${hasLink(1)}) and not (${hasLink(0)})`)} as is_unlinked
    from misp_record as record
      left join misp_key as gives on gives.record_id = record.id and gives.type <> '' and record.ended is distinct from 'erased'
      left join item on item.id = (select item_id from item_key
        where item_key.owner_id = ${view.scope.owner.id} and item_key.key = gives.key and item_key.type = gives.type)
    where ${among("record.id")} and record.part || '' = 'attribute' and ${isShownRecord(view)}`,
);

const objectRows = queryOver<KeptRow>(
  (view, among) => sql`select ${KEPT_COLUMNS} from misp_record as record
    where ${among("record.uuid")} and record.part || '' = 'object' and ${isShownRecord(view)}`,
);

/** The fields that every kept record gets from its row. */
export const rowFields = (row: KeptRow, sent: JsonObject) => ({
  id: String(row.number),
  uuid: textOf(sent.uuid) || row.uuid,
  event_id: String(row.event_id),
  timestamp: secondsOf(row.dated_at),
  deleted: Boolean(row.deleted || row.ended),
});

export function keptObject(row: KeptRow): MispObject {
  const sent: JsonObject = JSON.parse(row.json);
  return mispObject({ ...sent, ...rowFields(row, sent) });
}

const isBlocked = ({ active, verdict }: GivingRow) => active === 1 && verdict !== "benign" && verdict !== "disputed";

function hitOf(
  view: View,
  rows: GivingRow[],
  event: EventFacts,
  all: Map<number, Said>,
  object?: MispObject,
): Hit | undefined {
  const [row, { clearance }] = [rows[0] as GivingRow, view.scope];
  const items = rows.filter((one): one is GivingRow & { item_id: number } => one.item_id !== null);
  const said = items.flatMap(({ item_id }) => all.get(item_id) ?? []);
  const [sent, edits] = [JSON.parse(row.json) as JsonObject, said.map((one) => one.edits)];
  const textLevels = said.map(({ claims }) => levelOfTextsFrom(row.origin ?? "", claims));
  const hidesTexts = textLevels.some((level) => level > clearance);
  // Half of a composite value, such as the name of a file, is one of the indicator's texts.
  if (hidesTexts && /\||^malware-sample$/.test(textOf(sent.type))) return undefined;
  if (hidesTexts) sent.comment = "";
  for (const { description } of edits) if (description !== undefined) sent.comment = description;
  const levels = [...items.map((one) => one.item_level), ...edits.map(({ level = 0 }) => level), ...textLevels];
  const level = Math.max(row.level, ...levels.filter((one) => one <= clearance));
  retag(sent, edits, level > Math.max(row.own_level, event.level) ? level : undefined);

  const fields = rowFields(row, sent);
  const isAccused = isSet(sent.to_ids) || edits.some(({ verdict }) => verdict === "malicious");
  const isRetracted = items.length > 0 && items.every((one) => one.is_retracted || one.is_unlinked);
  const deleted = fields.deleted || isRetracted || Boolean(object?.deleted);
  const to_ids = deleted ? isSet(sent.to_ids) : isAccused && items.every((one) => one.active && !one.verdict);
  const differs = deleted !== fields.deleted || to_ids !== isSet(sent.to_ids);
  const [latest] = items
    .filter((one) => (one.is_touched || (differs && !isBlocked(one))) && one.changed_at > row.dated_at)
    .sort((one, other) => other.changed_at - one.changed_at);
  const at = latest?.changed_at ?? row.dated_at;
  return {
    view,
    id: row.number,
    eventId: row.event_id,
    groupId: event.group?.id,
    at,
    datedBy: latest?.item_id,
    record: { id: row.id, hasData: row.has_data === 1, isErased: row.ended === "erased", hidesTexts },
    attribute: mispAttribute(
      Object.assign(sent, fields, { object_id: object?.id, deleted, to_ids, timestamp: secondsOf(at) }),
    ),
    event: briefOf(event),
    object,
    indicators: items.map(({ item_id: id, type, name: summary, active, confidence }) => ({
      id,
      type,
      summary,
      active: active === 1,
      confidence,
    })),
  };
}

/** Those of the records that the reader may have, in no order. They still have the sightings that were sent. */
export async function keptAttributes(view: View, recordIds: readonly number[]): Promise<Hit[]> {
  const rows = await givingRows(view, recordIds);
  if (rows.length === 0) return [];
  const events = await loadEvents(
    view,
    rows.map(({ event_id }) => event_id),
  );
  const said = await saidOf(
    view,
    rows.flatMap(({ item_id, is_touched }) => (is_touched && item_id) || []),
  );
  const holders = await objectRows(view, [...new Set(rows.flatMap(({ object_uuid }) => object_uuid ?? []))]);
  const objects = new Map(
    holders.map((row) => [`${row.event_id} ${row.uuid}`, { ...keptObject(row), comment: "", ObjectReference: [] }]),
  );
  const hits = [...groupBy(rows, ({ id }) => id).values()].flatMap((giving) => {
    const { event_id, object_uuid } = giving[0] as GivingRow;
    const [event, object] = [events.get(event_id), objects.get(`${event_id} ${object_uuid}`)];
    // An indicator that was hidden between the two reads has no claims here.
    const isLost = giving.some(({ item_id, is_touched }) => is_touched && item_id && !said.has(item_id));
    return (event && (object || !object_uuid) && !isLost && hitOf(view, giving, event, said, object)) || [];
  });
  const [giving, values] = [new Set<JsonObject>(), new Map(hits.map((hit) => [hit, hit.attribute.value]))];
  for (const { attribute, indicators } of hits) if (indicators.length > 0) giving.add(attribute);
  const texts = [...hits.map(({ attribute }) => attribute), ...objects.values()];
  await emptyHiddenMentions(view, texts, (record) => (giving.has(record) ? "value" : undefined));
  return hits.filter((hit) => hit.attribute.value === values.get(hit));
}
