// What keeps an item cheap to write when one file names it thousands of times, each time with more to say.
import type { Draft } from "../../../values/drafts.ts";
import { invalid } from "../../../values/errors.ts";
import { fold } from "../../../values/text.ts";
import type { Claimed } from "../entry.ts";
import type { WriteOptions } from "./options.ts";

/** The first two are for all that one source says of one item. */
const [MAX_TAGS, MAX_ATTRIBUTES, MAX_LINKS] = [10_000, 20_000, 250_000];

const overLimit = (limit: number, things: string) =>
  invalid(`The record would give its item more than the limit of ${limit} ${things} from one source.`);

export function checkGrowth(draft: Draft, matches: readonly Claimed[], options: WriteOptions): void {
  const { source } = options;
  const addsTags = draft.tags?.length ?? 0;
  const addsTexts = (draft.attributes?.length ?? 0) + Number(source?.kind !== "user" && Boolean(draft.description));
  let tags = 0;
  let texts = 0;
  for (const { claims } of source && addsTags + addsTexts > 0 ? matches : []) {
    for (const { speaker, runId, said } of claims) {
      if (speaker.id !== source?.id || runId !== source.runId) continue;
      tags = Math.max(tags, said.tags?.length ?? 0);
      texts = Math.max(texts, said.attributes?.length ?? 0);
    }
  }
  // A person may replace what they gave, and must be able to when it is at the limit.
  if (source?.kind === "user" && options.tags === "Replace") tags = 0;
  if (source?.kind === "user" && options.attributes !== "Append") texts = 0;
  if (addsTags > 0 && tags + addsTags > MAX_TAGS) throw overLimit(MAX_TAGS, "tags");
  if (addsTexts > 0 && texts + addsTexts > MAX_ATTRIBUTES) throw overLimit(MAX_ATTRIBUTES, "attributes");
  if ((draft.links?.length ?? 0) > MAX_LINKS) throw overLimit(MAX_LINKS, "links");
}

/** A shorter list is quicker to index again than to remember. */
const LONG_LIST = 32;

/** Hands the index of a list on to the longer list that replaces it, so that it is not built anew for each record. */
export class Indexes<Index> {
  readonly #ofList = new WeakMap<object, Index>();

  /** The index is the caller's to change, so the list has it no longer. */
  take(list?: readonly unknown[]): Index | undefined {
    const index = list && this.#ofList.get(list);
    if (list && index) this.#ofList.delete(list);
    return index;
  }

  keep(list: readonly unknown[], index: Index): void {
    if (list.length >= LONG_LIST) this.#ofList.set(list, index);
  }
}

const foldedNames = new Indexes<Set<string>>();

/** The names, and then those of `more` that are new in any letter case. */
export function withNames(names: readonly string[] | undefined, more: readonly string[]): string[] {
  const seen = foldedNames.take(names) ?? new Set(names?.map(fold));
  const added = more.filter((name) => seen.size < seen.add(fold(name)).size);
  const all = names ? names.concat(added) : added;
  foldedNames.keep(all, seen);
  return all;
}

/** Finds members by a key in long lists that only ever grow at their end. Each member is indexed once. */
export class Finder<T> {
  readonly #ofList = new WeakMap<readonly T[], { length: number; places: Map<string, number[]> }>();

  constructor(private readonly keyOf: (member: T) => string) {}

  /** In the order of the list. */
  find(list: readonly T[], keys: Iterable<string>): T[] {
    const index = this.#ofList.get(list) ?? { length: 0, places: new Map<string, number[]>() };
    this.#ofList.set(list, index);
    for (; index.length < list.length; index.length++) {
      const key = this.keyOf(list[index.length] as T);
      if (!index.places.get(key)?.push(index.length)) index.places.set(key, [index.length]);
    }
    const places = [...new Set(keys)].flatMap((key) => index.places.get(key) ?? []);
    return places.sort((one, other) => one - other).map((place) => list[place] as T);
  }
}
