import { insertRows } from "../../db/rows.ts";
import type { Draft } from "../../values/drafts.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, type ItemRef, packFields } from "../../values/items.ts";
import { LENIENT } from "../../values/leniency.ts";
import { readGroupRecord, readIndicatorRecord } from "../../values/records.ts";
import { quote } from "../../values/text.ts";
import { tryItem } from "../access/read-gate.ts";
import { type CallerScope, raiseRights, requireRole, type Scope, scopeIn } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { applyDrafts } from "../claims/apply.ts";
import { defaultWriteOptions, userSource } from "../claims/options.ts";
import { editItem } from "../items/item-writes.ts";
import { linkRow } from "../items/links.ts";
import { copyContent, findBlob } from "../storage/blobs.ts";
import { unseal } from "../storage/database.ts";
import {
  findPublication,
  type Member,
  type Publication,
  type PublishRules,
  readMembers,
  recordPublication,
} from "./publications.ts";

function draftOf({ directory, owner }: Scope, { kind, record }: Member): Draft {
  const rules = { types: directory.types, leniency: LENIENT, maxValueLength: Number.POSITIVE_INFINITY } as const;
  if (kind === "indicator") return readIndicatorRecord(record, rules);
  // Two members of a community may have given their groups the same XID.
  return { ...readGroupRecord({ ...record, fileText: undefined }, rules), xid: `${owner.id}:${record.xid}` };
}

async function copyFile(source: Scope, tx: CoreTx, originalId: number, copyId: number): Promise<void> {
  const original = await tryItem(source, { id: originalId });
  const blob = original && (await findBlob(unseal(source).db, { item_id: originalId }));
  const reason = "The copy may carry a label that its writer is cleared for at home, but not in the community.";
  const copy = await tryItem(raiseRights(tx, { clearance: source.clearance }, reason), { id: copyId });
  if (!original || !blob || !copy) return;
  await copyContent(tx, blob, { item_id: copyId });
  const { malware, password, status, fileSize, content } = fieldsOf(original);
  await editItem(tx, copy, {
    fields: packFields({ ...fieldsOf(copy), ...given({ malware, password, status, fileSize, content }) }),
  });
}

/** Everything arrives in one write, or nothing does. */
function copyInto(target: CallerScope, source: Scope, publicationId: number): Promise<void> {
  return coreWrite(target, async (tx) => {
    const copies = new Map<number, number>();
    for await (const members of readMembers(source, publicationId)) {
      const drafts = members.map((member) => draftOf(source, member));
      const outcomes = await applyDrafts(tx, drafts, {
        ...defaultWriteOptions,
        source: userSource(target),
        hashCollision: "FavorExisting",
      });
      for (const [index, { id, kind }] of members.entries()) {
        const outcome = outcomes[index];
        // A value that was excluded after it was stored stays behind.
        if (!outcome || (outcome instanceof Refusal && outcome.kind === "excluded")) continue;
        if (outcome instanceof Refusal) throw outcome;
        copies.set(id, outcome.id);
        if (kind === "group") await copyFile(source, tx, id, outcome.id);
      }
      const links = members
        .flatMap((member) => member.links)
        .flatMap(({ from_id, to_id, association }) => {
          const [from, to] = [copies.get(from_id), copies.get(to_id)];
          return from && to && from !== to ? linkRow(from, to, association) : [];
        });
      await insertRows(tx, "link", links, "nothing");
    }
    await tx.db.updateTable("publication").set({ complete: 1 }).where("id", "=", publicationId).execute();
    note(tx, `from ${source.owner.name}`);
  });
}

function community(scope: CallerScope, name: string): CallerScope {
  const target = scopeIn(scope, name);
  if (target.owner.type !== "Community" || target.owner.id === scope.owner.id) {
    throw invalid(`targetOwner must be a Community other than the group's own owner; got ${quote(name)}.`);
  }
  requireRole(target, "editor");
  return target;
}

export async function publish(
  scope: CallerScope,
  ref: ItemRef,
  rules: PublishRules,
  targetOwner?: string,
): Promise<Publication> {
  const target = targetOwner === undefined ? undefined : community(scope, targetOwner);
  const id = await recordPublication(scope, ref, rules, target?.owner.name ?? null);
  try {
    if (target) await copyInto(target, scope, id);
  } catch (error) {
    await coreWrite(scope, (tx) => tx.db.deleteFrom("publication").where("id", "=", id).execute());
    throw error;
  }
  return findPublication(scope, ref, id);
}
