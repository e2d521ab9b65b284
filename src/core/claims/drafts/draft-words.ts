// The parts of a draft, in the form in which a claim holds them. People and sources share these steps.
import type { LabelRow } from "../../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../../values/access.ts";
import type { AttributeDraft, Draft } from "../../../values/drafts.ts";
import { given } from "../../../values/fields.ts";
import type { ItemFields } from "../../../values/items.ts";
import { type Claimed, isFile, pieceNamed } from "../entry.ts";
import {
  type Claim,
  DISPLAYED,
  type DisplayedField,
  isPerson,
  labelledTextsOf,
  levelOfLabels,
  type Text,
  textKey,
} from "../rules/claim.ts";
import { labelsOfTexts } from "../rules/texts.ts";
import { blankClaim } from "../rules/words.ts";
import { hashesOfItem } from "../storage/load.ts";
import type { WorkingSet } from "../working-set.ts";

/** Gives the level of any text, counting every label that any claim puts on those words. */
export function levelsOfTexts(claims: readonly Claim[]): (text: Text) => number {
  const labelsOf = labelsOfTexts(claims);
  const own = new Map<string, number>();
  for (const text of claims.flatMap(({ said }) => labelledTextsOf(said))) {
    if (text.id === undefined) continue;
    own.set(textKey(text), Math.max(own.get(textKey(text)) ?? 0, levelOfLabels(text.labels)));
  }
  return (text) => Math.max(levelOfLabels(labelsOf(text)), own.get(textKey(text)) ?? 0);
}

/** Makes texts for one item. A text never joins a twin that its writer cannot see, or the writer would learn of it. */
export function textMaker(set: WorkingSet, entry: Claimed): (draft: AttributeDraft) => Text {
  const { clearance, directory } = set.tx;
  const levelOf = clearance < HIGHEST_LEVEL && entry.stored ? levelsOfTexts(entry.claims) : undefined;
  return ({ type, value, source, xid, labels }) => {
    const text: Text = { type: directory.attributeTypes.find(type)?.name ?? type, value, source, xid };
    while (levelOf && levelOf(text) > clearance) text.apart = (text.apart ?? 0) + 1;
    if (labels?.length) text.labels = set.labelsFrom(labels);
    return text;
  };
}

export const displayedFieldOf = ({ type }: Text): DisplayedField | undefined =>
  DISPLAYED.find((one) => one.type === type)?.field;

export interface DraftTexts {
  plain: Text[];
  displayed: Partial<Record<DisplayedField, Text>>;
  /** The displayed texts that came as `description` or `source`, and not among the draft's attributes. */
  asField: Text[];
}

/** Undefined if the draft has no text. `attributes` are those of the draft that are to be taken. */
export function textsOfDraft(
  set: WorkingSet,
  entry: Claimed,
  draft: Draft,
  attributes = draft.attributes,
): DraftTexts | undefined {
  if (!attributes?.length && !draft.description && !draft.source) return undefined;
  const make = textMaker(set, entry);
  const texts: DraftTexts = { plain: [], displayed: {}, asField: [] };
  for (const attribute of attributes ?? []) {
    const text = make(attribute);
    const field = attribute.displayed && displayedFieldOf(text);
    if (field) texts.displayed[field] = text;
    texts.plain.push(text);
  }
  for (const { field, type } of DISPLAYED) {
    const value = draft[field];
    if (!value?.trim()) continue;
    const twin = texts.plain.find((text) => text.type === type && text.value === value);
    const text = twin ?? make({ type, value });
    texts.displayed[field] = text;
    if (!twin) texts.asField.push(text);
  }
  const { description, source } = texts.displayed;
  if (texts.plain.length > 0) texts.plain = texts.plain.filter((text) => text !== description && text !== source);
  return texts;
}

/** Undefined if the draft gives none. */
export function fieldsOfDraft({ tx }: WorkingSet, draft: Draft): ItemFields | undefined {
  if (draft.kind === "indicator") {
    for (const _ in draft.fields) return given(draft.fields);
    return undefined;
  }
  const fields: ItemFields = given(draft.fields);
  if (typeof fields.password === "string") fields.password &&= tx.store.secrets.seal(fields.password);
  if (draft.type.name === "Document" && typeof fields.fileName === "string") {
    // A name with no extension must still replace the type that an earlier name gave.
    fields.fileType = /\.([^./\\]+)$/.exec(fields.fileName)?.[1]?.toUpperCase() ?? "";
  }
  return fields;
}

export function addLabels(entry: Claimed, claim: Claim, labels: readonly LabelRow[]): void {
  const [{ row, groupPieces }, { said }] = [entry, claim];
  // A person labels a joined group as a whole, so each of its pieces keeps the label if they are ever parted.
  for (const piece of groupPieces && isPerson(claim) ? groupPieces : []) {
    const xid = pieceNamed(entry, piece.xid);
    const held = entry.claims
      .filter((one) => isPerson(one) && one.said.xid === xid)
      .flatMap((one) => one.said.labels ?? []);
    if (xid !== said.xid && !labels.every((label) => held.includes(label)))
      entry.claims.push({
        ...blankClaim(claim.speaker, "edit", 0, claim.lastSeen),
        said: { xid, labels: [...labels] },
      });
  }
  said.labels = [...new Set([...(said.labels ?? []), ...labels])];
  const all = isFile(row) ? hashesOfItem(row) : 0;
  if (all !== claim.hashes) said.labelledHashes = all;
}
