// What people changed in an item: the difference between what it is, and what its sources alone would make it.
import type { Edits, ListChange } from "../../formats/stix/bundle/records.ts";
import { packFields } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { DESCRIPTION } from "../../values/types/attribute-types.ts";
import { shownFields } from "../../values/types/group-types.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import { levelsOfTexts } from "../claims/drafts/draft-words.ts";
import { type Claim, isPerson, isRemoved, levelOfLabels, textKey, textsOf } from "../claims/rules/claim.ts";
import { type DerivedItem, deriveItem, deriveLabels } from "../claims/rules/derive.ts";

function changeBetween(before: readonly string[], after: readonly string[]): ListChange | undefined {
  const lacking = (names: readonly string[], others: readonly string[]) => {
    const held = new Set(others.map(fold));
    return names.filter((name) => !held.has(fold(name)));
  };
  const [added, removed] = [lacking(after, before), lacking(before, after)];
  return added.length + removed.length > 0 ? { added, removed } : undefined;
}

const ifChanged = <T>(before: T | undefined, after: T | undefined) => (before === after ? undefined : (after ?? null));

const descriptionOf = ({ texts }: DerivedItem, clearance: number) =>
  texts
    .filter(({ text, displayed, level }) => displayed && text.type === DESCRIPTION && level <= clearance)
    .sort((one, other) => other.displayed - one.displayed)[0];

function fieldsOf({ kind, type }: VisibleItem, { fields }: DerivedItem) {
  return kind === "group" ? shownFields({ type, fields: packFields(fields ?? {}) }) : {};
}

const withoutUnset = (edits: Edits): Edits =>
  Object.fromEntries(Object.entries(edits).filter(([, value]) => value !== undefined));

/** Only what this reader may see counts, so a hidden attribute makes no newer version. */
export function editsOf(item: VisibleItem, claims: readonly Claim[], clearance: number): Edits {
  if (!claims.some((claim) => isPerson(claim) || claim.said.removed)) return {};
  const sources = claims
    .filter((claim) => !isPerson(claim))
    .map((claim) => ({ ...claim, said: { ...claim.said, removed: undefined } }));
  const [before, after] = [deriveItem(sources), deriveItem(claims)];
  const description = descriptionOf(after, clearance);
  const isRewritten = description
    ? isPerson(description.claim)
    : descriptionOf(before, clearance) &&
      after.texts.every(({ text, displayed }) => !displayed || text.type !== DESCRIPTION);
  const written = after.texts.filter(({ claim, level }) => isPerson(claim) && level <= clearance);
  const attributes = written.filter((one) => one !== description).map(({ text: { type, value } }) => ({ type, value }));
  const labels = deriveLabels(claims.filter(isPerson));
  const [old, { externalId, fileText: _rule, ...own }] = [fieldsOf(item, before), fieldsOf(item, after)];
  const fields = Object.entries(own).filter(([name, value]) => value !== old[name]);
  return withoutUnset({
    name: ifChanged(before.name, after.name) ?? undefined,
    externalId: ifChanged(old.externalId, externalId) as Edits["externalId"],
    description: isRewritten ? (description?.text.value ?? null) : undefined,
    confidence: ifChanged(before.confidence, after.confidence),
    rating: ifChanged(before.rating, after.rating),
    verdict: item.kind === "indicator" && before.verdict !== after.verdict ? after.verdict : undefined,
    level: Math.max(levelOfLabels(labels), ...written.map(({ level }) => level)) || undefined,
    labels: labels.length > 0 ? labels.map(({ name }) => name) : undefined,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
    attributes: attributes.length > 0 ? attributes : undefined,
    aliases: changeBetween(before.aliases, after.aliases),
    tags: changeBetween(before.tags, after.tags),
  });
}

/** The highest label that anyone put on a text which the object with this id gave. */
export function levelOfTextsFrom(ref: string, claims: readonly Claim[]): number {
  const levelOf = levelsOfTexts(claims);
  const texts = claims.flatMap(({ origin, said }) => (origin === ref ? textsOf(said) : []));
  return texts.reduce((highest, text) => Math.max(highest, levelOf(text)), 0);
}

/** The values of the object's attributes that must not go out, and the highest level of its texts that may. */
export function sortTextsFrom(ref: string, claims: readonly Claim[], clearance: number) {
  const [levelOf, own] = [levelsOfTexts(claims), claims.filter(({ origin }) => origin === ref)];
  const dropped = own.flatMap(
    (claim) =>
      claim.said.attributes?.filter((text) => levelOf(text) > clearance || isRemoved(claim, textKey(text))) ?? [],
  );
  const levels = own.flatMap(({ said }) => textsOf(said)).map(levelOf);
  return {
    dropped: dropped.map(({ value }) => value),
    level: levels.reduce((highest, level) => (level <= clearance ? Math.max(highest, level) : highest), 0),
  };
}

export function hasHiddenTexts(claims: readonly Claim[], clearance: number): boolean {
  const levelOf = levelsOfTexts(claims);
  return claims.some(({ said }) => textsOf(said).some((text) => levelOf(text) > clearance));
}

export const visibleDescription = (claims: readonly Claim[], clearance: number) =>
  descriptionOf(deriveItem(claims), clearance);
