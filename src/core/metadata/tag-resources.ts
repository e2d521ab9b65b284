// Listing, creating, changing and deleting an owner's tags. A change reaches only the items that the caller can see.

import { sql } from "kysely";
import type { TagRow } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { Page, Paged } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import { idsOf, isVisibleItem, visibleItems, visibleTags } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { type CoreTx, coreWrite, note, noteChanges, type Tx } from "../access/write-gate.ts";
import { removeTags } from "../claims/drafts/by-person.ts";
import { reviseItems } from "../claims/edit.ts";
import { retagMispRecords } from "../claims/originals/misp-tags.ts";
import { tagKey } from "../claims/rules/claim.ts";
import { distinctNames } from "../claims/rules/derive.ts";
import { touchItems } from "../items/item-writes.ts";
import {
  compareNumber,
  type FilterQuery,
  type FilterTable,
  filter,
  filterConditions,
  nameColumn,
} from "../query/filtering.ts";
import { carriersOf, listRows } from "../query/listing.ts";
import { ensureTag } from "./tags.ts";

/** Counting stops just past `bound`, since a comparison needs no more, and a tag may be on millions of items. */
const weightUpTo = (scope: Scope, bound: number) => sql<number>`(select count(*) from (
  select item_id from item_tag where item_tag.tag_id = tag.id
    and ${isVisibleItem(scope, "item_tag.item_id")}
  limit ${Math.max(bound, 0) + 1}) as carriers)`;

const tagFilters: FilterTable = {
  name: nameColumn("tag.name_key"),
  weight: filter("integer", "=<>", (scope, operator, value) =>
    compareNumber(weightUpTo(scope, value), operator, value),
  ),
};

export async function listTags(scope: Scope, query: FilterQuery, page: Page): Promise<Paged<TagRow>> {
  const conditions = await filterConditions(scope, tagFilters, query);
  return listRows(
    visibleTags(scanning(scope))
      .where((eb) => eb.and(conditions))
      .selectAll()
      .orderBy("name_key"),
    page,
  );
}

const tryTag = (scope: Scope, name: string) =>
  visibleTags(scanning(scope)).where("name_key", "=", fold(name)).selectAll().executeTakeFirst();

export async function findTag(scope: Scope, name: string): Promise<TagRow> {
  const tag = await tryTag(scope, name);
  if (!tag) throw notFound(`no tag ${quote(name)} in ${quote(scope.owner.name)}.`);
  return tag;
}

async function declare(tx: CoreTx, tag: TagRow, changes: Partial<TagRow>): Promise<TagRow> {
  const declared = { ...tag, ...changes, declared: 1 } as const;
  await tx.db.updateTable("tag").set(declared).where("id", "=", tag.id).execute();
  return declared;
}

/** Creates the tag, or describes one that exists. */
export function createTag(scope: Scope, name: string, description?: string) {
  return coreWrite(scope, async (tx) => {
    const shown = await tryTag(tx, name);
    // If only hidden items carry the tag, it takes the caller's spelling. Its old spelling would reveal that they
    // exist.
    const tag = shown ?? { ...(await ensureTag(tx, name)), name };
    note(tx, name);
    if (shown && description !== undefined)
      noteChanges(tx, `the tag ${name}`, { description: shown.description }, { description });
    return { created: !shown, tag: await declare(tx, tag, { description: description ?? shown?.description ?? null }) };
  });
}

/**
 * Takes the tag off the visible items, and puts `successor` in its place. The tag is deleted unless hidden items still
 * carry it.
 */
async function retire(tx: CoreTx, tag: TagRow, successor?: TagRow): Promise<void> {
  const { db } = tx;
  const isThisTag = (name: string) => fold(name) === tag.name_key;
  for await (const items of carriersOf(tx, "tag", tag.id)) {
    await reviseItems(tx, idsOf(items), (entry) => {
      // Each claim that gave the tag now gives its successor, so that undoing the claim removes the successor.
      for (const { said } of successor ? entry.claims : []) {
        const givesIt = said.tags?.some(isThisTag) && !said.removed?.includes(tagKey(tag.name));
        if (givesIt && successor)
          said.tags = distinctNames([...(said.tags ?? []).filter((name) => !isThisTag(name)), successor.name]);
      }
      removeTags(entry, isThisTag);
    });
  }
  await retagMispRecords(tx, tag.name, successor?.name);
  const isUsed = await db
    .selectFrom("item_tag")
    .select("item_id")
    .where("tag_id", "=", tag.id)
    .limit(1)
    .executeTakeFirst();
  await (isUsed
    ? db.updateTable("tag").set({ declared: 0, description: null }).where("id", "=", tag.id).execute()
    : db.deleteFrom("tag").where("id", "=", tag.id).execute());
}

/** `afterRename` runs in the same write, for whatever else refers to the tag by its name. */
export function updateTag(
  scope: Scope,
  oldName: string,
  { name, description }: { name?: string; description?: string },
  afterRename: (tx: Tx, oldName: string, name: string) => Promise<void>,
): Promise<TagRow> {
  return coreWrite(scope, async (tx) => {
    const tag = await findTag(tx, oldName);
    const changes = { name: name ?? tag.name, description: description ?? tag.description };
    note(tx, changes.name);
    noteChanges(
      tx,
      `the tag ${changes.name}`,
      { name: tag.name, description: tag.description },
      changes,
      tag.declared ? 0 : tx.clearance,
    );
    if (fold(changes.name) === tag.name_key) {
      for await (const items of changes.name === tag.name ? [] : carriersOf(tx, "tag", tag.id))
        await touchItems(tx, items);
      return declare(tx, tag, changes);
    }
    if (await tryTag(tx, changes.name)) throw invalid(`The tag ${quote(changes.name)} exists already.`);
    // Hidden items may carry the new name already. It takes this spelling before History records it.
    const successor = await declare(tx, await ensureTag(tx, changes.name), changes);
    await retire(tx, tag, successor);
    await afterRename(tx, tag.name, changes.name);
    return successor;
  });
}

/** `check` runs in the same write, and may refuse. It is spared for a tag that is on no visible indicator. */
export function deleteTag(scope: Scope, name: string, check: (tx: Tx, name: string) => Promise<void>): Promise<void> {
  return coreWrite(scope, async (tx) => {
    const tag = await findTag(tx, name);
    note(tx, tag.name, tag.declared ? 0 : tx.clearance);
    const carriers = visibleItems(tx).innerJoin("item_tag", "item_tag.item_id", "item.id").where("tag_id", "=", tag.id);
    if (await carriers.where("kind", "=", "indicator").select("id").limit(1).executeTakeFirst())
      await check(tx, tag.name);
    await retire(tx, tag);
  });
}
