// Warning lists as they are stored. They belong to the installation, and change with its directory.

import { type Actor, type AdminTx, administer, note } from "../../core/access/index.ts";
import { tables } from "../../core/storage/index.ts";
import type { WarningListRow, WarningSourceRow } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { fold, quote, sameName } from "../../values/text.ts";
import { builtInWarningList } from "../../values/warnings/built-in.ts";

export interface WarningList extends Omit<WarningListRow, "name_key"> {
  /** Only a list that is fetched from a URL has one. */
  source?: WarningSourceRow;
}

export const BUILT_IN = 0;

export const matchingAttributesOf = (list: WarningList): string[] => JSON.parse(list.matching_attributes);

function builtIn({ directory }: Actor): WarningList {
  const { name, description, entries } = builtInWarningList;
  const { created_at } = directory.installation;
  const about = { name, description, type: "mixed", size: entries.length, matching_attributes: "[]" } as const;
  return { id: BUILT_IN, version: 0, ...about, created_at, changed_at: created_at };
}

/** The built-in list first, then the others by name. */
export async function allWarningLists(actor: Actor): Promise<WarningList[]> {
  const stored = await tables(actor.store).selectFrom("warning_list").selectAll().orderBy("name_key").execute();
  const sources = await tables(actor.store).selectFrom("warning_source").selectAll().execute();
  const sourceOf = new Map(sources.map((source) => [source.list_id, source]));
  return [builtIn(actor), ...stored.map((list) => ({ ...list, source: sourceOf.get(list.id) }))];
}

export const noSuchList = (name: string) => notFound(`no warning list ${quote(name)}.`);

export const tryWarningList = async (actor: Actor, name: string) =>
  (await allWarningLists(actor)).find((one) => sameName(one.name, name));

export async function findWarningList(actor: Actor, name: string): Promise<WarningList> {
  const list = await tryWarningList(actor, name);
  if (!list) throw noSuchList(name);
  return list;
}

export function requireChangeable(name: string): void {
  if (sameName(name, builtInWarningList.name)) throw invalid(`${quote(name)} is built in, and cannot be changed.`);
}

export function storedList(tx: AdminTx, name: string) {
  requireChangeable(name);
  return tables(tx).selectFrom("warning_list").selectAll().where("name_key", "=", fold(name)).executeTakeFirst();
}

export function removeWarningList(actor: Actor, name: string): Promise<void> {
  return administer(actor, async (tx) => {
    const list = await storedList(tx, name);
    if (!list) throw noSuchList(name);
    await tables(tx).deleteFrom("warning_list").where("id", "=", list.id).execute();
    note(tx, list.name);
  });
}
