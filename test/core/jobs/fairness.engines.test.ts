// No job keeps another from running, however large, slow or broken it is.

import { expect, test } from "vitest";
import { asSoonAs, range, record, until } from "../../support/helpers.ts";
import { beginImport, breakItem, endOfImport, firstChunk, readImport, restartAfterKill } from "../../support/jobs.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { isFullRun } from "../../support/run/full-run.ts";
import { engine, newServer, preload, tuned } from "../../support/server.ts";

const server = await (
  await newServer({
    ...tuned({ chunkSize: 5, retryUnit: 1 }),
    NODE_OPTIONS: preload("die-at-value"),
    DIE_AT: "fatal.example",
  })
).start();
await server.set("feedsAllowPrivate", true);

const hosts = (word, count) => range(count).map((index) => `${word}-${index}.example`);
/** It takes 2,000 turns, so it is still running when a few dozen turns have passed. */
const LARGE = hosts("large", 10_000);
const imported = async (user, ...lines) => endOfImport(user, await beginImport(user, lines));

test("an import, a batch and an undo pass a large import, and cancelling takes back only what that wrote", async () => {
  const [team, neighbour] = [await server.org(), await server.org()];
  const mistake = await imported(team, "our-own-site.example");
  const large = await beginImport(team, LARGE);
  await asSoonAs("its first chunk", async () => (await team.count()) > 1);

  await imported(team, "urgent.example", LARGE[0]);
  await team.batch([record("batched.example")]);
  await team.client.intake.undo(mistake.id);
  await imported(neighbour, "elsewhere.example");
  expect((await readImport(team, large)).status).toBe("running");

  await (await server.user(team.owner, "reader")).refused(401, "POST", `/v2/imports/${large}/cancel`);
  await neighbour.refused(404, "POST", `/v2/imports/${large}/cancel`);
  const cancelled = await server.cli("cancel", large, "--owner", team.owner);
  expect(cancelled).toMatchObject({ status: "cancelled", undo: { deleted: cancelled.created - 1, kept: 1 } });
  expect(await team.summaries()).toEqual(["batched.example", LARGE[0], "urgent.example"]);
  expect(await team.client.intake.cancel(large)).toEqual(cancelled);
  expect(await server.sql(`select id from blob where job_id = ${large}`)).toEqual([]);
});

test("a queued import can be cancelled, a running one undone, and one that has ended only undone", async () => {
  const team = await server.org();
  // Imports that overrule wait for each other.
  const running = await beginImport(team, LARGE, "?overrule=true");
  const queued = await beginImport(team, ["waiting.example"], "?overrule=true");
  await firstChunk(team);
  expect((await readImport(team, queued)).status).toBe("queued");
  expect(await team.client.intake.cancel(queued)).toMatchObject({ status: "cancelled", created: 0 });
  expect(await team.client.intake.undo(running)).toMatchObject({ status: "undone" });
  expect(await team.count()).toBe(0);

  const { id } = await imported(team, "done.example");
  expect(await team.refused(400, "POST", `/v2/imports/${id}/cancel`)).toMatch(/ended already.*undo it/);
  expect(await team.count()).toBe(1);
});

test("a small batch does not pass an earlier one of its owner", async () => {
  const team = await server.org();
  const records = hosts("first", 200).map((name) => record(name, { confidence: 10 }));
  const first = await team.client.submitBatch(records);
  await team.batch([record("first-199.example", { confidence: 90 })]);
  await team.client.finishBatch(first);
  expect((await team.get("/v2/indicators/hosts/first-199.example")).host.confidence).toBe(90);
});

/** A feed that begins its answer, and ends it only when the test says so. */
async function stallingFeed() {
  const [feed, answers] = [await serveFeed(), []];
  feed.handle = (_, response) => answers.push(response) && response.write("slow.example\n");
  return Object.assign(feed, { answers });
}

test("downloads that never end hold up no feed and no import", async () => {
  const [slow, other, stalling] = [await server.org(), await server.org(), await stallingFeed()];
  for (const name of hosts("feed", 8)) {
    await slow.post("/v2/feeds", { name, url: stalling.url });
    await slow.post(`/v2/feeds/${name}/runs`);
  }
  await until("all the downloads", () => stalling.answers.length === 8);
  const { url } = await serveFeed("good.example");
  for (const team of [slow, other]) {
    await team.post("/v2/feeds", { name: "good", url });
    await team.client.intake.runFeed("good");
    await imported(team, "urgent.example");
    expect(await team.summaries()).toEqual(["good.example", "urgent.example"]);
  }
  expect(stalling.answers.filter(({ destroyed }) => destroyed)).toEqual([]);
});

test("a feed's values outlast their expiry while its run is late, and end once that run has failed", async () => {
  const [team, feed] = [await server.org(), await stallingFeed()];
  const { handle } = feed;
  await team.post("/v2/feeds", { name: "late", url: feed.url, every: "1h", expires: "1h" });
  Object.assign(feed, { handle: undefined, body: "fed.example" });
  await team.client.intake.runFeed("late");
  await imported(team, "imported.example");
  feed.handle = handle;

  // In place of a few hours: the run came due, and then both claims did.
  const [{ id }] = await server.sql("select owner_id as id from feed where name = 'late'");
  await server.sql("update feed set next_run_at = 1000 where name = 'late'");
  await server.sql(
    `update claim set expires_at = 2000, due_at = 2000 where item_id in (select id from item where owner_id = ${id})`,
  );
  await asSoonAs("the import's value to expire", async () => (await team.count()) < 2);
  await asSoonAs("the run to begin", () => feed.answers.length);
  // Any write derives the item again.
  await team.post("/v2/indicators/hosts/fed.example/tags/seen");
  expect(await team.summaries()).toEqual(["fed.example"]);

  feed.answers[0].destroy();
  await until("the feed's value to expire", async () => (await team.count()) === 0);
});

test("a job that keeps failing at one place ends with its reason, and the next of its lane runs", async () => {
  const [team, mend] = [await server.org(), await breakItem(server, "insert", "broken.example")];
  const failing = await beginImport(team, [...hosts("before", 5), "broken.example"], "?overrule=true");
  const next = await beginImport(team, ["next.example"], "?overrule=true");
  expect(await endOfImport(team, next)).toMatchObject({ status: "completed" });
  expect(await readImport(team, failing)).toMatchObject({
    status: "failed",
    created: 5,
    failure: expect.stringMatching(/failed 5 times.*a broken item/),
  });
  await mend();
  await team.client.intake.undo(failing);
  expect(await team.summaries()).toEqual(["next.example"]);
});

test.runIf(isFullRun)(
  "a job that keeps killing the server ends with its reason, and the next of its lane runs",
  async () => {
    const team = await server.org();
    // A job that no node can run holds the lane, so that both batches are in before the first death.
    const { batchId: holder } = await team.post("/v2/batch", { owner: team.owner });
    await server.sql(`update job set kind = 'unknown', state = 'queued' where id = ${holder}`);
    const fatal = await team.client.submitBatch([...hosts("before", 5), "fatal.example"].map((name) => record(name)));
    const next = await team.client.submitBatch([record("next.example")]);
    await server.sql(`delete from job where id = ${holder}`);
    const stateOf = async (id) => (await server.sql(`select state from job where id = ${id}`))[0].state;
    let deaths = 0;
    for (; ; deaths++) {
      await until("a death or the end", async () => !server.isRunning || (await stateOf(next)) === "completed");
      if (server.isRunning || deaths > 5) break;
      // Spares the test the wait for the dead process's leases to run out.
      await restartAfterKill(server).catch(() => "It may die before it listens.");
    }
    expect([deaths, await team.count()]).toEqual([5, 6]);
    expect(JSON.stringify(await team.client.finishBatch(fatal))).toMatch(/server died 5 times/);
    expect(await server.cli("doctor")).toMatchObject({ ok: true });
  },
);

test.runIf(engine === "sqlite")("chunks share a commit in a large owner, and a poll by date waits for it", async () => {
  const team = await server.org();
  await imported(team, ...hosts("stored", 500));
  const job = await beginImport(team, hosts("shared", 200));
  await endOfImport(team, job);
  const commits = await server.sql(`select item_count from audit where detail = 'import ${job}' and item_count > 0`);
  expect(commits.reduce((sum, { item_count }) => sum + item_count, 0)).toBe(200);
  expect(Math.max(...commits.map(({ item_count }) => item_count))).toBeGreaterThan(5);

  // Of what is dated before a poll, only a single chunk may show after it.
  const large = await beginImport(team, LARGE);
  const polls = [];
  for (const _ of range(20)) {
    const at = Date.now();
    polls.push([at, (await team.get("/v2/indicators?modifiedSince=2000-01-01&resultLimit=1")).resultCount]);
    await readImport(team, large);
  }
  await endOfImport(team, large);
  for (const [at, seen] of polls) {
    const [{ dated }] = await server.sql(`select count(*) as dated from item where last_modified < ${at}
      and kind = 'indicator' and owner_id = (select owner_id from job where id = ${large})`);
    expect(dated - seen).toBeLessThanOrEqual(5);
  }
});
