// The actors whose work is done by jobs. Each waits for its job, which must complete however often it is cut off.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { NO_ANSWER } from "./nodes.js";

/** Few enough that the sources overlap. */
const SHARED_HOSTS = 400;
const MOST_STANDING_IMPORTS = 8;

function someHosts(random, count, kept = []) {
  const hosts = new Set(kept);
  while (hosts.size < count) hosts.add(`shared-${random.between(1, SHARED_HOSTS)}.example`);
  return [...hosts];
}

const asList = (hosts) => `${hosts.join("\n")}\n`;

/** A chunk that was applied twice, or not at all, shows in the job's own counts. */
function requireWhole(what, job, hosts) {
  assert.equal(job.status, "completed", `${what} ended as ${job.status}: ${job.failure}`);
  const counted = job.created + job.updated + job.unchanged;
  assert.equal(counted, hosts.length, `${what} counted ${counted} of its ${hosts.length} values.`);
}

async function importOne(owner, random, name) {
  const [hosts, rating] = [someHosts(random, random.between(11, 40)), random.between(1, 5)];
  // A packed file is read in a process of its own.
  const body = random.oneIn(12) ? gzipSync(asList(hosts)) : Buffer.from(asList(hosts));
  const answer = await owner.write("POST", "/v2/imports", { body, query: { source: name, tag: name, rating } });
  const started =
    answer === NO_ANSWER
      ? (await owner.call("GET", "/v2/imports")).import.find(({ source }) => source === name)
      : answer.import;
  if (!started) return;
  const [path, entry] = [`/v2/imports/${started.id}`, { id: started.id, name, rating, hosts, isUndone: false }];
  owner.model.imports.push(entry);
  requireWhole(`Import ${started.id}`, await owner.waitFor("imports", path, "import"), hosts);
}

async function undoOne(owner, entry) {
  const path = `/v2/imports/${entry.id}`;
  const isAnswered = (await owner.write("POST", `${path}/undo`)) !== NO_ANSWER;
  if (!isAnswered) owner.tally("undos with no answer");
  const { status, undoFailure } = await owner.waitFor("undos", path, "import");
  entry.isUndone = isAnswered || status !== "completed" || undoFailure !== undefined;
  if (entry.isUndone) assert.equal(status, "undone", `The undo of ${entry.id} ended as ${status}: ${undoFailure}`);
}

export function importer(owner, random, name) {
  let count = 0;
  return () => {
    const standing = owner.model.imports.filter((entry) => entry.name.startsWith(`${name}-`) && !entry.isUndone);
    return standing.length > random.between(1, MOST_STANDING_IMPORTS)
      ? undoOne(owner, random.pick(standing))
      : importOne(owner, random, `${name}-${++count}`);
  };
}

export async function feeder(owner, random, name, feedHost) {
  const feed = { name, listed: [], everListed: new Set() };
  const url = feedHost.serve(`${owner.name}/${name}`, () => asList(feed.listed));
  await owner.call("POST", "/v2/feeds", { body: { name, url, every: "7d", tag: [name] } });
  owner.model.feeds.push(feed);
  return async () => {
    const kept = feed.listed.filter(() => !random.oneIn(3));
    feed.listed = someHosts(random, random.between(22, 36), kept);
    for (const host of feed.listed) feed.everListed.add(host);
    // A run whose answer was lost may be queued too. It comes first, and brings the same values.
    const { run } = await owner.call("POST", `/v2/feeds/${name}/runs`);
    const ended = await owner.waitFor("feed runs", `/v2/feeds/${name}/runs/${run.id}`, "run");
    requireWhole(`Run ${run.id} of ${name}`, ended, feed.listed);
  };
}

export function batcher(owner, random, name) {
  const { batched } = owner.model;
  let count = 0;
  return async () => {
    // The other half of the shared hosts can still turn inactive, or be deleted by an undo.
    const hosts = someHosts(random, random.between(24, 60)).filter((host) => /[02468]\./.test(host));
    const note = `${name}-${++count}`;
    const indicator = hosts.map((summary) => ({
      ...{ type: "Host", summary },
      attribute: [{ type: "Description", value: note }],
    }));
    const { batchId } = await owner.call("POST", "/v2/batch", { body: { attributeWriteType: "Append" } });
    const path = `/v2/batch/${batchId}`;
    const answer = await owner.write("POST", path, { body: Buffer.from(JSON.stringify({ indicator })) });
    const { status, successCount, errorCount } = await owner.waitFor("batch jobs", path, "batchStatus");
    if (answer === NO_ANSWER && status === "Created") return;
    const [ending, wanted] = [`${status}, ${successCount} stored, ${errorCount} errors`, hosts.length];
    assert.equal(ending, `Completed, ${wanted} stored, 0 errors`, `Batch ${batchId} of ${wanted} ended as ${ending}.`);
    for (const host of hosts) batched.set(host, [...(batched.get(host) ?? []), note]);
  };
}
