// A list for readers who keep a copy of it, such as those of its TAXII collection.
import type { Scope } from "../../core/access/index.ts";
import { memberNews } from "../../core/kept-lists/index.ts";
import type { ChangeFilter } from "../../core/query/index.ts";
import { allLists, type BlockList, isClearedFor, requireClearance } from "./definitions.ts";
import { bringUpToDate } from "./update.ts";

/** The owner's lists that are TAXII collections, and that the reader has the clearance for. */
export const taxiiLists = async (reader: Scope) =>
  (await allLists(reader)).filter((list) => list.taxii && isClearedFor(reader, list));

/**
 * Brings the list up to date. `newsAfter` then gives the last word on each indicator that joined, changed on or left it
 * after one of the list's stamps, oldest first. A reader who resumes from the last stamp that they got misses nothing,
 * unless it is before `keptAfter`: earlier departures have been forgotten.
 */
export async function followList(reader: Scope, list: BlockList) {
  const { rules, state } = await bringUpToDate(reader, list);
  requireClearance(reader, rules.list);
  const newsAfter = (filter: ChangeFilter, limit: number) => memberNews(reader, list.id, filter, limit);
  return { newsAfter, keptAfter: state.forgotten_until };
}
