// A stored group, taken apart into the pieces that it is made of.
import { type GroupPieceRow, toFlag } from "../../../db/tables.ts";
import { groupBy } from "../../../values/items.ts";
import type { Claimed, Entry } from "../entry.ts";
import { type Claim, isListed } from "../rules/claim.ts";

export interface HeldPiece {
  row: GroupPieceRow;
  type: string;
  claims: Claim[];
  /** The item that it is in now. */
  holder: Claimed;
  /** The slots of the pieces that have lost their last source, and whose links it takes over. */
  inherits: number[];
}

/** A group that is not made of several is its own only piece. */
export function pieceRowsOf({ row, groupPieces }: Entry): GroupPieceRow[] {
  const { id, xid, type, date_added, worked_on } = row;
  const own = {
    item_id: id,
    slot: 0,
    piece_id: id,
    xid: xid ?? "",
    type,
    date_added,
    joined_at: 0,
    worked_on,
    assets: null,
  };
  return groupPieces ?? [own];
}

const isStanding = ({ row, claims }: HeldPiece) =>
  claims.some((claim) => isListed(claim) || (row.worked_on && claim.role === "kept" && claim.said.name));

/** A merge that has lost one of its sides is over. */
function dropEndedMerges(pieces: readonly HeldPiece[]): void {
  const merges = groupBy(
    pieces.flatMap(({ claims }) => claims.flatMap(({ said }) => said.merge ?? [])),
    ({ at }) => at,
  );
  const hasEnded = ({ said: { merge } }: Claim) =>
    merge && merges.get(merge.at)?.every(({ from }) => from === merge.from);
  for (const piece of pieces) piece.claims = piece.claims.filter((claim) => !hasEnded(claim));
}

function standingPiecesOf(holder: Claimed): HeldPiece[] {
  const claims = groupBy(holder.claims, ({ said }) => said.xid ?? holder.row.xid ?? "");
  const pieces = pieceRowsOf(holder).map(
    (row): HeldPiece => ({ row: { ...row }, type: row.type, claims: claims.get(row.xid) ?? [], holder, inherits: [] }),
  );
  const heir = pieces.find(isStanding) ?? (pieces[0] as HeldPiece);
  const lost = pieces.filter((piece) => piece !== heir && !isStanding(piece));
  // What people said of a piece that has lost its sources, they said of the group, which goes on.
  for (const { row, claims } of lost) {
    heir.claims = [...heir.claims, ...claims.filter(({ said }) => !said.merge)];
    heir.inherits.push(row.slot);
    heir.row.worked_on = toFlag(heir.row.worked_on || row.worked_on);
    if (row.slot === 0) heir.row.piece_id = row.piece_id;
  }
  return pieces.filter((piece) => !lost.includes(piece));
}

/** The pieces of the groups that some source still claims. */
export function piecesOf(groups: readonly Claimed[]): HeldPiece[] {
  const pieces = groups.flatMap(standingPiecesOf);
  dropEndedMerges(pieces);
  return pieces;
}

/** Its id is that of the item which it is in. */
export const isHead = ({ row, holder }: HeldPiece) => row.piece_id === holder.row.id;

/** When a person last merged another group into this piece. Only that side's claim has a name. */
const ledMergeAt = ({ claims }: HeldPiece) =>
  claims.reduce((latest, { said }) => Math.max(latest, said.name && said.merge ? said.merge.at : 0), 0);

/** The first piece gives the group its id, its type and its XID. */
export const headFirst = (one: HeldPiece, other: HeldPiece) =>
  ledMergeAt(other) - ledMergeAt(one) ||
  Number(isHead(other)) - Number(isHead(one)) ||
  one.row.piece_id - other.row.piece_id;
