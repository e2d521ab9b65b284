import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { groupTypes } from "../../../src/values/types/group-types.ts";
import { enc, pluck } from "../../support/helpers.ts";
import { addGroup, idOf, link } from "../../support/items.ts";
import { sharedServer, tempPath } from "../../support/server.ts";
import {
  AMBER,
  exportObjects,
  importObjects,
  LATER,
  PAST,
  RED,
  stix,
  stixHost,
  stixId,
  stixRelationship,
} from "../../support/stix.ts";

const server = await sharedServer();
const MARK_RED = `securityLabels/${enc("TLP:RED")}`;

const author = stix("identity", 1, { name: "Vendor", identity_class: "organization" });
const heron = stix("intrusion-set", 1, {
  name: "Heron",
  aliases: ["Heron", "Egret"],
  description: "Wades.",
  labels: ["bird"],
  created_by_ref: author.id,
  x_own: { a: [1] },
});
const quill = stix("malware", 1, { name: "Quill", is_family: true });
const host = stixHost(1, "quill.example", { confidence: 40 });
const either = stixHost(2, "", { pattern: "[domain-name:value = 'a.example'] OR [domain-name:value = 'b.example']" });
const [uses, indicates] = [stixRelationship(1, heron, "uses", quill), stixRelationship(2, host, "indicates", quill)];
const note = stix("note", 1, { content: "Quill is new.", object_refs: [quill.id] });
const report = stix("report", 1, {
  name: "Spring",
  published: PAST,
  object_refs: [heron.id, quill.id, host.id, uses.id, note.id],
});
const SENT = [
  ...[author, heron, quill, host, either, uses, indicates, note, report],
  stixHost(3, "wrong.example", { revoked: true }),
  stixHost(4, "", { pattern: "[url:value LIKE 'http://%']" }),
  stixRelationship(3, heron, "targets", { id: stixId("location", 9) }),
  stix("x-circle", 1, { object_refs: [stixId("x-circle", 2)] }),
  stix("x-circle", 2, { object_refs: [stixId("x-circle", 1)] }),
];

const byId = (objects) => Object.fromEntries(objects.map((one) => [one.id, one]));

async function stocked() {
  const user = await server.org();
  const { id } = await importObjects(user, SENT);
  const pathOf = async (branch) => `/v2/groups/${branch}/${(await user.all(`/v2/groups/${branch}`))[0].id}`;
  const [actor, malware, holder] = await Promise.all(["intrusionSets", "malware", "reports"].map(pathOf));
  return { user, id, actor, malware, holder };
}

test("what came in goes out whole, in its newest version, until it is undone", async () => {
  const { user, id } = await stocked();
  const newer = { ...host, modified: LATER, pattern: "[domain-name:value = 'nib.example']" };
  const second = await importObjects(user, [newer]);
  const file = tempPath("bundle.json");
  await server.cli("export", file, "--format", "stix2", "--owner", user.owner);
  expect(byId(JSON.parse(readFileSync(file, "utf8")).objects)).toEqual(byId([...SENT, newer]));
  await user.client.intake.undo(second.id);
  expect(byId(await exportObjects(user))).toEqual(byId(SENT));
  await user.client.intake.undo(id);
  expect(await exportObjects(user)).toEqual([]);
});

test("STIX 2.0 gains what 2.1 requires, and an import's label and tag go out with it", async () => {
  const user = await server.org();
  const old = [quill, host].map(({ spec_version: _version, is_family: _family, pattern_type: _type, ...one }) => one);
  await importObjects(user, old, { label: "TLP:AMBER", tag: ["vendor"] });
  const added = { ...AMBER, labels: ["vendor"], modified: expect.any(String) };
  expect(byId(await exportObjects(user))).toEqual(byId([quill, host].map((one) => ({ ...one, ...added }))));
  expect(await exportObjects(user, { clearance: "green" })).toEqual([]);
});

test("people's edits show as newer versions, and nothing else changes", async () => {
  const { user, actor, malware, holder } = await stocked();
  await user.put(actor, { name: "Grey Heron", aliases: ["Wader"] });
  await user.delete(`${actor}/tags/bird`);
  await user.post(`${actor}/attributes`, { type: "Description", value: "Stands still.", displayed: true });
  await user.post(`${malware}/securityLabels/${enc("TLP:AMBER")}`);
  await user.put("/v2/indicators/hosts/quill.example", { confidence: 90, verdict: "benign" });
  await user.put("/v2/indicators/hosts/a.example", { rating: 5 });
  await user.delete(`${actor}/relationships/${(await user.all(`${actor}/relationships`))[0].id}`);
  await user.delete(link(holder, "/v2/indicators/hosts/quill.example"));
  await user.post(link(holder, await user.host("new.example")));

  const objects = await exportObjects(user);
  const [out, own] = [byId(objects), objects.filter(({ id }) => !byId(SENT)[id])];
  expect(own).toMatchObject([{ name: "a.example", x_threatkeep_rating: 5 }, { name: "new.example" }]);
  const { labels: _removed, ...untagged } = heron;
  const changed = byId([
    { ...untagged, name: "Grey Heron", aliases: ["Heron", "Wader"], description: "Stands still." },
    { ...quill, ...AMBER, x_threatkeep_security_labels: ["TLP:AMBER"] },
    {
      ...host,
      confidence: 90,
      indicator_types: ["benign"],
      x_threatkeep_verdict: "benign",
      valid_until: out[host.id].modified,
    },
    { ...uses, revoked: true },
    { ...report, object_refs: [heron.id, quill.id, uses.id, note.id, own[1].id] },
  ]);
  for (const sent of SENT) {
    const { modified } = out[sent.id];
    expect(out[sent.id]).toEqual({ ...(changed[sent.id] ?? sent), modified });
    expect(modified > PAST, sent.id).toBe(sent.id in changed);
  }
});

test("an indicator that was deactivated goes out as ended, and a deleted one not at all", async () => {
  const { user, malware } = await stocked();
  await user.put("/v2/indicators/hosts/quill.example", { active: false });
  await importObjects(user, [{ ...quill, modified: LATER, revoked: true }]);
  await user.delete(malware);
  await user.delete("/v2/indicators/hosts/a.example");
  const objects = await exportObjects(user);
  expect(Date.parse(byId(objects)[host.id].valid_until)).toBeLessThanOrEqual(Date.now());
  expect(JSON.stringify(objects)).not.toMatch(/Quill|malware--|a\.example/);
  expect(pluck(objects, "name")).toContain("b.example");
});

test("a hidden item takes its id, its relationships and its notes with it, and a hidden text stays behind", async () => {
  const { user, actor, malware } = await stocked();
  await user.post(`${malware}/${MARK_RED}`);
  await user.post(`/v2/indicators/hosts/a.example/${MARK_RED}`);
  await user.post(`${actor}/attributes/${(await user.all(`${actor}/attributes`))[0].id}/${MARK_RED}`);
  await importObjects(user, [{ ...quill, modified: LATER, revoked: true }]);
  const outsider = await server.user(user.owner, "reader", { clearance: "green" });
  for (const objects of [
    await exportObjects(user, { clearance: "amber" }),
    await exportObjects(outsider, { clearance: "red" }),
  ]) {
    expect(JSON.stringify(objects)).not.toMatch(/Quill|malware--|a\.example|Wades|note--|"uses"/);
    expect(byId(objects)[report.id].object_refs).toEqual([heron.id, host.id]);
    expect(pluck(objects, "name")).toEqual(expect.arrayContaining(["Heron", "b.example"]));
  }
  const all = byId(await exportObjects(user));
  expect([all[heron.id], all[either.id], all[quill.id]]).toMatchObject([{ description: "Wades.", ...RED }, RED, RED]);
});

test("a relationship that a person has labelled is gone for those below that label", async () => {
  const { user, actor } = await stocked();
  await user.put(`${actor}/relationships/${(await user.all(`${actor}/relationships`))[0].id}`, {
    securityLabel: "TLP:RED",
  });
  const using = async (clearance) =>
    (await exportObjects(user, { clearance })).filter((one) => one.relationship_type === "uses");
  expect(await using("amber")).toEqual([]);
  expect(await using("red")).toMatchObject([
    { id: uses.id, revoked: true, ...RED },
    { source_ref: heron.id, target_ref: quill.id, ...RED },
  ]);
});

test("a group or a filter narrows the export to what is linked to it", async () => {
  const { user, actor } = await stocked();
  const ids = async (options) => pluck(await exportObjects(user, options), "id").sort();
  expect(await ids({ group: idOf(actor) })).toEqual(pluck([heron, author, quill, report, uses, note], "id").sort());
  expect(await ids({ filters: "confidence=40" })).toEqual(pluck([host, quill, report, indicates, note], "id").sort());
  await (await server.org()).refused(404, "GET", `/v2/export?group=${idOf(actor)}`);
  expect(await user.refused(400, "GET", "/v2/export?filters=nothing=1")).toContain("The filters are");
  expect(await user.refused(400, "GET", "/v2/export?format=pdf")).toContain("stix2");
});

test("what people made here can be imported elsewhere, with its types, names and links", async () => {
  const [user, other] = [await server.org(), await server.org()];
  const fields = {
    fileName: "a.yar",
    fileType: "YARA",
    fileText: "rule a {}",
    subject: "s",
    header: "h",
    body: "b",
    eventDate: PAST,
  };
  const paths = {};
  for (const { branch } of groupTypes) paths[branch] = await addGroup(user, branch, { name: branch, ...fields });
  await user.put(paths.tactics, { aliases: ["Getting in"], externalId: "TA0001" });
  await user.post(`${paths.adversaries}/relationships`, { type: "uses", target: { id: idOf(paths.tools) } });
  const bad = await user.host("bad.example", { confidence: 70, description: "Seen in a lure" });
  await user.host("unsure.example", { verdict: "context" });
  await user.host("fine.example", { verdict: "benign" });
  for (const holder of [paths.reports, paths.malware]) await user.post(link(holder, bad));
  await user.post(link(paths.reports, paths.threats));

  await importObjects(other, await exportObjects(user));
  async function summaryOf(who) {
    const groups = (await who.all("/v2/groups")).filter(({ name }) => name !== user.owner);
    const described = groups.map(async ({ id, type, name, aliases, externalId }) => {
      const path = `/v2/groups/${name}/${id}`;
      const linked = (await who.names(`${path}/groups`)).filter((one) => one !== user.owner);
      return JSON.stringify([type, name, aliases, externalId, linked, await who.summaries(`${path}/indicators`)]);
    });
    const values = ["bad", "unsure", "fine"].map(async (name) => {
      const { verdict, confidence, description } = (
        await who.get(`/v2/indicators/hosts/${name}.example?includeAdditional=true`)
      ).host;
      return { verdict, confidence, description };
    });
    return [(await Promise.all(described)).sort(), await Promise.all(values)];
  }
  expect(await summaryOf(other)).toEqual(await summaryOf(user));
});
