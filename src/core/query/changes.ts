// An owner's indicators as a stream of changes, from which a reader can keep an exact copy.

import { type SqlBool, sql } from "kysely";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import type { Stamp } from "../../values/time.ts";
import { isVisibleItem, lastWrite, viewOf, visible, visibleItems, visibleTombstones } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { inSnapshot } from "../access/scope.ts";
import { type DescribedItem, displayedTexts } from "../items/indicators.ts";
import { requireDeletionsKept } from "./forgotten.ts";

/** Where a reader stands. */
interface Position {
  /** The reader has every item that changed up to this stamp. */
  after: Stamp;
  /**
   * The reader holds nothing that went away up to this stamp. While it takes its first copy, this is ahead of `after`.
   */
  since: Stamp;
}

/** Without `item`, the indicator is gone for this reader: deleted, inactive or hidden. */
export interface Change {
  id: number;
  stamp: Stamp;
  item?: DescribedItem;
}

export interface Changes {
  changes: Change[];
  cursor: string;
  more: boolean;
}

/** Encrypted, since the stamps would show when something was written that the reader cannot see. */
function writeCursor(scope: Scope, position: Position): string {
  const sealed = scope.store.secrets.seal(JSON.stringify({ ...position, view: viewOf(scope) }));
  return Buffer.from(sealed, "base64").toString("hex");
}

const START_AGAIN = "Start again without a cursor, into an empty copy.";
const unusable = (cause: string) => invalid(`${cause}. ${START_AGAIN}`);

function readCursor(scope: Scope, cursor: string): Position {
  let position: Position & { view: string };
  try {
    position = JSON.parse(scope.store.secrets.open(Buffer.from(cursor, "hex").toString("base64")));
  } catch {
    throw unusable("The cursor is not one that this server gave out");
  }
  if (position.view === viewOf(scope)) return position;
  throw unusable(`The cursor was not given out for ${quote(scope.owner.name)} with the clearance that you now have`);
}

/** This is written as a negation so that no index on the kind fits, and both engines use the index on the stamp. */
const isIndicator = sql<SqlBool>`item.kind not in ('group', 'task', 'victim', 'victimAsset', 'adversaryAsset')`;

async function changedItems(scope: Scope, { after, since }: Position, limit: number): Promise<Change[]> {
  const items = await visibleItems(scope)
    .where(isIndicator)
    .where("item.changed_at", ">", after)
    .where((eb) => eb.or([eb("item.active", "=", 1), eb("item.changed_at", ">", since)]))
    .selectAll()
    .select(displayedTexts(scope))
    .orderBy("item.changed_at")
    .limit(limit)
    .execute();
  return items.map((item) => ({ id: item.id, stamp: item.changed_at, item: item.active ? item : undefined }));
}

/**
 * A tombstone is as visible as its item was just before, so it reaches only those who could see the item. It is left
 * out if the reader can see the item again, or a later tombstone of it, since that is the newer state.
 */
function goneItems(scope: Scope, { since }: Position, limit: number): Promise<Change[]> {
  const isLastWord = sql<SqlBool>`(tombstone.reason = 'deleted' or (
    not ${isVisibleItem(scope, "tombstone.item_id")}
    and tombstone.changed_at = (select max(case when ${visible(scope, "other")} then other.changed_at end)
      from tombstone as other where other.item_id = tombstone.item_id)))`;
  return visibleTombstones(scope)
    .where("tombstone.kind", "=", "indicator")
    .where("tombstone.changed_at", ">", since)
    .where(isLastWord)
    .select(["tombstone.item_id as id", "tombstone.changed_at as stamp"])
    .orderBy("tombstone.changed_at")
    .limit(limit)
    .execute();
}

/** Items and tombstones are read from one snapshot, and the write gate puts their stamps in commit order. */
export function readChanges(reader: Scope, cursor: string | undefined, limit: number): Promise<Changes> {
  const resumed = cursor === undefined ? undefined : readCursor(reader, cursor);
  return inSnapshot(reader, async (scope) => {
    const now = await lastWrite(scope);
    const from = resumed ?? { after: 0, since: now };
    if (from.since > now) throw unusable("The cursor is ahead of this database, which must have been restored");
    if (resumed) await requireDeletionsKept(scope, resumed.since, "The cursor", START_AGAIN);

    const found = [...(await changedItems(scope, from, limit + 1)), ...(await goneItems(scope, from, limit + 1))];
    const changes = found.sort((one, other) => one.stamp - other.stamp).slice(0, limit);
    const more = found.length > limit;
    const after = more ? (changes.at(-1)?.stamp ?? from.after) : now;
    return { changes, more, cursor: writeCursor(scope, { after, since: Math.max(after, from.since) }) };
  });
}
