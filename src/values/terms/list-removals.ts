import { z } from "zod";
import { all, int, shape, string } from "../entities.ts";

/** What a change takes off one block list. A block that has more cut out of it is counted too. */
const listRemoval = shape({ ...all(string, "list", "ownerName"), ...all(int, "count", "remaining") });
export type ListRemoval = z.output<typeof listRemoval>;
export const removedFromLists = z.array(listRemoval);

/** Adds up what several changes take off each list. Forecasts that overlap are counted more than once. */
export function totalRemovals(removals: readonly ListRemoval[]): ListRemoval[] {
  const totals = new Map<string, ListRemoval>();
  for (const removal of removals) {
    const key = JSON.stringify([removal.ownerName, removal.list]);
    const { count = 0, remaining = removal.remaining } = totals.get(key) ?? {};
    totals.set(key, { ...removal, count: count + removal.count, remaining: Math.min(remaining, removal.remaining) });
  }
  return [...totals.values()];
}
