// Every new set of entries is stored here, whether it came from a file, from a URL or from a person typing.

import { type AdminTx, administer, type Caller, note, requireInstanceAdmin } from "../../core/access/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import type { WarningListRow, WarningSourceRow } from "../../db/tables.ts";
import type { ListKind, WarningEntries } from "../../formats/warning-list/warning-entries.ts";
import { invalid } from "../../values/errors.ts";
import type { ListRemoval } from "../../values/terms/list-removals.ts";
import { fold, quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { sizeOf } from "../../values/warnings/chunks.ts";
import { requireChangeable, storedList, tryWarningList, type WarningList } from "./warning-lists.ts";
import { UNSAVED, type Warnings, warningsWith } from "./warnings.ts";

/** What warning lists need of block lists. It is handed in, because block lists import this feature. */
export interface BlockLists {
  reportingRemovals<T>(
    caller: Caller,
    owner: undefined,
    work: () => Promise<T>,
  ): Promise<{ result: T; removedFromLists: ListRemoval[] }>;
  forecastRemovals(caller: Caller, owner: undefined, plan: { warnings(): Warnings }): Promise<ListRemoval[]>;
  renameWarningListInLists(tx: AdminTx, old: string, name: string): Promise<void>;
}

export interface Draft extends ListKind, WarningEntries {
  name: string;
  description?: string;
  source?: Omit<WarningSourceRow, "list_id">;
  /** The version of the list from which the draft was made, or null if there was no list. It must still be so. */
  basedOn?: number | null;
}

export interface Saving {
  blockLists: BlockLists;
  /** Answers as if the list had been stored, and stores nothing. */
  dryRun?: boolean;
}

export interface Saved extends Omit<WarningEntries, "chunks"> {
  list: WarningList;
  replaced: boolean;
  removedFromLists: ListRemoval[];
}

function rowOf(draft: Draft, old: WarningList | undefined, version: number, now: Millis): WarningListRow {
  return {
    id: old?.id ?? version,
    name: draft.name,
    name_key: fold(draft.name),
    description: draft.description ?? old?.description ?? "",
    type: draft.type,
    size: sizeOf(draft.chunks),
    version,
    matching_attributes: JSON.stringify(draft.matchingAttributes),
    created_at: old?.created_at ?? now,
    changed_at: now,
  };
}

/** A list of the same name is replaced in one step, so no block list is ever worked out without either. */
export async function storeDraft(tx: AdminTx, draft: Draft): Promise<Pick<Saved, "list" | "replaced">> {
  const [db, old] = [tables(tx), await storedList(tx, draft.name)];
  if (draft.basedOn !== undefined && draft.basedOn !== (old?.version ?? null)) {
    throw invalid(`The warning list ${quote(draft.name)} was changed in the meantime. Try again.`);
  }
  const list = rowOf(draft, old, await newId(tx), tx.now);
  await db.deleteFrom("warning_list").where("id", "=", list.id).execute();
  await db.insertInto("warning_list").values(list).execute();
  let position = 0;
  for (const chunk of draft.chunks) {
    await db
      .insertInto("warning_chunk")
      .values({ ...chunk, list_id: list.id, position })
      .execute();
    position += chunk.size;
  }
  const source = draft.source && { ...draft.source, list_id: list.id };
  if (source) await db.insertInto("warning_source").values(source).execute();
  note(tx, `${list.name}, ${list.size} entries`);
  return { list: { ...list, source }, replaced: old !== undefined };
}

export async function saveDraft(caller: Caller, draft: Draft, { blockLists, dryRun }: Saving): Promise<Saved> {
  requireInstanceAdmin(caller);
  requireChangeable(draft.name);
  const rejections = { rejected: draft.rejected, rejectedCount: draft.rejectedCount };
  if (!dryRun) {
    const store = () => administer(caller, (tx) => storeDraft(tx, draft));
    const { result, removedFromLists } = await blockLists.reportingRemovals(caller, undefined, store);
    return { ...result, ...rejections, removedFromLists };
  }
  const [old, warnings] = [await tryWarningList(caller, draft.name), await warningsWith(caller, draft)];
  const removedFromLists = await blockLists.forecastRemovals(caller, undefined, { warnings: () => warnings });
  const list = rowOf(draft, old, UNSAVED, Date.now());
  const source = draft.source && { ...draft.source, list_id: list.id };
  return { list: { ...list, source }, replaced: old !== undefined, ...rejections, removedFromLists };
}
