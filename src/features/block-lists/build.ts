// Builds a list a chunk at a time. No cursor or snapshot stays open, so a slow reader holds nothing up.

import { columnChunks } from "../../core/query/index.ts";
import { Memory } from "../../core/storage/index.ts";
import type { ListEntry } from "../../formats/block-lists/format.ts";
import { listFormats } from "../../formats/block-lists/index.ts";
import { type Cutoff, ENTRY_COLUMNS, makesCut, objectionsTo, type Rules, rankOf, toEntry } from "./rules.ts";
import type { Version } from "./version.ts";

/** Whatever passes the rules, before `max` is applied: type by type, oldest first. */
async function* candidates(rules: Rules): AsyncGenerator<ListEntry[]> {
  const conditions = rules.stored.map(({ passes }) => passes);
  for (const type of rules.types) {
    const selection = { kind: "indicator", type: type.name, conditions } as const;
    for await (const rows of columnChunks(rules.scope, selection, ENTRY_COLUMNS)) {
      yield rows.map((row) => toEntry(rules.scope, row)).filter((entry) => objectionsTo(rules, entry).length === 0);
    }
  }
}

export interface Extent {
  /** In indicators. */
  size: number;
  /** Set if more pass the rules than the list's `max` has room for. */
  cutoff?: Cutoff;
}

async function measure(rules: Rules): Promise<Extent> {
  const { max } = rules.list;
  const idsByRank = new Map<number, number[]>();
  let size = 0;
  for await (const entries of candidates(rules)) {
    size += entries.length;
    for (const entry of max > 0 ? entries : []) {
      if (!idsByRank.get(rankOf(entry))?.push(entry.id)) idsByRank.set(rankOf(entry), [entry.id]);
    }
  }
  let room = max;
  for (const [rank, ids] of [...idsByRank].sort(([one], [other]) => other - one)) {
    if (ids.length >= room) return { size: max, cutoff: { rank, id: new Float64Array(ids).sort().at(-room) ?? 0 } };
    room -= ids.length;
  }
  return { size };
}

const extents = new Memory<Promise<Extent>>();

/** Takes a pass over the list, once for each version. */
export function extentOf(rules: Rules, { tag }: Version): Promise<Extent> {
  const { store } = rules.scope;
  const extent = extents.get(store, tag) ?? measure(rules);
  extents.set(store, tag, extent);
  extent.catch(() => extents.set(store, tag, undefined));
  return extent;
}

/** The list's text. It is at least as new as `version`. */
export async function* listText(rules: Rules, version: Version): AsyncGenerator<string> {
  const { header, write } = listFormats[rules.format];
  const { max } = rules.list;
  const cutoff = max > 0 ? (await extentOf(rules, version)).cutoff : undefined;
  // Held back until the first chunk is read, so that an early failure still gets an error status.
  let text = header?.(version) ?? "";
  // Writes since the cut-off was found must not push the list over its limit.
  let room = max || Number.POSITIVE_INFINITY;
  for await (const entries of candidates(rules)) {
    const kept = entries.filter((entry) => makesCut(entry, cutoff)).slice(0, room);
    room -= kept.length;
    text += kept.map(write).join("");
    if (text) yield text;
    text = "";
    if (room === 0) return;
  }
  if (text) yield text;
}
