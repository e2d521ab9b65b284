import type { Actor } from "../../core/access/index.ts";
import { type AdminTx, administer, note } from "../../core/access/index.ts";
import { newId, tables } from "../../core/storage/index.ts";
import { notFound } from "../../values/errors.ts";
import type { Exclusion } from "../../values/indicators/exclusions.ts";
import { readSummary } from "../../values/indicators/indicator-value.ts";
import { quote } from "../../values/text.ts";

function read(tx: AdminTx, typeName: string, text: string) {
  const type = tx.directory.types.named(typeName);
  const { summary } = readSummary(type, text, "value", tx.directory.setting("maxValueLength"));
  note(tx, `${type.name} ${summary}`);
  const stored = tx.directory.exclusions.all.find((entry) => entry.type === type.name && entry.summary === summary);
  return { type: type.name, summary, stored };
}

/** Indicators that are stored already stay, and leave the block lists. */
export function addExclusion(actor: Actor, typeName: string, text: string): Promise<Exclusion> {
  return administer(actor, async (tx) => {
    const { type, summary, stored } = read(tx, typeName, text);
    if (stored) return stored;
    const exclusion = { id: await newId(tx), type, summary, subdomains: 0 as const, created_at: tx.now };
    await tables(tx).insertInto("exclusion").values(exclusion).execute();
    return exclusion;
  });
}

export function removeExclusion(actor: Actor, typeName: string, text: string): Promise<void> {
  return administer(actor, async (tx) => {
    const { type, summary, stored } = read(tx, typeName, text);
    if (!stored) throw notFound(`the ${type} ${quote(summary)} is not on the exclusion list.`);
    await tables(tx).deleteFrom("exclusion").where("id", "=", stored.id).execute();
  });
}
