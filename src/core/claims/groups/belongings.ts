// Links, assets, publications and history are not held in memory, so they follow a piece of a group here.
import { sql } from "kysely";
import { deleteRows, insertRows, updateRows } from "../../../db/rows.ts";
import type { GroupPieceRow, ItemRow, LinkRow } from "../../../db/tables.ts";
import { groupBy } from "../../../values/items.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { updateItems } from "../../items/item-writes.ts";
import { type End, linkKeyOf, movedLink } from "../../items/links.ts";
import type { Entry } from "../entry.ts";
import { type HeldPiece, isHead } from "./pieces.ts";

export interface Move {
  piece: HeldPiece;
  to: GroupPieceRow;
}

const leavesItem = ({ piece, to }: Move) => to.item_id !== piece.holder.row.id;

/** Deletes the links that must move, and gives them as they will be. */
async function takeLinks(tx: CoreTx, moves: readonly Move[]): Promise<LinkRow[]> {
  const [places, lost, ids] = [new Map<string, End>(), new Set<string>(), new Set<number>()];
  for (const move of moves) {
    const [{ holder, row, inherits }, { item_id, slot }] = [move.piece, move.to];
    for (const from of leavesItem(move) || slot !== row.slot ? [row.slot, ...inherits] : inherits) {
      places.set(`${holder.row.id} ${from}`, [item_id, slot]);
      if (from !== row.slot) lost.add(`${holder.row.id} ${from}`);
      ids.add(holder.row.id);
    }
  }
  const isAtOne = sql<boolean>`${tx.engine.among("from_id", [...ids])} or ${tx.engine.among("to_id", [...ids])}`;
  const endsOf = (link: LinkRow) => [`${link.from_id} ${link.from_hashes}`, `${link.to_id} ${link.to_hashes}`] as const;
  const links = (await tx.db.selectFrom("link").selectAll().where(isAtOne).execute()).filter((link) =>
    endsOf(link).some((end) => places.has(end)),
  );
  await deleteRows(tx, "link", links.map(linkKeyOf));
  return links.flatMap((link) => {
    const [from, to] = endsOf(link);
    // A STIX relationship names an XID. If that has gone, it waits again.
    if (link.original_id !== 0 && (lost.has(from) || lost.has(to))) return [];
    return movedLink(
      link,
      places.get(from) ?? [link.from_id, link.from_hashes],
      places.get(to) ?? [link.to_id, link.to_hashes],
    );
  });
}

/** Frees the assets that must move from their parents, and gives each with the id of its new one. */
async function takeAssets(tx: CoreTx, moves: readonly Move[]): Promise<[ItemRow, number][]> {
  const leaving = moves.filter(leavesItem);
  const parents = tx.engine.among(
    "parent_id",
    leaving.map(({ piece }) => piece.holder.row.id),
  );
  const assets = groupBy(
    await tx.db.selectFrom("item").selectAll().where(parents).execute(),
    ({ parent_id }) => parent_id,
  );
  const brought = ({ assets }: GroupPieceRow): number[] => JSON.parse(assets ?? "[]");
  const taken = leaving.flatMap(({ piece, to }) => {
    const ofOthers = moves.flatMap((other) =>
      assets.size > 0 && other.piece.holder === piece.holder && other.piece !== piece ? brought(other.piece.row) : [],
    );
    const own = (assets.get(piece.holder.row.id) ?? []).filter(({ id }) =>
      isHead(piece) ? !ofOthers.includes(id) : brought(piece.row).includes(id),
    );
    if (own.length > 0) to.assets = JSON.stringify(own.map(({ id }) => id));
    return own.map((asset): [ItemRow, number] => [asset, to.item_id]);
  });
  await updateRows(
    tx,
    "item",
    ["id"],
    taken.map(([{ id }]) => ({ id, parent_id: null })),
  );
  return taken;
}

/** While a restricted piece was in a group, the group's history quoted it. Those rows leave with the piece. */
async function moveHistory({ db }: CoreTx, moves: readonly Move[], entries: ReadonlyMap<number, Entry>): Promise<void> {
  for (const { piece, to } of moves.filter(leavesItem)) {
    const [left, joined] = [entries.get(piece.holder.row.id)?.row, entries.get(to.item_id)?.row];
    if (!left || !joined || joined.level <= left.level) continue;
    const since = db
      .updateTable("history")
      .where("item_id", "=", left.id)
      .where("write_stamp", ">=", piece.row.joined_at);
    await since.set({ item_id: joined.id }).execute();
  }
}

/** Takes the belongings from the items that the pieces leave. Call the result once the items are written. */
export async function takeBelongings(tx: CoreTx, moves: readonly Move[]) {
  const [links, assets] = [await takeLinks(tx, moves), await takeAssets(tx, moves)];
  const holders = new Set(moves.map(({ piece }) => piece.holder.row.id));
  for (const move of moves) {
    const { piece, to } = move;
    if (!isHead(piece) || !leavesItem(move) || !holders.has(to.item_id)) continue;
    // A group that this very write has made has no publication.
    if (piece.holder.row.date_added === tx.now) continue;
    await tx.db
      .updateTable("publication")
      .set({ item_id: to.item_id })
      .where("item_id", "=", piece.holder.row.id)
      .execute();
  }
  return async (entries: ReadonlyMap<number, Entry>) => {
    await insertRows(tx, "link", links, "nothing");
    const adopted = assets.map(([before, parent_id]) => ({
      before: { ...before, parent_id: null },
      after: { ...before, parent_id, level: entries.get(parent_id)?.row.level ?? before.level },
    }));
    await updateItems(tx, adopted);
    await moveHistory(tx, moves, entries);
  };
}
