// Finds attributes by their values, ids or UUIDs, through indexes alone.
import { sql } from "kysely";
import { together } from "../../../db/rows.ts";
import { canonicalValue, keysOfValue } from "../../../formats/misp/value-keys.ts";
import { storable } from "../../../io/text.ts";
import { keyPrefix } from "../../../values/indicators/indicator-value.ts";
import { slicesOf } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { integerIn, itemOfAttribute, namedByOwnUuid } from "../ids.ts";
import type { Hit } from "../reading/hit.ts";
import { keptAttributes } from "../reading/kept-attributes.ts";
import { ownAttributes } from "../reading/own-attributes.ts";
import { queryOver, readRows, type View } from "../reading/view.ts";
import { CHUNK } from "./walk.ts";

interface Keyed {
  is_record: number;
  id: number;
}

const keyedRows = queryOver<Keyed>(
  (
    { scope: { owner } },
    among,
  ) => sql`select 0 as is_record, item_id as id from item_key where owner_id = ${owner.id} and ${among("key")}
    union all select 1, record_id from misp_key where owner_id = ${owner.id} and ${among("key")}`,
);

/** The key of a value in which case matters is its folded text and a digest, so a range holds all of its spellings. */
const MAX_RANGES = 100;

function inOtherCase(view: View, values: readonly string[]): Promise<Keyed[]> | Keyed[] {
  const mayHaveCase = values.filter((value) => {
    const known = canonicalValue(value);
    return !known || known.type.caseMatters;
  });
  const prefixes = [...new Set(mayHaveCase.map((value) => keyPrefix(fold(storable(value)))))];
  const ranges = prefixes.map(
    (prefix) => sql`select 0 as is_record, item_id as id from item_key
      where owner_id = ${view.scope.owner.id} and key >= ${`${prefix}\u0001`} and key < ${`${prefix}\u0002`}`,
  );
  return ranges.length > 0 && ranges.length <= MAX_RANGES
    ? readRows(view, sql<Keyed>`${sql.join(ranges, sql` union all `)}`)
    : [];
}

const VALUES_IN_SLICE = 250;

/** They may have other values too, such as the other hashes of a File. */
export async function attributesWithValues(
  view: View,
  terms: readonly string[],
  meets: (hit: Hit) => boolean,
): Promise<Hit[]> {
  const values = terms.map((term) => term.trim());
  const [hits, loaded] = [[] as Hit[], [new Set<number>(), new Set<number>()]];
  async function add(rows: readonly Keyed[]) {
    for (const [kind, load] of [ownAttributes, keptAttributes].entries()) {
      const ids = new Set<number>();
      for (const { is_record, id } of rows) if (is_record === kind && !loaded[kind]?.has(id)) ids.add(id);
      for (const id of ids) loaded[kind]?.add(id);
      for (const slice of slicesOf([...ids], 2 * CHUNK)) hits.push(...(await load(view, slice)).filter(meets));
    }
  }
  const waiting = [...slicesOf(values, VALUES_IN_SLICE)];
  async function addWaiting() {
    for (let slice = waiting.shift(); slice; slice = waiting.shift())
      await add(await keyedRows(view, [...new Set(slice.flatMap(keysOfValue))]));
  }
  // With two slices under way, this thread works on one while the database answers the other.
  await (waiting.length > 1 ? together([addWaiting(), addWaiting()]) : addWaiting());
  await add(await inOtherCase(view, values));
  return hits;
}

const byUuid = queryOver<{ id: number }>(
  (_view, among) => sql`select id from misp_record where ${among("uuid")} and is_current = 1`,
);

const byNumber = queryOver<{ id: number }>(
  ({ scope }, among) => sql`select id from misp_record
    where owner_id = ${scope.owner.id} and part in ('attribute', 'object') and ${among("number")} and is_current = 1`,
);

/** The rows that these ids and UUIDs may name. The caller checks that the reader may have them. */
export async function recordsNamed(view: View, names: readonly string[]): Promise<number[]> {
  const uuids = names.flatMap((name) => (integerIn(name) === undefined ? storable(name.toLowerCase()) : []));
  const rows = [
    ...(await byUuid(view, uuids)),
    ...(await byNumber(
      view,
      names.flatMap((name) => integerIn(name) ?? []),
    )),
  ];
  return rows.map(({ id }) => id);
}

/** Deleted ones too. */
export async function attributesNamed(view: View, names: readonly string[]): Promise<Hit[]> {
  const ownIds = names.flatMap(
    (name) => integerIn(name) ?? namedByOwnUuid(view.scope.directory, name).attributeId ?? [],
  );
  const hits = [
    ...(await keptAttributes(view, await recordsNamed(view, names))),
    ...(await ownAttributes(
      view,
      ownIds.map(itemOfAttribute).filter((id) => id > 0),
    )),
  ];
  const wanted = new Set(names.map(fold));
  const named = hits.filter(({ attribute: { id, uuid } }) => wanted.has(id) || wanted.has(fold(uuid)));
  return named.sort((one, other) => one.id - other.id || one.eventId - other.eventId);
}
