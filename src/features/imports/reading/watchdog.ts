// A thread of the reading process, which ends that process when it has too much memory or has lost its server.
// It also tells the server how much it has. V8's limit leaves out buffers, and the reading thread may be too busy to look.
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

const [maxMemory, server] = [workerData as number, process.ppid];

/** The pipe that follows the three standard ones and the channel for messages. */
const REPORTS = 4;
const WORTH_TELLING = 2 * 1024 * 1024;

let told = 0;

setInterval(() => {
  const memory = process.memoryUsage.rss();
  if (memory > maxMemory || process.ppid !== server) process.kill(process.pid, "SIGKILL");
  if (Math.abs(memory - told) < WORTH_TELLING) return;
  told = memory;
  writeSync(REPORTS, `${memory}\n`);
}, 50);
