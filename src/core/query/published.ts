// An owner's indicators in the order of their feed times, as TAXII publishes them. Private ones are left out. The notes
// of `core/feed-times/review.ts` say which are excluded or on a warning list.

import { type SqlBool, sql } from "kysely";
import type { ItemRow } from "../../db/tables.ts";
import { idIn, type PublishedIndicator, uuidOf } from "../../formats/stix/indicator.ts";
import { type Stamp, stampToMillis } from "../../values/time.ts";
import { type Condition, visibleItems, visibleTombstones } from "../access/read-gate.ts";
import { inSnapshot, outbound, ownViaId, type Scope } from "../access/scope.ts";
import { displayedTexts, storedValue } from "../items/indicators.ts";
import { labelsOf } from "../metadata/labels.ts";
import { tagsOf } from "../metadata/tags.ts";
import { unseal } from "../storage/database.ts";

/** The most indicators in one part of a TAXII 1.1 poll. */
export const PART_SIZE = 1000;

const VALUE_COLUMNS = ["type", "name", "fields", "level", "date_added", "changed_at"] as const;
type ValueRow = Pick<ItemRow, "id" | (typeof VALUE_COLUMNS)[number]>;

const storedIndicators = (scope: Scope) =>
  visibleItems(outbound(scope))
    .leftJoin("review_note", "review_note.item_id", "item.id")
    .where("kind", "=", "indicator");
const deletedIndicators = (scope: Scope) =>
  visibleTombstones(outbound(scope)).where("kind", "=", "indicator").where("reason", "<>", "hidden");

const onePartOf = (scope: Scope, after: Stamp, until: Stamp) =>
  storedIndicators(scope)
    .where("active", "=", 1)
    .where("withheld", "is", null)
    .where("changed_at", ">", after)
    .where("changed_at", "<=", until)
    .orderBy("changed_at")
    .limit(PART_SIZE);

/**
 * Runs `work` in a snapshot, so that a label that is added between two queries does not show on a row that was read
 * before it. It also tells the planner to follow the index: just after a large load, PostgreSQL may think that the
 * owner is nearly empty, and would sort all of it for each page.
 */
const inIndexOrder = <T>(outer: Scope, work: (scope: Scope) => Promise<T>) =>
  inSnapshot(outer, async (scope) => {
    await unseal(scope).engine.preferIndexOrder(unseal(scope).db);
    return work(scope);
  });

function toPublished(scope: Scope, row: ValueRow, state: PublishedIndicator["state"]): PublishedIndicator {
  const { type, parts } = storedValue(scope, row);
  const { id, name: summary, level, date_added: dateAdded, changed_at: changedAt } = row;
  const uuid = uuidOf(scope.directory.installation.indicator_uuid, id);
  return { uuid, type, summary, parts, state, level, dateAdded, changedAt, tags: [], labels: [] };
}

/** `useNotes` is false for the members of a block list, which has its own rules for what to leave out. */
async function readStored(
  scope: Scope,
  query: ReturnType<typeof storedIndicators>,
  useNotes = true,
): Promise<PublishedIndicator[]> {
  const [description] = displayedTexts(scope);
  const rows = await query
    .select([...VALUE_COLUMNS, "id", "active", "verdict", "valid_until", "rating", "confidence", description])
    .select(["withheld", "pieces", "warning_lists", "via"])
    .execute();
  if (rows.length === 0) return [];

  const [tags, labels] = [await tagsOf(scope, rows), await labelsOf(scope, rows)];
  const ownId = ownViaId(scope);
  return rows.map((row) => {
    const note = useNotes ? row : undefined;
    const isLive = row.active && row.verdict === null && !note?.withheld;
    return Object.assign(toPublished(scope, row, isLive ? "live" : "ended"), {
      validUntil: row.valid_until ?? undefined,
      pieces: note?.pieces?.split(","),
      warningLists: note?.warning_lists ? JSON.parse(note.warning_lists) : undefined,
      via: [...(row.via?.split(",") ?? []), ownId],
      rating: row.rating ?? undefined,
      confidence: row.confidence ?? undefined,
      description: row.description || undefined,
      tags: tags.get(row.id)?.map(({ name }) => name) ?? [],
      labels: labels.get(row.id)?.map(({ name }) => name) ?? [],
    });
  });
}

async function readDeleted(scope: Scope, query: ReturnType<typeof deletedIndicators>): Promise<PublishedIndicator[]> {
  const rows = await query.select([...VALUE_COLUMNS, "item_id as id", "reason"]).execute();
  // A File that was joined to another is only ended. It may come back, and an object that STIX has revoked never can.
  return rows.map((row) => toPublished(scope, row, row.reason === "joined" ? "ended" : "deleted"));
}

export interface ChangeFilter {
  after: Stamp;
  /** Only these items. */
  ids?: readonly number[];
  /** Only the indicators whose STIX version is one of these. */
  versions?: readonly Stamp[];
}

/**
 * An indicator's STIX version is its feed time, or its date added if that is later. No index covers the second case, so
 * it is only tested when one of the versions could be such a date.
 */
export function hasVersion(scope: Scope, versions: readonly Stamp[], feedTime = "changed_at"): Condition {
  const [{ engine }, time] = [unseal(scope), sql.ref(feedTime)];
  const byFeedTime = sql<SqlBool>`(${engine.among(feedTime, versions)} and ${time} >= date_added * 1000)`;
  const dates = versions.filter((stamp) => stamp % 1000 === 0).map(stampToMillis);
  if (dates.length === 0) return byFeedTime;
  return sql`(${byFeedTime} or (${engine.among("date_added", dates)} and ${time} < date_added * 1000))`;
}

function matching(scope: Scope, { after, ids, versions }: ChangeFilter, table: "item" | "tombstone"): Condition {
  const conditions = [sql`changed_at > ${after}`, ...(versions ? [hasVersion(scope, versions)] : [])];
  if (ids) {
    const hasId = unseal(scope).engine.among(table === "item" ? "id" : "item_id", ids);
    // Naming their feed times too keeps the planner from reading all of the owner's changes to find a few ids.
    conditions.push(sql`${hasId} and changed_at in (select changed_at from ${sql.id(table)} where ${hasId})`);
  }
  return sql.join<SqlBool>(conditions, sql` and `);
}

/**
 * The latest state of the indicators that changed after a feed time, deleted ones included, oldest change first.
 * `until` is how far they have been reviewed.
 */
export function changesAfter(
  outer: Scope,
  filter: ChangeFilter,
  until: Stamp,
  limit: number,
): Promise<PublishedIndicator[]> {
  return (filter.ids || filter.versions ? inSnapshot : inIndexOrder)(outer, async (scope) => {
    const items = storedIndicators(scope)
      .where(matching(scope, filter, "item"))
      .where("changed_at", "<=", until)
      .where(sql<SqlBool>`(withheld is null or withheld = 'ended')`)
      .orderBy("changed_at")
      .limit(limit);
    const stored = await readStored(scope, items);
    const tombstones = deletedIndicators(scope)
      .where(matching(scope, filter, "tombstone"))
      .where("changed_at", "<=", stored[limit - 1]?.changedAt ?? until)
      .orderBy("changed_at")
      .limit(limit);
    const deleted = await readDeleted(scope, tombstones);
    return [...stored, ...deleted].sort((one, other) => one.changedAt - other.changedAt).slice(0, limit);
  });
}

/** Those of the indicators that the reader can see, or could when they were deleted, by their ids. */
export async function publishedWithIds(outer: Scope, ids: readonly number[]): Promise<Map<number, PublishedIndicator>> {
  if (ids.length === 0) return new Map();
  const indicators = await inSnapshot(outer, async (scope) => {
    const filter = { after: 0, ids };
    const deleted = await readDeleted(scope, deletedIndicators(scope).where(matching(scope, filter, "tombstone")));
    const stored = await readStored(scope, storedIndicators(scope).where(matching(scope, filter, "item")), false);
    return [...deleted, ...stored];
  });
  const base = outer.directory.installation.indicator_uuid;
  return new Map(indicators.map((indicator) => [idIn(base, indicator.uuid) ?? 0, indicator]));
}

/** One part of a poll: the live indicators with a feed time after `after`, up to and including `until`. */
export const readPart = (outer: Scope, after: Stamp, until: Stamp) =>
  inIndexOrder(outer, (scope) => readStored(scope, onePartOf(scope, after, until)));

/**
 * Counts the indicators in a poll's window, and cuts it into parts. `end` must not be after a `safeMoment`, so that no
 * row can enter a part later.
 */
export function divideWindow(outer: Scope, begin: Stamp, end: Stamp) {
  return inIndexOrder(outer, async (scope) => {
    const partEnds: Stamp[] = [];
    let count = 0;
    for (;;) {
      const part = onePartOf(scope, partEnds.at(-1) ?? begin, end).select("changed_at");
      const { size, last } = await unseal(scope)
        .db.selectFrom(part.as("part"))
        .select((eb) => [eb.fn.countAll<number>().as("size"), eb.fn.max("changed_at").as("last")])
        .executeTakeFirstOrThrow();
      count += size;
      if (size > 0) partEnds.push(last);
      if (size < PART_SIZE) return { count, partEnds };
    }
  });
}
