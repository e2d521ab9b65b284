// Beside its terms, an entry has keys that say where a term stands. The order of results comes from these alone. A
// measure such as BM25 depends on how common a word is in the whole index, so hidden text could change the order.
import type { TextMatch } from "../../db/full-text.ts";
import type { Phrase } from "../../values/words/query.ts";
import { isUnspaced } from "../../values/words/terms.ts";

// No term starts with one of these signs, since none of them is a letter.
/** A whole name, whatever its spaces and punctuation, so that "APT 28" is "APT28". */
export const wholeNameKey = (terms: readonly string[]) => `≡${[...terms.join("")].slice(0, 200).join("")}`;
export const nameKey = (term: string) => `§${term}`;
/** A term that the item is about: it is in a name, opens a description, or is used several times. */
export const topicKey = (term: string) => `¶${term}`;
/** Two neighbours in a script without spaces, whose single characters are in nearly every text. */
export const pairKey = (first: string | undefined, second: string) =>
  first && isUnspaced(second) && isUnspaced(first) ? `÷${first}${second}` : undefined;
/** Stands between two texts, so that no phrase runs from one into the next. */
export const GAP = "¦";

const single = (term: string, isPrefix?: boolean): Phrase => ({ terms: [term], isPrefix });

function withPairs(phrase: Phrase): Phrase[] {
  const { terms } = phrase;
  const pairs = terms.flatMap((term, index) => pairKey(terms[index - 1], term) ?? []).map((key) => single(key));
  return terms.length === 2 && pairs.length === 1 ? pairs : [...pairs, phrase];
}

const keysOf = (phrases: readonly Phrase[], keyOf: (term: string) => string) =>
  phrases.flatMap(({ terms, isPrefix }) =>
    terms.map((term, index) => single(keyOf(term), isPrefix && index === terms.length - 1)),
  );

export const matchOf = (phrases: readonly Phrase[]): TextMatch => ({ all: phrases.flatMap(withPairs) });

export const wholeNameMatch = (terms: readonly string[]): TextMatch => ({ all: [single(wholeNameKey(terms))] });

/** Checking the order of words is slow on PostgreSQL, so it is done only for so many results. */
const MOST_RESULTS_TO_COMPARE_ORDER = 2000;

/** What makes a result good, after having the query as its whole name, from the weightiest test to the least. */
export function rankingTests(phrases: readonly Phrase[], resultCount: number): TextMatch[] {
  const terms = phrases.flatMap((phrase) => phrase.terms);
  const inNames = keysOf(phrases, nameKey);
  const words = keysOf(phrases, (term) => term);
  const hasSeveral = phrases.length > 1;
  return [
    { all: inNames },
    hasSeveral &&
      resultCount <= MOST_RESULTS_TO_COMPARE_ORDER &&
      matchOf([{ terms, isPrefix: phrases.at(-1)?.isPrefix }]),
    hasSeveral && { all: words, any: inNames },
    { all: keysOf(phrases, topicKey) },
  ].filter((test) => test !== false);
}
