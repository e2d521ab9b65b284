// Loads all that a chunk of drafts can touch, in a handful of statements.
import type { ItemRow, LabelRow, Tables, TagRow } from "../../db/tables.ts";
import type { Draft, LinkTarget } from "../../values/drafts.ts";
import { groupBy } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { canSee } from "../access/read-gate.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { type Entry, survivorOf, XID_KEY, xidKey } from "./entry.ts";
import type { WriteOptions } from "./options.ts";

export interface Keys {
  keyType: string;
  keys: string[];
}

export const keysOf = (target: Exclude<LinkTarget, { groupId: number }>): Keys =>
  "xid" in target
    ? { keyType: XID_KEY, keys: [xidKey(target.xid)] }
    : { keyType: target.type.name, keys: target.value.keys };

export class WorkingSet {
  /** Stored and new, in the order in which they were met. */
  readonly entries: Entry[] = [];
  readonly byId = new Map<number, Entry>();
  /** By folded name. One with the id 0 is new. */
  readonly tags = new Map<string, TagRow>();
  readonly labels = new Map<string, LabelRow>();
  readonly links: [Entry, Entry][] = [];
  readonly #byKey = new Map<string, Map<string, Entry>>();

  constructor(
    readonly tx: CoreTx,
    readonly options: WriteOptions,
  ) {}

  #keysOfType(keyType: string): Map<string, Entry> {
    const known = this.#byKey.get(keyType);
    if (known) return known;
    const fresh = new Map<string, Entry>();
    this.#byKey.set(keyType, fresh);
    return fresh;
  }

  /** The distinct items that have one of the keys, hidden ones included. */
  find({ keyType, keys }: Keys): Entry[] {
    const byKey = this.#keysOfType(keyType);
    const found: Entry[] = [];
    for (const key of keys) {
      const entry = byKey.get(key);
      if (entry && !found.includes(survivorOf(entry))) found.push(survivorOf(entry));
    }
    return found;
  }

  /** What this chunk itself has labelled or made private stays within its reach. */
  isVisible({ stored }: Entry): boolean {
    return !stored || canSee(this.tx, stored.row);
  }

  add(row: ItemRow, { keyType, keys }: Keys): Entry {
    const entry: Entry = { row, keyType, keys: [], tags: [], labels: [], attributes: [], changed: false };
    this.entries.push(entry);
    this.setKeys(entry, keys);
    return entry;
  }

  setKeys(entry: Entry, keys: string[]): void {
    const byKey = this.#keysOfType(entry.keyType);
    for (const key of entry.keys) byKey.delete(key);
    for (const key of keys) byKey.set(key, entry);
    entry.keys = keys;
  }
}

/**
 * The one read that looks past the gate: a value is unique in its owner whoever may see it, so a
 * writer must learn that it is taken. Nothing else of a hidden item leaves the bulk path.
 */
export async function loadItemsByKey(tx: CoreTx, keys: readonly string[], ids: readonly number[] = []) {
  const { db, engine, owner } = tx;
  const matched = await db
    .selectFrom("item_key")
    .select("item_id")
    .where("owner_id", "=", owner.id)
    .where(engine.among("key", keys))
    .execute();
  const itemIds = [...new Set([...matched.map(({ item_id }) => item_id), ...ids])];
  if (itemIds.length === 0) return [];
  const rows = await db.selectFrom("item").selectAll().where(engine.among("id", itemIds)).orderBy("id").execute();
  const keyRows = await db
    .selectFrom("item_key")
    .select(["item_id", "key", "type"])
    .where(engine.among("item_id", itemIds))
    .execute();
  const keysById = groupBy(keyRows, ({ item_id }) => item_id);
  return rows
    .filter((row) => row.owner_id === owner.id)
    .map((row) => {
      const own = keysById.get(row.id) ?? [];
      return { row, keyType: own[0]?.type ?? "", keys: own.map(({ key }) => key) };
    });
}

type OnItem = "item_tag" | "item_label" | "attribute" | "attribute_label" | "attribute_source" | "occurrence";

function rowsOn<T extends OnItem>({ db, engine }: CoreTx, table: T, ids: readonly number[]): Promise<Tables[T][]> {
  if (ids.length === 0) return Promise.resolve([]);
  return db
    .selectFrom(table as OnItem)
    .selectAll()
    .where(engine.among("item_id", ids))
    .execute() as Promise<never>;
}

async function loadTags(set: WorkingSet, drafts: readonly Draft[], ids: number[]): Promise<void> {
  const { db, engine, owner } = set.tx;
  const attached = await rowsOn(set.tx, "item_tag", ids);
  const spellings = new Set<string>();
  for (const { tags = [] } of drafts) for (const name of tags) spellings.add(name);
  const names = [...spellings].map(fold);
  const ownTags = db.selectFrom("tag").selectAll().where("owner_id", "=", owner.id);
  const tagIds = [...new Set(attached.map(({ tag_id }) => tag_id))];
  const named = names.length > 0 ? await ownTags.where(engine.among("name_key", names)).execute() : [];
  const inUse = tagIds.length > 0 ? await ownTags.where(engine.among("id", tagIds)).execute() : [];
  const byId = new Map([...named, ...inUse].map((tag) => [tag.id, tag]));
  for (const tag of byId.values()) set.tags.set(tag.name_key, tag);
  for (const { item_id, tag_id, source_id } of attached) {
    const target = byId.get(tag_id);
    if (target) set.byId.get(item_id)?.tags.push({ target, sourceId: source_id });
  }
}

async function loadLabelsAndAttributes(set: WorkingSet, drafts: readonly Draft[], ids: number[]): Promise<void> {
  const { tx } = set;
  if (ids.length > 0 || drafts.some((draft) => draft.labels?.length || draft.attributes?.length)) {
    const labels = await tx.db.selectFrom("label").selectAll().where("owner_id", "=", tx.owner.id).execute();
    for (const label of labels) set.labels.set(label.name_key, label);
  }
  const labelsById = new Map([...set.labels.values()].map((label) => [label.id, label]));
  for (const { item_id, label_id, source_id } of await rowsOn(tx, "item_label", ids)) {
    const target = labelsById.get(label_id);
    if (target) set.byId.get(item_id)?.labels.push({ target, sourceId: source_id });
  }
  const labels = groupBy(await rowsOn(tx, "attribute_label", ids), ({ attribute_id }) => attribute_id);
  const sources = groupBy(await rowsOn(tx, "attribute_source", ids), ({ attribute_id }) => attribute_id);
  for (const stored of (await rowsOn(tx, "attribute", ids)).sort((a, b) => a.id - b.id)) {
    set.byId.get(stored.item_id)?.attributes.push({
      row: { ...stored },
      stored,
      labels: (labels.get(stored.id) ?? []).flatMap(({ label_id }) => labelsById.get(label_id) ?? []),
      sources: (sources.get(stored.id) ?? []).map(({ source_id }) => source_id),
    });
  }
}

async function loadClaims(set: WorkingSet, ids: number[]): Promise<void> {
  const { tx, options } = set;
  if (!options.source || ids.length === 0) return;
  const claims = await tx.db
    .selectFrom("claim")
    .selectAll()
    .where(tx.engine.among("item_id", ids))
    .where("source_id", "=", options.source.id)
    .execute();
  for (const claim of claims)
    Object.assign(set.byId.get(claim.item_id) ?? {}, { claim: { ...claim }, storedClaim: claim });
}

export async function loadWorkingSet(tx: CoreTx, drafts: readonly Draft[], options: WriteOptions): Promise<WorkingSet> {
  const set = new WorkingSet(tx, options);
  const keys: string[] = [];
  const groupIds: number[] = [];
  for (const draft of drafts) {
    keys.push(...keysOf(draft).keys);
    for (const link of draft.links ?? []) {
      if ("groupId" in link) groupIds.push(link.groupId);
      else keys.push(...keysOf(link).keys);
    }
  }
  for (const item of await loadItemsByKey(tx, keys, groupIds)) set.byId.set(item.row.id, set.add(item.row, item));

  // An item that is only linked to needs nothing more.
  const written = set.byId.size === 0 ? [] : drafts.flatMap((draft) => set.find(keysOf(draft)));
  const ids = [...new Set(written.map(({ row }) => row.id))];
  await loadTags(set, drafts, ids);
  await loadLabelsAndAttributes(set, drafts, ids);
  await loadClaims(set, ids);
  if (drafts.some((draft) => draft.kind === "indicator" && draft.occurrences?.length)) {
    for (const [id, occurrences] of groupBy(await rowsOn(tx, "occurrence", ids), ({ item_id }) => item_id)) {
      Object.assign(set.byId.get(id) ?? {}, { occurrences });
    }
  }
  for (const entry of set.entries) {
    const { row, keys, tags, labels, attributes } = entry;
    const storedAttributes = attributes.map((attribute) => ({ ...attribute, sources: [...attribute.sources] }));
    entry.stored = { row: { ...row }, keys, tags: [...tags], labels: [...labels], attributes: storedAttributes };
  }
  return set;
}
