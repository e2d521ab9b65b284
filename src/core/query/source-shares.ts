// What each source gives an owner's indicators, for the source report. Call these in one snapshot.
// Most indicators have one claim, and the database counts those. Only the others are read one by one.
import { type SqlBool, sql } from "kysely";
import type { Millis, Stamp } from "../../values/time.ts";
import { type Condition, visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { inChunks } from "./listing.ts";

const CHUNK = 20_000;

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

const hasSeveralClaims = (since: Millis) => sql<SqlBool>`(select count(*) ${claimsThatCount(since)}) > 1`;

/** One text for each item, since a row for each claim would cost several times as much to fetch. */
const packedShares = (since: Millis) =>
  sql<string | null>`(select string_agg(
    source_id || ' ' || live || ' ' || first_seen || ' ' || coalesce(verdict, ''), ',') ${claimsThatCount(since)})`;

const unpacked = (text: string | null): Share[] =>
  (text?.split(",") ?? []).map((one) => {
    const [sourceId, live, firstSeen, verdict] = one.split(" ");
    return { sourceId: Number(sourceId), live: live === "1", accuses: !verdict, firstSeen: Number(firstSeen) };
  });

/** By source, how many live claims it has on indicators that have no other claim. */
export async function loneClaims(scope: Scope, since: Millis) {
  const lone = sql<number | null>`(select case when count(*) = 1 then min(source_id * 2 + live) end
    ${claimsThatCount(since)})`;
  const rows = await unseal(scope)
    .db.selectFrom(indicators(scope).select(lone.as("lone")).as("each"))
    .select(["lone", sql<number>`count(*)`.as("total")])
    .groupBy("lone")
    .execute();
  return rows.flatMap(({ lone, total }) =>
    lone === null ? [] : { sourceId: Math.floor(lone / 2), liveCount: lone % 2 === 1 ? total : 0 },
  );
}

/** The claims on each indicator that has several. */
export async function* sharedClaims(scope: Scope, since: Millis): AsyncGenerator<Share[][]> {
  const query = indicators(scope)
    .where(hasSeveralClaims(since))
    .select(["item.id", packedShares(since).as("shares")]);
  for await (const rows of inChunks(query, CHUNK)) yield rows.map(({ shares }) => unpacked(shares));
}

/** The indicators that were observed, were found harmless, or are among `warnedIds`, with their claims. */
export async function* judgedClaims(scope: Scope, since: Millis, warnedIds: ReadonlySet<number>) {
  const isFalsePositive: Condition = sql`(last_false_positive >= ${since} or item.verdict = 'benign')`;
  const isWarned = warnedIds.size > 0 ? unseal(scope).engine.among("item.id", [...warnedIds]) : sql`false`;
  const hits = sql<number | null>`(select sum(observation.count) from observation
    where item_id = item.id and observed_at >= ${since})`;
  const query = indicators(scope)
    .where(sql<SqlBool>`(last_observed >= ${since} or ${isFalsePositive} or ${isWarned})`)
    .select(["item.id", packedShares(since).as("shares"), hits.as("hits")])
    .select(sql<number>`case when ${isFalsePositive} then 1 else 0 end`.as("refuted"));
  for await (const rows of inChunks(query, CHUNK)) {
    yield rows.map(({ id, shares, hits, refuted }) => ({
      shares: unpacked(shares),
      hits: hits ?? 0,
      isFalsePositive: refuted === 1,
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
    .limit(CHUNK / 2)
    .execute();
