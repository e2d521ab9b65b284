// The reading processes of a node. One is kept for a while after its work, since a preview is followed by its import.
import { SECOND } from "../../../values/time.ts";
import { ReadingProcess } from "./process.ts";

const AT_ONCE = 2;
const KEPT_FOR = 30 * SECOND;

let busy = 0;
let idle: { process: ReadingProcess; timer: NodeJS.Timeout } | undefined;
const waiting = new Set<() => void>();

function untilOneIsReturned(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = () => {
      waiting.delete(wake);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    waiting.add(wake);
    signal.addEventListener("abort", wake);
  });
}

function takeIdle(): ReadingProcess | undefined {
  const taken = idle;
  clearTimeout(taken?.timer);
  idle = undefined;
  return taken?.process;
}

export async function borrowProcess(maxMemory: number, signal: AbortSignal): Promise<ReadingProcess> {
  while (busy >= AT_ONCE && !signal.aborted) await untilOneIsReturned(signal);
  signal.throwIfAborted();
  const kept = takeIdle();
  const fits = kept?.isReusable && kept.maxMemory === maxMemory;
  if (!fits) kept?.stop();
  const process = fits ? kept : new ReadingProcess(maxMemory);
  busy++;
  return process;
}

export function returnProcess(process: ReadingProcess): void {
  busy--;
  if (idle || !process.isReusable) process.stop();
  else idle = { process, timer: setTimeout(() => takeIdle()?.stop(), KEPT_FOR).unref() };
  for (const wake of [...waiting]) wake();
}
