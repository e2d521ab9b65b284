import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { expect, test } from "vitest";
import { TrafficSum } from "../../../src/client/index.ts";
import { enc } from "../../support/helpers.ts";
import { event, importEvents } from "../../support/misp-events.ts";
import { startProvider } from "../../support/peers/identity-provider.ts";
import { serveTaxii } from "../../support/peers/servers.ts";
import { sharedServer } from "../../support/server.ts";
import { Visitor } from "../../support/visitor.ts";

const server = await sharedServer();
const { body: document, text: documentText } = await server.fetch("/openapi.json");

const operations = Object.entries(document.paths).flatMap(([path, byMethod]) =>
  Object.entries(byMethod).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
);
const successOf = ({ responses }) => (responses[200] ?? responses["2XX"]).content;

// The published objects are open to later fields. Closed, they also catch a field that nobody described.
const closed = JSON.parse(JSON.stringify(document.components.schemas), (_key, node) =>
  node?.type === "object" && node.properties ? { additionalProperties: false, ...node } : node,
);
const ajv = addFormats(new Ajv({ keywords: ["components"], allowUnionTypes: true }));
ajv.addSchema({ components: { schemas: closed } }, "document");

function problemsWith(schema, body) {
  const validate = ajv.getSchema(`document${schema.$ref}`);
  return validate(body) ? [] : validate.errors.map((e) => `${e.instancePath} ${e.message} ${JSON.stringify(e.params)}`);
}

test("anyone can read the document, which is valid and says how to sign", async () => {
  expect(await new Validator().validate(structuredClone(document))).toEqual({ valid: true });
  expect(document.openapi).toBe("3.1.0");
  expect(document.security).toEqual([{ signature: [], timestamp: [] }, { token: [] }]);
  expect(document.components.securitySchemes.signature.description).toContain("HMAC-SHA256");
});

test("paths, operation ids and references keep OpenAPI's rules", () => {
  const repeated = (values) => values.filter((value, index) => values.indexOf(value) < index);
  expect(repeated(Object.keys(document.paths).map((path) => path.replace(/{\w+}/g, "{}")))).toEqual([]);
  expect(repeated(operations.map(({ operationId }) => operationId))).toEqual([]);
  for (const { path, parameters, requestBody } of operations) {
    const inPath = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
    expect(inPath, path).toEqual(path.match(/{\w+}/g) ?? []);
    expect(repeated(parameters.map((parameter) => `${parameter.in} ${parameter.name}`)), path).toEqual([]);
    for (const { schema = {} } of [...parameters, ...Object.values(requestBody?.content ?? {})]) {
      expect(ajv.validateSchema(schema), path).toBe(true);
    }
  }
  for (const [, pointer] of documentText.matchAll(/"\$ref":"#\/([^"]+)"/g)) {
    expect(
      pointer.split("/").reduce((node, step) => node?.[step], document),
      pointer,
    ).toBeDefined();
  }
});

test("parameters and bodies carry their types, limits and required fields", () => {
  const { parameters } = document.paths["/v2/indicators"].get;
  expect(parameters.find(({ name }) => name === "resultLimit")).toEqual({
    name: "resultLimit",
    in: "query",
    schema: { type: "integer", minimum: 0, maximum: 10000 },
  });
  const { schema } = document.paths["/v2/customMetrics"].post.requestBody.content["application/json"];
  expect(schema.required).toEqual(["name", "dataType", "interval"]);
  expect(schema.properties.interval.enum).toContain("Weekly");
  expect(schema.properties.keyedValues).toEqual({ type: "boolean" });
});

test("every JSON answer has a schema", () => {
  const isBatchFile = (path) => path.endsWith("/download");
  const undescribed = operations.filter((operation) => {
    const json = successOf(operation)["application/json"];
    return json && !json.schema && !isBatchFile(operation.path);
  });
  expect(undescribed.map(({ method, path }) => `${method} ${path}`)).toEqual([]);
});

test("real answers match their schemas, at every path that can be read", async () => {
  const { admin } = server;
  const [problems, seen] = [[], new Set()];
  const byFewestParameters = operations.toSorted((a, b) => a.path.split("{").length - b.path.split("{").length);
  async function call(method, target, body, user = admin) {
    const path = target.split("?")[0];
    const operation = byFewestParameters.find(
      (one) => one.method === method && new RegExp(`^${one.path.replace(/{\w+}/g, "[^/]+")}$`).test(path),
    );
    const answer = await user.call(method, target, body);
    if (method !== "GET") expect(answer.status, `${target} ${answer.text}`).toBeLessThan(300);
    const { schema } = answer.status < 300 ? (successOf(operation)["application/json"] ?? {}) : FAILURE;
    if (!schema) return undefined;
    problems.push(...problemsWith(schema, answer.body).map((problem) => `${method} ${target}: ${problem}`));
    // An empty list matches any schema. A report of what left the block lists only stands beside the real answer.
    const { removedFromLists: _report, ...data } = answer.body.data ?? {};
    if (!Object.values(data).some((value) => value.length === 0)) seen.add(schema.$ref);
    return Object.values(answer.body.data ?? {})[0];
  }
  const FAILURE = document.components.responses.Failure.content["application/json"];
  const post = (path, body) => call("POST", `/v2${path}`, body);

  const [date, md5, host] = ["2025-03-04T05:06:07Z", "ab".repeat(16), "/indicators/hosts/bad-host.com"];
  await post("/admin/indicatorTypes", { name: "Wallet", branch: "wallets", entity: "wallet", labels: ["Coin"] });
  await post("/admin/attributeTypes", { name: "Team", validationRule: { name: "r", type: "SelectOne", text: "a" } });
  await post("/admin/exclusions", { type: "Host", value: "own-site.com" });
  await post("/admin/users", { userName: "ana", organization: admin.owner, role: "admin" });
  await post("/admin/identityProviders", { name: "kit", ...(await startProvider(server)).settings });
  await call("PUT", "/v2/admin/identityProviders/kit/mappings", { group: "soc", ownerName: admin.owner });
  await new Visitor(server).signIn(await post("/admin/users/ana/rotate", { kind: "console" }));
  await post("/admin/owners", { name: "Circle", type: "Community" });
  await call("PUT", "/v2/admin/owners/Circle/members/ana", { role: "reader" });
  await call("PUT", "/v2/admin/settings/feedsAllowPrivate", { value: true });
  await post("/indicators/wallets", { Coin: "x1" });
  await post("/indicators/hosts", {
    hostName: "bad-host.com",
    rating: 2.5,
    confidence: 9,
    description: "d",
    source: "s",
  });
  await post("/indicators/addresses", { ip: "8.8.8.8" });
  await post("/indicators/files", { md5, size: 3 });
  await post("/indicators/registryKeys", { "Key Name": "HKLM\\Run", "Value Name": "x" });
  await post("/indicators/mutexes", { Mutex: "gone" });
  await call("DELETE", "/v2/indicators/mutexes/gone");
  const fields = { name: "n", eventDate: date, firstSeen: date, publishDate: date, fileName: "a.txt", malware: false };
  const texts = { to: "t", from: "f", subject: "s", header: "h", body: "b", score: 1, fileType: "YARA", fileText: "t" };
  const ids = {};
  for (const branch of document.paths["/v2/groups/{groupType}"].get.parameters[0].schema.enum) {
    ids[branch] = (await post(`/groups/${branch}`, { ...fields, ...texts })).id;
  }
  const group = `/groups/adversaries/${ids.adversaries}`;
  await post(`${group}/merge`, { id: (await post("/groups/adversaries", { name: "twin" })).id });
  const task = await post("/tasks", { name: "t", dueDate: date, description: "d", assignee: [{ userName: "ana" }] });
  const victim = await post("/victims", { name: "v", org: "o", nationality: "n" });
  const asset = await post(`/victims/${victim.id}/victimAssets/phoneNumbers`, { phoneType: "1" });
  await post(`${group}/adversaryAssets/phoneNumbers`, { phoneNumber: "2" });
  for (const other of [host, `/tasks/${task.id}`, `/victims/${victim.id}`]) await post(group + other);
  await post(`${group}/relationships`, { type: "uses", target: { id: ids.tools }, securityLabel: "TLP:GREEN" });
  await post("/tags", { name: "kit", description: "d" });
  await post("/securityLabels", { name: "Hold", color: "112233" });
  const attribute = await post(`${host}/attributes`, { type: "Team", value: "a", source: "s" });
  for (const item of [host, group])
    for (const part of ["tags/kit", "securityLabels/Hold"]) await post(`${item}/${part}`);
  await post(`${host}/observations`, { count: 2 });
  await post(`${host}/falsePositive`);
  await post(`${host}/dnsResolutions`, { addresses: [{ ip: "8.8.8.8" }, { ip: "8.8.4.4" }] });
  const occurrence = await post(`/indicators/files/${md5}/fileOccurrences`, { fileName: "a", path: "p", date });
  const publication = await post(`${group}/publish`, { targetOwner: "Circle" });
  await post(`${group}/publish/preview`, { targetOwner: "Circle", excludeTags: ["kit"] });
  const tagging = { action: "tag", tags: ["kit"], selection: { kind: "task", all: true } };
  await post("/bulkActions/preview", tagging);
  const { id: actionId } = await post("/bulkActions", tagging);
  await post("/customMetrics", { name: "kit", dataType: "Sum", interval: "Daily", keyedValues: true });
  for (const query of ["", "?returnValue=true"]) await post(`/customMetrics/kit/data${query}`, { name: "k", value: 1 });
  const batchId = await post("/batch", {});
  await post(`/batch/${batchId}`, Buffer.from("[]"));
  await post("/imports?dryRun=true&tag=kit&rating=2", Buffer.from("dry.bad-host.com"));
  const imported = await admin.client.intake.import("new.bad-host.com\nnot a value", { expires: "3d" });
  await post("/feeds", { name: "kit", url: `${server.url}/absent` });
  const run = await admin.client.intake.runFeed("kit");
  await post("/feeds/kit/runs");
  await post("/taxiiCollections", { url: (await serveTaxii()).origin });
  await post("/warningLists?name=kit", Buffer.from("good-host.com"));
  await post("/warningLists/kit/entries", { entries: ["192.0.2.1 # ours"] });
  await post("/catalog/additions", { names: ["fastly"], baseUrl: server.url });
  const sum = new TrafficSum();
  for (const value of ["cdn.bad-host.com", "busy.example"]) sum.add(value, Date.now(), "10.1.2.3");
  await post("/traffic", sum.pack({ log: { head: "kit", part: 0, marks: `[[0,""],[9,"${"a".repeat(16)}"]]` } }));
  await post("/traffic/forget", { client: "10.9.9.9" });
  await post("/indicators/hosts", { hostName: "busy.example" });
  const { id: indicatorId } = await call("GET", `/v2${host}`);
  await post("/hits", { sensor: "dns", hits: [{ indicatorId, line: "1", client: "10.1.2.3" }] });
  await post("/lists", { name: "kit", types: ["Host"], max: 5, holdAbove: 0 });
  await post("/lists/kit/approved", { value: "new.bad-host.com" });
  await post("/lists/kit/preview", { max: 1 });
  await post("/lists/kit/allowed", { value: "good-host.com" });
  await post("/lists", { name: "tagged", types: ["Host"], tags: ["brief"] });
  await post(`${host}/tags/brief`);
  await call("GET", "/v2/tags/brief/removalForecast");
  await call("DELETE", "/v2/tags/brief");
  await post("/admin/exclusions", { type: "Host", value: "new.bad-host.com" });
  await post("/ageing/defaults");
  await call("PUT", "/v2/ageing/Mutex", { lifetime: "30d" });
  await post("/hunt/confirm", { values: ["www.bad-host.com"] });
  await post("/lookup", { values: ["a.bad-host.com", "?"] });
  await post("/groups/tools", { name: "Findable" });
  for (const query of ["search?q=findable", "profile?name=findable"]) await call("GET", `/v2/${query}`);
  await post("/admin/searchIndex/rebuild");
  await post("/watches", { name: "kit", words: "kit" });
  await post("/channels", { name: "kit", url: `${server.url}/absent`, paused: true });
  await post("/alerts/dismissal?kind=feedFailing");
  const [alert] = await admin.all("/v2/alerts?kind=task");

  const values = {
    ...{ indicatorType: "hosts", indicator: "bad-host.com", groupType: "adversaries", groupId: ids.adversaries },
    ...{ taskId: task.id, victimId: victim.id, assetType: "phoneNumbers", assetId: asset.id, itemId: task.id },
    ...{ attributeId: attribute.id, fileOccurrenceId: occurrence.id, publicationId: publication.id, batchId },
    ...{ importId: imported.id, runId: run.id, ownerId: task.owner.id, ownerName: "Circle", userName: "ana" },
    securityLabel: "Hold",
    actionId,
    alertId: alert.id,
  };
  const exceptions = [
    ["/files/{indicator}", `/files/${md5}`],
    ["/addresses/{indicator}", "/addresses/8.8.8.8"],
    ["indicatorTypes/{typeName}", "indicatorTypes/Wallet"],
    ["attributeTypes/{typeName}", "attributeTypes/Team"],
    ["associationTypes/{typeName}", `associationTypes/${enc("File Drop")}`],
  ];
  const fill = (_match, name) => values[name.replace(/^associated(.)/, (_all, first) => first.toLowerCase())] ?? "kit";
  const readable = operations.filter(({ method }) => method === "GET").map(({ path }) => path);
  const targets = [
    ...readable.map((path) => exceptions.reduce((text, pair) => text.replace(...pair), path).replace(/{(\w+)}/g, fill)),
    ...Object.entries(ids).map(([branch, id]) => `/v2/groups/${branch}/${id}`),
  ];
  const everything = "?includes=additional,tags,attributes,labels,validationRule&value=bad-host.com";
  for (const target of targets) {
    await call("GET", target);
    await call("GET", target + everything, undefined, admin.sdk);
  }
  await importEvents(admin, [event(1, [{ type: "text", value: "t" }], { EventReport: [{ name: "r", content: "c" }] })]);
  const kept = (await admin.all("/v2/groups/events")).find(({ name }) => name === "Lure 1");
  for (const part of ["", "/attributes", "/reports"]) await call("GET", `/v2/groups/events/${kept.id}/misp${part}`);
  await server.set("anonymousMembers", true);
  await call("GET", "/v2/owners/mine/members");

  expect(problems).toEqual([]);
  const described = new Set(operations.map((operation) => successOf(operation)["application/json"]?.schema?.$ref));
  expect([...described].filter((name) => name && !seen.has(name))).toEqual([]);
});
