import { type Actor, administer, note, requireInstanceAdmin } from "../../core/access/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { toFlag } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import { type Exclusion, Exclusions } from "../../values/indicators/exclusions.ts";
import { Host } from "../../values/indicators/indicator-types.ts";
import { readSummary } from "../../values/indicators/indicator-value.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";

export interface NewExclusion {
  type: string;
  value: string;
  /** If this is left out, a stored exclusion stays as it is. */
  subdomains?: boolean;
}

function read({ directory }: Actor, wanted: NewExclusion) {
  const type = directory.types.named(wanted.type);
  const { summary } = readSummary(type, wanted.value, "value", directory.setting("maxValueLength"));
  if (wanted.subdomains && type !== Host) {
    throw invalid(`${option("subdomains")} is only for the type Host, and not for ${type.name}.`);
  }
  const stored = directory.exclusions.all.find((entry) => entry.type === type.name && entry.summary === summary);
  return { stored, fields: { type: type.name, summary, subdomains: toFlag(wanted.subdomains ?? stored?.subdomains) } };
}

/** Adds the exclusion, or changes whether it covers subdomains. Stored indicators stay, and leave the block lists. */
export function addExclusion(actor: Actor, wanted: NewExclusion): Promise<Exclusion> {
  return administer(actor, async (tx) => {
    const { stored, fields } = read(tx, wanted);
    note(tx, `${fields.type} ${fields.summary}${fields.subdomains ? " with its subdomains" : ""}`);
    if (stored) {
      await tables(tx).updateTable("exclusion").set(fields).where("id", "=", stored.id).execute();
      return { ...stored, ...fields };
    }
    const exclusion = { id: await newId(tx), ...fields, created_at: tx.now };
    await tables(tx).insertInto("exclusion").values(exclusion).execute();
    return exclusion;
  });
}

/** The exclusion and all the others, as they would be if it were added. */
export function planExclusion(actor: Actor, wanted: NewExclusion) {
  requireInstanceAdmin(actor);
  const { exclusions, types } = actor.directory;
  const { stored, fields } = read(actor, wanted);
  const exclusion: Exclusion = { id: 0, created_at: Date.now(), ...stored, ...fields };
  return {
    exclusion,
    exclusions: new Exclusions([...exclusions.all.filter((one) => one !== stored), exclusion], types),
  };
}

export function removeExclusion(actor: Actor, type: string, value: string): Promise<void> {
  return administer(actor, async (tx) => {
    const { stored, fields } = read(tx, { type, value });
    if (!stored) throw notFound(`the ${fields.type} ${quote(fields.summary)} is not on the exclusion list.`);
    note(tx, `${stored.type} ${stored.summary}`);
    await tables(tx).deleteFrom("exclusion").where("id", "=", stored.id).execute();
  });
}
