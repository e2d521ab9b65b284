// What a person's create, batch record or edit does. Their word goes into a claim of their own, and they may also
// remove what others gave.
import type { LabelRow } from "../../../db/tables.ts";
import type { Draft, IndicatorDraft } from "../../../values/drafts.ts";
import type { ItemFields } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { type Claimed, hasSources, pieceNamed } from "../entry.ts";
import { aliasKey, type Claim, isAboutJoining, isPerson, labelKey, occurrenceKey, tagKey } from "../rules/claim.ts";
import { deriveItem, deriveOccurrences, distinctNames } from "../rules/derive.ts";
import { blankClaim } from "../rules/words.ts";
import { SOMEBODY } from "../storage/stored.ts";
import type { WorkingSet } from "../working-set.ts";
import { addLabels, fieldsOfDraft } from "./draft-words.ts";
import { withNames } from "./growth.ts";
import { applyTexts } from "./person-texts.ts";
import { clearField, type Editor, markAsLatest, removeWhere } from "./removal.ts";

/** Finds or starts the writer's own claim on the item: a listed one for a create, and an unlisted one for an edit. */
export function editorOf(set: WorkingSet, entry: Claimed, hashes: number, xid?: string): Editor {
  const { tx, options } = set;
  const speaker = options.source ?? { ...SOMEBODY, id: tx.account?.id ?? SOMEBODY.id };
  const role = options.source ? undefined : "edit";
  const isOwn = (one: Claim) =>
    !hasSources(entry.row) ||
    (one.speaker.id === speaker.id &&
      one.role === role &&
      one.hashes === hashes &&
      one.said.xid === xid &&
      !isAboutJoining(one));
  const stamp = tx.ledger.nextStamp();
  let claim = entry.claims.find(isOwn);
  if (!claim) {
    claim = blankClaim(speaker, role, hashes, tx.now);
    claim.said.saidAt = stamp;
    if (xid) claim.said.xid = xid;
    entry.claims.push(claim);
  }
  claim.lastSeen = tx.now;
  entry.revised = true;
  if (!options.source) entry.row.worked_on = 1;
  return { set, entry, claim, stamp };
}

export function addTags({ claim: { said } }: Editor, names: readonly string[]): void {
  if (names.length > 0) said.tags = withNames(said.tags, names);
}

export const removeTags = (entry: Claimed, isDoomed: (name: string) => boolean) =>
  removeWhere(entry, "tags", tagKey, isDoomed);

export const removeLabels = (entry: Claimed, isDoomed: (label: LabelRow) => boolean) =>
  removeWhere(entry, "labels", labelKey, isDoomed);

export function setFields(editor: Editor, fields: ItemFields): void {
  const { said } = editor.claim;
  said.fields = { ...said.fields, ...fields };
  for (const name in fields) markAsLatest(editor, `fields.${name}`);
}

/** The aliases that stay remain the word of whoever gave them, so that an undo still takes them back. */
function replaceAliases({ entry, claim }: Editor, names: readonly string[]): void {
  const [shown, wanted] = [new Set(deriveItem(entry.claims).aliases.map(fold)), new Set(names.map(fold))];
  removeWhere(entry, "aliases", aliasKey, (name) => shown.has(fold(name)) && !wanted.has(fold(name)));
  // What a create or a batch record lists is its own word, also where a source says the same.
  const own = claim.role ? names.filter((name) => !shown.has(fold(name))) : names;
  claim.said.aliases = distinctNames([...(claim.said.aliases ?? []), ...own]);
}

function stateScores(editor: Editor, draft: IndicatorDraft): void {
  const { entry, claim } = editor;
  for (const word of ["verdict", "rating", "confidence"] as const) {
    if (draft[word] === undefined) continue;
    (claim.said[word] as unknown) = draft[word];
    markAsLatest(editor, word);
  }
  if (!draft.occurrences?.length) return;
  const known = new Set(deriveOccurrences(entry.claims.filter(isPerson)).map(occurrenceKey));
  claim.said.occurrences ??= [];
  for (const one of draft.occurrences) {
    const isEmpty = !one.fileName && !one.path && one.date === undefined;
    if (!isEmpty && known.size < known.add(occurrenceKey(one)).size) claim.said.occurrences.push({ ...one, id: 0 });
  }
}

export function stateAsPerson(set: WorkingSet, entry: Claimed, draft: Draft, hashes: number): void {
  const isNew = entry.claims.length === 0;
  const editor = editorOf(set, entry, hashes, draft.kind === "group" ? pieceNamed(entry, draft.xid) : undefined);
  const { options } = set;
  const fields = fieldsOfDraft(set, draft);
  if (draft.kind === "indicator") stateScores(editor, draft);
  else if (!draft.keepsName) {
    editor.claim.said.name = draft.name;
    markAsLatest(editor, "name");
  }
  if (draft.kind === "group" && draft.aliases) replaceAliases(editor, draft.aliases);
  if (typeof fields?.fileText === "string") {
    // A person's signature is kept only as the item's file. Their claim just says that they gave one.
    entry.content = fields.fileText;
    fields.fileText = true;
  }
  // The size of a stored file is measured, and cannot be told.
  if (fields && entry.claims.some(({ said }) => said.fields?.content) && !("content" in fields)) delete fields.fileSize;
  if (fields) setFields(editor, fields);
  if (draft.cleared) for (const name of draft.cleared) clearField(entry, name);
  if (draft.tags) {
    const kept = options.tags === "Replace" && !isNew ? new Set(draft.tags.map(fold)) : undefined;
    if (kept) removeTags(entry, (name) => !kept.has(fold(name)));
    addTags(editor, draft.tags);
  }
  if (draft.labels) {
    const labels = set.labelsFrom(draft.labels);
    if (options.labels === "Replace") removeLabels(entry, (label) => !labels.includes(label));
    if (labels.length > 0) addLabels(entry, editor.claim, labels);
  }
  applyTexts(editor, draft, isNew);
}
