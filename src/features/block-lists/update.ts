// Brings a list's members up to date from the owner's stamps. Working a list out anew is the same walk from stamp 0.
import { setTimeout as sleep } from "node:timers/promises";
import { inSnapshot, lastWrite, type Scope } from "../../core/access/index.ts";
import { serverScope } from "../../core/jobs/index.ts";
import {
  changedIndicators,
  currentMembers,
  deletedMembers,
  directoryRevision,
  listState,
  type Place,
  saveStep,
  wholeMembers,
} from "../../core/kept-lists/index.ts";
import { inTurn, refreshStatistics, type Store } from "../../core/storage/index.ts";
import type { ListStateRow } from "../../db/tables.ts";
import { Refusal } from "../../values/errors.ts";
import type { Stamp } from "../../values/time.ts";
import { basisOf, causeOfRework } from "./basis.ts";
import { type BlockList, reloadList } from "./definitions.ts";
import { applyHolds } from "./rules/holds.ts";
import { type Cause, DELETED } from "./rules/reasons.ts";
import { judge, type Rules, rulesOf, storedRulesOf } from "./rules/rules.ts";
import { Step } from "./step.ts";
import { Room } from "./text/list-writer.ts";

/** A list with no update half done. Its members as of `state.clock` follow these rules. */
export interface CurrentList {
  rules: Rules;
  state: ListStateRow;
}

export const STEP_SIZE = 5000;
/** How long a node leaves the work to another that is doing the same. */
const PAUSE = 100;

/** These can change the text although no member changes, as by a new limit or a name that is passed through. */
const SHAPES_THE_TEXT: Cause[] = ["first", "settings", "exclusions"];

const blankState = (list_id: number, now: Stamp): ListStateRow => ({
  ...{ list_id, step: 0, basis: "", reworking: null, reworked_at: 0, items_until: 0, deletions_until: now },
  ...{ settled: 0, clock: 0, serial: 0, size: 0, forgotten_until: 0, told_until: 0 },
});

/**
 * Works out the step after the saved state, or after `unsaved`. It gives undefined if the rules have changed since they
 * were read.
 */
export function nextStep(rules: Rules, unsaved?: ListStateRow) {
  const { list } = rules;
  return inSnapshot(rules.scope, async (scope) => {
    const isStale =
      (await directoryRevision(scope)) !== scope.directory.installation.revision ||
      JSON.stringify(await reloadList(scope, list)) !== JSON.stringify(list);
    if (isStale) return undefined;

    const [now, before] = [await lastWrite(scope), unsaved ?? (await listState(scope, list.id))];
    const step = new Step(before ?? blankState(list.id, now), list);
    const [{ state }, rework] = [step, causeOfRework(rules, before)];
    if (rework) {
      const basis = JSON.stringify(basisOf(rules));
      Object.assign(state, { basis, reworking: rework, reworked_at: Date.now(), items_until: 0 });
    }

    const deleted = await deletedMembers(scope, list.id, state.deletions_until, STEP_SIZE);
    for (const row of (await currentMembers(scope, list.id, deleted.ids)).values()) step.end(row, DELETED);
    state.deletions_until = deleted.until ?? now;

    const stored = await storedRulesOf(rules, scope);
    const items = await changedIndicators(scope, {
      after: state.items_until,
      limit: STEP_SIZE,
      types: rules.types.map(({ name }) => name),
      orMembersOf: state.reworking ? list.id : undefined,
      conditions: stored.map(({ passes }) => passes),
    });
    const members = await currentMembers(
      scope,
      list.id,
      items.map(({ id }) => id),
    );
    const judged = items.map((item) => ({ item, member: members.get(item.id), judgement: judge(rules, stored, item) }));
    await applyHolds(rules, scope, judged);
    for (const { item, member, judgement } of judged) {
      const isNews = item.changed_at > state.reworked_at * 1000;
      const cause = isNews ? "indicator" : ((state.reworking as Cause | null) ?? "indicator");
      step.apply(item, member, judgement, cause);
    }
    state.items_until = items[STEP_SIZE - 1]?.changed_at ?? now;

    const isLast = items.length < STEP_SIZE && deleted.until === undefined;
    if (step.rows.length > 0 || (rework && SHAPES_THE_TEXT.includes(rework))) {
      // It follows the clock, in tenths of a second, so that it still rises after a backup has been restored.
      const byClock = Math.floor(Date.now() / 100) + scope.directory.installation.revision;
      [state.serial, state.settled] = [Math.max(state.serial + 1, byClock), 0];
    }
    if (!isLast) state.settled = 0;
    else if (list.max === 0) state.settled = 1;
    if (isLast) state.reworking = null;
    return { step, isLast, examined: [...deleted.ids, ...items.map(({ id }) => id)] };
  });
}

/** Lists the best members that `max` has room for, and no others. Undefined means that another node took over. */
async function applyLimit({ scope, list }: Rules, from: ListStateRow): Promise<ListStateRow | undefined> {
  const room = new Room(list.max);
  let [step, listedAhead] = [new Step(from, list), from.size];
  for (let after: Place | undefined; ; ) {
    const rows = await wholeMembers(scope, list.id, after, STEP_SIZE);
    for (const row of rows) {
      if (row.standing === "unfit" || row.standing === "held") continue;
      const [wasListed, isListed] = [row.standing === "listed", room.admits(row.pieces?.split(",").length)];
      if (wasListed) listedAhead--;
      if (wasListed !== isListed) step.setListed(row, isListed);
    }
    const isLast = rows.length < STEP_SIZE || (room.isFull && listedAhead === 0);
    if (isLast) step.state.settled = 1;
    if (isLast || step.rows.length > 0) {
      if (!(await saveStep(scope, step.state, step))) return undefined;
      if (isLast) return step.state;
      step = new Step(step.state, list);
    }
    after = rows.at(-1);
  }
}

async function update(store: Store, wanted: BlockList, until: Stamp, signal?: AbortSignal): Promise<CurrentList> {
  for (;;) {
    signal?.throwIfAborted();
    const scope = await serverScope(store, wanted.owner_id, "Update a block list");
    // A stored reason names no settings, since the list may later be given a clearance at which they are secret.
    const rules = { ...(await rulesOf(scope, await reloadList(scope, wanted))), named: () => "" };
    const known = await listState(scope, wanted.id);
    if (known?.settled && known.items_until >= until && !causeOfRework(rules, known)) return { rules, state: known };

    const next = await nextStep(rules);
    if (!next) continue;
    const { step, isLast } = next;
    let state = (await saveStep(scope, step.state, step)) ? step.state : undefined;
    if (step.rows.length >= STEP_SIZE) await refreshStatistics(store);
    if (state && isLast && !state.settled) state = await applyLimit(rules, state);
    if (state?.settled) return { rules, state };
    if (!state) await sleep(PAUSE);
  }
}

/**
 * Makes the members reflect every write that was acknowledged before this call. Callers take turns, so those who come
 * while an update runs usually find nothing left to do. Do not call it inside a write or a snapshot.
 */
export async function bringUpToDate(scope: Scope, list: BlockList, signal?: AbortSignal): Promise<CurrentList> {
  const [{ store }, until] = [scope, await lastWrite(scope)];
  return inTurn(store, `list ${list.id}`, () => update(store, list, until, signal));
}

/** For work that must go on although one list cannot be worked out, as when its geography database has gone. */
export const tryUpdate = (scope: Scope, list: BlockList, signal?: AbortSignal) =>
  bringUpToDate(scope, list, signal).catch((error) => {
    if (error instanceof Refusal) return undefined;
    throw error;
  });
