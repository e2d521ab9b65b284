// How MISP's model meets the claims, the gates and other writers. The protocol itself is tested in test/api/misp.
import { expect, test } from "vitest";
import { enc, pluck, range } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
import {
  attribute,
  attributesOf,
  domain,
  event,
  exportEvents,
  importEvents,
  THEN,
  tagsOn,
  uuid,
} from "../../support/misp-events.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const hostPath = (name) => `/v2/indicators/hosts/${name}`;
const [MD5, SHA1] = ["ab".repeat(16), "cd".repeat(20)];

async function team(fields = { clearance: "red" }) {
  const user = await server.org();
  return { user, tool: await MispClient.add(server, user.owner, "editor", fields) };
}

const stateOf = async (user, name) => (await user.get(`${hostPath(name)}?includeAdditional=true`)).host;

/** Sent, edited, linked and stand-in attributes, side by side. */
async function mixedOwner() {
  const { user, tool } = await team();
  const file = { uuid: uuid(50), name: "file", Attribute: [attribute(20, "md5", MD5, { object_relation: "md5" })] };
  const sent = range(7).map((at) =>
    domain(at, `sent${at}.example`, {
      timestamp: String(Number(THEN) + (at % 3)),
      to_ids: at !== 4,
      Tag: at % 2 ? [{ name: "odd" }] : [],
    }),
  );
  await importEvents(user, [
    event(1, sent, { Tag: [{ name: "heron" }], Object: [file] }),
    event(2, [attribute(30, "text", "sent2.example, again"), domain(31, "sent2.example")], { date: "2020-01-01" }),
  ]);
  await user.client.intake.import(`plain0.example\nplain1.example\nhttp://plain.example/Path\n192.0.2.1\n${SHA1}\n`, {
    tag: ["listed"],
  });
  await user.indicator("files", { md5: "ef".repeat(16), sha1: SHA1 });
  await user.post(`${hostPath("sent2.example")}/tags/ours`);
  await user.put(hostPath("sent5.example"), { verdict: "benign" });
  await user.put(hostPath("plain1.example"), { active: false });
  for (const name of ["One", "Two"]) {
    const group = await addGroup(user, "events", { name });
    await user.post(`${group}/tags/heron`);
    await user.post(link(group, hostPath("plain0.example")));
  }
  return { user, tool };
}

test("each search finds what a reading of all events would, on any page and in any order", async () => {
  const { user, tool } = await mixedOwner();
  const events = await exportEvents(user);
  const all = events.flatMap((held) =>
    attributesOf(held).map((one) => ({ ...one, held, tags: [...tagsOn(one), ...tagsOn(held)] })),
  );
  const cases = [
    [{}, () => true],
    [{ value: "%2.example" }, ({ value }) => value.endsWith("2.example")],
    [
      { value: ["PLAIN0.example", "http://plain.example/path", SHA1] },
      ({ value }) => /^plain0|Path$|^cdcd/.test(value),
    ],
    [{ type: ["md5", "ip-dst"] }, ({ type }) => type === "md5" || type === "ip-dst"],
    [{ tags: ["heron", "!odd"] }, ({ tags }) => tags.includes("heron") && !tags.includes("odd")],
    [{ tags: ["ours", "listed"] }, ({ tags }) => tags.includes("ours") || tags.includes("listed")],
    [{ to_ids: 0 }, ({ to_ids }) => !to_ids],
    [{ timestamp: Number(THEN) + 2 }, ({ timestamp }) => Number(timestamp) >= Number(THEN) + 2],
    [
      { eventid: uuid(1), timestamp: "1d" },
      ({ held, timestamp }) => held.uuid === uuid(1) && Number(timestamp) > Number(THEN) + 2,
    ],
    [{ to: "2021-01-01" }, ({ held }) => held.date <= "2021-01-01"],
  ];
  for (const [query, meets] of cases) {
    const wanted = pluck(
      all.filter((one) => !one.deleted && meets(one)),
      "uuid",
    );
    expect(wanted.length).toBeGreaterThan(0);
    for (const order of ["timestamp", "timestamp DESC", "id", "id DESC"].slice(
      0,
      Object.keys(query).length > 0 ? 3 : 4,
    )) {
      const found = [];
      for (let page = 1; found.length === (page - 1) * 4; page++)
        found.push(...(await tool.attributes({ ...query, order, limit: 4, page })));
      expect(pluck(found, "uuid"), JSON.stringify({ query, order })).toEqual(wanted);
      const keys = found.map((one) => Number(one[order.split(" ")[0]]) * (order.endsWith("DESC") ? -1 : 1));
      expect(keys).toEqual(keys.toSorted((one, other) => one - other));
    }
  }
  for (const { id, uuid: name, attribute_count, timestamp } of events)
    for (const key of [id, name])
      expect(await tool.event(key)).toMatchObject({ id, uuid: name, attribute_count, timestamp });
  const index = await tool.ok("/events/index", {});
  expect(index.map(({ id, timestamp }) => [id, timestamp]).sort()).toEqual(
    events.map(({ id, timestamp }) => [id, timestamp]).sort(),
  );
  expect(pluck(await tool.events({ type: "domain", tags: ["ours"] }), "info")).toEqual(["Lure 1", "Lure 2"]);
});

test("paging by timestamp misses nothing when a writer moves what was read already", async () => {
  const { user, tool } = await team();
  await user.client.intake.import(
    range(9)
      .map((at) => `h${at}.example\n`)
      .join(""),
  );
  const seen = new Set();
  for (let page = 1; ; page++) {
    const hits = await tool.attributes({ timestamp: "1d", limit: 3, page });
    if (hits.length === 0) break;
    for (const { value } of hits) seen.add(value);
    if (page < 3) await user.post(`${hostPath(hits[0].value)}/tags/moved`);
    if (page === 1) await tool.addEvent({ info: "Late", Attribute: [{ type: "domain", value: "late.example" }] });
  }
  expect(seen.size).toBe(10);
});

test("a write speaks as its event, and an edit leaves nothing of what it replaced", async () => {
  const { user, tool } = await team();
  const { id, Attribute } = await tool.addEvent({
    info: "Lure",
    Tag: [{ name: "tlp:red" }, { name: "first" }],
    Attribute: [{ type: "domain", value: "A[.]example" }],
  });
  expect(await user.all(`${hostPath("a.example")}/sources`)).toMatchObject([
    { kind: "event", name: "Lure", reliability: "C", verdict: "malicious" },
  ]);
  for (const tag of ["tlp:red", "first"])
    await tool.ok("/tags/removeTagFromObject", { uuid: (await tool.event(id)).uuid, tag });
  expect([
    await user.count(`${hostPath("a.example")}/tags`),
    await user.count(`${hostPath("a.example")}/securityLabels`),
  ]).toEqual([0, 0]);
  await tool.ok(`/attributes/edit/${Attribute[0].id}`, { value: "b.example", to_ids: false });
  await user.refused(404, "GET", hostPath("a.example"));
  expect(await stateOf(user, "b.example")).toMatchObject({ verdict: "context" });
  await tool.ok(`/attributes/edit/${Attribute[0].id}`, { to_ids: true });
  expect([(await stateOf(user, "b.example")).verdict, await user.count(`${hostPath("b.example")}/tags`)]).toEqual([
    "malicious",
    0,
  ]);
  await user.post(`/v2/groups/events/${id}/securityLabels/TLP:RED`);
  const outsider = await server.user(user.owner, "reader", { clearance: "amber" });
  expect(await outsider.all(`${hostPath("b.example")}/sources`)).toMatchObject([{ name: "a MISP event" }]);
  await tool.ok(`/events/delete/${id}`, {});
  expect([await user.count("/v2/indicators"), await user.count("/v2/groups")]).toEqual([0, 0]);
});

test("an imported event can be changed, and its older file does not take the change back", async () => {
  const { user, tool } = await team();
  const file = { uuid: uuid(50), name: "file", Attribute: [attribute(4, "md5", MD5), attribute(5, "sha1", SHA1)] };
  const sent = event(1, [domain(1, "a.example"), domain(2, "b.example"), domain(3, "c.example")], { Object: [file] });
  await importEvents(user, [sent]);
  await tool.ok(`/attributes/delete/${uuid(101)}`, {});
  await tool.ok(`/attributes/edit/${uuid(102)}`, { to_ids: false });
  await tool.ok(`/attributes/delete/${uuid(105)}`, { hard: 1 });
  await tool.ok("/tags/attachTagToObject", { uuid: uuid(1), tag: "tlp:amber" });
  await importEvents(user, [sent]);
  expect(await tool.values({ to_ids: 1 })).toEqual([MD5, "c.example"]);
  expect(pluck(await user.all("/v2/indicators?filters=verdict%3Dmalicious"), "summary")).toEqual([
    MD5.toUpperCase(),
    "c.example",
  ]);
  const outsider = await MispClient.add(server, user.owner, "reader", { clearance: "green" });
  expect(await outsider.values({})).toEqual([]);
});

test("attributes that are made of indicators are edited as those, and an Event group takes new ones", async () => {
  const { user, tool } = await team();
  await user.client.intake.import("a.example\nb.example\nc.example\n");
  const group = await addGroup(user, "events", { name: "By hand" });
  await user.post(link(group, hostPath("c.example")));
  const [a, b, c] = await tool.attributes({});
  await tool.ok(`/attributes/edit/${a.uuid}`, { to_ids: false, comment: "Sinkholed" });
  await tool.ok("/tags/attachTagToObject", { uuid: a.uuid, tag: "tlp:green" });
  await tool.ok(`/attributes/delete/${b.id}`, {});
  expect(await stateOf(user, "a.example")).toMatchObject({ verdict: "context", description: "Sinkholed" });
  expect(await tool.attributes({ value: ["a.example", "b.example"] })).toMatchObject([
    { id: a.id, Tag: [{ name: "tlp:green" }] },
  ]);
  expect((await tool.call(`/attributes/add/${a.event_id}`, { type: "domain", value: "d.example" })).status).toBe(403);
  await tool.ok(`/attributes/add/${idOf(group)}`, { type: "domain", value: "d.example" });
  await tool.ok(`/events/edit/${c.Event.uuid}`, { info: "Renamed" });
  const edited = await tool.event(c.Event.uuid);
  expect([edited.id, edited.info, edited.attribute_count, pluck(edited.Attribute, "value")]).toEqual([
    c.event_id,
    "Renamed",
    "2",
    ["c.example", "d.example"],
  ]);
  expect(await user.count(`${group}/indicators`)).toBe(2);
});

test("a writer cannot take over what it is not cleared to see", async () => {
  const { user, tool } = await team({ clearance: "amber" });
  const red = { Tag: [{ name: "tlp:red" }] };
  await importEvents(user, [
    event(1, [domain(1, "secret.example", red), domain(2, "open.example")]),
    event(2, [], red),
  ]);
  const status = async (path, body) => (await tool.call(path, body)).status;
  const { id } = await tool.addEvent({ info: "Mine" });
  expect(await status(`/attributes/add/${id}`, { type: "domain", value: "secret.example" })).toBe(403);
  expect(await status(`/attributes/add/${id}`, { uuid: uuid(101), type: "domain", value: "other.example" })).toBe(403);
  expect(await status(`/events/edit/${uuid(2)}`, { info: "Mine" })).toBe(404);
  expect(await status(`/events/delete/${uuid(1)}`, {})).toBe(403);
  expect(await status("/events/add", { info: "Above me", ...red })).toBe(403);
  await tool.ok(`/events/edit/${uuid(1)}`, {
    distribution: "1",
    Attribute: [{ uuid: uuid(101), type: "domain", value: "x.example" }],
  });
  expect(await tool.values({})).toEqual(["open.example"]);
  expect(await stateOf(user, "secret.example")).toMatchObject({ verdict: "malicious", active: true });
});

test("a MISP reader of another organization gets no restricted event, and nobody gets a private indicator", async () => {
  const [{ user }, theirs] = [await team(), await server.org()];
  await server.set("privateIndicatorsEnabled", true);
  await importEvents(user, [
    event(1, [domain(1, "closed.example")], { distribution: "4" }),
    event(2, [domain(2, "open.example"), domain(3, "private.example")]),
  ]);
  await user.put(hostPath("private.example"), { privateFlag: true });
  const [guest, own] = [
    await MispClient.add(server, theirs.owner, "reader"),
    await MispClient.add(server, user.owner, "reader", { clearance: "red" }),
  ];
  await server.admin.put(`/v2/admin/owners/${enc(user.owner)}/members/${guest.userName}`, {
    role: "admin",
    clearance: "red",
  });
  expect([await own.values({}), await guest.values({}), await guest.values({ value: "closed.example" })]).toEqual([
    ["closed.example", "open.example"],
    ["open.example"],
    [],
  ]);
  expect([
    pluck(await guest.ok("/events/index", {}), "info"),
    (await guest.call(`/events/view/${uuid(1)}`)).status,
  ]).toEqual([["Lure 2"], 404]);
});
