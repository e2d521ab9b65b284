import type { Owner } from "../../core/access/index.ts";
import {
  type Actor,
  administer,
  isSecretSetting,
  note,
  noteChanges,
  requireInstanceAdmin,
  type SettingKey,
  settings,
  shownSetting,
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
    // A refusal does not repeat the value of something that is called a secret.
    const name = isSecretSetting(key) ? `The secret ${key}` : key;
    const parsed = value === undefined ? undefined : parse(schema, value, name);
    await tables(tx).deleteFrom("setting").where("owner_id", "=", owner_id).where("key", "=", key).execute();
    if (parsed !== undefined) {
      const json = JSON.stringify(parsed);
      const stored = isSecretSetting(key) ? tx.store.secrets.seal(json) : json;
      await tables(tx).insertInto("setting").values({ owner_id, key, value: stored }).execute();
    }
    const holder = tx.directory.owners.get(owner_id);
    const from = shownSetting(key, tx.directory.setting(key, holder));
    const to = shownSetting(key, parsed ?? settings[key].fallback);
    noteChanges(tx, holder ? `${key} in ${holder.name}` : key, { value: from }, { value: to });
    note(tx, `${key} ${parsed === undefined ? "default" : JSON.stringify(to)}${owner ? ` in ${owner.name}` : ""}`);
  });
}
