// Reads what writes changed in one item. A text that is labelled above the reader's clearance, or once was, is hidden
// in every entry that holds it.

import { HIGHEST_LEVEL } from "../../values/access.ts";
import { groupBy } from "../../values/items.ts";
import type { Change } from "../../values/terms/changes.ts";
import type { Stamp } from "../../values/time.ts";
import { shownName } from "../access/anonymity.ts";
import { idsOf, itemsWithIds, type VisibleItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { levelsOfTexts } from "../claims/drafts/draft-words.ts";
import { textsOf } from "../claims/rules/claim.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { asRecorded, type FieldChange } from "../items/history.ts";
import { unseal } from "../storage/database.ts";

const textsIn = ({ field, from, to, apart }: FieldChange) =>
  [from, to].flatMap((text, side) => (text === undefined ? [] : `${apart?.[side] ?? 0} ${field}\n${text}`));

/**
 * For each hidden text, the last change in which it is hidden. What someone writes later in the same words stays
 * visible, or History would confirm their guess.
 */
async function hiddenTexts(scope: Scope, item: VisibleItem): Promise<Map<string, Stamp>> {
  if (scope.clearance === HIGHEST_LEVEL) return new Map();
  const reader = unseal(scanning(scope));
  const labelled = reader.db
    .selectFrom("history")
    .select(["changes", "changed_at"])
    .where("item_id", "=", item.id)
    .where("level", ">", scope.clearance)
    .orderBy("changed_at");
  const hidden = new Map<string, Stamp>();
  function hide(change: FieldChange, until: Stamp): void {
    if ((change.level ?? 0) > scope.clearance) for (const text of textsIn(change)) hidden.set(text, until);
  }
  for (const { changes, changed_at } of await labelled.execute()) {
    for (const change of JSON.parse(changes)) hide(change, changed_at);
  }
  const claims =
    (await loadClaims(reader, [item], await labelsOfOwner(reader, item.owner_id))).get(item.id)?.claims ?? [];
  const levelOf = levelsOfTexts(claims);
  for (const text of claims.flatMap(({ said }) => textsOf(said))) {
    const { type, value, apart = 0 } = text;
    hide({ field: type, to: asRecorded(value), level: levelOf(text), apart: [0, apart] }, Number.POSITIVE_INFINITY);
  }
  return hidden;
}

/** The fields whose values are user names. */
const PEOPLE = ["assignee", "escalatee"];

/** Returns a function that gives the changes that one of these writes made to one of these items. */
export async function changesIn(scope: Scope, items: readonly VisibleItem[], stamps: readonly Stamp[]) {
  const { db, engine } = unseal(scanning(scope));
  const stored = await db
    .selectFrom("history")
    .selectAll()
    .where(engine.among("item_id", idsOf(items)))
    .orderBy("changed_at")
    .where(engine.among("write_stamp", stamps))
    .execute();
  const rows = stored.map((row) => ({ ...row, changes: JSON.parse(row.changes) as FieldChange[] }));
  const withTexts = new Set(
    rows.flatMap((row) => (row.changes.some((one) => one.level !== undefined) ? row.item_id : [])),
  );
  const hidden = new Map<number, Map<string, Stamp>>();
  for (const item of items) if (withTexts.has(item.id)) hidden.set(item.id, await hiddenTexts(scope, item));
  const linkedIds = rows.flatMap(({ changes }) => changes.flatMap(({ itemId }) => itemId ?? []));
  const linked = new Map((await itemsWithIds(scanning(scope), linkedIds)).map(({ id, name }) => [id, name]));

  function shown({ level: _level, apart: _apart, itemId, ...change }: FieldChange): Change[] {
    if (itemId !== undefined)
      return linked.has(itemId) ? [{ field: change.field, [change.from ? "from" : "to"]: linked.get(itemId) }] : [];
    if (!PEOPLE.includes(change.field)) return [change];
    const [from, to] = [change.from, change.to].map((name) => name && shownName(scope, String(name)));
    return [{ ...change, from, to }];
  }
  const shownIn = ({ item_id, changes, changed_at }: (typeof rows)[number]) =>
    changes
      .filter(
        (one) =>
          one.level === undefined || textsIn(one).every((text) => (hidden.get(item_id)?.get(text) ?? 0) < changed_at),
      )
      .flatMap(shown);
  const byWrite = groupBy(rows, ({ item_id, write_stamp }) => `${item_id} ${write_stamp}`);
  return (itemId: number, stamp: Stamp): Change[] | undefined => byWrite.get(`${itemId} ${stamp}`)?.flatMap(shownIn);
}
