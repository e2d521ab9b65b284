import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { enc, pluck, range, sleep, until } from "../../support/helpers.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { stixHost } from "../../support/peers/servers.ts";
import { TaxiiClient, titlesIn } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

const addresses = (...lasts) => lasts.map((last) => `203.0.113.${last}`);
const listing = (...lasts) => addresses(...lasts).join("\n");

async function withFeed(body, settings) {
  const [analyst, feed] = [await server.org(), await serveFeed(body)];
  await analyst.post("/v2/feeds", { name: "Vendor", url: feed.url, ...settings });
  const run = (options) => analyst.client.intake.runFeed("Vendor", options);
  return { analyst, feed, run, state: async () => (await analyst.get("/v2/feeds/vendor")).feed };
}

async function blockList(analyst) {
  const { list } = await analyst.post("/v2/lists", { name: "edge", types: ["Address"] });
  return async () => (await server.fetch(list.url)).text.split("\n").filter(Boolean).sort();
}

async function setFor(key, value, afterwards) {
  await server.set(key, value);
  onTestFinished(() => server.set(key, afterwards));
}

test("a value that a feed adds reaches everyone who pulls changes, and a repeat reaches nobody", async () => {
  const { analyst, feed, run } = await withFeed(listing(1, 2), { tag: ["feed"], confidence: 50 });
  const taxii = await TaxiiClient.add(server, analyst.owner);
  await run();
  await sleep(1100);
  const [begin, { cursor }] = [new Date().toISOString(), await analyst.get("/v2/changes")];
  expect(await run()).toMatchObject({ created: 0, updated: 0, unchanged: 2 });

  feed.body = listing(1, 2, 3);
  await run();

  expect(await analyst.summaries(`/v2/indicators?modifiedSince=${enc(begin)}`)).toEqual(addresses(3));
  expect(pluck((await analyst.get(`/v2/changes?cursor=${enc(cursor)}`)).change, "summary")).toEqual(addresses(3));
  expect(titlesIn(await taxii.pollAll({ begin }))).toEqual(addresses(3));
});

test("a value's age is its own: it is withdrawn, expires and comes back under one id", async () => {
  const { analyst, feed, run } = await withFeed(listing(1, 2, 3, 4), { expires: "30d" });
  const blocked = await blockList(analyst);
  const expectActive = async (...lasts) =>
    expect([await analyst.summaries(), await blocked()]).toEqual([addresses(...lasts), addresses(...lasts)]);
  await run();
  await analyst.indicator("addresses", { ip: "203.0.113.2" });
  const ids = pluck((await analyst.all("/v2/indicators")).slice(0, 3), "id");

  feed.body = listing(3, 4);
  expect(await run()).toMatchObject({ withdrawn: 2 });
  await expectActive(2, 3, 4);
  // In place of a month with no run.
  await analyst.put("/v2/feeds/Vendor", { expires: "1s" });
  await run();
  await analyst.put("/v2/feeds/Vendor", { expires: "30d" });
  await until("expiry", async () => (await analyst.count()) === 1);
  await expectActive(2);
  feed.body = listing(1, 3);
  await run();
  await expectActive(1, 2, 3);
  expect(pluck(await analyst.all("/v2/indicators"), "id")).toEqual(ids);
});

test("a broken run names its cause, and creates and withdraws nothing", async () => {
  const { analyst, feed, run, state } = await withFeed(listing(1, 2, 3, 4));
  const blocked = await blockList(analyst);
  await run();
  const page = '<!DOCTYPE html><html lang="en"><a href="https://status-page.com/">Back soon</a></html>';
  const cutOff = (_, response) =>
    response.writeHead(200, { "content-length": 999 }).write(listing(1, 2, 9), () => response.destroy());
  const faults = [
    [{ body: page, headers: { "content-type": "text/html" } }, /HTML page/],
    [{ body: page, headers: { "content-type": "text/plain" } }, /HTML page/],
    [{ body: "" }, /empty/],
    [{ body: '{"error": "Slow down"}' }, /no indicator/],
    [{ body: listing(9, 9, 9) }, /1 of the 4 values/],
    [{ body: "Moved to https://a.example/ and\nalso to https://b.example/ today." }, /running text/],
    [{ body: `${listing(1, 2, 3)}\nFatal error: out of memory` }, /ends with an error/],
    [{ body: `${"a".repeat(32)},5f0c1c6e-0000-4000-8000-000000000001\n` }, /hashes.csv/],
    [{ status: 503 }, /503 Service Unavailable/],
    [{ handle: cutOff }, /was interrupted/],
  ];

  for (const [answer, cause] of faults) {
    Object.assign(feed, answer);
    expect(await run()).toMatchObject({ status: "failed", failure: expect.stringMatching(cause) });
    expect(await blocked()).toEqual(addresses(1, 2, 3, 4));
  }
  const { health, failures, nextRun } = await state();
  expect([health, failures, Math.round((Date.parse(nextRun) - Date.now()) / 3_600_000)]).toEqual(["failing", 10, 24]);
  expect(await analyst.count("/v2/feeds/Vendor/runs")).toBe(11);

  Object.assign(feed, { status: 200, body: listing(9), handle: undefined });
  expect(await run({ force: true })).toMatchObject({ created: 1, withdrawn: 4 });
  expect(await state()).toMatchObject({ health: "healthy", failures: 0, indicatorCount: 1 });
});

test("a new feed that answers with an excuse imports nothing, and Retry-After is obeyed", async () => {
  const { analyst, feed, run, state } = await withFeed("Your key has expired.\nhttps://shop.vendor.example/renew\n");
  expect([(await run()).failure, await analyst.count()]).toEqual([expect.stringMatching(/a notice/), 0]);
  Object.assign(feed, { status: 429, headers: { "retry-after": 5 * 3600 } });
  expect((await run()).failure).toMatch(/429.*for 5h/);
  expect(Math.round((Date.parse((await state()).nextRun) - Date.now()) / 3_600_000)).toBe(5);
});

test("an answer with no stated end withdraws nothing, until shorter answers have become usual", async () => {
  const { analyst, feed, run } = await withFeed("");
  feed.handle = ({ socket }) => socket.end(`HTTP/1.0 200 OK\r\n\r\n${feed.body}`);
  const runWith = (body) => Object.assign(feed, { body }) && run();
  await runWith(`${listing(1, 2, 3, 4, 55)}\n`);
  expect((await runWith(listing(1, 2, 3, 4, 5))).failure).toMatch(/seems cut off/);

  const held = { withdrawn: 0, notes: [{ text: expect.stringMatching(/nothing was withdrawn/) }] };
  for (const _ of range(3)) expect(await runWith(`${listing(1, 2, 6)}\n`)).toMatchObject(held);
  expect(await analyst.count()).toBe(6);
  expect(await run()).toMatchObject({ withdrawn: 3, notes: [] });
});

test("a claim outlasts the wait for the next run, though the expiry equals the interval", async () => {
  const { analyst, feed, run, state } = await withFeed(listing(1), { every: "1h", expires: "1h" });
  feed.headers = { etag: '"v1"' };
  const expiry = async () =>
    Date.parse((await analyst.get("/v2/indicators/addresses/203.0.113.1/sources")).source[0].expires);
  await run();
  const first = await expiry();
  expect(first - Date.parse((await state()).nextRun)).toBeGreaterThan(600_000);
  await sleep(1100);
  const { cursor } = await analyst.get("/v2/changes");
  expect(await run()).toMatchObject({ notModified: true });
  expect(await expiry()).toBeGreaterThan(first);
  // The renewal moved only the claim, and wrote no indicator again.
  expect((await analyst.get(`/v2/changes?cursor=${enc(cursor)}`)).change).toEqual([]);
});

test("an unchanged feed is not sent again, until its options change", async () => {
  const { analyst, feed, run } = await withFeed(gzipSync(listing(1)));
  feed.headers = { etag: '"v1"', "last-modified": "Sun, 01 Mar 2026 10:00:00 GMT", "content-encoding": "gzip" };
  await run();

  expect(await run()).toMatchObject({ notModified: true, counts: { Address: 1 }, withdrawn: 0 });
  expect(feed.requests[1]["if-modified-since"]).toBe(feed.headers["last-modified"]);
  await analyst.put("/v2/feeds/Vendor", { rating: 4 });
  expect(await run()).toMatchObject({ notModified: false, updated: 1 });
});

test("an unchanged feed still renews the claims that would expire", async () => {
  const { analyst, feed, run } = await withFeed(listing(1), { expires: "2s" });
  feed.headers = { etag: '"v1"' };
  await run();
  for (const _ of range(2)) {
    await until("expiry", async () => (await analyst.count()) === 0);
    const { cursor } = await analyst.get("/v2/changes");
    expect(await run()).toMatchObject({ notModified: true, counts: { Address: 1 } });
    expect((await analyst.get(`/v2/changes?cursor=${enc(cursor)}`)).change).toHaveLength(1);
  }
});

test("a feed that repeats itself does not overrule an analyst", async () => {
  const { analyst, run } = await withFeed(listing(1, 2), { confidence: 50 });
  await run();
  await analyst.put("/v2/indicators/addresses/203.0.113.1", { confidence: 5 });
  await analyst.put("/v2/indicators/addresses/203.0.113.2", { active: false });
  await run();
  expect(await analyst.all("/v2/indicators")).toMatchObject([{ summary: "203.0.113.1", confidence: 5 }]);
});

test("a feed runs on its schedule, and removing it withdraws its values", async () => {
  const [analyst, feed] = [await server.org(), await serveFeed(listing(1))];
  const command = (...args) => server.cli("feed", ...args, "--owner", analyst.owner);
  await command("add", "Vendor", feed.url, "--expires", "9d");
  expect(await command("change", "Vendor", "--every", "1s", "--unset", "expires")).not.toHaveProperty("expires");
  await until("a scheduled run", () => analyst.count());
  expect(await command("pause", "Vendor")).toMatchObject({ health: "paused", lastRun: { scheduled: true } });
  expect(await analyst.summaries("/v2/feeds/Vendor/indicators")).toEqual(addresses(1));

  await command("remove", "Vendor");

  await until("the withdrawal", async () => (await analyst.count()) === 0);
  expect(await command("list")).toEqual([]);
});

test("a key goes only to the feed's own server, and is never shown", async () => {
  const [{ analyst, feed, run }, mirror] = [
    await withFeed("", { header: ["Auth-Key: s3cret"] }),
    await serveFeed(listing(1)),
  ];
  await analyst.put("/v2/feeds/Vendor", { url: `${feed.url}?key=s3cret` });
  feed.handle = ({ url }, response) =>
    response.writeHead(302, { location: url === "/next" ? mirror.url : "/next" }).end();

  expect(await run()).toMatchObject({ created: 1 });

  expect([...feed.requests, ...mirror.requests].map((headers) => headers["auth-key"])).toEqual([
    "s3cret",
    "s3cret",
    undefined,
  ]);
  const refusals = [
    await analyst.refused(400, "PUT", "/v2/feeds/Vendor", { url: mirror.url }),
    await analyst.refused(400, "PUT", "/v2/feeds/Vendor", { header: ["s3cret"] }),
  ];
  expect(JSON.stringify([await analyst.get("/v2/feeds"), refusals, server.log])).not.toContain("s3cret");
});

test("private addresses are refused unless allowed, by number or by name", async () => {
  const { analyst, feed, run } = await withFeed(listing(1));
  await setFor("feedsAllowPrivate", false, true);

  expect(await analyst.refused(400, "POST", "/v2/feeds", { name: "Other", url: feed.url })).toMatch(
    /feedsAllowPrivate/,
  );
  expect((await run()).failure).toMatch(/private/);
  await analyst.put("/v2/feeds/Vendor", { url: feed.url.replace("127.0.0.1", "localhost") });
  expect((await run()).failure).toMatch(/localhost is a private/);
  expect(feed.requests).toEqual([]);
});

test("a feed that is too large, too slow or goes in circles is given up", async () => {
  const { feed, run } = await withFeed("");
  await setFor("maxUploadBytes", 2000, 512 * 2 ** 20);
  await setFor("maxFeedSeconds", 2, 300);
  for (const [handle, cause] of [
    [(_, response) => response.write("a.example\n".repeat(500)), /limit of 2000 bytes/],
    [(_, response) => response.end(gzipSync("a.example\n".repeat(500))), /limit of 2000 bytes/],
    [(_, response) => response.write("a.example\n"), /limit of 2s/],
    [(_, response) => response.writeHead(301, { location: "/again" }).end(), /more than 5 times/],
  ]) {
    feed.handle = handle;
    expect((await run()).failure).toMatch(cause);
  }
});

test("members see a feed's health, and only administrators more", async () => {
  const { analyst, feed } = await withFeed(listing(1));
  const editor = await server.user(analyst.owner, "editor");
  expect(await editor.all("/v2/feeds")).toMatchObject([
    { name: "Vendor", health: "new", url: new URL(feed.url).origin },
  ]);
  await editor.refused(401, "POST", "/v2/feeds/Vendor/runs");
  await editor.refused(401, "DELETE", "/v2/feeds/Vendor");
  await analyst.refused(400, "POST", "/v2/feeds", { name: "VENDOR", url: feed.url });
  await (await server.org()).refused(404, "GET", "/v2/feeds/Vendor");
});

test("a feed may revoke all of its values at once", async () => {
  const bundle = (fields) => JSON.stringify({ type: "bundle", objects: [stixHost(1, fields), stixHost(2, fields)] });
  const { analyst, feed, run } = await withFeed(bundle());
  expect((await run()).created).toBe(2);
  feed.body = bundle({ revoked: true, modified: "2026-02-01T00:00:00Z" });
  expect([(await run()).status, await analyst.summaries()]).toEqual(["completed", []]);
});

test("a feed goes on after its label is deleted, and withdraws nothing when its values cannot be stored", async () => {
  const { analyst, run } = await withFeed(listing(1, 2));
  await analyst.post("/v2/securityLabels", { name: "Paid", description: "Under licence" });
  await analyst.put("/v2/feeds/Vendor", { label: "Paid" });
  await run();
  await analyst.delete("/v2/securityLabels/Paid");
  expect(await run()).toMatchObject({ status: "completed", rejectedCount: 0, withdrawn: 0 });
  // An earlier release left a deleted label in a feed's settings.
  const { id } = (await analyst.get("/v2/feeds/Vendor")).feed;
  await server.sql(`update feed set options = '{"label":"Paid"}' where id = ${id}`);
  const { failure, rejected } = await run();
  expect([failure, rejected[0].reason]).toEqual([
    expect.stringContaining("2 were rejected"),
    expect.stringContaining("Paid"),
  ]);
  expect(await analyst.summaries()).toEqual(addresses(1, 2));
});
