import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { enc, pluck, range, record } from "../../support/helpers.ts";
import { addList, addWarningList, label, linesIn } from "../../support/lists.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { casesOf, isFullRun } from "../../support/run/full-run.ts";
import { engine, Server, sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

const inOrder = async (list, query) => (await list.fetch(query)).text.split("\n").filter(Boolean);
const historyOf = async (reader, list, query = "") =>
  (await reader.get(`${list.path}/history?resultLimit=10000${query}`)).event;
const story = (events) => events.map(({ action, value, code }) => `${action} ${value} ${code}`);

async function exclude(type, value, options) {
  onTestFinished(() => server.admin.call("DELETE", `/v2/admin/exclusions/${type}/${enc(value)}`));
  return (await server.admin.client.exclusions.add(type, value, options)).removedFromLists;
}

test("after any changes a kept list is what a new one would be, and its history and previews add up", async () => {
  const host = fc.nat(7).map((index) => `h${index}.com`);
  const settings = fc.record({ max: fc.nat(4), filters: fc.constantFrom("", "confidence>0") });
  const change = fc.oneof(
    { weight: 5, arbitrary: fc.record({ host, confidence: fc.nat(2), active: fc.nat(4).map(Boolean) }) },
    fc.record({ deleted: host }),
    fc.record({ settings }),
  );
  const rounds = fc.array(fc.array(change, { minLength: 2, maxLength: 5 }), { minLength: 6, maxLength: 6 });
  const property = fc.asyncProperty(settings, rounds, async (first, rounds) => {
    const analyst = await server.org();
    const list = await addList(server, analyst, { types: "Host", ...first });
    let current = first;
    for (const changes of rounds) {
      for (const { host, deleted, settings, ...fields } of changes) {
        if (host) await analyst.host(host, fields);
        if (deleted) await analyst.call("DELETE", `/v2/indicators/hosts/${deleted}`);
        if (!settings) continue;
        const [preview, before] = [await analyst.client.blockLists.preview(list.name, settings), await list.lines()];
        await analyst.put(list.path, settings);
        const after = await list.lines();
        const count = (some, others) => some.filter((line) => !others.includes(line)).length;
        expect(preview).toMatchObject({
          added: count(after, before),
          removed: count(before, after),
          size: after.length,
        });
        current = settings;
      }
      expect(await inOrder(list)).toEqual(await inOrder(await addList(server, analyst, { types: "Host", ...current })));
    }
    const replayed = new Set();
    for (const { action, value } of await historyOf(analyst, list)) {
      expect(replayed.has(value)).toBe(action === "removed");
      replayed[action === "added" ? "add" : "delete"](value);
    }
    expect([...replayed].sort()).toEqual(await list.lines());
    expect((await analyst.get(list.path)).list.size).toBe(replayed.size);
  });
  await fc.assert(property, { seed: 14, numRuns: casesOf(5) });
});

test.runIf(isFullRun)(
  "readers on every node get the whole list, best first, while it is reordered and worked out anew",
  async () => {
    const other = engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : server;
    const analyst = await server.org();
    const list = await addList(server, analyst, { types: "Host" });
    const scored = (confidence) =>
      range(11_000).map((index) => record(`n${index}.com`, { confidence: confidence(index) }));
    const pullAll = () =>
      Promise.all(range(4).map(async (index) => linesIn((await (index % 2 ? other : server).fetch(list.url)).text)));
    const expectWhole = (answers) => {
      for (const lines of answers) expect([lines.length, new Set(lines).size]).toEqual([11_000, 11_000]);
    };
    await analyst.batch(scored((index) => index % 50));
    expectWhole(await pullAll());

    let isWriting = true;
    const writing = Promise.all([
      analyst.batch(scored((index) => 99 - (index % 50))),
      analyst.put(list.path, { max: 20_000 }),
    ]).finally(() => {
      isWriting = false;
    });
    while (isWriting) expectWhole(await pullAll());
    await writing;
    expect((await inOrder(list)).slice(0, 2)).toEqual(["n10950.com", "n10900.com"]);
    expect((await server.cli("list", "history", list.name, "--owner", analyst.owner)).length).toBe(11_000);

    // The list's own format is patched in memory, and any other is written from the rows.
    for (const [index, confidence, deleted] of [
      [7, 100, 149],
      [5000, 75, 120],
      [10_950, 0, 199],
      [20_000, 60, 100],
      [3, 0, 7],
    ]) {
      await analyst.host(`n${index}.com`, { confidence });
      await analyst.delete(`/v2/indicators/hosts/n${deleted}.com`);
      expect((await list.fetch()).text).toBe((await list.fetch("?format=hosts")).text.replaceAll("0.0.0.0 ", ""));
    }
  },
);

test("a list says what it held at an earlier time, and never what has been hidden since", async () => {
  const analyst = await server.org();
  const reader = await server.user(analyst.owner, "reader", { clearance: "amber" });
  const paths = {};
  for (const name of ["stays", "deleted", "hidden", "hidden-and-deleted"])
    paths[name] = await analyst.host(`${name}.com`);
  const list = await addList(server, analyst, { types: "Host" });
  await sleep(5);
  const at = new Date().toISOString();
  await sleep(5);
  for (const name of ["hidden", "hidden-and-deleted"]) await analyst.post(`${paths[name]}/${label("TLP:RED")}`);
  for (const name of ["deleted", "hidden-and-deleted"]) await analyst.delete(paths[name]);
  await analyst.host("later.com");

  const heldThen = async (asker) => {
    const values = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const page = await asker.get(`${list.path}/members?at=${at}&resultLimit=1${cursor && `&cursor=${cursor}`}`);
      values.push(...pluck(page.member, "value"));
      cursor = page.cursor;
    }
    return values;
  };
  expect(await heldThen(reader)).toEqual(["deleted.com", "stays.com"]);
  expect(await heldThen(analyst)).toHaveLength(4);
  expect(story(await historyOf(reader, list, "&newestFirst=true"))).toEqual([
    "added later.com indicator",
    "removed deleted.com deleted",
    "added deleted.com first",
    "added stays.com first",
  ]);
  expect(await historyOf(reader, list, "&value=deleted[.]com")).toHaveLength(2);
  expect(await historyOf(reader, list, "&value=hidden.com")).toEqual([]);
  expect(story(await historyOf(analyst, list, `&value=hidden.com&since=${at}`))).toEqual(["removed hidden.com label"]);

  const junior = await server.user(analyst.owner, "admin", { clearance: "green" });
  for (const part of ["history", "members"]) await junior.refused(401, "GET", `${list.path}/${part}`);
  await junior.refused(401, "POST", `${list.path}/preview`, { clearance: "green" });
  await reader.refused(400, "GET", `${list.path}/history?cursor=soon`);
});

test("an exclusion says beforehand what it cuts, and the pieces of a block count towards max", async () => {
  const analyst = await server.org();
  await analyst.indicator("cidrBlocks", { Block: "198.18.0.0/29", rating: 5 });
  await analyst.indicator("addresses", { ip: "198.18.1.1" });
  const list = await addList(server, analyst, { types: "Address,CIDR", max: 3 });
  const forecast = await exclude("Address", "198.18.0.5", { dryRun: true });
  expect(await list.lines()).toEqual(["198.18.0.0/29", "198.18.1.1"]);
  expect(forecast).toEqual([{ list: list.name, ownerName: analyst.owner, count: 2, remaining: 1 }]);
  expect(await exclude("Address", "198.18.0.5")).toEqual(forecast);

  const pieces = ["198.18.0.0/30", "198.18.0.4/32", "198.18.0.6/31"];
  expect(await inOrder(list)).toEqual(pieces);
  expect((await inOrder(list, "?format=suricata"))[0]).toContain(`-> [${pieces.join()}] any`);
  expect(await list.explain("198.18.0.0/29")).toMatchObject({ listed: true, pieces });
  expect((await list.explain("198.18.0.5")).coveredBy).toEqual([]);
  expect((await list.explain("198.18.0.7")).coveredBy).toMatchObject([{ value: "198.18.0.6/31", via: "cidr" }]);
  await analyst.put(list.path, { max: 2 });
  expect(await inOrder(list)).toEqual(["198.18.1.1"]);
});

test("an exclusion with subdomains refuses all that lies on them, until it is narrowed", async () => {
  const analyst = await server.org();
  await exclude("Host", "our-firm.example", { subdomains: true });
  await exclude("Host", "our-firm.example");
  await analyst.refused(403, "POST", "/v2/indicators/hosts", { hostName: "a.b.our-firm.example" });
  await analyst.refused(403, "POST", "/v2/indicators/urls", { text: "https://www.our-firm.example/login" });
  await analyst.refused(403, "POST", "/v2/indicators/emailAddresses", { address: "boss@our-firm.example" });
  await analyst.host("not-our-firm.example");
  await exclude("Host", "our-firm.example", { subdomains: false });
  await analyst.host("a.b.our-firm.example");
  const block = { type: "CIDR", value: "192.0.2.0/24", subdomains: true };
  expect(await server.admin.refused(400, "POST", "/v2/admin/exclusions", block)).toMatch(/only for the type Host/);
  await analyst.refused(401, "POST", "/v2/admin/exclusions?dryRun=true", { type: "Host", value: "a.example" });
});

test("a warning list can be carved out, ignored, or waived for one value", async (context) => {
  const analyst = await server.org();
  await analyst.indicator("cidrBlocks", { Block: "198.19.0.0/30" });
  for (const name of ["c2", "other"]) await analyst.host(`${name}.dyn-host.example`);
  const warnings = await addWarningList(server, context, "198.19.0.1\ndyn-host.example\n");
  const list = await addList(server, analyst, { types: "CIDR,Host", carve: true });
  const lists = analyst.client.blockLists;
  expect(await list.lines()).toEqual(["198.19.0.0/32", "198.19.0.2/31"]);
  expect(await lists.allow(list.name, "C2[.]dyn-host.example")).toMatchObject({
    allowed: ["c2.dyn-host.example"],
    size: 2,
  });
  expect(await lists.disallow(list.name, "c2.dyn-host.example")).toMatchObject({ allowed: [], size: 1 });
  await lists.change(list.name, { ignoreWarnings: [warnings.name.toUpperCase()] });
  expect(await list.lines()).toEqual(["198.19.0.0/30", "c2.dyn-host.example", "other.dyn-host.example"]);
  expect(await analyst.refused(400, "PUT", list.path, { ignoreWarnings: ["typo"] })).toMatch(/no warning list "typo"/);
  expect(await analyst.refused(400, "POST", `${list.path}/allowed`, { value: "?!" })).toMatch(/not a value of/);
});

test("deleting a tag or removing a feed says what the lists lose, before and after", async () => {
  const analyst = await server.org();
  const lists = analyst.client.blockLists;
  const feed = await serveFeed("only-fed.com\nshared.com\n");
  await analyst.post("/v2/feeds", { name: "vendor", url: feed.url, paused: true });
  await server.cli("feed", "run", "vendor", "--owner", analyst.owner);
  for (const path of [await analyst.host("shared.com"), await analyst.host("own.com")])
    await analyst.post(`${path}/tags/c2`);
  await analyst.post("/v2/indicators/hosts/own.com/tags/spam");
  await addList(server, analyst, { name: "all", types: "Host" });
  await addList(server, analyst, { name: "tagged", types: "Host", tags: ["c2", "spam"] });

  for (const [removed, path, loss] of [
    [{ tag: "C2" }, "/v2/tags/c2", { list: "tagged", count: 1, remaining: 1 }],
    [{ feed: "vendor" }, "/v2/feeds/vendor", { list: "all", count: 1, remaining: 2 }],
  ]) {
    const removedFromLists = [{ ...loss, ownerName: analyst.owner }];
    expect(await lists.forecast(removed)).toEqual(removedFromLists);
    const answer = await analyst.client.request("DELETE", path);
    expect(answer).toEqual({ apiCalls: 1, resultCount: 0, status: "Success", data: { removedFromLists } });
  }
});

test("a list keeps the hidden carriers of a tag that someone with less clearance renames", async () => {
  const analyst = await server.org();
  const junior = await server.user(analyst.owner, "editor", { clearance: "green" });
  const [open, secret] = [await analyst.host("open.com"), await analyst.host("secret.com")];
  await analyst.post(`${secret}/${label("TLP:RED")}`);
  for (const path of [open, secret]) await analyst.post(`${path}/tags/old`);
  const add = (clearance) => addList(server, analyst, { types: "Host", tags: ["Old"], clearance });
  const [red, green] = [await add("red"), await add("green")];
  await junior.put("/v2/tags/old", { name: "new" });
  expect([await red.lines(), await green.lines()]).toEqual([["open.com", "secret.com"], ["open.com"]]);
  expect((await junior.get(green.path)).list.tags).toEqual(["new"]);
});

test("a feed's next run does not undo the rename of a tag or a label", async () => {
  const analyst = await server.org();
  const feed = await serveFeed("domain,tags\na.com,theirs\n");
  await analyst.post("/v2/securityLabels", { name: "Paid", description: "Under licence" });
  await analyst.post("/v2/feeds", { name: "vendor", url: feed.url, paused: true, tag: ["ours"], label: "Paid" });
  await analyst.client.intake.runFeed("vendor");
  const list = await addList(server, analyst, { types: "Host", filters: "tag=ours,tag=theirs" });
  await analyst.put("/v2/securityLabels/Paid", { name: "Licensed" });
  await analyst.put("/v2/tags/ours", { name: "c2" });
  await analyst.put("/v2/tags/theirs", { name: "interim" });
  await analyst.put("/v2/tags/interim", { name: "heron" });
  feed.body += "b.com,Theirs\n";
  await analyst.client.intake.runFeed("vendor");
  expect(await list.lines()).toEqual(["a.com", "b.com"]);
  expect(pluck((await analyst.get("/v2/tags")).tag, "name")).toEqual(["c2", "heron"]);
  const shown = (await analyst.get("/v2/feeds/vendor")).feed;
  expect([shown.tag, shown.label, shown.renamedTags]).toEqual([["c2"], "Licensed", undefined]);
});

test("renaming a feed takes nothing off a list, and puts nothing on one, that an import of the same name gave", async () => {
  const analyst = await server.org();
  await analyst.post("/v2/feeds", { name: "vendor", url: (await serveFeed()).url, paused: true });
  await analyst.client.intake.import("a.com\n", { source: "Vendor" });
  const add = (filters) => addList(server, analyst, { types: "Host", filters });
  const [theirs, others] = [await add("source=vendor"), await add("source!vendor")];
  const rename = () => analyst.client.data("PUT", "/v2/feeds/vendor", { body: { name: "supplier" } });
  await expect(rename()).rejects.toThrow(theirs.name);
  await analyst.delete(theirs.path);
  await rename();
  expect((await analyst.get(others.path)).list.filters).toBe("source!vendor,source!supplier");
});

test("a list follows a renamed type", async () => {
  const analyst = await server.org();
  await server.admin.post("/v2/admin/indicatorTypes", {
    name: "Coin",
    branch: "coins",
    entity: "coin",
    labels: ["Serial"],
  });
  const list = await addList(server, analyst, { types: "Coin" });
  await server.admin.put("/v2/admin/indicatorTypes/Coin", { name: "Wallet" });
  await analyst.indicator("coins", { Serial: "abc" });
  expect(await list.lines()).toEqual(["abc"]);
});

test("only what is malicious is listed, and explain says whose word decided", async () => {
  const analyst = await server.org();
  const bring = (text, settings) => analyst.client.intake.import(text, settings);
  await bring("agreed.com\ndisputed.com\noverruled.com\n", { source: "vendor" });
  const list = await addList(server, analyst, { types: "Host" });
  await bring("disputed.com\n", { source: "partner", verdict: "benign" });
  await analyst.put("/v2/indicators/hosts/overruled.com", { verdict: "benign" });

  expect(await list.lines()).toEqual(["agreed.com"]);
  const [[disputed], [overruled]] = await Promise.all(
    ["disputed.com", "overruled.com"].map(async (value) => (await list.explain(value)).reasons),
  );
  expect(disputed.code).toBe("verdict");
  expect(disputed.text).toMatch(/disputed.*"vendor" \(reliability C\) says malicious, and "partner" .* says benign/);
  expect(overruled.text).toContain(`"${analyst.userName}" set it`);
});

test("explain names a listed URL that blocks another in the list's format", async () => {
  const analyst = await server.org();
  await analyst.indicator("urls", { text: "http://lure.example/kit/" });
  const list = await addList(server, analyst, { types: "URL", format: "panos-url" });
  const coversOf = async (value) => pluck((await list.explain(value)).coveredBy, "value");
  expect(await coversOf("https://lure.example/kit/login")).toEqual(["http://lure.example/kit/"]);
  expect([await coversOf("http://lure.example/kit/"), await coversOf("lure.example")]).toEqual([[], []]);
});

test("filters follow a renamed tag and feed, and one that holds an age is worked out again as time passes", async () => {
  const analyst = await server.org();
  const feed = await serveFeed("www.fed.com\nelsewhere.com\n");
  await analyst.post("/v2/feeds", { name: "vendor", url: feed.url, paused: true, tag: ["c2"] });
  await server.cli("feed", "run", "vendor", "--owner", analyst.owner);
  await analyst.post(`${await analyst.host("own.fed.com")}/tags/c2`);
  const list = await addList(server, analyst, { types: "Host", filters: "tag=C2,source=vendor,within=fed.com" });
  const waiting = await addList(server, analyst, { types: "Host", filters: "source=supplier" });
  await analyst.put("/v2/tags/c2", { name: "c2, old" });
  await analyst.put("/v2/feeds/vendor", { name: "supplier" });
  expect((await analyst.get(list.path)).list.filters).toBe("tag=c2\\, old,source=supplier,within=fed.com");
  expect([await list.lines(), (await waiting.lines()).length]).toEqual([["www.fed.com"], 2]);
  expect(await analyst.client.blockLists.forecast({ tag: "c2, old" })).toMatchObject([
    { list: list.name, remaining: 0 },
  ]);

  const recent = await addList(server, analyst, { types: "Host", filters: "dateAdded>-1d" });
  const passFiveMinutes = () => server.sql(`update list_state set reworked_at = 0 where list_id = ${recent.id}`);
  const { etag } = (await recent.fetch()).headers;
  await passFiveMinutes();
  expect((await recent.fetch()).headers.etag).toBe(etag);
  await server.sql("update item set date_added = 0 where name = 'elsewhere.com'");
  await passFiveMinutes();
  expect(await recent.lines()).toEqual(["own.fed.com", "www.fed.com"]);
});

test("a tag that keeps values off a list cannot be deleted while they have it", async () => {
  const analyst = await server.org();
  const host = await analyst.host("payroll.example");
  await analyst.post(`${host}/tags/Ours`);
  await analyst.post("/v2/lists", { name: "dns", types: ["Host"], filters: "rating<4,tag!=ours", clearance: "red" });
  const editor = await server.user(analyst.owner, "editor", { clearance: "amber" });
  const refusals = [await analyst.call("DELETE", "/v2/tags/Ours"), await editor.call("DELETE", "/v2/tags/Ours")];
  expect(refusals.map(({ status, body }) => [status, /off (.*), which/.exec(body.message)[1]])).toEqual([
    [400, 'the block list "dns"'],
    [400, "a block list"],
  ]);
  await analyst.post("/v2/tags", { name: "Ours" });
  await analyst.delete(`${host}/tags/Ours`);
  await analyst.delete("/v2/tags/Ours");
});
