// MISP events go in and come out whole, with what has changed here since.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { addGroup, idOf, link } from "../../support/items.ts";
import {
  attribute,
  attributesOf,
  domain,
  event,
  exportEvents,
  importEvents,
  liveValues,
  THEN,
  tagsOn,
  uuid,
} from "../../support/misp-events.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { sharedServer, tempPath } from "../../support/server.ts";

const server = await sharedServer();
const [MD5, SHA1] = ["ab".repeat(16), "cd".repeat(20)];
const LATER = "1710000000";
const hostPath = (name) => `/v2/indicators/hosts/${name}`;

const file = {
  ...{
    uuid: uuid(50),
    name: "file",
    "meta-category": "file",
    template_version: "25",
    comment: "The dropper",
    timestamp: THEN,
  },
  ObjectReference: [{ uuid: uuid(51), referenced_uuid: uuid(101), relationship_type: "connects-to" }],
  Attribute: [
    attribute(4, "md5", MD5, { object_relation: "md5" }),
    attribute(5, "sha1", SHA1, { object_relation: "sha1" }),
    attribute(6, "filename", "parcel.exe", { object_relation: "filename", to_ids: false }),
  ],
};
const sighting = {
  uuid: uuid(60),
  type: "0",
  date_sighting: THEN,
  source: "sensor",
  Organisation: { name: "Acme", uuid: uuid(9) },
};
const whole = event(
  1,
  [
    domain(1, "lure.example", {
      comment: "Landing page",
      Tag: [{ name: "c2", colour: "#123456" }],
      Sighting: [sighting],
    }),
    attribute(2, "text", "Sent on Mondays", {
      category: "Other",
      to_ids: false,
      first_seen: "2023-11-01T00:00:00.000000+00:00",
    }),
    attribute(3, "attachment", "lure.txt", { to_ids: false, data: "aGVsbG8=" }),
    domain(7, "old.example", { deleted: true }),
    attribute(8, "ip-dst|port", "192.0.2.9|443", { to_ids: false }),
  ],
  {
    ...{ threat_level_id: "1", analysis: "2", published: true, publish_timestamp: "1700000060", extends_uuid: uuid(2) },
    Orgc: { name: "Acme", uuid: uuid(9) },
    Tag: [{ name: "tlp:green" }, { name: 'misp-galaxy:threat-actor="Heron"' }],
    Galaxy: [
      { type: "threat-actor", GalaxyCluster: [{ value: "Heron", tag_name: 'misp-galaxy:threat-actor="Heron"' }] },
    ],
    Object: [file],
    EventReport: [{ uuid: uuid(70), name: "Findings", content: "The lure is at lure[.]example.", timestamp: THEN }],
  },
);

test("an event comes out with all that it came with, under ids that stay", async () => {
  const user = await server.org();
  await importEvents(user, [whole]);
  const exported = await exportEvents(user);
  expect(exported).toMatchObject([{ ...whole, attribute_count: "7" }]);
  const [{ id, Attribute, Object: objects }] = exported;
  expect(id).toBe(String((await user.all("/v2/groups/events"))[0].id));
  expect(objects[0].ObjectReference[0].referenced_id).toBe(Attribute[0].id);
  await importEvents(user, [whole]);
  expect(await exportEvents(user)).toEqual(exported);
});

test("a feed's folder holds the same events, and is imported as they are", async () => {
  const [user, other, folder] = [await server.org(), await server.org(), tempPath("feed")];
  await importEvents(user, [whole, event(2, [domain(20, "second.example")])]);
  expect(await server.cli("export", folder, "--format", "misp-feed", "--owner", user.owner)).toMatchObject({
    eventCount: 2,
  });
  expect(readdirSync(folder).sort()).toEqual([`${uuid(1)}.json`, `${uuid(2)}.json`, "hashes.csv", "manifest.json"]);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  expect(JSON.parse(read("manifest.json"))[uuid(1)]).toMatchObject({
    info: "Lure 1",
    timestamp: THEN,
    Orgc: { name: "Acme" },
  });
  // The digest of "443", which is half of a composite value.
  expect(read("hashes.csv")).toContain(`13f3cf8c531952d72e5847c4183e6910,${uuid(1)}\n`);
  await server.cli("import", folder, "--owner", other.owner);
  expect((await exportEvents(other))[0]).toMatchObject(whole);
});

test("a newer version replaces an older one in either order, until it is undone", async () => {
  const newer = event(
    1,
    [
      domain(1, "a.example", { timestamp: LATER, comment: "New" }),
      domain(2, "b.example", { timestamp: LATER, deleted: true }),
    ],
    { timestamp: LATER, info: "Renamed" },
  );
  const older = event(1, [domain(1, "a.example"), domain(2, "b.example"), domain(3, "c.example")]);
  for (const isNewerFirst of [true, false]) {
    const user = await server.org();
    const first = await importEvents(user, [isNewerFirst ? newer : older]);
    const second = await importEvents(user, [isNewerFirst ? older : newer]);
    const merged = await exportEvents(user);
    expect([merged.length, merged[0].info, liveValues(merged)]).toEqual([1, "Renamed", ["a.example", "c.example"]]);
    await user.client.intake.undo((isNewerFirst ? first : second).id);
    const [left] = await exportEvents(user);
    expect([left.info, liveValues([left]), left.Attribute.map(({ id }) => id)]).toEqual([
      "Lure 1",
      ["a.example", "b.example", "c.example"],
      merged[0].Attribute.map(({ id }) => id),
    ]);
    await user.client.intake.undo((isNewerFirst ? second : first).id);
    expect(await exportEvents(user)).toEqual([]);
  }
});

test("people's edits show, and raise the timestamps of what they change", async () => {
  const user = await server.org();
  const names = ["benign", "red", "tagged", "deleted", "unlinked", "untouched"];
  await importEvents(user, [
    event(
      1,
      names.map((name, at) => domain(at, `${name}.example`, { Tag: [{ name: "old" }] })),
    ),
  ]);
  const group = `/v2/groups/events/${(await user.all("/v2/groups/events"))[0].id}`;
  await user.put(hostPath("benign.example"), { verdict: "benign" });
  await user.post(`${hostPath("red.example")}/securityLabels/TLP:RED`);
  await user.post(`${hostPath("tagged.example")}/tags/new`);
  await user.delete(`${hostPath("tagged.example")}/tags/old`);
  await user.delete(hostPath("deleted.example"));
  await user.delete(link(group, hostPath("unlinked.example")));
  await user.put(group, { name: "Our name" });
  const [edited, standIn] = await exportEvents(user);
  const summary = (one) => [one.value, one.to_ids, one.deleted, tagsOn(one).join(), one.timestamp === THEN];
  expect(edited.Attribute.map(summary)).toEqual([
    ["benign.example", false, false, "old", false],
    ["red.example", true, false, "old,tlp:red", false],
    ["tagged.example", true, false, "new", false],
    ["unlinked.example", true, true, "old", false],
    ["untouched.example", true, false, "old", true],
  ]);
  expect([edited.info, Number(edited.timestamp) > Number(LATER), liveValues([standIn])]).toEqual([
    "Our name",
    true,
    ["unlinked.example"],
  ]);
  await user.delete(group);
  expect((await exportEvents(user)).map(({ uuid }) => uuid)).toEqual([standIn.uuid]);
});

test("a hidden indicator goes out nowhere, however an event repeats it", async () => {
  const user = await server.org();
  const repeats = [
    domain(10, "lure.example", { category: "External analysis", to_ids: false }),
    attribute(11, "text", "See hxxp://lure[.]example/a", { to_ids: false }),
    domain(12, "open.example", { comment: "Beside LURE.example" }),
    attribute(13, "domain|ip", "lure.example|192.0.2.1"),
  ];
  await importEvents(user, [{ ...whole, Attribute: [...whole.Attribute, ...repeats] }]);
  await user.post(`${hostPath("lure.example")}/securityLabels/TLP:RED`);
  const text = async () => JSON.stringify(await exportEvents(user, { clearance: "amber" }));
  expect(await text()).not.toMatch(new RegExp(`lure\\W+example|${uuid(101)}`, "i"));
  expect(await text()).toMatch(/open\.example.*parcel\.exe/);
  await user.post(`/v2/indicators/files/${MD5}/securityLabels/TLP:RED`);
  expect(await text()).not.toMatch(new RegExp(`${MD5}|${SHA1}|parcel|dropper`));
  const [shown] = JSON.parse(await text());
  expect(shown.attribute_count).toBe(String(liveValues([shown]).length));
  await user.delete(hostPath("lure.example"));
  expect(
    attributesOf(JSON.parse(await text())[0])
      .map(({ value }) => value)
      .join(),
  ).not.toMatch(/lure\W+example/i);
});

test("a label on a description hides the comment that it came from", async () => {
  const user = await server.org();
  await importEvents(user, [event(1, [domain(1, "a.example", { comment: "From our informant" })])]);
  const { id } = (await user.all(`${hostPath("a.example")}/attributes`)).find(({ type }) => type === "Description");
  await user.post(`${hostPath("a.example")}/attributes/${id}/securityLabels/TLP:RED`);
  expect((await exportEvents(user, { clearance: "amber" }))[0].Attribute).toMatchObject([
    { value: "a.example", comment: "" },
  ]);
  expect((await exportEvents(user))[0].Attribute).toMatchObject([
    { comment: "From our informant", Tag: [{ name: "tlp:red" }] },
  ]);
});

test("in a community, an event for one organization reaches no other, and nor do its values", async () => {
  const [ours, theirs] = [await server.org(), await server.org()];
  const owner = await server.community([ours, "editor"], [theirs, "editor"]);
  const closed = event(1, [domain(1, "closed.example"), domain(2, "known.example", { comment: "Our secret" })], {
    distribution: "0",
    Tag: [{ name: "tlp:green" }, { name: "our-case" }],
  });
  const open = event(2, [domain(3, "open.example"), domain(4, "narrow.example", { distribution: "4" })]);
  await importEvents(ours, [closed, open], { owner });
  await theirs.client.intake.import("known.example\n", { owner });
  expect(liveValues(await exportEvents(ours, { owner }))).toEqual([
    "closed.example",
    "known.example",
    "narrow.example",
    "open.example",
  ]);
  const seen = await exportEvents(theirs, { owner });
  expect(liveValues(seen)).toEqual(["known.example", "open.example"]);
  expect(JSON.stringify(seen)).not.toMatch(/secret|our-case|Lure 1/);
});

test("an Event group goes out as an event, and every other indicator in a stand-in of its source", async () => {
  const user = await server.org();
  await user.client.intake.import(`listed.example\nlinked.example\n${MD5}\n`, {
    source: "Blocklist",
    tag: ["heron"],
    label: "TLP:GREEN",
  });
  await user.indicator("addresses", { ip: "192.0.2.7" });
  const group = await addGroup(user, "events", { name: "By hand" });
  await user.post(link(group, hostPath("linked.example")));
  const events = await exportEvents(user);
  const named = (start) => events.find(({ info }) => info.startsWith(start));
  expect(named("By hand")).toMatchObject({
    id: String(idOf(group)),
    attribute_count: "1",
    Attribute: [{ type: "domain", value: "linked.example", to_ids: true }],
  });
  expect(liveValues([named("Indicators from Blocklist")])).toEqual([MD5, "listed.example"]);
  expect(tagsOn(named("Indicators from").Attribute[0])).toEqual(["heron", "tlp:green"]);
  expect(named("Indicators added").Attribute).toMatchObject([{ type: "ip-dst", value: "192.0.2.7" }]);
  expect(await exportEvents(user)).toEqual(events);
  // Its own export, imported again, doubles no group.
  await importEvents(user, [named("By hand")]);
  expect(await user.all("/v2/groups/events")).toHaveLength(1);
  expect(liveValues(await exportEvents(user))).toEqual(liveValues(events));
});

test("a group or filters narrow the export", async () => {
  const user = await server.org();
  await importEvents(user, [whole, event(2, [domain(20, "lure.example"), domain(21, "second.example")])]);
  const [first] = await exportEvents(user);
  expect(await exportEvents(user, { group: Number(first.id) })).toEqual([first]);
  const narrowed = await exportEvents(user, { filters: "tag=c2" });
  expect(narrowed.map((one) => [one.info, liveValues([one]), one.EventReport])).toEqual([
    ["Lure 1", ["lure.example"], []],
    ["Lure 2", ["lure.example"], []],
  ]);
  expect(liveValues(await exportEvents(user, { clearance: "clear" }))).toEqual(["second.example"]);
});

test("an import's tag and label reach its events, and what it was to leave out is not kept", async () => {
  const user = await server.org();
  const options = { tag: ["moved"], label: "TLP:AMBER", leaveOut: ["b.example"] };
  await importEvents(
    user,
    [event(1, [domain(1, "a.example"), domain(2, "b.example")], { Tag: [{ name: "tlp:white" }] })],
    options,
  );
  const events = await exportEvents(user);
  expect([tagsOn(events[0]), liveValues(events)]).toEqual([["moved", "tlp:amber"], ["a.example"]]);
});

test("what leaves a feed goes out as deleted, and keeps its id when it comes back", async () => {
  await server.set("feedsAllowPrivate", true);
  const [user, host] = [await server.org(), await startFeedHost()];
  const serve = (...names) =>
    host.serve(
      "events",
      JSON.stringify({
        Event: event(
          1,
          names.map((name) => domain(name.charCodeAt(0), `${name}.example`)),
        ),
      }),
    );
  await user.post("/v2/feeds", { name: "partner", url: serve("a", "b") });
  async function run(...names) {
    serve(...names);
    await user.client.intake.runFeed("partner", { force: true });
    return (await exportEvents(user))[0];
  }
  const [first, second, third] = [await run("a", "b"), await run("a"), await run("b", "a")];
  expect([first, second, third].map((one) => liveValues([one]).join())).toEqual([
    "a.example,b.example",
    "a.example",
    "a.example,b.example",
  ]);
  expect([first, second].map(({ timestamp }) => timestamp === THEN)).toEqual([true, false]);
  expect(third.Attribute.map(({ id, timestamp }) => [id, timestamp === THEN])).toEqual([
    [first.Attribute[0].id, true],
    [first.Attribute[1].id, false],
  ]);
});

test("a tag that is renamed or deleted in the owner changes in its events", async () => {
  const user = await server.org();
  await importEvents(user, [
    event(1, [domain(1, "a.example", { Tag: [{ name: "Old" }, { name: "noise" }] })], { Tag: [{ name: "old" }] }),
  ]);
  await user.put("/v2/tags/old", { name: "new" });
  await user.delete("/v2/tags/noise");
  const [renamed] = await exportEvents(user);
  expect([tagsOn(renamed), tagsOn(renamed.Attribute[0]), renamed.timestamp === THEN]).toEqual([
    ["new"],
    ["new"],
    false,
  ]);
});

test("an event as the first release stored it keeps its UUID, and is made whole by its file", async () => {
  const user = await server.org();
  const group = await addGroup(user, "events", { name: "Lure 1", xid: `misp:${uuid(1)}` });
  await user.post(link(group, await user.host("lure.example")));
  const id = String(idOf(group));
  expect(await exportEvents(user)).toMatchObject([{ id, uuid: uuid(1), Attribute: [{ value: "lure.example" }] }]);
  await importEvents(user, [whole]);
  expect(await exportEvents(user)).toMatchObject([
    { id, threat_level_id: "1", attribute_count: "7", Attribute: whole.Attribute.map(({ uuid }) => ({ uuid })) },
  ]);
});
