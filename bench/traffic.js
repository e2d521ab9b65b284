// Measures the room that remembered values take, and how much they slow ingest. Exits with 1 if a target is missed.
// Usage: node bench/traffic.js [VALUES] [INDICATORS]. It uses SQLite, or PostgreSQL if THREATKEEP_DATABASE_URL is set.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "better-sqlite3";
import pg from "pg";
import { TrafficSum } from "../dist/client/index.js";
import { range, valueAt } from "./data.js";
import { startServer } from "./server.js";

const [VALUES = 10_000_000, INDICATORS = 250_000] = process.argv.slice(2).map(Number);
const [MOST_BYTES, MOST_SLOWDOWN, ROUNDS] = [100, 0.1, 4];
const DAY = 86_400_000;

/** Two names for each address, in no order. */
function contactedAt(n) {
  const digest = createHash("md5").update(`contact ${n}`).digest();
  if (n % 3 === 0) return [32 + (digest[0] % 64), ...digest.subarray(1, 4)].join(".");
  return `${["www", "cdn", "api-2"][n % 7] ?? digest.toString("hex", 8, 11)}.${digest.toString("hex", 0, 6)}.com`;
}

/** As in real traffic, most values have one client, one in ten has five, and one in a thousand has 400. */
const clientCountAt = (n) => (n % 1000 === 0 ? 400 : n % 10 === 0 ? 5 : 1);

async function fill(client, owner) {
  const now = Date.now();
  for (let [n, sum] = [0, new TrafficSum()]; n < VALUES; n++) {
    const value = contactedAt(n);
    for (const one of range(clientCountAt(n), n * 31).map((at) => (at * 7) % 5000)) {
      sum.add(value, now - ((n * 7919 + one * 104_729_000) % (80 * DAY)), `10.1.${one >> 8}.${one & 255}`);
    }
    if (!sum.isFull && n < VALUES - 1) continue;
    await client.traffic.add(sum, {}, owner);
    sum = new TrafficSum();
  }
}

/** One number from the server's database, by the query for its engine. */
async function ask({ data }, queries) {
  const url = process.env.THREATKEEP_DATABASE_URL;
  if (!url) {
    const db = new Database(join(data, "threatkeep.db"), { readonly: true });
    const answer = db
      .prepare(queries.sqlite ?? queries)
      .pluck()
      .get();
    db.close();
    return answer;
  }
  const db = new pg.Client(url);
  await db.connect();
  const { rows } = await db.query({ text: queries.postgres ?? queries, rowMode: "array" }).finally(() => db.end());
  return Number(rows[0][0]);
}

const bytesOfMemory = (server) =>
  ask(server, {
    sqlite: "select sum(pgsize) from dbstat where name like '%traffic_page%'",
    postgres: "select pg_total_relation_size('traffic_page')",
  });

const UNCHECKED = `select (select count(*) from traffic_news) +
  (select count(*) from arrival_cursor join owner on owner.id = owner_id where last_write > stamp)`;

async function untilChecked(server) {
  while ((await ask(server, UNCHECKED)) > 0) await sleep(250);
}

async function seconds(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function measure(server) {
  const { client } = server;
  const [withMemory, without] = ["With a memory", "Without one"];
  for (const name of [withMemory, without])
    await client.data("POST", "/v2/admin/owners", { body: { name, type: "Organization" } });
  const filling = await seconds(() => fill(client, withMemory));
  await untilChecked(server);
  const bytes = (await bytesOfMemory(server)) / VALUES;

  // The two owners take turns, so that both meet a database of about the same size.
  const [ingest, checks] = [{ [withMemory]: [], [without]: [] }, []];
  const cpu = { [withMemory]: [], [without]: [] };
  // The first import of a server is slow, so it is not measured.
  await client.intake.import(range(INDICATORS).map(valueAt).join("\n"));
  for (const round of range(ROUNDS)) {
    const text = [contactedAt(round + 1), ...range(INDICATORS, round * INDICATORS).map(valueAt)].join("\n");
    for (const owner of round % 2 ? [withMemory, without] : [without, withMemory]) {
      await sleep(1000);
      const before = server.cpuSeconds();
      ingest[owner].push(await seconds(() => client.intake.import(text, { owner })));
      cpu[owner].push(server.cpuSeconds() - before);
      const waited = await seconds(() => untilChecked(server));
      if (owner === withMemory) checks.push(waited);
    }
  }
  const { resultCount } = await client.data("GET", "/v2/alerts", { query: { owner: withMemory, kind: "retroHit" } });
  assert.equal(resultCount, ROUNDS, "Each import must raise one alert.");

  const slowdown = mean(ingest[withMemory]) / mean(ingest[without]) - 1;
  const row = (what, figure, target) => ({ what, figure: Number(figure.toFixed(1)), ...(target && { target }) });
  console.table([
    row(`Remembering ${VALUES} values, s`, filling),
    row("Bytes for each value", bytes, MOST_BYTES),
    row(`Importing ${INDICATORS} indicators without a memory, s`, mean(ingest[without])),
    row("The same with the memory, s", mean(ingest[withMemory])),
    row("Slowdown, %", 100 * slowdown, 100 * MOST_SLOWDOWN),
    row("The same in the server's CPU time, %", 100 * (mean(cpu[withMemory]) / mean(cpu[without]) - 1)),
    row("From the end of an import to the end of its check, s", mean(checks), 60),
    row("The server's peak memory, MiB", server.peakMebibytes() ?? 0),
  ]);
  if (bytes >= MOST_BYTES || slowdown > MOST_SLOWDOWN || mean(checks) > 60) process.exitCode = 1;
}

const scratch = mkdtempSync(join(tmpdir(), "threatkeep-bench-"));
const server = await startServer(scratch);
try {
  await measure(server);
} finally {
  await server.stop();
  rmSync(scratch, { recursive: true });
}
