// Takes back the copies of a publication. An organization has one claim on a copy, however many of its publications
// hold that copy, and the claim's `run_id` is the publication that last wrote it.

import { sql } from "kysely";
import { deleteRows, updateRows } from "../../db/rows.ts";
import type { ItemRow, Tables } from "../../db/tables.ts";
import { groupBy, slicesOf } from "../../values/items.ts";
import type { Fate } from "../../values/terms/publishing.ts";
import { fold } from "../../values/text.ts";
import { canSee } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import type { CoreTx } from "../access/write-gate.ts";
import { CHUNK_SIZE } from "../claims/drafts/options.ts";
import { reviseItems } from "../claims/edit.ts";
import type { Claim, Text } from "../claims/rules/claim.ts";
import { afterLoss } from "../claims/split.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { LINK_KEY } from "../items/links.ts";
import { dropBlob } from "../storage/blobs.ts";
import { unseal } from "../storage/database.ts";
import type { Snapshot } from "./snapshots.ts";
import { leavingNoTrace } from "./traces.ts";

type Stored = Tables["publication"];

export interface WithdrawnCopy extends Pick<ItemRow, "kind" | "type" | "name"> {
  fate: Fate;
}

/** The publication of the group that is in force in the community. */
export const publicationIn = (target: Scope, groupId: number): Promise<Stored | undefined> =>
  unseal(target)
    .db.selectFrom("publication")
    .selectAll()
    .where("item_id", "=", groupId)
    .where("target_id", "=", target.owner.id)
    .where("complete", "=", 1)
    .where("state", "=", "published")
    .executeTakeFirst();

/** The ids of the publication's copies. Its claims lead to the Files that have been joined or split since. */
export async function copiesOf(target: Scope, { id, source_id }: Stored): Promise<number[]> {
  const { rows } = await sql<{ id: number }>`
    select copy_id as id from publication_member where publication_id = ${id} and copy_id is not null
    union select item_id from claim where source_id = ${source_id ?? -1} and run_id = ${id}
    order by id`.execute(unseal(scanning(target)).db);
  return rows.map((row) => row.id);
}

/** For each of these copies, what the organization's publications of other groups say of it, oldest first. */
async function otherHolders(target: Scope, publication: Stored, ids: readonly number[]) {
  const { db, engine } = unseal(scanning(target));
  const pieces = await db.selectFrom("file_piece").selectAll().where(engine.among("item_id", ids)).execute();
  const joinedInto = new Map(pieces.map(({ piece_id, item_id }) => [piece_id, item_id]));
  const rows = await db
    .selectFrom("publication_member")
    .innerJoin("publication", "publication.id", "publication_id")
    .where(engine.among("copy_id", [...ids, ...joinedInto.keys()]))
    .where("copy_id", "is not", null)
    .where("state", "=", "published")
    .where("source_id", "=", publication.source_id ?? -1)
    .where("publication.item_id", "<>", publication.item_id)
    .select(["copy_id", "publication_id", "snapshot"])
    .orderBy("publication_id")
    .execute();
  return groupBy(rows, ({ copy_id }) => joinedInto.get(copy_id ?? 0) ?? copy_id ?? 0);
}

/** What would become of these copies without the publication. Those that the reader cannot see are not listed. */
export async function fatesOf(target: Scope, publication: Stored, all: readonly number[]): Promise<WithdrawnCopy[]> {
  const { db, engine } = unseal(scanning(target));
  const copies: WithdrawnCopy[] = [];
  for (const ids of slicesOf(all, CHUNK_SIZE)) {
    const items = await db.selectFrom("item").selectAll().where(engine.among("id", ids)).orderBy("id").execute();
    const others = await db
      .selectFrom("claim")
      .select("item_id")
      .where(engine.among("item_id", ids))
      .where("role", "is", null)
      .where("source_id", "<>", publication.source_id ?? -1)
      .execute();
    const claimedByOthers = new Set(others.map(({ item_id }) => item_id));
    const holders = await otherHolders(target, publication, ids);
    function fateOf({ id, worked_on }: ItemRow): Fate {
      if (holders.has(id)) return "otherPublication";
      if (claimedByOthers.has(id)) return "otherSource";
      return worked_on ? "workedOn" : "deleted";
    }
    for (const item of items.filter((one) => canSee(target, one)))
      copies.push({ kind: item.kind, type: item.type, name: item.name, fate: fateOf(item) });
  }
  return copies;
}

/** The claim passes to another publication, and keeps only the tags, texts and file that this one gave too. */
function handOver(claim: Claim, heirId: number, { record, attributes, fileSize }: Snapshot): void {
  const { said } = claim;
  const tags = new Set(record.tag.map(({ name }) => fold(name)));
  const isGiven = (text: Text) =>
    attributes.some(({ record }) => record.type === text.type && record.value === text.value);
  claim.runId = heirId;
  said.tags = said.tags?.filter((name) => tags.has(fold(name)));
  said.attributes = said.attributes?.filter(isGiven);
  for (const field of ["description", "source"] as const) said[field] = [said[field] ?? []].flat().find(isGiven);
  if (fileSize !== undefined) return;
  for (const field of ["malware", "password", "status", "fileSize", "content"])
    if (said.fields?.fileName) delete said.fields[field];
}

/** The groups among these to which somebody other than the publisher gave a file. */
export async function withMembersFile(tx: CoreTx, sourceId: number, ids: readonly number[]): Promise<Set<number>> {
  const groups = tx.db.selectFrom("item").selectAll().where(tx.engine.among("id", ids)).where("kind", "=", "group");
  const loaded = await loadClaims(tx, await groups.execute(), await labelsOfOwner(tx, tx.owner.id));
  const givesFile = ({ speaker, role, said: { fields } }: Claim) =>
    speaker.id !== sourceId && role !== "kept" && Boolean(fields?.content || fields?.fileText);
  return new Set([...loaded].flatMap(([id, { claims }]) => (claims.some(givesFile) ? id : [])));
}

async function withdrawClaims(tx: CoreTx, publication: Stored, ids: readonly number[]): Promise<void> {
  const holders = await otherHolders(tx, publication, ids);
  const keepingFile = await withMembersFile(tx, publication.source_id ?? -1, ids);
  const isOwn = ({ speaker, runId }: Claim) => speaker.id === publication.source_id && runId === publication.id;
  await reviseItems(tx, ids, async (entry, set) => {
    const own = entry.claims.filter(isOwn);
    if (own.length === 0) return;
    const heir = holders.get(entry.row.id)?.at(-1);
    const snapshot: Snapshot | undefined = heir && JSON.parse(heir.snapshot);
    if (entry.row.kind === "group" && snapshot?.fileSize === undefined && !keepingFile.has(entry.row.id))
      await dropBlob(tx, { item_id: entry.row.id });
    if (heir && snapshot) {
      for (const claim of own) handOver(claim, heir.publication_id, snapshot);
      return;
    }
    entry.claims = entry.claims.filter((claim) => !isOwn(claim));
    entry.row.last_modified = tx.now;
    afterLoss(set, entry);
  });
}

/** Takes back the links that the publication last wrote, unless another publication holds both of their ends. */
async function withdrawLinks(tx: CoreTx, publication: Stored): Promise<void> {
  const all = await tx.db
    .selectFrom("link")
    .select(LINK_KEY)
    // The literal lets both planners see that the partial index on the source fits.
    .where(sql<boolean>`source_id <> 0`)
    .where("source_id", "=", publication.source_id ?? -1)
    .where("run_id", "=", publication.id)
    .execute();
  for (const links of slicesOf(all, CHUNK_SIZE)) {
    const ends = links.flatMap(({ from_id, to_id }) => [from_id, to_id]);
    const holders = await otherHolders(tx, publication, ends);
    const holdersOf = (id: number) => (holders.get(id) ?? []).map(({ publication_id }) => publication_id);
    const heirs = links.map((link) => ({
      link,
      heirId: holdersOf(link.from_id).findLast((id) => holdersOf(link.to_id).includes(id)),
    }));
    await deleteRows(
      tx,
      "link",
      heirs.flatMap(({ link, heirId }) => (heirId ? [] : link)),
    );
    await updateRows(
      tx,
      "link",
      LINK_KEY,
      heirs.flatMap(({ link, heirId }) => (heirId ? { ...link, run_id: heirId } : [])),
    );
  }
}

/** Takes back all that the publication still says in the community. `renewed` are the copies that a newer one holds. */
export async function withdrawCopies(
  tx: CoreTx,
  publication: Stored,
  state: "replaced" | "withdrawn",
  renewed: ReadonlySet<number> = new Set(),
): Promise<WithdrawnCopy[]> {
  const copies = await copiesOf(tx, publication);
  const fates = await fatesOf(
    tx,
    publication,
    copies.filter((id) => !renewed.has(id)),
  );
  await withdrawLinks(tx, publication);
  // A renewed File may still have an older claim, under a hash that it has lost since.
  const { rows } = await sql<{ item_id: number }>`select distinct item_id from claim
    where source_id = ${publication.source_id ?? -1} and run_id = ${publication.id}`.execute(tx.db);
  for (const ids of slicesOf(
    rows.map(({ item_id }) => item_id),
    CHUNK_SIZE,
  ))
    await leavingNoTrace(tx, ids, () => withdrawClaims(tx, publication, ids));
  await tx.db.updateTable("publication").set({ state }).where("id", "=", publication.id).execute();
  return fates;
}
