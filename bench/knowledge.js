// Measures search over 100,000 reports, and profiles and lookups at a million indicators. Exits with 1 if a target is missed.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { range } from "./data.js";
import { startServer } from "./server.js";
import { medianSeconds } from "./work.js";

const [REPORTS, AT_ONCE, ACTORS] = [100_000, 2000, 200];
const [SEARCH_TARGET, PROFILE_TARGET] = [200, 500];

let seed = 1;
function random() {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed / 2_147_483_647;
}

/** As in real text, "w1" is in nearly every report and "w20000" in a few. */
const words = (count) =>
  range(count)
    .map(() => `w${Math.floor(30_000 ** random())}`)
    .join(" ");

async function addGroups(client, group) {
  const { batchId } = await client.data("POST", "/v2/batch", { body: { version: "V2" } });
  await client.request("POST", `/v2/batch/${batchId}`, { body: Buffer.from(JSON.stringify({ group })) });
  assert.equal((await client.finishBatch(batchId)).errorCount, 0);
}

const reportAt = (index) => ({
  type: "Report",
  xid: `report-${index}`,
  name: words(6),
  fileName: "report.pdf",
  attribute: [{ type: "Description", value: words(100) }],
  associatedGroupXid: [`actor-${index % ACTORS}`],
});

/** The first three actors have 1,000, 100,000 and 899,000 hosts. */
async function load(client) {
  const actors = range(ACTORS).map((index) => ({ type: "Adversary", xid: `actor-${index}`, name: `Actor ${index}` }));
  await addGroups(client, actors);
  for (const part of range(REPORTS / AT_ONCE)) {
    await addGroups(
      client,
      range(AT_ONCE).map((index) => reportAt(part * AT_ONCE + index)),
    );
  }
  for (const [actor, count] of [1000, 100_000, 899_000].entries()) {
    const { group } = await client.profile(`Actor ${actor}`);
    const hosts = range(count).map((index) => `h${index}.actor${actor}.example`);
    await client.intake.import(hosts.join("\n"), { group: group.id });
  }
  while ((await client.search("w1")).pendingCount) await sleep(1000);
}

async function measure(server) {
  const { client } = server;
  const hosts = range(10_000).map((index) => `h${index}.actor1.example`);
  const search = (query) => [
    `Search for ${query}`,
    SEARCH_TARGET,
    async () => (await client.search(query)).resultCount,
  ];
  const profile = (name) => [
    `Profile of ${name}`,
    PROFILE_TARGET,
    async () => (await client.profile(name)).indicatorCount,
  ];
  const lookup = (values) => [`Lookup`, undefined, async () => (await client.lookup(values)).length];
  const cases = [
    ...["w20000", "w100", "w30 w40", "w1", "w1 w2", '"w1 w2"', "w12*"].map(search),
    ...["Actor 0", "Actor 1", "Actor 2"].map(profile),
    ...[hosts.slice(0, 1), hosts].map(lookup),
  ];
  const rows = [];
  for (const [what, target, work] of cases) {
    const [count, before] = [await work(), server.cpuSeconds()];
    const ms = Math.round(1000 * (await medianSeconds(work, 5)));
    rows.push({ what, count, ms, cpuMs: Math.round((1000 * (server.cpuSeconds() - before)) / 5), target });
    if (ms > target) process.exitCode = 1;
  }
  console.table(rows);
}

// A folder that is named is kept, and is loaded only once.
const [kept] = process.argv.slice(2);
const scratch = kept ?? mkdtempSync(join(tmpdir(), "threatkeep-bench-"));
const server = await startServer(scratch);
try {
  if ((await server.client.indicators().count()) === 0) await load(server.client);
  await measure(server);
} finally {
  await server.stop();
  if (!kept) rmSync(scratch, { recursive: true });
}
