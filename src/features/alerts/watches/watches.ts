// Adding, changing and removing watches.
import { note, noteChanges, raiseRights, requireRole, type Scope, type Tx, write } from "../../../core/access/index.ts";
import { replaceWatchMatches, reviseAlertSubject, startFollowing, stopFollowing } from "../../../core/alerts/index.ts";
import { newId, tables } from "../../../core/storage/index.ts";
import type { WatchRow } from "../../../db/tables.ts";
import { type Clearance, clearanceAt, HIGHEST_LEVEL, levelOf } from "../../../values/access.ts";
import { invalid, notFound } from "../../../values/errors.ts";
import { rewriteFilters, writeFilter } from "../../../values/filters.ts";
import { option } from "../../../values/options.ts";
import { fold, quote } from "../../../values/text.ts";
import { type Criteria, matchesNow } from "./criteria.ts";

export const FOLLOWERS = { filters: "watches of filters", words: "watches of words" };

/** Each watch is a query after every arrival. */
const MAX_WATCHES = 200;

export interface WatchSettings {
  name?: string;
  filters?: string;
  words?: string;
  clearance?: Clearance;
}

const allWatches = (scope: Scope) =>
  tables(scope).selectFrom("watch").selectAll().where("owner_id", "=", scope.owner.id);

export const watchesIn = (scope: Scope) => allWatches(scope).where("level", "<=", scope.clearance);

export async function findWatch(scope: Scope, name: string): Promise<WatchRow> {
  const watch = await watchesIn(scope).where("name_key", "=", fold(name)).executeTakeFirst();
  if (!watch) throw notFound(`no watch ${quote(name)} in ${quote(scope.owner.name)}.`);
  return watch;
}

function criteriaIn({ filters, words }: WatchSettings): Criteria | undefined {
  if (filters !== undefined && words !== undefined)
    throw invalid(`Give ${option("filters")} or ${option("words")}, and not both.`);
  return (filters ?? words) === undefined ? undefined : { filters: filters ?? null, words: words ?? null };
}

function levelIn(scope: Scope, { clearance }: WatchSettings): number | undefined {
  if (clearance === undefined || levelOf(clearance) <= scope.clearance) return clearance && levelOf(clearance);
  throw invalid(`clearance cannot be above your own, which is ${clearanceAt(scope.clearance)}.`);
}

/** This may take seconds, so it is done before the owner's lock is taken. */
function oldMatches(scope: Scope, criteria: Criteria): Promise<number[]> {
  const reason = "A watch serves readers of every clearance. These ids are only stored, so that they raise no alert.";
  return matchesNow(raiseRights(scope, { clearance: HIGHEST_LEVEL, privateTo: "all" }, reason), criteria);
}

async function requireFreeName(tx: Tx, { id, name, name_key }: WatchRow): Promise<void> {
  if (await allWatches(tx).where("name_key", "=", name_key).where("id", "<>", id).executeTakeFirst())
    throw invalid(`${quote(tx.owner.name)} has a watch ${quote(name)} already. Choose another name.`);
}

/** An owner is followed only while it has a watch. */
async function updateFollowers(tx: Tx): Promise<void> {
  const watches = await allWatches(tx).execute();
  if (watches.length > MAX_WATCHES) throw invalid(`An owner can have at most ${MAX_WATCHES} watches.`);
  for (const column of ["filters", "words"] as const) {
    const isNeeded = watches.some((watch) => watch[column] !== null);
    await (isNeeded ? startFollowing(tx, FOLLOWERS[column]) : stopFollowing(tx, tx.owner.id, FOLLOWERS[column]));
  }
}

export async function addWatch(scope: Scope, settings: WatchSettings & { name: string }): Promise<WatchRow> {
  requireRole(scope, "editor");
  const [{ name }, criteria, level = 0] = [settings, criteriaIn(settings), levelIn(scope, settings)];
  if (!criteria) throw invalid(`Say what to watch for, with ${option("filters")} or ${option("words")}.`);
  const matches = await oldMatches(scope, criteria);
  return write(scope, async (tx) => {
    const identity = { id: await newId(tx), owner_id: tx.owner.id, name, name_key: fold(name) };
    const watch: WatchRow = { ...identity, ...criteria, level, created_at: tx.now, problem: null };
    await requireFreeName(tx, watch);
    await tables(tx).insertInto("watch").values(watch).execute();
    await updateFollowers(tx);
    await replaceWatchMatches(tx, watch.id, matches);
    note(tx, `watch ${name}`, level);
    return watch;
  });
}

const audited = ({ name, filters, words, level }: WatchRow) => ({
  name,
  filters: filters ?? undefined,
  words: words ?? undefined,
  clearance: clearanceAt(level),
});

/** A watch that gets other filters or words begins anew. */
export async function changeWatch(scope: Scope, oldName: string, changes: WatchSettings): Promise<WatchRow> {
  requireRole(scope, "editor");
  const [known, criteria, level] = [await findWatch(scope, oldName), criteriaIn(changes), levelIn(scope, changes)];
  const beginsAnew = criteria && (criteria.filters !== known.filters || criteria.words !== known.words);
  const matches = beginsAnew ? await oldMatches(scope, criteria) : undefined;
  return write(scope, async (tx) => {
    const stored = await findWatch(tx, oldName);
    const name = changes.name ?? stored.name;
    const anew = beginsAnew && { ...criteria, created_at: tx.now, problem: null };
    const watch: WatchRow = { ...stored, ...anew, name, name_key: fold(name), level: level ?? stored.level };
    await requireFreeName(tx, watch);
    await tables(tx).updateTable("watch").set(watch).where("id", "=", watch.id).execute();
    await updateFollowers(tx);
    if (matches) await replaceWatchMatches(tx, watch.id, matches);
    await reviseAlertSubject(tx, "watch", stored.name, name, watch.level);
    noteChanges(tx, name, audited(stored), audited(watch), stored.level);
    note(tx, `watch ${name}`, watch.level);
    return watch;
  });
}

/** Its alerts stay. */
export function removeWatch(scope: Scope, name: string): Promise<void> {
  return write(scope, async (tx) => {
    const watch = await findWatch(tx, name);
    await tables(tx).deleteFrom("watch").where("id", "=", watch.id).execute();
    await updateFollowers(tx);
    note(tx, `watch ${watch.name}`, watch.level);
  });
}

/** Call it in the write that renames a tag or a source, or the watches that use the name would fall silent. */
export async function renameInWatches(tx: Tx, filter: "tag" | "source", old: string, name: string): Promise<void> {
  for (const { id, filters: before } of await allWatches(tx).execute()) {
    const filters = before && rewriteFilters(before, filter, old, (operator) => [writeFilter(filter, operator, name)]);
    if (filters !== before) await tables(tx).updateTable("watch").set({ filters }).where("id", "=", id).execute();
  }
}
