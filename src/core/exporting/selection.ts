// What an export holds: everything, or a group or some indicators with what is linked to them.
import { sql } from "kysely";
import { findItem, type Visible } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { linkedTo, linkHolds } from "../items/links.ts";
import { hasIdAmong } from "../query/conditions.ts";
import { columnChunks, type Selection, walkColumns } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";
import { refsGiving, type Standing } from "./standing.ts";

export interface ExportChoice {
  groupId?: number;
  /** Indicators bring their groups, and groups bring nothing. Left out, all indicators are chosen, inactive ones too. */
  items?: Selection;
}

export interface ExportSelection {
  itemIds(): AsyncIterable<number[]>;
  /** The ids of kept objects. Some of them may turn out to be withheld. */
  refs(): AsyncIterable<string[]>;
  isChosen(itemId: number): boolean;
  /** An exported object names this one, which may belong in the export for that reason. */
  noteNamed?(ref: string, standing?: Standing): void;
}

/** Groups and kept objects may be long, so a chunk holds few. */
const CHUNK = 500;

const idsIn = (rows: readonly Visible[]) => rows.map(({ id }) => id);

/** It also gives what is added to the set in the meantime. */
function* inSlices<T>(values: Set<T>): Generator<T[]> {
  const remaining = values.values();
  for (let given = 0; given < values.size; ) {
    const slice = Array.from({ length: Math.min(CHUNK, values.size - given) }, () => remaining.next().value as T);
    given += slice.length;
    yield slice;
  }
}

function everything(scope: Scope): ExportSelection {
  const { db, owner } = unseal(scanning(scope));
  return {
    isChosen: () => true,
    async *itemIds() {
      for (const kind of ["group", "indicator"] as const)
        for await (const rows of walkColumns(scope, { kind }, [], CHUNK)) yield idsIn(rows);
    },
    async *refs() {
      const kept = db.selectFrom("original").select("ref").where("owner_id", "=", owner.id).orderBy("ref").limit(CHUNK);
      for (let after: string | undefined = ""; after !== undefined; ) {
        const refs: string[] = (await kept.where("ref", ">", after).execute()).map(({ ref }) => ref);
        if (refs.length > 0) yield [...new Set(refs)];
        after = refs.at(-1);
      }
    },
  };
}

async function chosenItems(
  scope: Scope,
  { groupId, items = { kind: "indicator" } }: ExportChoice,
): Promise<Set<number>> {
  const ids = new Set<number>();
  async function add(selection: Selection) {
    for await (const rows of columnChunks(scope, selection, [])) for (const { id } of rows) ids.add(id);
  }
  if (groupId !== undefined) {
    const isLinked = linkedTo(scope, (await findItem(scope, { kind: "group", id: groupId })).id);
    ids.add(groupId);
    await add({ kind: "group", conditions: [isLinked] });
    await add({ ...items, conditions: [...(items.conditions ?? []), isLinked] });
    return ids;
  }
  await add(items);
  if (items.kind === "group") return ids;
  const { db, engine } = unseal(scanning(scope));
  const linked = new Set<number>();
  for (const slice of inSlices(ids)) {
    const side = (near: string, far: string) =>
      sql`select ${sql.ref(far)} as id from link where ${engine.among(near, slice)} and ${linkHolds(scope)}`;
    const { rows } = await sql<{ id: number }>`${side("from_id", "to_id")} union ${side("to_id", "from_id")}`.execute(
      db,
    );
    for (const { id } of rows) linked.add(id);
  }
  for (const slice of inSlices(linked)) await add({ kind: "group", conditions: [hasIdAmong(scope, slice)] });
  return ids;
}

/** Adds the relationships between the objects, and the notes and sightings that are about nothing else. */
async function addDependants(scope: Scope, refs: Set<string>): Promise<void> {
  const { db, engine, owner } = unseal(scanning(scope));
  for (const slice of inSlices(refs)) {
    const { rows } = await sql<{ ref: string; key: string }>`select distinct original.ref, other.key
      from original_tie as tie cross join original cross join original_tie as other
      where tie.owner_id = ${owner.id} and ${engine.among("tie.key", slice)} and tie.role in ('from', 'to', 'about')
        and original.id = tie.original_id and other.original_id = original.id and other.role in ('from', 'to', 'about')
      order by 1`.execute(db);
    const reachingOut = new Set(rows.flatMap(({ ref, key }) => (refs.has(key) ? [] : ref)));
    for (const { ref } of rows) if (!reachingOut.has(ref)) refs.add(ref);
  }
}

/** It refuses a group that the reader cannot see, so call it before the answer has begun. */
export async function selectForExport(scope: Scope, choice: ExportChoice): Promise<ExportSelection> {
  if (choice.groupId === undefined && !choice.items) return everything(scope);
  return selectItems(scope, await chosenItems(scope, choice));
}

/** These items, and the relationships between them. */
export function selectItems(scope: Scope, ids: Set<number>): ExportSelection {
  const refs = new Set<string>();
  return {
    isChosen: (id) => ids.has(id),
    async *itemIds() {
      yield* inSlices(ids);
    },
    async *refs() {
      for (const slice of inSlices(ids)) {
        const giving = await refsGiving(scanning(scope), slice);
        for (const id of slice) for (const ref of giving.get(id) ?? []) refs.add(ref);
      }
      await addDependants(scope, refs);
      yield* inSlices(refs);
    },
    noteNamed(ref, standing) {
      // Its markings, its author, and whatever else it holds that is no item and about no other.
      const standsAlone = standing?.itemIds.length === 0 && standing.subjects.length === 0;
      if (standing?.shown && (standsAlone || ref.startsWith("identity--"))) refs.add(ref);
    },
  };
}
