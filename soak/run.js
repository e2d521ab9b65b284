// npm run soak: kills the server again and again under mixed work, and checks that nothing acknowledged is lost or
// doubled. See docs/soak.md.
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import pg from "pg";
import { compare } from "./compare.js";
import { batcher, feeder, importer } from "./jobs.js";
import { Nodes } from "./nodes.js";
import { Owner } from "./owner.js";
import { Random } from "./random.js";
import { reader, readersOf } from "./readers.js";
import { newActor, runRound } from "./rounds.js";
import { writer } from "./writer.js";

const KILLS_IN_A_ROUND = 25;
/** How long the last round may take to end and be compared, once the time is up. */
const GRACE_MINUTES = 10;

/** By owner, each actor's name, kind and longest pause. The second owner makes the jobs take turns. */
const CAST = {
  blue: [
    ["ann", writer, 200],
    ["bob", writer, 200],
    ["vendor", importer, 200],
    ["partner", importer, 200],
    ["tracker", feeder, 400],
    ["script", batcher, 400],
    ["siem", reader, 600],
  ],
  red: [
    ["cat", writer, 400],
    ["advisory", importer, 800],
  ],
};

function readOptions() {
  const defaults = { seed: randomInt(1e9), kills: 50, minutes: 30 };
  const options = Object.fromEntries([...Object.keys(defaults), "postgres"].map((name) => [name, { type: "string" }]));
  const { postgres, ...numbers } = parseArgs({ options }).values;
  for (const [name, text] of Object.entries(numbers)) {
    if (!/^[1-9]\d*$/.test(text) || (name === "minutes" && text > 10_000))
      throw new Error(`--${name} must be a whole number from 1${name === "minutes" ? " to 10,000" : ""}.`);
    numbers[name] = Number(text);
  }
  return { ...defaults, ...numbers, postgres };
}

async function startFeedHost() {
  const feeds = new Map();
  const server = createServer((request, response) => response.end(feeds.get(request.url)?.()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    serve(name, content) {
      feeds.set(`/${name}`, content);
      return `http://127.0.0.1:${server.address().port}/${name}`;
    },
  };
}

async function inCluster(url, statement) {
  const client = new pg.Client(url);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

const counts = {};
function tally(name, more = 1) {
  counts[name] = (counts[name] ?? 0) + more;
  return counts[name];
}

async function setUp(nodes, seed) {
  for (const node of nodes.all) await node.start();
  await nodes.insist((admin) => admin.data("PUT", "/v2/admin/settings/feedsAllowPrivate", { body: { value: true } }));
  const [feedHost, owners, actors] = [await startFeedHost(), [], []];
  for (const [ownerName, cast] of Object.entries(CAST)) {
    const owner = new Owner(ownerName, nodes, tally);
    await owner.setUp();
    owners.push(Object.assign(owner, { readers: readersOf(owner) }));
    for (const [name, kind, pause] of cast) {
      const random = new Random(seed, name);
      actors.push(newActor(`The ${kind.name} "${name}"`, random, pause, await kind(owner, random, name, feedHost)));
    }
  }
  return { owners, actors };
}

async function soak(nodes, { seed, kills, minutes }) {
  const { owners, actors } = await setUp(nodes, seed);
  const random = new Random(seed, "killer");
  const hasReached = (goal) => tally("kills", 0) >= goal || performance.now() > minutes * 60_000;
  do {
    const goal = Math.min(kills, tally("kills", 0) + KILLS_IN_A_ROUND);
    await runRound({ nodes, actors, random, tally, isDone: () => hasReached(goal) });
    const problems = await compare(nodes, owners);
    if (problems.length > 0) throw new Error([`${problems.length} problems:`, ...problems.slice(0, 20)].join("\n"));
    console.log(`${counts.kills} kills in ${Math.round(performance.now() / 1000)} s: the store matches the model.`);
  } while (!hasReached(kills));
}

const options = readOptions();
const { postgres, seed, kills, minutes } = options;
const folder = mkdtempSync(join(tmpdir(), "threatkeep-soak-"));
const database = basename(folder).toLowerCase().replaceAll("-", "_");
if (postgres) await inCluster(postgres, `create database ${database}`);
console.log(`Seed ${seed}, on ${postgres ? "two PostgreSQL nodes" : "SQLite"}: ${kills} kills or ${minutes} minutes.`);

let nodes;
const failure = await new Promise((end) => {
  nodes = new Nodes(folder, postgres && Object.assign(new URL(postgres), { pathname: database }).href, end);
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => end(new Error("It was interrupted.")));
  process.on("uncaughtException", end);
  setTimeout(() => end(new Error("It did not end in time.")), (minutes + GRACE_MINUTES) * 60_000);
  soak(nodes, options).then(() => end(), end);
});
await nodes.close();
console.table(Object.fromEntries(Object.entries(counts).sort()));
if (failure) {
  console.error(`FAILED with seed ${seed}. ${failure.stack}`);
  console.error(`The logs and data are kept in ${folder}${postgres ? `, and in the database ${database}` : ""}.`);
} else {
  if (postgres) await inCluster(postgres, `drop database ${database} with (force)`);
  rmSync(folder, { recursive: true });
  console.log(`Passed: nothing was lost or doubled in ${counts.kills} kills.`);
}
process.exit(failure ? 1 : 0);
