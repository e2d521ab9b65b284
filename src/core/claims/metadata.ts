// A draft's tags, labels, attributes and links. Checking comes first and changes nothing, so that a
// record applies whole or not at all.
import { BY_USER, type LabelRow, type TagRow, toFlag } from "../../db/tables.ts";
import type { AttributeDraft, Draft, LabelDraft, LinkDraft } from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import { fold, quote } from "../../values/text.ts";
import { DESCRIPTION, isDisplayable, SOURCE } from "../../values/types/attribute-types.ts";
import { say } from "./claims.ts";
import { type Attachment, type AttributeEntry, attach, type Entry } from "./entry.ts";
import { keysOf, type WorkingSet } from "./working-set.ts";

const DISPLAYED_FIELDS = [
  ["description", DESCRIPTION],
  ["source", SOURCE],
] as const;

function checkLabels(set: WorkingSet, draft: Draft): void {
  const labels = [...(draft.labels ?? []), ...(draft.attributes ?? []).flatMap((attribute) => attribute.labels ?? [])];
  const defined = new Set(
    labels.filter((one) => one.description !== undefined || one.color !== undefined).map(({ name }) => fold(name)),
  );
  for (const { name } of labels) {
    if (set.labels.has(fold(name)) || defined.has(fold(name))) continue;
    throw invalid(`The security label ${quote(name)} does not exist. Give it a description and a color to create it.`);
  }
}

function linkTargets(set: WorkingSet, link: LinkDraft): Entry[] {
  const candidates =
    "groupId" in link
      ? [set.byId.get(link.groupId)].filter((entry) => entry?.row.kind === "group")
      : set.find(keysOf(link));
  const found = candidates.filter((entry): entry is Entry => entry !== undefined && set.isVisible(entry));
  if (found.length > 0 || link.optional) return found;
  const target =
    "groupId" in link
      ? `group with the id ${link.groupId}`
      : "xid" in link
        ? `group with the XID ${quote(link.xid)}`
        : `${link.type.name} ${quote(link.value.summary)}`;
  throw invalid(`There is no ${target} to associate with.`);
}

/** Refuses what cannot be applied, and gives the items to link to. */
export function checkMetadata(set: WorkingSet, draft: Draft): Entry[] {
  const { attributeTypes } = set.tx.directory;
  for (const { type, value } of draft.attributes ?? []) attributeTypes.check(type, value);
  for (const [field, type] of DISPLAYED_FIELDS) {
    const value = draft[field];
    if (value?.trim()) attributeTypes.check(type, value);
  }
  if (draft.labels || draft.attributes) checkLabels(set, draft);
  return draft.links?.flatMap((link) => linkTargets(set, link)) ?? [];
}

function tagNamed({ tags, tx }: WorkingSet, name: string): TagRow {
  const name_key = fold(name);
  const known = tags.get(name_key);
  if (known) return known;
  const tag: TagRow = { id: 0, owner_id: tx.owner.id, name, name_key, description: null, declared: 0 };
  tags.set(name_key, tag);
  return tag;
}

function labelFrom({ labels, tx }: WorkingSet, { name, description = "", color }: LabelDraft): LabelRow {
  const name_key = fold(name);
  const label = labels.get(name_key) ?? {
    id: 0,
    owner_id: tx.owner.id,
    name,
    name_key,
    description,
    color: color ?? null,
    level: 0,
    date_added: tx.now,
  };
  labels.set(name_key, label);
  return label;
}

/** What a user or a batch brings is theirs for good. What an import or feed brings is remembered as its own. */
const bringer = ({ options: { source } }: WorkingSet) => (source && source.kind !== "user" ? source.id : BY_USER);

function attachAll<T>(
  set: WorkingSet,
  entry: Entry,
  current: Attachment<T>[],
  targets: T[],
  mode: "Append" | "Replace",
) {
  const kept = mode === "Replace" ? current.filter(({ target }) => targets.includes(target)) : current;
  if (kept.length < current.length) entry.changed = true;
  for (const target of targets) if (attach(kept, target, bringer(set))) entry.changed = true;
  return kept;
}

const highestLevel = (labels: LabelRow[]) => labels.reduce((level, label) => Math.max(level, label.level), 0);
export const levelFromLabels = ({ labels }: Entry) => highestLevel(labels.map(({ target }) => target));

const isReadable = ({ tx }: WorkingSet, { stored }: AttributeEntry) => !stored || stored.level <= tx.clearance;

function credit(set: WorkingSet, attribute: AttributeEntry): void {
  const sourceId = bringer(set);
  if (sourceId === BY_USER) attribute.row.by_user = 1;
  else if (!attribute.sources.includes(sourceId)) attribute.sources.push(sourceId);
}

function addAttribute(set: WorkingSet, entry: Entry, draft: AttributeDraft): AttributeEntry {
  const { now, directory } = set.tx;
  const type = directory.attributeTypes.find(draft.type)?.name ?? draft.type;
  const labels = draft.labels ? [...new Set(draft.labels.map((label) => labelFrom(set, label)))] : [];
  const level = highestLevel(labels);
  const isTwin = (other: AttributeEntry) => other.row.type === type && other.row.value === draft.value;
  // An XID names one attribute of the item, so sending it again replaces that one.
  const namesake = draft.xid && entry.attributes.find((other) => other.row.xid === draft.xid && isReadable(set, other));
  if (namesake) entry.attributes = entry.attributes.filter((other) => other !== namesake);
  let attribute = bringer(set) === BY_USER || namesake ? undefined : entry.attributes.find(isTwin);
  if (!attribute) {
    const displayed = toFlag(draft.displayed && isDisplayable(type));
    for (const other of displayed ? entry.attributes : []) {
      if (other.row.type === type && isReadable(set, other)) other.row.displayed = 0;
    }
    const { value, source = null, xid = null } = draft;
    const row = {
      item_id: 0,
      id: 0,
      type,
      displayed,
      level,
      by_user: toFlag(false),
      date_added: now,
      last_modified: now,
      source,
      xid,
      value,
    };
    attribute = { row, labels, sources: [] };
    entry.attributes.push(attribute);
    entry.changed = true;
  }
  credit(set, attribute);
  return attribute;
}

function applyAttributes(set: WorkingSet, entry: Entry, drafts: AttributeDraft[], isNew: boolean): AttributeEntry[] {
  const mode = set.options.attributes;
  if (mode === "Static" && !isNew) return [];
  if (mode === "Replace" || mode === "Singleton") {
    const types = new Set(drafts.map(({ type }) => fold(type)));
    const stays = (one: AttributeEntry) =>
      !isReadable(set, one) || (mode === "Singleton" && !types.has(fold(one.row.type)));
    const kept = entry.attributes.filter(stays);
    if (kept.length < entry.attributes.length) entry.changed = true;
    entry.attributes = kept;
  }
  return drafts.map((draft) => addAttribute(set, entry, draft));
}

/** `description` and `source` update the displayed attribute in place. `sent` are this record's own attributes. */
function applyDisplayed(
  set: WorkingSet,
  entry: Entry,
  draft: Draft,
  sent: AttributeEntry[],
  firstInRun: boolean,
): void {
  for (const [field, type] of DISPLAYED_FIELDS) {
    const value = draft[field];
    if (value === undefined) continue;
    const shown = entry.attributes.findLast(
      (one) => one.row.type === type && one.row.displayed && isReadable(set, one),
    );
    if (!value.trim()) {
      // Only an edit clears the text. In a record, an empty one means that there is none to give.
      if (!shown || set.options.source) continue;
      entry.attributes = entry.attributes.filter((one) => one !== shown);
      entry.changed = true;
    } else if (say(set, entry, field, shown?.row.value ?? null, value, firstInRun)) {
      const twin = sent.find((one) => one.row.type === type && one.row.value === value);
      if (twin) {
        if (shown) shown.row.displayed = 0;
        twin.row.displayed = 1;
      } else if (!shown || sent.includes(shown)) {
        addAttribute(set, entry, { type, value, displayed: true });
      } else if (shown.row.value === value) {
        credit(set, shown);
      } else if (set.options.attributes !== "Static") {
        Object.assign(shown.row, { value, last_modified: set.tx.now });
        credit(set, shown);
        entry.changed = true;
      }
    }
  }
}

export function applyMetadata(set: WorkingSet, entry: Entry, draft: Draft, isNew: boolean, firstInRun: boolean): void {
  const { options } = set;
  if (draft.tags) {
    entry.tags = attachAll(
      set,
      entry,
      entry.tags,
      draft.tags.map((name) => tagNamed(set, name)),
      options.tags,
    );
  }
  if (draft.labels) {
    entry.labels = attachAll(
      set,
      entry,
      entry.labels,
      draft.labels.map((label) => labelFrom(set, label)),
      options.labels,
    );
    entry.row.level = levelFromLabels(entry);
  }
  const sent = draft.attributes ? applyAttributes(set, entry, draft.attributes, isNew) : [];
  applyDisplayed(set, entry, draft, sent, firstInRun);
}
