// The index follows the writes in the background. A search first helps it along, so that it finds what was just written.
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import type { Scope } from "../../core/access/index.ts";
import { type JobKind, jobKind, jobType } from "../../core/jobs/index.ts";
import {
  countDue,
  type FileReader,
  indexSomeItems,
  MAX_SEARCHED_LENGTH,
  ownersWithDueText,
  readSomeFiles,
} from "../../core/search/index.ts";
import type { Store } from "../../core/storage/index.ts";
import { outageOf } from "../../db/outage.ts";
import { MINUTE, SECOND } from "../../values/time.ts";
import { textOfFile } from "../imports/index.ts";

type Log = Pick<Logger, "error">;

/** A file that makes its reader fail is indexed without text, or it would hold up all the files after it. */
const fileReader =
  (store: Store, signal: AbortSignal, log: Log): FileReader =>
  async (source, name) =>
    textOfFile(await store.directory(), { name, source }, MAX_SEARCHED_LENGTH, signal).catch((err) => {
      if (signal.aborted || outageOf(err)) throw err;
      log.error({ err }, "cannot read a file for the search index");
      return "";
    });

/** Owners take turns, a step each, so that one with much to index does not hold up the others. */
export const indexingJob: JobKind = jobKind({
  type: jobType("search index"),
  every: 2 * SECOND,
  async run({ store, signal, log, inTurn }) {
    const read = fileReader(store, signal, log);
    for (let owners = await ownersWithDueText(store); owners.length > 0; owners = await ownersWithDueText(store)) {
      for (const id of owners) {
        signal.throwIfAborted();
        if (!(await inTurn(() => indexSomeItems(store, id), id))) await readSomeFiles(store, id, read);
      }
    }
  },
});

const PATIENCE = 10 * SECOND;
/** A search waits only for files that are this new. Reading all of them again, as after a restore, may take hours. */
const NEW_FILES = MINUTE;

/** Indexes what is due in these owners, for a few seconds at most. Returns how many visible items are still due. */
export async function catchUp(scopes: readonly Scope[], log: Log): Promise<number> {
  const store = scopes[0]?.store;
  const owners = new Set(store ? await ownersWithDueText(store) : []);
  const behind = scopes.filter(({ owner }) => owners.has(owner.id));
  if (!store || behind.length === 0) return 0;

  const waiting = new AbortController();
  // A file that has been begun is read to its end, even if the search no longer waits for it.
  const read = fileReader(store, new AbortController().signal, log);
  async function work(scope: Scope) {
    while (!waiting.signal.aborted) {
      if (await indexSomeItems(scope.store, scope.owner.id)) continue;
      if ((await countDue(scope, Date.now() - NEW_FILES)) === 0) return;
      await readSomeFiles(scope.store, scope.owner.id, read);
    }
  }
  // If nothing can be written, as on a full disk, the search answers from what is indexed.
  const working = Promise.all(behind.map(work)).catch((err) => log.error({ err }, "cannot update the search index"));
  await Promise.race([working, sleep(PATIENCE, undefined, { signal: waiting.signal }).catch(() => {})]);
  waiting.abort();
  const counts = await Promise.all(behind.map((scope) => countDue(scope)));
  return counts.reduce((sum, count) => sum + count, 0);
}
