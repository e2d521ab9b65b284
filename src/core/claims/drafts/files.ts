// Several hashes name one File, so a draft can add a hash to a stored File, join two Files, or contradict one.
import type { IndicatorDraft } from "../../../values/drafts.ts";
import { invalid } from "../../../values/errors.ts";
import { partsOf, valueFrom } from "../../../values/indicators/indicator-value.ts";
import { checkMayTurnPrivate } from "../../items/item-writes.ts";
import type { Claimed, Entry } from "../entry.ts";
import { hashesIn } from "../rules/hashes.ts";
import { hashesOfItem } from "../storage/load.ts";
import type { WorkingSet } from "../working-set.ts";

/** The Files that get the draft's metadata, and the hashes of the one that they become, if they do. */
export interface FilePlan {
  targets: Claimed[];
  parts?: string[];
}

const names = (entries: Entry[]) => entries.map(({ row }) => `"${row.name}"`).join(" and ");

/** Decides, and changes nothing. */
export function planFiles({ tx, options }: WorkingSet, { type, value }: IndicatorDraft, found: Claimed[]): FilePlan {
  const age = ({ row }: Entry) => row.id || Number.MAX_SAFE_INTEGER;
  const matches = found.toSorted((one, other) => age(one) - age(other));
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
  // Files that are joined are private if one of them is.
  const privateTo = matches.find(({ row }) => row.private_to)?.row.private_to;
  if (privateTo) for (const { row } of matches) checkMayTurnPrivate(tx, row, privateTo);
  const parts = bySlot.map(([existing = ""], index) =>
    mode === "FavorExisting" ? existing || (value.parts[index] ?? "") : value.parts[index] || existing,
  );
  return { targets: matches, parts };
}

/** The hashes of a File that a draft names. A claim can name no others, so one that contradicts is left out. */
export function hashesNamed({ row }: Entry, { type, value }: IndicatorDraft): number {
  const parts = partsOf(type, row.name);
  return hashesIn(parts.map((part, slot) => (part === value.parts[slot] ? part : ""))) || hashesIn(parts);
}

/** Notes a stored File as it is, before it first gains a hash or is joined to another. */
function notePiece(entry: Entry): void {
  if (!entry.stored || entry.pieces.length > 0) return;
  const { id, date_added, private_to, worked_on, active_locked, deactivated } = entry.row;
  const hashes = hashesOfItem(entry.row);
  entry.pieces = [{ item_id: id, piece_id: id, hashes, date_added, private_to, worked_on, active_locked, deactivated }];
}

/** What is not held in memory, such as links and sightings, moves when the write ends. */
function absorb(set: WorkingSet, survivor: Claimed, other: Claimed): void {
  const [row, from] = [survivor.row, other.row];
  row.private_to ||= from.private_to;
  row.worked_on ||= from.worked_on;
  row.active_locked ||= from.active_locked;
  row.deactivated ||= from.deactivated;
  row.active ||= from.active;
  row.date_added = Math.min(row.date_added, from.date_added);
  survivor.claims = [...survivor.claims, ...other.claims];
  survivor.pieces = [...survivor.pieces, ...other.pieces];
  survivor.shown = {
    ...survivor.shown,
    attributes: [...survivor.shown.attributes, ...other.shown.attributes],
    occurrences: [...survivor.shown.occurrences, ...other.shown.occurrences],
  };
  set.setKeys(other, []);
  other.mergedInto = survivor;
}

/** Carries out the plan, and gives the entries that the draft now applies to. The oldest File survives a join. */
export function joinFiles(set: WorkingSet, { type }: IndicatorDraft, { targets, parts }: FilePlan): Claimed[] {
  const [survivor, ...others] = targets;
  if (!survivor || !parts) return targets;
  const { summary, keys } = valueFrom(type, parts);
  if (others.length === 0 && summary === survivor.row.name) return targets;
  for (const entry of targets) notePiece(entry);
  for (const other of others) absorb(set, survivor, other);
  survivor.row.name = summary;
  set.setKeys(survivor, keys);
  return [survivor];
}
