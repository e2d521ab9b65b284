// Makes an item's entries for the index. It has one for each range of clearances that see the same texts, so a search
// looks only at what its reader may read. Most items have just one.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { IndexedEntry } from "../../db/full-text.ts";
import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { slicesOf, termsOf } from "../../values/words/terms.ts";
import { GAP, nameKey, pairKey, topicKey, wholeNameKey } from "./keys.ts";
import { DESCRIPTION, MAX_SEARCHED_LENGTH, namesOf, type SearchedText } from "./texts.ts";

/** Other requests run between two slices of a long text. */
const SLICE = 20_000;
const [TOPIC_USES, OPENING_TERMS] = [3, 50];
/** A `tsvector` holds a megabyte of different terms. A text with more, such as a long list of hashes, takes several entries. */
const MOST_BYTES = 600_000;
/** The next entry repeats so many terms, so that a phrase is not lost between the two. */
const OVERLAP = 50;
/** An entry's id is made from its item's, so indexing takes no ids from the sequence. */
const MOST_ENTRIES = 1024;
/** An item may have any number of aliases. Those past this are searched, but not ranked as names. */
const MOST_NAME_BYTES = 100_000;

class Part {
  readonly #runs: string[] = [];
  readonly #uses = new Map<string, number>();
  readonly #keys = new Set<string>();
  #last?: string;
  bytes = 0;

  constructor(names: readonly string[][]) {
    for (const terms of names) {
      if (this.bytes > MOST_NAME_BYTES) break;
      for (const key of [wholeNameKey(terms), ...terms.map(nameKey), ...terms.map(topicKey)]) this.addKey(key);
      this.add([...terms, GAP]);
    }
  }

  addKey(key: string | undefined): void {
    if (key === undefined || this.#keys.has(key)) return;
    this.#keys.add(key);
    this.bytes += Buffer.byteLength(key);
  }

  add(terms: readonly string[]): void {
    for (const term of terms) {
      const uses = (this.#uses.get(term) ?? 0) + 1;
      this.#uses.set(term, uses);
      if (uses === 1) this.bytes += Buffer.byteLength(term);
      if (uses === TOPIC_USES) this.addKey(topicKey(term));
      this.addKey(pairKey(this.#last, term));
      this.#last = term;
    }
    if (terms.length > 0) this.#runs.push(terms.join(" "));
  }

  get content() {
    return { terms: this.#runs.join(" "), keys: [...this.#keys].join(" ") };
  }
}

async function partsOf(names: readonly string[], texts: readonly SearchedText[]): Promise<Part[]> {
  const nameTerms = names.map(termsOf);
  let part = new Part(nameTerms);
  const parts = [part];
  const laterNames = part.bytes > MOST_NAME_BYTES ? names.map((text) => ({ place: "", text })) : [];
  let room = 2 * MAX_SEARCHED_LENGTH;
  for (const { place, text } of [...laterNames, ...texts]) {
    let terms: string[] = [];
    for (const slice of slicesOf(text.slice(0, Math.min(room, MAX_SEARCHED_LENGTH)), SLICE)) {
      if (part.bytes > MOST_BYTES) {
        part = new Part(nameTerms);
        parts.push(part);
        part.add(terms.slice(-OVERLAP));
      }
      terms = termsOf(slice.text);
      part.add(terms);
      if (place === DESCRIPTION && slice.start === 0) {
        for (const term of terms.slice(0, OPENING_TERMS)) part.addKey(topicKey(term));
      }
      room -= slice.text.length;
      if (text.length > SLICE) await nextTurn();
    }
    part.add([GAP]);
  }
  return parts;
}

export async function entriesOf(item: ItemRow, texts: readonly SearchedText[]): Promise<IndexedEntry[]> {
  const { id: item_id, owner_id, type, date_added } = item;
  const levels = [...new Set([item.level, ...texts.map(({ level }) => Math.max(level, item.level))])].sort();
  const entries: IndexedEntry[] = [];
  for (const [index, lowest_clearance] of levels.entries()) {
    const highest_clearance = (levels[index + 1] ?? HIGHEST_LEVEL + 1) - 1;
    const readable = texts.filter(({ level }) => level <= lowest_clearance);
    for (const { content } of await partsOf(namesOf(item), readable)) {
      const id = item_id * MOST_ENTRIES + entries.length;
      entries.push({ id, item_id, owner_id, type, date_added, lowest_clearance, highest_clearance, ...content });
    }
  }
  return entries.slice(0, MOST_ENTRIES);
}
