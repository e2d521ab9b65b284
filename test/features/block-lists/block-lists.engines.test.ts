import fc from "fast-check";
import { expect, test } from "vitest";
import { enc, pluck, range, record } from "../../support/helpers.ts";
import { addList, addWarningList, label, linesIn } from "../../support/lists.ts";
import { casesOf } from "../../support/run/full-run.ts";
import { engine, Server, sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("privateIndicatorsEnabled", true);

test("explain names every rule that keeps a value off the list", async () => {
  const analyst = await server.org();
  const address = (last, fields) =>
    analyst.indicator("addresses", { ip: `203.0.113.${last}`, confidence: 90, ...fields });
  await address(1);
  await address(2, { confidence: 10 });
  await address(3, { active: false });
  await address(4, { privateFlag: true });
  await analyst.post(`${await address(5)}/${label("TLP:AMBER+STRICT")}`);
  await address(6);
  await address(7, { confidence: null, active: false });
  await analyst.indicator("addresses", { ip: "10.0.0.1", confidence: 90 });
  await analyst.indicator("cidrBlocks", { Block: "198.51.100.0/24", confidence: 90 });
  await analyst.host("bad-host.com", { confidence: 90 });
  await server.admin.post("/v2/admin/exclusions", { type: "CIDR", value: "203.0.113.6/32" });
  const list = await addList(server, analyst, { types: ["addresses", "cidr"], filters: "confidence>50" });

  expect(await list.lines()).toEqual(["198.51.100.0/24", "203.0.113.1"]);
  for (const [value, codes] of Object.entries({
    "203[.]0.113.1": ["listed"],
    "203.0.113.2": ["filter"],
    "203.0.113.3": ["inactive"],
    "203.0.113.4": ["private"],
    "203.0.113.5": ["label"],
    "203.0.113.6": ["excluded"],
    "203.0.113.7": ["filter", "inactive"],
    "10.0.0.1": ["warningList"],
    "10.0.0.2": ["unknown", "warningList"],
    "bad-host.com": ["type"],
    "?!": ["unknown"],
  })) {
    expect(await list.codes(value), value).toEqual(codes);
  }
  expect(await list.explain("203.0.113.1")).toMatchObject({ listed: true, sources: [{ name: analyst.userName }] });
  expect((await list.explain("198.51.100.9")).reasons).toEqual([
    { code: "unknown", text: expect.stringContaining('the list has "198.51.100.0/24", a block that holds it') },
  ]);
});

test("a list and its explanations agree, whatever it selects", async () => {
  const score = fc.option(fc.nat(3), { nil: undefined });
  const tags = fc.subarray(["c2", "spam", "scan"]);
  const host = fc.record({
    rating: score,
    confidence: score,
    active: fc.nat(4).map(Boolean),
    tags,
    tlp: fc.constantFrom("CLEAR", "GREEN", "AMBER", "RED"),
  });
  const settings = fc.record({
    filters: fc.constantFrom("", "", "rating>0", "summary^h1", "active=false"),
    tags,
    clearance: fc.constantFrom("green", "amber", "red"),
    max: fc.nat(6),
  });
  const property = fc.asyncProperty(
    fc.array(host, { minLength: 16, maxLength: 16 }),
    settings,
    async (hosts, chosen) => {
      const analyst = await server.org();
      const indicator = hosts.map(({ tags, tlp, ...fields }, index) => ({
        ...fields,
        type: "Host",
        summary: `h${index}.com`,
        tag: tags.map((name) => ({ name })),
        securityLabel: [{ name: `TLP:${tlp}` }],
      }));
      expect((await analyst.batch({ indicator }, { version: "V2" })).errors).toEqual([]);
      const list = await addList(server, analyst, { types: "Host", ...chosen });
      const explained = await Promise.all(indicator.map(({ summary }) => list.explain(summary)));
      const lines = await list.lines();
      expect(lines).toEqual(
        pluck(
          explained.filter(({ listed }) => listed),
          "value",
        ),
      );
      expect((await analyst.get(list.path)).list.size).toBe(lines.length);
      if (explained.some(({ reasons }) => reasons[0].code === "overLimit")) expect(lines).toHaveLength(chosen.max);
    },
  );
  await fc.assert(property, { seed: 16, numRuns: casesOf(10) });
});

test("with max the highest rated stay, and what is left out anyway takes no room", async () => {
  const analyst = await server.org();
  await analyst.batch(range(6000).map((index) => record(`h${index}.com`, { rating: 1, confidence: 10 })));
  await analyst.host("co.uk", { rating: 5 });
  await analyst.host("unrated.com", { confidence: 100 });
  await analyst.indicator("addresses", { ip: "192.0.2.1", rating: 4.5 });
  await analyst.put("/v2/indicators/hosts/h7.com", { confidence: 11 });
  const list = await addList(server, analyst, { types: "Host,Address", max: 3 });

  expect(await list.lines()).toEqual(["192.0.2.1", "h5999.com", "h7.com"]);
  expect([await list.codes("h5998.com"), await list.codes("unrated.com")]).toEqual([["overLimit"], ["overLimit"]]);
  expect(linesIn((await list.fetch("?format=hosts")).text)).toHaveLength(3);

  await analyst.put(list.path, { max: 0 });
  const whole = await list.fetch("", { "accept-encoding": "gzip" });
  expect([whole.headers["content-encoding"], new Set(linesIn(whole.text)).size]).toEqual(["gzip", 6002]);
});

test("the ETag follows every change to the list on every node, and nothing else", async (context) => {
  const other = engine === "postgres" ? await new Server({ data: server.data, env: server.env }).start() : server;
  const analyst = await server.org();
  const [a, b] = [await analyst.host("etag-a.com"), await analyst.host("etag-b.com")];
  for (const host of [a, b]) await analyst.post(`${host}/tags/block`);
  const list = await addList(server, analyst, { types: "Host", tags: ["BLOCK"] });
  let { etag } = (await list.fetch()).headers;
  const poll = (node) => node.fetch(list.url, { headers: { "if-none-match": `"other", ${etag}` } });
  async function expectList(...names) {
    const { status, text, headers } = await poll(other);
    expect([status, linesIn(text)]).toEqual([200, names.map((name) => `etag-${name}.com`)]);
    etag = headers.etag;
    expect(await poll(server)).toMatchObject({ status: 304, text: "", headers: { etag } });
  }

  await analyst.indicator("addresses", { ip: "192.0.2.1" });
  await analyst.post("/v2/groups/threats", { name: "Elsewhere" });
  await analyst.host("unseen.com", { privateFlag: true });
  await (await server.org()).host("another-owners.com");
  expect((await poll(other)).status).toBe(304);
  expect((await list.fetch("?format=csv", { "if-none-match": etag })).status).toBe(200);

  await analyst.delete(`${a}/tags/block`);
  await expectList("b");
  await analyst.post(`${a}/tags/block`);
  await expectList("a", "b");
  await analyst.post(`${a}/${label("TLP:RED")}`);
  await expectList("b");
  await analyst.put(list.path, { clearance: "red" });
  await expectList("a", "b");
  await server.admin.post("/v2/admin/exclusions", { type: "Host", value: "etag-a.com" });
  await expectList("b");
  await server.admin.delete("/v2/admin/exclusions/Host/etag-a.com");
  await expectList("a", "b");
  const warnings = await addWarningList(server, context, "etag-b.com");
  await expectList("a");
  await server.admin.delete(warnings.path);
  await expectList("a", "b");
  await analyst.delete(a);
  await expectList("b");
  await analyst.put("/v2/tags/block", { name: "renamed" });
  await expectList("b");
  await analyst.delete("/v2/tags/renamed");
  await expectList();
});

test("a green list holds nothing that is marked red", async () => {
  const analyst = await server.org();
  const open = await analyst.host("open.bad-host.com");
  await analyst.post(`${await analyst.host("secret.bad-host.com")}/${label("TLP:RED")}`);
  const note = { type: "Description", value: "source-in-finance", displayed: true };
  const { attribute } = await analyst.post(`${open}/attributes`, note);
  await analyst.post(`${open}/attributes/${attribute.id}/${label("TLP:RED")}`);
  const { url } = await server.cli(
    "list",
    "add",
    "green",
    "--owner",
    analyst.owner,
    "--types",
    "Host",
    "--clearance",
    "green",
  );

  for (const format of ["plain", "hosts", "rpz", "suricata", "zeek", "csv"]) {
    const { text } = await server.fetch(`${url}?format=${format}`);
    expect(text, format).toContain("open.bad-host.com");
    expect(text, format).not.toMatch(/secret|source-in-finance/);
  }
});

test("nobody learns through a list what their own clearance hides", async () => {
  const analyst = await server.org();
  const junior = await server.user(analyst.owner, "admin", { clearance: "green" });
  const secret = await analyst.host("secret.com");
  await analyst.post(`${secret}/${label("TLP:RED")}`);
  await analyst.host("open.com");
  const list = await addList(server, analyst, { types: "Host", clearance: "red", filters: "summary=secret.com" });

  expect(await list.codes("www.secret.com")).toEqual(["unknown"]);
  const { value, ...hidden } = await list.explain("secret.com", junior);
  expect(await list.explain("absent.com", junior)).toEqual({ ...hidden, value: "absent.com" });
  const seen = [
    await list.explain("www.secret.com", junior).then(({ reasons }) => reasons),
    await list.explain("open.com", junior),
    await junior.get(list.path),
  ];
  expect(JSON.stringify(seen)).not.toMatch(/secret|"url"|"size"/);
  await junior.refused(404, "GET", `${secret}/lists`);

  for (const [method, suffix, body] of [
    ["POST", "/rotate"],
    ["PUT", "", { clearance: "green" }],
    ["DELETE", ""],
  ]) {
    expect(await junior.refused(401, method, list.path + suffix, body)).toMatch(/clearance red/);
  }
  await junior.refused(401, "POST", "/v2/lists", { name: "mine", types: "Host", clearance: "amber" });
  const own = await addList(server, junior, { types: "Host" });
  expect([own.clearance, await own.lines()]).toEqual(["green", ["open.com"]]);
  await junior.refused(401, "PUT", own.path, { clearance: "red" });
});

test("an editor sees the lists, their sizes and which hold an indicator, but no address", async () => {
  const analyst = await server.org();
  const editor = await server.user(analyst.owner, "editor");
  const host = await analyst.host("bad-host.com");
  const dns = await addList(server, analyst, { name: "dns", types: "Host" });
  await addList(server, analyst, { name: "edge", types: "Address" });

  const lists = await editor.all("/v2/lists?includeSize=true");
  expect(lists.map(({ name, size, url }) => [name, size, url])).toEqual([
    ["dns", 1, undefined],
    ["edge", 0, undefined],
  ]);
  expect(await editor.all(`${host}/lists`)).toMatchObject([
    { list: "dns", listed: true },
    { list: "edge", listed: false, reasons: [{ code: "type" }] },
  ]);
  await editor.refused(401, "POST", "/v2/lists", { name: "mine", types: "Host" });
  await editor.refused(401, "POST", `${dns.path}/rotate`);
  await (await server.org()).refused(404, "GET", dns.path);
});

test("an address works until it is rotated or removed, and reaches no log or audit trail", async () => {
  const analyst = await server.org();
  await analyst.host("bad-host.com");
  const list = (...args) => server.cli("list", ...args, "--owner", analyst.owner);
  const first = await list("add", "dns", "--types", "Host", "--tag", "c2");
  expect(await list("set", "DNS", "--no-tag", "--format", "hosts")).toMatchObject({ url: first.url, tags: [] });
  expect((await server.fetch(first.url)).text).toBe("0.0.0.0 bad-host.com\n");
  expect(await server.fetch(first.url, { method: "HEAD" })).toMatchObject({ status: 200, text: "" });
  const { stdout } = await server.runHere("explain", "dns", "bad-host[.]com", "--owner", analyst.owner);
  expect(stdout).toMatch(/^bad-host\.com is on the list dns\./);

  const second = await list("rotate", "dns");
  expect(await list("list")).toMatchObject([{ url: second.url, size: 1 }]);
  expect([(await server.fetch(first.url)).status, (await server.fetch(second.url)).status]).toEqual([404, 200]);
  await list("remove", "dns");
  expect((await server.fetch(second.url)).status).toBe(404);

  const records = server.log + JSON.stringify(await analyst.get("/v2/audit"));
  for (const { url } of [first, second]) expect(records).not.toContain(url.split("/").at(-1));
});

test("a list that could not be built is refused, with the cause", async () => {
  const analyst = await server.org();
  const list = await addList(server, analyst, { name: "Edge", types: "Address" });
  for (const [settings, cause] of [
    [{ name: "EDGE" }, /"Edge" is taken/],
    [{ types: undefined }, /types is required/],
    [{ types: [] }, /at least one/],
    [{ types: "Adress" }, /must be one of: Address/],
    [{ filters: "score>3" }, /no filter "score"/],
    [{ filters: "modifiedSince=soon" }, /ISO 8601/],
    [{ format: "hosts" }, /can hold none of the list's types/],
    [{ max: -1 }, /max must be/],
  ]) {
    expect(await analyst.refused(400, "POST", "/v2/lists", { name: "new", types: "Address", ...settings })).toMatch(
      cause,
    );
  }
  expect(await list.fetch("?format=pdf")).toMatchObject({ status: 400 });
  expect(await analyst.refused(404, "GET", `/v2/lists/${enc("no such")}/explain?value=a.com`)).toMatch(/no block list/);
});

test("a list outlives a custom type that it names", async () => {
  const analyst = await server.org();
  await server.admin.post("/v2/admin/indicatorTypes", { name: "JA3", branch: "ja3s", entity: "ja3", labels: ["Hash"] });
  const fingerprint = await analyst.indicator("ja3s", { Hash: "abc" });
  await analyst.host("bad-host.com");
  const list = await addList(server, analyst, { types: "JA3,Host" });
  expect(await list.lines()).toEqual(["abc", "bad-host.com"]);

  await analyst.delete(fingerprint);
  await server.admin.delete("/v2/admin/indicatorTypes/JA3");
  expect(await list.lines()).toEqual(["bad-host.com"]);
  expect((await analyst.put(list.path, { max: 5 })).list.types).toEqual(["Host"]);
});
