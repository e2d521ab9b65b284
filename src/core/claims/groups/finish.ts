// Ends a write that may have changed which groups are one.
import { sql } from "kysely";
import type { ItemRow } from "../../../db/tables.ts";
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { knownAs } from "../../knowledge/names.ts";
import { aliasKeysOf, type Entry } from "../entry.ts";
import { isAboutJoining } from "../rules/claim.ts";
import { flush } from "../storage/flush.ts";
import type { WorkingSet } from "../working-set.ts";
import { regroup } from "./regroup.ts";

type Named = Pick<ItemRow, "id" | "name" | "fields">;

const namesOf = (row: Named) => [fold(row.name), ...aliasKeysOf(row)];

const mayRegroup = ({ row, revised, gone, groupPieces, claims }: Entry) =>
  row.kind === "group" &&
  (revised || gone) &&
  (groupTypeNamed(row.type).joinsByName || groupPieces || claims?.some(isAboutJoining));

/** The groups that share a name with another, starting from these names. It looks past the read gate. */
async function namesakes(tx: CoreTx, names: readonly string[]): Promise<number[]> {
  const [asked, found] = [new Set<string>(), new Map<number, Named & { pieces: number }>()];
  const pieces = sql<number>`(select count(*) from group_piece where item_id = item.id)`.as("pieces");
  for (let next = [...new Set(names)]; next.length > 0; ) {
    for (const name of next) asked.add(name);
    const rows = await tx.db
      .selectFrom("item")
      .select(["id", "type", "name", "fields", pieces])
      .where(knownAs(tx, next))
      .execute();
    const joinable = rows.filter((row) => row.pieces > 0 || groupTypeNamed(row.type).joinsByName);
    for (const row of joinable) found.set(row.id, row);
    next = [...new Set(joinable.flatMap(namesOf))].filter((name) => !asked.has(name));
  }
  const holders = groupBy(
    [...found.values()].flatMap((row) => [...new Set(namesOf(row))]),
    (name) => name,
  );
  const isShared = (name: string) => (holders.get(name)?.length ?? 0) > 1;
  return [...found.values()].filter((row) => row.pieces > 0 || namesOf(row).some(isShared)).map(({ id }) => id);
}

/** Writes the set, and then joins or parts its groups. Gives the new id of each XID that is now in another item. */
export async function finish(set: WorkingSet): Promise<ReadonlyMap<string, number>> {
  await flush(set);
  const groups = set.entries.filter(mayRegroup);
  if (groups.length === 0) return new Map();
  // A group that has gone, or has lost a name, may have been what held two others apart.
  const names = groups.flatMap(({ row, stored }) => [...namesOf(row), ...(stored ? namesOf(stored.row) : [])]);
  const merged = groups.filter(({ gone, claims }) => !gone && claims?.some(isAboutJoining)).map(({ row }) => row.id);
  return regroup(set.tx, [...merged, ...(await namesakes(set.tx, names))]);
}
