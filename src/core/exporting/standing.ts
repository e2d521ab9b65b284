// Which version of a kept STIX object a reader gets, if any. It looks past the read gate to learn what must be withheld.
import { sql } from "kysely";
import type { Guarded, OriginalRow, OriginalTieRow } from "../../db/tables.ts";
import { groupBy } from "../../values/items.ts";
import { canSee } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { XID_KEY, xidKey } from "../claims/entry.ts";
import { unseal } from "../storage/database.ts";

export type Version = Pick<
  OriginalRow,
  "id" | "ref" | "source_id" | "version" | "revoked" | "level" | "own_level" | "relationship"
>;

export interface Standing {
  /** The newest version that the reader may see. Without one, not even the object's id may go out. */
  shown?: Version;
  /** The items that this version gives. All of them are visible. */
  itemIds: number[];
  /** The highest level of the items that only older versions gave. */
  formerLevel?: number;
  /** The objects that this version makes no sense without. */
  subjects: string[];
  /** The sources that sent any version. */
  sourceIds: number[];
}

/** A chain of objects that are about one another is followed this far. What depends on more is withheld. */
const MAX_DEPTH = 20;

const newestFirst = (one: Version, other: Version) =>
  other.version - one.version || other.revoked - one.revoked || other.id - one.id;

async function itemsByKey(scope: Scope, keys: readonly string[]) {
  const { db, engine, owner } = unseal(scope);
  const { rows } = await sql<Guarded & { id: number; key: string; type: string }>`
    select item.id, item.owner_id, item.level, item.private_to, item_key.key, item_key.type from item_key cross join item
    where item_key.owner_id = ${owner.id} and ${engine.among("item_key.key", [...new Set(keys)])} and item.id = item_key.item_id`.execute(
    db,
  );
  const items = new Map(rows.map((row) => [`${row.type} ${row.key}`, row]));
  return ({ type, key }: Pick<OriginalTieRow, "type" | "key">) => items.get(`${type} ${key}`);
}

/** By itself, whatever it depends on. An id that names nothing stored has no standing. */
async function ownStandings(scope: Scope, refs: readonly string[]): Promise<Map<string, Standing>> {
  const { db, engine, owner, clearance } = unseal(scope);
  const stored = await db
    .selectFrom("original")
    .select(["id", "ref", "source_id", "version", "revoked", "level", "own_level", "relationship"])
    .select(sql<number>`case when json is null then 1 else 0 end`.as("erased"))
    .where("owner_id", "=", owner.id)
    .where(engine.among("ref", refs))
    .execute();
  const readable = stored.filter(({ level, erased }) => level <= clearance && !erased);
  const tied = db
    .selectFrom("original_tie")
    .selectAll()
    .where(
      engine.among(
        "original_id",
        readable.map(({ id }) => id),
      ),
    );
  const ties = await tied.where("role", "<>", "member").execute();
  const itemAt = await itemsByKey(scope, [
    ...refs.map(xidKey),
    ...ties.flatMap(({ role, key }) => (role === "gives" ? key : [])),
  ]);
  const [known, versionsOf] = [new Set(stored.map(({ ref }) => ref)), groupBy(readable, ({ ref }) => ref)];
  const tiesOf = groupBy(ties, ({ original_id }) => original_id);
  const givenBy = ({ id }: Version) =>
    tiesOf
      .get(id)
      ?.filter(({ role }) => role === "gives")
      .map(itemAt) ?? [];

  const standings = new Map<string, Standing>();
  for (const ref of refs) {
    const versions = versionsOf.get(ref)?.sort(newestFirst) ?? [];
    // A revoked version gives no item, but still tells of the one that an older version gave.
    const items = [itemAt({ type: XID_KEY, key: xidKey(ref) }), ...versions.flatMap(givenBy)];
    const isHidden = items.some((item) => item && !canSee(scope, item));
    if (!known.has(ref) && !isHidden) continue;
    const [newest] = versions;
    const shown = newest && !isHidden && givenBy(newest).every(Boolean) ? newest : undefined;
    const itemIds = new Set(shown && givenBy(shown).flatMap((item) => item?.id ?? []));
    standings.set(ref, {
      shown,
      itemIds: [...itemIds],
      formerLevel: items.reduce(
        (level, item) => (item && !itemIds.has(item.id) ? Math.max(level, item.level) : level),
        0,
      ),
      subjects: (shown && tiesOf.get(shown.id)?.flatMap(({ role, key }) => (role === "gives" ? [] : key))) ?? [],
      sourceIds: versions.map(({ source_id }) => source_id),
    });
  }
  return standings;
}

const WITHHELD: Standing = { itemIds: [], subjects: [], sourceIds: [] };

/** An object is withheld with anything that it depends on: a relationship with either end, a note with its subject. */
export async function standingsOf(scope: Scope, refs: Iterable<string>): Promise<Map<string, Standing>> {
  const [standings, asked] = [new Map<string, Standing>(), new Set(refs)];
  for (let [next, depth] = [[...asked], 0]; next.length > 0; depth++) {
    const found = depth < MAX_DEPTH ? await ownStandings(scope, next) : new Map(next.map((ref) => [ref, WITHHELD]));
    for (const [ref, standing] of found) standings.set(ref, standing);
    next = [...found.values()].flatMap(({ subjects }) => subjects.filter((ref) => asked.size < asked.add(ref).size));
  }
  const dependants = groupBy(
    [...standings].flatMap(([ref, { subjects }]) => subjects.map((subject) => ({ ref, subject }))),
    ({ subject }) => subject,
  );
  const withheld = new Set([...standings].flatMap(([ref, { shown }]) => (shown ? [] : ref)));
  for (const subject of withheld) for (const { ref } of dependants.get(subject) ?? []) withheld.add(ref);
  for (const ref of withheld) standings.set(ref, WITHHELD);
  return standings;
}

/** The ids of the objects of which some version gives each item. */
export async function refsGiving(scope: Scope, itemIds: readonly number[]): Promise<Map<number, string[]>> {
  const { db, engine, owner } = unseal(scope);
  const { rows } = await sql<{ item_id: number; ref: string }>`select distinct item_key.item_id, original.ref
    from item_key cross join original_tie as tie cross join original
    where ${engine.among("item_key.item_id", itemIds)} and tie.owner_id = ${owner.id} and tie.key = item_key.key
      and tie.type = item_key.type and tie.role = 'gives' and original.id = tie.original_id`.execute(db);
  return new Map(
    [...groupBy(rows, ({ item_id }) => item_id)].map(([id, own]) => [id, own.map(({ ref }) => ref).sort()]),
  );
}
