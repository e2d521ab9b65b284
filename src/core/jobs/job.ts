// What a kind of job is, and what it is given when it runs.
import type { Logger } from "pino";
import type { JobRow } from "../../db/tables.ts";
import { Refusal } from "../../values/errors.ts";
import { type CallerScope, scopeIn } from "../access/scope.ts";
import type { Store } from "../storage/store.ts";
import type { Track } from "./tracks.ts";

/** A job whose input and progress have been read. */
export interface Job<Input = unknown, Progress = unknown> extends Omit<JobRow, "input" | "progress"> {
  input: Input;
  /** Undefined until the job first saves it. */
  progress?: Progress;
}

/** The stored name of a kind of job, with the types of its input and its progress. */
export interface JobType<Input = unknown, Progress = unknown> {
  name: string;
  read(row: JobRow): Job<Input, Progress>;
}

export const jobType = <Input = null, Progress = null>(name: string): JobType<Input, Progress> => ({
  name,
  read: (row) => ({ ...row, input: JSON.parse(row.input), progress: JSON.parse(row.progress ?? "null") ?? undefined }),
});

export interface JobContext<Input = unknown, Progress = unknown> {
  store: Store;
  job: Job<Input, Progress>;
  log: Logger;
  /** Aborted when the server stops or the lease is lost. Check it between steps. */
  signal: AbortSignal;
  /** Does one step of the work when it is this job's turn. A recurring job names the owner that the step is for. */
  inTurn<T>(work: () => Promise<T>, ownerId?: number): Promise<T>;
  /** Whether the step under way should end soon, because another job waits for its turn or this one is cut off. */
  isAwaited(): boolean;
  /**
   * Call it once the job knows that it is heavier than it was queued as. If that track is full, the job is cut off and
   * goes back into the queue.
   */
  moveTo(track: Track): Promise<void>;
  /** Names a place in work that saves no progress, so that crashes at different places are told apart. */
  reached(place: string): Promise<void>;
}

export interface JobKind<Input = unknown, Progress = unknown> {
  type: JobType<Input, Progress>;
  /** Makes it a job that the server runs by itself, this many milliseconds after its last run ended. */
  every?: number;
  /** Keeps the job's file after it has finished. */
  keepFile?: boolean;
  /**
   * May be cut off at any moment and started again, on any node: go on from `job.progress`, and save
   * it with `saveProgress`. A `Refusal` fails the job; after any other error it is tried again a few times.
   */
  run(context: JobContext<Input, Progress>): Promise<void>;
  /** Is called before the job ends as failed, whether it was refused or given up. */
  onFailure?(context: JobContext<Input, Progress>, reason: Refusal): Promise<void>;
}

/** Ties the types of `run` to those of the job's type. */
export const jobKind = <Input, Progress>(kind: JobKind<Input, Progress>): JobKind => kind;

/** The rights that the job's creator has now. Ask again for each chunk, since they may change. */
export async function creatorScope({ store, job }: JobContext, action: string): Promise<CallerScope> {
  const directory = await store.directory();
  const account = directory.accounts.get(job.account_id ?? 0);
  if (!account || account.disabled)
    throw new Refusal("roleTooLow", "The user who started this job has been disabled or removed.");
  return scopeIn({ store, directory, account, action }, job.owner_id ?? 0);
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
