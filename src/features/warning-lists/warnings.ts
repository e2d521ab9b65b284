// The warning lists in force, held in memory. A change to one moves the directory's revision, which
// every request checks, so it takes effect on the next request to any node.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor } from "../../core/access/index.ts";
import type { Store, TableReader } from "../../core/storage/index.ts";
import { snapshotTables } from "../../core/storage/index.ts";
import type { WarningListRow } from "../../db/tables.ts";
import { appliesTo } from "../../formats/warning-list/matching-attributes.ts";
import type { Block } from "../../values/indicators/network.ts";
import { sameName } from "../../values/text.ts";
import { builtInWarningList } from "../../values/warnings/built-in.ts";
import type { CheckedValue } from "../../values/warnings/checked-value.ts";
import type { StoredChunk } from "../../values/warnings/chunks.ts";
import { type EntryKind, type Matcher, MatcherBuilder } from "../../values/warnings/matcher.ts";

export interface Warning {
  list: string;
  entry: string;
}

interface LoadedList {
  name: string;
  version: number;
  matcher: Matcher;
}

export class Warnings {
  constructor(readonly lists: readonly LoadedList[]) {}

  /** One for each list that the value is on. */
  about(checked: CheckedValue): Warning[] {
    const warnings: Warning[] = [];
    for (const { name, matcher } of this.lists) {
      const entry = matcher.find(checked);
      if (entry) warnings.push({ list: name, entry });
    }
    return warnings;
  }

  /**
   * For each list, all its addresses and blocks that overlap the value, in rising order. A list that warns about the
   * value for another reason, such as a pattern, is not among them: nothing can be cut out for it.
   */
  overlaps(checked: CheckedValue): { list: string; blocks: Block[] }[] {
    return this.lists
      .map(({ name, matcher }) => ({ list: name, blocks: matcher.overlaps(checked) }))
      .filter(({ blocks }) => blocks.length > 0);
  }
}

/** The version of a list that is not stored yet. */
export const UNSAVED = -1;

/** About a megabyte of entries. */
const CHUNKS_AT_ONCE = 16;

async function loadMatcher(db: TableReader, list: WarningListRow): Promise<Matcher> {
  const ofList = db.selectFrom("warning_chunk").where("list_id", "=", list.id);
  const kinds = await ofList
    .select((eb) => ["kind", eb.fn.sum<number>("size").as("count")])
    .groupBy("kind")
    .execute();
  const builder = new MatcherBuilder(Object.fromEntries(kinds.map(({ kind, count }) => [kind, count])));
  for (let after = -1; ; ) {
    const chunks = await ofList
      .select(["position", "kind", "entries"])
      .where("position", ">", after)
      .orderBy("position")
      .limit(CHUNKS_AT_ONCE)
      .execute();
    for (const chunk of chunks) {
      builder.add(chunk);
      after = chunk.position;
      await nextTurn();
    }
    if (chunks.length < CHUNKS_AT_ONCE) return builder.build(appliesTo(JSON.parse(list.matching_attributes)));
  }
}

/** The warning lists as they would be with these entries under that name. */
export async function warningsWith(
  actor: Actor,
  { name, matchingAttributes, chunks }: { name: string; matchingAttributes: readonly string[]; chunks: StoredChunk[] },
): Promise<Warnings> {
  const counts: Partial<Record<EntryKind, number>> = {};
  for (const { kind, size } of chunks) counts[kind] = (counts[kind] ?? 0) + size;
  const builder = new MatcherBuilder(counts);
  for (const chunk of chunks) {
    builder.add(chunk);
    await nextTurn();
  }
  const others = (await currentWarnings(actor)).lists.filter((list) => !sameName(list.name, name));
  return new Warnings([...others, { name, version: UNSAVED, matcher: builder.build(appliesTo(matchingAttributes)) }]);
}

/** Only the lists whose entries have changed are read again. */
async function load(store: Store, earlier: Promise<Warnings> | undefined): Promise<Warnings> {
  const known = new Map((await earlier?.catch(() => undefined))?.lists.map((list) => [list.version, list.matcher]));
  return snapshotTables(store, async (db) => {
    const lists = [{ name: builtInWarningList.name, version: 0, matcher: builtInWarningList.matcher }];
    const rows = await db.selectFrom("warning_list").selectAll().orderBy("name_key").execute();
    for (const row of rows) {
      const { name, version } = row;
      lists.push({ name, version, matcher: known.get(version) ?? (await loadMatcher(db, row)) });
    }
    return new Warnings(lists);
  });
}

const loaded = new WeakMap<Store, { revision: number; warnings: Promise<Warnings> }>();

/** Do not call it inside a snapshot: it may need one of its own. */
export function currentWarnings({ store, directory }: Pick<Actor, "store" | "directory">): Promise<Warnings> {
  const [cached, { revision }] = [loaded.get(store), directory.installation];
  if (cached && cached.revision >= revision) return cached.warnings;
  const fresh = { revision, warnings: load(store, cached?.warnings) };
  loaded.set(store, fresh);
  // After a failure, the next request tries again.
  fresh.warnings.catch(() => {
    fresh.revision = 0;
  });
  return fresh.warnings;
}
