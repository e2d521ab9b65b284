// The links that follow from STIX objects: relationships, and the members of reports. An object names others by their
// ids, so its links are worked out anew whenever it, or anything that it names, arrives or goes.
import { type SqlBool, sql } from "kysely";
import { deleteRows } from "../../../db/rows.ts";
import type { LinkRow, OriginalRow, SourceKind } from "../../../db/tables.ts";
import { File } from "../../../values/indicators/indicator-types.ts";
import { groupBy } from "../../../values/items.ts";
import type { CoreTx } from "../../access/write-gate.ts";
import { asAssociation, type End, insertLinks, LINK_KEY, linkKeyOf, linkRow } from "../../items/links.ts";
import { XID_KEY, xidKey } from "../entry.ts";

/** A relationship between two long patterns would otherwise give a link for every pair of their values. */
const MAX_PAIRS = 10_000;

const HASH_BITS = new Map([
  [32, 1],
  [40, 2],
  [64, 4],
]);

type Version = Omit<OriginalRow, "json"> & { kind: SourceKind };

/** Every source's version of the objects with these ids. */
async function versionsOf({ db, engine, owner }: CoreTx, refs: readonly string[]): Promise<Version[]> {
  const kind = sql<SourceKind>`(select kind from source where source.id = original.source_id)`.as("kind");
  return db
    .selectFrom("original")
    .select([
      "id",
      "owner_id",
      "ref",
      "source_id",
      "run_id",
      "version",
      "revoked",
      "level",
      "own_level",
      "clearance",
      "relationship",
      kind,
    ])
    .where("owner_id", "=", owner.id)
    .where(engine.among("ref", refs))
    .execute();
}

/** As with claims: an import replaces what other imports sent if its sender could see that, and a feed only its own. */
const replaces = (newer: Version, older: Version) =>
  newer.kind === "import" &&
  older.kind === "import" &&
  newer.clearance >= older.level &&
  2 * newer.version + newer.revoked > 2 * older.version + older.revoked;

/** The items that each STIX id stands for. A group is also found by its XID, since the first release kept no objects. */
async function endsOf({ db, engine, owner }: CoreTx, refs: readonly string[]): Promise<Map<string, End[]>> {
  const { rows: given } = await sql<{ ref: string; key: string; type: string }>`
    select distinct original.ref, tie.key, tie.type from original cross join original_tie as tie
    where original.owner_id = ${owner.id} and ${engine.among("original.ref", refs)}
      and tie.original_id = original.id and tie.role = 'gives'`.execute(db);
  const names = [...given, ...refs.map((ref) => ({ ref, key: xidKey(ref), type: XID_KEY }))];
  const keyed = db.selectFrom("item_key").selectAll().where("owner_id", "=", owner.id);
  const stored = await keyed.where(engine.among("key", [...new Set(names.map(({ key }) => key))])).execute();
  const items = new Map(stored.map(({ type, key, item_id }) => [`${type} ${key}`, item_id]));
  const groupIds = stored.flatMap(({ type, item_id }) => (type === XID_KEY ? item_id : []));
  const pieces = await db
    .selectFrom("group_piece")
    .select(["xid", "slot"])
    .where(engine.among("item_id", groupIds))
    .execute();
  const slots = new Map(pieces.map(({ xid, slot }) => [xidKey(xid), slot]));

  const ends = new Map<string, Map<number, number>>();
  for (const { ref, key, type } of names) {
    const id = items.get(`${type} ${key}`);
    if (id === undefined) continue;
    const known = ends.get(ref) ?? new Map<number, number>();
    const hashes = type === File.name ? (known.get(id) ?? 0) | (HASH_BITS.get(key.length) ?? 0) : 0;
    ends.set(ref, known.set(id, type === XID_KEY ? (slots.get(key) ?? 0) : hashes));
  }
  return new Map([...ends].map(([ref, known]) => [ref, [...known]]));
}

async function linksGivenBy(tx: CoreTx, originals: readonly Version[]): Promise<LinkRow[]> {
  const own = tx.db
    .selectFrom("original_tie")
    .selectAll()
    .where(
      tx.engine.among(
        "original_id",
        originals.map(({ id }) => id),
      ),
    );
  const ties = await own.where("role", "in", ["from", "to", "member"]).execute();
  const tiesOf = groupBy(ties, ({ original_id }) => original_id);
  const linking = originals.filter(({ id }) => tiesOf.has(id));
  const holders = linking.flatMap(({ ref, relationship }) => (relationship ? [] : ref));
  const ends = await endsOf(tx, [...new Set([...holders, ...ties.map(({ key }) => key)])]);
  return linking.flatMap(({ id, ref, source_id, level, relationship }) => {
    const named = (role: string) =>
      tiesOf.get(id)?.flatMap((tie) => (tie.role === role && ends.get(tie.key)) || []) ?? [];
    const [sources, targets] = relationship ? [named("from"), named("to")] : [ends.get(ref) ?? [], named("member")];
    if (Math.min(sources.length, targets.length) > 1 && sources.length * targets.length > MAX_PAIRS) return [];
    const [association, own] = relationship ? [asAssociation(relationship), level] : ["", 0];
    return sources.flatMap((from) =>
      targets.map((to) => ({ ...linkRow(from, to, association, source_id), original_id: id, level: own })),
    );
  });
}

const keyOf = (link: LinkRow) => LINK_KEY.map((column) => link[column]).join(" ");

/** Brings the links up to date after these objects were stored or deleted. */
export async function relink(tx: CoreTx, changed: readonly Pick<OriginalRow, "id" | "ref">[]): Promise<void> {
  if (changed.length === 0) return;
  const { db, engine, owner } = tx;
  const refs = changed.map(({ ref }) => ref);
  const { rows: naming } = await sql<{
    ref: string;
  }>`select distinct original.ref from original_tie as tie cross join original
    where tie.owner_id = ${owner.id} and ${engine.among("tie.key", refs)} and tie.role in ('from', 'to', 'member')
      and original.id = tie.original_id`.execute(db);
  const versions = await versionsOf(tx, [...new Set([...refs, ...naming.map(({ ref }) => ref)])]);
  const byRef = groupBy(versions, ({ ref }) => ref);
  // An older version of a report keeps its members, as an ended claim keeps its links.
  const speaks = (one: Version) =>
    !one.revoked && !(one.relationship && byRef.get(one.ref)?.some((other) => replaces(other, one)));
  const wanted = new Map((await linksGivenBy(tx, versions.filter(speaks))).map((link) => [keyOf(link), link]));

  // The literal lets both planners see that the partial index fits.
  const given = db.selectFrom("link").selectAll().where(sql<SqlBool>`original_id <> 0`);
  const stored = await given
    .where(
      engine.among(
        "original_id",
        [...changed, ...versions].map(({ id }) => id),
      ),
    )
    .execute();
  const outdated: LinkRow[] = [];
  for (const link of stored) {
    const next = wanted.get(keyOf(link));
    if (next?.level === link.level) wanted.delete(keyOf(link));
    else outdated.push(link);
    if (next) Object.assign(next, { id: link.id, removed: link.removed });
  }
  await deleteRows(tx, "link", outdated.map(linkKeyOf));
  await insertLinks(tx, [...wanted.values()]);
}
