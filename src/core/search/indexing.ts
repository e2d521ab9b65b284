// Brings the index up to date with the items that are due. It reads past the gate, and returns nothing of what it reads
// except a file for the server to read.
import { setImmediate as nextTurn } from "node:timers/promises";
import { sql } from "kysely";
import type { IndexedEntry } from "../../db/full-text.ts";
import { insertRows, type Writer } from "../../db/rows.ts";
import type { SearchDueRow, Tables } from "../../db/tables.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { fieldsOf, groupBy } from "../../values/items.ts";
import { SECOND } from "../../values/time.ts";
import type { Actor } from "../access/scope.ts";
import { administer } from "../access/write-gate.ts";
import { blobSource, findBlob } from "../storage/blobs.ts";
import { engineOf, unseal } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import { inTurn } from "../storage/turns.ts";
import { markAllDue, newVersion } from "./due.ts";
import { entriesOf } from "./entries.ts";
import { FILE, textsOf } from "./texts.ts";

/** A step ends at either limit, since other writes wait while it commits. */
const [STEP_ITEMS, STEP_BYTES] = [1000, 1_000_000];

export async function ownersWithDueText(store: Store): Promise<number[]> {
  const rows = await sql<{ id: number }>`select id from owner
    where (select 1 from search_due where owner_id = owner.id limit 1) is not null`.execute(engineOf(store).reads);
  return rows.rows.map(({ id }) => id);
}

/** The newest changes come first, so that a rebuild does not hold up what somebody has just written. */
const dueIn = ({ db }: Writer, ownerId: number, needsFile: 0 | 1) =>
  db
    .selectFrom("search_due")
    .where("search_due.owner_id", "=", ownerId)
    .where("needs_file", "=", needsFile)
    .orderBy("search_due.changed_at", "desc");

/** As many due items as make one step. Their sizes are read first, since one item may hold megabytes. */
async function nextStep(reader: Writer, ownerId: number): Promise<SearchDueRow[]> {
  const size = sql<number>`coalesce((select octet_length(fields) from item where id = search_due.item_id), 0)
    + coalesce((select sum(octet_length(value)) from attribute where item_id = search_due.item_id), 0)
    + coalesce((select octet_length(content) from search_file where item_id = search_due.item_id), 0)`;
  const rows = await dueIn(reader, ownerId, 0).selectAll().select(size.as("size")).limit(STEP_ITEMS).execute();
  let bytes = 0;
  return rows.filter((row) => {
    const fits = bytes < STEP_BYTES;
    bytes += row.size;
    return fits;
  });
}

async function loadStep(reader: Writer, ownerId: number) {
  const { engine, db } = reader;
  const due = await nextStep(reader, ownerId);
  const ids = due.map(({ item_id }) => item_id);
  if (ids.length === 0) return undefined;
  const items = await db.selectFrom("item").selectAll().where(engine.among("id", ids)).orderBy("id").execute();
  const attributes = await db.selectFrom("attribute").selectAll().where(engine.among("item_id", ids)).execute();
  const files = await db
    .selectFrom("blob")
    .leftJoin("search_file", (join) =>
      join.onRef("search_file.item_id", "=", "blob.item_id").onRef("blob_id", "=", "id"),
    )
    .select(["blob.item_id", "content"])
    .where(engine.among("blob.item_id", ids))
    .execute();
  return {
    due,
    items,
    attributes: groupBy(attributes, ({ item_id }) => item_id),
    /** Null for a file that has not been read. */
    files: new Map(files.map(({ item_id, content }) => [item_id, content])),
  };
}

/** The owner's lock keeps writes out. The index is nobody's data, so this takes no stamp and leaves no audit row. */
function underLock(store: Store, ownerId: number, work: (writer: Writer) => Promise<void>): Promise<void> {
  const engine = engineOf(store);
  return engine.transaction(async (db) => {
    await sql`update owner set last_write = last_write where id = ${ownerId}`.execute(db);
    await work({ engine, db });
  });
}

/** Those that have not changed again. They are in rising order, which FTS5 writes far more quickly. */
async function unchangedIds({ engine, db }: Writer, due: readonly SearchDueRow[]): Promise<number[]> {
  const versions = new Map(due.map(({ item_id, version }) => [item_id, version]));
  const rows = await db
    .selectFrom("search_due")
    .selectAll()
    .where(engine.among("item_id", [...versions.keys()]))
    .orderBy("item_id")
    .execute();
  return rows.filter(({ item_id, version }) => versions.get(item_id) === version).map(({ item_id }) => item_id);
}

async function indexStep(store: Store, ownerId: number): Promise<boolean> {
  const engine = engineOf(store);
  const step = await engine.snapshot((db) => loadStep({ engine, db }, ownerId));
  if (!step) return false;
  const { due, items, attributes, files } = step;
  const entries = new Map<number, IndexedEntry[]>();
  for (const item of items) {
    const file = { place: FILE, text: files.get(item.id) ?? "", level: 0 };
    entries.set(item.id, await entriesOf(item, [...textsOf(item, attributes.get(item.id)), file]));
    if (entries.size % 50 === 0) await nextTurn();
  }
  await underLock(store, ownerId, async ({ db }) => {
    const ids = await unchangedIds({ engine, db }, due);
    await db.deleteFrom("search_entry").where(engine.among("item_id", ids)).execute();
    await engine.fullText.add(
      db,
      ids.flatMap((id) => entries.get(id) ?? []),
    );
    const [unread, done] = [ids.filter((id) => files.get(id) === null), ids.filter((id) => files.get(id) !== null)];
    await db.updateTable("search_due").set({ needs_file: 1 }).where(engine.among("item_id", unread)).execute();
    await db.deleteFrom("search_due").where(engine.among("item_id", done)).execute();
  });
  return true;
}

/** Indexes some of the owner's due items, without the files that have not been read. False if none was due. */
export const indexSomeItems = (store: Store, ownerId: number) =>
  inTurn(store, `index items ${ownerId}`, () => indexStep(store, ownerId));

export type FileReader = (source: ByteSource, fileName: string) => Promise<string>;

/** Reads files until a step is full or has taken a second. */
async function readFiles(store: Store, due: readonly SearchDueRow[], read: FileReader) {
  const db = engineOf(store).reads;
  const [files, deadline]: [Tables["search_file"][], number] = [[], Date.now() + SECOND];
  let length = 0;
  for (const { item_id } of due) {
    const item = await db.selectFrom("item").select("fields").where("id", "=", item_id).executeTakeFirst();
    const blob = await findBlob(db, { item_id });
    const content = item && blob ? await read(blobSource(store, blob), String(fieldsOf(item).fileName ?? "")) : "";
    files.push({ item_id, blob_id: blob?.id ?? 0, content });
    length += content.length;
    if (length >= STEP_BYTES || Date.now() > deadline) break;
  }
  return files;
}

async function readStep(store: Store, ownerId: number, read: FileReader): Promise<boolean> {
  const engine = engineOf(store);
  const due = await dueIn({ engine, db: engine.reads }, ownerId, 1).selectAll().limit(STEP_ITEMS).execute();
  if (due.length === 0) return false;
  const files = await readFiles(store, due, read);
  const isRead = engine.among(
    "item_id",
    files.map(({ item_id }) => item_id),
  );
  await underLock(store, ownerId, async (writer) => {
    const { db } = writer;
    // A text is kept even if its item has changed meanwhile, as long as it has the same file.
    const blobs = new Set((await db.selectFrom("blob").select("id").where(isRead).execute()).map(({ id }) => id));
    await db.deleteFrom("search_file").where(isRead).execute();
    await insertRows(
      writer,
      "search_file",
      files.filter(({ blob_id }) => blobs.has(blob_id)),
    );
    await db.updateTable("search_due").set({ needs_file: 0, version: newVersion() }).where(isRead).execute();
  });
  return true;
}

/** Reads some of the owner's files that are due, and makes their items due again. False if none was due. */
export const readSomeFiles = (store: Store, ownerId: number, read: FileReader) =>
  inTurn(store, `read files ${ownerId}`, () => readStep(store, ownerId, read));

/** Has all of the index made anew, in the background. Returns the number of items that are then due. */
export const rebuildIndex = (actor: Actor) =>
  administer(actor, async (tx) => {
    const { db } = unseal(tx);
    await markAllDue(unseal(tx));
    const due = await db.selectFrom("search_due").select(sql<number>`count(*)`.as("count")).executeTakeFirstOrThrow();
    return due.count;
  });
