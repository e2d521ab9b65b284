import { describe, expect, onTestFinished, test } from "vitest";
import { connectorFor } from "../../../src/features/feeds/peers/connectors.ts";
import { serveMisp, serveTaxii, stixHost, uuid } from "../../support/peers/servers.ts";
import { sharedServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

async function pulling(url, settings) {
  const analyst = await server.org();
  await analyst.post("/v2/feeds", { name: "Peer", url, ...settings });
  return {
    analyst,
    run: (options) => analyst.client.intake.runFeed("Peer", options),
    live: async () => (await analyst.summaries()).map((name) => Number(/\d+/.exec(name))).sort(),
  };
}

test.for([
  ["/api/collections/c1/objects/", undefined, "taxii"],
  ["/api/collections/c1", undefined, "taxii"],
  ["/api/collections/c1/objects/", "stix2", undefined],
  ["/osint/manifest.json", undefined, "misp-feed"],
  ["/", "MISP-server", "misp-server"],
  ["/collections/2026/list.txt", undefined, undefined],
])("the address %s with the format %s is pulled as %s", ([path, format, connector]) => {
  expect(connectorFor(new URL(path, "https://peer.example"), format)).toBe(connector);
});

describe("a TAXII collection", () => {
  const [later, revoked] = [{ modified: "2026-02-01T00:00:00Z" }, { modified: "2026-03-01T00:00:00Z", revoked: true }];

  test("is followed page by page, and then only what is new is fetched and applied", async () => {
    const peer = await serveTaxii();
    const marking = { type: "marking-definition", id: `marking-definition--${uuid(9)}`, name: "TLP:RED" };
    peer.add(stixHost(1, { object_marking_refs: [marking.id] }), stixHost(2), stixHost(3));
    peer.add(stixHost(4), { ...marking, definition_type: "tlp", definition: { tlp: "red" } });
    const { analyst, run, live } = await pulling(peer.url);
    expect(await run()).toMatchObject({ status: "completed", created: 4 });
    const { securityLabel } = await analyst.get("/v2/indicators/hosts/h1.example/securityLabels");
    expect(securityLabel).toMatchObject([{ name: "TLP:RED" }]);
    expect((await analyst.get("/v2/feeds/Peer")).feed.connector).toBe("taxii");
    expect(await run()).toMatchObject({ notModified: true });

    peer.add(stixHost(2, revoked), stixHost(3, { ...later, pattern: stixHost(5).pattern }));
    peer.asked.length = 0;
    await run();
    expect([await live(), peer.asked.length]).toEqual([[1, 4, 5], 1]);
    peer.add(stixHost(2, later), ...[1, 3, 4].map((number) => stixHost(number, revoked)));
    await run();
    expect(await live()).toEqual([]);
  });

  test("that fails halfway changes nothing, and the next run misses nothing", async () => {
    const peer = await serveTaxii();
    peer.add(stixHost(1));
    const { run, live } = await pulling(peer.url);
    await run();
    peer.add(stixHost(1, revoked), stixHost(2));
    peer.add(stixHost(3), stixHost(4), stixHost(5));
    peer.instead = ({ searchParams }) => (searchParams.get("next") === "4" ? { status: 503 } : undefined);
    expect([(await run()).failure, await live()]).toEqual([expect.stringContaining("503"), [1]]);
    [peer.instead, peer.asked.length] = [undefined, 0];
    await run();
    expect([await live(), peer.asked.length]).toEqual([[2, 3, 4, 5], 2]);
  });

  test("loses a deleted object at a full listing, but not most of them without force", async () => {
    const peer = await serveTaxii();
    peer.add(...[1, 2, 3].map((number) => stixHost(number)));
    const { analyst, run, live } = await pulling(peer.url);
    await run();
    peer.entries.length = 1;
    await analyst.put("/v2/feeds/Peer", { url: `${peer.url}objects/` });
    expect([(await run()).failure, await live()]).toEqual([expect.stringContaining("2 of the 3"), [1, 2, 3]]);
    await run({ force: true });
    expect(await live()).toEqual([1]);
  });

  test.for([
    ["repeats a cursor", () => ({ more: true, next: "same", objects: [stixHost(1)] })],
    ["repeats a cursor", () => ({ more: true, objects: [stixHost(1)] })],
    ["pages for ever", ({ searchParams }) => ({ more: true, next: `${searchParams.get("next")}x`, objects: [] })],
    ["not valid JSON", () => "<html>Sign in</html>"],
    ["not with a page", () => ({ title: "Maintenance" })],
    ["key has expired", () => ({ message: "The key has expired" })],
  ])("that answers wrongly fails the run: %s", async ([cause, json]) => {
    const peer = await serveTaxii();
    peer.instead = (url) => ({ json: json(url) });
    const { run, live } = await pulling(peer.url);
    expect([(await run()).failure, await live()]).toEqual([expect.stringContaining(cause), []]);
  });

  test("that makes up objects for ever is stopped at the size limit", async () => {
    const peer = await serveTaxii();
    peer.instead = ({ searchParams }) => {
      const number = Number(searchParams.get("next")) + 1;
      return { json: { more: true, next: String(number), objects: [stixHost(number)] } };
    };
    await server.set("maxUploadBytes", 4000);
    onTestFinished(() => server.admin.delete("/v2/admin/settings/maxUploadBytes"));
    const { run, live } = await pulling(peer.url);
    expect([(await run()).failure, await live()]).toEqual([expect.stringMatching(/the server holds.*limit/), []]);
  });

  test("is found by browsing its server, and may be empty", async () => {
    const [peer, { owner, client }] = [await serveTaxii(), await server.org()];
    const signIn = ["--user", "team", "--password-file", tempFile("password", "s3cret\n")];
    const found = await server.cli("feed", "browse", peer.origin, ...signIn);
    expect(found).toMatchObject([{ title: "Set 1", canRead: true, url: `${peer.url}objects/` }, { canRead: false }]);
    expect(peer.headers.map(({ authorization }) => authorization)).toEqual(
      Array(2).fill(`Basic ${btoa("team:s3cret")}`),
    );
    await client.data("POST", "/v2/feeds", { body: { name: "Empty", url: found[0].url }, query: { owner } });
    expect(await client.intake.runFeed("Empty")).toMatchObject({ status: "completed", created: 0 });
  });
});

describe.for([
  ["a MISP feed's manifest", "/feed/manifest.json"],
  ["a MISP feed's folder", "/feed"],
  ["a MISP server", "/", "misp-server"],
])("%s", ([, path, format]) => {
  test("gives only the changed events, and what they no longer have is withdrawn", async () => {
    const peer = await serveMisp();
    peer.put(1, [1, 2, 3]);
    peer.put(2, [4], { distribution: "0" });
    peer.put(3, [5]);
    const { analyst, run, live } = await pulling(peer.origin + path, { format });
    expect(await run()).toMatchObject({ status: "completed", created: 5, groups: 3 });
    const { securityLabel } = await analyst.get("/v2/indicators/hosts/h4.example/securityLabels");
    expect(securityLabel).toMatchObject([{ name: "TLP:AMBER" }]);

    peer.put(1, [1, [2, { deleted: true }], 6]);
    peer.asked.length = 0;
    await run();
    expect([await live(), peer.asked.length]).toEqual([[1, 4, 5, 6], 2]);
    peer.unlisted.add(uuid(2));
    expect(await run()).toMatchObject({ notModified: true });
    peer.events.delete(uuid(2));
    await run();
    expect(await live()).toEqual([1, 5, 6]);
  });
});

test("a broken MISP event keeps its earlier version, and a manifest may name no path", async () => {
  const peer = await serveMisp();
  peer.put(1, [1]);
  const { run, live } = await pulling(`${peer.origin}/feed/manifest.json`);
  await run();
  peer.put(1, [2]);
  peer.put(2, [3]);
  peer.instead = ({ pathname }) => (pathname.includes(uuid(1)) ? { json: '{"Event": {"uuid"' } : undefined);
  expect([(await run()).notes[0].examples, await live()]).toEqual([[uuid(1)], [1, 3]]);
  [peer.instead, peer.asked.length] = [() => ({ json: { "../../private": { timestamp: 1 } } }), 0];
  expect([(await run()).failure, peer.asked]).toEqual([
    expect.stringContaining("not the UUID"),
    ["/feed/manifest.json"],
  ]);
  peer.instead = undefined;
  await run();
  expect(await live()).toEqual([2, 3]);
});

test("one refused MISP event holds up no other, but a run that gets none fails", async () => {
  const peer = await serveMisp();
  for (const number of [1, 2, 3]) peer.put(number, [number]);
  const refuse = (status, part) => {
    peer.instead = ({ pathname }) => (pathname.includes(part) ? { status } : undefined);
  };
  const { run, live } = await pulling(`${peer.origin}/feed/manifest.json`);
  refuse(403, "-");
  expect((await run()).failure).toMatch(/None of the listed events.*403/);
  refuse(500, uuid(1));
  expect([(await run()).notes[0].examples, await live()]).toEqual([[uuid(1)], [2, 3]]);
  peer.unlisted.add(uuid(2));
  refuse(403, uuid(2));
  expect([(await run()).status, await live()]).toEqual(["completed", [1, 3]]);
});

test("a MISP event that is unlisted but still served goes after a week, or with force", async () => {
  const peer = await serveMisp();
  for (const number of [1, 2, 3]) peer.put(number, [number]);
  const { analyst, run, live } = await pulling(`${peer.origin}/feed/manifest.json`);
  await run();
  peer.unlisted.add(uuid(1)).add(uuid(2));
  await run();
  expect(await live()).toEqual([1, 2, 3]);
  const { id } = (await analyst.get("/v2/feeds/Peer")).feed;
  // A minus sign puts the time at which the first event left the index long ago.
  const since = `"${uuid(1)}":`;
  await server.sql(`update peer_cursor set state = replace(state, '${since}', '${since}-') where feed_id = ${id}`);
  await run();
  expect(await live()).toEqual([2, 3]);
  await run({ force: true });
  expect(await live()).toEqual([3]);
});

test("a MISP event that changes twice in one second is fetched again", async () => {
  const peer = await serveMisp();
  const timestamp = 1_780_000_000;
  const listAt = (seconds) => {
    const index = { headers: { date: new Date(seconds * 1000).toUTCString() }, json: { [uuid(1)]: { timestamp } } };
    peer.instead = ({ pathname }) => (pathname.endsWith("manifest.json") ? index : undefined);
  };
  peer.put(1, [1], { timestamp });
  listAt(timestamp);
  const { run, live } = await pulling(`${peer.origin}/feed/manifest.json`);
  await run();
  peer.put(1, [2], { timestamp });
  await run();
  expect(await live()).toEqual([2]);
  listAt(timestamp + 5);
  await run();
  peer.asked.length = 0;
  expect([(await run()).notModified, peer.asked]).toEqual([true, ["/feed/manifest.json"]]);
});
