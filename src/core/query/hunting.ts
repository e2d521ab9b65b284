// What a hunt reads of an owner's indicators.
import { sql } from "kysely";
import { Address, Host } from "../../values/indicators/indicator-types.ts";
import type { Stamp } from "../../values/time.ts";
import { idsOf, type Visible, visibleItems } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { hasIdAmong } from "./conditions.ts";
import { type FilterQuery, readFilters, type ValueTest } from "./filtering.ts";
import { indicatorFilters } from "./indicator-filters.ts";

/** Even with the longest URLs, so many values are a few dozen megabytes. */
const VALUES_AT_ONCE = 5000;

export interface ValuesWanted {
  types: readonly string[];
  includeInactive?: boolean;
  after: Stamp;
}

/**
 * The values of the visible indicators that changed after a stamp, a chunk at a time, each as its type, a tab and its
 * summary. One that changes meanwhile moves to the end, so none is missed.
 */
export async function* huntedValues(reader: Scope, wanted: ValuesWanted): AsyncGenerator<string[]> {
  const scope = scanning(reader);
  // The concatenation and the sum keep the planner on the index by stamp. Any other would have to sort.
  const all = visibleItems(scope)
    .where(sql`item.type || ''`, "in", wanted.types)
    .$if(!wanted.includeInactive, (query) => query.where(sql`item.active + 0`, "=", 1))
    .select(["item.type", "item.name", "item.changed_at"])
    .orderBy("item.changed_at")
    .limit(VALUES_AT_ONCE);
  // One long text crosses from the database many times faster than its rows would. No value has a control character.
  const chunkAfter = (stamp: Stamp) =>
    unseal(scope)
      .db.selectFrom(all.where("item.changed_at", ">", stamp).as("chunk"))
      .select(sql<Stamp | null>`max(changed_at)`.as("last"))
      .select(sql<string | null>`string_agg(type || ${sql.lit("\t")} || name, ${sql.lit("\n")})`.as("values"))
      .executeTakeFirstOrThrow();
  for (let next = chunkAfter(wanted.after); ; ) {
    const { last, values } = await next;
    if (last === null || values === null) return;
    const lines = values.split("\n");
    if (lines.length < VALUES_AT_ONCE) return yield lines;
    // The next chunk is read while this one is used. Its failure is thrown in its turn, or never if the reader has left.
    next = chunkAfter(last);
    next.catch(() => {});
    yield lines;
  }
}

/** The ids of those indicators that pass all the filters. Filters that cannot be read are refused, even with no indicators. */
export async function idsPassing(
  scope: Scope,
  indicators: readonly Visible<{ id: number; type: string; name: string }>[],
  query: FilterQuery,
): Promise<Set<number>> {
  let passing = visibleItems(scanning(scope)).where(hasIdAmong(scope, idsOf(indicators)));
  const tests: ValueTest[] = [];
  for (const { field, operator, value } of readFilters(scope, indicatorFilters([Address, Host]), query)) {
    if (field.valueTest) tests.push(await field.valueTest(scope, value as never));
    else
      passing = passing.where(
        sql`(${await (field.itemCondition ?? field.condition)(scope, operator, value as never)})`.$castTo<boolean>(),
      );
  }
  const rows = indicators.length > 0 ? await passing.select(["item.id", "item.type", "item.name"]).execute() : [];
  const passesTests = (row: (typeof rows)[number]) => {
    const type = scope.directory.types.find(row.type);
    return type && tests.every((passes) => passes(type, row.name));
  };
  return new Set(rows.filter(passesTests).map(({ id }) => id));
}
