// In SQL: which records and events a MISP reader may have, and in which events an indicator appears.
// A test for a row is written as `(select 1 … limit 1) is not null`. PostgreSQL would turn `exists` into a join, which
// may read a whole table for the sake of a few rows.
import { type RawBuilder, sql } from "kysely";
import { visible } from "../../access/read-gate.ts";
import { XID_KEY } from "../../claims/entry.ts";
import { linkHolds } from "../../items/links.ts";
import { unseal } from "../../storage/database.ts";
import { isAtHome, type View } from "./view.ts";

export type Sql = RawBuilder<unknown>;

export const some = (rows: Sql) => sql<boolean>`((select 1 ${rows} limit 1) is not null)`;

/** The tag that an item gets from an event for one organization or one sharing group begins like this. */
export const RESTRICTING = "misp:distribution=";

export const hasRestrictingTag = (alias: string) =>
  some(sql`from item_tag cross join tag where item_tag.item_id = ${sql.id(alias, "id")} and tag.id = item_tag.tag_id
    and tag.name_key like ${sql.lit(`${RESTRICTING}%`)}`);

/** For a claim on `item`. The only claim of an item has no statement of its own. */
function isOpenClaim(view: View, alias: string): Sql {
  if (isAtHome(view)) return sql`true`;
  const said = sql.id(alias, "said");
  return sql`(case when ${said} is null then not ${hasRestrictingTag("item")} else ${said} not like ${sql.lit(`%${RESTRICTING}%`)} end)`;
}

/** Something other than an event for another organization says that `item` is an indicator. */
export const isOpenItem = (view: View): Sql =>
  isAtHome(view)
    ? sql`true`
    : sql`(not ${hasRestrictingTag("item")} or ${some(sql`from claim where claim.item_id = item.id and claim.role is null and ${isOpenClaim(view, "claim")}`)})`;

/** The level and the distribution of `record` let the reader have it. */
export function mayHaveRecord({ scope, organization }: View): Sql {
  const isCleared = sql`record.level <= ${scope.clearance}`;
  if (organization === "all") return isCleared;
  return sql`${isCleared} and (record.restricted = 0 or record.organization_id = ${organization})`;
}

/** The indicators, as `named`, whose keys this record has. */
const namedBy = ({ scope }: View, alias: string) => sql`misp_key.record_id = ${sql.id(alias, "id")}
  and item_key.owner_id = ${scope.owner.id} and item_key.key = misp_key.key and item_key.type <> ${XID_KEY}
  and misp_key.type in ('', item_key.type) and named.id = item_key.item_id`;

/**
 * `record` goes out, if its event does. An attribute is withheld with any indicator that its value names. What only
 * describes an object, such as a file's name, is withheld with any indicator of that object, or a text of one.
 */
export function isShownRecord(view: View): Sql {
  const { scope } = view;
  const isHidden = sql`not (${visible(scope, "named")})`;
  const hasHiddenText = some(
    sql`from attribute where attribute.item_id = named.id and attribute.level > ${scope.clearance}`,
  );
  const namesHidden = some(
    sql`from misp_key cross join item_key cross join item as named where ${namedBy(view, "record")} and ${isHidden}`,
  );
  const describesHidden =
    some(sql`from misp_record as sibling cross join misp_key cross join item_key cross join item as named
    where sibling.object_uuid = record.object_uuid and sibling.event_id + 0 = record.event_id and sibling.origin is not null
      and ${namedBy(view, "sibling")} and (${isHidden} or ${hasHiddenText})`);
  return sql`record.owner_id + 0 = ${scope.owner.id} and record.is_current = 1 and ${mayHaveRecord(view)} and not ${namesHidden}
    and (record.object_uuid is null or record.origin is not null or not ${describesHidden})`;
}

/** The group `event` is visible, and its sources have not deleted it. */
export const isLiveGroup = ({ scope }: View): Sql =>
  sql`${visible(scope, "event")} and coalesce(event.fields, '') not like '%"revoked":1%'`;

export const currentHeaderOf = (eventId: Sql) =>
  sql`from misp_record as record where record.event_id = ${eventId} and record.part = 'event' and record.is_current = 1`;

/** The group `event` goes out as an event. */
export function isShownEvent(view: View): Sql {
  const byHeader = sql`(select case when ${mayHaveRecord(view)} then 1 else 0 end ${currentHeaderOf(sql`event.id`)} limit 1)`;
  const byTag = isAtHome(view) ? sql`1` : sql`case when ${hasRestrictingTag("event")} then 0 else 1 end`;
  // The `|| ''` keeps the planner from walking all of the owner's events for each link.
  return sql`event.kind || '' = 'group' and event.type = 'Event' and ${isLiveGroup(view)} and coalesce(${byHeader}, ${byTag}) = 1`;
}

/** `link` to the group `event` came from no MISP record, so its indicator goes out as attributes of our own making. */
export const IS_PLAIN_LINK = sql`(link.source_id = 0 or not (
  ${some(sql`from misp_record as header where header.event_id = event.id and header.part = 'event' and header.source_id + 0 = link.source_id`)}
  or ${some(sql`from group_piece as piece cross join misp_record as header where piece.item_id = event.id
    and header.event_id = piece.piece_id and header.part = 'event' and header.source_id + 0 = link.source_id`)}))`;

export const SIDES = [
  [sql`link.from_id`, sql`link.to_id`],
  [sql`link.to_id`, sql`link.from_id`],
] as const;

/** For each of a link's two directions: the links of `item` to the events that go out. */
export const linksToEvents = (view: View) =>
  SIDES.map(
    ([near, far]) => sql`from link cross join item as event
      where ${near} = item.id and ${linkHolds(view.scope)} and event.id = ${far} and ${isShownEvent(view)}`,
  );

/** A File's summary is its hashes, so its length tells which of them it has, as the bits of a claim. */
const ALL_HASHES = sql`(case length(item.name) when 32 then 1 when 40 then 2 when 75 then 3 when 64 then 4 when 99 then 5 when 107 then 6 else 7 end)`;

/** How many attributes `item` makes. */
export const VALUE_COUNT = sql`(case when item.type <> 'File' or length(item.name) <= 64 then 1 when length(item.name) < 142 then 2 else 3 end)`;

/** `claim` is at first hand, or came through the very owners that `item` names. */
const CAME_THE_SHORTEST_WAY = sql`(claim.said is null or claim.said not like '%"via":[%'
  or claim.said like '%"via":["' || replace(item.via, ',', '","') || '"]%')`;

/**
 * What the source of `link` sent tells all that matters of `item`. It does not if that source has taken the value
 * back, or if another source adds a hash, or accuses what the event gives only as context. Nor does it if it
 * is from another threatkeep, and the value also came a shorter way: that server may have it only from this one.
 */
function recordTellsAll(view: View): Sql {
  const isReadersOwn = some(sql`from misp_record as header where header.event_id = event.id and header.part = 'event'
    and header.source_id + 0 = link.source_id and header.organization_id = ${view.scope.account.organization.id}`);
  const hasOtherSource =
    some(sql`from claim as other where other.item_id = item.id and other.role is null and other.live = 1
    and not ${some(sql`from misp_record where misp_record.source_id = other.source_id`)}`);
  return some(sql`from claim where claim.item_id = item.id and claim.source_id + 0 = link.source_id
    and (item.active = 0 or ${CAME_THE_SHORTEST_WAY})
    and (claim.live = 1 or item.active = 0) and (${isOpenClaim(view, "claim")} or ${isReadersOwn})
    and ((claim.verdict is null and (item.type <> 'File' or claim.hashes in (0, ${ALL_HASHES}))) or not ${hasOtherSource})`);
}

/** Live claims come first, then those that accuse, and then the oldest source's. Every id is below 2 ** 53. */
const CLAIM_RANK = sql<number>`(2 * claim.live + case when claim.verdict is null then 1 else 0 end) * 9007199254740992 - claim.source_id`;

/**
 * Null if `item` is in an event. Otherwise the id of the import or feed whose stand-in event holds it, a space and its
 * name, or "" for what people and other organizations brought.
 */
export function standInSource(view: View): Sql {
  const isInEvent = linksToEvents(view).map((links) =>
    some(sql`${links} and (${IS_PLAIN_LINK} or ${recordTellsAll(view)})`),
  );
  const source = unseal(view.scope).engine.atHighest(
    sql`case when source.kind in ('import', 'feed') then cast(source.id as text) || ' ' || source.name else '' end`,
    CLAIM_RANK,
    sql`from claim cross join source
      where claim.item_id = item.id and claim.role is null and source.id = claim.source_id and ${isOpenClaim(view, "claim")}`,
  );
  return sql`(case when ${sql.join(isInEvent, sql` or `)} or not ${isOpenItem(view)} then null else coalesce(${source}, '') end)`;
}

/** A person has said something of the item with this alias. */
export const isTouched = (alias: string) =>
  sql`(${sql.id(alias, "worked_on")} = 1 or ${some(sql`from claim cross join source
    where claim.item_id = ${sql.id(alias, "id")} and source.id = claim.source_id and source.kind = 'user'`)})`;

export const IS_NOT_BLOCKED = sql`(item.active = 0 or coalesce(item.verdict, '') in ('benign', 'disputed'))`;

/** `item` may go out otherwise than its sources sent it, and then its own stamp dates its attributes. */
export const MAY_DIFFER = sql`(${IS_NOT_BLOCKED} or ${isTouched("item")})`;

export const asFlag = (condition: Sql) => sql`(case when ${condition} then 1 else 0 end)`;

/** The names of the item's tags or labels, a line each. */
export const namesOn = (alias: string, table: "tag" | "label") =>
  sql`(select string_agg(${sql.id(table, "name")}, ${"\n"}) from ${sql.id(`item_${table}`)} as held cross join ${sql.id(table)}
    where held.item_id = ${sql.id(alias, "id")} and ${sql.id(table, "id")} = ${sql.id("held", `${table}_id`)})`;
