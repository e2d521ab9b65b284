// Checks that whatever the database stores twice agrees. It looks past the read gate, so it runs only on the server's
// machine.

import { type RawBuilder, sql } from "kysely";
import type { Connection } from "../../db/engine.ts";
import type { Writer } from "../../db/rows.ts";
import { type ItemRow, NOBODY } from "../../db/tables.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import { groupBy } from "../../values/items.ts";
import { fold } from "../../values/text.ts";
import { type Directory, loadDirectory } from "../access/directory.ts";
import { systemScope } from "../access/scope.ts";
import { coreWrite } from "../access/write-gate.ts";
import { NOTHING_SHOWN, xidKey } from "../claims/entry.ts";
import { deriveItem } from "../claims/rules/derive.ts";
import { hasDerivedColumns } from "../claims/settle.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { storedValue } from "../items/indicators.ts";
import { inChunks } from "../query/listing.ts";
import { CHUNK_BYTES } from "../storage/blobs.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";

export interface FailedCheck {
  check: string;
  problem: string;
  count: number;
  /** A few of the ids, or a few of the database engine's own messages. */
  examples: (string | number)[];
}

const EXAMPLES = 5;

const COUNTED_BY = sql`owner_id, kind, type, level, private_to, active`;

/** The counters that are wrong, each with the amount that must be added to it. */
const counterErrors = (where = sql``) => sql`select ${COUNTED_BY}, sum(total) as total from (
    select ${COUNTED_BY}, count(*) as total from item ${where} group by ${COUNTED_BY}
    union all select ${COUNTED_BY}, -total from counter ${where}) as both_sides
  group by ${COUNTED_BY} having sum(total) <> 0`;

/** The items with a row in `table` whose tag or label is missing, or belongs to another owner. */
const itemsWithStray = (
  table: string,
  target: "tag" | "label",
) => sql`select used.item_id as id from ${sql.id(table)} as used
  join item on item.id = used.item_id left join ${sql.id(target)} as target on target.id = used.${sql.id(`${target}_id`)}
  where target.id is null or target.owner_id <> item.owner_id`;

/** For each check, the problems that it looks for, each with a query for the ids that have that problem. */
const QUERIES: Record<string, Record<string, RawBuilder<unknown>>> = {
  counters: {
    "owners whose totals differ from their items": sql`select distinct owner_id as id from (${counterErrors()}) as wrong`,
  },
  keys: {
    "items with a key of another owner or type": sql`select item.id from item_key join item on item.id = item_key.item_id
      where item.owner_id <> item_key.owner_id or (item.kind = 'indicator' and item.type <> item_key.type)`,
  },
  claims: {
    "items claimed by a source that is missing or another owner's": sql`select item.id from claim
      join item on item.id = claim.item_id left join source on source.id = claim.source_id
      where (source.id is null and claim.source_id <> ${NOBODY}) or source.owner_id <> item.owner_id`,
    "indicators that are both active and switched off": sql`select id from item where active = 1 and deactivated = 1`,
  },
  metadata: {
    "items with a tag that is missing or another owner's": itemsWithStray("item_tag", "tag"),
    "items with a label that is missing or another owner's": itemsWithStray("item_label", "label"),
    "items with an attribute whose label is missing or another owner's": itemsWithStray("attribute_label", "label"),
    "items associated with another owner's": sql`select one.id from link join item as one on one.id = link.from_id
      join item as other on other.id = link.to_id where one.owner_id <> other.owner_id`,
    "items whose owner is missing": sql`select id from item where owner_id not in (select id from owner)`,
  },
  levels: {
    "items whose TLP level is not that of their labels": sql`select id from item where level <> coalesce((
      select max(label.level) from item_label join label on label.id = item_label.label_id
      where item_label.item_id = coalesce(item.parent_id, item.id)), 0)`,
    "attributes whose TLP level is not that of their labels": sql`select id from attribute where level <> coalesce((
      select max(label.level) from attribute_label as used join label on label.id = used.label_id
      where used.item_id = attribute.item_id and used.attribute_id = attribute.id), 0)`,
  },
  stamps: {
    "items changed after their owner's last write": sql`select item.id from item
      join owner on owner.id = item.owner_id where item.changed_at > owner.last_write`,
    "items that exist although they were deleted": sql`select item.id from tombstone
      join item on item.id = tombstone.item_id where tombstone.reason = 'deleted'`,
  },
  blobs: {
    "files whose chunks do not add up to their size": sql`select id from blob where size <> (
      select coalesce(sum(octet_length(bytes)), 0) from blob_chunk where blob_id = blob.id)`,
    "files with a chunk out of place": sql`select distinct blob.id from blob_chunk join blob on blob.id = blob_id
      where position * ${CHUNK_BYTES} + octet_length(bytes) > blob.size`,
    "items with more than one file": sql`select item_id as id from blob
      where item_id is not null group by item_id having count(*) > 1`,
  },
};

export const CHECKS = ["database", ...Object.keys(QUERIES), "ids"];

async function run(db: Connection, query: RawBuilder<unknown>): Promise<Pick<FailedCheck, "count" | "examples">> {
  const { rows } = await sql<{ id: number; total: number }>`
    select id, count(*) over () as total from (${query}) as found order by id limit ${EXAMPLES}`.execute(db);
  return { count: rows[0]?.total ?? 0, examples: rows.map(({ id }) => id) };
}

function expectedKeys(directory: Directory, item: Pick<ItemRow, "kind" | "type" | "name" | "fields" | "xid">) {
  if (item.kind !== "indicator") return item.kind === "group" && item.xid !== null ? [xidKey(item.xid)] : [];
  const { type, parts } = storedValue({ directory }, item);
  return valueFrom(type, parts).keys.sort();
}

/** Keys are made by code, so no query can check them. */
async function wrongKeys(db: Connection, directory: Directory): Promise<Pick<FailedCheck, "count" | "examples">> {
  const found = { count: 0, examples: [] as number[] };
  const fields = sql<string | null>`case when kind = 'indicator' then fields end`.as("fields");
  for (let after = 0; ; ) {
    const page = db.selectFrom("item").where("id", ">", after).orderBy("id").limit(2500);
    const items = await page.select(["id", "kind", "type", "name", "xid", fields]).execute();
    const last = items.at(-1)?.id;
    if (last === undefined) return found;
    const inPage = db.selectFrom("item_key").where("item_id", ">", after).where("item_id", "<=", last);
    const keys = groupBy(await inPage.select(["item_id", "key"]).execute(), ({ item_id }) => item_id);
    const joined = db.selectFrom("group_piece").where("item_id", ">", after).where("item_id", "<=", last);
    const pieces = groupBy(await joined.select(["item_id", "xid"]).execute(), ({ item_id }) => item_id);
    for (const item of items) {
      const expected =
        pieces
          .get(item.id)
          ?.map(({ xid }) => xidKey(xid))
          .sort() ?? expectedKeys(directory, item);
      const stored = (keys.get(item.id) ?? []).map(({ key }) => key).sort();
      if (stored.join("\n") === expected.join("\n")) continue;
      if (found.count++ < EXAMPLES) found.examples.push(item.id);
    }
    after = last;
  }
}

/** An item's rows are only the cached result of its claims, so deriving it again must change nothing. */
async function wronglyDerived(reader: Writer, directory: Directory) {
  const found = { count: 0, examples: [] as number[] };
  const sorted = (texts: string[]) => texts.sort().join("\n");
  for (const ownerId of directory.owners.keys()) {
    const labels = await labelsOfOwner(reader, ownerId);
    for (const kind of ["indicator", "group"] as const) {
      const own = reader.db.selectFrom("item").where("owner_id", "=", ownerId).where("kind", "=", kind).selectAll();
      for await (const items of inChunks(own, kind === "group" ? 100 : 2500)) {
        const loaded = await loadClaims(reader, items, labels);
        for (const item of items) {
          const { claims = [], shown = NOTHING_SHOWN } = loaded.get(item.id) ?? {};
          const derived = deriveItem(claims);
          const isRight =
            hasDerivedColumns(item, derived) &&
            (item.active === 1 || item.deactivated === 1 || !derived.live) &&
            sorted(derived.tags.map(fold)) === sorted(shown.tags.map(({ name_key }) => name_key)) &&
            sorted(derived.texts.map(({ text, level }) => `${level} ${text.value}`)) ===
              sorted(shown.attributes.map(({ row }) => `${row.level} ${row.value}`));
          if (!isRight && found.count++ < EXAMPLES) found.examples.push(item.id);
        }
      }
    }
  }
  return found;
}

/** Finds all that is wrong in a snapshot of the database, while writes go on. */
export function examine(store: Store): Promise<FailedCheck[]> {
  const [engine, { secrets }] = [engineOf(store), store];
  return engine.snapshot(async (db) => {
    const damage = await engine.findDamage(db);
    // If the file is damaged, the results of the other checks cannot be trusted.
    if (damage.length > 0) {
      const examples = damage.slice(0, EXAMPLES);
      return [{ check: "database", problem: "faults in the database file", count: damage.length, examples }];
    }
    const findings: FailedCheck[] = [];
    const beyondSequence = sql`select id from item where id > ${await engine.lastId(db)}`;
    const queries = { ...QUERIES, ids: { "items with an id that will be given out again": beyondSequence } };
    for (const [check, problems] of Object.entries(queries)) {
      for (const [problem, query] of Object.entries(problems))
        findings.push({ check, problem, ...(await run(db, query)) });
    }
    const directory = await loadDirectory(db, secrets);
    const keys = await wrongKeys(db, directory);
    findings.push({ check: "keys", problem: "items whose keys are not those of their value", ...keys });
    const derived = await wronglyDerived({ engine, db }, directory);
    findings.push({ check: "claims", problem: "items that differ from what their claims give", ...derived });
    return findings.filter(({ count }) => count > 0);
  });
}

/**
 * Rebuilds the counters. They follow entirely from the items, so they are the one thing that can be repaired without
 * guessing.
 */
export async function recount(store: Store): Promise<void> {
  const directory = await store.directory();
  for (const owner of directory.owners.values()) {
    await coreWrite(systemScope(store, directory, owner, "Recount the items"), async ({ db }) => {
      await db.deleteFrom("counter").where("owner_id", "=", owner.id).execute();
      await sql`insert into counter (${COUNTED_BY}, total) ${counterErrors(sql`where owner_id = ${owner.id}`)}`.execute(
        db,
      );
    });
  }
}
