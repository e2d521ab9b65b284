import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { range, unique, until } from "../../support/helpers.ts";
import { addList, addWarningList } from "../../support/lists.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { engine, Server, sharedServer, tempFile, tempPath } from "../../support/server.ts";

const server = await sharedServer();
const BUILT_IN = "Private ranges and public suffixes";

/** Expects a warning of that list for each of `hits`, and for none of `misses`. */
async function expectWarned(name, hits, misses, user = server.admin) {
  const lookups = await user.client.lookup([...hits, ...misses]);
  expect(lookups.filter(({ warnings }) => warnings.includes(name)).map(({ value }) => value)).toEqual(hits);
}

test("a block that overlaps a warning list, however large, stays off a block list", async (context) => {
  const analyst = await server.org();
  await addWarningList(server, context, "198.51.100.64/26\n");
  const warned = ["128.0.0.0/1", "198.51.100.64/26", "198.51.100.80/28"];
  for (const Block of [...warned, "198.51.100.128/25"]) await analyst.indicator("cidrBlocks", { Block });
  for (const ip of ["198.51.100.127", "198.51.100.63"]) await analyst.indicator("addresses", { ip });
  const list = await addList(server, analyst, { types: "Address,CIDR" });

  expect(await list.lines()).toEqual(["198.51.100.128/25", "198.51.100.63"]);
  for (const value of [...warned, "198.51.100.127"]) {
    expect(new Set(await list.codes(value)), value).toEqual(new Set(["warningList"]));
  }
  expect((await list.explain("198.51.100.127")).reasons[0].text).toMatch(
    /"198.51.100.64\/26" on the warning list "known good/,
  );
});

test("a look-alike domain does not hit a trusted one", async (context) => {
  const analyst = await server.org();
  const { name } = await addWarningList(server, context, { type: "hostname", list: ["good-vendor.com"] });
  const [trusted, lookAlikes] = [
    ["good-vendor.com", "cdn.good-vendor.com"],
    ["fixgood-vendor.com", "good-vendor.com.bad-host.com"],
  ];
  for (const host of [...trusted, ...lookAlikes]) await analyst.host(host);

  expect(await (await addList(server, analyst, { types: "Host" })).lines()).toEqual(lookAlikes);
  await expectWarned(name, trusted, lookAlikes, analyst);
});

const EMPTY_MD5 = "d41d8cd98f00b204e9800998ecf8427e";

test.for([
  {
    type: "cidr",
    list: ["192.0.2.9", "2001:DB8:1::/48", "198.51.100.77/24"],
    hits: ["192.0.2.9", "192.0.2.0/28", "2001:db8:1:2::3", "2001:db8::/32", "http://198.51.100.1:81/a"],
    misses: ["192.0.2.10", "192.0.2.0/29", "2001:db8:2::", "::c000:209"],
  },
  {
    type: "hostname",
    list: [".Vendor.com", "bücher.example", "https://cdn.net/", "onion"],
    hits: ["vendor.com", "https://a.vendor.com/x", "xn--bcher-kva.example", "x.cdn.net", "abc.onion"],
    misses: ["someone@vendor.com", "https://bad.org/vendor.com", "https://vendor.com@bad.org/"],
  },
  {
    type: "string",
    list: ["shared-host.com", ".search.com", "192.0.2.53", EMPTY_MD5, "Some Mutex"],
    hits: [
      "shared-host.com",
      "https://shared-host.com/",
      "a.search.com",
      "192.0.2.0/24",
      `${"A".repeat(40)} : ${EMPTY_MD5}`,
      "some mutex",
    ],
    misses: ["bad.shared-host.com", "https://shared-host.com/bad.exe", "research.com"],
  },
  {
    type: "substring",
    list: ["Sandbox.Example", "/ok"],
    hits: ["https://my-sandbox.example.org/a", "http://bad.org/ok"],
    misses: ["sandbox-example.org", "http://bad.org/no"],
  },
  {
    type: "regex",
    list: ["/^(abuse|NOC)@/i", String.raw`^ns\d\.`, "(a+)+$"],
    hits: ["noc@isp.net", "ns1.isp.net", "http://ns2.isp.net/x"],
    misses: ["phish@isp.net", "dns1.isp.net", `http://x.net/${"a".repeat(5000)}!`],
  },
])("a MISP list of type $type matches as its users expect", async ({ type, list, hits, misses }, context) => {
  const { name, rejected } = await addWarningList(server, context, { type, list });
  expect(rejected).toEqual([]);
  await expectWarned(name, hits, misses);
});

test("the built-in list holds private ranges and bare suffixes, and no documentation range", async () => {
  await expectWarned(
    BUILT_IN,
    [
      "10.9.8.7",
      "172.31.0.1",
      "192.168.0.0/15",
      "127.0.0.1",
      "169.254.0.9",
      "0.0.0.0",
      "::1",
      "fd00::1",
      "fe80::1",
      "::/0",
    ].concat(["co.uk", "github.io", "https://github.io/", "http://192.168.1.1/admin"]),
    ["172.32.0.1", "192.0.2.1", "198.51.100.0/24", "203.0.113.1", "2001:db8::1", "bad.co.uk", "bad.github.io"].concat([
      "https://s3.amazonaws.com/bad/a.exe",
      "ec2-192-0-2-1.compute-1.amazonaws.com",
    ]),
  );
  expect(await server.admin.refused(400, "DELETE", `/v2/warningLists/${BUILT_IN}`)).toMatch(/built in/);
});

test("a ranking of domains is added gzipped, paged through, replaced and removed", async () => {
  const domains = range(30_000).map((index) => `site-${index}.com`);
  const file = tempFile("top.csv.gz", gzipSync(domains.map((domain, index) => `${index + 1},${domain}\r\n`).join("")));
  expect(await server.cli("warninglist", "add", file)).toMatchObject({ name: "top.csv.gz", count: 30_000 });
  await server.cli("warninglist", "set", "top.csv.gz", "--name", "Top sites");
  await expectWarned(
    "Top sites",
    ["site-0.com", "www.site-29999.com"],
    ["site-30000.com", "site-1.co", "bad.site-0.com", "https://site-0.com/bad.exe"],
  );
  expect(await server.cli("warninglist", "show", "top sites")).toEqual(domains);

  const again = await server.runHere(
    "warninglist",
    "add",
    tempFile("b.txt", "# ours\nother.com\n"),
    "--name",
    "Top sites",
  );
  expect(again.stdout).toMatch(/^Replaced/);
  await expectWarned("Top sites", ["other.com"], ["site-0.com"]);
  expect((await server.runHere("warninglist", "list")).stdout).toMatch(/built in[\s\S]*Top sites +mixed +1 /);

  await server.cli("warninglist", "remove", "Top sites");
  await expectWarned("Top sites", [], ["other.com"]);
});

test("a bad entry is named by its line, and a bad file changes nothing", async (context) => {
  const text = JSON.stringify({ type: "regex", list: ["^ok$", "(?<=back)x\\1"] }, null, 1);
  const { name, path, rejected } = await addWarningList(server, context, text);
  expect(rejected).toMatchObject([{ line: 5, reason: expect.stringMatching(/RE2/) }]);

  const replace = (body) => server.admin.refused(400, "POST", `/v2/warningLists?name=${name}`, body);
  expect(await replace(Buffer.from("<!doctype html><p>Not found"))).toMatch(/not a warning list/);
  expect(await replace(Buffer.from("# nothing\n"))).toMatch(/no entries/);
  expect(await replace({ type: "cidr", list: ["a.com"] })).toMatch(/"a.com": It is not an address/);
  expect(await replace({ type: "fuzzy", list: ["a.com"] })).toMatch(/type must be one of/);
  expect((await server.admin.get(`${path}/entries`)).entry).toEqual(["^ok$"]);
});

test("anyone may read warning lists, and only an instance administrator change them", async (context) => {
  const ownerAdmin = await server.org();
  const { name, path } = await addWarningList(server, context, "a.com\n");
  expect(await ownerAdmin.names("/v2/warningLists")).toEqual([BUILT_IN, name]);
  await ownerAdmin.refused(401, "POST", "/v2/warningLists", { name: "mine", list: ["b.com"] });
  await ownerAdmin.refused(401, "PUT", path, { name: "mine" });
  await ownerAdmin.refused(401, "DELETE", path);
  await ownerAdmin.refused(401, "POST", `${path}/entries`, { entries: ["b.com"] });
  await ownerAdmin.refused(401, "DELETE", `${path}/entries?entry=a.com`);
  await ownerAdmin.refused(401, "POST", `${path}/refresh`);
  await ownerAdmin.refused(401, "POST", "/v2/warningListSources", { url: "http://127.0.0.1:1/" });
});

test("a warning list holds at once on another node, or after a restart", async (context) => {
  // A node writes its own address into admin.json, which the commands of later tests must not follow.
  const adminFile = join(server.data, "admin.json");
  const credentials = readFileSync(adminFile);
  const other = engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : server;
  writeFileSync(adminFile, credentials);
  const there = server.admin.at(other);
  await expectWarned("none", [], ["kept.com"], there);
  const { name, path } = await addWarningList(server, context, "kept.com\n");
  if (other === server) await server.stop().then(() => server.start());
  await expectWarned(name, ["kept.com"], [], server.admin.at(other));
  await server.admin.delete(path);
  await expectWarned(name, [], ["kept.com"], server.admin.at(other));
});

test("a list applies only to the types that its matching_attributes name", async (context) => {
  const content = { type: "substring", matching_attributes: ["email-src", "domain|ip"], list: ["mail.com"] };
  const { name, warningList } = await addWarningList(server, context, content);
  expect(warningList.appliesTo).toEqual(["EmailAddress"]);
  await expectWarned(name, ["someone@mail.com"], ["secure-mail.com"]);
});

function nameUntilTheEnd({ onTestFinished }, name = unique("ours")) {
  onTestFinished(() => server.admin.call("DELETE", `/v2/warningLists/${name}`));
  return name;
}

test("entries are typed in and out, and the answer says what left which block list", async (context) => {
  const [analyst, name] = [await server.org(), nameUntilTheEnd(context)];
  for (const host of ["a.typed.com", "b.typed.com", "other.com"]) await analyst.host(host);
  const list = await addList(server, analyst, { types: "Host" });
  const removedFromLists = [{ list: list.name, ownerName: analyst.owner, count: 2, remaining: 1 }];
  const typeIn = (...args) => server.cli("warninglist", "add-entry", name, ...args);

  expect(await typeIn("typed.com", "--dry-run")).toMatchObject({ removedFromLists });
  expect(await list.lines()).toHaveLength(3);
  expect(await typeIn("typed.com # ours", "oops")).toMatchObject({ removedFromLists, rejected: [{ line: 2 }] });
  expect(await typeIn("Typed.com", "192.0.2.8-9")).toMatchObject({ count: 2, removedFromLists: [] });
  expect((await server.runHere("warninglist", "show", name)).stdout).toBe("typed.com # ours\n192.0.2.8/31\n");
  expect(await list.lines()).toEqual(["other.com"]);

  await server.admin.refused(404, "DELETE", `/v2/warningLists/${name}/entries?entry=typed.com&entry=absent.com`);
  expect(await server.cli("warninglist", "remove-entry", name, "TYPED.com", "192.0.2.8-9")).toMatchObject({ count: 0 });
  expect(await list.lines()).toHaveLength(3);
});

test("a block list still ignores a warning list that is renamed", async (context) => {
  const analyst = await server.org();
  await analyst.host("ignored.com");
  const { name } = await addWarningList(server, context, "ignored.com\n");
  const list = await addList(server, analyst, { types: "Host", ignoreWarnings: [name] });
  await server.admin.client.warningLists.change(name, { name: nameUntilTheEnd(context) });
  expect(await list.lines()).toEqual(["ignored.com"]);
});

test("each list of a folder is added, and one that is refused stops no other", async (context) => {
  const [folder, names] = [tempPath("checkout"), range(2).map(() => nameUntilTheEnd(context))];
  const files = {
    "lists/a/list.json": { name: names[0], list: ["a.com"] },
    "lists/b/list.json": { name: "broken" },
    "lists/c/list.json": { name: names[1], list: ["c.com"] },
    "schema.json": {},
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), JSON.stringify(content));
  }
  const { stdout, code } = await server.run("warninglist", "add", folder, "--json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { warningLists: names.map((name) => ({ name })), failed: [{ file: expect.stringMatching(/lists\/b\//) }] },
  ]);
});

const sites = (count) =>
  range(count)
    .map((index) => `site-${index}.org\n`)
    .join("");

test("a list from a URL is refreshed on its schedule, and keeps its entries when an answer is in doubt", async (context) => {
  const [host, name] = [await serveFeed(sites(10)), nameUntilTheEnd(context)];
  const { warningLists } = server.admin.client;
  const state = async (user = server.admin) => (await user.get(`/v2/warningLists/${name}`)).warningList;
  await expect(warningLists.addFromUrl(host.url)).rejects.toThrow(/private or reserved/);
  await server.set("feedsAllowPrivate", true);
  context.onTestFinished(() => server.set("feedsAllowPrivate", false));
  const added = await server.cli("warninglist", "add", `${host.url}?key=secret`, "--name", name, "--header", "Key: k");
  expect(added).toMatchObject({ count: 10, every: "1d", url: `${host.url}?key=***` });
  expect(await warningLists.refresh(name)).toMatchObject({ replaced: false });
  await expect(warningLists.addEntries(name, ["a.com"])).rejects.toThrow(/fetched from a URL/);

  const faults = [
    [{ body: "<html>Back soon</html>" }, /not a warning list/],
    [{ body: sites(4) }, /under half/],
    [{ body: `${sites(8)}Fatal error: out of memory` }, /ends with an error/],
    [{ status: 429, headers: { "retry-after": 3 * 86_400 } }, /429/],
    [{ handle: ({ socket }) => socket.end(`HTTP/1.0 200 OK\r\n\r\n${sites(8)}`) }, /may be cut off/],
  ];
  for (const [answer, cause] of faults) {
    Object.assign(host, answer);
    await expect(warningLists.refresh(name)).rejects.toThrow(cause);
    const { nextRun, ...now } = await state();
    expect(now).toMatchObject({ count: 10, health: "failing", failure: expect.stringMatching(cause) });
    expect(Math.round((Date.parse(nextRun) - Date.now()) / 86_400_000)).toBe(answer.status ? 3 : 1);
  }
  const seenByOthers = await state(await server.org());
  expect([seenByOthers.url, seenByOthers.failure]).toEqual([new URL(host.url).origin, undefined]);
  expect(await warningLists.refresh(name, { force: true })).toMatchObject({ count: 8, health: "healthy" });

  Object.assign(host, { handle: undefined, status: 200, body: sites(12) });
  await server.cli("warninglist", "set", name, "--every", "1s");
  await until("the refresh", async () => (await state()).count === 12);
  await expectWarned(name, ["site-11.org"], []);
  expect(host.requests.at(-1).key).toBe("k");
});
