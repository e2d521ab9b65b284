// Reads what writes changed in one item. A text that is labelled above the reader's clearance, or once was, is hidden
// in every entry that holds it.

import { HIGHEST_LEVEL } from "../../values/access.ts";
import { groupBy } from "../../values/items.ts";
import type { Stamp } from "../../values/time.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import { type Scope, scanning } from "../access/scope.ts";
import { levelsOfTexts } from "../claims/draft-words.ts";
import { labelsOfOwner, loadClaims } from "../claims/load.ts";
import { textsOf } from "../claims/rules/claim.ts";
import { asRecorded, type FieldChange } from "../items/history.ts";
import { unseal } from "../storage/database.ts";

const textsIn = ({ field, from, to }: FieldChange) =>
  [from, to].flatMap((text) => (text === undefined ? [] : `${field}\n${text}`));

async function hiddenTexts(scope: Scope, item: VisibleItem): Promise<Set<string>> {
  if (scope.clearance === HIGHEST_LEVEL) return new Set();
  const reader = unseal(scanning(scope));
  const labelled = reader.db
    .selectFrom("history")
    .select("changes")
    .where("item_id", "=", item.id)
    .where("level", ">", scope.clearance);
  const earlier = (await labelled.execute()).flatMap(({ changes }): FieldChange[] => JSON.parse(changes));
  const claims =
    (await loadClaims(reader, [item], await labelsOfOwner(reader, item.owner_id))).get(item.id)?.claims ?? [];
  const levelOf = levelsOfTexts(claims);
  const present = claims
    .flatMap(({ said }) => textsOf(said))
    .map((text) => ({ field: text.type, to: asRecorded(text.value), level: levelOf(text) }));
  return new Set([...earlier, ...present].filter(({ level = 0 }) => level > scope.clearance).flatMap(textsIn));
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
  const isShown = (change: FieldChange) =>
    change.level === undefined || !textsIn(change).some((text) => hidden.has(text));
  const shownIn = ({ changes }: (typeof rows)[number]) =>
    (JSON.parse(changes) as FieldChange[]).filter(isShown).map(({ level: _level, ...change }) => change);
  return new Map(
    [...groupBy(rows, ({ write_stamp }) => write_stamp)].map(([stamp, own]) => [stamp, own.flatMap(shownIn)]),
  );
}
