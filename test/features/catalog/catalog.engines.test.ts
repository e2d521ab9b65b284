import { afterEach, expect, test } from "vitest";
import { pluck } from "../../support/helpers.ts";
import { addList } from "../../support/lists.ts";
import { serveMirror } from "../../support/peers/mirror.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);
const { catalog, warningLists } = server.admin.client;

afterEach(async () => {
  for (const { name, url } of await warningLists.list()) if (url) await warningLists.remove(name);
});

const statusesOf = (additions, wanted) => [
  ...new Set(
    pluck(
      additions.filter(({ kind }) => kind === wanted),
      "status",
    ),
  ),
];

test("every entry has an HTTPS address and terms, and the starter set needs no key", async () => {
  const entries = await server.cli("catalog", "list");
  expect(new Set(pluck(entries, "name")).size).toBe(entries.length);
  expect(entries.length).toBeGreaterThanOrEqual(25);
  for (const entry of entries) {
    expect(entry).toMatchObject({ url: expect.stringMatching(/^https:/), terms: expect.stringMatching(/\.$/) });
    expect(entry.starter && entry.needsKey, entry.name).toBe(false);
  }
});

test("the starter set and one list give coverage, without what is known good or only context", async () => {
  const [analyst, mirror] = [await server.org(), await serveMirror()];
  const add = (...args) => server.cli("catalog", "add", ...args, "--base-url", mirror.url, "--owner", analyst.owner);
  expect(new Set(pluck(await add("--starter", "tor-exits"), "status"))).toEqual(new Set(["added"]));
  const isWarningList = mirror.paths.map((path) => path.includes("warninglists"));
  expect(isWarningList.lastIndexOf(true)).toBe(isWarningList.indexOf(false) - 1);
  expect(mirror.paths).toContain("/list/www.spamhaus.org/drop/drop_v4.json");

  const list = await addList(server, analyst, { types: "Address,CIDR,Host,URL", carve: true });
  expect(await list.lines()).toEqual(["198.51.100.16/28", "203.0.113.7", "lure.shared-host.com"]);
  expect(await list.codes("203.0.113.66")).toEqual(["verdict"]);

  const asked = mirror.paths.length;
  expect(new Set(pluck(await add("--starter"), "status"))).toEqual(new Set(["present"]));
  expect(mirror.paths).toHaveLength(asked);
});

test("the feeds wait, paused, until all their warning lists are there", async () => {
  const [{ owner }, mirror] = [await server.org(), Object.assign(await serveMirror(), { lacks: /cloudflare/ })];
  const order = { names: ["ipsum", "cloudflare"], baseUrl: mirror.url, owner };
  expect(await catalog.add(order)).toMatchObject([
    { name: "cloudflare", status: "failed", failure: expect.stringMatching(/404/) },
    { name: "ipsum", status: "paused" },
  ]);
  expect(mirror.paths).toHaveLength(1);
  mirror.lacks = /^$/;
  const again = await catalog.add(order);
  expect([statusesOf(again, "warningList"), statusesOf(again, "feed")]).toEqual([["added"], ["added"]]);
  expect((await server.admin.get(`/v2/feeds/ipsum?owner=${encodeURIComponent(owner)}`)).feed.health).toBe("healthy");
});

test("a key goes where its publisher wants it, and a bad order adds nothing", async () => {
  const [analyst, mirror] = [await server.org(), await serveMirror()];
  const add = (order) => analyst.client.catalog.add({ baseUrl: mirror.url, ...order });
  await expect(add({ names: ["ipsum", "nothing"] })).rejects.toThrow(/no entry "nothing"/);
  await expect(add({ names: ["urlhaus", "abuseipdb"], key: "k" })).rejects.toThrow(/different keys/);
  await expect(add({ starter: true })).rejects.toThrow(/instance administrator/);
  await expect(add({ names: ["urlhaus"], baseUrl: undefined })).rejects.toThrow(/needs a key/);
  expect([await analyst.count("/v2/feeds"), mirror.paths]).toEqual([0, []]);

  await add({ names: ["urlhaus"], key: "a/b" });
  await add({ names: ["abuseipdb"], key: "secret" });
  expect([mirror.paths[0], mirror.requests[1].key]).toEqual([expect.stringContaining("/exports/a%2Fb/"), "secret"]);
});

test("a dry run says what the warning lists would take, and adds nothing", async () => {
  const [analyst, mirror] = [await server.org(), await serveMirror()];
  await analyst.indicator("addresses", { ip: "198.51.100.1" });
  const list = await addList(server, analyst, { types: "Address" });
  const order = { names: ["cloudflare", "ipsum"], baseUrl: mirror.url, owner: analyst.owner, dryRun: true };
  const [{ removedFromLists }] = await catalog.add(order);
  expect(removedFromLists).toContainEqual({ list: list.name, ownerName: analyst.owner, count: 1, remaining: 0 });
  expect([await list.lines(), await analyst.count("/v2/feeds")]).toEqual([["198.51.100.1"], 0]);
});

test("ATT&CK is a feed of groups", async () => {
  const [analyst, mirror] = [await server.org(), await serveMirror()];
  const added = await analyst.client.catalog.add({ names: ["mitre-attack"], baseUrl: mirror.url });
  expect(added).toMatchObject([{ status: "added", count: 1 }]);
  expect((await analyst.client.profile("paper heron")).group.type).toBe("Intrusion Set");
});
