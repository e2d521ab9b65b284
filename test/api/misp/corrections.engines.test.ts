// A correction that a client makes must reach the indicators, whoever else has spoken of them.
import { expect, test } from "vitest";
import { pluck } from "../../support/helpers.ts";
import { attribute, domain, event, importEvents, THEN, uuid } from "../../support/misp-events.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

async function start() {
  const team = await server.org();
  return { team, misp: await MispClient.add(server, team.owner) };
}

const hash = (number, type, value) =>
  attribute(number, type, value, { category: "Payload delivery", object_relation: type });
const object = (number, Attribute, fields) => ({
  uuid: uuid(200 + number),
  name: "file",
  timestamp: THEN,
  Attribute,
  ...fields,
});

test("turning to_ids off replaces a person's verdict, and turning it on does not", async () => {
  const { team, misp } = await start();
  await misp.addEvent(event(1, [domain(1, "a.example")]));
  const edit = async (changes) => (await misp.ok(`/attributes/edit/${uuid(101)}`, changes)).Attribute;
  await team.ok("PUT", "/v2/indicators/hosts/a.example", { verdict: "malicious", description: "Mine" });
  expect(await edit({ to_ids: false, comment: "Sinkholed" })).toMatchObject({ to_ids: false, comment: "Sinkholed" });
  await team.ok("PUT", "/v2/indicators/hosts/a.example", { verdict: "benign" });
  expect(await edit({ to_ids: true })).toMatchObject({ to_ids: false });
});

test("the tags of an imported event's indicators follow what clients tag and untag", async () => {
  const { team, misp } = await start();
  const Tag = [{ name: "block" }];
  await importEvents(team, [event(1, [domain(1, "a.example"), domain(2, "b.example", { Tag })], { Tag })]);
  const tagsOf = async (host) => pluck((await team.ok("GET", `/v2/indicators/hosts/${host}/tags`)).tag, "name");
  const both = async () => [await tagsOf("a.example"), await tagsOf("b.example")];
  await misp.ok("/tags/removeTagFromObject", { uuid: uuid(1), tag: "block" });
  expect(await both()).toEqual([[], ["block"]]);
  await misp.ok("/tags/removeTagFromObject", { uuid: uuid(102), tag: "block" });
  expect(await both()).toEqual([[], []]);
  await misp.ok("/tags/attachTagToObject", { uuid: uuid(1), tag: "c2" });
  await misp.ok(`/events/edit/${uuid(1)}`, { Tag: [{ name: "done" }] });
  expect(await both()).toEqual([
    ["c2", "done"],
    ["c2", "done"],
  ]);
});

test.each(["added", "imported"])("a wrong hash of an %s object can be corrected", async (how) => {
  const { team, misp } = await start();
  const [wrong, right, sha1] = ["1".repeat(32), "2".repeat(32), "3".repeat(40)];
  const sent = event(1, [], { Object: [object(1, [hash(1, "md5", wrong), hash(2, "sha1", sha1)])] });
  await (how === "added" ? misp.addEvent(sent) : importEvents(team, [sent]));
  await misp.ok(`/attributes/edit/${uuid(101)}`, { value: right });
  expect(await misp.values({ to_ids: 1 })).toEqual([right, sha1]);
  expect(await team.summaries()).toEqual([`${right} : ${sha1}`]);
});

test("a newer file corrects a hash, until its import is undone", async () => {
  const { team } = await start();
  const [wrong, right, sha1] = ["1".repeat(32), "2".repeat(32), "3".repeat(40)];
  const version = (md5, timestamp) => [
    event(1, [], { timestamp, Object: [object(1, [{ ...hash(1, "md5", md5), timestamp }, hash(2, "sha1", sha1)])] }),
  ];
  const active = () => team.summaries("/v2/indicators?filters=active%3Dtrue");
  await importEvents(team, version(wrong, THEN));
  const { id, rejected } = await importEvents(team, version(right, "1700000100"));
  expect([rejected, await active()]).toEqual([[], [`${right} : ${sha1}`]]);
  await team.client.intake.undo(id);
  expect(await active()).toEqual([`${wrong} : ${sha1}`]);
});

test("a repeat inside a whole event is no error, and loses nothing", async () => {
  const { misp } = await start();
  const one = { type: "domain", value: "a.example" };
  const added = await misp.ok("/events/add", { info: "Lure", Attribute: [one, one, { ...one, comment: "Also C2" }] });
  expect([added.errors, pluck(added.Event.Attribute, "comment")]).toEqual([undefined, ["", "Also C2"]]);
  const other = { type: "text", value: "note" };
  await misp.ok(`/attributes/add/${added.Event.id}`, other);
  const edited = await misp.ok(`/events/edit/${added.Event.id}`, { Attribute: [other] });
  expect([edited.errors, edited.Event.Attribute.length]).toEqual([undefined, 3]);
});

test("an object's references can be edited, and it outlives its attributes", async () => {
  const { misp } = await start();
  const reference = { uuid: uuid(301), referenced_uuid: uuid(101), relationship_type: "contacts" };
  await misp.addEvent(
    event(1, [domain(1, "a.example")], {
      Object: [object(1, [hash(2, "md5", "4".repeat(32))], { ObjectReference: [reference] })],
    }),
  );
  const edit = async (changes) => (await misp.ok(`/objects/edit/${uuid(201)}`, changes)).Object;
  const referencesAfter = async (changes) =>
    (await edit({ ObjectReference: [{ ...reference, ...changes }] })).ObjectReference;
  expect(await referencesAfter({ relationship_type: "drops" })).toMatchObject([
    { relationship_type: "drops", deleted: false },
  ]);
  expect(await referencesAfter({ deleted: true })).toEqual([]);

  await misp.ok(`/attributes/delete/${uuid(102)}`, {});
  expect((await misp.ok(`/objects/view/${uuid(201)}`)).Object.Attribute).toEqual([]);
  expect((await edit({ Attribute: [{ uuid: uuid(102), deleted: false }] })).Attribute).toHaveLength(1);
});

test("with excludeDecayed, score is the lowest confidence that passes", async () => {
  const { team, misp } = await start();
  await misp.addEvent(event(1, [domain(1, "a.example"), domain(2, "b.example")]));
  await team.ok("PUT", "/v2/indicators/hosts/a.example", { confidence: 20 });
  expect(await misp.values({ excludeDecayed: 1, decayingModel: 1, score: 30 })).toEqual(["b.example"]);
  expect(await misp.values({ score: 30 })).toEqual(["a.example", "b.example"]);
});
