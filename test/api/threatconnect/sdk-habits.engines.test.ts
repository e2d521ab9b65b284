// What tcex 2.0 and threatconnect-python 2.4 send, and what their parsers need of an answer.
import { expect, test } from "vitest";
import { enc, pluck, range, until } from "../../support/helpers.ts";
import { addGroup, addTask, addVictim, DATE, entityOf, GROUP_TYPES, idOf, link } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const MD5 = "ab".repeat(16);

/** Both clients take only these codes and exactly this media type, and neither expects a null. */
function sdkOf(user, base) {
  async function send(method, path, body, params = {}, headers = undefined) {
    const query = new URLSearchParams({ createActivityLog: "false", ...params });
    const answer = await user.sdk.call(method, `${base}${path}?${query}`, body, headers);
    expect([200, 201, 202], `${method} ${path}: ${answer.text}`).toContain(answer.status);
    expect(answer.headers["content-type"]).toBe("application/json");
    expect(answer.text).not.toMatch(/":null/);
    return answer;
  }
  const data = async (...args) => (await send(...args)).body.data;
  return { send, data, get: (path, params) => data("GET", path, undefined, params) };
}

const tcexOf = (user) => sdkOf(user, "/api");
// It does not trim the final slash of its base address.
const pythonOf = (user) => sdkOf(user, "/api/");

test("tcex: each type of the catalog is created, read, changed and deleted by its unique id", async () => {
  const { send, get } = tcexOf(await server.org());
  const bodies = {
    Address: ["2001:db8::1", { ip: "2001:db8::1" }],
    EmailAddress: ["a+b@lure.example", { address: "a+b@lure.example" }],
    File: [MD5, { md5: MD5, sha1: null, sha256: null, size: 0 }],
    Host: ["lure.example", { hostName: "lure.example", dnsActive: true }],
    URL: [enc("http://lure.example/a?b=c"), { text: "http://lure.example/a?b=c" }],
    ASN: ["ASN64500", { "AS Number": "ASN64500" }],
    CIDR: [enc("192.0.2.0/24"), { Block: "192.0.2.0/24" }],
    Mutex: [enc("Global\\x"), { Mutex: "Global\\x" }],
    "Registry Key": [
      `${enc("HKEY_LOCAL_MACHINE\\Run")}%20:%20%20:%20REG_SZ`,
      { "Key Name": "HKEY_LOCAL_MACHINE\\Run", "Value Name": " ", "Value Type": "REG_SZ" },
    ],
    "User Agent": [enc("curl/8 (x)"), { "User Agent String": "curl/8 (x)" }],
  };
  const { indicatorType: catalog } = await get("/v2/types/indicatorTypes");
  expect(pluck(catalog, "name")).toEqual(Object.keys(bodies).sort());
  for (const { name, apiBranch, apiEntity } of catalog) {
    const [uniqueId, body] = bodies[name];
    const [all, one] = [`/v2/indicators/${apiBranch}`, `/v2/indicators/${apiBranch}/${uniqueId}`];
    expect((await send("POST", all, { ...body, rating: 3, dateAdded: DATE })).status).toBe(201);
    await send("PUT", one, { ...body, confidence: 70, activeLocked: 1 });
    expect((await get(one, { includes: "additional" }))[apiEntity]).toMatchObject({
      confidence: 70,
      activeLocked: true,
    });
    expect((await get(all, { resultLimit: 10000, resultStart: 0 }))[apiEntity]).toHaveLength(1);
    expect((await send("DELETE", one)).status).toBe(200);
    expect((await get(`${all}/deleted`, { deletedSince: DATE })).indicator).toHaveLength(1);
  }
});

test("tcex: an observation comes as a form, and a vote with no body or media type", async () => {
  const api = await server.org();
  const { send, get } = tcexOf(api);
  const host = await api.host("seen.example");
  const form = Buffer.from(new URLSearchParams({ count: 4, dateObserved: DATE }).toString());
  await send("POST", `${host}/observations`, form, {}, { "content-type": "application/x-www-form-urlencoded" });
  expect((await get(`${host}/observationCount`)).observationCount).toMatchObject({ count: 4, lastObserved: DATE });
  expect((await send("POST", `${host}/falsePositive`)).body.data.falsePositive.count).toBe(1);
  expect((await get(`${host}/dnsResolution`)).dnsResolution).toEqual([]);
});

test("tcex: a filter may be named with its subject, or be on the score", async () => {
  const api = await server.org();
  await api.host("high.example", { rating: 4, confidence: 80, dnsActive: true });
  await api.host("low.example", { rating: 1, confidence: 10 });
  const found = async (filters) => pluck((await tcexOf(api).get("/v2/indicators/hosts", { filters })).host, "hostName");
  expect(await found("indicator.threatAssessRating>0,host.dnsActive=true")).toEqual(["high.example"]);
  expect(await found("threatAssessScore=640")).toEqual(["high.example"]);
  expect(await found("indicator.threatAssessScore<640")).toEqual(["low.example"]);
});

test("tcex: lists narrowed by a tag or a link are keyed by their type", async () => {
  const api = await server.org();
  const { send, get } = tcexOf(api);
  const [host, incident, task] = [await api.host("kit.example"), await addGroup(api, "incidents"), await addTask(api)];
  const file = await api.indicator("files", { md5: MD5 });
  for (const item of [host, incident]) await send("POST", `${item}/tags/a/b%20c`);
  for (const other of [host, task])
    await send("POST", link(incident, other), undefined, { createActivityLog: "False" });
  await send("POST", `${file}/actions/dnsQuery/indicators/hosts/kit.example`);

  const tag = `/v2/tags/${enc("a/b c")}`;
  const keys = {
    [`${tag}/groups/`]: "group",
    [`${tag}/groups/incidents`]: "incident",
    [`${tag}/indicators/hosts`]: "host",
    [`${incident}/indicators/hosts`]: "host",
    [`${incident}/tasks`]: "task",
    [`${host}/groups/incidents`]: "incident",
    [`${file}/actions/dnsQuery/indicators/hosts`]: "host",
  };
  for (const [path, key] of Object.entries(keys)) expect((await get(path))[key], path).toHaveLength(1);
  expect((await get(`${host}/tags/a/b%20c`)).tag.name).toBe("a/b c");
});

test("tcex: calls by id reach a community with no owner, and a null name changes nothing", async () => {
  const api = await server.org();
  const { send, data, get } = tcexOf(api);
  const owner = await server.community([api, "editor"]);
  const create = async (path, body) => `${path}/${entityOf(await data("POST", path, body, { owner })).id}`;
  const [adversary, task, victim] = [
    await create("/v2/groups/adversaries", { name: "Crew" }),
    await create("/v2/tasks", { name: "Call" }),
    await create("/v2/victims", { name: "Desk" }),
  ];
  const document = await create("/v2/groups/documents", { name: "Notes", fileName: "a.txt" });

  await send("POST", `${adversary}/adversaryAssets/phoneNumbers`, { phoneNumber: "555" });
  expect((await get(`${adversary}/adversaryAssets/phoneNumbers`)).adversaryPhoneNumber).toHaveLength(1);
  await send("POST", `${victim}/victimAssets/socialNetworks`, { account: "desk", network: null });
  expect((await get(`${victim}/victimAssets/socialNetworks`)).victimAsset).toHaveLength(1);
  await send("PUT", task, { status: "Deferred" });
  await send("POST", `${task}/assignees/${api.credentials.accessId}`);
  expect(pluck((await get(`${task}/assignees`)).user, "userName")).toEqual([api.userName]);
  await send("POST", `${document}/upload`, Buffer.from("notes"), { updateIfExists: "true" });
  expect((await data("PUT", document, { name: null, fileName: null, fileSize: 5 })).document.name).toBe("Notes");
  expect((await api.sdk.call("GET", `/api${document}/download`)).text).toBe("notes");
  const label = { type: "securityLabels", sub_type: null, name: "Hold" };
  expect((await data("POST", "/v2/securitylabels", label, { owner })).securityLabel.name).toBe("Hold");
});

test("tcex: a metric is created again when it is past the first page, and fed by id", async () => {
  const { send, data } = tcexOf(await server.org());
  const config = { name: "Runs", dataType: "Sum", interval: "Daily", keyedValues: true, description: "d" };
  const { id } = (await data("POST", "/v2/customMetrics", config)).customMetricConfig;
  expect((await data("POST", "/v2/customMetrics", config)).customMetricConfig.id).toBe(id);
  const add = (params) => send("POST", `/v2/customMetrics/${id}/data`, { value: 2, name: "k", date: DATE }, params);
  expect((await add()).status).toBe(200);
  expect((await add({ returnValue: "true" })).body).toEqual({ value: 4, date: "2025-03-04T00:00:00Z" });
});

test("tcex: a batch goes in one multipart call, and its files follow by XID", async () => {
  const api = await server.org();
  const { send, data, get } = tcexOf(api);
  const config = {
    ...{ action: "Create", attributeWriteType: "Replace", haltOnError: "false", owner: api.owner, version: "V2" },
    ...{ playbookTriggersEnabled: "false", securityLabelWriteType: "Replace", tagWriteType: "Replace" },
  };
  const associatedGroups = [{ groupXid: "doc-1" }];
  const content = {
    group: [{ name: "Notes", type: "Document", xid: "doc-1", fileName: "a.txt", malware: false }],
    indicator: [
      { summary: "lure.example", type: "Host", xid: "1", flag1: true, rating: 5, associatedGroups },
      { summary: "HKEY_LOCAL_MACHINE\\Run : x : REG_SZ", type: "Registry Key", xid: "2", associatedGroups },
      { summary: "naïve value", type: "Host", xid: "3" },
    ],
  };
  const part = (name, json) =>
    `--b\r\nContent-Disposition: form-data; name="${name}"; filename="${name}"\r\n\r\n${JSON.stringify(json)}\r\n`;
  const body = Buffer.from(`${part("config", config)}${part("content", content)}--b--\r\n`);
  const params = { includeAdditional: "true" };
  const { id } = (
    await data("POST", "/v2/batch/createAndUpload", body, params, { "content-type": "multipart/form-data; boundary=b" })
  ).batchStatus;

  await until("the job", async () => (await get(`/v2/batch/${id}`, params)).batchStatus.status === "Completed");
  expect((await send("GET", `/v2/batch/${id}`)).body).toMatchObject({
    status: "Success",
    data: { batchStatus: { errorIndicatorCount: 1 } },
  });
  const errors = await api.sdk.call("GET", `/api/v2/batch/${id}/errors`);
  expect([errors.text, typeof errors.body[0].errorReason]).toEqual([expect.stringMatching(/^[ -~]+$/), "string"]);
  await send("POST", "/v2/groups/documents/doc-1/upload", Buffer.from("notes"), {
    owner: api.owner,
    updateIfExists: "true",
  });
  const [document] = (await get("/v2/indicators/hosts/lure.example/groups/documents")).document;
  expect(document).toMatchObject({ fileSize: 5, status: "Success" });
});

/** The type that threatconnect-python takes an indicator for. It looks at the keys, in this order. */
function typeByKeys(indicator) {
  const telling = {
    Address: ["ip"],
    EmailAddress: ["address"],
    File: ["md5", "sha1", "sha256"],
    Host: ["hostName", "dnsActive"],
    URL: ["text", "source"],
  };
  return Object.keys(telling).find((type) => telling[type].some((key) => key in indicator)) ?? indicator.type;
}

test("python: every indicator is taken for its own type, and has what the parser reads unasked", async () => {
  const api = await server.org();
  const { send, get } = pythonOf(api);
  const incident = await addGroup(api, "incidents");
  const values = { hosts: { hostName: "a.example" }, files: { md5: MD5, size: "2048" }, mutexes: { Mutex: "m" } };
  const lists = [];
  for (const [branch, value] of Object.entries(values)) {
    const path = await api.sdk.indicator(branch, { ...value, rating: "3.0", confidence: 50, source: "a feed" });
    await send("POST", `${path}/observations`, { count: 1, dateObserved: "2025-03-04T05:06:07.123456" });
    await send("POST", link(path, incident), undefined, { owner: "None" }, { "content-type": "application/json" });
    for (const read of [path, `/v2/indicators/${branch}`, `${incident}/indicators/${branch}`])
      lists.push(entityOf(await get(read)));
  }
  lists.push((await get("/v2/indicators")).indicator, (await get(`${incident}/indicators`)).indicator);
  lists.push((await send("GET", "/v2/indicators/bulk/json", undefined, { runNow: "True" })).body.indicator);

  expect(lists.flat()).toHaveLength(18);
  for (const indicator of lists.flat()) {
    expect(typeByKeys(indicator)).toBe(indicator.type);
    expect(Object.keys(indicator)).toEqual(expect.arrayContaining(["dateAdded", "lastModified", "webLink"]));
    expect([indicator.id, indicator.confidence].every(Number.isInteger)).toBe(true);
    expect(indicator.ownerName ?? indicator.owner.name).toBe(api.owner);
    expect(indicator).not.toHaveProperty("lastObserved");
  }
});

test("python: the path that it builds from a custom type's fields names the indicator", async () => {
  const { data, send } = pythonOf(await server.org());
  const { registryKey } = await data("POST", "/v2/indicators/registryKeys", { "Key Name": "HKLM\\Run" });
  const values = ["Key Name", "Value Name", "Value Type"].map((label) => registryKey[label] ?? "None");
  await send("POST", `/v2/indicators/registryKeys/${enc(values.join(" : "))}/tags/kit`);
});

test("python: a group has no field that the parser allows only on another type", async () => {
  const api = await server.org();
  const { send, get } = pythonOf(api);
  const allowedOn = {
    ...{ firstSeen: ["campaigns"], eventDate: ["incidents"], fileName: ["documents", "signatures"] },
    ...{ fileSize: ["documents"], fileType: ["signatures"], score: ["emails"], subject: ["emails"] },
  };
  for (const branch of ["adversaries", "campaigns", "documents", "emails", "incidents", "signatures", "threats"]) {
    const group = await addGroup(api, branch, { firstSeen: DATE, score: "5" }, "?option=createVictims");
    if (GROUP_TYPES[branch][1].fileName) await send("PUT", `${group}/upload`, Buffer.from("content"));
    for (const read of [entityOf(await get(group)), ...entityOf(await get(`/v2/groups/${branch}`))]) {
      expect(
        Object.keys(read).filter((field) => allowedOn[field]?.includes(branch) === false),
        branch,
      ).toEqual([]);
    }
  }
  const mixed = (await get("/v2/groups")).group;
  expect(mixed.flatMap(Object.keys).filter((field) => field in allowedOn)).toEqual([]);
});

test("python: it pages by counting down from the first resultCount, and reads a 404 by its words", async () => {
  const api = await server.org();
  const { get } = pythonOf(api);
  const threat = await addGroup(api, "threats");
  await api.batch({
    indicator: range(201).map((n) => ({ type: "Host", summary: `h${n}.example`, associatedGroup: [idOf(threat)] })),
  });
  const page = (resultStart) => get(`${threat}/indicators`, { resultLimit: 200, resultStart });
  expect([(await page(0)).resultCount, (await page(200)).indicator.length]).toEqual([201, 1]);
  for (const part of ["observations", "dnsResolutions", "tasks", "victims"]) {
    expect(
      (await get(`/v2/indicators/hosts/h0.example/${part}`, { resultLimit: 200, resultStart: 0 })).resultCount,
    ).toBe(0);
  }
  for (const path of [
    "indicators/hosts/absent.example",
    "groups/threats/1",
    "tags/absent/indicators",
    "securityLabels/absent/groups",
  ]) {
    expect(await api.sdk.refused(404, "GET", `/api//v2/${path}`)).toContain("The requested resource was not found");
  }
});

test("python: a victim's task is unlinked at a path in the singular", async () => {
  const api = await server.org();
  const { send, get } = pythonOf(api);
  const [victim, task] = [await addVictim(api), await addTask(api)];
  await send("POST", link(victim, task));
  const [linked] = (await get(`${victim}/tasks`)).task;
  expect(linked).toMatchObject({ status: "Not Started", escalated: false, reminded: false, overdue: false });
  await send("DELETE", `${victim}/task/${idOf(task)}`);
  expect((await get(`${victim}/tasks`)).task).toEqual([]);
});

test("python: a batch array is uploaded and followed with no owner", async () => {
  const api = await server.org();
  const { data, send, get } = pythonOf(api);
  const owner = await server.community([api, "editor"]);
  const { batchId } = await data("POST", "/v2/batch", {
    haltOnError: false,
    attributeWriteType: "Replace",
    action: "Create",
    owner,
  });
  const file = Buffer.from(
    JSON.stringify([{ summary: "lure.example", type: "Host", rating: 1, tag: [{ name: "kit" }] }]),
  );
  expect((await send("POST", `/v2/batch/${batchId}`, file)).body.status).toBe("Success");
  await until("the job", async () => (await get(`/v2/batch/${batchId}`)).batchStatus.status === "Completed");
  expect((await get(`/v2/batch/${batchId}`)).batchStatus).toMatchObject({
    successCount: 1,
    errorCount: 0,
    unprocessCount: 0,
  });
});
