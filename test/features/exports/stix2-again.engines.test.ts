// What a second reader, or the same one at a later time, makes of an export.
import { expect, test } from "vitest";
import { enc, pluck } from "../../support/helpers.ts";
import { addGroup, link } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";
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
const heron = stix("intrusion-set", 1, { name: "Heron" });
const quill = stix("malware", 1, { name: "Quill", is_family: true });
const host = stixHost(1, "quill.example");
const HOST = "/v2/indicators/hosts/quill.example";
const CONTEXT = "Additional Analysis and Context";

const pathOf = async (user, branch) => `/v2/groups/${branch}/${(await user.all(`/v2/groups/${branch}`))[0].id}`;
const textsAt = async (user, path) =>
  (await user.all(`${path}/attributes`)).map(({ type, value }) => `${type}=${value}`).sort();

test("the observables inside a STIX 2.0 observation gain ids that never change", async () => {
  const user = await server.org();
  const objects = { 0: { type: "domain-name", value: "a.example" }, 1: { type: "domain-name", value: "b.example" } };
  const request = (Host) => ({ "http-request-ext": { request_header: { Host } } });
  objects[2] = { type: "network-traffic", dst_ref: "0", extensions: request("a.example") };
  const times = { first_observed: PAST, last_observed: PAST, number_observed: 1 };
  await importObjects(user, [stix("observed-data", 1, { spec_version: undefined, ...times, objects })]);
  const [first] = await exportObjects(user);
  const id = expect.stringMatching(/^domain-name--[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-8[\da-f]{3}-[\da-f]{12}$/);
  expect(first.objects).toEqual({
    0: { ...objects[0], id },
    1: { ...objects[1], id },
    2: { ...objects[2], id: expect.any(String), extensions: request(["a.example"]) },
  });
  expect(first.objects[0].id).not.toBe(first.objects[1].id);
  expect(await exportObjects(user)).toEqual([first]);
});

test("a connection is withheld with its hidden end, since it is not valid without one", async () => {
  const user = await server.org();
  const end = { type: "domain-name", id: stixId("domain-name", 1), value: "a.example", ...RED };
  const traffic = { type: "network-traffic", id: stixId("network-traffic", 1), dst_ref: end.id, protocols: ["tcp"] };
  await importObjects(user, [end, traffic]);
  expect(await exportObjects(user)).toHaveLength(2);
  expect(await exportObjects(user, { clearance: "green" })).toEqual([]);
});

test("an edit that is taken back reaches a reader who holds the edited version", async () => {
  const [user, reader] = [await server.org(), await server.org()];
  await importObjects(user, [host]);
  for (const active of [false, true]) {
    await user.put(HOST, { active });
    await importObjects(reader, await exportObjects(user));
    expect((await reader.get(`${HOST}?includeAdditional=true`)).host.active).toBe(active);
  }
});

test("exported attributes show in another owner, and go on from there as its people left them", async () => {
  const [user, other] = [await server.org(), await server.org()];
  await server.admin.post("/v2/admin/attributeTypes", { name: "Wingspan" });
  await user.post(`${await user.host("quill.example")}/attributes`, { type: "Wingspan", value: "wide" });
  const x_threatkeep_attributes = [
    ...["gone", "secret", "amber"].map((value) => ({ type: "External ID", value })),
    { type: "Unknown", value: "odd" },
    { type: "First Seen", value: "spring" },
  ];
  await importObjects(other, [...(await exportObjects(user)), { ...heron, x_threatkeep_attributes }]);
  const actor = await pathOf(other, "intrusionSets");
  expect(await textsAt(other, HOST)).toEqual(["Wingspan=wide"]);
  expect(await textsAt(other, actor)).toEqual([
    ...[`${CONTEXT}=First Seen: spring`, `${CONTEXT}=Unknown: odd`],
    ...["External ID=amber", "External ID=gone", "External ID=secret"],
  ]);

  const attributes = await other.all(`${actor}/attributes`);
  const at = (text) => `${actor}/attributes/${attributes.find(({ value }) => value.endsWith(text)).id}`;
  await other.delete(at("gone"));
  for (const text of ["secret", "odd"]) await other.post(`${at(text)}/securityLabels/${enc("TLP:RED")}`);
  await other.post(`${at("amber")}/securityLabels/${enc("TLP:AMBER")}`);
  await other.post(`${actor}/attributes`, { type: "External ID", value: "new" });
  async function sentAt(clearance) {
    const sent = (await exportObjects(other, { clearance })).find(({ id }) => id === heron.id);
    return [pluck(sent.x_threatkeep_attributes, "value").sort(), sent.object_marking_refs];
  }
  expect(await sentAt("red")).toEqual([["amber", "new", "odd", "secret", "spring"], RED.object_marking_refs]);
  expect(await sentAt("amber")).toEqual([["amber", "new", "spring"], AMBER.object_marking_refs]);
  expect(await sentAt("green")).toEqual([["new", "spring"], undefined]);
});

test("a revoked group says so and leaves its user's profile, unless another source vouches for it", async () => {
  const user = await server.org();
  const links = [stixRelationship(1, heron, "uses", quill), stixRelationship(2, host, "indicates", quill)];
  await importObjects(user, [heron, quill, host, ...links]);
  const malware = await pathOf(user, "malware");
  async function state() {
    const { related, indicatorCount } = await user.client.profile("Heron");
    return [(await user.get(malware)).malware.revoked, related.length, indicatorCount];
  }
  const revoke = () => importObjects(user, [{ ...quill, modified: LATER, revoked: true }]);
  const { id } = await revoke();
  expect(await state()).toEqual([true, 0, 0]);
  expect(await user.client.profile("Quill")).toMatchObject({
    group: { revoked: true },
    indicators: [{ through: "Quill" }],
  });
  await user.client.intake.undo(id);
  expect(await state()).toEqual([undefined, 1, 1]);
  await revoke();
  await importObjects(user, [stix("malware", 2, { name: "Quill", is_family: true })]);
  expect(await state()).toEqual([undefined, 1, 1]);
});

test("our own groups are not doubled when they come back, and a partner's relationship reaches them", async () => {
  const [user, other] = [await server.org(), await server.org()];
  const actor = await addGroup(user, "adversaries", { name: "Heron", externalId: "CVE-soon" });
  await addGroup(user, "signatures", { name: "Beak", fileName: "beak.txt", fileType: "Regex", fileText: "a+" });
  await user.post(link(actor, await user.host("own.example")));
  const sent = await exportObjects(user);
  const ours = sent.find(({ name }) => name === "Heron");
  expect(ours.external_references).toEqual([{ source_name: "unspecified", description: "CVE-soon" }]);
  await importObjects(other, sent);
  expect((await other.get(await pathOf(other, "signatures"))).signature).toMatchObject({
    fileName: "beak.txt",
    fileType: "Regex",
  });

  const { id } = await importObjects(user, [...sent, host, stixRelationship(1, host, "indicates", ours)]);
  expect((await user.names("/v2/groups")).sort()).toEqual(["Beak", "Heron"]);
  expect((await user.summaries(`${actor}/indicators`)).sort()).toEqual(["own.example", "quill.example"]);
  await user.put(actor, { name: "Crane" });
  expect((await exportObjects(user)).filter(({ type }) => type === ours.type)).toMatchObject([
    { id: ours.id, name: "Crane" },
  ]);
  await user.client.intake.undo(id);
  expect((await user.names("/v2/groups")).sort()).toEqual(["Beak", "Crane"]);
  expect(await user.summaries(`${actor}/indicators`)).toEqual(["own.example"]);
});
