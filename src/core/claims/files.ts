// Files: several hashes name one item, so a draft can add to a stored File, join two, or contradict one.
import type { IndicatorDraft } from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import { fieldsOf, packFields } from "../../values/items.ts";
import { attach, type Entry } from "./entry.ts";
import { levelFromLabels } from "./metadata.ts";
import type { WorkingSet } from "./working-set.ts";

/** The Files that get the draft's metadata, and the hashes of the one that they become, if they do. */
export interface FilePlan {
  targets: Entry[];
  parts?: string[];
}

const names = (entries: Entry[]) => entries.map(({ row }) => `"${row.name}"`).join(" and ");

/** Decides, and changes nothing. */
export function planFiles({ options, entries }: WorkingSet, { type, value }: IndicatorDraft, found: Entry[]): FilePlan {
  const matches = found.length > 1 ? entries.filter((entry) => found.includes(entry)) : found;
  const stored = matches.map(({ row }) => partsOf(type, row.name));
  const bySlot = type.slots.map((_, index) => stored.map((parts) => parts[index]).filter(Boolean));
  const conflict = bySlot.findIndex(
    (hashes, index) => new Set([...hashes, value.parts[index]].filter(Boolean)).size > 1,
  );
  const mode = conflict < 0 ? undefined : options.hashCollision;

  if (mode === "Refuse") {
    const label = type.slots[conflict]?.label;
    throw invalid(
      `Hash conflict: the ${label} of "${value.summary}" contradicts that of the stored File ${names(matches)}.`,
    );
  }
  if (mode === "IgnoreIncoming") return { targets: [] };
  if (matches.length > 1 && options.fileMerge === "Refuse") {
    throw invalid(`These hashes belong to different Files: ${names(matches)}. A batch job can merge them.`);
  }
  if (mode === "Split" || (matches.length > 1 && options.fileMerge === "Distribute")) return { targets: matches };
  const parts = bySlot.map(([existing = ""], index) =>
    mode === "FavorExisting" ? existing || (value.parts[index] ?? "") : value.parts[index] || existing,
  );
  return { targets: matches, parts };
}

const later = (one: number | null, other: number | null) =>
  one === null || other === null ? (one ?? other) : Math.max(one, other);

/** What is not held in memory, such as links and sightings, moves when the chunk is written. */
function absorb(set: WorkingSet, survivor: Entry, other: Entry): void {
  const [row, from] = [survivor.row, other.row];
  row.rating ??= from.rating;
  row.confidence ??= from.confidence;
  row.private_to ||= from.private_to;
  row.worked_on ||= from.worked_on;
  row.active_locked ||= from.active_locked;
  row.deactivated ||= from.deactivated;
  row.active = row.deactivated ? 0 : row.active || from.active;
  row.date_added = Math.min(row.date_added, from.date_added);
  row.observations += from.observations;
  row.false_positives += from.false_positives;
  row.last_observed = later(row.last_observed, from.last_observed);
  row.last_false_positive = later(row.last_false_positive, from.last_false_positive);
  row.fields = packFields({ ...fieldsOf(from), ...fieldsOf(row) });
  for (const { target, sourceId } of other.tags) attach(survivor.tags, target, sourceId);
  for (const { target, sourceId } of other.labels) attach(survivor.labels, target, sourceId);
  row.level = levelFromLabels(survivor);
  const shown = new Set(survivor.attributes.filter(({ row }) => row.displayed).map(({ row }) => row.type));
  for (const attribute of other.attributes) {
    if (shown.has(attribute.row.type)) attribute.row.displayed = 0;
    survivor.attributes.push(attribute);
  }
  survivor.occurrences = [...(survivor.occurrences ?? []), ...(other.occurrences ?? [])];
  survivor.claim ??= other.claim;
  survivor.changed = true;
  set.setKeys(other, []);
  other.mergedInto = survivor;
}

/** Carries out the plan, and gives the entries that the draft now applies to. The oldest File survives a merge. */
export function joinFiles(set: WorkingSet, { type }: IndicatorDraft, { targets, parts }: FilePlan): Entry[] {
  const [survivor, ...others] = targets;
  if (!survivor || !parts) return targets;
  for (const other of others) absorb(set, survivor, other);
  const { summary, keys } = valueFrom(type, parts);
  survivor.row.name = summary;
  set.setKeys(survivor, keys);
  return [survivor];
}
