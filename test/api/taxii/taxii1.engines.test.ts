import { expect, test } from "vitest";
import { enc, range, record } from "../../support/helpers.ts";
import { freePort } from "../../support/peers/network.ts";
import { hoursAgo, TaxiiClient, titlesIn } from "../../support/peers/taxii.ts";
import { startServer } from "../../support/server.ts";

const plainPort = await freePort();
const server = await startServer("--http-port", plainPort);

async function team(fields) {
  const analyst = await server.org();
  return { analyst, partner: await TaxiiClient.add(server, analyst.owner, fields) };
}

const countOf = (part) => Number(part.one("Record_Count").text);
const statusOf = (xml) => [xml.attributes.status_type, ...xml.all("Detail").map(({ attributes }) => attributes.name)];
const hosts = (count) => range(count).map((index) => `h${index}.bad.example`);

test("a client finds the three services, and the collections that it is a member of", async () => {
  const { analyst, partner } = await team();
  const circle = await server.community([partner, "reader"]);

  const discovery = await partner.ask("discovery", "Discovery_Request");
  expect(discovery.headers).toMatchObject({
    "content-type": "application/xml",
    "x-taxii-content-type": "urn:taxii.mitre.org:message:xml:1.1",
    "x-taxii-services": "urn:taxii.mitre.org:services:1.1",
    "x-taxii-protocol": "urn:taxii.mitre.org:protocol:https:1.0",
  });
  expect(discovery.xml.attributes.in_response_to).toBe("m7");
  expect(
    discovery.xml.children.map((service) => [service.attributes.service_type, service.one("Address").text]),
  ).toEqual([
    ["DISCOVERY", `${server.url}/taxii/discovery/`],
    ["COLLECTION_MANAGEMENT", `${server.url}/taxii/collection-management/`],
    ["POLL", `${server.url}/taxii/poll/`],
  ]);

  const { xml } = await partner.ask("collection-management", "Collection_Information_Request");
  expect(xml.children.map(({ attributes }) => attributes.collection_name)).toEqual([analyst.owner, circle]);
  expect(xml.one("Polling_Service").one("Address").text).toBe(`${server.url}/taxii/poll/`);
});

test("a poll gives what changed in its window, oldest first, without what is inactive or deleted", async () => {
  const { analyst, partner } = await team();
  const [first, , third, fourth] = [
    await analyst.host("first.example", { rating: 4, confidence: 80 }),
    await analyst.host("second.example"),
    await analyst.host("third.example"),
    await analyst.host("fourth.example"),
  ];
  const before = await partner.poll();
  expect(titlesIn([before])).toEqual(["first.example", "second.example", "third.example", "fourth.example"]);

  await analyst.post(`${first}/attributes`, { type: "Description", value: "<b>C2</b>\u001b\r\n", displayed: true });
  await analyst.post(`${first}/tags/${enc("R&D")}`);
  await analyst.put(third, { active: false });
  await analyst.delete(fourth);

  expect(titlesIn([await partner.poll()])).toEqual(["second.example", "first.example"]);
  const since = await partner.poll({ begin: before.one("Inclusive_End_Timestamp").text });
  const [indicator, ...others] = since.all("Indicator");
  expect([indicator.attributes.id, others]).toEqual([before.one("Indicator").attributes.id, []]);
  expect(indicator.texts("Description")).toEqual(["<b>C2</b>\ufffd\r\n", "4", "80"]);
  expect(indicator.texts("Keyword")).toEqual(["R&D"]);
  expect(since.one("Timestamp_Label").text).toBe(indicator.attributes.timestamp);
});

test("a count and an empty window have no block, and an old begin is told where to go on", async () => {
  const { analyst, partner } = await team();
  await analyst.host("one.example");
  const counted = await partner.poll({ parameters: "<Response_Type>COUNT_ONLY</Response_Type>" });
  expect([countOf(counted), counted.attributes.more, counted.one("Content_Block")]).toEqual([1, "false", undefined]);

  const old = await partner.poll({ begin: "2020-01-01T02:00:00+02:00" });
  expect([countOf(old), old.one("Content_Block")]).toEqual([0, undefined]);
  expect(old.one("Inclusive_End_Timestamp").text).toBe("2020-01-02T00:00:00.000000Z");
  expect(old.one("Message").text).toContain("Poll again from 2020-01-02T00:00:00.000000Z");
});

test("one batch that fills more than two parts arrives once, and only the last part has no more", async () => {
  const { analyst, partner } = await team();
  await analyst.batch(hosts(2001).map((host) => record(host)));
  const parts = await partner.pollAll({ begin: hoursAgo(1), end: hoursAgo(-1) });
  expect(titlesIn(parts).sort()).toEqual(hosts(2001).sort());
  expect(parts.map((part) => [part.attributes.more, part.attributes.result_part_number, countOf(part)])).toEqual([
    ["true", "1", 2001],
    ["true", "2", 2001],
    ["false", "3", 2001],
  ]);
  const tooFar = await partner.part(parts[0], 5);
  expect([...statusOf(tooFar), tooFar.one("Detail").text]).toEqual(["INVALID_RESPONSE_PART", "MAX_PART_NUMBER", "3"]);
});

test("writes and a restart between parts skip nothing, even when they empty a part", async () => {
  const { analyst, partner } = await team();
  await analyst.batch(hosts(2001).map((host) => record(host)));
  const parts = await partner.pollAll();
  const middle = titlesIn([parts[1]]);

  await analyst.batch(middle.map((host) => record(host, { rating: 5 })));
  await server.stop();
  await server.start("--http-port", plainPort);

  const emptied = await partner.part(parts[0], 2);
  expect([emptied.attributes.more, emptied.one("STIX_Package").children]).toEqual(["true", []]);
  expect(titlesIn([await partner.part(parts[0], 3)])).toEqual(titlesIn([parts[2]]));
  const next = await partner.pollAll({ begin: parts[0].one("Inclusive_End_Timestamp").text });
  expect([next.length, titlesIn(next).sort()]).toEqual([1, middle.sort()]);
});

test("a result is its own account's, and each part is read with the access of that moment", async () => {
  const { analyst, partner } = await team();
  const circle = await server.community([analyst, "editor"], [partner, "reader"]);
  const [owner, member] = [`?owner=${enc(circle)}`, `/v2/admin/owners/${enc(circle)}/members/${partner.userName}`];
  await analyst.post(`${await analyst.host("red.example", {}, owner)}/securityLabels/TLP:RED${owner}`);
  const result = await partner.poll({ collection: circle });
  expect(titlesIn([await partner.part(result, 1)])).toEqual(["red.example"]);
  const elsewhere = { attributes: { ...result.attributes, collection_name: analyst.owner } };
  expect(statusOf(await partner.part(elsewhere, 1))).toEqual(["NOT_FOUND", "ITEM"]);

  await server.admin.put(member, { role: "reader", clearance: "green" });
  expect((await partner.part(result, 1)).all("Indicator")).toEqual([]);
  await server.admin.delete(member);
  expect(statusOf(await partner.part(result, 1))).toEqual(["NOT_FOUND", "ITEM"]);
});

test("a green partner gets no red or private host and no red attribute, not even in the count", async () => {
  const { analyst, partner } = await team({ clearance: "green" });
  await server.set("privateIndicatorsEnabled", true);
  const [open, secret] = [await analyst.host("open.bad-host.com"), await analyst.host("secret.bad-host.com")];
  const description = { type: "Description", value: "source-in-finance", displayed: true };
  const { attribute } = await analyst.post(`${open}/attributes`, description);
  expect((await partner.poll()).texts("Description")).toEqual(["source-in-finance"]);

  await analyst.post(`${open}/attributes/${attribute.id}/securityLabels/TLP:RED`);
  await analyst.post(`${secret}/securityLabels/TLP:RED`);
  await analyst.host("private.bad-host.com", { privateFlag: true });

  const part = await partner.poll();
  expect([titlesIn([part]), countOf(part), part.texts("Description")]).toEqual([["open.bad-host.com"], 1, []]);
  expect(await partner.objects()).toEqual([expect.not.objectContaining({ description: expect.anything() })]);
});

const { partner } = await team();
const poll = (options) => () => partner.poll(options);
const ask =
  (...words) =>
  async () =>
    (await partner.ask(...words)).xml;
const inCollection = (children) => ({ attributes: `collection_name="${partner.owner}"`, children });
const version10 = "urn:taxii.mitre.org:message:xml:1.0";

test.for([
  ["more than 24 hours", poll({ begin: hoursAgo(25), end: hoursAgo(0) }), ["BAD_MESSAGE"], "24 hours"],
  ["a bad timestamp", poll({ begin: "yesterday" }), ["BAD_MESSAGE"], '"yesterday"'],
  ["broken XML", poll({ parameters: "<cut>" }), ["BAD_MESSAGE"], "not well-formed"],
  ["a message for another service", ask("discovery", "Poll_Request"), ["BAD_MESSAGE"], "only Discovery_Request"],
  ["an inbox", ask("inbox", "Inbox_Message"), ["BAD_MESSAGE"], "/taxii/poll/"],
  ["an unknown collection", poll({ collection: "Nobody" }), ["NOT_FOUND", "ITEM"], "does not exist, or"],
  ["another's collection", poll({ collection: server.admin.owner }), ["NOT_FOUND", "ITEM"], "does not exist, or"],
  [
    "a subscription",
    ask("poll", "Poll_Request", inCollection("<Subscription_ID>1</Subscription_ID>")),
    ["NOT_FOUND", "ITEM"],
    "subscriptions",
  ],
  ["a query", poll({ parameters: "<Query/>" }), ["UNSUPPORTED_QUERY"], "Query"],
  [
    "other content",
    poll({ parameters: '<Content_Binding binding_id="urn:x"/>' }),
    ["UNSUPPORTED_CONTENT", "SUPPORTED_CONTENT"],
    "1.1.1",
  ],
  [
    "TAXII 1.0",
    ask("discovery", "Discovery_Request", { headers: { "x-taxii-accept": version10 } }),
    ["UNSUPPORTED_MESSAGE", "SUPPORTED_BINDING"],
    "X-TAXII-Accept",
  ],
])("asking for %s gets a status that names the cause", async ([, send, status, cause]) => {
  const xml = await send();
  expect([...statusOf(xml), xml.attributes.in_response_to]).toEqual([...status, "m7"]);
  expect(xml.one("Message").text).toContain(cause);
});

test("an oversized body, a GET and plain HTTP are refused in the protocol's own words", async () => {
  const { status, xml } = await partner.post("poll", "x".repeat(11 * 1024 * 1024));
  expect([status, ...statusOf(xml), xml.attributes.in_response_to]).toEqual([200, "BAD_MESSAGE", "0"]);
  expect(xml.one("Message").text).toContain("limit of 10485760 bytes");

  const headers = { authorization: partner.authorization };
  const fetched = await server.fetch("/api/taxii/poll", { headers });
  expect([fetched.status, fetched.headers.allow]).toEqual([405, "POST"]);
  const plain = await server.fetch("/taxii/poll/", {
    method: "POST",
    headers,
    origin: `http://127.0.0.1:${plainPort}`,
  });
  expect([plain.status, plain.text]).toEqual([403, expect.stringMatching(/Status_Message.*HTTPS/)]);
});

test("both versions are unavailable while the API is switched off", async () => {
  await server.set("apiEnabled", false);
  const answers = [await partner.ask("discovery", "Discovery_Request"), await partner.get("/taxii2/")];
  await server.set("apiEnabled", true);
  for (const { status, text } of answers) expect([status, text]).toEqual([503, expect.stringContaining("apiEnabled")]);
});
