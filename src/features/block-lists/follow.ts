// A list for readers who keep a copy of it, such as those of its TAXII collection.
import type { Scope } from "../../core/access/index.ts";
import { type ContextFilter, contextAfter, type MemberNews, memberNews } from "../../core/kept-lists/index.ts";
import type { ChangeFilter } from "../../core/query/index.ts";
import { bringContextUpToDate } from "./context.ts";
import { allLists, type BlockList, isClearedFor, requireClearance } from "./definitions.ts";
import { readList } from "./unsaved.ts";

/** The owner's lists that are TAXII collections, and that the reader has the clearance for. */
export const taxiiLists = async (reader: Scope) =>
  (await allLists(reader)).filter((list) => list.taxii && isClearedFor(reader, list));

/**
 * Brings the list up to date. `newsAfter` then gives the last word on each indicator that joined, changed on or left it
 * after one of the list's stamps, oldest first. A reader who resumes from the last stamp that they got misses nothing,
 * unless it is before `keptAfter`: earlier departures have been forgotten. `contextAfter` does the same for the groups
 * and relationships, whose ids are made from `base`. Whoever reads both must stop at `until`, or may miss some of the first.
 */
export async function followList(reader: Scope, list: BlockList, base: string) {
  // Context that cannot be saved fails the request, since the stored objects may have been hidden since.
  const { rules, state, unsaved } = list.withContext
    ? { ...(await bringContextUpToDate(reader, list, base)), unsaved: undefined }
    : await readList(reader, list);
  requireClearance(reader, rules.list);
  // What cannot be saved has no stamp, so it is not news yet. But a member that has left must not go out as listed.
  const asNow = (news: MemberNews): MemberNews => {
    const row = unsaved?.rows.get(news.itemId);
    if (row === undefined) return news;
    return { ...news, listed: news.listed && row?.standing === "listed", pieces: row?.pieces?.split(",") };
  };
  const newsAfter = async (filter: ChangeFilter, limit: number) =>
    (await memberNews(reader, list.id, filter, limit)).map(asNow);
  const context = async (filter: ContextFilter, limit: number) =>
    list.withContext ? contextAfter(reader, list.id, filter, limit) : [];
  return { newsAfter, contextAfter: context, until: state.clock, keptAfter: state.forgotten_until };
}
