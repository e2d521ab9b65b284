// On a full disk a list's update cannot be saved. Its saved members may include what has since been deleted, hidden or
// excluded, so the differences are worked out in memory and laid over them.
import { lastWrite, type Scope } from "../../core/access/index.ts";
import { serverScope } from "../../core/jobs/index.ts";
import { bestFirst, listState, type ServedMember } from "../../core/kept-lists/index.ts";
import { inTurn, type Store } from "../../core/storage/index.ts";
import { isUnwritable } from "../../db/outage.ts";
import type { ListMemberRow } from "../../db/tables.ts";
import { causeOfRework } from "./basis.ts";
import { type BlockList, reloadList } from "./definitions.ts";
import { rulesOf } from "./rules/rules.ts";
import { bringUpToDate, type CurrentList, nextStep } from "./update.ts";

/** Further newcomers wait until there is room, so that memory stays bounded. A departure never waits. */
const MOST_NEWCOMERS = 100_000;

export interface Unsaved {
  /** The saved state that these differences belong to. */
  saved: { step: number; clock: number };
  /** The row that each of these items should have, or null if it is no longer a member. */
  rows: Map<number, ListMemberRow | null>;
  /** Why they could not be saved. */
  failure: unknown;
}

export type ReadableList = CurrentList & { unsaved?: Unsaved };

/** By the list's id. Readers share one result, which also keeps its ETag steady. */
const lastResults = new WeakMap<Store, Map<number, ReadableList>>();

async function workOut(asker: Scope, wanted: BlockList, failure: unknown, last?: ReadableList): Promise<ReadableList> {
  const scope = await serverScope(asker.store, wanted.owner_id, "Update a block list");
  const rules = { ...(await rulesOf(scope, await reloadList(scope, wanted))), named: () => "" };
  let state = await listState(scope, wanted.id);
  const saved = { step: state?.step ?? 0, clock: state?.clock ?? 0 };
  const isStillRight =
    last?.unsaved?.saved.step === saved.step &&
    last.state.items_until >= (await lastWrite(scope)) &&
    !causeOfRework(rules, last.state);
  if (isStillRight) return last;

  const rows: Unsaved["rows"] = new Map();
  for (let newcomers = 0; ; ) {
    const next = await nextStep(rules, state);
    if (!next || ((await listState(scope, wanted.id))?.step ?? 0) !== saved.step)
      return workOut(asker, wanted, failure);
    const { step, isLast, examined } = next;
    for (const id of examined) rows.delete(id);
    for (const id of step.replaced) rows.set(id, null);
    for (const row of step.rows.filter(({ went_at }) => went_at === 0)) {
      if (rows.has(row.item_id) || newcomers++ < MOST_NEWCOMERS) rows.set(row.item_id, row);
    }
    state = step.state;
    if (isLast) return { rules, state, unsaved: { saved, rows, failure } };
  }
}

/** As `bringUpToDate`, but it also answers while nothing can be written. The caller must then heed `unsaved`. */
export async function readList(scope: Scope, list: BlockList): Promise<ReadableList> {
  const { store } = scope;
  const results = lastResults.get(store) ?? new Map<number, ReadableList>();
  lastResults.set(store, results);
  try {
    const current = await bringUpToDate(scope, list);
    results.delete(list.id);
    return current;
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    return inTurn(store, `list ${list.id}`, async () => {
      const result = await workOut(scope, list, error, results.get(list.id));
      results.set(list.id, result);
      return result;
    });
  }
}

/** For what reads only the saved rows, such as a list's history. It fails if they are out of date. */
export async function readSavedList(scope: Scope, list: BlockList): Promise<CurrentList> {
  const { unsaved, ...current } = await readList(scope, list);
  if (unsaved?.rows.size) throw unsaved.failure;
  return current;
}

const PAGE_SIZE = 5000;

/** The pages of saved members with the differences laid over them, still best first. */
export async function* withUnsaved(pages: AsyncIterable<ServedMember[]>, { rows }: Unsaved) {
  const waiting = [...rows.values()].flatMap((row) => (row && row.standing !== "held" ? row : [])).sort(bestFirst);
  for await (const page of pages) {
    const last = page.at(-1) as ServedMember;
    const later = waiting.findIndex((row) => bestFirst(row, last) > 0);
    const due = waiting.splice(0, later < 0 ? waiting.length : later);
    yield [...page.filter(({ item_id }) => !rows.has(item_id)), ...due].sort(bestFirst);
  }
  while (waiting.length > 0) yield waiting.splice(0, PAGE_SIZE);
}
