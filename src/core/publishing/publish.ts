import type { Draft } from "../../values/drafts.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, type ItemRef } from "../../values/items.ts";
import { LENIENT } from "../../values/leniency.ts";
import { readGroupRecord, readIndicatorRecord } from "../../values/records.ts";
import { quote } from "../../values/text.ts";
import { tryItem } from "../access/read-gate.ts";
import { type CallerScope, requireRole, type Scope, scopeIn } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { applyDrafts } from "../claims/drafts/apply.ts";
import { defaultWriteOptions } from "../claims/drafts/options.ts";
import { organizationSource } from "../claims/sources.ts";
import { insertLinks, linkRow } from "../items/links.ts";
import { copyContent, findBlob, type StoredBlob } from "../storage/blobs.ts";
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
  // The owner's id is added, because two members of a community may have given their groups the same XID.
  return { ...readGroupRecord({ ...record, fileText: undefined }, rules), xid: `${owner.id}:${record.xid}` };
}

/** Copies the fields that describe a group's file into its draft, and returns the file. A snapshot holds neither. */
async function takeFile(home: Scope, originalId: number, draft: Draft): Promise<StoredBlob | undefined> {
  const original = draft.kind === "group" ? await tryItem(home, { id: originalId }) : undefined;
  const blob = original && (await findBlob(unseal(home).db, { item_id: originalId }));
  if (!original || !blob || draft.kind !== "group") return undefined;
  const { malware, password, status, fileSize, content } = fieldsOf(original);
  const plain = password ? home.store.secrets.open(String(password)) : undefined;
  Object.assign(draft.fields, given({ malware, password: plain, status, fileSize, content }));
  return blob;
}

/** Copies the publication into the target owner in one write, so that either all of it arrives or none. */
function copyInto(target: CallerScope, source: Scope, publicationId: number): Promise<void> {
  return coreWrite(target, async (tx) => {
    const copies = new Map<number, number>();
    const speaker = await organizationSource(tx, target.account.organization, publicationId);
    for await (const members of readMembers(source, publicationId)) {
      const drafts = members.map((member) => draftOf(source, member));
      const files = [];
      for (const [index, draft] of drafts.entries()) files.push(await takeFile(source, members[index]?.id ?? 0, draft));
      const outcomes = await applyDrafts(tx, drafts, {
        ...defaultWriteOptions,
        source: speaker,
        hashCollision: "FavorExisting",
      });
      for (const [index, { id }] of members.entries()) {
        const outcome = outcomes[index];
        // A value that was excluded after it was stored is not copied.
        if (!outcome || (outcome instanceof Refusal && outcome.kind === "excluded")) continue;
        if (outcome instanceof Refusal) throw outcome;
        copies.set(id, outcome.id);
        const file = files[index];
        if (file) await copyContent(tx, file, { item_id: outcome.id });
      }
      const links = members
        .flatMap((member) => member.links)
        .flatMap(({ from_id, to_id, association }) => {
          const [from, to] = [copies.get(from_id), copies.get(to_id)];
          return from && to && from !== to ? linkRow([from, 0], [to, 0], association, speaker.id) : [];
        });
      await insertLinks(tx, links);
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
