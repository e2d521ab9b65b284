// A publication remembers by name which tags and labels it held back. Call these in the rename's write, or the next
// update would share them under their new names.
import type { PublishRules } from "../../values/terms/publishing.ts";
import { sameName } from "../../values/text.ts";
import type { Tx } from "../access/write-gate.ts";
import { unseal } from "../storage/database.ts";

type NameList = "excludeTags" | "securityLabelList";

async function replaceInRules(tx: Tx, list: NameList, old: string, successors: string[]): Promise<void> {
  const { db, owner } = unseal(tx);
  const inForce = await db
    .selectFrom("publication")
    .innerJoin("item", "item.id", "publication.item_id")
    .select(["publication.id", "publication.rules"])
    .where("item.owner_id", "=", owner.id)
    .where("publication.state", "=", "published")
    .where("publication.target_id", "is not", null)
    .execute();
  for (const { id, rules: stored } of inForce) {
    const rules: PublishRules = JSON.parse(stored);
    if (!rules[list]?.some((name) => sameName(name, old))) continue;
    const names = new Set(rules[list].flatMap((name) => (sameName(name, old) ? successors : name)));
    const changed = { rules: JSON.stringify({ ...rules, [list]: [...names] }) };
    await db.updateTable("publication").set(changed).where("id", "=", id).execute();
  }
}

/** The old name stays out too, since a rename reaches only the items that its maker can see. */
export const renameTagInPublications = (tx: Tx, old: string, name: string) =>
  replaceInRules(tx, "excludeTags", old, [old, name]);

export const renameLabelInPublications = (tx: Tx, old: string, name: string) =>
  replaceInRules(tx, "securityLabelList", old, [name]);
