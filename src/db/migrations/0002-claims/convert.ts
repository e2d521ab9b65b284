// Reads the items of format 1, a page at a time, and writes their claims.

import { sql } from "kysely";
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { insertRows, updateRows } from "../../rows.ts";
import type { Migrating } from "../migration.ts";
import { claimsOfItem, keepTwinsApart, type OldItem, type OldRecords, type OldSource } from "./old-words.ts";

const PAGE = 5000;

/** The tag that the first release put on what MISP marked as not for detection. */
const NOT_FOR_DETECTION = "misp:not-for-detection";

/** An import belongs to a series only if it was given a source name, and was not just named after its file. */
export async function describeSources(migrating: Migrating): Promise<void> {
  const { rows } = await sql<{ id: number; name: string; input: string | null }>`
    select source.id, source.name, job.input from source left join job on job.id = source.id and source.kind = 'import'`.execute(
    migrating.db,
  );
  const described = rows.map(({ id, name, input }) => ({
    id,
    name_key: fold(name),
    series: JSON.parse(input ?? "{}").options?.source ? fold(name) : null,
  }));
  await updateRows(migrating, "source", ["id"], described);
}

async function recordsOf({ db, engine }: Migrating, ids: number[]): Promise<(id: number) => OldRecords> {
  async function read<K extends keyof OldRecords>(from: string, order = "item_id") {
    const query = sql<
      OldRecords[K][number]
    >`select * from ${sql.raw(from)} where ${engine.among("item_id", ids)} order by ${sql.raw(order)}`;
    const byItem = groupBy((await query.execute(db)).rows, ({ item_id }) => item_id);
    return (id: number) => (byItem.get(id) ?? []) as OldRecords[K];
  }
  const claims = await read<"claims">("old_claim", "item_id, source_id");
  const tags = await read<"tags">("old_item_tag join tag on tag.id = tag_id");
  const labels = await read<"labels">("old_item_label");
  const attributes = await read<"attributes">("attribute", "item_id, id");
  const credits = await read<"credits">("attribute_source");
  const marks = await read<"marks">("attribute_label");
  const occurrences = await read<"occurrences">("occurrence", "item_id, id");
  return (id) => ({
    claims: claims(id),
    tags: tags(id),
    labels: labels(id),
    attributes: attributes(id),
    credits: credits(id),
    marks: marks(id),
    occurrences: occurrences(id),
  });
}

/** An indicator that one source alone has spoken of keeps its word in its own rows, and needs no statement. */
const IS_SIMPLE = sql`item.kind = 'indicator' and (
  select count(*) = 1 and (item.worked_on = 0 or min(run_id) is null) from old_claim where old_claim.item_id = item.id)
  and (select count(*) from old_item_tag join tag on tag.id = tag_id
    where old_item_tag.item_id = item.id and tag.name_key = ${NOT_FOR_DETECTION}) = 0`;

/** Those who follow an owner's changes must learn of a new verdict, so each such item gets a new stamp. */
async function markAsContext(migrating: Migrating, items: readonly OldItem[]): Promise<void> {
  for (const [ownerId, own] of groupBy(items, ({ owner_id }) => owner_id)) {
    const { rows } = await sql<{ last_write: number }>`
      update owner set last_write = last_write + ${own.length} where id = ${ownerId} returning last_write`.execute(
      migrating.db,
    );
    const first = (rows[0]?.last_write ?? 0) - own.length + 1;
    await updateRows(
      migrating,
      "item",
      ["id"],
      own.map(({ id }, index) => ({ id, verdict: "context" as const, changed_at: first + index })),
    );
  }
}

export async function convertItems(migrating: Migrating): Promise<void> {
  const { db, engine, report } = migrating;
  const [now, lastId] = [Date.now(), await engine.lastId(db)];
  const sources = new Map(
    (await sql<OldSource>`select id, kind, series from source`.execute(db)).rows.map((row) => [row.id, row]),
  );
  const total = (await sql<{ total: number }>`select count(*) as total from item`.execute(db)).rows[0]?.total ?? 0;
  for (let [after, done] = [0, 0]; done < total; ) {
    const page = sql<{ id: number; kind: string; simple: number }>`
      select id, kind, case when ${IS_SIMPLE} then 1 else 0 end as simple from item where id > ${after} order by id limit ${PAGE}`;
    const { rows } = await page.execute(db);
    if (rows.length === 0) return;
    const simple = rows.filter((row) => row.simple).map(({ id }) => id);
    await sql`insert into claim (item_id, source_id, part, hashes, live, withdrawn, outdated, run_id, first_seen, last_seen, expires_at, due_at)
      select item_id, source_id, 0, 0, live, case when live = 0 and (expires_at is null or expires_at > ${now}) then 1 else 0 end, 0,
        run_id, first_seen, last_seen, expires_at, case when live = 1 then expires_at end
      from old_claim where ${engine.among("item_id", simple)}`.execute(db);

    const others = rows.filter(({ kind, simple }) => !simple && (kind === "indicator" || kind === "group"));
    // A group may hold a whole mail, so few are in memory at once.
    for (let at = 0, step = others.some(({ kind }) => kind === "group") ? 200 : PAGE; at < others.length; at += step) {
      const ids = others.slice(at, at + step).map(({ id }) => id);
      const items = (await sql<OldItem>`select * from item where ${engine.among("id", ids)} order by id`.execute(db))
        .rows;
      const records = await recordsOf(migrating, ids);
      const twins = ids
        .flatMap((id) => keepTwinsApart(records(id)))
        .map(({ item_id, id, apart }) => ({ item_id, id, apart }));
      await updateRows(migrating, "attribute", ["item_id", "id"], twins);
      const converted = items.map((item) => ({
        item,
        ...claimsOfItem(item, records(item.id), { sources, now, lastId, contextTag: NOT_FOR_DETECTION }),
      }));
      await insertRows(
        migrating,
        "claim",
        converted.flatMap(({ claims }) => claims),
      );
      await markAsContext(
        migrating,
        converted.flatMap(({ item, isContext }) => (isContext ? item : [])),
      );
    }
    [after, done] = [rows.at(-1)?.id ?? after, done + rows.length];
    if (done % (10 * PAGE) === 0 || done === total)
      report(
        done < total
          ? `${done} of ${total} items are converted`
          : `all ${total} items are converted, and their indexes are being built`,
      );
  }
}
