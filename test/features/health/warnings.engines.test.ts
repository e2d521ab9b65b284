import { expect, test } from "vitest";
import { DAY, HOUR } from "../../../src/values/time.ts";
import { pluck, until } from "../../support/helpers.ts";
import { serverWithClock } from "../../support/inside/stepping-clock.ts";
import { beginImport, breakItem, endOfImport } from "../../support/jobs.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { hoursAgo, TaxiiClient, titlesIn } from "../../support/peers/taxii.ts";
import { tuned } from "../../support/server.ts";

const TOKEN = "a-token-for-the-metrics-of-this-test";
const { server, setClock } = await serverWithClock({ ...tuned({ retryUnit: 1 }), THREATKEEP_METRICS_TOKEN: TOKEN });
await server.set("feedsAllowPrivate", true);

const healthz = async () => (await server.fetch("/healthz")).body;
const warned = (check, words = /./) =>
  until(`a warning of ${check}`, async () =>
    (await healthz()).warnings?.find((one) => one.check === check && words.test(one.message)),
  );
const allIsWell = () => until("no warning", async () => !(await healthz()).warnings);
const metrics = async () => (await server.fetch("/metrics", { headers: { authorization: `Bearer ${TOKEN}` } })).text;

test("a stale feed and an overdue job show everywhere, fail no status, and are named only to their owner", async () => {
  const [team, neighbour, feed] = [await server.org(), await server.org(), await serveFeed("fed.example")];
  await team.post("/v2/feeds", { name: "Vendor", url: feed.url, every: "1h" });
  await team.client.intake.runFeed("Vendor");
  const { id } = await endOfImport(team, await beginImport(team, ["a.example"]));
  expect([await healthz(), (await server.fetch("/healthz?strict")).status]).toEqual([{ status: "Success" }, 200]);

  // The feed was last fetched a day ago, and the job is one that no node can run.
  const [{ last_good }] = await server.sql("select last_good from feed");
  await server.sql(
    `update feed set last_good = '${JSON.stringify({ ...JSON.parse(last_good), at: Date.now() - DAY })}'`,
  );
  await server.sql(
    `update job set kind = 'stuck', state = 'queued', active_at = ${Date.now() - 3 * HOUR} where id = ${id}`,
  );
  await warned("overdueJobs");

  const open = await server.fetch("/healthz");
  expect([open.status, pluck(open.body.warnings, "check")]).toEqual([200, ["overdueJobs", "staleFeeds"]]);
  expect(open.text).not.toMatch(/Vendor|Blue Team/);
  expect((await server.fetch("/healthz?strict")).status).toBe(503);
  const figures = await metrics();
  for (const line of ["healthy 1", 'health_warnings{check="staleFeeds"} 1', 'health_warnings{check="clock"} 0'])
    expect(figures).toContain(`threatkeep_${line}`);
  expect((await team.client.health()).warnings.flatMap(({ examples }) => examples)).toEqual([
    `stuck ${id}: queued, with no progress for 3 hours`,
    '"Vendor": last fetched 24 hours ago',
  ]);
  expect((await team.get("/v2/feeds/Vendor")).feed.health).toBe("stale");
  expect(await neighbour.client.health()).toEqual({ warnings: [] });
  for (const command of ["doctor", "health"])
    expect(await server.runHere(command)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`last fetched 24 hours ago, in "${team.owner}"`),
    });

  await server.sql(`update job set kind = 'import', state = 'completed' where id = ${id}`);
  await team.client.intake.runFeed("Vendor");
  await allIsWell();
  await team.delete("/v2/feeds/Vendor");
});

test("a job of the server's own that keeps failing shows, and still serves the other owners", async () => {
  const [team, neighbour] = [await server.org(), await server.org()];
  const mend = await breakItem(server, "update", "broken.example");
  await beginImport(team, ["broken.example"], "?expires=1s");
  await endOfImport(neighbour, await beginImport(neighbour, ["sound.example"], "?expires=1s"));
  await warned("failingJobs");
  await until("the other owner's expiry", async () => (await neighbour.count()) === 0);
  expect(JSON.stringify(await server.admin.client.health())).toMatch(/expiry: failed \d+ times.*a broken item/);
  expect(JSON.stringify(await neighbour.client.health())).not.toContain("a broken item");

  await mend();
  await allIsWell();
  expect(await team.count()).toBe(0);
});

/** Checks that a feed is fetched and a claim expires, and that what happens is dated by the clock. */
async function expectNormalService(team, feed, word) {
  const [name, start] = [`${word}.example`, Date.now() - 1000];
  await endOfImport(team, await beginImport(team, [`brief-${name}`], "?expires=1s"));
  feed.body += `\nfed-${name}`;
  await until("the feed and the expiry", async () => {
    const held = await team.summaries();
    return held.includes(`fed-${name}`) && !held.includes(`brief-${name}`);
  });
  const path = await team.host(name);
  const { dateAdded, lastModified } = (await team.get(path)).host;
  await team.delete(path);
  const deleted = (await team.all("/v2/indicators/deleted")).at(-1);
  const [entry] = await team.all(`/v2/audit?since=${new Date(start).toISOString()}&until=${new Date().toISOString()}`);
  for (const date of [dateAdded, lastModified, deleted.dateAdded, entry.time].map(Date.parse))
    expect([date >= start, date <= Date.now()]).toEqual([true, true]);
}

async function teamWithFeed() {
  const [team, feed] = [await server.org(), await serveFeed("fed.example")];
  await team.post("/v2/feeds", { name: "Vendor", url: feed.url, every: "2s", expires: "1h" });
  await team.client.intake.runFeed("Vendor");
  return { team, feed };
}

test("after the clock steps back an hour, schedules go on and dates follow it", async () => {
  const { team, feed } = await teamWithFeed();
  const { userName, password } = await server.user(team.owner, "reader", { kind: "taxii" });
  const signIn = async (word) =>
    (await server.fetch("/taxii2/", { headers: { authorization: `Basic ${btoa(`${userName}:${word}`)}` } })).status;
  expect(await signIn("mistyped")).toBe(401);

  await setClock(-HOUR);

  await warned("clock", /stepped back by 60 minutes/);
  expect(await signIn(password)).toBe(200);
  await expectNormalService(team, feed, "earlier");
  await team.delete("/v2/feeds/Vendor");
});

test("a month ahead and back loses no record, and brings back the claims that ended too early", async () => {
  const { team, feed } = await teamWithFeed();
  await server.set("auditRetention", "7d");
  await endOfImport(team, await beginImport(team, ["for-a-week.example"], "?expires=7d"));
  const oldestEntry = async () => (await server.sql("select min(stamp) as stamp from audit"))[0].stamp;
  const [oldest, { cursor }] = [await oldestEntry(), await team.get("/v2/changes")];

  await setClock(30 * DAY);
  await warned("clock", /stepped ahead by 30 days/);
  await until("the early expiry", async () => (await team.count()) === 1);
  expect(await team.summaries()).toEqual(["fed.example"]);
  const upkeepDue = async () => (await server.sql("select run_at from job where kind = 'upkeep'"))[0].run_at;
  await until("the upkeep", async () => (await upkeepDue()) > Date.now());
  expect(await oldestEntry()).toBe(oldest);

  await setClock(0);
  await warned("clock", /stepped back by 30 days.*stamped 30 days in the future/);
  await until("the claim to come back", async () => (await team.summaries()).includes("for-a-week.example"));
  await expectNormalService(team, feed, "back");
  const { change } = await team.get(`/v2/changes?cursor=${encodeURIComponent(cursor)}`);
  expect(pluck(change, "summary")).toContain("fed-back.example");
  // A TAXII 1.1 client may take its window from its own clock, or go on from the end of the last answer.
  const taxii = await TaxiiClient.add(server, team.owner);
  for (const window of [{ begin: hoursAgo(0.1), end: hoursAgo(0) }, { begin: hoursAgo(0.1) }])
    expect(titlesIn(await taxii.pollAll(window))).toContain("fed-back.example");
  const begin = (await taxii.poll()).one("Inclusive_End_Timestamp").text;
  await team.host("later.example");
  expect(titlesIn(await taxii.pollAll({ begin, end: hoursAgo(0) }))).toContain("later.example");
  expect(await server.cli("doctor")).toMatchObject({ ok: true, warnings: [{ check: "clock" }] });
});
