// npm run bench:memory [-- PATTERN]: the peak memory and the CPU time of several loads, and how long a light request
// then takes. With a pattern, only the loads whose names match it are run. It needs Linux.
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
    repeat(250, async () => {
      slowest = Math.max(slowest, await seconds(() => server.client.request("GET", "/v2/indicators?resultLimit=1")));
    }),
  ];
  try {
    const before = server.cpuSecondsWithReaders();
    const outcome = await load(server.client, prepared).catch((error) => `FAILED: ${error.message}`);
    return { peak: server.peakMebibytes(), together, cpu: server.cpuSecondsWithReaders() - before, slowest, outcome };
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
  row("Load", "Server, MiB", "With readers", "CPU", "Slowest light", "Outcome");
  for (const [name, load] of Object.entries(LOADS).filter(([name]) => name.match(process.argv[2]))) {
    const { peak, together, cpu, slowest, outcome } = await measure(scratch, load, prepared);
    row(name, Math.round(peak), Math.round(together), `${cpu.toFixed(1)} s`, `${slowest.toFixed(2)} s`, outcome);
    if (Math.max(peak, together) > BOUND || outcome.startsWith("FAILED")) over.push(name);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
console.log(
  over.length > 0
    ? `\nFailed, or over ${BOUND} MiB: ${over.join("; ")}.`
    : `\nThe server and its readers stayed within ${BOUND} MiB.`,
);
process.exit(over.length > 0 ? 1 : 0);
