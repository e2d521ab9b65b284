// Keeps the context of a list's TAXII collection up to date. It is worked out whole after any write in the owner, since
// links have no stamps, and only the objects that differ get a new stamp.
import type { Scope } from "../../core/access/index.ts";
import { recordsAround } from "../../core/exporting/index.ts";
import { contextDigests, saveContext } from "../../core/kept-lists/index.ts";
import { inTurn, Memory } from "../../core/storage/index.ts";
import type { ListContextRow, ListStateRow } from "../../db/tables.ts";
import { type JsonObject, textOf } from "../../formats/reading/json-values.ts";
import { objectOf } from "../../formats/stix/bundle/write-bundle.ts";
import { digestOfJson } from "../../values/digest.ts";
import { formatStamp, parseStamp, type Stamp } from "../../values/time.ts";
import type { BlockList } from "./definitions.ts";
import { bringUpToDate, type CurrentList, STEP_SIZE } from "./update.ts";

/** By list, the step at which this node last knew the context to be right. Every write in the owner makes a new step. */
const checkedSteps = new Memory<number>();

function rowOf(listId: number, object: JsonObject, digest: string, stamp: Stamp, isOfList?: boolean): ListContextRow {
  const written = parseStamp(textOf(object.modified ?? object.created)) ?? stamp;
  const version = isOfList ? Math.max(written, stamp) : written;
  const json = JSON.stringify(isOfList ? { ...object, modified: formatStamp(version) } : object);
  return { list_id: listId, ref: textOf(object.id), type: textOf(object.type), stamp, version, digest, json };
}

/** Undefined means that the list took another step meanwhile. */
async function rework({ rules, state: before }: CurrentList, base: string): Promise<ListStateRow | undefined> {
  const [{ scope, list }, state] = [rules, { ...before }];
  const [stored, met] = [await contextDigests(scope, list.id), new Set<string>()];
  function save(rows: ListContextRow[], gone: string[]) {
    state.step++;
    return saveContext(scope, state, rows, gone);
  }
  for await (const { records, isOfList } of recordsAround(scope, { id: list.id, at: before.clock, base })) {
    const rows: ListContextRow[] = [];
    for (const object of records.map(objectOf)) {
      const [ref, digest] = [textOf(object.id), digestOfJson(object)];
      const isNews = !met.has(ref) && stored.get(ref) !== digest;
      met.add(ref);
      if (!isNews) continue;
      state.clock = Math.max(state.clock + 1, Date.now() * 1000);
      rows.push(rowOf(list.id, object, digest, state.clock, isOfList));
    }
    if (rows.length > 0 && !(await save(rows, []))) return undefined;
  }
  const gone = [...stored.keys()].filter((ref) => !met.has(ref));
  while (gone.length > 0) if (!(await save([], gone.splice(0, STEP_SIZE)))) return undefined;
  return state;
}

/** As `bringUpToDate`, with the context. `base` is the UUID from which the ids in the collection are made. */
export async function bringContextUpToDate(reader: Scope, list: BlockList, base: string): Promise<CurrentList> {
  const [{ store }, key] = [reader, `list ${list.id}`];
  for (;;) {
    const current = await bringUpToDate(reader, list);
    const state = await inTurn(store, key, async () => {
      if ((checkedSteps.get(store, key) ?? 0) >= current.state.step) return current.state;
      const reworked = await rework(current, base);
      if (reworked) checkedSteps.set(store, key, reworked.step);
      return reworked;
    });
    if (state) return { rules: current.rules, state };
  }
}
