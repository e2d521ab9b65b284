// The reading processes of a node. One is kept for a while after its work, since a preview is followed by its import.
// They share one limit on memory: when they pass it together, the reading that began last stops and is done again later.
import { SECOND } from "../../../values/time.ts";
import { ReadingProcess, STARTING_MEMORY } from "./process.ts";

/** Large files may take all but one, so that they never keep a small upload or a document waiting. */
const AT_ONCE = 3;
const KEPT_FOR = 30 * SECOND;
/** The part of each process's memory that is the program's code, which the system holds only once. */
const SHARED_MEMORY = 40 * 1024 * 1024;

/** The process was stopped to leave the memory to readings that began earlier. */
export class CrowdedOut extends Error {}

export interface Borrower {
  /** Of those that wait, the smallest upload goes first. */
  size: number;
  isLarge: boolean;
  signal: AbortSignal;
  /** When its reading first began. The earliest is never crowded out, so each gets to its end. */
  since: number;
  wasCrowdedOut?: boolean;
}

const busy = new Map<ReadingProcess, Borrower>();
const waiting = new Map<Borrower, () => void>();
let idle: { process: ReadingProcess; timer: NodeJS.Timeout } | undefined;

const memoryOf = (processes: { memory: number }[]) =>
  processes.reduce((sum, { memory }) => sum + memory - SHARED_MEMORY, SHARED_MEMORY);

function hasRoomFor({ isLarge, since, wasCrowdedOut }: Borrower, maxMemory: number): boolean {
  const others = [...busy.values()];
  if (others.length >= AT_ONCE) return false;
  if (isLarge && others.filter((other) => other.isLarge).length >= AT_ONCE - 1) return false;
  if (wasCrowdedOut) return others.every((other) => other.since > since);
  return memoryOf([...busy.keys(), { memory: STARTING_MEMORY }]) <= maxMemory;
}

function keepWithin(maxMemory: number): void {
  if (idle && memoryOf([...busy.keys(), idle.process]) > maxMemory) takeIdle()?.stop();
  const running = [...busy].filter(([process]) => !process.isStopped);
  if (running.length < 2 || memoryOf(running.map(([process]) => process)) <= maxMemory) return;
  const [process, borrower] = running.reduce((last, one) => (one[1].since > last[1].since ? one : last));
  borrower.wasCrowdedOut = true;
  process.stop(new CrowdedOut());
}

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
  while (!hasRoomFor(borrower, maxMemory) && !borrower.signal.aborted) await untilOneIsReturned(borrower);
  borrower.signal.throwIfAborted();
  const kept = takeIdle();
  const fits = kept?.isReusable && kept.maxMemory === maxMemory;
  if (!fits) kept?.stop();
  const process = fits ? kept : new ReadingProcess(maxMemory, () => keepWithin(maxMemory));
  busy.set(process, borrower);
  return process;
}

export function returnProcess(process: ReadingProcess): void {
  busy.delete(process);
  if (idle || !process.isReusable) process.stop();
  else idle = { process, timer: setTimeout(() => takeIdle()?.stop(), KEPT_FOR).unref() };
  for (const [, wake] of [...waiting].sort(([one], [other]) => one.size - other.size)) wake();
}
