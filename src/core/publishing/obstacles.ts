// What keeps a value from being copied into a community. A value is unique in its owner whoever may see it, so this
// looks past the read gate, as any writer does.

import type { ItemRow } from "../../db/tables.ts";
import { findTlpLabel } from "../../values/access.ts";
import type { AttributeDraft, Draft, LabelDraft } from "../../values/drafts.ts";
import { groupBy } from "../../values/items.ts";
import { LENIENT } from "../../values/leniency.ts";
import { readGroupRecord, readIndicatorRecord } from "../../values/records.ts";
import type { LeftOutReason } from "../../values/terms/publishing.ts";
import { canSee } from "../access/read-gate.ts";
import { type CallerScope, type Scope, scanning } from "../access/scope.ts";
import { type Claim, isListed, levelOfLabels, textsOf } from "../claims/rules/claim.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { keysOf } from "../claims/working-set.ts";
import { unseal } from "../storage/database.ts";
import type { Member } from "./publications.ts";

export function draftOf({ directory, owner }: Scope, { kind, record }: Pick<Member, "kind" | "record">): Draft {
  const rules = { types: directory.types, leniency: LENIENT, maxValueLength: Number.POSITIVE_INFINITY } as const;
  if (kind === "indicator") return readIndicatorRecord(record, rules);
  // The owner's id is added, because two members of a community may have given their groups the same XID.
  return { ...readGroupRecord({ ...record, fileText: undefined }, rules), xid: `${owner.id}:${record.xid}` };
}

export interface Arrival {
  /** The community's items that have the value already. */
  stored: ItemRow[];
  obstacle?: LeftOutReason;
  /** The attributes that stay behind, because their labels would hide the same words of a member. */
  hidingAttributes: AttributeDraft[];
}

const levelOf = (labels: readonly LabelDraft[] = []) =>
  Math.max(0, ...labels.map(({ name }) => findTlpLabel(name)?.level ?? 0));

/** The clearances of all who read the community: its members, and its block lists. */
async function clearancesIn(target: Scope): Promise<number[]> {
  const { db, directory, owner } = unseal(target);
  const lists = await db.selectFrom("block_list").select("level").where("owner_id", "=", owner.id).execute();
  const members = [...directory.accounts.values()].flatMap((one) => one.memberships.get(owner.id)?.clearance ?? []);
  return [...new Set([...members, ...lists.map(({ level }) => level)])];
}

async function storedItems(target: Scope, drafts: readonly Draft[]): Promise<ItemRow[][]> {
  const { db, engine, owner } = unseal(target);
  const wanted = drafts.map(keysOf);
  const keys = wanted.flatMap((one) => one.keys);
  const rows = await db
    .selectFrom("item_key")
    .innerJoin("item", "item.id", "item_key.item_id")
    .where("item_key.owner_id", "=", owner.id)
    .where(engine.among("item_key.key", keys))
    .selectAll("item")
    .select(["item_key.key", "item_key.type as keyType"])
    .execute();
  const byKey = groupBy(rows, ({ key, keyType }) => `${keyType}\n${key}`);
  return wanted.map(({ keyType, keys }) => keys.flatMap((key) => byKey.get(`${keyType}\n${key}`) ?? []));
}

/** What each draft would meet in the community. */
export async function arrivalsOf(scope: CallerScope, drafts: readonly Draft[]): Promise<Arrival[]> {
  const target = unseal(scanning(scope));
  const matches = await storedItems(target, drafts);
  const loaded = await loadClaims(target, matches.flat(), await labelsOfOwner(target, target.owner.id));
  const clearances = await clearancesIn(target);
  const hides = (from: number, to: number) => clearances.some((clearance) => from <= clearance && clearance < to);
  const isOurs = ({ speaker }: Claim) => speaker.id === scope.account.organization.id;
  const claimsOn = ({ id }: ItemRow) => loaded.get(id)?.claims ?? [];
  const isTheirs = (item: ItemRow) =>
    !claimsOn(item).some(isOurs) || claimsOn(item).some((claim) => isListed(claim) && !isOurs(claim));
  const isMerged = (item: ItemRow) => claimsOn(item).some(({ said }) => said.merge);

  function obstacleTo(draft: Draft, stored: ItemRow[]): LeftOutReason | undefined {
    if (draft.kind === "indicator" && target.directory.exclusions.find(draft.type, draft.value)) return "excluded";
    // A group's copy has an XID that only this publisher gives, so it is also a member's only if they have merged it.
    const theirs = stored.filter((item) => isTheirs(item) && (item.kind === "indicator" || isMerged(item)));
    if (theirs.some((item) => !canSee(target, item))) return "hiddenThere";
    // A File joins all the Files that have one of its hashes, and each then has the labels of the others.
    const level = Math.max(levelOf(draft.labels), ...theirs.map((item) => item.level));
    return theirs.some((item) => hides(item.level, level)) ? "wouldHide" : undefined;
  }

  return drafts.map((draft, index) => {
    const stored = matches[index] ?? [];
    const theirTexts = stored.flatMap(claimsOn).flatMap((claim) => (isOurs(claim) ? [] : textsOf(claim.said)));
    const hidingAttributes = (draft.attributes ?? []).filter(({ type, value, labels }) =>
      theirTexts.some((text) => {
        const level = levelOfLabels(text.labels);
        return text.type === type && text.value === value && level <= target.clearance && hides(level, levelOf(labels));
      }),
    );
    return { stored, obstacle: obstacleTo(draft, stored), hidingAttributes };
  });
}
