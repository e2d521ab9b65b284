// npm run bench:memory [-- WORD]: the peak memory under each of several loads, and how long a light request then takes.
// With a word, only the loads whose names hold it are run. It needs Linux.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { batchFile, JOB_SIZE, range } from "./data.js";
import { LOADS, prepare } from "./loads.js";
import { startServer } from "./server.js";
import { ingest, seconds } from "./work.js";

const [STORED, BOUND] = [100_000, 512];

/** Runs a load on a server that has just started, so that no earlier load has left anything in its memory. */
async function measure(scratch, load, prepared) {
  const server = await startServer(scratch);
  let [isDone, together, slowest] = [false, 0, 0];
  async function repeat(pause, task) {
    for (; !isDone; await sleep(pause)) await task();
  }
  const watchers = [
    repeat(20, () => {
      together = Math.max(together, server.mebibytesWithReaders());
    }),
    repeat(100, async () => {
      slowest = Math.max(slowest, await seconds(() => server.client.request("GET", "/v2/indicators?resultLimit=1")));
    }),
  ];
  try {
    const outcome = await load(server.client, prepared);
    return { peak: server.peakMebibytes(), together, slowest, outcome };
  } finally {
    isDone = true;
    await Promise.allSettled(watchers);
    await server.stop();
  }
}

const row = (name, ...cells) => console.log(name.padEnd(44), ...cells.map((cell) => String(cell).padStart(13)));

const scratch = mkdtempSync(join(tmpdir(), "threatkeep-bench-"));
const over = [];
try {
  const server = await startServer(scratch);
  await ingest(server.client, range(STORED / JOB_SIZE).map(batchFile));
  const prepared = await prepare(server.client, STORED).finally(server.stop);
  row("Load", "Server, MiB", "With readers", "Slowest light", "Outcome");
  for (const [name, load] of Object.entries(LOADS).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
    const { peak, together, slowest, outcome } = await measure(scratch, load, prepared);
    row(name, Math.round(peak), Math.round(together), `${slowest.toFixed(2)} s`, outcome);
    if (peak > BOUND) over.push(name);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log(over.length > 0 ? `\nOver ${BOUND} MiB: ${over.join("; ")}.` : `\nThe server stayed within ${BOUND} MiB.`);
process.exit(over.length > 0 ? 1 : 0);
