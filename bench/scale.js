// npm run bench:scale [-- MILLIONS]. Loads a million indicators at a time, to show what grows with the store.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { batchFile, JOB_SIZE, range } from "./data.js";
import { startServer } from "./server.js";
import { countLines, firstPagesSeconds, ingest, lookUpDuring, percentile, seconds } from "./work.js";

const MILLION = 1_000_000;
const JOBS = MILLION / JOB_SIZE;
const millions = Number(process.argv[2] ?? 10);

const scratch = mkdtempSync(join(tmpdir(), "threatkeep-bench-"));
const server = await startServer(scratch);
const { client } = server;
const steps = [];
try {
  for (const step of range(millions, 1)) {
    const files = range(JOBS, (step - 1) * JOBS).map(batchFile);
    const perSecond = Math.round(MILLION / (await seconds(() => ingest(client, files))));
    const lookupMs = percentile(await lookUpDuring(client, step * MILLION, 1, sleep(3000)), 0.5) * 1000;
    const firstPagesMs = (await firstPagesSeconds(client)) * 1000;
    const [peakMiB, bytesEach] = [server.peakMebibytes(), server.diskBytes() / step / MILLION];
    steps.push({ millions: step, perSecond, lookupMs, firstPagesMs, peakMiB, bytesEach });
    console.log(JSON.stringify(steps.at(-1), (_key, value) => (value?.toFixed ? Number(value.toFixed(2)) : value)));
  }
  assert.equal(
    await countLines(await client.stream("GET", "/v2/indicators/bulk/csv?runNow=true")),
    millions * MILLION + 1,
  );
  const [first, last] = [steps[0], steps.at(-1)];
  const checks = [
    ["The last million's ingest rate, over the first's", last.perSecond / first.perSecond, (ratio) => ratio > 0.7],
    ["A lookup's time, over that at one million", last.lookupMs / first.lookupMs, (ratio) => ratio <= 2],
    ["Peak MiB, after a CSV report of everything", server.peakMebibytes() ?? 0, (peak) => peak <= 512],
  ];
  for (const [what, value, holds] of checks)
    console.log(`${what}: ${value.toFixed(2)}${holds(value) ? "" : "  SHORT"}`);
  process.exitCode = checks.every(([, value, holds]) => holds(value)) ? 0 : 1;
} finally {
  client.close();
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
