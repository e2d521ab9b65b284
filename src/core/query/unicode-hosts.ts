// A host's name is stored in Punycode, in which the start of a label is not the start of its encoding.
import { domainToASCII, domainToUnicode } from "node:url";
import { sql } from "kysely";
import { Host } from "../../values/indicators/indicator-types.ts";
import type { Condition } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { startsWith } from "./filtering.ts";

const NOT_ASCII = /\P{ASCII}/gu;

/** All that is certain of the stored name: its whole labels, and the ASCII letters that lead the encoding of the last. */
function storedStart(labels: readonly string[]): string {
  const last = labels.at(-1) ?? "";
  const plain = last.replace(NOT_ASCII, "");
  const whole = labels.slice(0, -1).map((label) => (label.match(NOT_ASCII) ? domainToASCII(label) : label));
  return [...whole, plain === last ? "" : `xn--${plain}`].join(".");
}

/** The hosts whose name, as a person reads it, starts with this text. Undefined for plain ASCII, which needs no help. */
export async function unicodeHostStartsWith(scope: Scope, text: string): Promise<Condition | undefined> {
  const start = text.toLowerCase().normalize("NFKC");
  if (!start.match(NOT_ASCII)) return undefined;
  const { db, engine } = unseal(scanning(scope));
  const candidates = await db
    .selectFrom("item_key")
    .where("owner_id", "=", scope.owner.id)
    .where(startsWith(sql.ref("key"), storedStart(start.split("."))))
    .where("type", "=", Host.name)
    .select(["item_id", "key"])
    .execute();
  const ids = candidates.filter(({ key }) => domainToUnicode(key).startsWith(start)).map(({ item_id }) => item_id);
  return ids.length > 0 ? engine.among("item.id", ids) : undefined;
}
