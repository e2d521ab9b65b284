// Brings an item's rows in line with its claims, in memory.

import { type AttributeRow, type ItemRow, toFlag } from "../../db/tables.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, groupBy, type ItemFields, packFields } from "../../values/items.ts";
import { type Millis, stampToMillis } from "../../values/time.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { type AttributeEntry, type Claimed, hasSources, NOTHING_SHOWN, type Shown } from "./entry.ts";
import { type Claim, isPerson, occurrenceKey, textKey } from "./rules/claim.ts";
import { type DerivedItem, deriveItem } from "./rules/derive.ts";
import { livenessOf } from "./rules/liveness.ts";
import type { ShownText } from "./rules/texts.ts";
import { announcedEnd } from "./rules/validity.ts";
import { differs } from "./storage/differences.ts";
import { occurrenceOfRow, textOfRow } from "./storage/stored.ts";
import type { WorkingSet } from "./working-set.ts";

/** For each wanted thing, the stored row that it continues: the one with its id, or else a spare one with its key. */
function continuing<Row>(
  wanted: readonly { id?: number; key(): string }[],
  rows: readonly Row[],
  idOf: (row: Row) => number,
  keyOf: (row: Row) => string,
) {
  const spare = new Map(rows.map((row) => [idOf(row), row]));
  const matched = wanted.map(({ id = 0 }) => {
    const row = spare.get(id);
    spare.delete(id);
    return row;
  });
  const byKey = groupBy(spare.values(), keyOf);
  return matched.map(
    (row, index) =>
      row ?? (wanted[index]?.id === undefined ? byKey.get(wanted[index]?.key() ?? "")?.shift() : undefined),
  );
}

/** An attribute keeps its id and its dates for as long as it shows. */
export function matchRows(
  texts: readonly ShownText[],
  rows: readonly AttributeEntry[],
): (AttributeEntry | undefined)[] {
  if (rows.length === 0) return [];
  const [[only], [row]] = [texts, rows];
  if (texts.length === 1 && only?.text.id && only.text.id === row?.row.id) return [row];
  const wanted = texts.map(({ text }) => ({ id: text.id, key: () => textKey(text) }));
  return continuing(
    wanted,
    rows,
    ({ row }) => row.id,
    (row) => textKey(textOfRow(row, false)),
  );
}

/** The rows that have no id yet and, at the same places, the parts of people's claims that must learn those ids. */
export interface Unnumbered {
  rows: { id: number }[];
  holders: ({ id?: number } | undefined)[];
}

function numberLater({ rows, holders }: Unnumbered, row: { id: number }, given: { id?: number }): void {
  if (row.id !== 0) return;
  rows.push(row);
  holders.push(given.id === undefined ? undefined : given);
}

function attributeRows(
  { tx: { now } }: WorkingSet,
  { shown }: Claimed,
  texts: readonly ShownText[],
  fresh: Unnumbered,
): AttributeEntry[] {
  const matched = matchRows(texts, shown.attributes);
  return texts.map(({ text, labels, level, displayed }, index) => {
    const old = matched[index]?.row;
    const source = text.source ?? null;
    const last_modified = old && old.value === text.value && old.source === source ? old.last_modified : now;
    const row: AttributeRow = {
      item_id: 0,
      id: old?.id ?? text.id ?? 0,
      type: text.type,
      displayed,
      level,
      apart: text.apart ?? 0,
      date_added: old?.date_added ?? now,
      last_modified,
      source,
      xid: text.xid ?? null,
      value: text.value,
    };
    numberLater(fresh, row, text);
    return { row, labels };
  });
}

function occurrenceRows({ shown }: Claimed, { occurrences }: DerivedItem, fresh: Unnumbered): Shown["occurrences"] {
  if (occurrences.length === 0) return NOTHING_SHOWN.occurrences;
  const wanted = occurrences.map((one) => ({ id: one.id, key: () => occurrenceKey(one) }));
  const matched = continuing(
    wanted,
    shown.occurrences,
    ({ id }) => id,
    (row) => occurrenceKey(occurrenceOfRow(row, false)),
  );
  return occurrences.map((one, index) => {
    const { fileName: file_name = null, path = null, date = null } = one;
    const row = { item_id: 0, id: matched[index]?.id ?? one.id ?? 0, file_name, path, date };
    numberLater(fresh, row, one);
    return row;
  });
}

/** True if a claim has come to life or ended. */
function updateLiveness({ tx, facts: { lifetimes, awaitedRuns } }: WorkingSet, entry: Claimed): boolean {
  const { kind, type, last_observed } = entry.row;
  const moment = {
    now: tx.now,
    lifetime: kind === "indicator" ? lifetimes?.get(type) : undefined,
    lastObserved: last_observed,
    awaitedRuns,
  };
  let hasChanged = false;
  for (const claim of entry.claims) {
    const { live, dueAt } = livenessOf(claim, moment);
    if (claim.live && !live) {
      entry.lostClaim = true;
      // What was only preserved from stored format 1 goes with the claim.
      if (claim.said.preservedUpTo !== undefined)
        Object.assign(claim.said, { at: undefined, preservedUpTo: undefined });
    }
    hasChanged ||= claim.live !== live;
    claim.live = live;
    claim.dueAt = dueAt;
  }
  return hasChanged;
}

/** The fields as they are stored. If none has changed, the text stays the same too. */
function storedFields(row: ItemRow, { fields = {}, aliases, isRevoked }: DerivedItem): string | null {
  const { fileText: _keptAsFile, ...claimed } = given(fields);
  for (const name of ["fileType", "externalId"]) if (claimed[name] === "") delete claimed[name];
  if (aliases.length > 0) claimed.aliases = aliases;
  // A number, since both engines can read one out of JSON.
  if (isRevoked) claimed.revoked = 1;
  const base = row.kind === "group" ? groupTypeNamed(row.type).defaults : { parts: fieldsOf(row).parts };
  const [before, after]: [ItemFields, ItemFields] = [fieldsOf(row), given({ ...base, ...claimed })];
  const isSame = Object.keys({ ...before, ...after }).every(
    (name) => JSON.stringify(before[name]) === JSON.stringify(after[name]),
  );
  return isSame ? row.fields : packFields(after);
}

/** Sets the columns that follow from the claims alone. */
function setDerivedColumns(row: ItemRow, derived: DerivedItem): void {
  const isIndicator = row.kind === "indicator";
  row.level = derived.level;
  if (!isIndicator) row.name = derived.name ?? row.name;
  row.fields = derived.fields || row.fields || !isIndicator ? storedFields(row, derived) : null;
  row.rating = derived.rating ?? null;
  row.confidence = derived.confidence ?? null;
  row.verdict = isIndicator && derived.verdict !== "malicious" ? derived.verdict : null;
}

export function hasDerivedColumns(row: ItemRow, derived: DerivedItem): boolean {
  const expected = { ...row };
  setDerivedColumns(expected, derived);
  return !differs(expected, row);
}

/** A person's `active: true` holds until the next claim ends, or for good if they also locked it. */
function isActive({ row, lostClaim }: Claimed, { live }: DerivedItem): boolean {
  if (row.deactivated) return false;
  return live || (row.active === 1 && (row.active_locked === 1 || !lostClaim));
}

/** An indicator that a person keeps active is the owner's own word, wherever it came from. */
function viaColumn({ kind, active, active_locked }: ItemRow, { via, live }: DerivedItem): string | null {
  const isKeptByPerson = kind === "indicator" && active && (active_locked || !live);
  return via && !isKeptByPerson ? via.join() : null;
}

function updateValidity({ row, stored, changed, claims }: Claimed, derived: DerivedItem, now: Millis): void {
  // A locked indicator stays active when its claims end.
  const end = row.active && !row.active_locked ? derived.validUntil : null;
  if (!stored || changed || end === row.valid_until) {
    row.valid_until = end;
    return;
  }
  const sent = { at: stampToMillis(stored.row.changed_at), validUntil: stored.row.valid_until };
  const { validUntil, dueAt } = announcedEnd(end, sent, now);
  row.valid_until = validUntil;
  // The item is derived again when one of its claims is due, even if no further renewal comes.
  const last = dueAt === undefined ? undefined : claims.find((claim) => claim.live && claim.dueAt === end);
  if (last) last.dueAt = dueAt;
}

/** An edit that says nothing needs no claim, except on a File, where it tells which hash was worked on. */
const isIdle = (claim: Claim) =>
  claim.role === "edit" &&
  claim.hashes === 0 &&
  isPerson(claim) &&
  Object.entries(claim.said).every(
    ([word, value]) =>
      word === "saidAt" ||
      word === "at" ||
      word === "xid" ||
      value === undefined ||
      (Array.isArray(value) && value.length === 0),
  );

export function settle(set: WorkingSet, entry: Claimed, fresh: Unnumbered): void {
  const { row, stored } = entry;
  if (hasSources(row) && entry.claims.some(isIdle)) entry.claims = entry.claims.filter((claim) => !isIdle(claim));
  // A filter by source can tell a live claim from an ended one, so that is a change even if nothing else is.
  if (updateLiveness(set, entry)) entry.changed = true;
  const derived = deriveItem(entry.claims);
  if (hasSources(row)) setDerivedColumns(row, derived);
  else row.level = derived.level;
  if (row.kind === "indicator") row.active = toFlag(isActive(entry, derived));
  row.via = viaColumn(row, derived);
  const { fileText } = derived.fields ?? {};
  if (typeof fileText === "string" && fileText !== stored?.content) entry.content = fileText;
  if (entry.content !== undefined) entry.changed = true;
  entry.shown = {
    tags: derived.tags.map((name) => set.tagNamed(name)),
    labels: derived.labels,
    attributes: attributeRows(set, entry, derived.texts, fresh),
    occurrences: occurrenceRows(entry, derived, fresh),
  };
  const was = stored?.row ?? row;
  const hasEnded = row.active !== was.active && !row.deactivated && !was.deactivated;
  if (hasEnded || row.rating !== was.rating || row.confidence !== was.confidence || row.verdict !== was.verdict)
    row.last_modified = set.tx.now;
  if (row.kind === "indicator") updateValidity(entry, derived, set.tx.now);
}
