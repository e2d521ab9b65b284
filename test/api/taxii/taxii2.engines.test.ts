import { expect, test } from "vitest";
import { connectStore } from "../../../dist/core/storage/store.js";
import { pruneAudit, pruneTombstones } from "../../../dist/core/upkeep/retention.js";
import { enc, pluck, range, record } from "../../support/helpers.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";

const MEDIA_TYPE = "application/taxii+json;version=2.1";
const server = await sharedServer();

async function team(fields) {
  const analyst = await server.org();
  return { analyst, siem: await TaxiiClient.add(server, analyst.owner, fields) };
}

/** Everything so far, and a function that gives what has changed since. */
async function pull(siem) {
  const [{ body, headers }] = await siem.pages();
  return [body.objects, () => siem.objects({ added_after: headers["x-taxii-date-added-last"] })];
}

test("discovery leads to the root and the collections, with or without the last slash", async () => {
  const { analyst, siem } = await team();
  const root = `${server.url}/taxii2/main/`;
  const discovery = await siem.get("/taxii2");
  expect(discovery.headers["content-type"]).toBe(MEDIA_TYPE);
  expect(discovery.body).toMatchObject({ default: root, api_roots: [root] });
  expect((await siem.get(root)).body).toMatchObject({ versions: [MEDIA_TYPE], max_content_length: 10 * 1024 * 1024 });
  const { collections } = (await siem.get(`${root}collections`)).body;
  expect(collections).toMatchObject([{ title: analyst.owner, can_read: true, can_write: false }]);
  expect((await siem.get(await siem.collection())).body).toEqual(collections[0]);
  expect((await siem.pages()).map(({ text }) => text)).toEqual(["{}"]);
});

test("an apostrophe or a backslash in a value leaves its pattern valid", async () => {
  const { analyst, siem } = await team();
  await analyst.indicator("urls", { text: "http://bad-host.com/it's" });
  await analyst.indicator("mutexes", { Mutex: "Global\\x'y" });
  expect(pluck(await siem.objects(), "pattern")).toEqual([
    String.raw`[mutex:name = 'Global\\x\'y']`,
    String.raw`[url:value = 'http://bad-host.com/it\'s']`,
  ]);
});

test("an indicator keeps one id through both versions, an edit, a pause and its revocation", async () => {
  const { analyst, siem } = await team();
  const host = await analyst.host("life.example");
  const [[born], changes] = await pull(siem);
  const { id, created } = born;
  expect((await siem.poll()).one("Indicator").attributes.id).toBe(id.replace("indicator--", "threatkeep:indicator-"));

  await analyst.post(`${host}/securityLabels/TLP:AMBER`);
  await analyst.put(host, { active: false });
  const [paused] = await changes();
  expect([paused.id, paused.valid_until, paused.revoked]).toEqual([id, paused.modified, undefined]);
  await analyst.put(host, { active: true });
  expect((await changes())[0]).not.toHaveProperty("valid_until");

  await analyst.delete(host);
  await analyst.host("life.example");
  const [revoked, reborn] = await changes();
  const { pattern, object_marking_refs } = paused;
  expect(revoked).toMatchObject({ id, created, pattern, object_marking_refs, revoked: true });
  expect([revoked.modified > paused.modified, reborn.id === id, reborn.revoked]).toEqual([true, false, undefined]);
});

test("a custom type is published, and its revocation outlives the type", async () => {
  const { analyst, siem } = await team();
  const type = { name: "Bank Account", branch: "accounts", entity: "account", labels: ["IBAN", "Holder"] };
  await server.admin.post("/v2/admin/indicatorTypes", type);
  await analyst.post("/v2/indicators/accounts", { IBAN: "DE1", Holder: "Mule : Ltd" });
  const [[{ id, pattern }], changes] = await pull(siem);
  expect(pattern).toContain("value1 = 'DE1' AND x-threatkeep-custom:value2 = 'Mule : Ltd']");
  const properties = (await siem.poll()).all("Property");
  expect(properties.map(({ attributes, text }) => `${attributes.name}=${text}`)).toEqual([
    "IBAN=DE1",
    "Holder=Mule : Ltd",
  ]);

  await analyst.delete(`/v2/indicators/accounts/${enc("DE1 : Mule : Ltd")}`);
  await server.admin.delete(`/v2/admin/indicatorTypes/${enc(type.name)}`);
  expect(await changes()).toMatchObject([{ id, revoked: true }]);
});

test("a revocation is as hidden as its indicator was", async () => {
  const { analyst, siem } = await team({ clearance: "green" });
  await server.set("privateIndicatorsEnabled", true);
  const [open, red] = [await analyst.host("open.example"), await analyst.host("red.example")];
  const secret = await analyst.host("private.example", { privateFlag: true });
  const [[, seen], changes] = await pull(siem);
  const object = `${siem.path}objects/${seen.id}/`;
  expect((await siem.get(object)).body.objects).toEqual([seen]);

  await analyst.post(`${red}/securityLabels/TLP:RED`);
  expect((await siem.get(object)).status).toBe(404);
  for (const host of [open, red, secret]) await analyst.delete(host);

  expect(await changes()).toMatchObject([{ name: "open.example", revoked: true }]);
  expect([(await siem.get(object)).status, (await siem.get(`${object}versions/`)).status]).toEqual([404, 404]);
  expect(await siem.objects({}, "manifest")).toHaveLength(1);
});

test("one batch arrives once at any page size, and only the last page has no more", async () => {
  const { analyst, siem } = await team();
  const names = range(2400).map((index) => `h${index}.bad.example`);
  await analyst.batch(names.map((name) => record(name)));
  await analyst.batch(
    names.slice(0, 1100).map((name) => record(name)),
    { action: "Delete" },
  );
  for (const [limit, sizes] of [
    ["", [1000, 1000, 400]],
    [1200, [1200, 1200]],
    [99_999, [2400]],
  ]) {
    const pages = await siem.pages({ limit });
    const objects = pages.flatMap(({ body }) => body.objects);
    expect(pages.map(({ body }) => body.objects.length)).toEqual(sizes);
    expect([pluck(objects, "name"), objects.filter(({ revoked }) => revoked).length]).toEqual([names.toSorted(), 1100]);
    for (const { body, headers } of pages) {
      expect("next" in body).toBe(body.more);
      expect(headers["x-taxii-date-added-first"]).toBe(body.objects[0].modified);
      expect(headers["x-taxii-date-added-last"]).toBe(body.objects.at(-1).modified);
    }
  }
});

test("a page of long texts ends early, and the next one goes on", async () => {
  const { analyst, siem } = await team();
  for (const batch of range(10)) {
    await analyst.batch(
      range(30).map((index) => record(`h${batch}-${index}.example`, { description: "x".repeat(60_000) })),
    );
  }
  const sizes = (await siem.pages()).map(({ body }) => body.objects.length);
  expect([sizes.length, sizes[0] + sizes[1]]).toEqual([2, 300]);
});

test("filters, the manifest and versions agree with the objects", async () => {
  const { analyst, siem } = await team();
  for (const name of ["a.example", "b.example"]) await analyst.host(name);
  await analyst.batch({ indicator: [{ type: "Host", summary: "c.example", dateAdded: "2999-01-01T00:00:00Z" }] });
  const [a, b, c] = await siem.objects();
  for (const [filters, expected] of [
    [{ "match[id]": `${c.id},${a.id},indicator--x`, limit: 1 }, [a, c]],
    [{ "match[id]": a.id, added_after: a.modified }, []],
    [{ added_after: a.modified.replace("Z", "+00:00") }, [b, c]],
    [{ added_after: "0001-01-01T00:00:00Z", "match[colour]": "red" }, [a, b, c]],
    [{ added_after: "9999-12-31T23:59:59Z" }, []],
    [{ "match[type]": "malware,indicator", "match[spec_version]": "2.1", "match[version]": "first,last" }, [a, b, c]],
    [{ "match[type]": "malware" }, []],
    [{ "match[spec_version]": "2.0" }, []],
    [{ "match[version]": b.modified }, [b]],
    [{ "match[version]": `${a.modified},2999-01-01T00:00:00Z` }, [a, c]],
  ]) {
    expect(await siem.objects(filters), JSON.stringify(filters)).toEqual(expected);
  }
  const media_type = "application/stix+json;version=2.1";
  expect((await siem.objects({}, "manifest"))[0]).toEqual({
    id: a.id,
    date_added: a.modified,
    version: a.modified,
    media_type,
  });
  expect((await siem.get(`${siem.path}objects/${a.id}/versions/`)).body).toEqual({
    more: false,
    versions: [a.modified],
  });
  expect((await siem.get(`${siem.path}objects/${a.id}/?added_after=${a.modified}`)).body).toEqual({});
});

test("each error has the protocol's shape, and names its cause", async () => {
  const [{ siem }, neighbour] = [await team(), await team()];
  await neighbour.analyst.host("theirs.example");
  const [objects, [theirs]] = [`${await siem.collection()}objects/`, await neighbour.siem.objects()];
  for (const [status, cause, link, options] of [
    [400, "limit", `${objects}?limit=0`],
    [400, "limit must be given once", `${objects}?limit=1&limit=2`],
    [400, "next", `${objects}?next=1000`],
    [400, "added_after", `${objects}?added_after=2026-02-30T00:00:00Z`],
    [400, "match[version]", `${objects}?match%5Bversion%5D=newest`],
    [401, "Basic", objects, { headers: { authorization: "" } }],
    [403, "read-only", objects, { method: "POST" }],
    [403, "read-only", `${objects}${theirs.id}/`, { method: "DELETE" }],
    [404, "collection", `${neighbour.siem.path}objects/`],
    [404, "no object", `${objects}${theirs.id}/`],
    [404, "no object", `${objects}%zz/`],
    [404, "/taxii2/", "/taxii2/other/"],
    [404, "status", "/taxii2/main/status/1/"],
    [406, "version=2.1", objects, { headers: { accept: "application/vnd.oasis.taxii+json; version=2.0" } }],
    [406, "version=2.1", objects, { headers: { accept: "application/taxii+json;version=2.0" } }],
  ]) {
    const answer = await siem.get(link, options);
    expect([answer.status, answer.headers["content-type"]], link).toEqual([status, MEDIA_TYPE]);
    const description = expect.stringContaining(cause);
    expect(answer.body).toEqual({ title: expect.any(String), description, http_status: String(status) });
  }
  for (const accept of ["", "*/*", "application/taxii+json", 'text/html, application/taxii+json; version="2.1"']) {
    expect((await siem.get(objects, { headers: { accept } })).status, accept).toBe(200);
  }
});

test("a reader who comes back after its revocations were pruned is told so", async () => {
  const { analyst, siem } = await team();
  const host = await analyst.host("gone.example");
  const [[seen], changes] = await pull(siem);
  await analyst.delete(host);
  const [revoked] = await changes();

  const store = await connectStore(
    { folder: server.data, url: server.env.THREATKEEP_DATABASE_URL },
    "no key is needed",
  );
  for (const prune of [pruneAudit, pruneTombstones]) while (await prune(store, Date.now() + 1000));
  await store.close();

  const warningAfter = async (added_after) => (await siem.pages({ added_after }))[0].headers["x-deletions-kept-after"];
  expect(await warningAfter(seen.modified)).toBe(revoked.modified);
  expect([await warningAfter(revoked.modified), await warningAfter("")]).toEqual([undefined, undefined]);
});
