// The reading processes of a node. One is kept for a while after its work, since a preview is followed by its import.
import { SECOND } from "../../../values/time.ts";
import { ReadingProcess } from "./process.ts";

/** Large files may take all but one, so that they never keep a small upload or a document waiting. */
const AT_ONCE = 3;
const KEPT_FOR = 30 * SECOND;

export interface Borrower {
  /** Of those that wait, the smallest upload goes first. */
  size: number;
  isLarge: boolean;
  signal: AbortSignal;
}

const busy = new Map<ReadingProcess, Borrower>();
const waiting = new Map<Borrower, () => void>();
let idle: { process: ReadingProcess; timer: NodeJS.Timeout } | undefined;

const hasRoomFor = ({ isLarge }: Borrower) =>
  busy.size < AT_ONCE && !(isLarge && [...busy.values()].filter((one) => one.isLarge).length >= AT_ONCE - 1);

function untilOneIsReturned(borrower: Borrower): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      waiting.delete(borrower);
      borrower.signal.removeEventListener("abort", wake);
      resolve();
    };
    waiting.set(borrower, wake);
    borrower.signal.addEventListener("abort", wake);
  });
}

function takeIdle(): ReadingProcess | undefined {
  const taken = idle;
  clearTimeout(taken?.timer);
  idle = undefined;
  return taken?.process;
}

export async function borrowProcess(maxMemory: number, borrower: Borrower): Promise<ReadingProcess> {
  while (!hasRoomFor(borrower) && !borrower.signal.aborted) await untilOneIsReturned(borrower);
  borrower.signal.throwIfAborted();
  const kept = takeIdle();
  const fits = kept?.isReusable && kept.maxMemory === maxMemory;
  if (!fits) kept?.stop();
  const process = fits ? kept : new ReadingProcess(maxMemory);
  busy.set(process, borrower);
  return process;
}

export function returnProcess(process: ReadingProcess): void {
  busy.delete(process);
  if (idle || !process.isReusable) process.stop();
  else idle = { process, timer: setTimeout(() => takeIdle()?.stop(), KEPT_FOR).unref() };
  for (const [, wake] of [...waiting].sort(([one], [other]) => one.size - other.size)) wake();
}
