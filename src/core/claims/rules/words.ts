// Whose word decides the verdict, and each field that has only one value.
import type { Stamp } from "../../../values/time.ts";
import { DEFAULT_RELIABILITY, RELIABILITIES, type Verdict } from "../../../values/verdicts.ts";
import { type Claim, isPerson, isRemoved, type Statement } from "./claim.ts";

/** The claims of one item, and those among them that speak. */
export interface Voices {
  all: readonly Claim[];
  speaking: readonly Claim[];
}

/** When the word was said, if it counts as a person's. */
export function personsTime(claim: Claim, word: string, all: readonly Claim[]): Stamp | undefined {
  const { at, saidAt, preservedUpTo } = claim.said;
  if (isPerson(claim)) return at?.[word] ?? saidAt ?? 0;
  const { series } = claim.speaker;
  const hasSpokenAgain =
    preservedUpTo !== undefined &&
    series &&
    all.some(({ speaker }) => speaker.series === series && speaker.id > preservedUpTo);
  return hasSpokenAgain ? undefined : at?.[word];
}

/** The claims in which people gave this word, latest first. */
function byPeople(all: readonly Claim[], word: string, gives: (claim: Claim) => boolean): Claim[] {
  const timeOf = (claim: Claim) => personsTime(claim, word, all);
  const people = all.filter((claim) => gives(claim) && timeOf(claim) !== undefined);
  return people.length > 1 ? people.sort((one, other) => (timeOf(other) ?? 0) - (timeOf(one) ?? 0)) : people;
}

/** A source that states no verdict says `malicious`. */
export const verdictOf = ({ said }: Claim): Verdict => said.verdict ?? "malicious";

const statesVerdict = ({ said }: Claim) => said.verdict !== undefined;

export interface Decision {
  verdict: Verdict;
  /** The person who decided, or the sources that did. Where the verdict is `disputed`, these are its two sides. */
  deciders: readonly Claim[];
}

/** Sources of equal reliability that disagree block nothing, since a wrong block is an outage. */
export function decideVerdict({ all, speaking }: Voices): Decision {
  if (all.length === 1 && speaking[0]) return { verdict: verdictOf(speaking[0]), deciders: speaking };
  const [person] = all.some(statesVerdict) ? byPeople(all, "verdict", statesVerdict) : [];
  if (person) return { verdict: verdictOf(person), deciders: [person] };
  const voices = speaking.length > 0 ? speaking : all.filter(({ role, said }) => role === "kept" && said.verdict);
  const takingSides = voices.filter((claim) => verdictOf(claim) !== "context");
  const best = RELIABILITIES.find((grade) => takingSides.some(({ reliability }) => reliability === grade));
  const deciders = takingSides.filter(({ reliability }) => reliability === best);
  const [first] = deciders;
  if (!first) return { verdict: "context", deciders: voices };
  return {
    verdict: deciders.every((claim) => verdictOf(claim) === verdictOf(first)) ? verdictOf(first) : "disputed",
    deciders,
  };
}

const OPPOSITE: Partial<Record<Verdict, Verdict>> = { malicious: "benign", benign: "malicious" };

type Value = string | number | boolean | string[];

/** A field that has one value. */
export interface Word {
  name: string;
  read(said: Statement): Value | undefined;
  /** Of two equally reliable sources, the higher score wins. Any other value is taken from the more confident. */
  isScore?: boolean;
}

export const RATING: Word = { name: "rating", read: ({ rating }) => rating, isScore: true };
export const CONFIDENCE: Word = { name: "confidence", read: ({ confidence }) => confidence, isScore: true };
export const NAME: Word = { name: "name", read: ({ name }) => name };
export const ownField = (name: string): Word => ({ name: `fields.${name}`, read: ({ fields }) => fields?.[name] });

/** How `removed` names a word. It holds the value, so a source that changes its mind is heard again. */
export const wordKey = ({ name, read }: Word, said: Statement) => `word ${name} ${read(said)}`;

/** The keys of the words in a statement that a person could clear. */
export const wordKeysOf = (said: Statement) =>
  [RATING, CONFIDENCE, ...Object.keys(said.fields ?? {}).map(ownField)].map((word) => wordKey(word, said));

const givesWord = (claim: Claim, word: Word) =>
  word.read(claim.said) !== undefined && !(claim.said.removed && isRemoved(claim, wordKey(word, claim.said)));

const compare = (one: Value = "", other: Value = "") => (one < other ? -1 : Number(one > other));

const NOBODY_GIVES_IT: readonly Claim[] = [];

/** Every claim that may decide the word, best first. The order never depends on which claim arrived first. */
export function rankBy({ all, speaking }: Voices, verdict: Verdict, word: Word): readonly Claim[] {
  if (all.length === 1 && all[0]) return givesWord(all[0], word) ? all : NOBODY_GIVES_IT;
  return isGiven(all, word) ? rankSeveral({ all, speaking }, verdict, word) : NOBODY_GIVES_IT;
}

function isGiven(claims: readonly Claim[], word: Word): boolean {
  for (const claim of claims) if (givesWord(claim, word)) return true;
  return false;
}

function rankSeveral({ all, speaking }: Voices, verdict: Verdict, word: Word): Claim[] {
  const { name, read, isScore } = word;
  const gives = (claim: Claim) => givesWord(claim, word);
  const people = byPeople(all, name, gives);
  const sources = speaking.filter(
    (claim) => gives(claim) && !people.includes(claim) && verdictOf(claim) !== OPPOSITE[verdict],
  );
  sources.sort(
    (one, other) =>
      compare(one.reliability, other.reliability) ||
      (isScore
        ? compare(read(other.said), read(one.said))
        : compare(other.said.confidence ?? -1, one.said.confidence ?? -1) || compare(read(one.said), read(other.said))),
  );
  return [...people, ...sources, ...all.filter((claim) => claim.role === "kept" && gives(claim))];
}

/** A claim with nothing in it yet. */
export const blankClaim = (speaker: Claim["speaker"], role: Claim["role"], hashes: number, now: number): Claim => ({
  speaker,
  role,
  hashes,
  origin: undefined,
  version: undefined,
  reliability: DEFAULT_RELIABILITY,
  runId: undefined,
  withdrawn: false,
  outdated: false,
  firstSeen: now,
  lastSeen: now,
  validFrom: undefined,
  expiresAt: undefined,
  live: false,
  dueAt: undefined,
  // With its common words in place from the start, every statement has one shape, which is quicker to read.
  said: {
    verdict: undefined,
    rating: undefined,
    confidence: undefined,
    description: undefined,
    tags: undefined,
    saidAt: undefined,
  },
});
