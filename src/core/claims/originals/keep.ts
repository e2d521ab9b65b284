// The STIX objects that sources sent. Each is its source's word like a claim, and goes when that source is undone.
import { sql } from "kysely";
import { deleteRows, insertRows, updateRows, type Writer } from "../../../db/rows.ts";
import { type ItemRow, type OriginalRow, type OriginalTieRow, toFlag } from "../../../db/tables.ts";
import { findTlpLabel } from "../../../values/access.ts";
import type { Original } from "../../../values/drafts.ts";
import { groupBy } from "../../../values/items.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { CHUNK_SIZE, type ClaimSource } from "../drafts/options.ts";
import { keysOf } from "../working-set.ts";
import { forgetMispRecords } from "./misp-records.ts";
import { relink } from "./relink.ts";

type Tie = Pick<OriginalTieRow, "role" | "key" | "type">;

const tieKey = ({ role, type, key }: Tie) => `${role} ${type} ${key}`;

function tiesOf({ gives = [], relationship, members = [], about = [] }: Original): Tie[] {
  const naming = (role: Tie["role"], refs: readonly string[]) => refs.map((key) => ({ role, key, type: "" }));
  const ties = [
    ...gives
      .map(keysOf)
      .flatMap(({ keyType, keys }) => keys.map((key): Tie => ({ role: "gives", key, type: keyType }))),
    ...(relationship ? [...naming("from", [relationship.from]), ...naming("to", [relationship.to])] : []),
    ...naming("member", members),
    ...naming("about", about),
  ];
  return [...new Map(ties.map((tie) => [tieKey(tie), tie])).values()];
}

/** The `gives` ties that lead to an item which this run of the source claims. Any other draft was refused. */
async function acceptedAmong({ db, engine, owner }: CoreTx, source: ClaimSource, ties: readonly Tie[]) {
  const keys = ties.flatMap(({ role, key }) => (role === "gives" ? key : []));
  const isClaimed = sql<boolean>`(select 1 from claim where claim.item_id = item_key.item_id
    and claim.source_id = ${source.id} and claim.run_id = ${source.runId ?? 0} limit 1) is not null`;
  const stored = db.selectFrom("item_key").select(["key", "type"]).where("owner_id", "=", owner.id);
  const rows = keys.length > 0 ? await stored.where(engine.among("key", keys)).where(isClaimed).execute() : [];
  return new Set(rows.map((row) => tieKey({ role: "gives", ...row })));
}

const rankOf = ({ version, revoked }: Pick<OriginalRow, "version" | "revoked">) => 2 * version + revoked;

function rowOf({ owner, clearance }: CoreTx, source: ClaimSource, original: Original): OriginalRow {
  const { origin, json, revoked, ownLevel = 0, labels = [], relationship } = original;
  return {
    id: 0,
    owner_id: owner.id,
    ref: origin.id,
    source_id: source.id,
    run_id: source.runId ?? 0,
    version: origin.version,
    revoked: toFlag(revoked),
    level: labels.reduce((level, { name }) => Math.max(level, findTlpLabel(name)?.level ?? 0), 0),
    own_level: ownLevel,
    clearance,
    relationship: relationship?.type ?? null,
    json,
  };
}

const tiesHeldBy = async ({ db, engine }: Writer, rows: readonly OriginalRow[]) =>
  groupBy(
    await db
      .selectFrom("original_tie")
      .selectAll()
      .where(
        engine.among(
          "original_id",
          rows.map(({ id }) => id),
        ),
      )
      .execute(),
    ({ original_id }) => original_id,
  );

function isRepeated(row: OriginalRow, ties: readonly Tie[], old: OriginalRow, oldTies: readonly Tie[] = []): boolean {
  const [one, other] = [ties, oldTies].map((all) => all.map(tieKey).sort().join("\n"));
  return row.json === old.json && row.level === old.level && one === other;
}

/** Call it once the drafts that the objects gave are written. A source has one version of each: the last that it sent. */
export async function keepOriginals(tx: CoreTx, source: ClaimSource, originals: readonly Original[]): Promise<void> {
  const { db, engine, owner } = tx;
  const sent = originals.map((one) => ({ row: rowOf(tx, source, one), ties: tiesOf(one) }));
  const newest = new Map(
    sent.toSorted((one, other) => rankOf(one.row) - rankOf(other.row)).map((one) => [one.row.ref, one]),
  );
  const accepted = await acceptedAmong(
    tx,
    source,
    sent.flatMap(({ ties }) => ties),
  );
  const namesakes = db.selectFrom("original").selectAll().where("owner_id", "=", owner.id);
  // The `+ 0` keeps the planner from reading all of the source's objects through the index on the source.
  const stored = await namesakes
    .where(engine.among("ref", [...newest.keys()]))
    .where(sql<boolean>`source_id + 0 = ${source.id}`)
    .execute();
  const [storedByRef, storedTies] = [new Map(stored.map((row) => [row.ref, row])), await tiesHeldBy(tx, stored)];

  const [renewed, changed]: [Partial<OriginalRow>[], typeof sent] = [[], []];
  for (const { row, ties: all } of newest.values()) {
    const [old, ties] = [
      storedByRef.get(row.ref),
      all.filter((tie) => tie.role !== "gives" || accepted.has(tieKey(tie))),
    ];
    if (old?.run_id === row.run_id && rankOf(old) > rankOf(row)) continue;
    Object.assign(row, { id: old?.id ?? 0, json: ties.length < all.length ? null : row.json });
    if (old && isRepeated(row, ties, old, storedTies.get(old.id))) renewed.push({ id: old.id, run_id: row.run_id });
    else changed.push({ row, ties });
  }
  await updateRows(tx, "original", ["id"], renewed);

  const rows = changed.map(({ row }) => row);
  await deleteRows(
    tx,
    "original",
    rows.flatMap(({ id }) => (id ? { id } : [])),
  );
  const unnumbered = rows.filter(({ id }) => id === 0);
  const ids = await engine.newIds(db, unnumbered.length);
  for (const [index, row] of unnumbered.entries()) row.id = ids[index] ?? 0;
  await insertRows(tx, "original", rows);
  const ties = changed.flatMap(({ row, ties }) =>
    ties.map((tie) => ({ original_id: row.id, ...tie, owner_id: owner.id })),
  );
  await insertRows(tx, "original_tie", ties);
  await relink(tx, rows);
}

async function dropOriginals(tx: CoreTx, rows: readonly Pick<OriginalRow, "id" | "ref">[]): Promise<boolean> {
  await deleteRows(
    tx,
    "original",
    rows.map(({ id }) => ({ id })),
  );
  await relink(tx, rows);
  return rows.length > 0;
}

const originalsOf = ({ db }: Writer, sourceId: number) =>
  db.selectFrom("original").select(["id", "ref"]).where("source_id", "=", sourceId);

/** Takes back a chunk of the source's objects. False if it had none left. */
export const undoOriginals = async (tx: CoreTx, sourceId: number) =>
  dropOriginals(tx, await originalsOf(tx, sourceId).limit(CHUNK_SIZE).execute());

/**
 * An object that leaves its feed stays, as an ended claim does. But where the feed still lists what a relationship
 * starts at, or what a note is about, it has corrected itself, and the relationship or the note goes.
 */
export function staleOriginals(reader: Writer, sourceId: number, runId: number) {
  const hasListedSubject = sql<boolean>`exists (select 1 from original_tie as tie cross join original as subject
    where tie.original_id = original.id and tie.role in ('from', 'about') and subject.owner_id = tie.owner_id
      and subject.ref = tie.key and subject.source_id = ${sourceId} and subject.run_id = ${runId})`;
  return originalsOf(reader, sourceId).where("run_id", "<>", runId).where(hasListedSubject);
}

export const dropStaleOriginals = async (tx: CoreTx, sourceId: number, runId: number) =>
  dropOriginals(tx, await staleOriginals(tx, sourceId, runId).limit(CHUNK_SIZE).execute());

/** Call it before a person deletes items. The objects that gave them are erased, and only their ids are remembered. */
export async function forgetOriginals(tx: CoreTx, items: readonly ItemRow[]): Promise<void> {
  const { db, engine, owner } = tx;
  await forgetMispRecords(tx, items);
  const ids = items.map(({ id }) => id);
  // A revoked version gives nothing, but says all that the older one did.
  const { rows } = await sql<{ id: number }>`select distinct version.id
    from item_key cross join original_tie as tie cross join original cross join original as version
    where ${engine.among("item_key.item_id", ids)} and tie.owner_id = ${owner.id} and tie.key = item_key.key
      and tie.type = item_key.type and tie.role = 'gives' and original.id = tie.original_id
      and version.owner_id = original.owner_id and version.ref = original.ref
      and (version.id = original.id or version.revoked = 1)`.execute(db);
  await updateRows(
    tx,
    "original",
    ["id"],
    rows.map(({ id }) => ({ id, json: null })),
  );
}
