// People merge groups that no rule joins, and part them again. Each is a claim, which the rule of joining then follows.
import type { GroupPieceRow, ItemRow } from "../../db/tables.ts";
import { clearanceAt } from "../../values/access.ts";
import { invalid } from "../../values/errors.ts";
import type { ItemRef } from "../../values/items.ts";
import { fold, quote } from "../../values/text.ts";
import { groupTypeNamed, otherNamesOf } from "../../values/types/group-types.ts";
import { findItem, itemsWithIds, missing, tryItem, type VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { reviseItems } from "../claims/edit.ts";
import { type Claimed, pieceNamed, XID_KEY, xidKey } from "../claims/entry.ts";
import { pieceRowsOf } from "../claims/groups/pieces.ts";
import type { Statement } from "../claims/rules/claim.ts";
import { deriveItem } from "../claims/rules/derive.ts";
import { blankClaim } from "../claims/rules/words.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { SOMEBODY } from "../claims/storage/stored.ts";
import { unseal } from "../storage/database.ts";
import { groupsKnownAs, holderOf } from "./names.ts";

type GroupRef = ItemRef & { id: number };

/** Vendors file one actor, or one program, under any of these types. */
const KIN = [
  ["Adversary", "Intrusion Set", "Threat"],
  ["Malware", "Tool", "Threat"],
];

const holdsContent = ({ type }: ItemRow) => Boolean(groupTypeNamed(type).contentType) || type === "Email";

const kinOf = ({ type }: ItemRow) => [type, ...KIN.filter((types) => types.includes(type)).flat()];

function checkMergeable(one: ItemRow, other: ItemRow): void {
  if (one.id === other.id) throw invalid("A group cannot be merged with itself.");
  const bulky = [one, other].find(holdsContent);
  if (bulky) throw invalid(`A group of the type ${bulky.type} holds content of its own, and cannot be merged.`);
  if (!kinOf(one).includes(other.type))
    throw invalid(`A group of the type ${other.type} cannot be merged into one of the type ${one.type}.`);
  if (one.level === other.level) return;
  const [first, second] = [one, other].map(
    ({ name, level }) => `${quote(name)} is TLP:${clearanceAt(level).toUpperCase()}`,
  );
  throw invalid(
    `${first} and ${second}. Merged, both would be hidden from some who see one now. Give them the same label first.`,
  );
}

function sayOfEachPiece({ account, now }: CoreTx, entry: Claimed, said: (piece: GroupPieceRow) => Statement): void {
  for (const piece of pieceRowsOf(entry)) {
    const claim = blankClaim({ ...SOMEBODY, id: account?.id ?? SOMEBODY.id }, "edit", 0, now);
    entry.claims.push({ ...claim, said: { xid: pieceNamed(entry, piece.xid), ...said(piece) } });
  }
}

/** The first group keeps its id, type and name. The other's name becomes an alias. */
export const mergeGroups = (scope: Scope, ref: GroupRef, otherId: number): Promise<VisibleItem> =>
  coreWrite(scope, async (tx) => {
    const [group, other] = [await findItem(tx, ref), await findItem(tx, { kind: "group", id: otherId })];
    checkMergeable(group, other);
    const at = tx.ledger.nextStamp();
    await reviseItems(tx, [group.id, other.id], (entry) => {
      const { id, name } = entry.row;
      const naming = id === group.id ? { name, saidAt: at } : { aliases: [name] };
      sayOfEachPiece(tx, entry, ({ slot }) => ({ merge: { at, from: id }, ...(slot === 0 && naming) }));
    });
    note(tx, `with group ${other.id}`);
    return findItem(tx, ref);
  });

/** Takes back the merge that brought the group `id`, or else the last one. False if there is none. */
function takeBackMerge(entry: Claimed, id: number): boolean {
  const merges = entry.claims.flatMap(({ said }) => said.merge ?? []).filter(({ from }) => from !== entry.row.id);
  const [merge] = merges
    .filter(({ from }) => id === entry.row.id || from === id)
    .sort((one, other) => other.at - one.at);
  if (!merge) return false;
  const side = new Set(
    entry.claims
      .filter(({ said }) => said.merge?.at === merge.at && said.merge.from === merge.from)
      .map(({ said }) => said.xid),
  );
  entry.claims = entry.claims.filter(({ said }) => !(said.merge && said.merge.at >= merge.at && side.has(said.xid)));
  return true;
}

/**
 * Takes back a merge. Without one, it parts the groups that were joined by their names, and they stay apart. The id may
 * be that of the group which was merged away. Gives the groups that there are then.
 */
export const unmergeGroup = (scope: Scope, ref: GroupRef): Promise<VisibleItem[]> =>
  coreWrite(scope, async (tx) => {
    const holderId = await holderOf(tx, ref.id);
    const group = await tryItem(tx, holderId === ref.id ? ref : { id: holderId });
    if (!group) throw missing(tx, ref);
    tx.ledger.mention(group);
    const { entries } = await reviseItems(tx, [group.id], (entry) => {
      if (!entry.groupPieces) throw invalid(`${quote(group.name)} is not made of several groups.`);
      if (takeBackMerge(entry, ref.id)) return;
      if (entry.claims.some(({ said }) => said.merge))
        throw invalid(`Take back the merges of ${quote(group.name)} first, by its own id, ${group.id}.`);
      const keptApart = tx.ledger.nextStamp();
      sayOfEachPiece(tx, entry, () => ({ keptApart }));
    });
    const keys = entries.flatMap(pieceRowsOf).map(({ xid }) => xidKey(xid));
    const keyed = tx.db.selectFrom("item_key").select("item_id").where("owner_id", "=", tx.owner.id);
    const rows = await keyed.where(tx.engine.among("key", keys)).where("type", "=", XID_KEY).execute();
    return itemsWithIds(
      tx,
      rows.map(({ item_id }) => item_id),
    );
  });

export interface GroupPart extends Pick<GroupPieceRow, "xid" | "type"> {
  id: number;
  name: string;
  /** A person merged it into the group. Any other part was joined by its name or external id. */
  merged: boolean;
}

/** The groups that one is made of, with the one whose id it has first. It is empty for any other group. */
export async function partsOfGroup(scope: Scope, ref: ItemRef): Promise<GroupPart[]> {
  const [reader, group] = [unseal(scope), await findItem(scope, ref)];
  const pieces = await reader.db
    .selectFrom("group_piece")
    .selectAll()
    .where("item_id", "=", group.id)
    .orderBy("slot")
    .execute();
  const { claims = [] } =
    (await loadClaims(reader, [group], await labelsOfOwner(reader, scope.owner.id))).get(group.id) ?? {};
  return pieces.map(({ piece_id: id, xid, type }) => {
    const own = claims.filter(({ said }) => (said.xid ?? group.xid) === xid);
    const merged = own.some(({ said }) => said.merge && said.merge.from !== group.id);
    return { id, xid, type, merged, name: deriveItem(own).name ?? group.name };
  });
}

export interface MergeSuggestion {
  group: VisibleItem;
  /** The names, aliases and external id that both have. */
  shared: string[];
}

function namesOf(group: ItemRow): string[] {
  const { aliases = [], externalId } = otherNamesOf(group);
  return [group.name, ...aliases, ...(externalId ? [externalId] : [])];
}

/** The groups that may be the same as this one, most shared names first. Two actors can share an alias and be different. */
export async function suggestMerges(scope: Scope, ref: ItemRef): Promise<MergeSuggestion[]> {
  const group = await findItem(scope, ref);
  if (holdsContent(group)) return [];
  const [names, kin] = [namesOf(group), kinOf(group)];
  const others = (await groupsKnownAs(scope, names)).filter(({ id, type }) => id !== group.id && kin.includes(type));
  const suggestions = others.map((other) => {
    const theirs = new Set(namesOf(other).map(fold));
    return { group: other, shared: names.filter((name) => theirs.has(fold(name))) };
  });
  return suggestions.sort((one, other) => other.shared.length - one.shared.length);
}
