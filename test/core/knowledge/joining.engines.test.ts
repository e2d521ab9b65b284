// One actor, many vendors: what is joined by itself, what people merge, and what an undo gives back.
import { expect, test } from "vitest";
import { enc, pluck, unique } from "../../support/helpers.ts";
import { addGroup, idOf } from "../../support/items.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { sharedServer } from "../../support/server.ts";
import { AMBER, bundleOf, importObjects, LATER, stix, stixHost, stixRelationship } from "../../support/stix.ts";

const [server, feedHost] = [await sharedServer(), await startFeedHost()];
await server.set("feedsAllowPrivate", true);

const SETS = "/v2/groups/intrusionSets";
const actor = (number, name, fields) => stix("intrusion-set", number, { name, ...fields });
const catalogued = (external_id) => ({ external_references: [{ source_name: "mitre-attack", external_id }] });
const quill = stix("malware", 1, { name: "Quill", is_family: true });

async function sentences(user, group) {
  const all = await user.all(`${group}/relationships`);
  return all.map(({ source, type, target }) => `${source.name} ${type} ${target.name}`).sort();
}

const pathsIn = async (user, list = SETS) => (await user.all(list)).map(({ id }) => `${list}/${id}`);

test("vendors' groups are one by name or external id, and an undo takes back only that vendor's word", async () => {
  const user = await server.org();
  const first = await importObjects(user, [actor(1, "Heron", catalogued("G0001"))]);
  const [group] = await pathsIn(user);
  const heron = actor(2, "HERON", { aliases: ["Egret"] });
  const second = await importObjects(user, [heron, quill, stixRelationship(1, heron, "uses", quill)]);
  await importObjects(user, [actor(3, "Wader", catalogued("G0001"))]);
  expect(await pathsIn(user)).toEqual([group]);
  expect(await sentences(user, group)).toHaveLength(1);
  expect(await user.all(`${group}/merge`)).toHaveLength(3);

  await user.client.intake.undo(second.id);
  expect(await sentences(user, group)).toEqual([]);
  await user.client.intake.undo(first.id);
  const [left, ...others] = await user.all("/v2/groups");
  expect([left.id, left.name, left.aliases, others]).toEqual([idOf(group), "Wader", undefined, []]);
});

test.for([
  ["one source has both", [[actor(1, "Heron"), actor(2, "Heron")]]],
  ["their levels differ", [[actor(1, "Heron")], [actor(2, "Heron", AMBER)]]],
  ["their types differ", [[actor(1, "Heron")], [stix("threat-actor", 2, { name: "Heron" })]]],
  [
    "they only share an alias",
    [[actor(1, "Heron", { aliases: ["Bird"] })], [actor(2, "Stork", { aliases: ["Bird"] })]],
  ],
  ["they are incidents", [[stix("incident", 1, { name: "Heron" })], [stix("incident", 2, { name: "Heron" })]]],
])("two groups stay two if %s", async ([, bundles]) => {
  const user = await server.org();
  for (const objects of bundles) await importObjects(user, objects);
  expect(await user.count("/v2/groups")).toBe(2);
});

test("a person's group is only suggested, and a merge can be taken back with all that each side had", async () => {
  const user = await server.org();
  const own = await addGroup(user, "adversaries", { name: "Our Heron", aliases: ["Egret"] });
  const heron = actor(1, "Heron", { aliases: ["egret"], labels: ["vendor"] });
  await importObjects(user, [heron, quill, stixRelationship(1, heron, "uses", quill)]);
  const [theirs] = await pathsIn(user);
  const before = await user.all("/v2/groups");
  expect(await user.all(`${own}/merge/suggestions`)).toEqual([
    { id: idOf(theirs), type: "Intrusion Set", name: "Heron", shared: ["Egret"] },
  ]);

  const { adversary } = await user.post(`${own}/merge`, { id: idOf(theirs) });
  expect(adversary).toMatchObject({ id: idOf(own), name: "Our Heron", aliases: ["Egret", "Heron"] });
  expect([await sentences(user, own), await user.names(`${own}/tags`)]).toEqual([["Our Heron uses Quill"], ["vendor"]]);
  await user.refused(404, "GET", theirs);
  await importObjects(user, [heron]);
  expect(await user.count("/v2/groups")).toBe(2);

  expect(pluck((await user.delete(`${own}/merge`)).group, "name").sort()).toEqual(["Heron", "Our Heron"]);
  expect(await user.all("/v2/groups")).toEqual(before);
  expect([await sentences(user, own), await sentences(user, theirs)]).toEqual([[], ["Heron uses Quill"]]);
  expect(await user.refused(400, "DELETE", `${own}/merge`)).toContain("not made of several");
});

test("groups that were joined by name stay apart once a person has parted them", async () => {
  const user = await server.org();
  for (const number of [1, 2]) await importObjects(user, [actor(number, "Heron")]);
  await user.delete(`${(await pathsIn(user))[0]}/merge`);
  await importObjects(user, [actor(2, "Heron")]);
  expect(await user.count(SETS)).toBe(2);
});

test("a merge is refused if it would mix types, hide a group, or lose a file", async () => {
  const user = await server.org();
  const [tool, secret] = [await addGroup(user, "tools"), await addGroup(user, "tools")];
  await user.post(`${secret}/securityLabels/${enc("TLP:RED")}`);
  const refusal = (other) => user.refused(400, "POST", `${tool}/merge`, { id: idOf(other) });
  expect(await refusal(tool)).toContain("itself");
  expect(await refusal(secret)).toContain("same label");
  expect(await refusal(await addGroup(user, "campaigns"))).toContain("type Campaign");
  expect(await refusal(await addGroup(user, "documents", { fileName: "a.txt" }))).toContain("content of its own");
  const outsider = await server.user(user.owner, "editor", { clearance: "green" });
  await outsider.refused(404, "POST", `${tool}/merge`, { id: idOf(secret) });
});

test("a relationship and a report's member wait for an object that comes later, and go again with it", async () => {
  const user = await server.org();
  const [heron, host] = [actor(1, "Heron"), stixHost(1, "quill.example")];
  const report = stix("report", 1, { name: "Spring", published: LATER, object_refs: [heron.id, quill.id, host.id] });
  const relationships = [stixRelationship(1, heron, "uses", quill), stixRelationship(2, host, "indicates", heron)];
  const { notes } = await importObjects(user, [...relationships, heron, report]);
  expect(notes).toMatchObject([{ text: expect.stringContaining("the file lacks"), count: 2 }]);
  const [[group], [holder]] = [await pathsIn(user), await pathsIn(user, "/v2/groups/reports")];
  const late = await importObjects(user, [quill, host]);
  expect(await sentences(user, group)).toEqual(["Heron uses Quill", "quill.example indicates Heron"]);
  expect([await user.count(`${holder}/groups`), await user.count(`${holder}/indicators`)]).toEqual([2, 1]);

  const revoking = await importObjects(user, [{ ...relationships[0], modified: LATER, revoked: true }]);
  expect(await sentences(user, group)).toHaveLength(1);
  await user.client.intake.undo(revoking.id);
  expect(await sentences(user, group)).toHaveLength(2);
  await user.client.intake.undo(late.id);
  expect(await sentences(user, group)).toEqual([]);
});

test("a relationship leaves with its feed's correction, and stays removed while the feed repeats it", async () => {
  const user = await server.org();
  const [heron, name] = [actor(1, "Heron"), unique("feed")];
  const [uses, owns] = [stixRelationship(1, heron, "uses", quill), stixRelationship(2, heron, "owns", quill)];
  await user.post("/v2/feeds", { name, url: feedHost.serve(name, bundleOf([heron, quill, uses, owns])), paused: true });
  await user.client.intake.runFeed(name);
  const [group] = await pathsIn(user);
  const [{ id }] = await user.all(`${group}/relationships?type=owns`);
  await user.delete(`${group}/relationships/${id}`);
  feedHost.serve(name, bundleOf([heron, quill, owns, stixRelationship(3, heron, "targets", quill)]));
  await user.client.intake.runFeed(name);
  expect(await sentences(user, group)).toEqual(["Heron targets Quill"]);
});

test("an object whose XID is stored under another type updates that group", async () => {
  const user = await server.org();
  const threat = await addGroup(user, "threats", { name: "Quill", xid: quill.id });
  await importObjects(user, [{ ...quill, aliases: ["Nib"] }]);
  expect(await user.all("/v2/groups")).toMatchObject([{ id: idOf(threat), type: "Threat", aliases: ["Nib"] }]);
});

test("MISP's galaxy tags lead to the same groups, unless their event is more restricted", async () => {
  const user = await server.org();
  await importObjects(user, [actor(1, "Heron", catalogued("G0001"))]);
  const [group] = await pathsIn(user);
  const event = (info, ...tags) =>
    JSON.stringify({
      Event: {
        info,
        date: "2025-01-01",
        Tag: tags.map((name) => ({ name })),
        Attribute: [{ type: "domain", value: `${info}.example` }],
      },
    });
  const tags = ['misp-galaxy:threat-actor="heron"', 'misp-galaxy:mitre-intrusion-set="Heron - G0001"'];
  await user.client.intake.import(event("open", ...tags, 'misp-galaxy:mitre-attack-pattern="Phishing - T1566"'));
  expect(await pathsIn(user)).toEqual([group]);
  expect([await user.names(`${group}/groups`), await user.summaries(`${group}/indicators`)]).toEqual([
    ["open"],
    ["open.example"],
  ]);
  expect(await user.all("/v2/groups/attackPatterns")).toMatchObject([{ name: "Phishing", externalId: "T1566" }]);
  await user.client.intake.import(event("closed", tags[0], "tlp:red"));
  const outsider = await server.user(user.owner, "reader", { clearance: "green" });
  expect([await user.count(SETS), await pathsIn(outsider)]).toEqual([2, [group]]);
});
