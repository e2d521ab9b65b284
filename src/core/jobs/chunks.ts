// How a job writes its work: a chunk at a time, each in its turn.
import { setTimeout as sleep } from "node:timers/promises";
import type { Scope } from "../access/scope.ts";
import { type Tx, write } from "../access/write-gate.ts";
import { indicatorTotals } from "../query/totals.ts";
import { refreshStatistics, unseal } from "../storage/database.ts";
import { tuning } from "../storage/tuning.ts";
import type { JobContext } from "./job.ts";

/** Writes one chunk in the job's turn. The scope is asked for only then, since rights may change while the job waits. */
export const writeChunk = <S extends Scope, T>(
  context: JobContext,
  scope: () => Promise<S>,
  work: (tx: S & Tx) => Promise<T>,
): Promise<T> => context.inTurn(async () => write(await scope(), work));

const MOST_CHUNKS_IN_COMMIT = 10;
/** How many milliseconds an open transaction waits for the next chunk to be read. */
const READING_PATIENCE = 100;

/** A commit writes every page of the index that its records touched, so it pays to share one only in a large owner. */
async function chunksInCommit(tx: Tx): Promise<number> {
  const stored = [...(await indicatorTotals(tx)).values()].reduce((sum, total) => sum + total, 0);
  return Math.min(1 + Math.floor(stored / (10 * tuning.chunkSize)), MOST_CHUNKS_IN_COMMIT);
}

export interface ChunkWriting<S extends Scope, Chunk> {
  /** Asked for each commit, since rights may change. */
  scope(): Promise<S>;
  apply(tx: S & Tx, chunk: Chunk): Promise<void>;
  /** Saves the job's progress, as the last step before each commit. */
  save(tx: Tx): Promise<void>;
  /** Whether the job ends early, with the chunk that was applied last. */
  isHalted?(): boolean;
}

/** Writes the chunks in order. Several share a commit for as long as nothing else waits for it. */
export async function writeChunks<S extends Scope, Chunk>(
  context: JobContext,
  chunks: AsyncGenerator<Chunk>,
  { scope, apply, save, isHalted = () => false }: ChunkWriting<S, Chunk>,
): Promise<void> {
  let next = chunks.next();
  const take = async () => {
    const taken = await next;
    next = chunks.next();
    // A failure is thrown when its turn comes, and must not count as unhandled until then.
    next.catch(() => {});
    return taken;
  };
  const isReady = () =>
    Promise.race([next.then(({ done }) => !done).catch(() => false), sleep(READING_PATIENCE, false)]);
  try {
    while (!isHalted() && !(await next).done) {
      await writeChunk(context, scope, async (tx) => {
        let room = await chunksInCommit(tx);
        do await apply(tx, (await take()).value);
        while (--room > 0 && !isHalted() && (await isReady()) && !context.isAwaited() && unseal(tx).engine.prolong());
        await save(tx);
      });
      await refreshStatistics(context.store);
    }
  } finally {
    await chunks.return(undefined);
  }
}
