// Takes a publication back whole.

import { invalid } from "../../values/errors.ts";
import type { ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { findItem } from "../access/read-gate.ts";
import { type CallerScope, requireRole, scopeIn } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { copiesOf, fatesOf, publicationIn, type WithdrawnCopy, withdrawCopies } from "./copies.ts";
import { findPublication, type Publication } from "./publications.ts";
import { nameThere } from "./publish.ts";

const replaced = () =>
  invalid("The group has been published to that community again since. Withdraw the newest publication.");

/** The caller's scope where the copies are. It is undefined for a file, and for a community that has been removed. */
function targetOf(scope: CallerScope, { state, target_id, source_id }: Publication): CallerScope | undefined {
  requireRole(scope, "editor");
  if (state === "replaced") throw replaced();
  if (state === "withdrawn") throw invalid("This publication has been withdrawn already.");
  const owner = scope.directory.owners.get(target_id ?? 0);
  if (!owner) return undefined;
  const target = scopeIn(scope, owner.name);
  requireRole(target, "editor");
  if (source_id !== null) return target;
  throw invalid(
    `An earlier release made this publication, and stored its copies as members' own entries. Delete them in ${quote(owner.name)}.`,
  );
}

/** What withdrawing would do to each copy. */
export async function forecastWithdrawal(scope: CallerScope, ref: ItemRef, id: number): Promise<WithdrawnCopy[]> {
  const publication = await findPublication(scope, ref, id);
  const target = targetOf(scope, publication);
  return target ? fatesOf(target, publication, await copiesOf(target, publication)) : [];
}

export async function withdrawPublication(scope: CallerScope, ref: ItemRef, id: number) {
  requireRole(scope, "editor");
  const publication = await findPublication(scope, ref, id);
  const target = targetOf(scope, publication);
  const withdrawn = !target
    ? []
    : await coreWrite(target, async (tx) => {
        if ((await publicationIn(tx, publication.item_id))?.id !== id) throw replaced();
        note(tx, `from ${nameThere(tx, scope)}`);
        return withdrawCopies(tx, publication, "withdrawn");
      });
  await coreWrite(scope, async (tx) => {
    await tx.db.updateTable("publication").set({ state: "withdrawn" }).where("id", "=", id).execute();
    tx.ledger.mention(await findItem(tx, ref));
    note(tx, target?.owner.name ?? publication.target_owner ?? "as a package");
  });
  return { ...(await findPublication(scope, ref, id)), withdrawn };
}
