import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { range } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

async function published(settings) {
  const analyst = await server.org();
  const { list } = await analyst.post("/v2/lists", { name: "out", types: ["Host"], format: "misp-feed", ...settings });
  const get = (name, headers) => server.fetch(`${list.url}/${name}`, { headers });
  async function events() {
    const manifest = (await get("manifest.json")).body;
    const all = await Promise.all(Object.keys(manifest).map(async (uuid) => (await get(`${uuid}.json`)).body.Event));
    for (const event of all) expect(event).toMatchObject(manifest[event.uuid]);
    return all;
  }
  return { analyst, list, get, events, load: (text, options) => analyst.client.intake.import(text, options) };
}

const shown = ({ Attribute }) => Attribute.map(({ value, deleted }) => (deleted ? `-${value}` : value));
const byMarking = (events) =>
  events.map((event) => [event.Tag.find(({ name }) => /^tlp/.test(name))?.name, shown(event)]);

test("a change raises the timestamps, a withdrawal is marked, and the UUIDs stay", async () => {
  const { analyst, get, events, load } = await published();
  expect(await events()).toEqual([]);
  await load("one.example\ntwo.example");
  const [before] = await events();
  const { etag } = (await get("manifest.json")).headers;
  await load("203.0.113.9");
  expect((await get("manifest.json", { "if-none-match": etag })).status).toBe(304);

  await analyst.put("/v2/indicators/hosts/two.example", { active: false });
  const [after] = await events();
  expect([after.uuid, after.Attribute[0]]).toEqual([before.uuid, before.Attribute[0]]);
  expect(after.Attribute[1]).toMatchObject({ uuid: before.Attribute[1].uuid, value: "two.example", deleted: true });
  expect(Number(after.Attribute[1].timestamp)).toBeGreaterThan(Number(before.timestamp));
  expect((await get("hashes.csv")).text).toBe(
    `${createHash("md5").update("one.example").digest("hex")},${after.uuid}\n`,
  );

  await analyst.put("/v2/indicators/hosts/two.example", { active: true });
  await analyst.post("/v2/indicators/hosts/one.example/tags/heron");
  const [again] = await events();
  expect(again.Attribute).toMatchObject([
    {
      uuid: before.Attribute[0].uuid,
      type: "domain",
      to_ids: true,
      Tag: [{ name: "heron" }],
      timestamp: again.timestamp,
    },
    { uuid: before.Attribute[1].uuid, deleted: false, timestamp: again.timestamp },
  ]);
  await analyst.put("/v2/lists/out", { name: "renamed" });
  const [renamed] = await events();
  expect([renamed.uuid, renamed.info]).toEqual([before.uuid, "renamed, part 1"]);
  expect(Number(renamed.timestamp)).toBeGreaterThan(Number(again.timestamp));
});

test("each marking has its own events, and nothing is told under a lower one", async () => {
  const { analyst, events, load } = await published({ clearance: "amber" });
  await load("plain.example\nraised.example\nhidden.example");
  await load("green.example", { label: "TLP:GREEN" });
  await load("red.example", { label: "TLP:RED" });
  const Attribute = [{ type: "domain", value: "ours.example" }];
  await load(JSON.stringify({ Event: { info: "Ours alone", distribution: "0", Attribute } }));
  const host = "/v2/indicators/hosts/plain.example";
  const { attribute } = await analyst.post(`${host}/attributes`, {
    type: "Description",
    value: "Lure",
    displayed: true,
  });
  expect((await events())[0].Attribute[0].comment).toBe("Lure");

  await analyst.post(`${host}/attributes/${attribute.id}/securityLabels/TLP:AMBER`);
  await analyst.post("/v2/indicators/hosts/raised.example/securityLabels/TLP:AMBER");
  await analyst.post("/v2/indicators/hosts/hidden.example/securityLabels/TLP:RED");
  const after = await events();
  expect(byMarking(after)).toEqual([
    [undefined, ["plain.example", "-deleted", "-deleted"]],
    ["tlp:green", ["green.example"]],
    ["tlp:amber", ["raised.example"]],
  ]);
  expect(after[0].Attribute[0].comment).toBe("");
  const { explanation } = await analyst.get("/v2/lists/out/explain?value=ours.example");
  expect(explanation.reasons).toMatchObject([{ code: "label" }]);
});

test("a File is one object, and a piece that is cut out of a block is withdrawn", async () => {
  const { analyst, events, load } = await published({ types: ["File", "CIDR"] });
  const [md5, sha1] = ["ab".repeat(16), "cd".repeat(20)];
  await analyst.indicator("files", { md5, sha1 });
  await load("45.9.148.0/30");
  expect((await events()).map((event) => [shown(event), event.Object.map(shown)])).toEqual([
    [["45.9.148.0/30"], [[md5, sha1]]],
  ]);
  await server.admin.post("/v2/admin/exclusions", { type: "CIDR", value: "45.9.148.0/31" });
  await analyst.delete(`/v2/indicators/files/${md5}`);
  const [event] = await events();
  expect(shown(event)).toEqual(["-45.9.148.0/30", "45.9.148.2/31"]);
  expect([event.Object[0].deleted, shown(event.Object[0])]).toEqual([true, [`-${md5}`, `-${sha1}`]]);
});

test("events are bounded and have distinct timestamps, and old withdrawals make room", async () => {
  const { analyst, list, events, load } = await published();
  await load(
    range(1002)
      .map((number) => `h${number}.example`)
      .join("\n"),
  );
  const [first, second] = await events();
  expect([first.Attribute.length, second.Attribute.length, second.timestamp - first.timestamp]).toEqual([1000, 2, 1]);

  // The list's history is pruned before the feed is fetched again.
  await analyst.delete("/v2/indicators/hosts/h0.example");
  await analyst.get("/v2/lists/out");
  await server.sql(`delete from list_member where list_id = ${list.id} and went_at > 0`);
  await server.sql(`update list_state set forgotten_until = clock where list_id = ${list.id}`);
  expect(shown((await events())[0])[0]).toBe("-h0.example");

  await server.sql(`update list_feed_entry set "timestamp" = 1 where list_id = ${list.id} and withdrawn = 1`);
  await load("new.example");
  const values = shown((await events())[0]);
  expect([values.length, values[0], values.at(-1)]).toEqual([1000, "h1.example", "new.example"]);
});

test("the folder has only its own files, and another list has none", async () => {
  const { analyst, list, get, events, load } = await published();
  await load("one.example");
  const [{ uuid }] = await events();
  const plain = (await analyst.post("/v2/lists", { name: "plain", types: ["Host"] })).list;
  const missing = [list.url, `${plain.url}/manifest.json`].map((url) => server.fetch(url));
  missing.push(get(uuid), get(`${uuid.slice(0, -1)}2.json`), get("..%2Fmanifest.json"));
  expect((await Promise.all(missing)).map(({ status }) => status)).toEqual(Array(5).fill(404));
  expect((await server.fetch(`${plain.url}?format=misp-feed`)).status).toBe(400);
  expect((await server.fetch(`${list.url}?format=plain`)).text).toBe("one.example\n");
});
