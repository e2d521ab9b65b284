// npm run bench [-- INDICATORS]. With THREATKEEP_DATABASE_URL naming an empty database, it measures PostgreSQL.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "../dist/client/index.js";
import { batchFile, JOB_SIZE, range } from "./data.js";
import { loadBareSqlite, startBareHttps } from "./floors.js";
import { measureHunt } from "./hunt.js";
import { measureMisp } from "./misp.js";
import { startServer } from "./server.js";
import * as work from "./work.js";

const { seconds, medianSeconds, percentile } = work;
const jobs = Math.round(Number(process.argv[2] ?? 1_000_000) / JOB_SIZE);
if (!(jobs >= 2)) throw new Error(`Give a number of indicators, ${2 * JOB_SIZE} or more.`);
const size = jobs * JOB_SIZE;
const isSqlite = !process.env.THREATKEEP_DATABASE_URL;

const round = (value) => (value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3));
const short = [];

/** A target is `[ratio, what it is a ratio of, ">=" or "<=", bound]`. The targets are SQLite's. */
function report(what, value, unit, [ratio, of, sign, bound] = []) {
  const holds = !sign || (sign === ">=" ? ratio >= bound : ratio <= bound);
  if (!holds) short.push(what);
  const target = sign ? `${round(ratio)} ${of} (target ${sign} ${bound})${holds ? "" : "  SHORT"}` : "";
  console.log(`${what.padEnd(30)} ${round(value).padStart(9)} ${unit.padEnd(9)} ${target}`.trimEnd());
}

async function measureLoading(server, scratch) {
  const { client } = server;
  const files = range(jobs).map(batchFile);
  const bare = size / (await seconds(() => loadBareSqlite(join(scratch, "bare.db"), files)));
  report("Bare SQLite ingest", bare, "a second");

  const taxii = await work.taxiiReader(client);
  const pages = async () => [await work.firstPagesSeconds(client), await medianSeconds(taxii.firstPage)];
  let elapsed = await seconds(() => work.ingest(client, files.splice(0, Math.ceil(jobs / 10))));
  const small = await pages();
  elapsed += await seconds(() => work.ingest(client, files));
  const rate = size / elapsed;
  report("Batch ingest", rate, "a second", [rate / bare, "of bare SQLite", ">=", 0.6]);
  const perIndicator = server.diskBytes() / size;
  if (isSqlite) report("Disk", perIndicator, "bytes", [perIndicator, "an indicator", "<=", 700]);
  for (const [index, time] of (await pages()).entries()) {
    report(["Four first pages, with counts", "A TAXII 2.1 page"][index], time * 1000, "ms", [
      time / small[index],
      "of the time at a tenth",
      "<=",
      2,
    ]);
  }
  return { bare, rate, taxii };
}

async function measureLookups({ client, data }, scratch, ingestRate) {
  const floor = await startBareHttps({
    ...client.credentials,
    path: join(scratch, "bare.db"),
    pemFile: join(data, "tls.pem"),
  });
  const clients = [client, new Client({ ...client.credentials, url: floor.url })];
  const rates = [[], []];
  // In turns, so that a busy moment on the machine falls on both.
  for (const turn of range(10))
    rates[turn % 2].push((await work.lookUpDuring(clients[turn % 2], size, 8, sleep(1500))).length / 1.5);
  floor.stop();
  const [signed, bare] = rates.map((some) => percentile(some, 0.5));
  report("Bare HTTPS lookups", bare, "a second");
  report("Signed lookups", signed, "a second", [signed / bare, "of bare HTTPS", ">=", 0.7]);

  const bulk = 10_000 / (await medianSeconds(work.bulkLookup(client, size)));
  report("Bulk lookup", bulk, "a second", [bulk / bare, "of bare HTTPS", ">=", 50]);
  const p99 = percentile(
    await work.lookUpDuring(client, size, 1, work.ingest(client, range(2, jobs).map(batchFile))),
    0.99,
  );
  report("Lookup p99 during a batch", p99 * 1000, "ms", [p99 / (2500 / ingestRate), "of a chunk's time", "<=", 0.25]);
}

async function measureReading({ client }, { bare, taxii }) {
  const stored = size + 2 * JOB_SIZE;
  async function rateOf(what, task, bound) {
    const rate = stored / (await seconds(task));
    report(what, rate, "a second", [rate / bare, "of bare ingest", ">=", bound]);
  }
  const csv = () => client.stream("GET", "/v2/indicators/bulk/csv?runNow=true");
  await rateOf("CSV report", async () => assert.equal(await work.countLines(await csv()), stored + 1), 10);
  await rateOf("Paging through everything", () => work.pageThrough(client, stored), 2);
  await rateOf("TAXII 2.1, everything", () => taxii.pullAll(stored), 0.4);
  await rateOf("TAXII 1.1, everything", () => taxii.pollAll(stored), 0.2);

  const { list } = await client.data("POST", "/v2/lists", { body: { name: "edge", types: ["Address", "Host"] } });
  let [etag, lines] = ["", 0];
  const fetchList = async () => {
    const answer = await work.unsigned(client, list.url);
    [etag, lines] = [answer.headers.etag, await work.countLines(answer)];
  };
  const building = await seconds(fetchList);
  await client.indicators("hosts").create({ hostName: "one-more.example" });
  const afterChange = await seconds(fetchList);
  // The built-in warning list keeps a few of the addresses off.
  assert.ok(lines > stored * 0.4);
  const listRate = lines / afterChange;
  report("A block list after one change", listRate, "a second", [listRate / bare, "of bare ingest", ">=", 20]);
  const again = async () =>
    assert.equal(
      (await work.unsigned(client, list.url, { headers: { "if-none-match": etag } })).resume().statusCode,
      304,
    );
  const unchanged = await medianSeconds(again);
  report("An unchanged block list", unchanged * 1000, "ms", [unchanged / building, "of its first fetch", "<=", 0.05]);
}

console.log(
  `${size.toLocaleString("en")} indicators on ${isSqlite ? "SQLite" : "PostgreSQL"}; Node.js ${process.version}; ${cpus().length} cores of ${cpus()[0].model}\n`,
);
const scratch = mkdtempSync(join(tmpdir(), "threatkeep-bench-"));
const server = await startServer(scratch);
try {
  const loaded = await measureLoading(server, scratch);
  await measureLookups(server, scratch, loaded.rate);
  await measureMisp(server.client, size, report);
  await measureReading(server, loaded);
  measureHunt(server, scratch, size, report);
  // The hunts blocked this thread, so the client must first notice that its idle connections were closed.
  await sleep(100);
  const lines = Math.min(size, 1_000_000);
  const importList = await work.listImporter(server.client, lines);
  const first = await seconds(async () => assert.equal((await importList()).created, lines));
  report("Import of a list", lines / first, "a second", [lines / first / loaded.bare, "of bare ingest", ">=", 0.9]);
  const again = await seconds(async () => assert.equal((await importList()).created, 0));
  report("The same import again", lines / again, "a second", [again / first, "of the first one's time", "<=", 1]);
  const peak = server.peakMebibytes();
  if (peak) report("Peak memory", peak, "MiB", [peak, "MiB", "<=", 512]);
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true, force: true });
}
console.log(short.length > 0 ? `\nShort of the target: ${short.join("; ")}.` : "\nEvery target is met.");
process.exit(short.length > 0 && isSqlite ? 1 : 0);
