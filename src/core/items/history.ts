// What each write changed in an item, with the old value beside the new.

import { insertRows } from "../../db/rows.ts";
import type { AttributeRow, ItemRow, LabelRow, Tables, TagRow } from "../../db/tables.ts";
import { time } from "../../values/fields.ts";
import { fieldsOf } from "../../values/items.ts";
import type { Change } from "../../values/terms/changes.ts";
import { shorten } from "../../values/text.ts";
import { formatTime } from "../../values/time.ts";
import { groupTypeNamed, otherNamesOf } from "../../values/types/group-types.ts";
import type { CoreTx } from "../access/write-gate.ts";

type Value = string | number | boolean;

export interface FieldChange extends Change {
  /** Set for a link: the item at its other end, whose name is shown only to those who may see it. */
  itemId?: number;
  /** Set for an attribute: the clearance that its text needs. */
  level?: number;
  /** The `apart` of the old text and of the new, if either was kept apart from an equal one that is hidden. */
  apart?: [from: number, to: number];
}

export interface ItemState {
  row: ItemRow;
  shown?: {
    tags: TagRow[];
    labels: LabelRow[];
    attributes: { row: AttributeRow; labels: LabelRow[] }[];
    occurrences: Tables["occurrence"][];
  };
}

const MAX_CHANGES = 100;

export const asRecorded = (text: string) => shorten(text, 1000);

/** Fields that are secret, or that only the server needs. */
const UNRECORDED = ["password", "parts", "content", "passed"];

function valuesOf(row: ItemRow): Record<string, Value | undefined> {
  const values: Record<string, Value | undefined> = { name: row.name };
  const isTime = (name: string) =>
    row.kind === "group" ? groupTypeNamed(row.type).fields[name] === time : name.endsWith("Date");
  for (const [name, value] of Object.entries(fieldsOf(row))) {
    if (UNRECORDED.includes(name) || Array.isArray(value)) continue;
    values[name] = typeof value === "number" && isTime(name) ? formatTime(value) : value;
  }
  if (row.kind !== "indicator") return values;
  const scores = {
    verdict: row.verdict ?? "malicious",
    rating: row.rating ?? undefined,
    confidence: row.confidence ?? undefined,
  };
  return {
    ...values,
    ...scores,
    active: row.active === 1,
    activeLocked: row.active_locked === 1,
    privateFlag: row.private_to !== 0,
  };
}

export function listChanges(field: string, before: readonly string[], after: readonly string[]): FieldChange[] {
  if (before.length === after.length && before.every((one, index) => one === after[index])) return [];
  const [had, has] = [new Set(before), new Set(after)];
  return [
    ...before.filter((one) => !has.has(one)).map((from) => ({ field, from })),
    ...after.filter((one) => !had.has(one)).map((to) => ({ field, to })),
  ];
}

const names = (named: readonly { name: string }[]) => named.map(({ name }) => name);

const haveSameNames = (one: readonly { name: string }[], other: readonly { name: string }[]) =>
  one.length === other.length && one.every(({ name }, index) => name === other[index]?.name);

type Shown = NonNullable<ItemState["shown"]>;

function isUnchanged(
  old: Shown["attributes"][number] | undefined,
  { row, labels }: Shown["attributes"][number],
): boolean {
  const hasSameText =
    old?.row.value === row.value && old.row.source === row.source && !old.row.displayed === !row.displayed;
  return (
    hasSameText &&
    old.labels.length === labels.length &&
    labels.every(({ id }) => old.labels.some((label) => label.id === id))
  );
}

const apartOf = (from?: AttributeRow, to?: AttributeRow): FieldChange["apart"] =>
  from?.apart || to?.apart ? [from?.apart ?? 0, to?.apart ?? 0] : undefined;

function attributeChanges(before: Shown["attributes"], after: Shown["attributes"]): FieldChange[] {
  if (
    before.length === after.length &&
    after.every((one, index) => before[index]?.row.id === one.row.id && isUnchanged(before[index], one))
  )
    return [];
  const left = new Map(before.map((one) => [one.row.id, one]));
  const staying = new Set(after.map(({ row }) => row.id));
  const changes = after.flatMap(({ row, labels }): FieldChange[] => {
    // When another source's description takes over, that is one change and not two. Texts of different levels
    // stay two changes, or a reader would miss the one that they may see.
    const isReplaced = ({ row: old }: Shown["attributes"][number]) =>
      old.displayed && old.type === row.type && old.level === row.level && !staying.has(old.id);
    const old = left.get(row.id) ?? (row.displayed ? [...left.values()].find(isReplaced) : undefined);
    left.delete(old?.row.id ?? 0);
    const level = Math.max(row.level, old?.row.level ?? 0);
    if (isUnchanged(old, { row, labels })) return [];
    return [{ field: row.type, from: old?.row.value, to: row.value, level, apart: apartOf(old?.row, row) }];
  });
  return [
    ...changes,
    ...[...left.values()].map(({ row }) => ({
      field: row.type,
      from: row.value,
      level: row.level,
      apart: apartOf(row),
    })),
  ];
}

const occurrencesOf = ({ occurrences }: Shown) =>
  occurrences.map(({ file_name, path, date }) =>
    [file_name, path, date === null ? null : formatTime(date)].filter(Boolean).join(", "),
  );

const RECORDED = [
  "name",
  "fields",
  "verdict",
  "rating",
  "confidence",
  "active",
  "active_locked",
  "private_to",
] as const;

function columnChanges(before: ItemRow, after: ItemRow): FieldChange[] {
  if (RECORDED.every((column) => before[column] === after[column])) return [];
  const [was, is] = [valuesOf(before), valuesOf(after)];
  const changed = Object.keys({ ...was, ...is }).filter((field) => was[field] !== is[field]);
  const [had = [], has = []] = [before, after].map((row) => otherNamesOf(row).aliases);
  return [...changed.map((field) => ({ field, from: was[field], to: is[field] })), ...listChanges("alias", had, has)];
}

export function changesBetween(before: ItemState, after: ItemState): FieldChange[] {
  const changes = columnChanges(before.row, after.row);
  if (!before.shown || !after.shown) return changes;
  const [was, is] = [before.shown, after.shown];
  const add = (more: FieldChange[]) => {
    for (const change of more) changes.push(change);
  };
  if (!haveSameNames(was.labels, is.labels)) add(listChanges("securityLabel", names(was.labels), names(is.labels)));
  add(attributeChanges(was.attributes, is.attributes));
  if (!haveSameNames(was.tags, is.tags)) add(listChanges("tag", names(was.tags), names(is.tags)));
  if (was.occurrences.length + is.occurrences.length > 0)
    add(listChanges("fileOccurrence", occurrencesOf(was), occurrencesOf(is)));
  return changes;
}

const recorded = (value?: Value) => (typeof value === "string" ? asRecorded(value) : value);

/**
 * Makes the history row for these changes. It refers to the write's entry in the audit trail, which says who made them.
 */
export function historyRow(
  { ledger }: CoreTx,
  item: Pick<ItemRow, "id">,
  changes: readonly FieldChange[],
): Tables["history"] {
  // A change to a labelled text is recorded even past the limit, because it also hides the same words in earlier rows.
  const kept = changes
    .filter(({ level }, index) => index < MAX_CHANGES || level)
    .map((one) => ({ ...one, from: recorded(one.from), to: recorded(one.to) }));
  const level = kept.reduce((highest, one) => Math.max(highest, one.level ?? 0), 0);
  return {
    item_id: item.id,
    changed_at: ledger.nextStamp(),
    write_stamp: ledger.firstStamp,
    level,
    changes: JSON.stringify(kept),
  };
}

/** Adds changes that the item's own rows do not show, such as those to a task's people, to its history. */
export async function recordChanges(
  tx: CoreTx,
  item: Pick<ItemRow, "id">,
  changes: readonly FieldChange[],
): Promise<void> {
  if (changes.length > 0) await insertRows(tx, "history", [historyRow(tx, item, changes)]);
}
