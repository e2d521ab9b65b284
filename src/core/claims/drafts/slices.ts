// A large write goes in slices that have no item in common. While one is derived, the database stores the one before
// and loads the next ones. Few items are then in memory at a time, which also spares the garbage collector.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Draft, type FileRecord, isDraft } from "../../../values/drafts.ts";
import { Refusal } from "../../../values/errors.ts";
import { groupBy } from "../../../values/items.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { tuning } from "../../storage/tuning.ts";
import { loadItems, loadMergedAway, openEntries, storedKeys } from "../storage/load.ts";
import { keysOf, OwnerFacts, WorkingSet } from "../working-set.ts";
import type { WriteOptions } from "./options.ts";

export type Input = FileRecord | Refusal;

export interface Slice {
  inputs: readonly Input[];
  /** Holds the stored items that the inputs can touch. */
  set: WorkingSet;
}

/** Loading takes two rounds of queries, and each runs while an earlier slice is derived. */
const LOADED_AHEAD = 2;

export const draftsAmong = (inputs: readonly Input[]) =>
  inputs.filter((input): input is Draft => !(input instanceof Refusal) && isDraft(input));

/** Any other record can reach items that its own keys do not name. */
const isSelfContained = (input: Input) =>
  input instanceof Refusal || (input.kind === "indicator" && !input.origin && !input.links?.length);

const keysIn = (input: Input) => (input instanceof Refusal || input.kind !== "indicator" ? [] : input.value.keys);

/** Where each slice starts. A slice has `size` places, or as many more as keep all uses of a name together. */
export function sliceStarts(namesAt: readonly (readonly (string | number)[])[], size: number): number[] {
  const starts = [0];
  const firstUses = new Map<string | number, number>();
  namesAt.forEach((names, place) => {
    if (place - (starts.at(-1) ?? 0) >= size) starts.push(place);
    for (const name of names) {
      const first = firstUses.get(name);
      if (first === undefined) firstUses.set(name, place);
      else while ((starts.at(-1) ?? 0) > first) starts.pop();
    }
  });
  return starts;
}

async function openWritten(set: WorkingSet, drafts: readonly Draft[]): Promise<void> {
  // An item that is only linked to needs nothing more.
  const written: WorkingSet["entries"] = [];
  for (const draft of set.byId.size > 0 ? drafts : []) written.push(...set.find(keysOf(draft)));
  await openEntries(
    set,
    written,
    drafts.some((draft) => draft.labels?.length || draft.attributes?.length),
  );
}

/** Fills an empty set with all that the drafts can touch. */
export async function loadFor(set: WorkingSet, drafts: readonly Draft[]): Promise<WorkingSet> {
  const keys: string[] = [];
  const groupIds: number[] = [];
  for (const draft of drafts) {
    keys.push(...keysOf(draft).keys);
    for (const link of draft.links ?? []) {
      if ("groupId" in link) groupIds.push(link.groupId);
      else keys.push(...keysOf(link).keys);
    }
  }
  await loadItems(set, keys, groupIds);
  await loadMergedAway(set, groupIds);
  await openWritten(set, drafts);
  return set;
}

/** The inputs in order, a slice at a time. Write each slice before asking for the next. */
export async function* slicesOf(tx: CoreTx, inputs: readonly Input[], options: WriteOptions): AsyncGenerator<Slice> {
  if (inputs.length <= tuning.sliceSize || !inputs.every(isSelfContained)) {
    yield { inputs, set: await loadFor(new WorkingSet(tx, options), draftsAmong(inputs)) };
    return;
  }
  const allKeys: string[] = [];
  for (const input of inputs) allKeys.push(...keysIn(input));
  const stored = groupBy(await storedKeys(tx, allKeys), ({ key }) => key);
  function namesOf(input: Input): readonly (string | number)[] {
    const keys = keysIn(input);
    if (stored.size === 0) return keys;
    const names: (string | number)[] = [...keys];
    for (const key of keys) for (const { item_id } of stored.get(key) ?? []) names.push(item_id);
    return names;
  }
  const namesAt = inputs.map(namesOf);
  const starts = sliceStarts(namesAt, tuning.sliceSize);
  const facts = new OwnerFacts();

  async function load(start: number, end?: number): Promise<Slice> {
    const slice = { inputs: inputs.slice(start, end), set: new WorkingSet(tx, options, facts) };
    const ids: number[] = [];
    for (const names of namesAt.slice(start, end))
      for (const name of names) if (typeof name === "number") ids.push(name);
    await loadItems(slice.set, [], ids);
    await openWritten(slice.set, draftsAmong(slice.inputs));
    return slice;
  }
  const loading: Promise<Slice>[] = [];
  try {
    for (let next = 0; next < starts.length || loading.length > 0; ) {
      for (; next < starts.length && loading.length <= LOADED_AHEAD; next++) {
        const slice = load(starts[next] ?? 0, starts[next + 1]);
        // A failure is thrown when its turn comes, and must not count as unhandled until then.
        slice.catch(() => {});
        loading.push(slice);
      }
      // The queries go out, and other requests run, before this thread gets busy.
      await nextTurn();
      yield await (loading.shift() as Promise<Slice>);
    }
  } finally {
    await Promise.allSettled(loading);
  }
}
