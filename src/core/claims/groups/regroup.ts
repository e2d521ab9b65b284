// Makes the stored groups what the rule of joining says that they are. Claims move in memory, and `belongings.ts`
// moves what is only in the database.
import { deleteRows, insertRows } from "../../../db/rows.ts";
import { type GroupPieceRow, toFlag } from "../../../db/tables.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { levelsOfTexts } from "../drafts/draft-words.ts";
import { defaultWriteOptions } from "../drafts/options.ts";
import { type Claimed, XID_KEY, xidKey } from "../entry.ts";
import { type Claim, isAboutJoining, levelOfLabels, textsOf } from "../rules/claim.ts";
import { groupsOf } from "../rules/joining.ts";
import { labelsOfTexts } from "../rules/texts.ts";
import { blankClaim } from "../rules/words.ts";
import { flush } from "../storage/flush.ts";
import { loadItems, openEntries } from "../storage/load.ts";
import { SOMEBODY } from "../storage/stored.ts";
import { WorkingSet } from "../working-set.ts";
import { type Move, takeBelongings } from "./belongings.ts";
import { type HeldPiece, headFirst, isHead, pieceRowsOf, piecesOf } from "./pieces.ts";

/** The pieces of one group, with its head first. */
type Part = [HeldPiece, ...HeldPiece[]];

function isAsStored(part: Part): boolean {
  const { holder } = part[0];
  const claimCount = part.reduce((count, { claims }) => count + claims.length, 0);
  const isWhole = part.length === pieceRowsOf(holder).length && claimCount === holder.claims.length;
  return isWhole && part.every((piece) => piece.holder === holder);
}

/** A label on a text may be in the claim of another piece than the text itself. The text must stay hidden without it. */
function marksLeftBehind(part: Part, claims: readonly Claim[], now: number): Claim[] {
  const levelOf = levelsOfTexts(claims);
  const holders = new Map(
    [...new Set(part.map(({ holder }) => holder))].map((one) => [one, labelsOfTexts(one.claims)]),
  );
  const marks = part.flatMap(({ holder, claims }) =>
    claims
      .flatMap(({ said }) => textsOf(said))
      .map(({ type, value, apart }) => ({ type, value, apart, labels: holders.get(holder)?.({ type, value, apart }) }))
      .filter((mark) => levelOfLabels(mark.labels) > levelOf(mark)),
  );
  return marks.length > 0 ? [{ ...blankClaim(SOMEBODY, "edit", 0, now), said: { marks } }] : [];
}

function wasWorkedOn(piece: HeldPiece): boolean {
  const { row, claims, holder } = piece;
  const isSinceJoining = holder.row.worked_on && !holder.groupPieces?.some(({ worked_on }) => worked_on);
  const isEdited = claims.some((claim) => claim.role === "edit" && !isAboutJoining(claim));
  return Boolean(row.worked_on || isEdited || (isHead(piece) && isSinceJoining));
}

/** What an item becomes. It is worked out for every part before any item is changed. */
function planOf({ ledger, now }: CoreTx, part: Part) {
  const [head] = part;
  const stays = (piece: HeldPiece) => isHead(head) && piece.holder === head.holder && piece.row.slot > 0;
  let lastSlot = isHead(head) ? Math.max(...pieceRowsOf(head.holder).map(({ slot }) => slot)) : 0;
  const moves = part.map((piece): Move => {
    const slot = piece === head ? 0 : stays(piece) ? piece.row.slot : ++lastSlot;
    const joined_at = piece.row.joined_at || ledger.firstStamp;
    const worked_on = toFlag(wasWorkedOn(piece));
    return { piece, to: { ...piece.row, item_id: head.row.piece_id, slot, joined_at, worked_on } };
  });
  const claims: Claim[] = part.flatMap((piece) =>
    piece.claims.map((claim) => ({
      ...claim,
      said: { ...claim.said, xid: piece === head ? undefined : piece.row.xid },
    })),
  );
  const attributes = [...new Set(part.map(({ holder }) => holder))].flatMap(({ shown }) => shown.attributes);
  return { head, moves, attributes, claims: [...claims, ...marksLeftBehind(part, claims, now)] };
}

function carryOut(set: WorkingSet, { head, moves, attributes, claims }: ReturnType<typeof planOf>): Claimed {
  const { piece_id: id, xid, type, date_added } = head.row;
  const entry = isHead(head)
    ? head.holder
    : set.add({ ...head.holder.row, id, date_added }, { keyType: XID_KEY, keys: [] });
  Object.assign(entry.row, { xid, type, worked_on: toFlag(moves.some(({ to }) => to.worked_on)) });
  Object.assign(entry, {
    claims,
    shown: { ...entry.shown, attributes },
    revised: true,
    changed: true,
    lostClaim: true,
  });
  set.setKeys(
    entry,
    moves.map(({ to }) => xidKey(to.xid)),
  );
  return entry;
}

/** Joins and parts the groups with these ids, hidden ones included. Gives the item of each XID that may have moved. */
export async function regroup(tx: CoreTx, ids: readonly number[]): Promise<Map<string, number>> {
  const set = new WorkingSet(tx, defaultWriteOptions);
  await loadItems(set, [], ids);
  if (set.entries.length === 0) return new Map();
  await openEntries(set, set.entries);
  const parts = groupsOf(piecesOf(set.claimed)).map((part) => part.toSorted(headFirst) as Part);
  const plans = parts.filter((part) => !isAsStored(part)).map((part) => planOf(tx, part));
  if (plans.length === 0) return new Map();

  const moves = plans.flatMap((plan) => plan.moves);
  const putBack = await takeBelongings(tx, moves);
  const holders = new Set(moves.map(({ piece }) => piece.holder));
  const entries = new Map(plans.map((plan) => [plan.head.row.piece_id, carryOut(set, plan)]));
  for (const { piece, to } of moves)
    if (isHead(piece) && !entries.has(piece.holder.row.id)) piece.holder.mergedInto = entries.get(to.item_id);
  await deleteRows(
    tx,
    "group_piece",
    [...holders].map(({ row }) => ({ item_id: row.id })),
  );
  await flush(set);
  const rows: GroupPieceRow[] = plans.flatMap((plan) => (plan.moves.length > 1 ? plan.moves.map(({ to }) => to) : []));
  await insertRows(tx, "group_piece", rows);
  await putBack(entries);
  return new Map(moves.map(({ to }) => [to.xid, to.item_id]));
}
