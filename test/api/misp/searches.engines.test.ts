// What each of MISP's clients asks for, and reads in the answer.
import { expect, test } from "vitest";
import { pluck, unique } from "../../support/helpers.ts";
import { MispClient } from "../../support/peers/misp-client.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const team = await server.org();
const misp = await MispClient.add(server, team.owner);
const MD5 = "0123456789abcdef0123456789abcdef";
const SIGNATURE = 'signature lure {\n  payload /parcel/\n  event "MISP: lure"\n}';

const lure = await misp.addEvent({
  info: "Parcel\tlure",
  date: "2026-03-01",
  published: true,
  Tag: [{ name: "tlp:green" }],
  Attribute: [
    { type: "domain", value: "parcel.example", Tag: [{ name: "c2" }], first_seen: "2026-02-01T10:00:00Z" },
    { type: "ip-dst|port", value: "45.33.1.9|443" },
    { type: "ip-dst", value: "10.1.2.3" },
    { type: "url", value: "https://victim.example/a", to_ids: false },
    { type: "text", value: "=1+1", comment: '@a "remark"' },
    { type: "zeek", value: SIGNATURE },
  ],
  Object: [{ name: "file", Attribute: [{ object_relation: "md5", type: "md5", value: MD5 }] }],
});
const draft = await misp.addEvent({
  info: "Draft",
  date: "2025-01-01",
  Attribute: ["draft.example", "parcel.example"].map((value) => ({ type: "hostname", value })),
});
await team.client.intake.import("listed.example\n", { tag: ["heron"] });

test.for([
  [{ value: "45.33.1.9" }, ["45.33.1.9|443"]],
  [{ value: "DRAFT.example||listed.example" }, ["draft.example", "listed.example"]],
  [{ type: "domain", tags: ["!c2"] }, ["listed.example"]],
  [{ tags: { AND: ["c2", "tlp:green"] } }, ["parcel.example"]],
  [{ category: "Network activity", to_ids: 0 }, ["https://victim.example/a"]],
  [{ published: 0, value: "d%" }, ["draft.example"]],
  [{ eventid: draft.uuid, to: "2025-01-01", value: "!parcel.example" }, ["draft.example"]],
  [{ from: Date.UTC(2026, 2, 1) / 1000, to: "2026-03-01", last: "1d", type: "md5" }, [MD5]],
  [{ first_seen: ["2026-01-01", "2026-03-01"] }, ["parcel.example"]],
  [{ object_name: "file" }, [MD5]],
  [{ searchall: 1, value: "%remark%" }, ["=1+1"]],
  [{ timestamp: "whenever" }, []],
  [{ to: "whenever" }, []],
  [{ page: 2 }, []],
])("attributes with %j", async ([query, values]) => {
  expect(await misp.values(query)).toEqual(values);
});

test("Wazuh's two scripts get their hit, and its event", async () => {
  const query = {
    value: [MD5, "f".repeat(40)],
    type: ["md5", "sha1"],
    to_ids: 1,
    includeProposals: 0,
    page: 1,
    limit: 1,
  };
  const { body, headers } = await misp.call("/attributes/restSearch", query);
  const hit = {
    value: MD5,
    timestamp: expect.any(String),
    Event: { uuid: lure.uuid },
    Object: { id: lure.Object[0].id },
  };
  expect([body.response.Attribute, headers["x-result-count"]]).toMatchObject([[hit], "1"]);
  expect(await misp.ok(`/attributes/restSearch/value:${MD5}`)).toEqual(body);
  expect(await misp.ok("/attributes/restSearch/json/absent.example")).toEqual({ response: { Attribute: [] } });
});

test("Elastic pages by time to an empty page, whatever its query string says", async () => {
  const query = { limit: "4", timestamp: "Sun Dec 20 15:06:22 UTC 2020", includeDecayScore: true, includeEventTags: 1 };
  const pages = [];
  for (const page of ["1", "2", "3", "4"])
    pages.push((await misp.ok("/attributes/restSearch?timestamp=4000000000", { ...query, page })).response.Attribute);
  const times = pages.flat().map(({ timestamp }) => timestamp);
  expect([pages.map(({ length }) => length), times]).toEqual([[4, 4, 2, 0], times.toSorted()]);
  expect(pages[0].find(({ type }) => type === "domain")).toMatchObject({
    Tag: [{ name: "c2" }, { name: "tlp:green", inherited: 1 }],
    decay_score: [{ decayed: false }],
  });
});

test("an event that a value chooses comes whole, with the events that share a value with it", async () => {
  const [event, ...others] = await misp.events({ value: { AND: ["parcel.example", MD5] }, type: ["domain", "md5"] });
  expect([event.uuid, event.Attribute.length, others]).toEqual([lure.uuid, 6, []]);
  expect(event.RelatedEvent).toMatchObject([{ Event: { id: draft.id, info: "Draft" } }]);
  const [header] = await misp.events({ order: "Event.date asc", limit: 1, metadata: 1 });
  expect([header.info, header.Attribute]).toEqual(["Draft", undefined]);
  const [hit] = await misp.attributes({ type: "domain", value: "parcel.example", includeCorrelations: 1 });
  expect(pluck(hit.RelatedAttribute, "event_id")).toEqual([draft.id]);
  expect((await misp.search("objects", { value: MD5 })).response).toMatchObject([{ Object: lure.Object[0] }]);
});

test("TheHive reads the index, an event and its attributes by its older paths", async () => {
  const query = { searchtimestamp: 1, searchtag: ["c2", "!noise"], searchorg: [team.owner] };
  const entry = { id: lure.id, Orgc: { name: team.owner }, EventTag: [{ Tag: { name: "tlp:green" } }] };
  expect(await misp.ok("/events/index", query)).toMatchObject([entry]);
  expect((await misp.ok(`/events/${lure.id}`)).Event).toMatchObject(entry);
  const { response } = await misp.ok("/attributes/restSearch/json", { request: { timestamp: 0, eventid: draft.id } });
  expect(response.Attribute).toHaveLength(2);

  const { body, headers } = await misp.call("/events/index", { sort: "date", direction: "asc", limit: 1 });
  expect([body[0].info, body[0].attribute_count, headers["x-result-count"]]).toEqual(["Draft", "2", "3"]);
  const { id, uuid, timestamp } = draft;
  expect(await misp.ok("/events/index", { minimal: 1, eventinfo: "raf" })).toEqual([
    { id, uuid, timestamp, sighting_timestamp: "0", published: false, orgc_uuid: draft.Orgc.uuid },
  ]);
});

test("text holds what is published and meant for detection, and no value of two lines", async () => {
  const lines = async (query) =>
    (await misp.search("attributes", { returnFormat: "text", ...query })).split("\n").sort();
  expect(await lines()).toEqual(["", MD5, "10.1.2.3", "45.33.1.9|443", "listed.example", "parcel.example"]);
  expect(await lines({ value: "parcel.example", ignore: 1 })).toEqual(["", "parcel.example"]);
  expect(await misp.search("attributes", { returnFormat: "text", value: "draft.example" })).toBe("\n");
  expect(await misp.search("events", { returnFormat: "hashes", eventid: lure.id })).toBe(`${MD5}\n`);
});

test("CSV has MISP's columns, and a spreadsheet runs none of its cells", async () => {
  const csv = (query) => misp.search("attributes", { returnFormat: "csv", type: "text", ...query });
  const { uuid, timestamp } = lure.Attribute[4];
  expect((await csv()).split("\n").slice(0, 2)).toEqual([
    "uuid,event_id,category,type,value,comment,to_ids,date,object_relation,attribute_tag,object_uuid,object_name,object_meta_category",
    `"${uuid}",${lure.id},"Other","text","'=1+1","'@a ""remark""",0,${timestamp},"","","","",""`,
  ]);
  expect(await csv({ requested_attributes: ["type", "event_date"], headerless: 1 })).toBe('"text","2026-03-01"\n\n');
});

test("dovehawk gets its indicators and its signatures", async () => {
  const lines = (await misp.ok("/attributes/bro/download/all")).split("\n").map((line) => line.split("\t"));
  const about = [team.owner, "Parcel\\x09lure", expect.stringContaining(`/events/view/${lure.id}`), "T", "-"];
  expect(lines[0][0]).toBe("#fields");
  expect(lines).toContainEqual(["45.33.1.9", "Intel::ADDR", ...about]);
  expect(lines).toContainEqual([MD5, "Intel::FILE_HASH", ...about]);
  expect(lines.flat()).not.toContain("draft.example");
  expect(await misp.ok("/attributes/text/download/zeek")).toBe(`${SIGNATURE}\n`);
});

test("enforceWarninglist leaves out what is on a warning list or excluded, before the page is cut", async () => {
  const tool = await MispClient.add(server, (await server.org()).owner);
  const [ours, theirs] = [`${unique("ours")}.example`, "bad.example"];
  const Attribute = [
    { type: "ip-dst", value: "10.1.2.3" },
    ...[ours, theirs].map((value) => ({ type: "domain", value })),
  ];
  await tool.addEvent({ info: "Mixed", Attribute });
  await server.admin.post("/v2/admin/exclusions", { type: "Host", value: ours });
  expect(await tool.values({ enforceWarninglist: 1, limit: 1 })).toEqual([theirs]);
  expect(pluck((await tool.events({ enforceWarninglist: 1 }))[0].Attribute, "value")).toEqual([theirs]);

  const [{ Warninglist: builtIn }] = (await tool.ok("/warninglists/index")).Warninglists;
  const { "10.1.2.3": hits, ...others } = await tool.ok("/warninglists/checkValue", ["10.1.2.3", theirs]);
  expect([hits[0], others]).toEqual([{ id: builtIn.id, name: builtIn.name, matched: "10.0.0.0/8" }, {}]);
  expect(await tool.ok("/warninglists/checkValue", [theirs])).toEqual([]);
  const { WarninglistEntry } = (await tool.ok(`/warninglists/view/${builtIn.id}`)).Warninglist;
  expect(pluck(WarninglistEntry, "value")).toContain("10.0.0.0/8");
});

test("a long answer is streamed", async () => {
  const many = await server.org();
  await many.client.intake.import(Array.from({ length: 2500 }, (_, n) => `h${n}.example\n`).join(""));
  const { headers, body } = await (await MispClient.add(server, many.owner)).call("/attributes/restSearch", {});
  expect([headers["transfer-encoding"], new Set(pluck(body.response.Attribute, "value")).size]).toEqual([
    "chunked",
    2500,
  ]);
});
