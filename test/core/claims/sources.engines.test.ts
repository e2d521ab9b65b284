// The rules for sources that the random stories do not reach: ids, times, real files and feeds, and what goes out.
import { expect, test } from "vitest";
import { enc, pluck, until } from "../../support/helpers.ts";
import { addGroup, link } from "../../support/items.ts";
import { addList, label } from "../../support/lists.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

const [MD5, SHA1, OTHER_SHA1] = ["A".repeat(32), "B".repeat(40), "C".repeat(40)];
const HOST = "/v2/indicators/hosts/a.example";
const RED = label("TLP:RED");
const pathOf = (hash) => `/v2/indicators/files/${hash}`;

const batchOf = (indicator, group = []) => JSON.stringify({ indicator, group });
const fileOf = (...hashes) => ({ type: "File", summary: hashes.join(" : ") });
const hostOf = (fields) => ({ type: "Host", summary: "a.example", ...fields });
const stix = (fields) =>
  JSON.stringify({
    type: "bundle",
    id: "bundle--00000000-0000-4000-8000-000000000000",
    objects: [
      {
        type: "indicator",
        spec_version: "2.1",
        id: "indicator--00000000-0000-4000-8000-000000000001",
        created: "2025-01-01T00:00:00.000Z",
        modified: "2025-01-01T00:00:00.000Z",
        valid_from: "2025-01-01T00:00:00.000Z",
        pattern_type: "stix",
        pattern: "[domain-name:value = 'a.example']",
        ...fields,
      },
    ],
  });
const REVOKED = stix({ modified: "2025-02-01T00:00:00.000Z", revoked: true });

async function team() {
  const user = await server.org();
  const { intake } = user.client;
  const read = async (path) => Object.values(await user.get(`${path}?includeAdditional=true&includes=tags,labels`))[0];
  return {
    user,
    read,
    load: (content, options) => intake.import(content, options),
    undo: ({ id }) => intake.undo(id),
    states: async () => pluck(await user.all(`${HOST}/sources`), "state"),
    async addFeed(name, settings) {
      const feed = await serveFeed();
      await user.post("/v2/feeds", { name, url: feed.url, ...settings });
      return (body) => Object.assign(feed, { body }) && intake.runFeed(name, { force: true });
    },
  };
}

test("Files that an undo parts have their old ids, and what was said meanwhile goes to the hash that it named", async () => {
  const { user, read, load, undo } = await team();
  await load(`${MD5}\n${SHA1}\n`);
  const [before, threat] = [await user.all("/v2/indicators/files"), await addGroup(user, "threats")];
  await user.post(`${pathOf(SHA1)}/observations`, { count: 2 });
  const join = await load(batchOf([fileOf(MD5, SHA1)]));
  expect(await read(pathOf(MD5))).toMatchObject({ sha1: SHA1, observationCount: 2 });
  await user.post(`${pathOf(MD5)}/observations`, { count: 5 });
  await user.post(`${pathOf(SHA1)}/falsePositive`);
  await user.post(link(threat, pathOf(SHA1)));
  await user.put(pathOf(SHA1), { rating: 4 });
  await load(MD5, { tag: ["later"], label: "TLP:AMBER" });

  await undo(join);

  const [md5, sha1] = [await read(pathOf(MD5)), await read(pathOf(SHA1))];
  const securityLabel = [{ name: "TLP:AMBER" }];
  const idOf = (slot) => before.find((file) => file[slot]).id;
  expect(md5).toMatchObject({ id: idOf("md5"), observationCount: 5, falsePositiveCount: 0, securityLabel });
  expect(sha1).toMatchObject({ id: idOf("sha1"), observationCount: 2, falsePositiveCount: 1, securityLabel });
  expect([md5.rating, sha1.rating, pluck(md5.tag, "name"), sha1.tag ?? []]).toEqual([undefined, 4, ["later"], []]);
  expect(await user.summaries(`${threat}/indicators`)).toEqual([SHA1]);
});

test("an absorbed File goes out as ended, and as valid again once it is parted", async () => {
  const { user, load, undo } = await team();
  const taxii = await TaxiiClient.add(server, user.owner);
  const absorbed = async () => (await taxii.objects()).find(({ name }) => name === SHA1);
  await load(`${MD5}\n${SHA1}\n`);
  const { id } = await absorbed();
  const join = await load(batchOf([fileOf(MD5, SHA1)]));
  const ended = await absorbed();
  expect([ended.id, ended.revoked ?? false, typeof ended.valid_until]).toEqual([id, false, "string"]);
  await undo(join);
  const back = await absorbed();
  expect([back.id, back.valid_until, back.modified > ended.modified]).toEqual([id, undefined, true]);
});

test("a newer import of a source corrects its join, until that import is undone", async () => {
  const { user, load, undo } = await team();
  await load(`${MD5}\n${SHA1}\n`);
  const before = await user.all("/v2/indicators/files");
  await load(batchOf([fileOf(MD5, SHA1)]), { source: "Vendor" });
  const correction = await load(MD5, { source: "vendor" });
  expect(pluck(await user.all("/v2/indicators/files"), "id")).toEqual(pluck(before, "id"));
  await undo(correction);
  expect(await user.summaries()).toEqual([`${MD5} : ${SHA1}`]);
});

test("a join that merely leaves its feed parts nothing", async () => {
  const { user, load, addFeed } = await team();
  const run = await addFeed("Vendor");
  await load(`${MD5}\n${SHA1}\n`);
  await run(batchOf([fileOf(MD5, SHA1)]));
  await run(batchOf([hostOf()]));
  expect(await user.summaries("/v2/indicators")).toEqual([`${MD5} : ${SHA1}`, "a.example"]);
});

test("a feed corrects its label, hash and link, and a repeat changes nothing", async () => {
  const { user, read, addFeed } = await team();
  const run = await addFeed("Vendor");
  const groups = ["wrong", "right"].map((xid) => ({ type: "Threat", xid, name: xid }));
  const content = (sha1, name, groupXid) =>
    batchOf([{ ...fileOf(MD5, sha1), securityLabel: [{ name }], associatedGroups: [{ groupXid }] }], groups);
  await run(content(SHA1, "TLP:RED", "wrong"));
  const { id } = await read(pathOf(MD5));

  await run(content(OTHER_SHA1, "TLP:GREEN", "right"));

  expect(await read(pathOf(MD5))).toMatchObject({ id, sha1: OTHER_SHA1, securityLabel: [{ name: "TLP:GREEN" }] });
  expect([await user.count(), await user.names(`${pathOf(MD5)}/groups`)]).toEqual([1, ["right"]]);
  const { cursor } = await user.get("/v2/changes");
  expect(await run(content(OTHER_SHA1, "TLP:GREEN", "right"))).toMatchObject({ updated: 0, unchanged: 1 });
  expect((await user.get(`/v2/changes?cursor=${enc(cursor)}`)).change).toEqual([]);
  expect(await user.names(`${pathOf(MD5)}/groups`)).toEqual(["right"]);
});

test("an item that is kept only for a person's work keeps its verdict and labels, and nothing else", async () => {
  const { user, read, load, undo } = await team();
  const mistake = await load("a.example", { verdict: "benign", label: "TLP:RED", tag: ["theirs"], rating: 5 });
  await user.post(`${HOST}/observations`, { count: 1 });
  await undo(mistake);
  const host = await read(HOST);
  expect(host).toMatchObject({ verdict: "benign", securityLabel: [{ name: "TLP:RED" }] });
  expect([host.rating, host.tag ?? [], await user.count()]).toEqual([undefined, [], 0]);
});

test("a file of nothing but retractions is a good import, and ends a record that arrives later", async () => {
  const { load, undo, states } = await team();
  const retraction = await load(REVOKED);
  expect(retraction).toMatchObject({ status: "completed", created: 0 });
  await load(stix());
  expect(await states()).toEqual(["retracted"]);
  await undo(retraction);
  expect(await states()).toEqual(["live"]);
});

test("a feed retracts only its own claim, and an import only those of imports", async () => {
  const { load, addFeed, states } = await team();
  const [first, second] = [await addFeed("First"), await addFeed("Second")];
  await Promise.all([first(stix()), second(stix()), load(stix())]);
  await first(REVOKED);
  expect(await states()).toEqual(["live", "live", "retracted"]);
  await load(REVOKED);
  expect(await states()).toEqual(["live", "retracted", "retracted"]);
});

test("a value is not blocked before its valid_from", async () => {
  const { user, load, states } = await team();
  const list = await addList(server, user, { types: ["Host"] });
  await load(stix({ valid_from: "2200-01-01T00:00:00.000Z" }));
  expect([await states(), await list.lines()]).toEqual([["notYetValid"], []]);
});

test("a value ages from when its source last saw it, and an observation renews it", async () => {
  const { user, load, states } = await team();
  await user.put("/v2/ageing/Host", { lifetime: "30d" });
  await load("domain,last_seen\na.example,2022-03-01\n");
  expect([await states(), await user.count()]).toEqual([["aged"], 0]);
  await user.post(`${HOST}/observations`, { count: 1 });
  expect([await states(), await user.count()]).toEqual([["live"], 1]);
});

test("a publication speaks as its organization, and does not overrule a member", async () => {
  const [mine, theirs] = [await server.org(), await server.org()];
  const targetOwner = await server.community([mine, "editor"], [theirs, "editor"]);
  const [there, threat] = [`?owner=${enc(targetOwner)}`, await addGroup(mine, "threats")];
  await theirs.host("a.example", { rating: 1 }, there);
  await mine.post(link(threat, await mine.host("a.example", { rating: 5, confidence: 70 })));
  await mine.post(`${threat}/publish`, { targetOwner });
  expect((await theirs.get(HOST + there)).host).toMatchObject({ rating: 1, confidence: 70 });
  expect(await theirs.all(`${HOST}/sources${there}`)).toContainEqual(
    expect.objectContaining({ kind: "organization", reliability: "C", rating: 5, decides: ["verdict", "confidence"] }),
  );
});

test("removing a feed with undo takes back all that it brought", async () => {
  const { user, read, load, addFeed, states } = await team();
  await load("a.example", { rating: 1 });
  await (await addFeed("Vendor", { tag: ["vendor"], rating: 5 }))("a.example\nb.example\n");
  await user.delete("/v2/feeds/Vendor?undo=true");
  await until("the undo", async () => (await states()).length === 1);
  await user.refused(404, "GET", "/v2/indicators/hosts/b.example");
  expect([(await read(HOST)).rating, await user.names("/v2/tags")]).toEqual([1, []]);
});

test("withdrawing overrides lets the sources decide, and makes nobody call the value malicious", async () => {
  const { user, read, load, undo } = await team();
  const source = await load(batchOf([hostOf({ description: "Theirs", rating: 4 })]));
  await user.host("a.example", { verdict: "benign", rating: 0, description: "Ours" });
  await user.delete(`${HOST}/overrides`);
  expect(await read(HOST)).toMatchObject({ verdict: "malicious", rating: 4, description: "Theirs" });
  await undo(source);
  expect(await user.count()).toBe(0);
});

test("a person who states a verdict again has the latest word, through later writes", async () => {
  const { user, read, load } = await team();
  await user.host("a.example");
  await user.put(HOST, { verdict: "context" });
  await (await server.user(user.owner, "editor")).put(HOST, { verdict: "malicious" });
  await user.put(HOST, { verdict: "benign" });
  await load("a.example");
  expect((await read(HOST)).verdict).toBe("benign");
});

test("a source's attribute that a person edits keeps its id and labels, and outlives the source", async () => {
  const { user, load, undo } = await team();
  const attribute = [{ type: "Source", value: "Theirs", securityLabel: [{ name: "TLP:AMBER" }] }];
  const source = await load(batchOf([hostOf({ attribute })]));
  const [{ id }] = await user.all(`${HOST}/attributes`);
  await user.put(`${HOST}/attributes/${id}`, { value: "Ours" });
  await undo(source);
  expect(await user.all(`${HOST}/attributes`)).toMatchObject([{ id, value: "Ours" }]);
  expect(await user.names(`${HOST}/attributes/${id}/securityLabels`)).toEqual(["TLP:AMBER"]);
});

test("a label on a description hides its words in sources, explain and History", async () => {
  const { user, read, load } = await team();
  const partner = await server.user(user.owner, "admin", { clearance: "amber" });
  const list = await addList(server, user, { types: ["Host"], clearance: "green" });
  await load("a.example");
  for (const source of ["One", "Two"]) await load(batchOf([hostOf({ description: "Hushed" })]), { source });
  const paths = [`${HOST}/sources`, `/v2/items/${(await read(HOST)).id}/history`];
  const shows = async (reader) =>
    [...(await Promise.all(paths.map(reader.get))), await list.explain("a.example", reader)].map((answer) =>
      JSON.stringify(answer).includes("Hushed"),
    );
  expect(await shows(partner)).toEqual([true, true, true]);
  const [{ id }] = await user.all(`${HOST}/attributes`);
  await user.post(`${HOST}/attributes/${id}/${RED}`);
  expect([await shows(partner), await shows(user)]).toEqual([
    [false, false, false],
    [true, true, true],
  ]);
});

test("after all of that, every item is what its claims give", async () => {
  expect(await server.cli("doctor")).toMatchObject({ ok: true });
});
