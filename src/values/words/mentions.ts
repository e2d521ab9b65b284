// Finds the names of known groups in a text. A missed name costs less than a false one, which blames the wrong actor.
import { groupBy } from "../items.ts";
import { TECHNIQUE } from "../types/group-roles.ts";
import { type PlacedTerm, placedTermsOf, termsOf } from "./terms.ts";

export interface KnownGroup {
  id: number;
  type: string;
  name: string;
  aliases?: readonly string[];
  externalId?: string;
}

/** Tells whether a term is a word of everyday language. */
export type Dictionary = (term: string) => boolean;

interface Name {
  group: KnownGroup;
  /** Its terms run together, so that "APT 28" is "APT28". */
  key: string;
  isAlias: boolean;
}

const MOST_TERMS = 12;
/** What may stand between two terms of a name. A comma, a sentence's end or an empty line may not. A hyphen may be any short dash, and end a line. */
const JOINT = /^(?:[./_'’&@]?|[-\u2010-\u2013](?:\r?\n)?|[ \t\u00a0]*(?:[&(-]|\r?\n)?[ \t\u00a0]*)$/;
const SMALL_WORDS = new Set("a an and as by for from in of on or over s the through to via with".split(" "));

/** One word names a group only if nothing else is likely to be meant by it. */
function isDistinctive(word: string, { type }: KnownGroup, isOrdinary: Dictionary): boolean {
  if (/\d/.test(word)) return word.length >= 3;
  // A technique's name of one word, such as "PowerShell" or "DNS", is also the name of the harmless thing.
  return word.length >= 4 && type !== TECHNIQUE && !isOrdinary(word);
}

function namesOf(group: KnownGroup, isOrdinary: Dictionary): Name[] {
  const own = [group.name, group.externalId ?? ""];
  return [...own, ...(group.aliases ?? [])].flatMap((written, index) => {
    const terms = termsOf(written);
    const key = terms.join("");
    if (key.length < 3 || !/\p{L}/u.test(key)) return [];
    if (terms.length === 1 && !isDistinctive(key, group, isOrdinary)) return [];
    return { group, key, isAlias: index >= own.length };
  });
}

/** Those who have it as their own name, or else as an alias. If these are different things, it means none of them. */
function meantBy(names: readonly Name[]): KnownGroup[] {
  const own = names.filter(({ isAlias }) => !isAlias);
  const groups = (own.length > 0 ? own : names).map(({ group }) => group);
  const differ = (read: (group: KnownGroup) => string) => new Set(groups.map(read).filter(Boolean)).size > 1;
  const keyOf = (text = "") => termsOf(text).join("");
  const isOneId = groups.every(({ externalId }) => externalId) && !differ(({ externalId }) => keyOf(externalId));
  const isOneName = !differ(({ name }) => keyOf(name)) && !differ(({ externalId }) => keyOf(externalId));
  return isOneId || isOneName ? groups : [];
}

/** Gives a function that finds the ids of the groups that a text names. Where names overlap, the longest counts. */
export function mentionFinder(groups: readonly KnownGroup[], isOrdinary: Dictionary): (text: string) => number[] {
  const byKey = groupBy(
    groups.flatMap((group) => namesOf(group, isOrdinary)),
    ({ key }) => key,
  );

  /** Ordinary words, such as "Comment Crew", count only where they are written as a name. */
  function namesIn(text: string, run: readonly PlacedTerm[], key: string): Name[] {
    const names = byKey.get(key);
    if (!names || (run.length === 1 && isOrdinary(key))) return [];
    const isEveryday = run.every(({ term }) => isOrdinary(term));
    const hasCapitals = run.every(({ term, start }) => SMALL_WORDS.has(term) || !/\p{Ll}/u.test(text[start] ?? ""));
    return hasCapitals || !isEveryday ? names : [];
  }

  function longestAt(text: string, terms: readonly PlacedTerm[], at: number) {
    let [key, found] = ["", { names: [] as Name[], length: 1 }];
    for (let length = 1; length <= MOST_TERMS; length++) {
      const [last, before] = [terms[at + length - 1], terms[at + length - 2]];
      if (!last || (length > 1 && !JOINT.test(text.slice(before?.end, last.start)))) break;
      key += last.term;
      const names = byKey.has(key) ? namesIn(text, terms.slice(at, at + length), key) : [];
      if (names.length > 0) found = { names, length };
    }
    return found;
  }

  return (text) => {
    const [terms, ids] = [placedTermsOf(text), new Set<number>()];
    for (let at = 0; at < terms.length; ) {
      const { names, length } = longestAt(text, terms, at);
      if (names.length > 0) for (const { id } of meantBy(names)) ids.add(id);
      at += length;
    }
    return [...ids];
  };
}

/** Typesetters put any kind of dash in one, and may break the line after it. */
const CVE = /\bCVE[-\u2010-\u2015]\s?((?:19|20)\d\d)[-\u2010-\u2015]\s?(\d{4,7})\b/gi;

export const cvesIn = (text: string) => [
  ...new Set([...text.matchAll(CVE)].map(([, year, number]) => `CVE-${year}-${number}`)),
];
