// What each source gives an owner's indicators, for the source report. Call these in one snapshot.
import { type SqlBool, sql } from "kysely";
import { slicesOf } from "../../values/items.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import { visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

const [SCANNED_AT_ONCE, READ_AT_ONCE] = [50_000, 10_000];

export interface Share {
  sourceId: number;
  live: boolean;
  /** It calls the value malicious. */
  accuses: boolean;
  firstSeen: Millis;
}

const indicators = (scope: Scope) => visibleItems(scope).where("item.kind", "=", "indicator");

/** A claim that has ended still counts if its source last saw the value within the report's period. */
const claimsThatCount = (since: Millis) =>
  sql`from claim where item_id = item.id and role is null and (live = 1 or last_seen >= ${since})`;

/** An indicator's claims as one text, so that the database can count the indicators whose claims are alike. */
const PACKED = sql`string_agg(source_id || ' ' || live || ' ' || first_seen || ' ' || coalesce(verdict, ''), ',')`;

const unpacked = (text: string | null): Share[] =>
  (text?.split(",") ?? []).map((one) => {
    const [sourceId, live, firstSeen, verdict] = one.split(" ");
    return { sourceId: Number(sourceId), live: live === "1", accuses: !verdict, firstSeen: Number(firstSeen) };
  });

/** The claims on all the indicators, each set of them with the number of indicators that have it. */
export async function* claimSets(scope: Scope, since: Millis): AsyncGenerator<{ shares: Share[]; count: number }[]> {
  // The time of an only claim is compared with nothing. Without it, most indicators fall into a few sets.
  const packed = sql<string | null>`(select case when count(*) = 1 then min(source_id) || ' ' || min(live) || ' 0'
    else ${PACKED} end ${claimsThatCount(since)})`;
  const chunk = indicators(scope)
    .select(["item.id", packed.as("packed")])
    .orderBy("item.id")
    .limit(SCANNED_AT_ONCE);
  for (let after = 0; ; ) {
    const sets = await unseal(scope)
      .db.selectFrom(chunk.where("item.id", ">", after).as("chunk"))
      .select(["packed", sql<number>`count(*)`.as("count"), sql<number>`max(id)`.as("last")])
      .groupBy("packed")
      .execute();
    if (sets.length === 0) return;
    yield sets.map(({ packed, count }) => ({ shares: unpacked(packed), count }));
    after = sets.reduce((highest, { last }) => Math.max(highest, last), after);
  }
}

/** These ids may be of hidden items, and the votes of other owners' too. */
async function judgedIds(scope: Scope, since: Millis) {
  const { db, owner } = unseal(scope);
  const { rows } = await sql<{ item_id: number }>`
    select item_id from observation where owner_id = ${owner.id} and observed_at >= ${since}
    union select item_id from false_positive where reported_at >= ${since}
    union select id from item where owner_id = ${owner.id} and verdict is not null and verdict = 'benign'`.execute(db);
  return rows.map(({ item_id }) => item_id);
}

/** The indicators that were observed, were found harmless, or are among `warnedIds`, with their claims. */
export async function* judgedClaims(scope: Scope, since: Millis, warnedIds: ReadonlySet<number>) {
  const ids = [...new Set([...(await judgedIds(scope, since)), ...warnedIds])];
  const hits = sql<number | null>`(select sum(observation.count) from observation
    where item_id = item.id and observed_at >= ${since})`;
  const packed = sql<string | null>`(select ${PACKED} ${claimsThatCount(since)})`;
  const query = visibleItems(scope).select([
    "id",
    "verdict",
    "last_false_positive",
    packed.as("packed"),
    hits.as("hits"),
  ]);
  for (const slice of slicesOf(ids, READ_AT_ONCE)) {
    const rows = await query.where(unseal(scope).engine.among("item.id", slice)).execute();
    yield rows.map(({ id, verdict, last_false_positive: votedAt, packed, hits }) => ({
      shares: unpacked(packed),
      hits: hits ?? 0,
      isFalsePositive: verdict === "benign" || (votedAt !== null && votedAt >= since),
      isWarningListed: warnedIds.has(id),
    }));
  }
}

/** The next values that were added or changed after a stamp, oldest change first. It needs no snapshot. */
export const valuesChangedAfter = (scope: Scope, after: Stamp) =>
  visibleItems(scanning(scope))
    // The concatenation keeps the planner off the index by kind, which would have to sort.
    .where(sql<SqlBool>`item.kind || '' = 'indicator'`)
    .where("changed_at", ">", after)
    .select(["id", "changed_at", "type", "name", "fields"])
    .orderBy("changed_at")
    .limit(READ_AT_ONCE)
    .execute();
