// A relationship is a link with a type and a direction, as in "APT1 uses Mimikatz". Each source that gives it has a row
// of its own, and a reader sees it if they are cleared for one of those rows and for both of its ends.
import { type SqlBool, sql } from "kysely";
import type { ItemRow } from "../../db/tables.ts";
import { invalid, notFound } from "../../values/errors.ts";
import type { ItemKind, ItemRef, Page, Paged } from "../../values/items.ts";
import { type Condition, findItem, type Visible, type VisibleItem, visible } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { hashesInRef, markWorkedOn } from "../claims/edit.ts";
import { asAssociation, insertLinks, linkHolds, linkRow, removeLinks } from "../items/links.ts";
import { withTotal } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export type RelatedItem = Visible<Pick<ItemRow, "id" | "kind" | "type" | "name">>;

export interface Relationship {
  id: number;
  /** Such as "uses". */
  type: string;
  /** Its own TLP level. Its ends may be more restricted. */
  level: number;
  source: RelatedItem;
  target: RelatedItem;
}

export interface RelationshipFilter {
  types?: readonly string[];
  /** Only those that start at one of the items, or only those that end at one. */
  direction?: "from" | "to";
  /** The kind of the item at the other end. */
  otherKind?: ItemKind;
  /** The ids that the other end may have. */
  otherIds?: readonly number[];
}

/** Both engines compare text byte by byte, and "?" follows ">". */
const isRelationship: Condition = sql`(link.association > '>' and link.association < '?')`;

/** A row for each relationship at the items. One between two of them comes once. */
function relationshipRows(
  scope: Scope,
  items: readonly Visible[],
  { types, direction, otherKind, otherIds }: RelationshipFilter,
) {
  const { engine } = unseal(scope);
  const ids = items.map(({ id }) => id);
  const isOfType = types ? engine.among("link.association", types.map(asAssociation)) : isRelationship;
  const isOfKind = otherKind ? sql`far.kind = ${otherKind}` : sql`true`;
  const side = (near: string, far: string) => sql`select link.id, link.association, link.level, link.from_id, link.to_id
    from link where ${engine.among(near, ids)} and ${isOfType} and ${linkHolds(scope)}
      and ${otherIds ? engine.among(far, otherIds) : sql`true`}
      and (select 1 from item as far where far.id = ${sql.ref(far)} and ${visible(scope, "far")} and ${isOfKind}) is not null`;
  const sides = [
    ...(direction === "to" ? [] : [side("link.from_id", "link.to_id")]),
    ...(direction === "from" ? [] : [side("link.to_id", "link.from_id")]),
  ];
  return sql`select min(id) as id, association, min(level) as level, from_id, to_id
    from (${sql.join(sides, sql` union all `)}) as sides group by from_id, to_id, association`;
}

async function readRelationships(scope: Scope, rows: ReturnType<typeof sql>): Promise<Relationship[]> {
  type Ends = Record<`${"source" | "target"}_${"kind" | "type" | "name"}`, string>;
  type Row = Ends & { id: number; association: string; level: number; from_id: number; to_id: number };
  const found =
    await sql<Row>`select found.*, one.kind as source_kind, one.type as source_type, one.name as source_name,
      other.kind as target_kind, other.type as target_type, other.name as target_name
    from (${rows}) as found cross join item as one cross join item as other
    where one.id = found.from_id and other.id = found.to_id order by found.id`.execute(unseal(scanning(scope)).db);
  const end = (row: Row, side: "source" | "target", id: number) =>
    ({ id, kind: row[`${side}_kind`], type: row[`${side}_type`], name: row[`${side}_name`] }) as RelatedItem;
  return found.rows.map((row) => ({
    id: row.id,
    type: row.association.slice(1),
    level: row.level,
    source: end(row, "source", row.from_id),
    target: end(row, "target", row.to_id),
  }));
}

/** The relationships at any of the items, in both directions unless the filter says otherwise, oldest first. */
function relationshipsOf(
  scope: Scope,
  items: readonly Visible[],
  filter: RelationshipFilter = {},
  page?: Page,
): Promise<Relationship[]> {
  const rows = relationshipRows(scope, items, filter);
  return readRelationships(scope, page ? sql`${rows} order by 1 limit ${page.limit} offset ${page.start}` : rows);
}

export async function listRelationships(
  scope: Scope,
  ref: ItemRef,
  filter: RelationshipFilter,
  page: Page,
): Promise<Paged<Relationship>> {
  const items = [await findItem(scope, ref)];
  return withTotal(await relationshipsOf(scope, items, filter, page), page, async () => {
    const counting = sql<{
      total: number;
    }>`select count(*) as total from (${relationshipRows(scope, items, filter)}) as found`;
    return (await counting.execute(unseal(scanning(scope)).db)).rows[0]?.total ?? 0;
  });
}

type Triple = Pick<Relationship, "type"> & Record<"source" | "target", { id: number }>;

const isTriple = ({ source, type, target }: Triple) =>
  sql<SqlBool>`from_id = ${source.id} and to_id = ${target.id} and association = ${asAssociation(type)}`;

async function tryRelationship(tx: CoreTx, triple: Triple): Promise<Relationship | undefined> {
  const rows = sql`select min(id) as id, association, min(level) as level, from_id, to_id from link
    where ${isTriple(triple)} and ${linkHolds(tx)} group by from_id, to_id, association`;
  return (await readRelationships(tx, rows))[0];
}

async function findRelationship(tx: CoreTx, ref: ItemRef, id: number): Promise<Relationship> {
  const rows = relationshipRows(tx, [await findItem(tx, ref)], {});
  const [found] = await readRelationships(tx, sql`select * from (${rows}) as every where id = ${id}`);
  if (!found) throw notFound(`the group has no relationship with the id ${id}.`);
  return found;
}

/** Makes the relationship a person's word, at this level. */
async function state(tx: CoreTx, source: VisibleItem, type: string, target: VisibleItem, level: number, id?: number) {
  const [from, to] = [hashesInRef(source, { id: source.id }), hashesInRef(target, { id: target.id })];
  const row = linkRow([source.id, from], [target.id, to], asAssociation(type));
  await insertLinks(tx, [{ ...row, level, id: id ?? null }]);
  // People share one row. If it was hidden from this writer, they have now said the same thing more openly.
  const shared = tx.db
    .updateTable("link")
    .where(isTriple({ source, type, target }))
    .where("source_id", "=", row.source_id);
  await shared.where("level", ">", level).set({ level }).execute();
  return (await tryRelationship(tx, { source, type, target })) as Relationship;
}

async function noteChange(tx: CoreTx, { source, type, target, level }: Relationship): Promise<void> {
  note(tx, type, level);
  for (const { id } of [source, target]) await markWorkedOn(tx, await findItem(tx, { id }), { id });
}

function checkLevel({ clearance }: Scope, level = 0): void {
  if (level > clearance) throw invalid("A relationship cannot be given a label that is above your own clearance.");
}

/** Adding it twice is not an error. Without a level, one that is there already keeps its own. */
export function addRelationship(scope: Scope, sourceRef: ItemRef, type: string, targetRef: ItemRef, level?: number) {
  return coreWrite(scope, async (tx) => {
    const [source, target] = [await findItem(tx, sourceRef), await findItem(tx, targetRef)];
    if (source.id === target.id) throw invalid("A group cannot have a relationship with itself.");
    if (![source, target].every(({ kind }) => kind === "group" || kind === "indicator"))
      throw invalid("Only groups and indicators have relationships. Associate a task or a victim instead.");
    checkLevel(tx, level);
    const known = await tryRelationship(tx, { source, type, target });
    if (known && level !== undefined && level !== known.level) await removeLinks(tx, isTriple(known));
    const relationship = await state(tx, source, type, target, level ?? known?.level ?? 0, known?.id);
    await noteChange(tx, { ...relationship, level: Math.max(relationship.level, known?.level ?? 0) });
    return { created: !known, relationship };
  });
}

/** It keeps its id and becomes the person's, in the place of what the sources said. */
export function changeRelationship(scope: Scope, ref: ItemRef, id: number, changes: { type?: string; level?: number }) {
  return coreWrite(scope, async (tx) => {
    const known = await findRelationship(tx, ref, id);
    const { type = known.type, level = known.level } = changes;
    checkLevel(tx, level);
    await removeLinks(tx, isTriple(known));
    const [source, target] = [await findItem(tx, { id: known.source.id }), await findItem(tx, { id: known.target.id })];
    const relationship = await state(tx, source, type, target, level, id);
    await noteChange(tx, { ...relationship, level: Math.max(level, known.level) });
    return relationship;
  });
}

export const removeRelationship = (scope: Scope, ref: ItemRef, id: number) =>
  coreWrite(scope, async (tx) => {
    const relationship = await findRelationship(tx, ref, id);
    await removeLinks(tx, isTriple(relationship));
    await noteChange(tx, relationship);
  });
