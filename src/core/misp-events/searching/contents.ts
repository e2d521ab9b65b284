// What one event holds: its attributes, its objects and its reports, each a chunk at a time.
import { sql } from "kysely";
import { isSet } from "../../../formats/misp/records.ts";
import { idOfName } from "../../../formats/misp/writing/fields.ts";
import type { EventContents, MispAttribute, MispObject } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import type { MispPart } from "../../../values/drafts.ts";
import { groupBy, slicesOf } from "../../../values/items.ts";
import { isStandIn } from "../ids.ts";
import type { Extras, MispId, MispReader, MispSearch } from "../model.ts";
import { asFlag, isShownRecord } from "../reading/conditions.ts";
import { addExtras } from "../reading/extras.ts";
import { loadEvents } from "../reading/headers.ts";
import type { Hit } from "../reading/hit.ts";
import { KEPT_COLUMNS, type KeptRow, keptAttributes, keptObject, rowFields } from "../reading/kept-attributes.ts";
import { emptyHiddenMentions } from "../reading/mentions.ts";
import { queryOver, type View, viewsOf } from "../reading/view.ts";
import { recordsNamed } from "./by-name.ts";
import { attributeTest } from "./filters.ts";
import { Order } from "./paging.ts";
import { CHUNK, type Walk, walkAttributes } from "./walk.ts";

const BY_ID = new Order({}, false);

/** The attributes of one event that meet the search, in the order of their ids. */
export async function* attributesIn(
  view: View,
  eventId: number,
  search: MispSearch,
  more?: Partial<Walk>,
): AsyncGenerator<Hit[]> {
  const meets = attributeTest(search);
  const walk: Walk = { view, search, order: BY_ID, within: [eventId], taggedEvents: [], firstChunk: CHUNK, ...more };
  for await (const hits of walkAttributes([walk], BY_ID))
    yield hits.filter((hit) => hit.eventId === eventId && meets(hit));
}

/** Only ids, so that even a very large event is listed at once. */
const outlineRows = queryOver<{ id: number; part: MispPart }>(
  (_view, among) => sql`select id, part from misp_record
    where ${among("event_id")} and is_current = 1 and object_uuid is null order by part, number`,
  { isLong: true },
);

const partRows = queryOver<KeptRow>(
  (view, among) =>
    sql`select ${KEPT_COLUMNS} from misp_record as record where ${among("record.id")} and ${isShownRecord(view)}`,
);

async function* partsOf(view: View, eventId: number, ids: readonly number[], size: number): AsyncGenerator<KeptRow[]> {
  for (const slice of slicesOf(ids, size)) {
    const rows = await partRows(view, slice);
    // An event that is hidden while it is being sent gives no more.
    if ((await loadEvents(view, [eventId])).size > 0) yield rows.sort((one, other) => one.number - other.number);
  }
}

const memberRows = queryOver<{ id: number; event_id: number; object_uuid: string }>(
  (_view, among) =>
    sql`select id, event_id, object_uuid from misp_record where ${among("object_uuid")} and is_current = 1`,
);

const targetRows = queryOver<{ uuid: string; event_id: number; number: number; is_shown: number }>(
  (view, among) => sql`select record.uuid, record.event_id, record.number, ${asFlag(isShownRecord(view))} as is_shown
    from misp_record as record where ${among("record.uuid")} and record.is_current = 1 and record.owner_id + 0 = ${view.scope.owner.id}`,
);

export const idOfReference = ({ uuid }: JsonObject) => String(idOfName(textOf(uuid).toLowerCase()));

/** A reference to something that is withheld is left out. One to something that never arrived stays as it was sent. */
async function resolveReferences(view: View, objects: readonly MispObject[], withDeleted: boolean): Promise<void> {
  const targetOf = ({ referenced_uuid }: JsonObject) => textOf(referenced_uuid).toLowerCase().replaceAll("\0", "");
  const rows = await targetRows(view, [
    ...new Set(objects.flatMap(({ ObjectReference }) => ObjectReference.map(targetOf))),
  ]);
  const targets = new Map(rows.map((row) => [`${row.event_id} ${row.uuid}`, row]));
  for (const object of objects) {
    const { id: object_id, event_id } = object;
    object.ObjectReference = object.ObjectReference.flatMap((reference) => {
      const target = targets.get(`${event_id} ${targetOf(reference)}`);
      if (target?.is_shown === 0 || (isSet(reference.deleted) && !withDeleted)) return [];
      // PyMISP notices a change only to a field that it was given.
      return {
        comment: "",
        ...reference,
        deleted: isSet(reference.deleted),
        id: idOfReference(reference),
        object_id,
        event_id,
        referenced_id: String(target?.number ?? 0),
      };
    });
  }
}

/** An object of which no attribute is left is left out. */
async function* wholeObjects(
  view: View,
  rows: readonly KeptRow[],
  trim: MispSearch,
  extras: Extras,
): AsyncGenerator<MispObject[]> {
  const [meets, { deleted = "live" }] = [attributeTest(trim), trim];
  const names = new Set(rows.map(({ event_id, uuid }) => `${event_id} ${uuid}`));
  const members = (
    await memberRows(
      view,
      rows.map(({ uuid }) => uuid),
    )
  ).filter((one) => names.has(`${one.event_id} ${one.object_uuid}`));
  const hits: Hit[] = [];
  for (const slice of slicesOf(members, 2 * CHUNK))
    hits.push(
      ...(await keptAttributes(
        view,
        slice.map(({ id }) => id),
      )),
    );
  const [shownIn, filled] = [
    groupBy(BY_ID.sorted(hits), ({ object }) => object?.id),
    new Set(members.map((one) => one.object_uuid)),
  ];
  const objects = rows.flatMap((row) => {
    const [object, shown = []] = [keptObject(row), shownIn.get(String(row.number))];
    if (shown.some(({ record }) => record?.hidesTexts)) object.comment = "";
    const isWanted = filled.has(row.uuid)
      ? shown.some(meets)
      : deleted === "both" || object.deleted === (deleted === "only");
    return isWanted ? object : [];
  });
  await resolveReferences(view, objects, deleted !== "live");
  await emptyHiddenMentions(view, objects);
  const hitsOf = ({ id }: MispObject) => shownIn.get(id)?.filter(meets) ?? [];
  const hasFiles = (object: MispObject) => extras.attachments && hitsOf(object).some(({ record }) => record?.hasData);
  // Attachments may be large, so then each object goes by itself.
  for (const batch of slicesOf(objects, objects.some(hasFiles) ? 1 : objects.length)) {
    const whole = new Map(batch.map((object) => [object.id, { ...object, Attribute: [] as MispAttribute[] }]));
    for await (const chunk of addExtras(batch.flatMap(hitsOf), extras))
      for (const { attribute } of chunk) whole.get(attribute.object_id)?.Attribute.push(attribute);
    yield [...whole.values()];
  }
}

export function contentsOf(
  view: View,
  eventId: number,
  trim: MispSearch,
  extras: Extras,
  mayHaveOwn = true,
): Required<EventContents> {
  let outline: ReturnType<typeof outlineRows> | undefined;
  async function idsOf(wanted: MispPart): Promise<number[]> {
    outline ??= outlineRows(view, isStandIn(eventId) ? [] : [eventId]);
    return (await outline).flatMap(({ id, part }) => (part === wanted ? id : []));
  }
  async function* hits() {
    const meets = attributeTest(trim);
    for (const ids of slicesOf(await idsOf("attribute"), CHUNK))
      yield BY_ID.sorted(await keptAttributes(view, ids)).filter(meets);
    if (mayHaveOwn) yield* attributesIn(view, eventId, trim, { isOwnOnly: true });
  }
  async function* attributes() {
    for await (const found of hits())
      for await (const chunk of addExtras(found, extras)) yield chunk.map(({ attribute }) => attribute);
  }
  async function* objects() {
    for await (const rows of partsOf(view, eventId, await idsOf("object"), 200))
      yield* wholeObjects(view, rows, trim, extras);
  }
  async function* reports() {
    for await (const rows of partsOf(view, eventId, await idsOf("report"), 10)) {
      const all = rows.map((row) => ({ ...JSON.parse(row.json), ...rowFields(row, JSON.parse(row.json)) }));
      const telling = await emptyHiddenMentions(view, all);
      yield all.filter((report) => !telling.has(report) && (!report.deleted || (trim.deleted ?? "live") !== "live"));
    }
  }
  return {
    Attribute: { [Symbol.asyncIterator]: attributes },
    Object: { [Symbol.asyncIterator]: objects },
    EventReport: { [Symbol.asyncIterator]: reports },
  };
}

const objectsWithIds = queryOver<KeptRow>(
  (view, among) => sql`select ${KEPT_COLUMNS} from misp_record as record
    where ${among("record.id")} and record.part || '' = 'object' and ${isShownRecord(view)} order by record.id`,
);

export async function findObject(views: readonly View[], id: MispId, extras: Extras = {}) {
  for (const view of views)
    for (const row of await objectsWithIds(view, await recordsNamed(view, [id]))) {
      if ((await loadEvents(view, [row.event_id])).size === 0) continue;
      const deleted = row.deleted || row.ended ? "both" : "live";
      for await (const [object] of wholeObjects(view, [row], { deleted }, extras)) if (object) return { view, object };
      // An object outlives its attributes, so that it can be given new ones, or be deleted.
      for await (const [object] of wholeObjects(view, [row], { deleted: "both" }, {}))
        if (object) return { view, object: { ...object, Attribute: [] } };
    }
  return undefined;
}

/** Undefined if it is absent or hidden. */
export const viewObject = async (reader: MispReader, id: MispId, extras?: Extras) =>
  (await findObject(viewsOf(reader), id, extras))?.object;
