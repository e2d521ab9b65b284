// The links of items, as the members of reports and as relationships.
import { createHash } from "node:crypto";
import { sql } from "kysely";
import type { ItemRow, LinkRow } from "../../db/tables.ts";
import { holdsMembers, stixTypeOf } from "../../formats/stix/bundle/own-objects.ts";
import type { OwnRelationship } from "../../formats/stix/bundle/records.ts";
import { uuidFromHex } from "../../formats/stix/indicator.ts";
import { groupBy } from "../../values/items.ts";
import { type Condition, type VisibleItem, visible } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { linkHolds, relationshipIn } from "../items/links.ts";
import { unseal } from "../storage/database.ts";
import { stixIdsOf } from "./portraits.ts";

type Far = Pick<ItemRow, "kind" | "type" | "xid" | "date_added" | "changed_at">;
export type FarLink = Pick<LinkRow, "association" | "source_id" | "original_id" | "level" | "removed"> &
  Far & { near: number; far: number };

export const isHolder = (item: Pick<ItemRow, "kind" | "type" | "xid">) =>
  item.kind === "group" && holdsMembers(stixTypeOf(item));

/** The links that have one of the items at this end, and a visible indicator or group at the other. */
async function linksAt(
  scope: Scope,
  items: readonly VisibleItem[],
  end: "from" | "to",
  condition: Condition,
): Promise<FarLink[]> {
  if (items.length === 0) return [];
  const { db, engine } = unseal(scope);
  const [near, far] = end === "from" ? ["link.from_id", "link.to_id"] : ["link.to_id", "link.from_id"];
  const { rows } = await sql<FarLink>`select ${sql.ref(near)} as near, item.id as far, link.association, link.source_id,
      link.original_id, link.level, link.removed, item.kind, item.type, item.xid, item.date_added, item.changed_at
    from link cross join item
    where ${engine.among(
      near,
      items.map(({ id }) => id),
    )} and item.id = ${sql.ref(far)} and ${visible(scope, "item")}
      and ${condition}`.execute(db);
  return rows.filter(({ kind }) => kind === "group" || kind === "indicator").sort((one, other) => one.far - other.far);
}

/** The plain links of each report or grouping, removed ones too. */
export async function memberLinksOf(scope: Scope, holders: readonly VisibleItem[]): Promise<Map<number, FarLink[]>> {
  const isPlain: Condition = sql`link.association = '' and link.from_id <> link.to_id`;
  const links = [
    ...(await linksAt(scope, holders, "from", isPlain)),
    ...(await linksAt(scope, holders, "to", isPlain)),
  ];
  return groupBy(links, ({ near }) => near);
}

/** The same in every export, and different for each installation. */
export function relationshipIdOf({ directory }: Scope, key: string): string {
  const hex = createHash("sha256").update(`${directory.installation.indicator_uuid} ${key}`).digest("hex");
  return `relationship--${uuidFromHex(hex)}`;
}

/** The links that start at the items, and that neither a kept object nor a list of members tells. */
export async function ownRelationships(
  scope: Scope,
  items: readonly VisibleItem[],
  isChosen: (id: number) => boolean,
): Promise<OwnRelationship[]> {
  // A kept relationship goes out as revoked if a person removed any of its links, so the others need objects of their own.
  const isUntold = sql`(link.original_id = 0 or (link.association <> '' and (select 1 from link as other
    where other.original_id <> 0 and other.original_id = link.original_id and other.removed = 1 limit 1) is not null))`;
  const byId = new Map(items.map((item) => [item.id, item]));
  const nearOf = ({ near }: FarLink) => byId.get(near) as VisibleItem;
  const links = (await linksAt(scope, items, "from", sql`${linkHolds(scope)} and ${isUntold}`)).filter(
    (link) => isChosen(link.far) && (link.association || isHolder(nearOf(link)) === isHolder(link)),
  );
  const ids = await stixIdsOf(
    scope,
    links.flatMap(({ near, far }) => [near, far]),
  );
  const sameLinks = [...groupBy(links, ({ near, association, far }) => `${near} ${association} ${far}`)];
  return sameLinks
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([key, same]) => {
      const link = same.reduce((lowest, one) => (one.level < lowest.level ? one : lowest));
      const [type, near] = [relationshipIn(link), nearOf(link)];
      return {
        kind: "relationship",
        id: relationshipIdOf(scope, key),
        type: type ?? "related-to",
        association: (!type && link.association) || undefined,
        sourceId: ids.get(link.near)?.[0] ?? "",
        targetId: ids.get(link.far)?.[0] ?? "",
        level: link.level,
        dateAdded: Math.max(near.date_added, link.date_added),
        changedAt: Math.max(near.changed_at, link.changed_at),
      };
    });
}

/**
 * Of these kept relationships, those that a person removed. A person also removes one by giving it a label, so each
 * comes with the highest level that the same two items are related at now.
 */
export async function removedRelationships(scope: Scope, originalIds: readonly number[]) {
  const { db, engine } = unseal(scope);
  const { rows } = await sql<{ original_id: number; level: number; changed_at: number }>`select link.original_id,
      max((select max(level) from link as other where other.from_id = link.from_id and other.to_id = link.to_id
        and (other.source_id = 0 or other.original_id = link.original_id))) as level,
      max((select changed_at from item where item.id = link.from_id)) as changed_at
    from link where link.original_id <> 0 and ${engine.among("link.original_id", originalIds)} and link.removed = 1
    group by link.original_id`.execute(db);
  return new Map(rows.map((row) => [row.original_id, row]));
}
