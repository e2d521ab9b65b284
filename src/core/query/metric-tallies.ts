// What an owner's records add to its figures on each day, as far as one scope may see them.

import { type RawBuilder, sql } from "kysely";
import { type Figures, figuresOfItem, INDICATOR_WORDS, METRIC_DAYS } from "../../values/terms/figures.ts";
import { DAY, type Millis } from "../../values/time.ts";
import { isVisibleItem, visible, visibleItems, visibleTags, visibleTombstones } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { linkHolds } from "../items/links.ts";
import { unseal } from "../storage/database.ts";

export interface Tally {
  /** 0 is the first day of the window, and -1 stands for all that came before it. */
  day: number;
  /** Added to this day and every later one. */
  lasting?: Figures;
  /** Added to this day alone. */
  daily?: Figures;
}

type DayOf = (time: RawBuilder<unknown>) => RawBuilder<number>;
type Tallier = (scope: Scope, dayOf: DayOf) => Promise<Tally[]>;

const TODAY = METRIC_DAYS - 1;
const KINDS = ["indicator", "group", "task"] as const;
const COUNT = sql<number>`count(*)`.as("amount");

const each = (names: string[], amount: number) => Object.fromEntries(names.map((name) => [name, amount]));
/** An item that is dated in the future is stored already, so it counts from today. */
const heldSince = (day: number) => Math.min(day, TODAY);

async function rowsOf<Row>(scope: Scope, query: RawBuilder<unknown>) {
  const { db } = unseal(scope);
  return (await query.execute(db)).rows as (Row & { day: number; amount: number })[];
}

// A cross join fixes the order in SQLite: from the few records to their items, and not through every item.
const withItsItem = (scope: Scope, records: RawBuilder<unknown>) =>
  sql`(${records}) as record cross join item where item.id = record.item_id and ${visible(scope, "item")}`;

const heldItems: Tallier = async (scope, dayOf) => {
  const rows = await visibleItems(scope)
    .where("kind", "in", KINDS)
    .select(["kind", "type", dayOf(sql`date_added`).as("day"), COUNT])
    .select([sql<number>`coalesce(sum(rating), 0)`.as("ratingSum"), sql<number>`count(rating)`.as("rated")])
    .select(sql<number>`coalesce(sum(confidence), 0)`.as("confidenceSum"))
    .select(sql<number>`count(confidence)`.as("withConfidence"))
    .groupBy(["day", "kind", "type"])
    .execute();
  return rows.map(({ kind, type, day, amount, ...scores }) => ({
    day: heldSince(day),
    lasting: { ...each(figuresOfItem(kind, type), amount), ...scores },
  }));
};

const deletedItems: Tallier = async (scope, dayOf) => {
  const rows = await visibleTombstones(scope)
    .where("reason", "<>", "hidden")
    .where("kind", "in", KINDS)
    .select(["kind", "type", dayOf(sql`date_added`).as("added"), dayOf(sql`changed_at / 1000`).as("deleted"), COUNT])
    .groupBy(["added", "deleted", "kind", "type"])
    .execute();
  return rows.flatMap(({ kind, type, added, deleted, amount }) => [
    { day: Math.min(added, deleted), lasting: each(figuresOfItem(kind, type), amount) },
    { day: deleted, lasting: each(figuresOfItem(kind, type), -amount) },
  ]);
};

const attributes: Tallier = async (scope, dayOf) => {
  const cleared = (table: string) => sql`${sql.id(table, "level")} <= ${scope.clearance}`;
  const isFirst = sql`not exists (select 1 from attribute as earlier
    where earlier.item_id = item.id and earlier.id < attribute.id and ${cleared("earlier")})`;
  const rows = await rowsOf<{ kind: string; enriched: number }>(
    scope,
    sql`select item.kind, ${dayOf(sql`attribute.date_added`)} as day, count(*) as amount,
        count(*) filter (where ${isFirst}) as enriched
      from item cross join attribute
      where ${visible(scope, "item")} and item.kind in ('indicator', 'group')
        and attribute.item_id = item.id and ${cleared("attribute")}
      group by 2, 1`,
  );
  return rows.map(({ kind, day, amount, enriched }): Tally => {
    if (kind === "group") return { day, lasting: { totalGroupAttribute: amount } };
    return { day, lasting: { totalIndicatorAttribute: amount, totalEnrichedIndicator: enriched } };
  });
};

/** A link has no date, so it counts from the first day on which both of its ends existed. */
const groupedIndicators: Tallier = async (scope, dayOf) => {
  const ends = (near: string, far: string) => sql`select ${sql.ref(far)} as item_id, holder.date_added
    from item as holder cross join link
    where ${visible(scope, "holder")} and holder.kind = 'group' and ${sql.ref(near)} = holder.id and ${linkHolds(scope)}`;
  const linked = sql`select item_id, min(date_added) as since
    from (${ends("from_id", "to_id")} union all ${ends("to_id", "from_id")}) as ends group by item_id`;
  const since = sql`case when record.since > item.date_added then record.since else item.date_added end`;
  const rows = await rowsOf(
    scope,
    sql`select ${dayOf(since)} as day, count(*) as amount
      from ${withItsItem(scope, linked)} and item.kind = 'indicator' group by 1`,
  );
  return rows.map(({ day, amount }) => ({ day: heldSince(day), lasting: { totalGroupIndicator: amount } }));
};

/** A tag has no date either. It counts from the day of the first item that carries it, or else from today. */
const tags: Tallier = async (scope, dayOf) => {
  const uses = sql`select item_id from item_tag where item_tag.tag_id = tag.id`;
  const firstUse = sql`(select ${dayOf(sql`item.date_added`)} from item where item.id = (${uses}
    and ${isVisibleItem(scope, "item_id")} order by item_id limit 1))`;
  const rows = await visibleTags(scope)
    .select([sql<number | null>`${firstUse}`.as("day"), COUNT])
    .groupBy("day")
    .execute();
  return rows.map(({ day, amount }) => ({ day: heldSince(day ?? TODAY), lasting: { totalTag: amount } }));
};

const observations: Tallier = async (scope, dayOf) => {
  const own = sql`from observation where observation.owner_id = ${scope.owner.id}`;
  const counts = await rowsOf(
    scope,
    sql`select ${dayOf(sql`observed_at`)} as day, sum(record.count) as amount
      from ${withItsItem(scope, sql`select * ${own}`)} group by 1`,
  );
  const firsts = await rowsOf<{ type: string }>(
    scope,
    sql`select ${dayOf(sql`since`)} as day, item.type, count(*) as amount
      from ${withItsItem(scope, sql`select item_id, min(observed_at) as since ${own} group by item_id`)} group by 1, 2`,
  );
  const namesFor = (type: string) =>
    ["Indicator", INDICATOR_WORDS.get(type) ?? []].flat().map((word) => `totalObservation${word}`);
  return [
    ...counts.map(({ day, amount }) => ({ day, daily: { totalObservationDaily: amount } })),
    ...firsts.map(({ day, type, amount }) => ({ day, lasting: each(namesFor(type), amount) })),
  ];
};

const falsePositives: Tallier = async (scope, dayOf) => {
  const rows = await rowsOf(
    scope,
    sql`select ${dayOf(sql`reported_at`)} as day, count(*) as amount
      from ${withItsItem(scope, sql`select item_id, reported_at from false_positive`)} group by 1`,
  );
  return rows.map(({ day, amount }) => ({
    day,
    lasting: { totalFalsePositive: amount },
    daily: { totalFalsePositiveDaily: amount },
  }));
};

/** Only two queries run at a time, which leaves a connection for the long reads of other requests. */
const lanes = [[attributes], [heldItems, deletedItems, groupedIndicators, tags, observations, falsePositives]];

export async function talliesSince(scope: Scope, firstDay: Millis): Promise<Tally[]> {
  const [start, length] = [sql.lit(firstDay), sql.lit(DAY)];
  const dayOf: DayOf = (time) =>
    sql`(case when (${time}) < ${start} then -1 else ((${time}) - ${start}) / ${length} end)`;
  const runLane = async (talliers: Tallier[]) => {
    const tallies: Tally[][] = [];
    for (const tallier of talliers) tallies.push(await tallier(scope, dayOf));
    return tallies;
  };
  return (await Promise.all(lanes.map(runLane))).flat(2);
}
