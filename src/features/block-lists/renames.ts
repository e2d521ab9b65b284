// A list refers to things by name, so a rename rewrites the lists that use the name. Call these in the rename's write.

import type { AdminTx, Tx } from "../../core/access/index.ts";
import { forgetBasis } from "../../core/kept-lists/index.ts";
import { isSourceName, tagIdsNamed } from "../../core/query/index.ts";
import { tables } from "../../core/storage/index.ts";
import { RESTRICTED_DISTRIBUTION_TAGS } from "../../formats/misp/records.ts";
import { invalid } from "../../values/errors.ts";
import { operatorsWith, rewriteFilters, writeFilter } from "../../values/filters.ts";
import { option } from "../../values/options.ts";
import { fold, quote, sameName } from "../../values/text.ts";
import { allLists, type BlockList, fromRow, isClearedFor, type ListDefinition, toRow } from "./definitions.ts";

type Rewrite = (list: BlockList) => Partial<ListDefinition>;

/** Without an `ownerId`, the lists of every owner are rewritten. */
async function rewriteLists(tx: Tx | AdminTx, ownerId: number | undefined, rewrite: Rewrite): Promise<void> {
  const all = tables(tx).selectFrom("block_list").selectAll();
  for (const row of await (ownerId === undefined ? all : all.where("owner_id", "=", ownerId)).execute()) {
    const list = fromRow(row);
    const { definition } = toRow({ ...list, ...rewrite(list) });
    if (definition === toRow(list).definition) continue;
    await tables(tx)
      .updateTable("block_list")
      .set({ definition, changed_at: tx.now })
      .where("id", "=", row.id)
      .execute();
  }
}

/** The names with `successors` in the place of `old`, each of them once. */
function replacing(names: readonly string[], old: string, ...successors: string[]): string[] {
  const replaced = names.flatMap((name) => (sameName(name, old) ? successors : name));
  return [...new Map(replaced.map((name) => [fold(name), name])).values()];
}

export async function renameTagInLists(tx: Tx, old: string, name: string): Promise<void> {
  // A rename reaches only the items that its maker can see. A list with more clearance may hold others.
  const isOldInUse = !sameName(old, name) && (await tagIdsNamed(tx, [old])).length > 0;
  await rewriteLists(tx, tx.owner.id, (list) => {
    const names = isOldInUse && list.level > tx.clearance ? [old, name] : [name];
    let tags = replacing(list.tags, old, ...names);
    const filters = rewriteFilters(list.filters, "tag", old, (operator) => {
      if (operator === "!") return names.map((one) => writeFilter("tag", operator, one));
      if (names.length === 1 || tags.length > 0) return [writeFilter("tag", operator, name)];
      // Filters must all match, so only the list's own tags can ask for either name.
      tags = names;
      return [];
    });
    return { tags, filters };
  });
}

function avoidsTag({ filters, format }: BlockList, tag: string): boolean {
  if (format === "misp-feed" && RESTRICTED_DISTRIBUTION_TAGS.some((one) => sameName(one, tag))) return true;
  return operatorsWith(filters, "tag", tag).includes("!");
}

/** Deleting a tag that keeps values off a list would block them all at once, and nobody would have asked for that. */
export async function checkNoListAvoids(tx: Tx, tag: string): Promise<void> {
  const lists = (await allLists(tx)).filter((list) => avoidsTag(list, tag));
  if (lists.length === 0) return;
  const known = lists.find((list) => isClearedFor(tx, list));
  throw invalid(
    `Cannot delete the tag: it keeps indicators off ${known ? `the block list ${quote(known.name)}` : "a block list"}, which they would then join. Change that list first, or take the tag off those indicators.`,
  );
}

const sharedSourceName = ({ name }: BlockList, source: string) =>
  invalid(
    `The block list ${quote(name)} selects by the source ${quote(source)}, which is also the name of an import or of another feed, so the list would lose values. Change that list first, or keep the name as the feed's ${option("source")}.`,
  );

export async function renameSourceInLists(tx: Tx, old: string, name: string): Promise<void> {
  if (sameName(old, name)) return;
  // Imports and other feeds may go by the old name too.
  const names = (await isSourceName(tx, old)) ? [old, name] : [name];
  await rewriteLists(tx, tx.owner.id, (list) => ({
    filters: rewriteFilters(list.filters, "source", old, (operator) => {
      // Filters must all match, so a list can leave out both names, but it cannot ask for either.
      if (names.length > 1 && operator === "=") throw sharedSourceName(list, old);
      return names.map((one) => writeFilter("source", operator, one));
    }),
  }));
  // The rename stamps no item, yet it changes the answer of a filter that counts sources or has the new name already.
  for (const list of await allLists(tx)) if (/source/i.test(list.filters)) await forgetBasis(tx, list.id);
}

export const renameTypeInLists = (tx: AdminTx, old: string, name: string) =>
  rewriteLists(tx, undefined, ({ types }) => ({ types: replacing(types, old, name) }));

/** A list that has no other type would be empty, and say nothing of it, so then the removal is refused. */
export async function removeTypeFromLists(tx: AdminTx, name: string): Promise<void> {
  const rows = await tables(tx).selectFrom("block_list").selectAll().execute();
  const row = rows.find((one) => fromRow(one).types.every((type) => sameName(type, name)));
  if (!row) return void (await rewriteLists(tx, undefined, ({ types }) => ({ types: replacing(types, name) })));
  const owner = tx.directory.owners.get(row.owner_id)?.name ?? "";
  throw invalid(
    `Cannot remove the type: the block list ${quote(row.name)} of ${quote(owner)} has no other. Change or remove that list first.`,
  );
}

export const renameWarningListInLists = (tx: AdminTx, old: string, name: string) =>
  rewriteLists(tx, undefined, ({ ignoreWarnings }) => ({ ignoreWarnings: replacing(ignoreWarnings, old, name) }));
