// Reads what writes changed in one item. A text that is labelled above the reader's clearance, or once was, is hidden
// in every entry that holds it.

import { HIGHEST_LEVEL } from "../../values/access.ts";
import { groupBy } from "../../values/items.ts";
import type { Stamp } from "../../values/time.ts";
import type { VisibleItem } from "../access/read-gate.ts";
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

/** The changes that each of these writes made to the item, by the write's stamp. */
export async function changesIn(
  scope: Scope,
  item: VisibleItem,
  stamps: readonly Stamp[],
): Promise<Map<Stamp, FieldChange[]>> {
  const { db, engine } = unseal(scanning(scope));
  const rows = await db
    .selectFrom("history")
    .selectAll()
    .where("item_id", "=", item.id)
    .where(engine.among("write_stamp", stamps))
    .orderBy("changed_at")
    .execute();
  const hidden = await hiddenTexts(scope, item);
  const shownIn = ({ changes, changed_at }: (typeof rows)[number]) =>
    (JSON.parse(changes) as FieldChange[])
      .filter((one) => one.level === undefined || textsIn(one).every((text) => (hidden.get(text) ?? 0) < changed_at))
      .map(({ level: _level, apart: _apart, ...change }) => change);
  return new Map(
    [...groupBy(rows, ({ write_stamp }) => write_stamp)].map(([stamp, own]) => [stamp, own.flatMap(shownIn)]),
  );
}
