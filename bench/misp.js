// Searches through MISP's API, each beside the signed request that does the same work.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anyHost, range } from "./data.js";
import { lookUpDuring, medianSeconds, percentile, repeatDuring } from "./work.js";

async function mispReader(client) {
  const { url, caFile, owner } = client.credentials;
  const { key } = await client.users.add({ userName: "wazuh", organization: owner, role: "reader", kind: "misp" });
  const agent = new Agent({ keepAlive: true, ca: readFileSync(caFile) });
  const options = { agent, method: "POST", headers: { authorization: key, "content-type": "application/json" } };
  const post = (body) =>
    new Promise((resolve, reject) => {
      request(`${url}/attributes/restSearch`, options, resolve).on("error", reject).end(JSON.stringify(body));
    });
  return async (value) => JSON.parse(await text(await post({ value }))).response.Attribute;
}

export async function measureMisp(client, stored, report) {
  const search = await mispReader(client);
  const searchOne = async () => assert.equal((await search(anyHost(stored))).length, 1);
  const rates = [[], []];
  // In turns, so that a busy moment on the machine falls on both.
  for (const turn of range(10)) {
    const reads = turn % 2 ? lookUpDuring(client, stored, 8, sleep(1500)) : repeatDuring(searchOne, 8, sleep(1500));
    rates[turn % 2].push((await reads).length / 1.5);
  }
  const [misp, signed] = rates.map((some) => percentile(some, 0.5));
  report("MISP search by value", misp, "a second", [misp / signed, "of signed lookups", ">=", 0.7]);

  const held = new Set();
  while (held.size < 500) held.add(anyHost(stored));
  const values = [...held].flatMap((host, n) => [host, `mail.harmless-${n}.example`]);
  const times = [[], []];
  for (const _turn of range(5)) {
    times[0].push(await medianSeconds(async () => assert.equal((await search(values)).length, 500)));
    times[1].push(await medianSeconds(async () => assert.equal((await client.lookup(values)).length, 1000)));
  }
  const [searched, lookedUp] = times.map((some) => percentile(some, 0.5));
  report("MISP search for 1,000 values", searched * 1000, "ms", [lookedUp / searched, "of a lookup's rate", ">=", 1]);
}
