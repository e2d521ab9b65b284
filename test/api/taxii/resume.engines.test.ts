// Readers that resume from what they were last given, while writers run. On PostgreSQL they use two nodes.
import fc from "fast-check";
import { expect, test } from "vitest";
import { range, record, sleep } from "../../support/helpers.ts";
import { hoursAgo, TaxiiClient, titlesIn } from "../../support/peers/taxii.ts";
import { casesOf, isFullRun } from "../../support/run/full-run.ts";
import { engine, Server, sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const nodes = [
  server,
  engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : server,
];

/** Reads until the writers are done, and once more. */
async function whileWriting(writers, readers) {
  let writing = true;
  const done = Promise.all(writers).finally(() => {
    writing = false;
  });
  const follow = async (read) => {
    while (writing) await read().then(() => sleep(20));
    await read();
  };
  await Promise.all([done, ...readers.map(follow)]);
}

/** Each poll begins at the end that the last one reported, written as Python writes it. */
function poller(client, seen) {
  let begin = hoursAgo(1);
  return async () => {
    const parts = await client.pollAll({ begin, end: hoursAgo(-1) });
    begin = parts[0].one("Inclusive_End_Timestamp").text.replace("Z", "+00:00");
    seen.push(...parts.flatMap((part) => part.all("Indicator")));
  };
}

/** Follows `next` while there is more, and then resumes from the last date added. */
function pager(client, limit, seen) {
  let added_after = "";
  return async () => {
    for (const { body, headers } of await client.pages({ limit, added_after })) {
      added_after = headers["x-taxii-date-added-last"] ?? added_after;
      seen.push(...(body.objects ?? []));
    }
  };
}

test.runIf(isFullRun)("chained polls get each of 500 new hosts once, and a further poll is empty", async () => {
  const analyst = await server.org();
  const [names, seen] = [range(500).map((index) => `h${index}.bad.example`), []];
  const poll = poller(await TaxiiClient.add(nodes[1], analyst.owner), seen);
  const write = async () => {
    for (const name of names) await analyst.host(name);
  };
  await whileWriting([write()], [poll]);
  expect(titlesIn(seen)).toEqual(names);
  await poll();
  expect(seen).toHaveLength(500);
});

const step = fc.record({
  action: fc.constantFrom("create", "create", "batch", "rate", "pause", "delete"),
  pick: fc.nat(),
  confidence: fc.integer({ min: 1, max: 100 }),
});

/** Runs a script on hosts of the writer's own, and keeps in `truth` what each must end as. */
async function runScript(user, prefix, script, truth) {
  for (const [index, { action, pick, confidence }] of script.entries()) {
    const own = [...truth.keys()].filter((name) => name.startsWith(prefix));
    const name = own[pick % own.length];
    const path = `/v2/indicators/hosts/${name}`;
    if (action === "batch") {
      const names = range(1 + (pick % 40)).map((member) => `${prefix}${index}-${member}.example`);
      await user.batch(names.map((one) => record(one, { confidence })));
      for (const one of names) truth.set(one, { confidence, active: true });
    } else if (action === "create" || !name) {
      await user.host(`${prefix}${index}.example`, { confidence });
      truth.set(`${prefix}${index}.example`, { confidence, active: true });
    } else if (action === "delete") {
      await user.delete(path);
      truth.delete(name);
    } else {
      const change = action === "rate" ? { confidence } : { active: !truth.get(name).active };
      await user.put(path, change);
      truth.set(name, { ...truth.get(name), ...change });
    }
  }
}

const isRising = (times) => times.every((time, index) => index === 0 || time > times[index - 1]);

async function checkReadersKeepUp(scripts, limit) {
  const analyst = await server.org();
  const account = await server.user(analyst.owner, "reader", { kind: "taxii" });
  const [one, other] = nodes.map((node) => new TaxiiClient(node, account, analyst.owner));
  await Promise.all([one.collection(), other.collection()]);
  const [truth, polled, paged] = [new Map(), [], []];

  const writers = scripts.map((script, index) => runScript(analyst.at(nodes[index % 2]), `w${index}-`, script, truth));
  await whileWriting(writers, [poller(one, polled), pager(other, limit, paged)]);

  // Feed times that only rise mean that no change came twice.
  expect(isRising(polled.map(({ attributes }) => attributes.timestamp))).toBe(true);
  expect(isRising(paged.map(({ modified }) => modified))).toBe(true);

  const mirror = new Map();
  for (const { name, confidence, valid_until, revoked } of paged) {
    if (revoked) mirror.delete(name);
    else mirror.set(name, { confidence, active: !valid_until });
  }
  expect(mirror).toEqual(truth);

  const confidenceOf = (indicator) => Number(indicator.one("Confidence").one("Description").text);
  const lastPolled = new Map(polled.map((indicator) => [indicator.one("Title").text, confidenceOf(indicator)]));
  const missed = [...truth].filter(([name, { active, confidence }]) => active && lastPolled.get(name) !== confidence);
  expect(missed).toEqual([]);
}

test("whatever writers do at once, each reader gets every last change, and none twice", async () => {
  const scripts = fc.array(fc.array(step, { minLength: 15, maxLength: 25 }), { minLength: 3, maxLength: 5 });
  const property = fc.asyncProperty(scripts, fc.constantFrom(3, 20, 1000), checkReadersKeepUp);
  await fc.assert(property, { seed: 2026, numRuns: casesOf(5), endOnFailure: true });
});
