// A person's changes to attributes. None of them touches a text that the person is not cleared to see.

import type { LabelRow } from "../../../db/tables.ts";
import type { Draft } from "../../../values/drafts.ts";
import { fold } from "../../../values/text.ts";
import type { AttributeEntry, Claimed } from "../entry.ts";
import {
  type Claim,
  DISPLAYED,
  type DisplayedField,
  isPerson,
  labelledTextsOf,
  levelOfLabels,
  type Text,
  textKey,
  textLabelKey,
  textsOf,
} from "../rules/claim.ts";
import { deriveItem } from "../rules/derive.ts";
import { labelsOfTexts, type ShownText } from "../rules/texts.ts";
import { blankClaim } from "../rules/words.ts";
import { matchRows } from "../settle.ts";
import { displayedFieldOf, textsOfDraft } from "./draft-words.ts";
import { Finder } from "./growth.ts";
import { type Editor, markAsLatest, markRemoved, removeWhere } from "./removal.ts";

/** An attribute as it shows now. Its id is 0 if this write has only just made it. */
export type Attribute = ShownText & { id: number };

export function visibleAttributesOf({ set, entry }: Pick<Editor, "set" | "entry">): Attribute[] {
  if (!entry.claims.some(({ said }) => said.attributes || said.description || said.source)) return [];
  const { texts } = deriveItem(entry.claims);
  const rows = matchRows(texts, entry.shown.attributes);
  const all = texts.map((one, index) => ({ ...one, id: rows[index]?.row.id ?? 0 }));
  // What this very write has labelled stays within its reach.
  return all.filter(({ level, text }) => level <= set.tx.clearance || text.id === 0);
}

const displayedAmong = (attributes: readonly Attribute[], field: DisplayedField) =>
  attributes
    .filter(({ text, displayed }) => displayed && displayedFieldOf(text) === field)
    .sort((one, other) => other.displayed - one.displayed)[0];

const MANY_ATTRIBUTES = 100;

const textsByValue = new Finder<Text>(({ value }) => value);
const textsByXid = new Finder<Text>(({ xid = "" }) => xid);
/** No attribute is empty, so the empty key can stand for the displayed ones. */
const rowsByValue = new Finder<AttributeEntry>(({ row }) => (row.displayed ? "" : row.value));

/** A plain attribute can bear on the displayed one only if it has the same words, so the others need not be derived. */
function displayedAttribute({ set, entry }: Editor, field: DisplayedField): Attribute | undefined {
  if (!entry.claims.some(({ said }) => (said.attributes?.length ?? 0) > MANY_ATTRIBUTES)) {
    return displayedAmong(visibleAttributesOf({ set, entry }), field);
  }
  const candidates = entry.claims.flatMap(({ said }) => said[field] ?? []);
  const isTwin = ({ type, value }: Text) => candidates.some((one) => one.type === type && one.value === value);
  const values = candidates.map(({ value }) => value);
  const claims = entry.claims.map((claim) => ({
    ...claim,
    said: {
      ...claim.said,
      attributes: claim.said.attributes && textsByValue.find(claim.said.attributes, values).filter(isTwin),
    },
  }));
  const attributes = rowsByValue
    .find(entry.shown.attributes, ["", ...values])
    .filter(({ row }) => row.displayed || isTwin({ type: row.type, value: row.value }));
  const narrowed = { ...entry, claims, shown: { ...entry.shown, attributes } };
  const shown = displayedAmong(visibleAttributesOf({ set, entry: narrowed }), field);
  const claim = shown && entry.claims[claims.indexOf(shown.claim as (typeof claims)[number])];
  return shown && claim && { ...shown, claim };
}

function canRead({ set, entry }: Pick<Editor, "set" | "entry">): (text: Text) => boolean {
  const labelsOf = labelsOfTexts(entry.claims);
  return (text) => text.id === 0 || levelOfLabels(labelsOf(text)) <= set.tx.clearance;
}

/** A source may give the same words, and they must stay hidden there when the person's labelled text is gone. */
function keepHidden({ entry, claim }: Editor, { type, value, apart, labels }: Text): void {
  const mark = { type, value, apart, labels };
  const isGivenElsewhere = () =>
    entry.claims.some(({ said }) => textsOf(said).some((text) => textKey(text) === textKey(mark)));
  if (labels?.length && isGivenElsewhere()) claim.said.marks = [...(claim.said.marks ?? []), mark];
}

function removeTexts(editor: Editor, isDoomed: (text: Text) => boolean): void {
  const { entry } = editor;
  const labelled = entry.claims.filter(isPerson).flatMap(({ said }) => labelledTextsOf(said).filter(isDoomed));
  removeWhere(entry, "attributes", textKey, isDoomed);
  for (const claim of entry.claims) {
    for (const { field } of DISPLAYED) {
      const text = claim.said[field];
      if (!text || !isDoomed(text)) continue;
      if (isPerson(claim)) claim.said[field] = undefined;
      else markRemoved(claim, [textKey(text)]);
    }
  }
  for (const text of labelled) keepHidden(editor, text);
}

/** Tells the texts that one attribute stands for: the person's own, and its twins among the sources'. */
const partOf =
  ({ text: shown, id }: Attribute) =>
  (text: Text) =>
    text.id === undefined ? textKey(text) === textKey(shown) : text === shown || (id !== 0 && text.id === id);

const displayedByPeople = ({ claims }: Claimed, field: DisplayedField) =>
  claims.filter(isPerson).flatMap(({ said }) => said[field] ?? []);

/** When the displayed text goes, no earlier word of a person comes back in its place. A source's may. */
export function removeAttribute(editor: Editor, attribute: Attribute): void {
  const field = attribute.displayed ? displayedFieldOf(attribute.text) : undefined;
  const earlier = field ? displayedByPeople(editor.entry, field).filter(canRead(editor)) : [];
  removeTexts(editor, (text) => partOf(attribute)(text) || earlier.includes(text));
}

function display(editor: Editor, field: DisplayedField, text: Text): void {
  const { said } = editor.claim;
  const replaced = said[field];
  if (replaced && !canRead(editor)(replaced)) {
    // The writer cannot see what they would replace, so it stays, in a claim of its own.
    const { speaker, hashes, firstSeen } = editor.claim;
    const saidAt = said.at?.[field] ?? said.saidAt;
    editor.entry.claims.push({
      ...blankClaim(speaker, "edit", hashes, firstSeen),
      said: { [field]: replaced, saidAt },
    });
  }
  said[field] = text;
  if (replaced && replaced.value !== text.value) keepHidden(editor, replaced);
  markAsLatest(editor, field);
}

/** The text that was displayed so far stays, as a plain attribute of whoever gave it. */
function demote(editor: Editor, field: DisplayedField): void {
  const shown = displayedAttribute(editor, field);
  const text = shown?.claim.said[field];
  if (!shown || text !== shown.text) return;
  const isPart = partOf(shown);
  if (isPerson(shown.claim)) removeTexts(editor, (other) => other.id !== undefined && isPart(other));
  shown.claim.said.attributes ??= [];
  shown.claim.said.attributes.push(text);
}

/** `id` is that of the attribute which the text is to become, if it is not a new one. */
export function addText(editor: Editor, text: Text, isDisplayed: boolean, id = 0): Text {
  const { said } = editor.claim;
  const field = isDisplayed ? displayedFieldOf(text) : undefined;
  text.id = id;
  if (field) {
    demote(editor, field);
    display(editor, field, text);
  } else if (said.attributes) said.attributes.push(text);
  else said.attributes = [text];
  return text;
}

/** The attribute keeps its id and its labels, and becomes the person's. */
export function changeAttribute(editor: Editor, attribute: Attribute, changed: Text, isDisplayed: boolean): void {
  const labels = attribute.labels.length > 0 ? attribute.labels : undefined;
  const text = {
    ...changed,
    id: attribute.id,
    labels,
    xid: attribute.text.xid,
    source: changed.source ?? attribute.text.source,
  };
  const field = displayedFieldOf(text);
  // A displayed text needs no removal: the person's word outranks it, and it comes back if they withdraw theirs.
  if (field && attribute.displayed && isDisplayed && !attribute.claim.said.attributes?.includes(attribute.text))
    display(editor, field, text);
  else {
    removeAttribute(editor, attribute);
    addText(editor, text, isDisplayed, attribute.id);
  }
}

export function labelAttribute({ entry, claim }: Editor, attribute: Attribute, label: LabelRow, isOn: boolean): void {
  const { type, value, apart, id } = attribute.text;
  if (isOn && attribute.labels.includes(label)) return;
  if (isOn && id !== undefined) attribute.text.labels = [...(attribute.text.labels ?? []), label];
  else if (isOn) claim.said.marks = [...(claim.said.marks ?? []), { type, value, apart, labels: [label] }];
  for (const one of isOn ? [] : entry.claims) {
    const { description, source } = one.said;
    const isSameWords = (text: Text) =>
      (text === description || text === source) && textKey(text) === textKey(attribute.text);
    for (const text of [...textsOf(one.said), ...(one.said.marks ?? [])]) {
      if (!text.labels?.includes(label) || !(partOf(attribute)(text) || isSameWords(text))) continue;
      if (isPerson(one)) text.labels = text.labels.filter((other) => other !== label);
      else markRemoved(one, [textLabelKey(text, label)]);
    }
  }
}

/** Takes people's displayed texts away, so that the sources decide again. */
export function withdrawDisplayed(editor: Editor, field: DisplayedField): void {
  const own = displayedByPeople(editor.entry, field).filter(canRead(editor));
  removeTexts(editor, (text) => own.includes(text));
}

function makeRoom(editor: Editor, draft: Draft): void {
  const { attributes: mode } = editor.set.options;
  const isReadable = canRead(editor);
  // Only an edit clears a text. In a record, an empty one means that there is none to give.
  for (const { field } of editor.set.options.source ? [] : DISPLAYED) {
    if (draft[field]?.trim() !== "") continue;
    const displayed = editor.entry.claims.flatMap(({ said }) => said[field] ?? []).filter(isReadable);
    removeTexts(editor, (text) => displayed.includes(text));
  }
  if (!draft.attributes || mode === "Static") return;
  const types = new Set(draft.attributes.map(({ type }) => fold(type)));
  // An XID names one attribute of the item, so sending it again replaces that one.
  const xids = new Set(draft.attributes.flatMap(({ xid }) => xid ?? []));
  const isReplaced = ({ type, xid }: Text) =>
    mode === "Replace" || (mode === "Singleton" && types.has(fold(type))) || (xid !== undefined && xids.has(xid));
  const hasXid = ({ said: { attributes, description, source } }: Claim) =>
    [description, source].some((text) => text && isReplaced(text)) ||
    (attributes && textsByXid.find(attributes, xids).length > 0);
  if (mode !== "Append" || (xids.size > 0 && editor.entry.claims.some(hasXid)))
    removeTexts(editor, (text) => isReplaced(text) && isReadable(text));
}

/** The attributes, description and source of a person's draft. The last two change the displayed attribute in place. */
export function applyTexts(editor: Editor, draft: Draft, isNew: boolean): void {
  const { set, entry, claim } = editor;
  const isStatic = set.options.attributes === "Static" && !isNew;
  if (!isNew) makeRoom(editor, draft);
  const texts = textsOfDraft(set, entry, draft, isStatic ? [] : draft.attributes);
  if (!texts) return;
  for (const text of texts.plain) addText(editor, text, false);
  for (const { field } of DISPLAYED) {
    const text = texts.displayed[field];
    if (!text) continue;
    // A script that sends its record again changes nothing, and that is told without deriving the item.
    const own = claim.said[field];
    if (entry.claims.length === 1 && own && textKey(own) === textKey(text) && texts.asField.includes(text)) {
      markAsLatest(editor, field);
      continue;
    }
    const shown = !isNew && texts.asField.includes(text) ? displayedAttribute(editor, field) : undefined;
    if (isNew) claim.said[field] = Object.assign(text, { id: 0 });
    else if (!shown) addText(editor, text, true);
    else if (!isStatic || shown.text.value === text.value) changeAttribute(editor, shown, text, true);
  }
}
