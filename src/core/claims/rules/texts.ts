// The attributes that an item shows. Equal texts of several sources are one attribute, while each text of a person
// is an attribute of its own.
import type { LabelRow } from "../../../db/tables.ts";
import type { Verdict } from "../../../values/verdicts.ts";
import {
  type Claim,
  DISPLAYED,
  type DisplayedField,
  isPerson,
  isRemoved,
  labelledTextsOf,
  levelOfLabels,
  type Text,
  textKey,
  textLabelKey,
} from "./claim.ts";
import { rankBy, type Voices } from "./words.ts";

export interface ShownText {
  /** The text in the claim that it is taken from. */
  text: Text;
  claim: Claim;
  labels: LabelRow[];
  level: number;
  /** 0 if it is not displayed. Of the displayed texts that a reader may see, the highest stands in for the field. */
  displayed: number;
}

const NO_LABELS: LabelRow[] = [];

/**
 * Gives the labels of any text. A label hides the words themselves, so it covers every claim that gives them. Only
 * the labels of a person's plain attribute stay with that one attribute.
 */
export function labelsOfTexts(claims: readonly Claim[]): (text: Text) => LabelRow[] {
  let byText: Map<string, LabelRow[]> | undefined;
  for (const claim of claims) {
    const { said } = claim;
    const shared = isPerson(claim) ? [said.description, said.source] : labelledTextsOf(said);
    for (const text of said.marks ? [...shared, ...said.marks] : shared) {
      if (!text?.labels?.length) continue;
      byText ??= new Map();
      const labels = text.labels.filter((label) => !isRemoved(claim, textLabelKey(text, label)));
      byText.set(textKey(text), [...(byText.get(textKey(text)) ?? []), ...labels]);
    }
  }
  return (text) =>
    byText || text.labels
      ? [...new Set([...((text.id !== undefined && text.labels) || []), ...(byText?.get(textKey(text)) ?? [])])]
      : NO_LABELS;
}

export const displayedWord = (field: DisplayedField) => ({
  name: field,
  read: (said: Claim["said"]) => said[field]?.value,
});

const DISPLAYED_WORDS = DISPLAYED.map(({ field }) => displayedWord(field));

/**
 * The best text is displayed. A reader who is not cleared for it gets the best that they may see, as if the hidden
 * one were not there. And a person's text stays when someone who could not see it writes another.
 */
function displayedTexts(
  ranked: readonly Claim[],
  field: DisplayedField,
  show: (claim: Claim, text: Text) => ShownText,
) {
  const chosen: ShownText[] = [];
  for (const claim of ranked) {
    const text = claim.said[field];
    if (!text || (claim.said.removed && isRemoved(claim, textKey(text)))) continue;
    const one = show(claim, text);
    const isCovered = (better: ShownText) =>
      isPerson(claim)
        ? better.level === one.level || (Boolean(text.id) && better.text.id === text.id)
        : better.level <= one.level;
    if (!chosen.some(isCovered)) chosen.push(one);
  }
  let rank = chosen.length;
  for (const one of chosen) one.displayed = rank--;
  return chosen;
}

const givesText = ({ said }: Claim) => said.attributes ?? said.description ?? said.source;

const origins = ({ text }: ShownText) => `${text.source ?? "\uffff"} ${text.xid ?? "\uffff"}`;

export function deriveTexts(voices: Voices, verdict: Verdict): ShownText[] {
  if (!voices.all.some(givesText)) return [];
  const labelsOf = labelsOfTexts(voices.all);
  function show(claim: Claim, text: Text): ShownText {
    const labels = labelsOf(text);
    return { text, claim, labels, level: levelOfLabels(labels), displayed: 0 };
  }
  const given: ShownText[] = [];
  for (const claim of voices.all) {
    for (const text of claim.said.attributes ?? [])
      if (!claim.said.removed || !isRemoved(claim, textKey(text))) given.push(show(claim, text));
  }
  for (const word of DISPLAYED_WORDS) {
    const ranked = rankBy(voices, verdict, word);
    if (ranked.length > 0) given.push(...displayedTexts(ranked, word.name, show));
  }
  if (given.length < 2) return given;

  const shown = given.filter(({ text }) => text.id !== undefined);
  const byKey = new Map(shown.map((one) => [textKey(one.text), one]));
  for (const one of given.filter(({ text }) => text.id === undefined)) {
    const twin = byKey.get(textKey(one.text));
    if (!twin) {
      byKey.set(textKey(one.text), one);
      shown.push(one);
      continue;
    }
    twin.displayed ||= one.displayed;
    // Twins may differ in their source and XID. The choice between them must not depend on which came first.
    if (twin.text.id === undefined && origins(one) < origins(twin))
      Object.assign(twin, { text: one.text, claim: one.claim });
  }
  return shown;
}
