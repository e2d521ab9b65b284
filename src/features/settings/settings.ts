import type { Owner } from "../../core/access/index.ts";
import {
  type Actor,
  administer,
  note,
  noteChanges,
  requireInstanceAdmin,
  type SettingKey,
  settings,
} from "../../core/access/index.ts";
import { checkGeoDatabases } from "../../core/query/index.ts";
import { tables } from "../../core/storage/index.ts";
import { INSTANCE } from "../../db/tables.ts";
import { invalid } from "../../values/errors.ts";
import { parse } from "../../values/fields.ts";

/**
 * An undefined `value` returns the setting to its default. `owner` is for a setting that each owner has its own value
 * of.
 */
export async function changeSetting(actor: Actor, key: SettingKey, owner: Owner | undefined, value: unknown) {
  requireInstanceAdmin(actor);
  if (key === "geoDatabase" && value !== undefined) await checkGeoDatabases(parse(settings[key].schema, value, key));
  return administer(actor, async (tx) => {
    const { scope, schema } = settings[key];
    if (scope === "instance" && owner) throw invalid(`${key} applies to the whole instance, so it takes no owner.`);
    const owner_id = scope === "instance" ? INSTANCE : (owner ?? actor.account?.organization)?.id;
    if (owner_id === undefined) throw invalid(`${key} needs an owner.`);
    const json = value === undefined ? undefined : JSON.stringify(parse(schema, value, key));
    await tables(tx).deleteFrom("setting").where("owner_id", "=", owner_id).where("key", "=", key).execute();
    if (json !== undefined) await tables(tx).insertInto("setting").values({ owner_id, key, value: json }).execute();
    const holder = tx.directory.owners.get(owner_id);
    const [from, to] = [
      tx.directory.setting(key, holder),
      json === undefined ? settings[key].fallback : JSON.parse(json),
    ];
    noteChanges(tx, holder ? `${key} in ${holder.name}` : key, { value: from }, { value: to });
    note(tx, `${key} ${json ?? "default"}${owner ? ` in ${owner.name}` : ""}`);
  });
}
