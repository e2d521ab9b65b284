// The one function that makes an item of its claims. The item's rows in the database are only its cached result.
import type { LabelRow } from "../../../db/tables.ts";
import type { ItemFields } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import type { Millis } from "../../../values/time.ts";
import type { Via } from "../../../values/via.ts";
import {
  aliasKey,
  type Claim,
  isRemoved,
  labelKey,
  levelOfLabels,
  type Occurrence,
  occurrenceKey,
  tagKey,
} from "./claim.ts";
import { speakingClaims } from "./liveness.ts";
import { deriveTexts, type ShownText } from "./texts.ts";
import { deriveVia } from "./via.ts";
import { CONFIDENCE, type Decision, decideVerdict, NAME, ownField, RATING, rankBy, type Voices } from "./words.ts";

export interface DerivedItem extends Decision {
  /** Some source vouches for it now. */
  live: boolean;
  /** When the last of the live claims will end. It is null if one of them has no end, or none is live. */
  validUntil: Millis | null;
  via?: Via;
  rating?: number;
  confidence?: number;
  name?: string;
  aliases: string[];
  /** It is a group, and each source that gave it has retracted its record. */
  isRevoked: boolean;
  fields?: ItemFields;
  tags: string[];
  labels: LabelRow[];
  level: number;
  texts: ShownText[];
  occurrences: Occurrence[];
}

export const voicesOf = (claims: readonly Claim[]): Voices => ({ all: claims, speaking: speakingClaims(claims) });

/** Shared by every item that has none of something. Nothing changes the lists of a derived item. */
const NONE: never[] = [];

/** What any claim gives, ended ones too, less what a person removed from that claim. */
function union<T>(claims: readonly Claim[], read: (claim: Claim) => T[] | undefined, keyOf: (thing: T) => string): T[] {
  const [only] = claims;
  if (only && claims.length === 1 && !only.said.removed) return read(only) ?? NONE;
  if (!claims.some(read)) return NONE;
  const things = new Map<string, T>();
  for (const claim of claims) {
    for (const thing of read(claim) ?? []) {
      const key = keyOf(thing);
      if (!things.has(key) && !isRemoved(claim, key)) things.set(key, thing);
    }
  }
  return [...things.values()];
}

export const deriveLabels = (claims: readonly Claim[]) => union(claims, ({ said }) => said.labels, labelKey);

/** As with texts, each occurrence of a person stands by itself, and takes the place of a source's equal one. */
export function deriveOccurrences(claims: readonly Claim[]): Occurrence[] {
  if (!claims.some(({ said }) => said.occurrences)) return NONE;
  const own = claims.flatMap(({ said }) => said.occurrences?.filter(({ id }) => id !== undefined) ?? []);
  const taken = new Set(own.map(occurrenceKey));
  const all = union(claims, ({ said }) => said.occurrences, occurrenceKey);
  return [...own, ...all.filter((one) => !taken.has(occurrenceKey(one)))];
}

function deriveFields(voices: Voices, { verdict }: Decision): ItemFields | undefined {
  let fields: ItemFields | undefined;
  for (const { said } of voices.all) {
    for (const name in said.fields) {
      fields ??= {};
      if (!(name in fields)) fields[name] = rankBy(voices, verdict, ownField(name))[0]?.said.fields?.[name];
    }
  }
  return fields;
}

/** In a fixed order and spelling, whichever claim came first. The group's own name and id are left out. */
function deriveAliases(claims: readonly Claim[], name: string, { externalId = "" }: ItemFields = {}): string[] {
  const given = claims.flatMap((claim) => claim.said.aliases?.filter((one) => !isRemoved(claim, aliasKey(one))) ?? []);
  const own = [fold(name), fold(String(externalId))];
  return distinctNames(given.sort()).filter((one) => !own.includes(fold(one)));
}

/** Each claim's `live` and `dueAt` must be up to date. The result does not depend on the order of the claims. */
export function deriveItem(claims: readonly Claim[]): DerivedItem {
  const voices = voicesOf(claims);
  const decision = decideVerdict(voices);
  const { verdict, deciders } = decision;
  const labels = deriveLabels(claims);
  const live = voices.speaking.some((claim) => claim.live);
  const lastEnd = voices.speaking.reduce((end, { dueAt = Number.POSITIVE_INFINITY }) => Math.max(end, dueAt), 0);
  const name = rankBy(voices, verdict, NAME)[0]?.said.name;
  const fields = deriveFields(voices, decision);
  return {
    verdict,
    deciders,
    live,
    validUntil: live && Number.isFinite(lastEnd) ? lastEnd : null,
    via: deriveVia(voices.speaking, verdict),
    rating: rankBy(voices, verdict, RATING)[0]?.said.rating,
    confidence: rankBy(voices, verdict, CONFIDENCE)[0]?.said.confidence,
    name,
    aliases: name === undefined ? NONE : deriveAliases(claims, name, fields),
    isRevoked: name !== undefined && voices.speaking.length > 0 && voices.speaking.every(({ outdated }) => outdated),
    fields,
    tags: union(claims, ({ said }) => said.tags, tagKey),
    labels,
    level: levelOfLabels(labels),
    texts: deriveTexts(voices, verdict),
    occurrences: deriveOccurrences(claims),
  };
}

/** The names without repeats, in any letter case. */
export function distinctNames(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names.filter((name) => seen.size < seen.add(fold(name)).size);
}
