// A publication keeps a snapshot of each item, and is read through the gate like the items themselves. So an item that
// has since been labelled above the reader's clearance, or made private, is left out.

import { createHash } from "node:crypto";
import { type SqlBool, sql } from "kysely";
import { insertRows, newId } from "../../db/rows.ts";
import { type ItemRow, type Tables, toFlag } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { ItemRef, Page } from "../../values/items.ts";
import type { PublishRules } from "../../values/terms/publishing.ts";
import type { Owner } from "../access/directory.ts";
import { findItem, isVisibleItem, visible } from "../access/read-gate.ts";
import { outbound, type Scope, scanning } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";
import { type Snapshot, takeSnapshots } from "./snapshots.ts";

export type Publication = Tables["publication"] & { groups: number; indicators: number };

function isVisibleMember(reader: Scope) {
  const scope = outbound(reader);
  return sql<SqlBool>`publication_member.level <= ${scope.clearance} and (
    ${isVisibleItem(scope, "member_id")} or
    exists (select 1 from tombstone where tombstone.item_id = member_id and reason <> 'hidden' and ${visible(scope, "tombstone")}))`;
}

function publicationsOf(scope: Scope, group: ItemRow) {
  const count = (kind: string) => sql<number>`(select count(*) from publication_member
    where publication_id = publication.id and publication_member.kind = ${kind} and ${isVisibleMember(scope)})`;
  const query = unseal(scanning(scope))
    .db.selectFrom("publication")
    .where("item_id", "=", group.id)
    .where("complete", "=", 1);
  return query.selectAll().select([count("group").as("groups"), count("indicator").as("indicators")]);
}

export const listPublications = async (scope: Scope, ref: ItemRef, page: Page) =>
  listRows(publicationsOf(scope, await findItem(scope, ref)).orderBy("id"), page);

export async function findPublication(scope: Scope, ref: ItemRef, id: number): Promise<Publication> {
  const publication = await publicationsOf(scope, await findItem(scope, ref))
    .where("id", "=", id)
    .executeTakeFirst();
  if (!publication) throw notFound(`no publication with the id ${id} of this group.`);
  return publication;
}

/** Stores the snapshots, and gives the publication's id. */
export function recordPublication(
  scope: Scope,
  ref: ItemRef,
  rules: PublishRules,
  target?: Owner,
  fingerprint?: string,
): Promise<number> {
  return coreWrite(outbound(scope), async (tx) => {
    const group = await findItem(tx, ref);
    const publication_id = await newId(tx);
    const where = { target_owner: target?.name ?? null, target_id: target?.id ?? null, source_id: null };
    const state = { state: "published", complete: toFlag(!target), created_at: tx.now } as const;
    await insertRows(tx, "publication", [
      { id: publication_id, item_id: group.id, rules: JSON.stringify(rules), ...where, ...state },
    ]);
    const hash = createHash("sha256");
    let position = 0;
    for await (const chunk of takeSnapshots(tx, group, rules)) {
      const rows = chunk
        .filter(({ leftOut }) => !leftOut)
        .map(({ item: { id, kind, level }, snapshot }) => ({
          publication_id,
          position: position++,
          member_id: id,
          kind,
          level,
          snapshot: JSON.stringify(snapshot),
          copy_id: null,
        }));
      for (const { snapshot } of rows) hash.update(snapshot);
      await insertRows(tx, "publication_member", rows);
    }
    if (fingerprint !== undefined && fingerprint !== hash.digest("hex"))
      throw invalid(
        "The group or something linked to it has changed since the preview. Look at the new preview first.",
      );
    tx.ledger.mention(group);
    note(tx, target?.name ?? "as a package");
    return publication_id;
  });
}

/** How many of these groups have copies in a community. */
export async function countPublished(scope: Scope, groupIds: readonly number[]): Promise<number> {
  const { db, engine } = unseal(scanning(scope));
  const { total } = await db
    .selectFrom("publication")
    .where(engine.among("item_id", groupIds))
    .where(isVisibleItem(scope, "publication.item_id"))
    .where("state", "=", "published")
    .where("source_id", "is not", null)
    .select(sql<number>`count(distinct item_id)`.as("total"))
    .executeTakeFirstOrThrow();
  return total;
}

export interface Member {
  id: number;
  position: number;
  hasFile: boolean;
  kind: ItemRow["kind"];
  record: Snapshot["record"] & { attribute: object[] };
  links: Snapshot["links"];
}

/** The members that the reader may see, groups first, a chunk at a time. */
export async function* readMembers(scope: Scope, publicationId: number): AsyncGenerator<Member[]> {
  const { db, engine } = unseal(scanning(scope));
  for (let after: number | undefined = -1; after !== undefined; ) {
    const rows: Tables["publication_member"][] = await db
      .selectFrom("publication_member")
      .selectAll()
      .where("publication_id", "=", publicationId)
      .where("position", ">", after)
      .where(isVisibleMember(scope))
      .orderBy("position")
      .limit(500)
      .execute();
    const ids = rows.map(({ member_id }) => member_id);
    const raised = await db
      .selectFrom("attribute")
      .select("id")
      .where(engine.among("item_id", ids))
      .where("level", ">", scope.clearance)
      .execute();
    const hidden = new Set(raised.map(({ id }) => id));
    yield rows.map(({ member_id: id, position, kind, snapshot }) => {
      const { record, attributes, links, fileSize }: Snapshot = JSON.parse(snapshot);
      const attribute = attributes
        .filter((one) => one.level <= scope.clearance && !hidden.has(one.id))
        .map((one) => one.record);
      return { id, position, hasFile: fileSize !== undefined, kind, record: { ...record, attribute }, links };
    });
    after = rows.at(-1)?.position;
  }
}

/** The publication as a batch file of the object form, in pieces. */
export async function* packageText(scope: Scope, publicationId: number): AsyncGenerator<string> {
  const names = new Map<number, { groupXid: unknown } | { summary: unknown; indicatorType: string }>();
  let [list, separator] = ["group", ""];
  yield '{"group":[';
  for await (const members of readMembers(scope, publicationId)) {
    let text = "";
    for (const { id, kind, record, links } of members) {
      const linked = [
        ...new Set(links.flatMap(({ from_id, to_id }) => names.get(from_id === id ? to_id : from_id) ?? [])),
      ];
      const associations = {
        associatedGroups: linked.filter((name) => "groupXid" in name),
        associatedIndicators: linked.filter((name) => "summary" in name),
      };
      names.set(
        id,
        kind === "group" ? { groupXid: record.xid } : { summary: record.summary, indicatorType: record.type },
      );
      text += `${kind === list ? separator : '],"indicator":['}\n${JSON.stringify({ ...record, ...associations })}`;
      [list, separator] = [kind, ","];
    }
    yield text;
  }
  yield list === "group" ? '],"indicator":[]}\n' : "]}\n";
}
