// Loads items with their claims, in a handful of statements however many there are. This looks past the read gate:
// a value is unique in its owner whoever may see it, so a writer must learn that it is taken.

import { manyRows } from "../../../db/many-rows.ts";
import { together, type Writer } from "../../../db/rows.ts";
import type { ItemRow, LabelRow, Tables, TagRow } from "../../../db/tables.ts";
import { File } from "../../../values/indicators/indicator-types.ts";
import { partsOf } from "../../../values/indicators/indicator-value.ts";
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { visibleTags } from "../../access/read-gate.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { type Entry, isFile, NOTHING_SHOWN, type Shown } from "../entry.ts";
import type { Claim, Speaker } from "../rules/claim.ts";
import { deriveItem } from "../rules/derive.ts";
import { hashesIn } from "../rules/hashes.ts";
import { OwnerFacts, type WorkingSet } from "../working-set.ts";
import { readClaims } from "./stored.ts";

/** The hashes that a File has, or 0 for any other item. */
export const hashesOfItem = (row: Pick<ItemRow, "kind" | "type" | "name">) =>
  isFile(row) ? hashesIn(partsOf(File, row.name)) : 0;

type OnItem =
  | "claim"
  | "item_key"
  | "item_tag"
  | "item_label"
  | "attribute"
  | "attribute_label"
  | "occurrence"
  | "file_piece"
  | "group_piece";

const NO_ROWS: never[] = [];

async function rowsOn<T extends OnItem>({ db, engine }: Writer, table: T, ids: readonly number[]) {
  if (ids.length === 0) return new Map<number, Tables[T][]>();
  const query = db
    .selectFrom(table as OnItem)
    .selectAll()
    .where(engine.among("item_id", ids))
    .$call(manyRows);
  return groupBy((await query.execute()) as unknown as Tables[T][], ({ item_id }) => item_id);
}

/** Adds the rows of `table` that the groups refer to, and that `known` still lacks. */
async function learn<T extends "tag" | "source", Row>(
  { db, engine }: Writer,
  table: T,
  known: Map<number, Tables[T]>,
  groups: Map<number, Row[]>,
  idIn: (row: Row) => number,
): Promise<void> {
  const lacking = new Set<number>();
  for (const rows of groups.values()) for (const row of rows) if (!known.has(idIn(row))) lacking.add(idIn(row));
  if (lacking.size === 0) return;
  const query = db
    .selectFrom(table as "tag")
    .selectAll()
    .where(engine.among("id", [...lacking]));
  for (const row of await query.execute()) known.set(row.id, row as Tables[T]);
}

/** The things that the rows name. `flatMap` would take several times as long. */
function named<Row, T>(rows: readonly Row[] | undefined, find: (row: Row) => T | undefined): T[] {
  return rows ? rows.map(find).filter((thing) => thing !== undefined) : NO_ROWS;
}

export interface Loaded {
  claimRows: Tables["claim"][];
  claims: Claim[];
  shown: Shown;
}

/** The claims and the shown rows of each item, by its id. `labels` are all of the owner's. */
export async function loadClaims(
  reader: Writer,
  items: readonly ItemRow[],
  labels: Iterable<LabelRow>,
  { tag: tagsById, source: sources } = new OwnerFacts().byId,
): Promise<Map<number, Loaded>> {
  const ids = items.map(({ id }) => id);
  const fileIds = items.filter(isFile).map(({ id }) => id);
  const [claims, tagged, labelled, attributes, marked, occurrences] = await together([
    rowsOn(reader, "claim", ids),
    rowsOn(reader, "item_tag", ids),
    rowsOn(reader, "item_label", ids),
    rowsOn(reader, "attribute", ids),
    rowsOn(reader, "attribute_label", ids),
    rowsOn(reader, "occurrence", fileIds),
  ]);
  await learn(reader, "tag", tagsById, tagged, ({ tag_id }) => tag_id);
  await learn(reader, "source", sources, claims, ({ source_id }) => source_id);
  const speakers = new Map<number, Speaker>();
  for (const { id, kind, series } of sources.values()) speakers.set(id, { id, kind, series: series ?? undefined });
  const labelsById = new Map([...labels].map((label) => [label.id, label]));
  const tagOf = ({ tag_id }: Tables["item_tag"]) => tagsById.get(tag_id);
  const labelOf = ({ label_id }: { label_id: number }) => labelsById.get(label_id);
  const byId = (one: { id: number }, other: { id: number }) => one.id - other.id;
  const bySource = (one: Tables["claim"], other: Tables["claim"]) =>
    one.source_id - other.source_id || one.part - other.part;

  const loaded = new Map<number, Loaded>();
  for (const item of items) {
    const marks = marked.has(item.id) ? groupBy(marked.get(item.id) ?? [], (mark) => mark.attribute_id) : undefined;
    const shown: Shown = {
      tags: named(tagged.get(item.id), tagOf),
      labels: named(labelled.get(item.id), labelOf),
      attributes: named(attributes.get(item.id)?.sort(byId), (row) => ({
        row,
        labels: named(marks?.get(row.id), labelOf),
      })),
      occurrences: occurrences.get(item.id)?.sort(byId) ?? NO_ROWS,
    };
    const claimRows = claims.get(item.id)?.sort(bySource) ?? NO_ROWS;
    const read = readClaims(claimRows, item, shown, hashesOfItem(item), { speakers, labelsById });
    loaded.set(item.id, { claimRows, shown, claims: read });
  }
  return loaded;
}

export const labelsOfOwner = ({ db }: Writer, ownerId: number) =>
  db.selectFrom("label").selectAll().where("owner_id", "=", ownerId).execute();

export async function lifetimesOfOwner({ db }: Writer, ownerId: number): Promise<Map<string, number>> {
  const rows = await db.selectFrom("ageing").selectAll().where("owner_id", "=", ownerId).execute();
  return new Map(rows.map(({ type, lifetime }) => [type, lifetime]));
}

/** Which of the owner's items have these keys. */
export async function storedKeys({ db, engine, owner }: CoreTx, keys: readonly string[]) {
  if (keys.length === 0) return [];
  const ofOwner = db.selectFrom("item_key").select(["key", "item_id"]).where("owner_id", "=", owner.id);
  return ofOwner.where(engine.among("key", keys)).$call(manyRows).execute();
}

/** Adds the owner's items that have one of the keys or ids to the set, without their claims. */
export async function loadItems(set: WorkingSet, keys: readonly string[], ids: readonly number[]): Promise<void> {
  const { db, engine, owner } = set.tx;
  const matched = await storedKeys(set.tx, keys);
  const wanted = [...new Set([...matched.map(({ item_id }) => item_id), ...ids])].filter((id) => !set.byId.has(id));
  if (wanted.length === 0) return;
  const [rows, keysById] = await together([
    db.selectFrom("item").selectAll().where(engine.among("id", wanted)).orderBy("id").$call(manyRows).execute(),
    rowsOn(set.tx, "item_key", wanted),
  ]);
  const joined = rows.filter(({ id, kind }) => kind === "group" && (keysById.get(id)?.length ?? 0) > 1);
  const piecesById = await rowsOn(
    set.tx,
    "group_piece",
    joined.map(({ id }) => id),
  );
  for (const row of rows.filter(({ owner_id }) => owner_id === owner.id)) {
    const own = keysById.get(row.id) ?? [];
    const entry: Entry = set.add({ ...row }, { keyType: own[0]?.type ?? "", keys: own.map(({ key }) => key) });
    entry.claims = undefined;
    if (row.kind === "group") entry.groupPieces = piecesById.get(row.id)?.sort((one, other) => one.slot - other.slot);
    entry.stored = { row, keys: entry.keys, claims: [], shown: NOTHING_SHOWN, pieces: [] };
    set.byId.set(row.id, entry);
  }
}

/** A feed or a script may go on naming a group by the id that it had before it became part of another. */
export async function loadMergedAway(set: WorkingSet, groupIds: readonly number[]): Promise<void> {
  const absent = [...new Set(groupIds)].filter((id) => !set.byId.has(id));
  if (absent.length === 0) return;
  const pieces = await set.tx.db
    .selectFrom("group_piece")
    .selectAll()
    .where(set.tx.engine.among("piece_id", absent))
    .execute();
  await loadItems(
    set,
    [],
    pieces.map(({ item_id }) => item_id),
  );
  for (const { item_id, piece_id } of pieces) {
    const holder = set.byId.get(item_id);
    if (holder) set.byId.set(piece_id, holder);
  }
}

async function readLabels({ tx, labels }: WorkingSet): Promise<void> {
  for (const label of await labelsOfOwner(tx, tx.owner.id)) labels.set(label.name_key, label);
}

/** Loads the claims of these entries, and what deriving needs to know of the owner. */
export async function openEntries(set: WorkingSet, entries: readonly Entry[], needsLabels = false): Promise<void> {
  const { tx, options, facts } = set;
  const closed = [...new Set(entries)].filter(({ claims }) => !claims);
  if (needsLabels || closed.length > 0) {
    facts.labelsRead ??= readLabels(set);
    await facts.labelsRead;
  }
  const rows = closed.map(({ row }) => row);
  const fileIds = rows.filter(isFile).map(({ id }) => id);
  const [loaded, pieces] = await together([
    loadClaims(tx, rows, set.labels.values(), facts.byId),
    rowsOn(tx, "file_piece", fileIds),
  ]);
  let isFed = false;
  let mayAge = options.source !== undefined && options.source.kind !== "user";
  for (const entry of closed) {
    const [one, { stored }] = [loaded.get(entry.row.id), entry];
    if (!one || !stored) continue;
    stored.claims = one.claimRows;
    entry.claims = one.claims;
    entry.shown = stored.shown = one.shown;
    entry.pieces = stored.pieces = pieces.get(entry.row.id) ?? NO_ROWS;
    if (entry.row.kind === "group") stored.content = deriveItem(one.claims).fields?.fileText;
    // The tags of a hidden item are left to `loadTags`, which keeps their spelling from the writer.
    for (const tag of set.isVisible(entry) ? one.shown.tags : [])
      if (!set.tags.has(tag.name_key)) set.tags.set(tag.name_key, tag);
    mayAge ||= one.claims.some(({ speaker }) => speaker.kind !== "user");
    isFed ||= one.claims.some(({ speaker }) => speaker.kind === "feed");
  }
  if (mayAge) facts.lifetimes ??= await lifetimesOfOwner(tx, tx.owner.id);
  if (isFed) facts.awaitedRuns ??= await awaitedRuns(set);
}

/** A feed's `next_run_at` moves on only when a run has ended. */
async function awaitedRuns({ tx }: WorkingSet): Promise<Map<number, number>> {
  const feeds = tx.db.selectFrom("feed").select(["id", "next_run_at"]).where("owner_id", "=", tx.owner.id);
  const due = await feeds.where("paused", "=", 0).where("next_run_at", "<=", tx.now).execute();
  return new Map(due.map(({ id, next_run_at }) => [id, next_run_at]));
}

/** A tag that only hidden items carry takes the writer's spelling, since its own would give those items away. */
async function respellHidden({ tx }: WorkingSet, misspelt: Map<TagRow, string>): Promise<void> {
  const ids = [...misspelt.keys()].map(({ id }) => id);
  const visible = new Set(
    (await visibleTags(tx).where(tx.engine.among("tag.id", ids)).select("id").execute()).map(({ id }) => id),
  );
  for (const [tag, name] of misspelt) {
    if (visible.has(tag.id)) continue;
    tag.name = name;
    await tx.db.updateTable("tag").set({ name }).where("id", "=", tag.id).execute();
  }
}

/** Loads the stored tags that the changed claims name. */
export async function loadTags(set: WorkingSet): Promise<void> {
  const { db, engine, owner } = set.tx;
  const spellings = new Set<string>();
  for (const { claims, revised } of set.claimed) {
    for (const { said } of revised ? claims : []) for (const name of said.tags ?? []) spellings.add(name);
  }
  const wanted = new Map([...spellings].reverse().map((name) => [fold(name), name]));
  for (const key of wanted.keys()) if (set.tags.has(key)) wanted.delete(key);
  if (wanted.size === 0) return;
  const tags = await db
    .selectFrom("tag")
    .selectAll()
    .where("owner_id", "=", owner.id)
    .where(engine.among("name_key", [...wanted.keys()]))
    .execute();
  for (const tag of tags) set.tags.set(tag.name_key, tag);
  const misspelt = tags.filter(({ name, name_key }) => wanted.get(name_key) !== name);
  if (misspelt.length > 0)
    await respellHidden(set, new Map(misspelt.map((tag) => [tag, wanted.get(tag.name_key) ?? tag.name])));
}
