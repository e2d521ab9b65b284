// Two things that only a person can do to claims: have the latest word on a field, and remove what any source gave.
import { given } from "../../../values/fields.ts";
import type { Stamp } from "../../../values/time.ts";
import type { Claimed } from "../entry.ts";
import { type Claim, isPerson, type Statement } from "../rules/claim.ts";
import { CONFIDENCE, ownField, RATING, wordKey } from "../rules/words.ts";
import type { WorkingSet } from "../working-set.ts";

/** A person at work on one item. */
export interface Editor {
  set: WorkingSet;
  entry: Claimed;
  /** The claim that takes their words. */
  claim: Claim;
  stamp: Stamp;
}

/** Records when the person set this field, since the latest word of any person decides it. */
export function markAsLatest({ claim: { said }, stamp }: Editor, word: string): void {
  if (said.saidAt === stamp) return;
  said.at ??= {};
  said.at[word] = stamp;
}

/** A source goes on saying what was removed. It just no longer counts. */
export function markRemoved({ said }: Claim, keys: readonly string[]): void {
  if (keys.length > 0) said.removed = [...new Set([...(said.removed ?? []), ...keys])];
}

type List = "tags" | "aliases" | "labels" | "attributes" | "occurrences";
type Member<L extends List> = NonNullable<Statement[L]>[number];

/** A removal covers only the claims that give the thing now, so a source that newly gives it brings it back. */
export function removeWhere<L extends List>(
  entry: Claimed,
  list: L,
  keyOf: (thing: Member<L>) => string,
  isDoomed: (thing: Member<L>) => boolean,
): void {
  for (const claim of entry.claims) {
    const things: Member<L>[] | undefined = claim.said[list];
    if (!things?.some(isDoomed)) continue;
    if (isPerson(claim)) (claim.said[list] as Member<L>[]) = things.filter((thing) => !isDoomed(thing));
    else markRemoved(claim, things.filter(isDoomed).map(keyOf));
  }
  entry.revised = true;
}

/** Empties a score or a field of the item's type. As with any removal, a source that gives another value fills it again. */
export function clearField(entry: Claimed, name: string): void {
  const score = name === "rating" || name === "confidence" ? name : undefined;
  const word = score ? { rating: RATING, confidence: CONFIDENCE }[score] : ownField(name);
  for (const claim of entry.claims) {
    const { said } = claim;
    if (word.read(said) === undefined) continue;
    if (!isPerson(claim)) markRemoved(claim, [wordKey(word, said)]);
    else if (score) said[score] = undefined;
    else said.fields = given({ ...said.fields, [name]: undefined });
  }
  entry.revised = true;
}
