import { updateRows } from "../../db/rows.ts";
import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import type { Draft } from "../../values/drafts.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { given } from "../../values/fields.ts";
import { fieldsOf, type ItemRef } from "../../values/items.ts";
import type { LeftOutReason, PublishRules } from "../../values/terms/publishing.ts";
import { quote } from "../../values/text.ts";
import { isAnonymous } from "../access/anonymity.ts";
import { canSee, findItem, tryItem } from "../access/read-gate.ts";
import { type CallerScope, raiseRights, requireRole, type Scope, scopeIn } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { applyDrafts } from "../claims/drafts/apply.ts";
import { type ClaimSource, defaultWriteOptions } from "../claims/drafts/options.ts";
import { organizationSource } from "../claims/sources.ts";
import { insertLinks, linkRow, RENEW_LINK } from "../items/links.ts";
import { copyContent, dropBlob, findBlob, type StoredBlob } from "../storage/blobs.ts";
import { unseal } from "../storage/database.ts";
import { publicationIn, type WithdrawnCopy, withdrawCopies, withMembersFile } from "./copies.ts";
import { arrivalsOf, draftOf } from "./obstacles.ts";
import { findPublication, type Member, type Publication, readMembers, recordPublication } from "./publications.ts";
import { leavingNoTrace } from "./traces.ts";

export interface PublishRequest extends PublishRules {
  targetOwner?: string;
  /** That of a preview. The request is refused if anything else would leave now. */
  fingerprint?: string;
}

/** An item, or one of its attributes, that was to be published and could not be. */
export interface LeftBehind extends Pick<ItemRow, "id" | "kind" | "type" | "name"> {
  attributeType?: string;
  reason: LeftOutReason;
}

export interface Outcome {
  leftBehind: LeftBehind[];
  withdrawn: WithdrawnCopy[];
}

/** Copies the fields that describe a group's file into its draft, and returns the file. A snapshot holds neither. */
async function takeFile(home: Scope, { id, hasFile }: Member, draft: Draft): Promise<StoredBlob | undefined> {
  const original = hasFile ? await tryItem(home, { id }) : undefined;
  const blob = original && (await findBlob(unseal(home).db, { item_id: id }));
  if (!original || !blob || draft.kind !== "group") return undefined;
  const { malware, password, status, fileSize, content } = fieldsOf(original);
  const plain = password ? home.store.secrets.open(String(password)) : undefined;
  Object.assign(draft.fields, given({ malware, password: plain, status, fileSize, content }));
  return blob;
}

interface Going {
  member: Member;
  draft: Draft;
  stored: ItemRow[];
  file?: StoredBlob;
}

/** Parts the members that can be copied from those that stay behind. */
async function sortOut(tx: CallerScope & CoreTx, home: Scope, members: readonly Member[], leftBehind: LeftBehind[]) {
  const drafts = members.map((member) => draftOf(home, member));
  const going: Going[] = [];
  for (const [index, { stored, obstacle, hidingAttributes }] of (await arrivalsOf(tx, drafts)).entries()) {
    const [member, draft] = [members[index], drafts[index]];
    if (!member || !draft) continue;
    const { id, kind, record } = member;
    const item = { id, kind, type: record.type, name: String(record.summary ?? record.name) };
    if (obstacle) {
      leftBehind.push({ ...item, reason: obstacle });
      continue;
    }
    for (const { type } of hidingAttributes) leftBehind.push({ ...item, attributeType: type, reason: "wouldHide" });
    draft.attributes = draft.attributes?.filter((attribute) => !hidingAttributes.includes(attribute));
    going.push({ member, draft, stored, file: await takeFile(home, member, draft) });
  }
  return going;
}

/** Writes the copies, and adds their ids to `copies` under those of the originals. */
async function writeCopies(tx: CoreTx, source: ClaimSource, going: readonly Going[], copies: Map<number, number>) {
  if (going.length === 0) return;
  const storedIds = going.flatMap(({ stored }) => stored.map(({ id }) => id));
  const keepingFile = await withMembersFile(tx, source.id, storedIds);
  const drafts = going.map(({ draft }) => draft);
  const options = { ...defaultWriteOptions, source, hashCollision: "FavorExisting" } as const;
  const outcomes = await leavingNoTrace(tx, storedIds, () => applyDrafts(tx, drafts, options));
  for (const [index, { member, file }] of going.entries()) {
    const outcome = outcomes[index];
    if (!outcome || outcome instanceof Refusal) throw outcome;
    copies.set(member.id, outcome.id);
    if (member.kind !== "group" || keepingFile.has(outcome.id)) continue;
    await (file ? copyContent(tx, file, { item_id: outcome.id }) : dropBlob(tx, { item_id: outcome.id }));
  }
}

async function writeLinks(tx: CoreTx, source: ClaimSource, going: readonly Going[], copies: Map<number, number>) {
  const links = going
    .flatMap(({ member }) => member.links)
    .flatMap(({ from_id, to_id, association }) => {
      const [from, to] = [copies.get(from_id), copies.get(to_id)];
      if (!from || !to || from === to) return [];
      return { ...linkRow([from, 0], [to, 0], association, source.id), run_id: source.runId ?? null };
    });
  // Two Files of ours may be one File there, and their links are then the same.
  const distinct = new Map(links.map((link) => [`${link.from_id} ${link.to_id} ${link.association}`, link]));
  await insertLinks(tx, [...distinct.values()], RENEW_LINK);
}

/** Keeps the id of each member's copy. A member that stayed behind is no part of the publication. */
async function recordCopies(tx: CoreTx, publication_id: number, members: Member[], copies: Map<number, number>) {
  const rows = members.map(({ id, position }) => ({ publication_id, position, copy_id: copies.get(id) ?? null }));
  await updateRows(tx, "publication_member", ["publication_id", "position"], rows);
}

/** Copies the publication into the target owner in one write, so that either all of it arrives or none. */
function copyInto(target: CallerScope, home: Scope, groupId: number, publicationId: number): Promise<Outcome> {
  return coreWrite(target, async (tx) => {
    const copies = new Map<number, number>();
    const leftBehind: LeftBehind[] = [];
    const source = await organizationSource(tx, target.account.organization, publicationId);
    const reason =
      "A publisher may update their own copy, even if its label is above their clearance in the community.";
    const raised = raiseRights(tx, { clearance: HIGHEST_LEVEL }, reason);
    for await (const members of readMembers(home, publicationId)) {
      const going = await sortOut(tx, home, members, leftBehind);
      const isInSight = ({ stored }: Going) => stored.every((item) => canSee(tx, item));
      await writeCopies(tx, source, going.filter(isInSight), copies);
      await writeCopies(
        raised,
        source,
        going.filter((one) => !isInSight(one)),
        copies,
      );
      await writeLinks(tx, source, going, copies);
      await recordCopies(tx, publicationId, members, copies);
    }
    const members = tx.db.deleteFrom("publication_member").where("publication_id", "=", publicationId);
    await members.where("copy_id", "is", null).execute();
    const earlier = await publicationIn(tx, groupId);
    const withdrawn = earlier ? await withdrawCopies(tx, earlier, "replaced", new Set(copies.values())) : [];
    const done = { complete: 1, source_id: source.id } as const;
    await tx.db.updateTable("publication").set(done).where("id", "=", publicationId).execute();
    note(tx, `from ${nameThere(tx, home)}`);
    return { leftBehind, withdrawn };
  });
}

/** What the community's audit trail calls the owner that a publication came from. */
export const nameThere = (target: Scope, { owner }: Scope) =>
  isAnonymous(target, target.owner) || isAnonymous(target, owner) ? "an anonymous member" : owner.name;

export function community(scope: CallerScope, name: string): CallerScope {
  const target = scopeIn(scope, name);
  if (target.owner.type !== "Community" || target.owner.id === scope.owner.id) {
    throw invalid(`targetOwner must be a Community other than the group's own owner; got ${quote(name)}.`);
  }
  requireRole(target, "editor");
  return target;
}

/** What was left out of the last publication to a community stays out, unless the request gives that list anew. */
export async function rulesFor(request: PublishRequest, groupId: number, target?: Scope): Promise<PublishRules> {
  const { targetOwner: _target, fingerprint: _fingerprint, ...rules } = request;
  const last = target && (await publicationIn(target, groupId));
  const { securityLabelList: _labels, excludeUnlabeled: _unlabelled, ...lists } = JSON.parse(last?.rules ?? "{}");
  return { ...lists, ...given(rules) };
}

export async function publish(
  scope: CallerScope,
  ref: ItemRef,
  request: PublishRequest,
): Promise<Publication & Outcome> {
  requireRole(scope, "editor");
  const target = request.targetOwner === undefined ? undefined : community(scope, request.targetOwner);
  const group = await findItem(scope, ref);
  const rules = await rulesFor(request, group.id, target);
  const id = await recordPublication(scope, ref, rules, target?.owner, request.fingerprint);
  let outcome: Outcome = { leftBehind: [], withdrawn: [] };
  try {
    if (target) outcome = await copyInto(target, scope, group.id, id);
  } catch (error) {
    await coreWrite(scope, (tx) => tx.db.deleteFrom("publication").where("id", "=", id).execute());
    throw error;
  }
  return { ...(await findPublication(scope, ref, id)), ...outcome };
}
