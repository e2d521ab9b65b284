import { note, noteChanges, type Scope, systemScope, type Tx, write } from "../../core/access/index.ts";
import { reviseAlertSubject } from "../../core/alerts/index.ts";
import { filterConditions, indicatorFilters } from "../../core/query/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { digestOf, newId, randomToken, tables } from "../../core/storage/index.ts";
import { networkOwner, requireNetwork } from "../../core/traffic/index.ts";
import type { BlockListRow } from "../../db/tables.ts";
import { expresses, type ListFormatName, listFormats } from "../../formats/block-lists/index.ts";
import { type Clearance, clearanceAt, levelOf } from "../../values/access.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import { trySummary } from "../../values/indicators/indicator-value.ts";
import { recognise } from "../../values/indicators/recognise.ts";
import { option } from "../../values/options.ts";
import { fold, quote, sameName } from "../../values/text.ts";
import { builtInWarningList } from "../../values/warnings/built-in.ts";

export interface ListDefinition {
  types: string[];
  /** As the `filters` of a listing, or "". */
  filters: string;
  /** An indicator needs one of them, if there are any. */
  tags: string[];
  format: ListFormatName;
  /** 0 sets no limit. */
  max: number;
  /** A block that overlaps a warning list is listed without that part. */
  carve: boolean;
  /** The names of the warning lists that do not apply. */
  ignoreWarnings: string[];
  /** The values to which no warning list applies, in their stored spelling. */
  allowed: string[];
  /** The list is also a TAXII collection. */
  taxii: boolean;
  /** That collection also has the groups and relationships around the indicators. */
  withContext: boolean;
  /** A value that is new to the list, and would cut off more clients than this, waits for approval. */
  holdAbove: number | false;
  /** The organization whose clients those are. */
  holdFor?: number;
  /** The values that need not wait, in their stored spelling. */
  approved: string[];
}

/** A stored definition lacks the settings that a later release added. */
const DEFAULTS: ListDefinition = {
  ...{ types: [], filters: "", tags: [], format: "plain", max: 0 },
  ...{ carve: false, ignoreWarnings: [], allowed: [], taxii: false, withContext: false },
  ...{ holdAbove: false, approved: [] },
};

export type BlockList = Omit<BlockListRow, "definition"> & ListDefinition;

export type ListChanges = Partial<ListDefinition> & { name?: string; clearance?: Clearance };

export const fromRow = ({ definition, ...row }: BlockListRow): BlockList => ({
  ...row,
  ...DEFAULTS,
  ...JSON.parse(definition),
});

export function toRow(list: BlockList): BlockListRow {
  const {
    types,
    filters,
    tags,
    format,
    max,
    carve,
    ignoreWarnings,
    allowed,
    taxii,
    withContext,
    holdAbove,
    holdFor,
    approved,
    ...row
  } = list;
  const definition: ListDefinition = {
    types,
    filters,
    tags,
    format,
    max,
    carve,
    ignoreWarnings,
    allowed,
    taxii,
    withContext,
    holdAbove,
    holdFor,
    approved,
  };
  return { ...row, definition: JSON.stringify(definition) };
}

const ownersLists = (scope: Scope) =>
  tables(scope).selectFrom("block_list").selectAll().where("owner_id", "=", scope.owner.id);
const rowNamed = (scope: Scope, name: string) =>
  ownersLists(scope).where("name_key", "=", fold(name)).executeTakeFirst();

export const allLists = async (scope: Scope) => (await ownersLists(scope).orderBy("name_key").execute()).map(fromRow);

export async function findList(scope: Scope, name: string): Promise<BlockList> {
  const row = await rowNamed(scope, name);
  if (row) return fromRow(row);
  throw notFound(`no block list ${quote(name)} in ${quote(scope.owner.name)}.`);
}

/** The list as it is stored now. */
export async function reloadList(scope: Scope, { id, name }: BlockList): Promise<BlockList> {
  const row = await ownersLists(scope).where("id", "=", id).executeTakeFirst();
  if (row) return fromRow(row);
  throw notFound(`The block list ${quote(name)} has been removed.`);
}

function newToken({ store }: Scope) {
  const token = randomToken(24);
  return { token_hash: digestOf(token), token: store.secrets.seal(token) };
}

/** One who is cleared for less must not learn the list's size, nor what it selects by. */
export const isClearedFor = (scope: Scope, list: BlockList) => scope.clearance >= list.level;

/** Whoever has the token reads with the list's clearance, so only an admin with as much gets it. */
export const tokenOf = (scope: Scope, list: BlockList) =>
  scope.role === "admin" && isClearedFor(scope, list) ? scope.store.secrets.open(list.token) : undefined;

/** The list that a token opens, and a scope in its owner. */
export async function listWithToken(store: Store, token: string): Promise<{ scope: Scope; list: BlockList }> {
  const row = await tables(store)
    .selectFrom("block_list")
    .selectAll()
    .where("token_hash", "=", digestOf(token))
    .executeTakeFirst();
  const directory = await store.directory();
  const owner = row && directory.owners.get(row.owner_id);
  if (!row || !owner) throw notFound("no block list has this address. It may have been replaced or removed.");
  return { scope: systemScope(store, directory, owner, "Fetch a block list"), list: fromRow(row) };
}

export function requireClearance(scope: Scope, list: BlockList): void {
  if (isClearedFor(scope, list)) return;
  const [needed, held] = [clearanceAt(list.level), clearanceAt(scope.clearance)];
  throw new Refusal("roleTooLow", `This list has the clearance ${needed}, and you need as much. Yours is ${held}.`);
}

/** The names as the warning lists spell them. One that the list ignores already may have been removed since. */
async function warningListsNamed(scope: Scope, old: BlockList, names: readonly string[]): Promise<string[]> {
  const stored = await tables(scope).selectFrom("warning_list").select("name").execute();
  const known = [builtInWarningList.name, ...stored.map(({ name }) => name), ...old.ignoreWarnings];
  const spelled = names.map((name) => {
    const found = known.find((one) => sameName(one, name));
    if (!found) throw invalid(`There is no warning list ${quote(name)} to ignore.`);
    return found;
  });
  return [...new Set(spelled)];
}

/** Applies the changes, and refuses a list that could not be built. */
export async function revised(
  scope: Scope,
  old: BlockList,
  { clearance, ...changes }: ListChanges,
): Promise<BlockList> {
  const list = { ...old, ...changes, level: clearance ? levelOf(clearance) : old.level };
  requireClearance(scope, list);
  if (changes.withContext && !list.taxii) {
    throw invalid(`Only a TAXII collection has context, so ${option("withContext")} needs ${option("taxii")}.`);
  }
  list.withContext &&= list.taxii;
  // By trying one limit after another, anybody could count the clients of a value.
  if (list.holdAbove !== false && list.holdAbove !== old.holdAbove) {
    list.holdFor = requireNetwork(scope, networkOwner(scope)).owner.id;
  }
  const holder = await rowNamed(scope, list.name);
  if (holder && holder.id !== list.id) {
    throw invalid(`The name ${quote(holder.name)} is taken by another block list.`);
  }
  // A custom type that the list names may have been removed since.
  const names = changes.types ?? old.types.filter((name) => scope.directory.types.find(name));
  const types = [...new Set(names.map((name) => scope.directory.types.named(name)))];
  if (types.length === 0) throw invalid("types must name at least one indicator type, such as Address.");
  if (!types.some((type) => expresses(list.format, type))) {
    const possible = [...listFormats[list.format].types.keys()].map(({ name }) => name).join(", ");
    throw invalid(`The format ${list.format} can hold none of the list's types. It holds: ${possible}.`);
  }
  await filterConditions(scope, indicatorFilters(types), { filters: [list.filters] });
  const ignoreWarnings = await warningListsNamed(scope, old, list.ignoreWarnings);
  return { ...list, name_key: fold(list.name), types: types.map(({ name }) => name), ignoreWarnings };
}

export function addList(scope: Scope, settings: ListChanges & { name: string }): Promise<BlockList> {
  async function add(tx: Tx) {
    const blank: BlockList = {
      ...{ id: await newId(tx), owner_id: tx.owner.id, name: "", name_key: "", created_at: tx.now, changed_at: tx.now },
      ...DEFAULTS,
      level: Math.min(levelOf("amber"), tx.clearance),
      ...newToken(tx),
    };
    const list = await revised(tx, blank, settings);
    note(tx, list.name);
    await tables(tx).insertInto("block_list").values(toRow(list)).execute();
    return list;
  }
  return write(scope, add, "admin");
}

function withList<T>(scope: Scope, name: string, work: (tx: Tx, list: BlockList) => Promise<T>): Promise<T> {
  async function findAndWork(tx: Tx) {
    const list = await findList(tx, name);
    requireClearance(tx, list);
    note(tx, list.name);
    return work(tx, list);
  }
  return write(scope, findAndWork, "admin");
}

async function save(tx: Tx, list: BlockList): Promise<BlockList> {
  await tables(tx).updateTable("block_list").set(toRow(list)).where("id", "=", list.id).execute();
  return list;
}

export const changeList = (scope: Scope, name: string, changes: ListChanges) =>
  withList(scope, name, async (tx, list) => {
    note(tx, changes.name ?? list.name);
    const changed = await revised(tx, list, changes);
    const settingsOf = (one: BlockList) => ({
      ...one,
      name_key: undefined,
      level: undefined,
      holdFor: undefined,
      clearance: clearanceAt(one.level),
    });
    noteChanges(tx, changed.name, settingsOf(list), settingsOf(changed), Math.max(list.level, changed.level));
    await reviseAlertSubject(tx, "held", list.name, changed.name, changed.level);
    return save(tx, { ...changed, changed_at: tx.now });
  });

const MOST_WAIVED = 10_000;

/** The value in the spelling in which one of the list's types would store it. */
function storedSpelling({ directory }: Scope, list: BlockList, text: string): string {
  const types = list.types.flatMap((name) => directory.types.find(name) ?? []);
  const recognised = recognise(text);
  const value =
    recognised && types.includes(recognised.type)
      ? recognised.value
      : types.map((type) => trySummary(type, text)).find(Boolean);
  if (value) return value.summary;
  throw invalid(`${quote(text)} is not a value of any of the list's types, which are: ${list.types.join(", ")}.`);
}

/** `allowed` values are listed although they are on a warning list, and `approved` ones although they would be held. */
export type Waiver = "allowed" | "approved";

const TOO_MANY: Record<Waiver, string> = {
  allowed: `A list can allow ${MOST_WAIVED} values at most. Let it ignore the warning list instead.`,
  approved: `A list can have ${MOST_WAIVED} approved values at most. Raise its ${option("holdAbove")} instead.`,
};

export const addWaiver = (scope: Scope, name: string, waiver: Waiver, text: string) =>
  withList(scope, name, (tx, list) => {
    if (waiver === "approved" && list.holdAbove === false) {
      throw invalid(`${quote(list.name)} has no ${option("holdAbove")}, so nothing on it waits for approval.`);
    }
    const values = [...new Set([...list[waiver], storedSpelling(tx, list, text)])];
    if (values.length > MOST_WAIVED) throw invalid(TOO_MANY[waiver]);
    note(tx, `${list.name}: ${text}`, list.level);
    return save(tx, { ...list, [waiver]: values, changed_at: tx.now });
  });

export const removeWaiver = (scope: Scope, name: string, waiver: Waiver, text: string) =>
  withList(scope, name, (tx, list) => {
    const value = list[waiver].includes(text) ? text : storedSpelling(tx, list, text);
    if (!list[waiver].includes(value)) throw notFound(`${quote(value)} is not ${waiver} on ${quote(list.name)}.`);
    note(tx, `${list.name}: ${value}`, list.level);
    return save(tx, { ...list, [waiver]: list[waiver].filter((one) => one !== value), changed_at: tx.now });
  });

/** Gives the list a new address. The old one stops working at once. */
export const rotateList = (scope: Scope, name: string) =>
  withList(scope, name, (tx, list) => save(tx, { ...list, ...newToken(tx) }));

export const removeList = (scope: Scope, name: string) =>
  withList(scope, name, (tx, { id }) => tables(tx).deleteFrom("block_list").where("id", "=", id).execute());

export const PULL_PATH = "/pull";
