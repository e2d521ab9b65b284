import type { Logger } from "pino";
import type { Dialect } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { type CallerScope, scopeIn } from "../access/scope.ts";
import type { Store } from "../storage/store.ts";
import type { JobRow } from "./queue.ts";

export interface JobContext {
  store: Store;
  job: JobRow;
  log: Logger;
  /** Aborted when the server stops or the lease is lost. Check it between steps. */
  signal: AbortSignal;
}

export interface JobKind {
  name: string;
  /** Makes it a job that the server runs by itself, this many milliseconds after its last run ended. */
  every?: number;
  /** Keeps the job's file after it has finished. */
  keepFile?: boolean;
  /**
   * May be cut off at any moment and started again, on any node: go on from `job.progress`, and save
   * it with `saveProgress`. A `Refusal` fails the job; after any other error it is tried again.
   */
  run(context: JobContext): Promise<void>;
}

/** The rights that the job's creator has now. Ask again for each chunk, since they may change. */
export async function creatorScope(
  { store, job }: JobContext,
  action: string,
  dialect: Dialect = "SVC",
): Promise<CallerScope> {
  const directory = await store.directory();
  const account = directory.accounts.get(job.account_id ?? 0);
  if (!account || account.disabled)
    throw new Refusal("roleTooLow", "The user who started this job has been disabled or removed.");
  return scopeIn({ store, directory, account, dialect, action }, job.owner_id ?? 0);
}

/** Works on the next value while the caller is busy with this one. */
export async function* readAhead<T>(values: AsyncGenerator<T>): AsyncGenerator<T> {
  try {
    for (let next = values.next(); ; ) {
      const { done, value } = await next;
      if (done) return;
      next = values.next();
      // A failure is thrown when its turn comes, and must not count as unhandled until then.
      next.catch(() => {});
      yield value;
    }
  } finally {
    await values.return(undefined);
  }
}
