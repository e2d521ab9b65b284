// Changes to a warning list's settings, which leave its entries as they are.

import { type Actor, type AdminTx, administer, note, noteChanges, noteSecretChange } from "../../core/access/index.ts";
import { tables } from "../../core/storage/index.ts";
import type { WarningListRow } from "../../db/tables.ts";
import { invalid } from "../../values/errors.ts";
import { fold, quote } from "../../values/text.ts";
import { formatDuration } from "../../values/time.ts";
import { changedRequest } from "../downloads/index.ts";
import type { BlockLists } from "./save.ts";
import { findWarningList, noSuchList, storedList } from "./warning-lists.ts";

interface SourceChanges {
  url?: string;
  header?: string[];
  every?: number;
}

async function changeSource(tx: AdminTx, list: WarningListRow, changes: SourceChanges): Promise<void> {
  const source = await tables(tx)
    .selectFrom("warning_source")
    .selectAll()
    .where("list_id", "=", list.id)
    .executeTakeFirst();
  if (!source) {
    throw invalid(`${quote(list.name)} is not fetched from a URL. To have it fetched, add it again with its URL.`);
  }
  const { url, header, every = source.every } = changes;
  noteChanges(tx, list.name, { every: formatDuration(source.every) }, { every: formatDuration(every) });
  if (url || header) noteSecretChange(tx, list.name, "address or headers");
  const moved = (url || header) && { request: changedRequest(tx, source.request, changes), validators: "{}" };
  await tables(tx)
    .updateTable("warning_source")
    .set({ ...moved, every, next_run_at: moved ? tx.now : source.fetched_at + every })
    .where("list_id", "=", list.id)
    .execute();
}

export async function changeWarningList(
  actor: Actor,
  blockLists: BlockLists,
  oldName: string,
  { name, description, ...sourceChanges }: { name?: string; description?: string } & SourceChanges,
) {
  await administer(actor, async (tx) => {
    const old = await storedList(tx, oldName);
    if (!old) throw noSuchList(oldName);
    const list = { name: name ?? old.name, description: description ?? old.description, changed_at: tx.now };
    const holder = await storedList(tx, list.name);
    if (holder && holder.id !== old.id) {
      throw invalid(`The name ${quote(holder.name)} is taken by another warning list.`);
    }
    await tables(tx)
      .updateTable("warning_list")
      .set({ ...list, name_key: fold(list.name) })
      .where("id", "=", old.id)
      .execute();
    if (list.name !== old.name) await blockLists.renameWarningListInLists(tx, old.name, list.name);
    if (Object.values(sourceChanges).some(Boolean)) await changeSource(tx, old, sourceChanges);
    noteChanges(tx, list.name, { name: old.name, description: old.description }, { ...list, changed_at: undefined });
    note(tx, list.name);
  });
  return findWarningList(actor, name ?? oldName);
}
