// The STIX objects around a list's members. They take their stamps from the list's clock, so that one cursor pages
// through members and context alike. They are as secret as the list.
import { insertRows } from "../../db/rows.ts";
import type { ListContextRow, ListStateRow } from "../../db/tables.ts";
import type { Stamp } from "../../values/time.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

const contextOf = (scope: Scope, listId: number) =>
  unseal(scanning(scope)).db.selectFrom("list_context").where("list_id", "=", listId);

/** The digest of each stored object, by its STIX id. */
export async function contextDigests(scope: Scope, listId: number): Promise<Map<string, string>> {
  const [digests, page] = [
    new Map<string, string>(),
    contextOf(scope, listId).select(["ref", "digest"]).orderBy("ref").limit(10_000),
  ];
  for (let after: string | undefined = ""; after !== undefined; ) {
    const rows: { ref: string; digest: string }[] = await page.where("ref", ">", after).execute();
    for (const { ref, digest } of rows) digests.set(ref, digest);
    after = rows.at(-1)?.ref;
  }
  return digests;
}

/** A step of the list, as in `saveStep`. It stores the rows and deletes those that are `gone`. */
export function saveContext(
  scope: Scope,
  state: ListStateRow,
  rows: readonly ListContextRow[],
  gone: readonly string[],
) {
  const [{ engine }, { list_id, step, clock }] = [unseal(scope), state];
  return engine.transaction(async (db): Promise<boolean> => {
    const unchanged = db
      .updateTable("list_state")
      .where("list_id", "=", list_id)
      .where("step", "=", step - 1);
    if (!(await unchanged.set({ step, clock }).returning("step").executeTakeFirst())) return false;
    const replaced = engine.among("ref", [...gone, ...rows.map(({ ref }) => ref)]);
    await db.deleteFrom("list_context").where("list_id", "=", list_id).where(replaced).execute();
    await insertRows({ engine, db }, "list_context", rows);
    return true;
  });
}

export interface ContextFilter {
  after: Stamp;
  types?: readonly string[];
  refs?: readonly string[];
  versions?: readonly Stamp[];
}

/** The objects that came or changed after one of the list's stamps, oldest first. */
export function contextAfter(scope: Scope, listId: number, filter: ContextFilter, limit: number) {
  const [{ engine }, { after, types, refs, versions }] = [unseal(scope), filter];
  return contextOf(scope, listId)
    .where("stamp", ">", after)
    .$if(types !== undefined, (query) => query.where(engine.among("type", types ?? [])))
    .$if(refs !== undefined, (query) => query.where(engine.among("ref", refs ?? [])))
    .$if(versions !== undefined, (query) => query.where(engine.among("version", versions ?? [])))
    .selectAll()
    .orderBy("stamp")
    .limit(limit)
    .execute();
}
