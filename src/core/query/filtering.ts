// Filters as rows of data: each says what it takes, and how it becomes SQL.

import { type Expression, type SqlBool, sql } from "kysely";
import { type Filter, type FilterField, type FilterValues, type Operator, parseFilters } from "../../values/filters.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { fold } from "../../values/text.ts";
import { awaitLongCommit, type Condition } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

export interface StoreFilter extends FilterField {
  condition(scope: Scope, operator: Operator, value: never): Condition | Promise<Condition>;
  /**
   * Some filters' `condition` collects every match in the owner, which is too much work for a caller who asks about a
   * few items at a time. Such a filter also has one of the next two members: a condition that looks only at its own
   * item, or a test of the item's value.
   */
  itemCondition?: StoreFilter["condition"];
  valueTest?(scope: Scope, value: never): ValueTest | Promise<ValueTest>;
}

export type ValueTest = (type: IndicatorType, summary: string) => boolean;

export type FilterTable = Readonly<Record<string, StoreFilter>>;

export interface FilterQuery {
  filters?: readonly string[];
  orParams?: boolean;
}

export function filter<T extends keyof FilterValues>(
  type: T,
  operators: string,
  condition: (scope: Scope, operator: Operator, value: FilterValues[T]) => Condition | Promise<Condition>,
): StoreFilter {
  return { type, operators, condition };
}

/** Matches a prefix by a range, since LIKE differs between the engines and gives `%` and `_` a special meaning. */
export const startsWith = (left: Expression<unknown>, prefix: string): Condition =>
  sql`(${left} >= ${prefix} and ${left} < ${`${prefix}\u{10ffff}`})`;

function compare(left: Expression<unknown>, operator: Operator, value: string | number): Condition {
  if (operator === "^") return startsWith(left, String(value));
  return sql`${left} ${sql.raw(operator === "!" ? "<>" : operator)} ${value}`;
}

// The cast keeps PostgreSQL from reading the value as the column's narrower type.
export const compareNumber = (left: Expression<unknown>, operator: Operator, value: number): Condition =>
  sql`${left} ${sql.raw(operator)} cast(${value} as ${sql.raw(Number.isInteger(value) ? "bigint" : "double precision")})`;

export const numberColumn = (type: "time" | "decimal" | "integer", operators: string, column: string) =>
  filter(type, operators, (_scope, operator, value) => compareNumber(sql.ref(column), operator, value));

/** A filter on a column that holds a case-folded name. */
export const nameColumn = (column: string) =>
  filter("text", "=^", (_scope, operator, value) => compare(sql.ref(column), operator, fold(value)));

export const timeField = (member: string) =>
  filter("time", "<>", (scope, operator, value) =>
    compareNumber(unseal(scope).engine.jsonNumber("item.fields", member), operator, value),
  );

/** `read` turns what was typed into the stored spelling. */
export const textField = (member: string, operators: string, read: (text: string) => string) =>
  filter("text", operators, (scope, operator, value) =>
    compare(unseal(scope).engine.jsonText("item.fields", member), operator, read(value)),
  );

export const flagField = (member: string) =>
  filter(
    "flag",
    "=",
    (scope, _operator, value) =>
      sql`coalesce(${unseal(scope).engine.jsonText("item.fields", member)}, 'false') = ${String(value)}`,
  );

export const readFilters = (scope: Scope, table: FilterTable, { filters = [] }: FilterQuery) =>
  parseFilters(filters, table, scope.directory.setting("maxFilterExpressions"));

export async function toConditions(
  scope: Scope,
  filters: Filter<StoreFilter>[],
  orParams = false,
): Promise<Condition[]> {
  if (filters.some(({ field }) => field.type === "time")) await awaitLongCommit(scope);
  const conditions: Condition[] = [];
  for (const { field, operator, value } of filters)
    conditions.push(await field.condition(scope, operator, value as never));
  if (!orParams || conditions.length < 2) return conditions;
  return [
    sql<SqlBool>`(${sql.join(
      conditions.map((condition) => sql`(${condition})`),
      sql` or `,
    )})`,
  ];
}

export const filterConditions = (scope: Scope, table: FilterTable, query: FilterQuery) =>
  toConditions(scope, readFilters(scope, table, query), query.orParams);
