// What PyMISP and TheHive write, and the answers that they branch on.
import { createHash, randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { pluck } from "../../support/helpers.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

async function start(fields = {}) {
  const team = await server.org();
  const misp = await MispClient.add(server, team.owner);
  const Attribute = [{ type: "domain", value: "lure.example" }];
  return { team, misp, event: await misp.addEvent({ info: "Lure", Attribute, ...fields }) };
}

const failureOf = ({ status, body }) => [status, body.saved, body.errors];

test("an event is added once, edited by merging, published and deleted", async () => {
  const uuid = randomUUID();
  const { team, misp, event } = await start({ uuid });
  expect(event).toMatchObject({ uuid, published: false, Attribute: [{ category: "Network activity", to_ids: true }] });
  const again = await misp.call("/events/add", { Event: { uuid, info: "Lure" } });
  expect([again.status, again.headers.location]).toEqual([404, expect.stringContaining(`/events/${event.id}`)]);
  expect(failureOf(await misp.call("/events", {}))).toEqual([403, false, { Event: { info: [expect.any(String)] } }]);

  const more = ["45.33.1.9", "nope"].map((value) => ({ type: "ip-dst", value }));
  const { Event, errors } = await misp.ok(`/events/edit/${uuid}/metadata:1`, { info: "Lure 2", Attribute: more });
  expect([Event.info, Event.Attribute, pluck(errors.Attribute, "value")]).toEqual(["Lure 2", undefined, ["nope"]]);
  expect(await team.summaries()).toEqual(["45.33.1.9", "lure.example"]);
  const stale = await misp.call(`/events/edit/${uuid}`, { info: "Lure 3", timestamp: "1700000000" });
  expect(failureOf(stale)).toEqual([403, false, expect.any(String)]);

  expect(await misp.ok(`/events/publish/${uuid}`, {})).toMatchObject({ saved: true, success: true, id: event.id });
  expect((await misp.event(uuid)).published).toBe(true);
  const exists = async () => (await misp.call(`/events/view/${uuid}`, undefined, "HEAD")).status;
  expect([await exists(), (await misp.ok(`/events/delete/${uuid}`, {})).message, await exists()]).toEqual([
    200,
    "Event deleted.",
    404,
  ]);
});

test("an extended event comes with what its extensions hold", async () => {
  const { misp, event } = await start();
  await misp.addEvent({ info: "More", extends_uuid: event.uuid, Attribute: [{ type: "text", value: "more" }] });
  expect(pluck((await misp.event(event.id, { extended: true })).Attribute, "value")).toEqual(["lure.example", "more"]);
});

test("attributes are added alone or as a list, of which a part may fail", async () => {
  const { misp, event } = await start();
  const [add, address] = [`/attributes/add/${event.id}`, (value) => ({ type: "ip-dst", value })];
  const { Attribute: one } = await misp.ok(add, { type: "domain|ip", value: "a.example|45.33.1.1" });
  expect([one.value1, one.value2, one.event_id]).toEqual(["a.example", "45.33.1.1", event.id]);
  const some = await misp.ok(add, ["45.33.1.2", "nope", "45.33.1.3"].map(address));
  expect([pluck(some.Attribute, "value"), Object.keys(some.errors)]).toEqual([
    ["45.33.1.2", "45.33.1.3"],
    ["attribute_1"],
  ]);

  const refusedFor = async (attribute) => {
    const [status, saved, errors] = failureOf(await misp.call(add, attribute));
    return [status, saved, Object.keys(errors)];
  };
  expect(await refusedFor(address("45.33.1.2"))).toEqual([403, false, ["value"]]);
  expect(await refusedFor({ type: "invented", value: "x" })).toEqual([403, false, ["type"]]);
  expect(await refusedFor({ ...address("45.33.1.4"), category: "Person" })).toEqual([403, false, ["type"]]);
  expect((await misp.call(add, { ...address("10.1.2.3"), enforceWarninglist: true })).body.errors).toMatch(
    /warninglist/,
  );
  const again = await misp.ok(`${add}/breakOnDuplicate:0`, { ...address("45.33.1.2"), comment: "Again" });
  expect(again.Attribute).toMatchObject({ id: some.Attribute[0].id, comment: "Again" });

  const text = { value: "It calls hxxp://free[.]example/x, then 10.1.2.3.", adhereToWarninglists: true };
  expect(pluck(await misp.ok(`/events/freeTextImport/${event.id}`, text), "value")).toEqual(["http://free.example/x"]);
});

test("an attribute is edited, deleted softly, restored and deleted for good", async () => {
  const { misp, event } = await start();
  const [{ id, uuid }] = event.Attribute;
  await misp.ok(`/attributes/edit/${id}`, { to_ids: false });
  const { Attribute } = await misp.ok(`/attributes/edit/${uuid}`, { type: "domain", comment: "Sinkholed" });
  expect(Attribute).toMatchObject({ to_ids: false, comment: "Sinkholed", value: "lure.example" });
  const counts = async () => [
    (await misp.event(event.id)).Attribute.length,
    (await misp.event(event.id, { deleted: true })).Attribute.length,
  ];
  expect([await misp.ok(`/attributes/delete/${id}`, {}), await counts()]).toEqual([
    { message: "Attribute deleted." },
    [0, 1],
  ]);
  await misp.ok(`/attributes/restore/${id}`, {});
  expect((await misp.ok(`/attributes/view/${id}`)).Attribute).toMatchObject({ deleted: false, event_uuid: event.uuid });
  await misp.ok(`/attributes/delete/${id}`, { hard: 1 });
  expect([await counts(), (await misp.call(`/attributes/view/${id}`, undefined, "HEAD")).status]).toEqual([
    [0, 0],
    404,
  ]);
});

test("objects, their references and reports are written one at a time", async () => {
  const { misp, event } = await start();
  const sent = { name: "url", Attribute: [{ object_relation: "url", type: "url", value: "https://lure.example/a" }] };
  const { Object: object } = await misp.ok(`/objects/add/${event.id}`, sent);
  expect((await misp.call(`/objects/add/${event.id}/breakOnDuplicate:1`, sent)).status).toBe(403);
  expect((await misp.ok(`/objects/edit/${object.uuid}`, { comment: "Seen" })).Object.Attribute).toHaveLength(1);

  const reference = { object_uuid: object.uuid, referenced_uuid: event.Attribute[0].uuid, relationship_type: "on" };
  expect((await misp.call("/objectReferences/add", { ...reference, referenced_uuid: randomUUID() })).status).toBe(404);
  const { ObjectReference } = await misp.ok("/objectReferences/add", reference);
  const references = async () => (await misp.ok(`/objects/view/${object.id}`)).Object.ObjectReference;
  expect(await references()).toMatchObject([reference]);
  await misp.ok(`/objectReferences/delete/${ObjectReference.uuid}/true`, {});
  expect(await references()).toEqual([]);
  await misp.ok(`/objects/delete/${object.id}`, {});
  expect(await misp.values()).toEqual(["lure.example"]);

  const { EventReport: report } = await misp.ok(`/eventReports/add/${event.id}`, { name: "Notes", content: "# A" });
  await misp.ok(`/eventReports/edit/${report.id}`, { content: "# B" });
  const reports = () => misp.ok(`/eventReports/index/event_id:${event.id}`);
  expect(await reports()).toMatchObject([{ EventReport: { name: "Notes", content: "# B", event_id: event.id } }]);
  await misp.ok(`/eventReports/delete/${report.uuid}`, {});
  expect((await misp.ok(`/eventReports/view/${report.id}`)).EventReport.deleted).toBe(true);
  await misp.ok(`/eventReports/delete/${report.id}`, { hard: 1 });
  expect(await reports()).toEqual([]);
});

test("TheHive's sample becomes a file, which is downloaded as an archive with a password", async () => {
  const { team, misp, event } = await start();
  const sample = Buffer.from("not malware");
  const md5 = createHash("md5").update(sample).digest("hex");
  const files = [{ filename: "lure.bin", data: sample.toString("base64") }];
  await misp.ok(`/events/upload_sample/${event.id}`, { request: { category: "Payload delivery", files } });
  expect(await team.count("/v2/indicators/files")).toBe(1);
  const [{ id, value, data }] = await misp.attributes({ type: "malware-sample" });
  expect([value, data]).toEqual([`lure.bin|${md5}`, undefined]);
  const { headers, bytes } = await misp.call(`/attributes/download/${id}`);
  expect(headers["content-disposition"]).toBe(`attachment; filename="${md5}.zip"`);
  expect([bytes.toString("latin1", 0, 2), bytes.includes(`${md5}.filename.txt`), bytes.includes(sample)]).toEqual([
    "PK",
    true,
    false,
  ]);
});

test("tags are put on and taken off by UUID, or by id on the older paths", async () => {
  const { misp, event } = await start();
  const { message } = await misp.ok("/tags/attachTagToObject", { uuid: event.uuid, tag: "triage", local: false });
  expect(message).toContain(`successfully attached to Event(${event.id})`);
  const [{ Tag }] = await misp.ok("/tags/search", { tagname: "tri%", strict_tagname: false });
  await misp.ok(`/attributes/addTag/${event.Attribute[0].id}/${Tag.id}`, {});
  await misp.ok("/tags/removeTagFromObject", { uuid: event.uuid, tag: "triage" });
  const changed = await misp.event(event.id);
  expect([changed.Tag, pluck(changed.Attribute[0].Tag, "name")]).toEqual([[], ["triage"]]);
  // PyMISP's `tag.delete()` sends the tag back with this mark.
  const Attribute = [{ uuid: event.Attribute[0].uuid, Tag: [{ name: "triage", deleted: true }] }];
  expect((await misp.ok(`/events/edit/${event.id}`, { Attribute })).Event.Attribute[0].Tag).toBeUndefined();
  expect((await misp.call("/tags/attachTagToObject", { uuid: randomUUID(), tag: "x" })).status).toBe(404);

  expect((await misp.call("/tags/add", { name: "ours", exportable: false })).body.message).toContain("exportable");
  const { Tag: fresh } = await misp.ok("/tags/add", { name: "fresh" });
  expect((await misp.ok(`/tags/view/${fresh.id}`)).name).toBe("fresh");
});

test("a server that pulls an event gets none of its local tags", async () => {
  const { misp, event } = await start({ Tag: [{ name: "shared" }] });
  for (const { uuid } of [event, event.Attribute[0]])
    await misp.ok("/tags/attachTagToObject", { uuid, tag: "mine", local: true });
  const tagsIn = ({ Tag, Attribute }) => [pluck(Tag, "name"), pluck(Attribute[0].Tag ?? [], "name")];
  expect(tagsIn(await misp.event(event.id))).toEqual([["mine", "shared"], ["mine"]]);
  const pull = "deleted[]:0/deleted[]:1/excludeGalaxy:1/includeEventCorrelations:0/excludeLocalTags:1";
  const pulled = tagsIn(await misp.event(`${event.uuid}/${pull}`));
  expect(pulled).toEqual([["shared", expect.stringMatching(/^threatkeep:via=/)], []]);
});

test("a sighting is an observation or a vote, and can be found and taken back", async () => {
  const { team, misp, event } = await start();
  const [{ id, uuid }] = event.Attribute;
  const count = async (what, key) => (await team.get(`/v2/indicators/hosts/lure.example/${what}`))[key].count;
  const counts = async () => [
    await count("observationCount", "observationCount"),
    await count("falsePositive", "falsePositive"),
  ];
  const { Sighting } = await misp.ok("/sightings/add", { values: ["lure.example"], source: "wazuh" });
  expect(Sighting).toMatchObject({ attribute_id: id, event_id: event.id, source: "wazuh", type: "0" });
  expect((await misp.call(`/sightings/add/${uuid}`, undefined, "POST")).body.Sighting.attribute_id).toBe(id);
  const { Sighting: vote } = await misp.ok("/sightings/add/", { id, type: 1 });
  expect(await misp.ok("/sightings/add", { value: "absent.example" })).toEqual({ message: expect.any(String) });
  expect(await counts()).toEqual([2, 1]);

  expect(await misp.ok("/sightings/listSightings", { context: "event", id: event.id })).toHaveLength(3);
  const { response } = await misp.ok("/sightings/restSearch", { last: "1d", source: "wazuh", includeAttribute: true });
  expect(response).toMatchObject([{ Sighting: { id: Sighting.id, Attribute: { value: "lure.example" } } }]);
  for (const one of [Sighting.uuid, vote.id]) await misp.ok(`/sightings/delete/${one}`, {});
  expect(await counts()).toEqual([1, 0]);
});
