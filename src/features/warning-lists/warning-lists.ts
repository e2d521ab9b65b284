// Warning lists as they are stored. They belong to the installation, and change with its directory.

import { type Actor, type AdminTx, administer, note, requireInstanceAdmin } from "../../core/access/index.ts";
import { blobSource, newId, scanTables, tables, withStagedBlob } from "../../core/storage/index.ts";
import type { WarningListRow } from "../../db/tables.ts";
import { readWarningEntries } from "../../formats/warning-list/warning-entries.ts";
import { readWarningList } from "../../formats/warning-list/warning-list.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { oneOf, parse } from "../../values/fields.ts";
import { type Page, type Paged, pageOf } from "../../values/items.ts";
import { fold, quote, sameName } from "../../values/text.ts";
import { builtInWarningList } from "../../values/warnings/built-in.ts";
import { linesOf, WARNING_LIST_TYPES, type WarningListType } from "../../values/warnings/matcher.ts";

export type WarningList = Omit<WarningListRow, "name_key" | "version">;

export const BUILT_IN = 0;

function builtIn({ directory }: Actor): WarningList {
  const { name, description, entries } = builtInWarningList;
  const { created_at } = directory.installation;
  return { id: BUILT_IN, name, description, type: "mixed", size: entries.length, created_at, changed_at: created_at };
}

/** The built-in list first, then the others by name. */
export async function allWarningLists(actor: Actor): Promise<WarningList[]> {
  const stored = await tables(actor.store).selectFrom("warning_list").selectAll().orderBy("name_key").execute();
  return [builtIn(actor), ...stored];
}

const noSuchList = (name: string) => notFound(`no warning list ${quote(name)}.`);

export async function findWarningList(actor: Actor, name: string): Promise<WarningList> {
  const list = (await allWarningLists(actor)).find((one) => sameName(one.name, name));
  if (!list) throw noSuchList(name);
  return list;
}

/** Entries in their canonical form. Only the chunks that the page falls in are read. */
export async function warningEntries(actor: Actor, name: string, page: Page): Promise<Paged<string>> {
  const list = await findWarningList(actor, name);
  if (list.id === BUILT_IN) return pageOf(builtInWarningList.entries, page);
  const chunks = await scanTables(actor.store)
    .selectFrom("warning_chunk")
    .select(["position", "entries"])
    .where("list_id", "=", list.id)
    .where("position", "<", page.start + page.limit)
    .where((eb) => eb(eb("position", "+", eb.ref("size")), ">", page.start))
    .orderBy("position")
    .execute();
  const start = page.start - (chunks[0]?.position ?? 0);
  const rows = chunks.flatMap(({ entries }) => linesOf(entries)).slice(start, start + page.limit);
  return { total: page.start === 0 ? list.size : undefined, rows };
}

function storedList(tx: AdminTx, name: string) {
  if (sameName(name, builtInWarningList.name)) throw invalid(`${quote(name)} is built in, and cannot be changed.`);
  return tables(tx).selectFrom("warning_list").selectAll().where("name_key", "=", fold(name)).executeTakeFirst();
}

export interface WarningListUpload {
  /** These three overrule what the file says. */
  name?: string;
  description?: string;
  type?: WarningListType;
  /** The name of a list that has no other. */
  fileName?: string;
}

async function readUpload({ store, directory }: Actor, bytes: AsyncIterable<Buffer>, upload: WarningListUpload) {
  return withStagedBlob(store, bytes, async (blob) => {
    const file = await readWarningList(blobSource(store, blob), directory.setting("maxUploadBytes"));
    const name = upload.name ?? (file.name || upload.fileName);
    if (!name) throw invalid("The warning list needs a name, since its file gives none.");
    const type = upload.type ?? parse(oneOf(WARNING_LIST_TYPES), file.type || "mixed", "The list's type");
    const description = upload.description ?? file.description;
    return { name, type, description, ...(await readWarningEntries(type, file.entries())) };
  });
}

/** A list of the same name is replaced in one step, so no block list is ever built without either. */
export async function addWarningList(actor: Actor, bytes: AsyncIterable<Buffer>, upload: WarningListUpload) {
  requireInstanceAdmin(actor);
  const { name, type, description, chunks, rejected, rejectedCount } = await readUpload(actor, bytes, upload);
  return administer(actor, async (tx) => {
    const [db, { now }] = [tables(tx), tx];
    const [old, version] = [await storedList(tx, name), await newId(tx)];
    const list: WarningListRow = {
      id: old?.id ?? version,
      name,
      name_key: fold(name),
      description: description ?? old?.description ?? "",
      type,
      size: chunks.reduce((sum, { size }) => sum + size, 0),
      version,
      created_at: old?.created_at ?? now,
      changed_at: now,
    };
    await db.deleteFrom("warning_list").where("id", "=", list.id).execute();
    await db.insertInto("warning_list").values(list).execute();
    let position = 0;
    for (const chunk of chunks) {
      await db
        .insertInto("warning_chunk")
        .values({ list_id: list.id, position, ...chunk })
        .execute();
      position += chunk.size;
    }
    note(tx, `${name}, ${list.size} entries`);
    return { list, replaced: old !== undefined, rejected, rejectedCount };
  });
}

export function changeWarningList(actor: Actor, name: string, changes: { name?: string; description?: string }) {
  return administer(actor, async (tx): Promise<WarningList> => {
    const old = await storedList(tx, name);
    if (!old) throw noSuchList(name);
    const list = { ...old, ...changes, name_key: fold(changes.name ?? old.name), changed_at: tx.now };
    const holder = await storedList(tx, list.name);
    if (holder && holder.id !== old.id)
      throw invalid(`The name ${quote(holder.name)} is taken by another warning list.`);
    await tables(tx).updateTable("warning_list").set(list).where("id", "=", old.id).execute();
    note(tx, list.name);
    return list;
  });
}

export function removeWarningList(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const list = await storedList(tx, name);
    if (!list) throw noSuchList(name);
    await tables(tx).deleteFrom("warning_list").where("id", "=", list.id).execute();
    note(tx, list.name);
  });
}
