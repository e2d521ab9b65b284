// An owner's figures for each of the last 30 days.

import { lastWrite, outbound, type Scope, scanning, tryScope } from "../../core/access/index.ts";
import { privateHolder, talliesSince } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { bookkeep, Memory, tables } from "../../core/storage/index.ts";
import type { Tables } from "../../db/tables.ts";
import { addFigures, type Figures, METRIC_DAYS, reconcile } from "../../values/terms/figures.ts";
import { DAY, type Millis, type Stamp } from "../../values/time.ts";

/** The start of each day of the window, oldest first. */
export const metricDays = (today: Millis) =>
  Array.from({ length: METRIC_DAYS }, (_, index) => today - (METRIC_DAYS - 1 - index) * DAY);

/** Readers with the same view see the same items, and share their figures. */
type View = Pick<Tables["owner_metric"], "owner_id" | "clearance" | "private_to">;

async function viewOf(scope: Scope): Promise<View> {
  return { owner_id: scope.owner.id, clearance: scope.clearance, private_to: await privateHolder(scope) };
}

const keyOf = (view: View) => Object.values(view).join();

interface Computed {
  today: Millis;
  /** Every write up to this one is counted. */
  stamp: Stamp;
  days: Figures[];
}

async function compute(scope: Scope, today: Millis): Promise<Computed> {
  const [starts, stamp] = [metricDays(today), await lastWrite(scope)];
  const tallies = await talliesSince(scanning(scope), starts[0] ?? today);
  const days = starts.map((_, index) => {
    const figures: Figures = {};
    for (const { day, lasting, daily } of tallies) {
      if (day <= index) addFigures(figures, lasting);
      if (day === index) addFigures(figures, daily);
    }
    return figures;
  });
  return { today, stamp, days };
}

const latest = new Memory<Promise<Computed>>();

/**
 * Computing the figures reads every item. So a result is kept until the next write, and readers who wait at the same
 * time share one computation.
 */
async function computed(scope: Scope, view: View, today: Millis): Promise<Figures[]> {
  const [key, stamp] = [keyOf(view), await lastWrite(scope)];
  const next = Promise.resolve(latest.get(scope.store, key))
    .catch(() => undefined)
    .then((last) =>
      last?.today === today && last.stamp >= stamp ? last : compute(view.private_to ? scope : outbound(scope), today),
    );
  latest.set(scope.store, key, next);
  return (await next).days;
}

/** One entry for each of `metricDays`. */
export async function ownerFigures(scope: Scope, today: Millis): Promise<Figures[]> {
  const view = await viewOf(scope);
  const rows = await tables(scope)
    .selectFrom("owner_metric")
    .where((eb) => eb.and(view))
    .selectAll()
    .execute();
  const saved = new Map(rows.map(({ day, figures }) => [day, JSON.parse(figures) as Figures]));
  const days = await computed(scope, view, today);
  return metricDays(today).map((day, index) => reconcile(days[index] ?? {}, saved.get(day)));
}

/** The owners that existed yesterday, and whose figures for that day have not been saved yet. */
export async function ownersMissingYesterday(store: Store, today: Millis): Promise<number[]> {
  const saved = tables(store)
    .selectFrom("owner_metric")
    .where("day", "=", today - DAY)
    .select("owner_id");
  const owners = tables(store).selectFrom("owner").where("created_at", "<", today).where("id", "not in", saved);
  return (await owners.select("id").execute()).map(({ id }) => id);
}

/** Saves yesterday's figures once for each view that some user has of the owner. */
export async function saveYesterday({ store, directory, owner }: Scope, today: Millis): Promise<void> {
  const rows = new Map<string, Tables["owner_metric"]>();
  for (const account of directory.accounts.values()) {
    const scope = tryScope({ store, directory, account, action: "" }, owner);
    if (!scope) continue;
    const view = await viewOf(scope);
    const figures = JSON.stringify((await computed(scope, view, today)).at(-2));
    rows.set(keyOf(view), { ...view, day: today - DAY, figures });
  }
  await bookkeep(store, async (tx) => {
    for (const row of rows.values()) {
      await tables(tx)
        .insertInto("owner_metric")
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    const outdated = tables(tx)
      .deleteFrom("owner_metric")
      .where("day", "<=", today - METRIC_DAYS * DAY);
    await outdated.where("owner_id", "=", owner.id).execute();
  });
}
