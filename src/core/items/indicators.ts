import { type CompiledQuery, sql } from "kysely";
import type { ItemRow } from "../../db/tables.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { invalid } from "../../values/errors.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import { fieldsOf, type ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { DESCRIPTION, SOURCE } from "../../values/types/attribute-types.ts";
import type { Owner } from "../access/directory.ts";
import { findItem, matching, missing, type ThroughGate, tryItem, viewOf, visibleItems } from "../access/read-gate.ts";
import { type CallerScope, memberScopes, type Scope, scanning } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { applyOne } from "../claims/drafts/apply.ts";
import { userSource } from "../claims/drafts/options.ts";
import { hashesInRef } from "../claims/edit.ts";
import { isFile } from "../claims/entry.ts";
import { hashesIn, onlyHashes } from "../claims/rules/hashes.ts";
import { inChunks, type Listing, listColumns, type Selection, selectedItems } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";
import { Memory } from "../storage/memory.ts";

const USUAL_COLUMNS = [
  "id",
  "type",
  "name",
  "fields",
  "date_added",
  "last_modified",
  "rating",
  "confidence",
  "assessed_rating",
  "assessed_confidence",
] as const;
const SHOWN_COLUMNS = [
  ...USUAL_COLUMNS,
  "verdict",
  "active",
  "active_locked",
  "private_to",
  "observations",
  "last_observed",
  "false_positives",
  "last_false_positive",
] as const;

/** What every answer shows of an indicator: part of its row, and the texts of its displayed attributes. */
export interface BriefItem extends Pick<ItemRow, (typeof USUAL_COLUMNS)[number]>, ThroughGate {
  description: string | null;
  source: string | null;
}

/** The same with the additional fields, which an answer shows if it is asked to. */
export type DescribedItem = BriefItem & Pick<ItemRow, (typeof SHOWN_COLUMNS)[number]>;

/** Orders attributes by `displayed`, and then by id. Every id is below 2 ** 53. */
const RANK = sql<number>`attribute.displayed * 9007199254740992 + attribute.id`;

/** The best displayed attribute of that type that the reader is cleared for. */
export const displayed = (scope: Scope, type: string, value = sql<string>`value`) =>
  unseal(scope).engine.atHighest(
    value,
    RANK,
    sql`from attribute where attribute.item_id = item.id and attribute.type = ${type}
      and attribute.displayed > 0 and attribute.level <= ${scope.clearance}`,
  );

export const displayedTexts = (scope: Scope) =>
  [displayed(scope, DESCRIPTION).as("description"), displayed(scope, SOURCE).as("source")] as const;

/** The columns of a `DescribedItem`. */
export const described = (scope: Scope) => [...SHOWN_COLUMNS, ...displayedTexts(scope)] as const;

const columnsFor = (additional: boolean) => (additional ? SHOWN_COLUMNS : USUAL_COLUMNS);

const shownQuery = (scope: Scope, ref: ItemRef, additional: boolean): CompiledQuery<BriefItem> =>
  visibleItems(scope)
    .where(matching(scope, ref))
    .select([...columnsFor(additional), ...displayedTexts(scope)])
    .compile();

/** Stands in for the key while the query is compiled. No real key holds a NUL. */
const ANY_KEY = "\0";
const readsByKey = new Memory<CompiledQuery<BriefItem>>();

/**
 * Reading one indicator is the commonest query, and building it costs as much as running it. So the compiled query is
 * cached for each view and type.
 */
function queryByKey(scope: Scope, ref: ItemRef, additional: boolean): CompiledQuery<BriefItem> | undefined {
  if (!("value" in ref) || ref.value.keys.length !== 1 || ref.fallback) return undefined;
  const shape = `${viewOf(scope)} ${additional} ${ref.indicatorType.name}`;
  let query = readsByKey.get(scope.store, shape);
  if (!query) {
    query = shownQuery(scope, { ...ref, value: { ...ref.value, keys: [ANY_KEY] } }, additional);
    readsByKey.set(scope.store, shape, query);
  }
  return { ...query, parameters: query.parameters.map((value) => (value === ANY_KEY ? ref.value.keys[0] : value)) };
}

/** With `additional`, it gives a whole `DescribedItem`. */
export async function findShown(scope: Scope, ref: ItemRef, additional = false): Promise<BriefItem> {
  const { db, engine } = unseal(scope);
  const byKey = queryByKey(scope, ref, additional);
  const [item] =
    byKey && db === engine.reads
      ? await engine.readOften(byKey)
      : (await db.executeQuery(byKey ?? shownQuery(scope, ref, additional))).rows;
  if (!item) throw missing(scope, ref);
  return item;
}

export const findDescribed = (scope: Scope, ref: ItemRef) => findShown(scope, ref, true) as Promise<DescribedItem>;

/** A large page is read with only this much of each text, since ten thousand whole ones could fill the memory. */
const TEXT_START = 256;
const SLICE = 500;

const mayBeCut = (text: string | null) => text !== null && text.length >= TEXT_START;

async function* withWholeTexts(scope: Scope, rows: BriefItem[]): AsyncGenerator<BriefItem[]> {
  while (rows.length > 0) {
    const slice = rows.splice(0, SLICE);
    const cut = slice.filter(({ description, source }) => mayBeCut(description) || mayBeCut(source));
    if (cut.length > 0) {
      const among = unseal(scope).engine.among(
        "item.id",
        cut.map(({ id }) => id),
      );
      const texts = await visibleItems(scanning(scope))
        .where(among)
        .select(["item.id", ...displayedTexts(scope)])
        .execute();
      const byId = new Map(texts.map((row) => [row.id, row]));
      // An item that has just gone stays in its page, since a short page would be taken for the last.
      for (const row of cut) Object.assign(row, byId.get(row.id) ?? { description: null, source: null });
    }
    yield slice;
  }
}

/** A page of indicators, whose rows come a slice at a time. With `additional`, each is a whole `DescribedItem`. */
export async function listDescribed(scope: Scope, selection: Selection, listing: Listing, additional = false) {
  const start = sql<string>`substr(value, 1, ${sql.lit(TEXT_START)})`;
  const texts = [
    displayed(scope, DESCRIPTION, start).as("description"),
    displayed(scope, SOURCE, start).as("source"),
  ] as const;
  const { total, rows } = await listColumns(scope, selection, listing, (query) =>
    query.select([...columnsFor(additional), ...texts]),
  );
  return { total, isOneSlice: rows.length <= SLICE, slices: withWholeTexts(scope, rows) };
}

/** The type of a stored or deleted indicator, and the text of each of its slots. */
export function storedValue({ directory }: Pick<Scope, "directory">, item: Pick<ItemRow, "type" | "name" | "fields">) {
  const type = directory.types.stored(item.type);
  const stored = type.slots.length > 1 ? (fieldsOf(item).parts as string[] | undefined) : undefined;
  return { type, parts: partsOf(type, item.name, stored) };
}

/** Creates the indicator, or updates it if the owner holds its value. */
export function createIndicator(scope: CallerScope, draft: IndicatorDraft) {
  return coreWrite(scope, async (tx) => {
    const { id, created } = await applyOne(tx, draft, userSource(scope));
    return { created, item: await findDescribed(tx, { kind: "indicator", id }) };
  });
}

/**
 * Edits an indicator. `draftFor` gets the stored parts of the value, and may add to them. Unlike a create, an edit is
 * not listed among the sources and does not keep the indicator active.
 */
export function updateIndicator(scope: Scope, ref: ItemRef, draftFor: (parts: string[]) => IndicatorDraft) {
  return coreWrite(scope, async (tx) => {
    const item = await findItem(tx, ref);
    const { parts } = storedValue(tx, item);
    const draft = draftFor(parts);
    if (parts.some((part, index) => part && part !== draft.value.parts[index])) {
      throw invalid(`${quote(draft.value.summary)} contradicts the stored ${item.type} ${quote(item.name)}.`);
    }
    const edited = ["verdict", "rating", "confidence", "active", "activeLocked", "privateFlag"] as const;
    note(tx, edited.flatMap((name) => (draft[name] === undefined ? [] : `${name} ${draft[name]}`)).join(", "));
    tx.ledger.mention(item);
    if (isFile(item)) {
      // The edit's claim names only the hash in its path and any that it adds. If it named all of the File's hashes, no
      // undo could split the File again.
      const hashes = hashesInRef(item, ref) | (hashesIn(draft.value.parts) & ~hashesIn(parts));
      draft.value = valueFrom(draft.type, onlyHashes(draft.value.parts, hashes));
    }
    await applyOne(tx, draft);
    return findDescribed(tx, { kind: "indicator", id: item.id });
  });
}

/**
 * The owners in which the caller can see the indicator. It looks in the scope's owner and in all that the caller
 * belongs to.
 */
export async function ownersHolding(scope: CallerScope, ref: ItemRef): Promise<Owner[]> {
  const scopes = new Map([...memberScopes(scope), scope].map((one) => [one.owner.id, one]));
  const owners: Owner[] = [];
  for (const one of scopes.values()) if (await tryItem(one, ref)) owners.push(one.owner);
  if (owners.length === 0) throw missing(scope, ref);
  return owners;
}

/** Every selected indicator as an answer shows it, a chunk at a time. */
export const describedChunks = (scope: Scope, selection: Selection, size: number): AsyncGenerator<DescribedItem[]> =>
  inChunks(selectedItems(scanning(scope), selection).select(described(scope)), size);
