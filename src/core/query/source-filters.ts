// The filters on what sources say of an indicator, and on what it belongs to.
import { type SqlBool, sql } from "kysely";
import { oneOf, parse } from "../../values/fields.ts";
import type { Operator } from "../../values/filters.ts";
import { fold } from "../../values/text.ts";
import { VERDICTS } from "../../values/verdicts.ts";
import { hidesName, userNameBehind } from "../access/anonymity.ts";
import { type Condition, tryItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { linkedTo } from "../items/links.ts";
import { holderOf } from "../knowledge/names.ts";
import { heldBy, isHeldBy, reachOf } from "../profiles/reach.ts";
import { unseal } from "../storage/database.ts";
import { hasAnyTag, isMalicious, tagIdsNamed } from "./conditions.ts";
import { compareNumber, type FilterTable, filter } from "./filtering.ts";

const unless = (operator: Operator, condition: Condition) =>
  operator === "!" ? sql<SqlBool>`not (${condition})` : condition;

function hasVerdict(text: string): Condition {
  const verdict = parse(oneOf(VERDICTS), text, "The filter verdict");
  // The first half lets both planners use the partial index, and keeps the negation from being null.
  return verdict === "malicious" ? isMalicious : sql`item.verdict is not null and item.verdict = ${verdict}`;
}

/** A user or an organization is found only by the name that the reader may know. */
async function sourcesNamed(scope: Scope, name: string): Promise<number[]> {
  const { db, owner, directory } = unseal(scanning(scope));
  const userKey = fold(userNameBehind(scope, name) ?? "\n");
  const sources = await db
    .selectFrom("source")
    .select(["id", "kind", "name_key"])
    .where("name_key", "in", [fold(name), userKey])
    .where((eb) => eb.or([eb("owner_id", "=", owner.id), eb("owner_id", "is", null)]))
    .execute();
  function isMeant({ id, kind, name_key }: (typeof sources)[number]): boolean {
    if (kind === "user") return name_key === userKey;
    const organization = kind === "organization" ? directory.owners.get(id) : undefined;
    return name_key === fold(name) && (kind !== "organization" || !hidesName(scope, organization && { organization }));
  }
  return sources.filter(isMeant).map(({ id }) => id);
}

/** Whether a `source` filter with this name refers to anything. */
export const isSourceName = async (scope: Scope, name: string) => (await sourcesNamed(scope, name)).length > 0;

async function hasLiveClaimOf(scope: Scope, name: string): Promise<Condition> {
  const ids = await sourcesNamed(scope, name.trim());
  if (ids.length === 0) return sql`false`;
  return sql`item.id in (select item_id from claim where ${unseal(scope).engine.among("source_id", ids)} and live = 1)`;
}

/**
 * Like `hasLiveClaimOf`, but asked of each item in turn. Adding 0 makes the planner start from the item's own claims.
 */
async function ownClaimIsOf(scope: Scope, name: string): Promise<Condition> {
  const ids = await sourcesNamed(scope, name.trim());
  if (ids.length === 0) return sql`false`;
  return sql`(select 1 from claim where item_id = item.id and source_id + 0 in (${sql.join(ids.map((id) => sql.lit(id)))})
    and live = 1 limit 1) is not null`;
}

/** Imports under one name are one source. */
const SOURCE_COUNT = sql`(select count(distinct source.name_key) from claim join source on source.id = claim.source_id
  where claim.item_id = item.id and claim.live = 1)`;

const LAST_SEEN = sql`(select max(last_seen) from claim where claim.item_id = item.id and claim.role is null)`;

/** A group that the reader cannot see has no members for them, as if it did not exist. */
async function isInGroup(scope: Scope, groupId: number): Promise<Condition> {
  // A block list must not turn empty because its group was merged into another.
  const id = await holderOf(scope, groupId);
  return (await tryItem(scope, { kind: "group", id })) ? linkedTo(scope, id) : sql`false`;
}

const inProfile = (test: typeof heldBy) => async (scope: Scope, _operator: Operator, id: number) => {
  const group = await tryItem(scope, { kind: "group", id: await holderOf(scope, id) });
  return group ? test(scope, (await reachOf(scope, group)).holders) : sql<SqlBool>`false`;
};

export const sourceFilters: FilterTable = {
  verdict: filter("text", "=!", (_scope, operator, value) => unless(operator, hasVerdict(value))),
  tag: filter("text", "=!", async (scope, operator, name) =>
    unless(operator, hasAnyTag(await tagIdsNamed(scope, [name.trim()]))),
  ),
  source: {
    ...filter("text", "=!", async (scope, operator, name) => unless(operator, await hasLiveClaimOf(scope, name))),
    itemCondition: async (scope, operator, name: string) => unless(operator, await ownClaimIsOf(scope, name)),
  },
  sourceCount: filter("integer", "=<>", (_scope, operator, value) => compareNumber(SOURCE_COUNT, operator, value)),
  // These three can change without the indicator getting a new stamp, as when a feed repeats a value or links it.
  lastSeen: {
    ...filter("time", "<>", (_scope, operator, value) => compareNumber(LAST_SEEN, operator, value)),
    isUnstamped: true,
  },
  group: { ...filter("integer", "=", (scope, _operator, id) => isInGroup(scope, id)), isUnstamped: true },
  profile: { ...filter("integer", "=", inProfile(heldBy)), itemCondition: inProfile(isHeldBy), isUnstamped: true },
};
