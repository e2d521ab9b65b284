import { sql } from "kysely";
import { flag, parse, scalar } from "../../values/fields.ts";
import { Address, Host, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { keyPrefix, SEPARATOR, trySummary } from "../../values/indicators/indicator-value.ts";
import { refang } from "../../values/indicators/normalise.ts";
import { fold } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { awaitLongCommit, type Condition } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import {
  compareNumber,
  type FilterQuery,
  type FilterTable,
  filter,
  flagField,
  numberColumn,
  readFilters,
  startsWith,
  toConditions,
} from "./filtering.ts";
import { geoFilters } from "./geography.ts";
import type { Selection } from "./listing.ts";
import { sourceFilters } from "./source-filters.ts";
import { unicodeHostStartsWith } from "./unicode-hosts.ts";
import { withinFilter } from "./within.ts";

const withKey = (scope: Scope, key: Condition): Condition =>
  sql`item.id in (select item_id from item_key where owner_id = ${scope.owner.id} and ${key})`;

/** The text is normalised as every type in turn, so any spelling finds the stored value. */
function summaryIs(scope: Scope, text: string): Condition {
  const pairs = scope.directory.types.all.flatMap((type) =>
    (trySummary(type, text)?.keys ?? []).map((key) => ({ type: type.name, key })),
  );
  if (pairs.length === 0) return sql`false`;
  const keys = unseal(scope).engine.among(
    "key",
    pairs.map(({ key }) => key),
  );
  const exact = sql.join(
    pairs.map(({ type, key }) => sql`(type = ${type} and key = ${key})`),
    sql` or `,
  );
  return withKey(scope, sql`${keys} and (${exact})`);
}

function summaryStartsWith(scope: Scope, text: string): Condition {
  const folded = fold(text);
  // A file's hashes have a key each, and a long value has only its start in its key.
  const indexed = keyPrefix(folded.split(SEPARATOR, 1)[0] ?? "");
  const inIndex = withKey(scope, startsWith(sql.ref("key"), indexed));
  if (indexed === folded) return inIndex;
  return sql`${inIndex} and lower(substr(item.name, 1, ${[...text].length})) = ${text.replace(/[A-Z]/g, fold)}`;
}

async function summaryMatches(scope: Scope, operator: string, text: string): Promise<Condition> {
  if (operator === "=") return summaryIs(scope, text);
  const plain = refang(text);
  const spellings = [...new Set([text, plain])].map((start) => summaryStartsWith(scope, start));
  const inUnicode = await unicodeHostStartsWith(scope, plain);
  const conditions = inUnicode ? [...spellings, inUnicode] : spellings;
  return sql`(${sql.join(conditions, sql`) or (`)})`;
}

const activeState = scalar("true, false or any", {}, (input) =>
  fold(String(input)) === "any" ? "any" : flag.safeParse(input).data,
);

function activeIs(value: string): Condition {
  const state = parse(activeState, value, "The filter active");
  return state === "any" ? sql`true` : sql`item.active = ${state ? 1 : 0}`;
}

/** The test on `changed_at` is only there to use its index. It drops nothing, as it is never before `last_modified`. */
const modifiedSince = (scope: Scope, since: Millis): Condition =>
  sql`item.last_modified >= ${since} and item.id in (
    select id from item as recent where recent.owner_id = ${scope.owner.id} and recent.changed_at >= ${since * 1000})`;

const commonFilters: FilterTable = {
  active: filter("text", "=", (_scope, _operator, value) => activeIs(value)),
  summary: filter("text", "=^", summaryMatches),
  modifiedSince: filter("time", "=^", (scope, _operator, value) => modifiedSince(scope, value)),
  dateAdded: numberColumn("time", "<>", "item.date_added"),
  rating: numberColumn("decimal", "<>", "item.rating"),
  confidence: numberColumn("integer", "=<>", "item.confidence"),
  threatAssessRating: numberColumn("decimal", "<>", "item.assessed_rating"),
  threatAssessConfidence: numberColumn("decimal", "<>", "item.assessed_confidence"),
  // The same figure as `assessScore`. The engines round a half differently, so `round` will not do.
  threatAssessScore: filter("integer", "=<>", (_scope, operator, value) =>
    compareNumber(sql`floor(2 * item.assessed_rating * item.assessed_confidence + 0.5)`, operator, value),
  ),
  falsePositive: numberColumn("integer", "=<>", "item.false_positives"),
  ...sourceFilters,
  within: withinFilter,
};

/** By type name. */
const ownFilters: Record<string, FilterTable> = {
  [Address.name]: geoFilters,
  [Host.name]: { whoisActive: flagField("whoisActive"), dnsActive: flagField("dnsActive") },
};

export const indicatorFilters = (types: readonly IndicatorType[]): FilterTable =>
  Object.assign({}, commonFilters, ...types.map(({ name }) => ownFilters[name]));

export interface IndicatorQuery extends FilterQuery {
  modifiedSince?: Millis;
}

/** What a list of indicators shows: only the active ones, unless the query has a filter on `active`. */
export async function selectIndicators(
  scope: Scope,
  type: IndicatorType | undefined,
  query: IndicatorQuery,
): Promise<Selection> {
  const filters = readFilters(scope, indicatorFilters(type ? [type] : []), query);
  const conditions = await toConditions(scope, filters, query.orParams);
  if (query.modifiedSince !== undefined) {
    await awaitLongCommit(scope);
    conditions.push(modifiedSince(scope, query.modifiedSince));
  }
  const active = filters.some(({ name }) => name === "active") ? undefined : true;
  return { kind: "indicator", type: type?.name, active, conditions };
}
