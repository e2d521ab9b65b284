// The header of an event: as its source sent it, as its group tells it, or as a stand-in.
import { sql } from "kysely";
import type { Flag, MispRecordRow } from "../../../db/tables.ts";
import { mispEventHeader, mispOrganisation } from "../../../formats/misp/writing/fields.ts";
import type { MispEventHeader } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, textOf } from "../../../formats/reading/json-values.ts";
import { fieldsOf } from "../../../values/items.ts";
import { DISTRIBUTIONS, THREAT_LEVELS } from "../../../values/terms/misp.ts";
import { formatDay, type Millis, type Stamp } from "../../../values/time.ts";
import { isUuid } from "../../../values/uuid.ts";
import { hidesName } from "../../access/anonymity.ts";
import { XID_KEY, xidKey } from "../../claims/entry.ts";
import { integerIn, namedByOwnUuid, organisationOf, ownEventUuid, partsOfStandIn } from "../ids.ts";
import {
  asFlag,
  currentHeaderOf,
  isLiveGroup,
  isShownEvent,
  isTouched,
  mayHaveRecord,
  namesOn,
  RESTRICTING,
  some,
} from "./conditions.ts";
import { linesOf, retag, type Said, saidOf, tagsOfItem } from "./overlay.ts";
import { queryOver, secondsOf, type View } from "./view.ts";

export interface EventFacts {
  id: number;
  /** Its timestamp does not count its attributes yet. */
  header: MispEventHeader;
  /** That timestamp in microseconds. */
  at: Stamp;
  /** The level that its tags go out with. */
  level: number;
  /** A source sent it as a MISP event. */
  isSent: boolean;
  /** Absent for a stand-in event. */
  group?: { id: number; xid: string };
}

interface HeaderRow extends Pick<MispRecordRow, "uuid" | "dated_at" | "own_level" | "organization_id"> {
  event_id: number;
  /** Null, as are the record's other columns, for a group that no source sent as a MISP event. */
  json: string | null;
  record_level: number;
  id: number;
  xid: string;
  name: string;
  fields: string | null;
  level: number;
  changed_at: Stamp;
  date_added: Millis;
  is_touched: Flag;
  tags: string | null;
  labels: string | null;
  /** The lines of its attributes. With a record, only of those that the reader is not cleared for. */
  facts: string | null;
}

const GROUP_COLUMNS = sql`event.id, event.xid, event.name, event.fields, event.level, event.changed_at, event.date_added`;

/** The group of the event `record`. A group that was merged into another is still an event of its own. */
export const GROUP_OF_RECORD = sql`coalesce((select item_id from group_piece where piece_id = record.event_id limit 1), record.event_id)`;

const headerRows = queryOver<HeaderRow>(
  (view, among) => sql`
    select record.event_id, record.uuid, record.json, record.dated_at, record.own_level, record.level as record_level,
      record.organization_id, ${GROUP_COLUMNS}, ${asFlag(isTouched("event"))} as is_touched, null as tags, null as labels,
      (select string_agg(value, ${"\n"}) from attribute where item_id = event.id and level > ${view.scope.clearance}) as facts
    from misp_record as record cross join item as event
    where ${among("record.event_id")} and record.part = 'event' and record.is_current = 1 and ${mayHaveRecord(view)}
      and event.id = ${GROUP_OF_RECORD} and ${isLiveGroup(view)}
    union all
    select event.id, null, null, null, null, null, null, ${GROUP_COLUMNS}, 0, ${namesOn("event", "tag")}, ${namesOn("event", "label")},
      (select string_agg(value, ${"\n"}) from attribute where item_id = event.id and displayed = 0 and level <= event.level)
    from item as event
    where ${among("event.id")} and ${isShownEvent(view)} and not ${some(currentHeaderOf(sql`event.id`))}`,
);

const placeIn = (names: readonly string[], name: string) => names.indexOf(name);

/** The copy of an event that was published to a community has its author and the like only as lines of an attribute. */
function fromGroup({ scope: { directory } }: View, row: HeaderRow): JsonObject {
  const fact = (name: string) => new RegExp(`^${name}: (.+)$`, "m").exec(row.facts ?? "")?.[1] ?? "";
  const [named, tags, { eventDate }] = [row.xid.replace(/^misp:/, ""), linesOf(row.tags), fieldsOf(row)];
  const [isRestricted, distribution] = [
    tags.some((tag) => tag.startsWith(RESTRICTING)),
    placeIn(DISTRIBUTIONS, fact("Distribution")),
  ];
  return {
    uuid: named !== row.xid && isUuid(named) ? named : ownEventUuid(directory, row.id),
    info: row.name,
    date: formatDay(typeof eventDate === "number" ? eventDate : row.date_added),
    threat_level_id: placeIn(THREAT_LEVELS, fact("Threat level")) + 1 || 4,
    distribution: isRestricted ? 0 : distribution < 0 ? 1 : distribution,
    published: true,
    Orgc: { name: fact("Author") },
    Tag: tagsOfItem(tags, linesOf(row.labels), row.level),
  };
}

function fromRecord(row: HeaderRow, json: string, level: number, said?: Said): JsonObject {
  const record: JsonObject = JSON.parse(json);
  const { name, fields } = said?.edits ?? {};
  const { eventDate } = fieldsOf(row);
  // The group has these as lines of an attribute, on which a person may have put a label.
  if (/^(Author|Threat level|Sharing group): /m.test(row.facts ?? ""))
    for (const field of ["Orgc", "event_creator_email", "threat_level_id", "SharingGroup"]) delete record[field];
  if (name) record.info = name;
  if (fields?.eventDate && typeof eventDate === "number") record.date = formatDay(eventDate);
  retag(record, said ? [said.edits] : [], level > row.own_level ? level : undefined);
  return record;
}

function factsOf(view: View, row: HeaderRow, said?: Said): EventFacts {
  const { directory, owner } = view.scope;
  const level = Math.max(row.level, row.record_level);
  const at = row.json === null ? row.changed_at : Math.max(row.dated_at, row.is_touched ? row.changed_at : 0);
  const record = row.json === null ? fromGroup(view, row) : fromRecord(row, row.json, level, said);
  const organization = directory.owners.get(row.organization_id) ?? owner;
  const sender = organisationOf(directory, hidesName(view.scope, { organization }) ? owner : organization);
  const author = mispOrganisation(record.Orgc);
  // MISP shows the author's address to the event's own organization only.
  if (view.organization !== "all" && view.organization !== organization.id) delete record.event_creator_email;
  const header = mispEventHeader({
    ...record,
    id: row.event_id,
    uuid: textOf(record.uuid) || row.uuid,
    timestamp: secondsOf(at),
    Org: organisationOf(directory, owner),
    Orgc: author && author.uuid !== sender.uuid ? author : sender,
  });
  return { id: row.event_id, header, at, level, isSent: row.json !== null, group: { id: row.id, xid: row.xid } };
}

/** Those of these events that the reader may have, by id. It gives no stand-in events. */
export async function loadEvents(view: View, ids: Iterable<number>): Promise<Map<number, EventFacts>> {
  const rows = await headerRows(view, [...new Set(ids)]);
  const said = await saidOf(
    view,
    rows.flatMap(({ id, is_touched }) => (is_touched ? id : [])),
  );
  return new Map(rows.map((row) => [row.event_id, factsOf(view, row, said.get(row.id))]));
}

/** `source` is what `standInSource` gives. */
export function standInFacts({ scope }: View, id: number, source: string, at: Stamp, added: Millis): EventFacts {
  const [Org, { span }] = [organisationOf(scope.directory, scope.owner), partsOfStandIn(id)];
  const name = source ? `from ${source.slice(source.indexOf(" ") + 1)}` : `added to ${scope.owner.name}`;
  const header = mispEventHeader({
    id,
    uuid: ownEventUuid(scope.directory, id),
    info: `Indicators ${name} (set ${span + 1})`,
    date: formatDay(added),
    analysis: "2",
    published: true,
    timestamp: secondsOf(at),
    locked: true,
    Org,
    Orgc: Org,
  });
  return { id, header, at, level: 0, isSent: false };
}

const idsByUuid = queryOver<{ id: number }>(
  ({ scope }, among) => sql`select event_id as id from misp_record
    where ${among("uuid")} and owner_id + 0 = ${scope.owner.id} and part = 'event' order by id`,
);

const idsByXid = queryOver<{ id: number }>(
  ({ scope }, among) => sql`select item_id as id from item_key
    where owner_id = ${scope.owner.id} and ${among("key")} and type = ${XID_KEY}`,
);

/** The ids that these ids and UUIDs may stand for. The events may be hidden, or not exist. */
export async function eventIdsNamed(view: View, names: readonly string[]): Promise<number[]> {
  const uuids = names.filter((name) => integerIn(name) === undefined && !name.includes("\0"));
  const found = [
    ...(await idsByUuid(
      view,
      uuids.map((uuid) => uuid.toLowerCase()),
    )),
    ...(await idsByXid(
      view,
      uuids.map((uuid) => xidKey(`misp:${uuid}`)),
    )),
  ];
  const own = names.flatMap((name) => integerIn(name) ?? namedByOwnUuid(view.scope.directory, name).eventId ?? []);
  return [...new Set([...found.map(({ id }) => id), ...own])];
}
