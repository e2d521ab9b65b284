// The statements that turn the stored rows of items into their new ones: a few per table, and none per item.
import type { Engine } from "../../../db/engine.ts";
import { deletion, insertion, noteDifferences, type Statement, update } from "../../../db/rows.ts";
import type { Tables } from "../../../db/tables.ts";
import { aliasKeysOf, type Claimed, type Entry, type Shown, type Stored } from "../entry.ts";
import { claimRows } from "./stored.ts";

export function differs<T extends object>(one: T, other: T): boolean {
  for (const key in one) if (one[key] !== other[key]) return true;
  return false;
}

/** An item as it was loaded, or as it is now. */
type State = Pick<Stored, "row" | "keys" | "shown" | "pieces">;

/** Any table whose rows belong to an item. They differ in their columns, which the code below need not know. */
type Row = { item_id: number } & Record<string, unknown>;

interface Dependant {
  table: keyof Tables;
  /** The primary key, apart from `item_id`. */
  key: readonly string[];
  /** Adds the rows to `into`. This runs for every table of every record, so it makes no list of its own. */
  addRows(state: State, entry: Claimed, into: Row[]): void;
  /** A quick way to tell that a stored item's rows stay as they are, which spares making them. */
  isUntouched?(before: State, after: State): boolean;
}

const dependant = <T extends keyof Tables>(
  table: T,
  key: readonly (keyof Tables[T] & string)[],
  addRows: (state: State, entry: Claimed, into: Tables[T][]) => void,
  isUntouched?: Dependant["isUntouched"],
) => ({ table, key, addRows, isUntouched }) as unknown as Dependant;

/** A row that another item had, before a join or a split, is copied. */
function ownedBy<R extends { item_id: number }>({ row: { id } }: Entry, row: R): R {
  if (row.item_id === 0) row.item_id = id;
  return row.item_id === id ? row : { ...row, item_id: id };
}

function sameMembers<T>(one: readonly T[], other: readonly T[]): boolean {
  if (one.length !== other.length) return false;
  for (let index = 0; index < one.length; index++) if (one[index] !== other[index]) return false;
  return true;
}

const showsSame = (list: keyof Shown) => (before: State, after: State) =>
  sameMembers<unknown>(before.shown[list], after.shown[list]);

const DEPENDANTS = [
  dependant(
    "item_key",
    ["key"],
    ({ keys }, { row, keyType }, into) => {
      for (const key of keys) into.push({ owner_id: row.owner_id, key, type: keyType, item_id: row.id });
    },
    (before, after) => before.keys === after.keys,
  ),
  dependant(
    "alias",
    ["key"],
    ({ row }, _entry, into) => {
      if (row.kind !== "group") return;
      for (const key of aliasKeysOf(row)) into.push({ item_id: row.id, key, owner_id: row.owner_id });
    },
    ({ row }) => row.kind !== "group",
  ),
  dependant(
    "item_tag",
    ["tag_id"],
    ({ shown }, { row }, into) => {
      for (const { id } of shown.tags) into.push({ item_id: row.id, tag_id: id });
    },
    showsSame("tags"),
  ),
  dependant(
    "item_label",
    ["label_id"],
    ({ shown }, { row }, into) => {
      for (const { id } of shown.labels) into.push({ item_id: row.id, label_id: id });
    },
    showsSame("labels"),
  ),
  dependant(
    "attribute",
    ["id"],
    ({ shown }, entry, into) => {
      for (const { row } of shown.attributes) into.push(ownedBy(entry, row));
    },
    showsSame("attributes"),
  ),
  dependant(
    "attribute_label",
    ["attribute_id", "label_id"],
    ({ shown }, { row: item }, into) => {
      for (const { row, labels } of shown.attributes) {
        for (const { id } of labels) into.push({ item_id: item.id, attribute_id: row.id, label_id: id });
      }
    },
    showsSame("attributes"),
  ),
  dependant(
    "occurrence",
    ["id"],
    ({ shown }, entry, into) => {
      for (const row of shown.occurrences) into.push(ownedBy(entry, row));
    },
    showsSame("occurrences"),
  ),
  dependant(
    "file_piece",
    ["piece_id"],
    ({ pieces }, entry, into) => {
      for (const row of pieces) into.push(ownedBy(entry, row));
    },
    (before, after) => sameMembers(before.pieces, after.pieces),
  ),
  dependant("claim", ["source_id", "part"], (state, entry, into) => {
    for (const row of state === entry.stored ? entry.stored.claims : claimRows(entry.row, entry.claims)) into.push(row);
  }),
];

const pick = (row: Row, columns: readonly string[]) =>
  Object.fromEntries(columns.map((column) => [column, row[column]]));

function* differencesIn(
  engine: Engine,
  entries: readonly Claimed[],
  { table, key, addRows, isUntouched }: Dependant,
): Generator<Statement> {
  const [lost, added, updated]: [Row[], Row[], Row[]] = [[], [], []];
  const keyColumns = ["item_id", ...key];
  // Setting a column rewrites its indexes even when the value is the same, so only those that differ are set.
  const changedColumns = new Set<string>();
  function hasSameKey(one: Row, other: Row): boolean {
    for (const column of key) if (one[column] !== other[column]) return false;
    return true;
  }
  const keyOf = (row: Row) => key.map((column) => row[column]).join("\n");
  function compare(row: Row, old: Row): void {
    if (noteDifferences(row, old, changedColumns)) updated.push(row);
  }
  for (const entry of entries) {
    if (!entry.stored) {
      addRows(entry, entry, added);
      continue;
    }
    if (isUntouched?.(entry.stored, entry)) continue;
    const [before, after]: [Row[], Row[]] = [[], []];
    addRows(entry.stored, entry, before);
    addRows(entry, entry, after);
    // The rows mostly come in the same order, and only those from the first that does not need looking up.
    let same = 0;
    for (const row of after) {
      const old = before[same];
      if (!old || !hasSameKey(old, row)) break;
      compare(row, old);
      same++;
    }
    if (same === before.length) {
      for (; same < after.length; same++) added.push(after[same] as Row);
      continue;
    }
    const left = new Map(before.slice(same).map((row) => [keyOf(row), row]));
    for (const row of after.slice(same)) {
      const old = left.get(keyOf(row));
      if (old) compare(row, old);
      else added.push(row);
      left.delete(keyOf(row));
    }
    for (const row of left.values()) lost.push(row);
  }
  yield deletion(
    engine,
    table,
    lost.map((row) => pick(row, keyColumns)),
  );
  yield insertion(engine, table, added as never[]);
  yield update(engine, table, keyColumns as never[], updated, changedColumns);
}

/** Each statement is built only when it is asked for, which is while the database is busy with the one before. */
export function* differences(engine: Engine, entries: readonly Claimed[]): Generator<Statement> {
  for (const one of DEPENDANTS) yield* differencesIn(engine, entries, one);
}
