import { expect, test } from "vitest";
import { enc, filters, pluck } from "../../support/helpers.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { startServer } from "../../support/server.ts";
import { parseXml } from "../../support/xml.ts";

const server = await startServer();
const { admin } = server;
const TYPES = "/v2/admin/indicatorTypes";
const addType = (name, fields) =>
  admin.post(TYPES, { name, branch: `${name}s`, entity: name.toLowerCase(), labels: ["Code"], ...fields });

test("the catalog describes the built-in types as the SDKs need them", async () => {
  const read = async (name) => (await admin.get(`/v2/types/indicatorTypes/${name}`)).indicatorType;
  expect(await read("HOST")).toEqual({
    name: "Host",
    custom: "false",
    parsable: "true",
    apiBranch: "hosts",
    apiEntity: "host",
  });
  expect(await read("file")).toMatchObject({ value1Label: "MD5", value2Label: "SHA-1", value3Label: "SHA-256" });
  expect(await read("cidrBlock")).toMatchObject({ custom: "true", casePreference: "lower", value1Label: "Block" });
  const key = await read(enc("Registry Key"));
  expect([key.value2Type, key.value3Type, key.value3Option.split(";").length]).toEqual(["text", "selectone", 11]);
  expect((await read("Address?includeAdditional=true")).regexes).toHaveLength(2);
  await admin.refused(404, "GET", "/v2/types/indicatorTypes/Crayon");

  const associations = await admin.all("/v2/types/associationTypes");
  expect(associations).toHaveLength(34);
  expect(associations).toContainEqual({
    name: "Adversary",
    custom: "false",
    fileAction: "false",
    apiBranch: "adversaries",
  });
  const { associationType } = await admin.get(`/v2/types/associationTypes/${enc("File Drop")}/`);
  expect(associationType).toEqual({ name: "File Drop", custom: "true", fileAction: "true", apiBranch: "drop" });
});

test("a type added on the command line works at once, wherever a built-in one does", async () => {
  const api = await server.org();
  const flags = ["--branch", "wallets", "--entity", "wallet", "--label", "Wallet Id", "--label", "Coin"];
  await server.cli("type", "add", "Wallet", ...flags, "--case", "lower", "--regex", "0x[0-9a-f]+");
  const { wallet } = await api.post("/v2/indicators/wallets", { "Wallet Id": "0xAB", Coin: "ETH" });
  expect(wallet).toMatchObject({ type: "Wallet", "Wallet Id": "0xab", Coin: "eth" });
  expect(await api.refused(400, "POST", "/v2/indicators/wallets", { "Wallet Id": "no" })).toContain("0x[0-9a-f]+");
  await api.batch({ indicator: [{ type: "Wallet", summary: "0xCD" }] });
  await api.post(`/v2/indicators/wallets/${enc("0xab : eth")}/observations`, { count: 1 });

  expect(await api.summaries(`/v2/indicators?${filters("summary^0x")}`)).toEqual(["0xab : eth", "0xcd"]);
  expect((await api.call("GET", "/v2/indicators/bulk/csv")).text).toContain("Wallet,0xcd,null,null");
  expect((await server.run("type", "list")).stdout).toMatch(/Wallet +wallets +wallet +Wallet Id, Coin +lower/);
  await api.refused(401, "POST", TYPES, { name: "Mine", branch: "mines", entity: "mine", labels: ["x"] });
});

test.for([
  [{ name: "host" }, "taken by the type Host"],
  [{ name: "UserAgent" }, "taken by the type User Agent"],
  [{ name: "Incident" }, "already has a meaning"],
  [{ branch: "cidrs" }, "taken by the type CIDR"],
  [{ branch: "Bulk" }, "already has a meaning"],
  [{ branch: "deleted" }, "already has a meaning"],
  [{ branch: "a/b" }, "branch must be"],
  [{ entity: "resultCount" }, "already has a meaning"],
  [{ labels: ["Rating"] }, "another field"],
  [{ labels: ["ip"] }, "another field"],
  [{ labels: ["__proto__"] }, "another field"],
  [{ labels: ["a", "A"] }, "must differ"],
  [{ labels: [] }, "one to three"],
  [{ regex: "(a)\\1" }, "RE2"],
])("a type with %j is refused", async ([fields, words]) => {
  const body = { name: "Free", branch: "frees", entity: "free", labels: ["Code"], ...fields };
  expect(await admin.refused(400, "POST", TYPES, body)).toContain(words);
});

test("a type in use keeps its shape, but may get a pattern that its values match", async () => {
  const api = await server.org();
  await addType("Badge");
  const badge = await api.indicator("Badges", { Code: "B12" });
  for (const change of [{ name: "Pass" }, { labels: ["Number"] }, { casePreference: "lower" }, { regex: "A.*" }]) {
    expect(await admin.refused(400, "PUT", `${TYPES}/Badge`, change)).toContain(api.owner);
  }
  await admin.refused(400, "DELETE", `${TYPES}/Badge`);
  await admin.refused(400, "DELETE", `${TYPES}/Host`);

  await server.cli("type", "set", "Badge", "--regex", "B\\d+");
  await api.refused(400, "POST", "/v2/indicators/badges", { Code: "C1" });
  await api.delete(badge);
  await server.cli("type", "set", "Badge", "--name", "Pass", "--regex", "");
  expect((await api.post("/v2/indicators/badges", { Code: "C1" })).badge.type).toBe("Pass");
});

test("those who pull changes still learn of a deletion after its type is removed", async () => {
  const api = await server.org();
  const taxii = await TaxiiClient.add(server, api.owner);
  await addType("Ticket", { labels: ["Code", "Desk"] });
  const { ticket } = await api.post("/v2/indicators/tickets", { Code: "T1", Desk: "north" });
  const { cursor } = await api.get("/v2/changes");
  const { list } = await api.post("/v2/lists", { name: "tickets", types: ["Ticket", "Host"], format: "csv" });
  await api.delete(`/v2/indicators/tickets/${enc("T1 : north")}`);
  await server.cli("type", "remove", "Ticket");

  await api.refused(404, "GET", "/v2/indicators/tickets");
  expect(await api.all("/v2/indicators/deleted")).toMatchObject([{ type: "Ticket", summary: "T1 : north" }]);
  expect((await api.get(`/v2/changes?cursor=${enc(cursor)}`)).change).toEqual([{ action: "delete", id: ticket.id }]);
  expect(await taxii.objects()).toMatchObject([{ revoked: true }]);
  await api.host("still-served.com");
  expect(await taxii.pollAll()).toHaveLength(1);
  expect((await server.fetch(list.url)).text).toContain("still-served.com");
});

test("attribute types are filtered, and give their rules on request", async () => {
  const api = await server.org();
  await server.cli("attribute-type", "add", "Stage", "--choice", "Recon", "--choice", "Exploit", "--max-length", "20");
  const found = (query) => api.names(`/v2/types/attributeTypes/?${query}`);
  expect(await found(filters("system=false,maxLength<21"))).toEqual(["Stage"]);
  expect(await found("system=false&maxLength=20")).toEqual(["Stage"]);
  expect(await found(`${filters("maxLength=500,maxLength=20")}&orParams=true`)).toEqual(["External ID", "Stage"]);
  expect(await found(filters(`allowMarkdown=true,owner=${api.owner}`))).toContain("Description");
  await api.refused(403, "GET", `/v2/types/attributeTypes?${filters("owner=Nobody")}`);

  const read = async (query) => (await api.get(`/v2/types/attributeTypes/stage/${query}`)).attributeType.validationRule;
  expect(await read("")).toBeUndefined();
  expect(await read("?includes=validationRule")).toEqual({ name: "Choices", type: "SelectOne", text: "Recon;Exploit" });
});

test("an attribute type in use takes only the changes that its stored values fit", async () => {
  const api = await server.org();
  const path = "/v2/admin/attributeTypes/Desk";
  const rule = (text) => ({ validationRule: { name: "Desks", type: "SelectOne", text } });
  await admin.post("/v2/admin/attributeTypes", { name: "Desk", ...rule("north") });
  await admin.refused(400, "POST", "/v2/admin/attributeTypes", { name: "description" });
  const attributes = `${await api.host("desk.com")}/attributes`;
  const { attribute } = await api.post(attributes, { type: "Desk", value: "north" });
  await api.refused(400, "POST", attributes, { type: "Desk", value: "south" });

  for (const change of [{ name: "Table" }, { maxLength: 3 }, rule("south")])
    await admin.refused(400, "PUT", path, change);
  await admin.refused(400, "DELETE", path);
  await admin.put(path, rule("north;south"));
  await api.put(`${attributes}/${attribute.id}`, { value: "south" });

  await api.delete(`${attributes}/${attribute.id}`);
  await server.cli("attribute-type", "remove", "Desk");
  expect(pluck(await server.cli("attribute-type", "list"), "name")).not.toContain("Desk");
});

test("types, owners, indicators and the bulk status come as XML to a client that prefers it", async () => {
  const api = await server.org();
  await api.post("/v2/indicators/userAgents", { "User Agent String": "<a> & b", rating: 3 });
  const get = (path, accept = "application/xml") => api.call("GET", path, undefined, { accept });
  const xml = async (path) => parseXml((await get(path)).text);

  for (const noun of ["indicatorType", "owner", "indicator"]) {
    const root = await xml(noun === "indicatorType" ? "/v2/types/indicatorTypes" : `/v2/${noun}s`);
    expect([root.name, root.one("Status").text]).toEqual([`${noun}sResponse`, "Success"]);
    expect(root.one("Data").attributes["xsi:type"]).toBe(`${noun}ListResponseData`);
    expect(Number(root.one("ResultCount").text)).toBe(root.one("Data").children.length - 1);
  }
  expect((await xml("/v2/indicators")).one("Indicator").texts("Summary")).toEqual(["<a> & b"]);
  expect((await xml("/v2/indicators/userAgents")).texts("UserAgentString")).toEqual(["<a> & b"]);
  const cidr = await xml("/v2/types/indicatorTypes/CIDR?includeAdditional=true");
  expect([cidr.texts("casePreference"), cidr.texts("value1Label"), cidr.all("Regexes").length]).toEqual([
    ["lower"],
    ["Block"],
    2,
  ]);
  const status = await xml("/v2/indicators/bulk");
  expect([status.name, status.children[0].text]).toEqual(["BulkStatus", api.owner]);

  const typeFor = async (accept) => (await get("/v2/owners", accept)).headers["content-type"];
  for (const accept of ["application/xml, */*", "application/json;q=0.5, application/xml"]) {
    expect(await typeFor(accept), accept).toBe("application/xml");
  }
  for (const accept of ["*/*", "application/json, application/xml", "application/xml;q=0", "text/html"]) {
    expect(await typeFor(accept), accept).toBe("application/json");
  }
});
