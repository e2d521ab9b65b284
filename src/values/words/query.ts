// What a person types into a search. Every text is a query: whatever is not a word, a quote or a final star is ignored.
import { type PlacedTerm, termsOf } from "./terms.ts";

/** Terms that must stand next to each other, in this order. Most phrases are one word. */
export interface Phrase {
  terms: string[];
  /** The last term may be the start of a longer one. */
  isPrefix?: boolean;
}

/** A shorter start would match a large part of the index. */
const SHORTEST_PREFIX = 3;

/** What is in quotes, or else between spaces. So a host name or a CVE's id is a phrase of its parts. */
const PART = /["“”„«»「」][^"“”„«»「」]*["“”„«»「」]?\*?|[^\s"“”„«»「」、。，]+/g;

/** The phrases that a result must all have. */
export function parseQuery(query: string): Phrase[] {
  const phrases = new Map<string, Phrase>();
  for (const part of query.match(PART) ?? []) {
    const terms = termsOf(part);
    const isPrefix = part.endsWith("*") && (terms.at(-1)?.length ?? 0) >= SHORTEST_PREFIX;
    if (terms.length > 0) phrases.set(`${terms} ${isPrefix}`, { terms, isPrefix });
  }
  return [...phrases.values()];
}

export type Range = [start: number, end: number];

/** Where the phrase stands in the text that gave these terms. */
export function placesOf({ terms, isPrefix }: Phrase, placed: readonly PlacedTerm[]): Range[] {
  const fits = (at: number) =>
    terms.every((term, offset) => {
      const found = placed[at + offset]?.term;
      return isPrefix && offset === terms.length - 1 ? found?.startsWith(term) : found === term;
    });
  return placed.flatMap(({ start }, at): Range[] =>
    fits(at) ? [[start, placed[at + terms.length - 1]?.end ?? start]] : [],
  );
}
