// What a reader of an owner's or a list's collection is told, as verdicts, exclusions, warning lists and time change it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { enc, pluck, range, until } from "../../support/helpers.ts";
import { addList, addWarningList, label } from "../../support/lists.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { isLive, TaxiiClient, titlesIn } from "../../support/peers/taxii.ts";
import { casesOf } from "../../support/run/full-run.ts";
import { sharedServer } from "../../support/server.ts";

const DAY = 24 * 3600_000;
const server = await sharedServer();
await server.set("feedsAllowPrivate", true);

async function team() {
  const analyst = await server.org();
  const siem = await TaxiiClient.add(server, analyst.owner, { clearance: "amber" });
  const load = (text, options) => analyst.client.intake.import(text, options);
  return { analyst, siem, load, reader: siem.follow() };
}

const exclude = (type, value) => server.admin.post("/v2/admin/exclusions", { type, value });
const allow = (type, value) => server.admin.delete(`/v2/admin/exclusions/${type}/${enc(value)}`);
const states = (objects) => Object.fromEntries(objects.map((object) => [object.name, isLive(object)]));

/** Makes it seem that the indicator was last sent some days ago. */
const backdate = (name, days) =>
  server.sql(`update item set changed_at = changed_at - ${days * DAY * 1000} where name = '${name}'`);

test("what is excluded or benign is never sent, unless a reader may have it and must hear that it has ended", async () => {
  const { analyst, siem, load, reader } = await team();
  await load("sent.example\ncleared.example\n");
  await reader.pull();
  await load("unsent.example\n");
  await load("fine.example\n", { verdict: "benign" });
  await analyst.put("/v2/indicators/hosts/cleared.example", { verdict: "benign" });
  for (const name of ["sent.example", "unsent.example"]) await exclude("Host", name);

  const [part] = await siem.pollAll();
  expect([titlesIn([part]), part.one("Record_Count").text]).toEqual([[], "0"]);
  expect(states(await reader.pull())).toEqual({ "sent.example": false, "cleared.example": false });
  expect(await reader.pull()).toEqual([]);

  for (const name of ["sent.example", "unsent.example"]) await allow("Host", name);
  expect(states(await reader.pull())).toEqual({ "sent.example": true, "unsent.example": true });
  expect(titlesIn(await siem.pollAll()).sort()).toEqual(["sent.example", "unsent.example"]);
});

test("an excluded address is cut out of a block, in both versions", async () => {
  const { siem, load, reader } = await team();
  await load("198.51.100.0/30\n");
  await reader.pull();
  await exclude("Address", "198.51.100.2");
  expect((await siem.poll()).texts("Address_Value")).toEqual(["198.51.100.0/31", "198.51.100.3/32"]);
  expect(pluck(await reader.pull(), "pattern")).toEqual([
    "[ipv4-addr:value = '198.51.100.0/31' OR ipv4-addr:value = '198.51.100.3/32']",
  ]);
});

test("a warning list that comes or goes resends just the values that are on it", async (context) => {
  const { load, reader } = await team();
  await load("popular.example\nother.example\n");
  await reader.pull();
  const marks = async () => (await reader.pull()).map((one) => [one.name, isLive(one), one.x_threatkeep_warning_lists]);
  const { name, path } = await addWarningList(server, context, "popular.example\n");
  expect(await marks()).toEqual([["popular.example", true, [name]]]);
  await server.admin.delete(path);
  expect(await marks()).toEqual([["popular.example", true, undefined]]);
});

test("a renewal is sent once half of the validity has passed, even if no other renewal follows", async () => {
  const { analyst, reader } = await team();
  const feed = await serveFeed("renewed.example\n");
  await analyst.post("/v2/feeds", { name: "Vendor", url: feed.url, expires: "7d" });
  const run = () => analyst.client.intake.runFeed("Vendor");
  await run();
  const [{ valid_until }] = await reader.pull();
  expect(Math.round((Date.parse(valid_until) - Date.now()) / DAY)).toBe(7);

  await run();
  expect(await reader.pull()).toEqual([]);
  const ofItem = "item_id = (select id from item where name = 'renewed.example')";
  const [{ due_at }] = await server.sql(`select due_at from claim where ${ofItem}`);
  expect(Math.round((2 * (due_at - Date.now())) / DAY)).toBe(7);

  await backdate("renewed.example", 8);
  await server.sql(`update claim set due_at = 1 where ${ofItem}`);
  const renewed = await until("the later end", async () => (await reader.pull())[0]);
  expect(Date.parse(renewed.valid_until)).toBeGreaterThan(Date.parse(valid_until));

  await analyst.put("/v2/indicators/hosts/renewed.example", { activeLocked: true });
  expect(pluck(await reader.pull(), "valid_until")).toEqual([undefined]);
});

test("a live value is sent again before Elastic would drop it", async () => {
  const { analyst, siem, load, reader } = await team();
  await load("old.example\nold-and-inactive.example\nrecent.example\n");
  await analyst.put("/v2/indicators/hosts/old-and-inactive.example", { active: false });
  const listReader = siem.follow((await addList(server, analyst, { types: "Host", taxii: true })).name);
  await Promise.all([reader.pull(), listReader.pull()]);
  await backdate("old.example", 61);
  await backdate("old-and-inactive.example", 61);
  await backdate("recent.example", 59);
  for (const { pull } of [listReader, reader]) {
    expect(states(await pull())).toEqual({ "old.example": true });
    expect(await pull()).toEqual([]);
  }
});

test("Elastic's path spells out an empty page, and keeps the reader's position", async () => {
  const { siem, load } = await team();
  await load("one.example\n");
  const path = `${await siem.collection()}elastic/objects/`;
  const { body, headers } = await siem.get(path);
  expect(body.objects).toEqual(await siem.objects());
  const last = headers["x-taxii-date-added-last"];
  const empty = await siem.get(`${path}?added_after=${last}`);
  expect([empty.body, empty.headers["x-taxii-date-added-last"]]).toEqual([{ more: false, objects: [] }, last]);
});

test("a list is a collection only if it asks to be, and only for readers with its clearance", async () => {
  const { analyst, siem, load } = await team();
  await load("one.example\n");
  const add = (name, settings) => addList(server, analyst, { name, types: "Host", ...settings });
  await add("plain");
  await add("red", { taxii: true, clearance: "red" });
  const list = await add("amber", { taxii: true });
  const { collections } = (await siem.get("/taxii2/main/collections/")).body;
  expect(collections.map(({ title }) => title)).toEqual([analyst.owner, "amber"]);

  const path = await siem.collection("amber");
  const [[inOwner], [member]] = [await siem.objects(), await siem.follow("amber").pull()];
  expect(member.id).not.toBe(inOwner.id);
  expect((await siem.get(`${path}objects/${member.id}/?match[version]=${member.modified}`)).body.objects).toEqual([
    member,
  ]);
  expect((await siem.get(`${path}objects/${inOwner.id}/`)).status).toBe(404);
  expect((await (await team()).siem.get(`${path}objects/`)).status).toBe(404);
  await analyst.put(list.path, { clearance: "red" });
  expect((await siem.get(`${path}objects/`)).status).toBe(404);
});

test("a reader of a list hears that a value has left, without being shown one that is now hidden", async () => {
  const { analyst, siem, load } = await team();
  await load("secret.example\ndeleted.example\n");
  const reader = siem.follow((await addList(server, analyst, { types: "Host", taxii: true })).name);
  await reader.pull();
  await analyst.post(`/v2/indicators/hosts/secret.example/${label("TLP:RED")}`);
  await analyst.delete("/v2/indicators/hosts/deleted.example");
  const news = await reader.pull();
  expect([states(news), reader.live()]).toEqual([{ Withdrawn: false, "deleted.example": false }, []]);
  expect(JSON.stringify(news)).not.toContain("secret");
});

test("a File that is joined to another ends in both kinds of collection, and is not revoked", async () => {
  const { analyst, siem, load, reader } = await team();
  const [md5, sha1] = ["A".repeat(32), "B".repeat(40)];
  await load(`${md5}\n${sha1}\n`);
  const listReader = siem.follow((await addList(server, analyst, { types: "File", taxii: true })).name);
  await Promise.all([reader.pull(), listReader.pull()]);
  await load(`md5,sha1\n${md5},${sha1}\n`);
  for (const { pull, live } of [reader, listReader]) {
    expect(pluck(await pull(), "revoked")).toEqual([undefined, undefined]);
    expect(pluck(live(), "name")).toEqual([`${md5} : ${sha1}`]);
  }
});

test("after any mix of changes, readers who resume have just what should be live", async (context) => {
  const { analyst, siem, load } = await team();
  const names = range(5).map((index) => `mixed-${index}.example`);
  await load(names.join("\n"));
  const list = await addList(server, analyst, { types: "Host", taxii: true });
  const readers = [siem.follow(analyst.owner, { limit: 2 }), siem.follow(list.name, { limit: 2 })];
  const model = Object.fromEntries(names.map((name) => [name, { active: true }]));
  const edit = (name, fields) => analyst.put(`/v2/indicators/hosts/${name}`, fields);
  const toggles = {
    excluded: (name, was) => (was ? allow : exclude)("Host", name).then(() => !was),
    warned: (name, was) =>
      was ? server.admin.delete(was.path).then(() => false) : addWarningList(server, context, name),
    benign: (name, was) => edit(name, { verdict: was ? "malicious" : "benign" }).then(() => !was),
    active: (name, was) => edit(name, { active: !was }).then(() => !was),
  };
  const step = fc.tuple(fc.constantFrom(...names), fc.constantFrom(...Object.keys(toggles)), fc.boolean());
  const where = (holds) => names.filter((name) => holds(model[name]));
  const isWanted = ({ active, benign, excluded }) => active && !benign && !excluded;
  for (const [name, field, pulls] of fc.sample(step, { seed: 14, numRuns: casesOf(100) })) {
    // An excluded indicator cannot be edited.
    if (model[name].excluded && (field === "benign" || field === "active")) continue;
    model[name][field] = await toggles[field](name, model[name][field]);
    if (!pulls) continue;
    await Promise.all(readers.map(({ pull }) => pull()));
    const [ofOwner, ofList] = readers.map(({ live }) => live());
    expect(pluck(ofOwner, "name")).toEqual(where(isWanted));
    const marked = ofOwner.filter((one) => one.x_threatkeep_warning_lists);
    expect(pluck(marked, "name")).toEqual(where((state) => isWanted(state) && state.warned));
    expect(pluck(ofList, "name")).toEqual(where((state) => isWanted(state) && !state.warned));
  }
});
