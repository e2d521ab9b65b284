// The memory is one sorted sequence of values, cut into pages of about a kilobyte and a half.
import { type SqlBool, sql } from "kysely";
import type { Writer } from "../../db/rows.ts";
import type { TrafficPageRow } from "../../db/tables.ts";
import { slicesOf } from "../../values/items.ts";
import type { Contacts } from "../../values/traffic/contacts.ts";
import { Packer, Unpacker } from "../../values/traffic/packing.ts";

/** PostgreSQL moves a row of over 2,000 bytes out of its table, and SQLite fits several of these into one of its pages. */
const PAGE_BYTES = 1300;
const ROWS_IN_STATEMENT = 100;

/** A value's contacts stay packed unless they are needed. */
export interface Entry {
  key: string;
  packed: Buffer;
  /** In seconds. None of its clients was last seen before this. */
  oldest: number;
}

export const entryOf = (key: string, contacts: Contacts): Entry => ({
  key,
  packed: new Packer().contacts(contacts).packed,
  oldest: contacts.oldest,
});

export const contactsOf = ({ packed }: Entry) => new Unpacker(packed).contacts();

export function entriesOf({ keys, contacts, oldest }: TrafficPageRow): Entry[] {
  const unpacker = new Unpacker(contacts);
  return keys.split("\n").map((key) => ({ key, packed: unpacker.bytes(), oldest }));
}

const sizeOf = ({ key, packed }: Entry) => key.length + packed.length + 2;

/** Cuts sorted entries into pages of about equal size. */
export function pagesOf(owner_id: number, entries: readonly Entry[]): TrafficPageRow[] {
  const total = entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
  const share = total / Math.ceil(total / PAGE_BYTES);
  const pages: TrafficPageRow[] = [];
  let [start, size] = [0, 0];
  for (const [index, entry] of entries.entries()) {
    size += sizeOf(entry);
    if (size < share && index < entries.length - 1) continue;
    const [held, packer] = [entries.slice(start, index + 1), new Packer()];
    for (const { packed } of held) packer.bytes(packed);
    pages.push({
      owner_id,
      last_key: entry.key,
      oldest: Math.min(...held.map(({ oldest }) => oldest)),
      keys: held.map(({ key }) => key).join("\n"),
      contacts: packer.packed,
    });
    [start, size] = [index + 1, 0];
  }
  return pages;
}

/** The index of the first of the sorted things whose key is not below `key`. */
export function firstFrom<T>(sorted: readonly T[], key: string, keyOf: (one: T) => string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(sorted[middle] as T) < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const pagesIn = ({ db }: Writer, ownerId: number) =>
  db.selectFrom("traffic_page").where("owner_id", "=", ownerId);

/** For each key, the page that holds it or the next key after it. Each page comes once, and they come in order. */
export function pagesAt(reader: Writer, ownerId: number, keys: readonly string[]) {
  const wanted = reader.engine.rowSet("traffic_page", ["last_key"], JSON.stringify(keys.map((key) => [key])));
  const isWanted = sql<SqlBool>`last_key in (select (
    select page.last_key from traffic_page as page where page.owner_id = ${ownerId} and page.last_key >= wanted.last_key
    order by page.last_key limit 1) from (${wanted}) as wanted)`;
  return pagesIn(reader, ownerId).where(isWanted).orderBy("last_key");
}

/** Stores `pages` in place of `old`. A page that keeps its last key keeps its row. */
export async function replacePages(
  { db, engine }: Writer,
  ownerId: number,
  old: readonly TrafficPageRow[],
  pages: readonly TrafficPageRow[],
): Promise<void> {
  const kept = new Set(pages.map(({ last_key }) => last_key));
  const gone = old.map(({ last_key }) => last_key).filter((key) => !kept.has(key));
  if (gone.length > 0) {
    await db.deleteFrom("traffic_page").where("owner_id", "=", ownerId).where(engine.among("last_key", gone)).execute();
  }
  // Bytes cannot travel as JSON, as other rows do.
  for (const slice of slicesOf(pages, ROWS_IN_STATEMENT)) {
    await db
      .insertInto("traffic_page")
      .values(slice)
      .onConflict((conflict) =>
        conflict.columns(["owner_id", "last_key"]).doUpdateSet(({ ref }) => ({
          oldest: ref("excluded.oldest"),
          keys: ref("excluded.keys"),
          contacts: ref("excluded.contacts"),
        })),
      )
      .execute();
  }
}
