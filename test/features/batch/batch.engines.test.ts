import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { enc, pluck, range, record } from "../../support/helpers.ts";
import { addGroup, idOf } from "../../support/items.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const [M, S, T, X] = ["A".repeat(32), "B".repeat(40), "C".repeat(40), "D".repeat(64)];
const file = (summary, fields) => record(summary, { type: "File", ...fields });
const named = (...names) => names.map((name) => ({ name }));
const countsOf = ({ successCount, errorCount, unprocessCount }) => [successCount, errorCount, unprocessCount];

async function upload(user, bytes, settings = {}) {
  const { batchId } = await user.post("/v2/batch", settings);
  return { batchId, answer: await user.call("POST", `/v2/batch/${batchId}`, Buffer.from(bytes)) };
}

test("a job is created, queued and completed, in both dialects' words", async () => {
  const user = await server.org();
  const created = await user.call("POST", "/v2/batch/", {
    haltOnError: "false",
    attributeWriteType: "Append",
    action: "Create",
    owner: user.owner,
  });
  const { batchId } = created.body;
  const path = `/v2/batch/${batchId}`;
  expect([created.status, created.body.status, created.body.data.batchId]).toEqual([201, "Created", batchId]);
  expect((await user.call("GET", `${path}/errors`)).body).toMatchObject({
    status: "Invalid",
    description: expect.stringContaining("Created"),
  });

  const bytes = Buffer.from(JSON.stringify([record("one.example")]));
  const queued = await user.call("POST", path, bytes);
  expect([queued.status, queued.body.status]).toEqual([202, "Queued"]);
  await user.refused(400, "POST", path, bytes);
  await user.client.finishBatch(batchId);

  const totals = { successCount: 1, errorCount: 0, unprocessCount: 0, unprocessedCount: 0 };
  const batchStatus = {
    id: batchId,
    status: "Completed",
    ...totals,
    successGroupCount: 0,
    errorGroupCount: 0,
    successIndicatorCount: 1,
    errorIndicatorCount: 0,
  };
  const answer = { status: "Completed", batchId, ...totals, data: { batchId, batchStatus } };
  expect((await user.call("GET", path)).body).toEqual(answer);
  expect((await user.sdk.call("GET", path)).body).toEqual({ ...answer, status: "Success" });
  const errors = await user.call("GET", `${path}/errors`);
  expect([errors.headers["content-encoding"], errors.body]).toEqual(["gzip", []]);
});

test("a job is its creator's: strangers and those with less clearance do not see it", async () => {
  const user = await server.org();
  const circle = await server.community([user, "editor"]);
  const { batchId } = await user.post("/v2/batch", { owner: circle });
  expect((await user.call("POST", `/v2/batch/${batchId}`, Buffer.from("[]"))).status).toBe(202);

  const own = `/v2/batch/${(await user.post("/v2/batch", {})).batchId}`;
  await (await server.org()).refused(404, "GET", own);
  await (await server.user(user.owner, "admin", { clearance: "amber" })).refused(404, "GET", own);
  await (await server.user(user.owner, "editor")).refused(401, "POST", own, Buffer.from("[]"));
  await (await server.user(user.owner, "reader")).refused(401, "POST", "/v2/batch", {});
});

test("a bad record is one error with its place, and leaves nothing behind", async () => {
  const user = await server.org();
  const rich = { tag: named("stray"), securityLabel: [{ name: "Stray", color: "112233" }] };
  const records = [
    record("good.example"),
    record("säd host", rich),
    record("late.example", { ...rich, attribute: [{ type: "Mood", value: "x" }] }),
    record("later.example", { ...rich, associatedGroup: [999999] }),
    record("label.example", { securityLabel: named("Unknown") }),
    { summary: "bare.example", type: "Host" },
    null,
    record("also-good.example"),
  ];
  const done = await user.batch(records);
  expect(countsOf(done)).toEqual([2, 6, 0]);
  expect(done.errors.map(({ errorSource, errorReason }) => `${errorSource} | ${errorReason}`)).toEqual(
    [
      /^indicator\[1\]: säd host \| summary must be a host name/,
      /\[2\].*"Mood"/,
      /\[3\].*999999/,
      /\[4\].*"Unknown"/,
      /\[5\].*rating is required/,
      /\[6\].*JSON object/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect((await user.call("GET", `/v2/batch/${done.id}/errors`)).text).toContain("s\\u00e4d");
  expect([await user.summaries(), await user.names("/v2/tags"), await user.count("/v2/securityLabels")]).toEqual([
    ["also-good.example", "good.example"],
    [],
    6,
  ]);

  const strict = await server.org();
  expect(countsOf(await strict.batch(records, { haltOnError: true }))).toEqual([1, 1, 6]);
  expect(await strict.summaries()).toEqual(["good.example"]);
});

test("a known file gains hashes, and a contradiction is an error", async () => {
  const user = await server.org();
  await user.batch([file(M)]);
  const { id } = (await user.get(`/v2/indicators/files/${M}`)).file;
  await user.batch([file(`${M} : ${S}`)]);
  const third = await user.batch([file(`${M} : ${T}`)]);
  expect([third.errorCount, third.errors[0].errorReason]).toEqual([1, expect.stringMatching(/conflict.*SHA-1/)]);
  for (const hash of [M, S])
    expect((await user.get(`/v2/indicators/files/${hash}`)).file).toMatchObject({ id, md5: M, sha1: S });
  await user.refused(404, "GET", `/v2/indicators/files/${T}`);
});

test.for([
  ["FavorIncoming", `${M} : ${T} : ${X}`, 5],
  ["FavorExisting", `${M} : ${S} : ${X}`, 5],
  ["Split", `${M} : ${S}`, 5],
  ["IgnoreIncoming", `${M} : ${S}`, 3],
  [undefined, `${M} : ${T} : ${X}`, 5],
])("a contradiction under TC with the mode %s", async ([hashCollisionMode, summary, rating]) => {
  const user = (await server.org()).sdk;
  await user.batch([file(`${M} : ${S}`)]);
  expect(countsOf(await user.batch([file(`${M} : ${T} : ${X}`, { rating: 5 })], { hashCollisionMode }))).toEqual([
    1, 0, 0,
  ]);
  expect(await user.all("/v2/indicators")).toMatchObject([{ summary, rating }]);
  expect((await user.call("GET", `/v2/indicators/files/${S}`)).status).toBe(summary.includes(S) ? 200 : 404);
});

test("files that one record matches become one, with all that was known of each", async () => {
  const user = await server.org();
  const threat = await addGroup(user, "threats");
  const second = {
    tag: named("two"),
    securityLabel: named("TLP:AMBER"),
    associatedGroup: [idOf(threat)],
    fileOccurrence: [{ fileName: "a.exe" }],
  };
  await user.batch([
    file(M, { tag: named("one") }),
    file(X, { ...second, attribute: [{ type: "Aliases", value: "x", securityLabel: named("TLP:RED") }] }),
  ]);
  const { id } = (await user.get(`/v2/indicators/files/${M}`)).file;

  await user.batch([file(`${M} : ${X}`, { tag: named("spread") })], { fileMergeMode: "Distribute" });
  expect(await user.summaries("/v2/tags/spread/indicators")).toEqual([M, X]);

  expect(
    countsOf(await user.batch([file(S, { tag: named("three") }), file(`${S} : ${X}`), file(`${X} : ${M}`)])),
  ).toEqual([3, 0, 0]);
  const merged = (await user.get(`/v2/indicators/files/${S}?includes=tags,labels,attributes`)).file;
  expect(merged).toMatchObject({
    id,
    md5: M,
    sha1: S,
    sha256: X,
    tag: named("one", "spread", "three", "two"),
    securityLabel: named("TLP:AMBER"),
  });
  expect(merged.attribute.find(({ type }) => type === "Aliases").securityLabel).toMatchObject(named("TLP:RED"));
  expect(await user.summaries(`${threat}/indicators`)).toEqual([`${M} : ${S} : ${X}`]);
  expect(await user.count(`/v2/indicators/files/${M}/fileOccurrences`)).toBe(1);
  expect(await user.count("/v2/indicators?resultLimit=1")).toBe(1);
  expect(await (await server.user(user.owner, "reader", { clearance: "green" })).count()).toBe(0);
});

test.for([
  ["Append", ["a", "b", "b", "old"]],
  ["Replace", ["b"]],
  ["Singleton", ["b", "old"]],
  ["Static", ["a", "old"]],
])("attributeWriteType %s", async ([attributeWriteType, values]) => {
  const user = await server.org();
  const send = (...attribute) =>
    user.batch({ indicator: [{ type: "Host", summary: "lure.example", attribute }] }, { attributeWriteType });
  await send({ type: "Source", value: "a" }, { type: "Aliases", value: "old" });
  for (const _twice of [1, 2]) await send({ type: "Source", value: "b" });
  expect(pluck(await user.all("/v2/indicators/hosts/lure.example/attributes"), "value")).toEqual(values);
});

test("Replace spares what the writer cannot see, and what the record does not mention", async () => {
  const user = await server.org();
  const partner = await server.user(user.owner, "editor", { clearance: "amber" });
  const secret = { type: "Source", value: "secret", securityLabel: named("TLP:RED") };
  await user.batch([
    record("lure.example", { tag: named("old"), securityLabel: named("TLP:GREEN"), attribute: [secret] }),
  ]);
  await partner.batch([record("lure.example", { tag: named("new"), attribute: [] })], {
    version: "V2",
    attributeWriteType: "Replace",
  });
  const { host } = await user.get("/v2/indicators/hosts/lure.example?includes=tags,labels,attributes");
  expect(host).toMatchObject({
    tag: named("new"),
    securityLabel: named("TLP:GREEN"),
    attribute: [{ value: "secret" }, { value: "seen" }],
  });
});

test("groups go by XID, and links may point forward, across chunks", async () => {
  const user = await server.org();
  const filler = range(2600).map((index) => ({ type: "Host", summary: `h${index}.example` }));
  const done = await user.batch({
    indicator: [
      {
        type: "Host",
        hostName: "first.example",
        flag1: true,
        associatedGroups: [{ groupXid: "g2" }],
        associatedIndicators: [{ summary: "LAST.example", indicatorType: "Host" }],
      },
      ...filler,
      { type: "Host", summary: "last.example", confidence: 49.6 },
      { type: "Host", summary: "orphan.example", associatedGroups: [{ groupXid: "g3" }] },
    ],
    group: [
      {
        xid: "g1",
        type: "Incident",
        name: "Lure",
        associatedGroupXid: ["g2"],
        associatedIndicators: [{ summary: "last.example", indicatorType: "Host" }],
      },
      { xid: "g2", type: "Signature", name: "Rule", fileName: "a.yar", fileType: "YARA", fileText: "rule a {}" },
      { xid: "g3", type: "Rumour", name: "No such type" },
    ],
    file: {},
  });
  expect(pluck(done.errors, "errorSource")).toEqual(["group[2]: g3", "indicator[2602]: orphan.example"]);
  const [incident, signature] = await user.all("/v2/groups");
  expect(await user.names(`/v2/groups/incidents/${incident.id}/groups`)).toEqual(["Rule"]);
  expect(await user.all(`/v2/groups/incidents/${incident.id}/indicators`)).toMatchObject([
    { summary: "last.example", confidence: 50 },
  ]);
  expect(await user.all("/v2/indicators/hosts/last.example/indicators/hosts")).toMatchObject([
    { hostName: "first.example", dnsActive: "true" },
  ]);
  expect((await user.call("GET", `/v2/groups/signatures/${signature.id}/download`)).text).toBe("rule a {}");

  await user.batch({ group: [{ xid: "g1", type: "Incident", name: "Renamed" }] });
  expect(await user.names("/v2/groups")).toEqual(["Renamed", "Rule"]);
  const gone = await user.batch(
    { group: [{ xid: "g1" }], indicator: [...filler, { type: "Host", summary: "never.example" }] },
    { action: "Delete" },
  );
  expect(countsOf(gone)).toEqual([2601, 1, 0]);
  expect([await user.names("/v2/groups"), await user.summaries()]).toEqual([
    ["Rule"],
    ["first.example", "last.example"],
  ]);
});

test("an owner's jobs apply in the order in which they were sent", async () => {
  const user = await server.org();
  const records = range(3000).map((index) => record(`h${index}.example`));
  await user.client.submitBatch(records);
  expect(countsOf(await user.batch(records.toReversed(), { action: "Delete" }))).toEqual([3000, 0, 0]);
  expect(await user.count()).toBe(0);
});

test("createAndUpload takes settings and file in one request", async () => {
  const user = (await server.org()).sdk;
  const part = (name, value) =>
    `--cut\r\nContent-Disposition: form-data; name="${name}"; filename="${name}"\r\n\r\n${JSON.stringify(value)}\r\n`;
  const send = (text) =>
    user.call("POST", "/api/v2/batch/createAndUpload", Buffer.from(text), {
      "content-type": "multipart/form-data; boundary=cut",
    });
  const config = part("config", {
    version: "V2",
    owner: user.owner,
    attributeWriteType: "Static",
    securityLabelWriteType: "Static",
  });
  const answer = await send(`${config}${part("content", [{ type: "Mutex", summary: "Zürich" }])}--cut--\r\n`);
  expect(answer.status).toBe(201);
  await user.client.finishBatch(answer.body.data.batchStatus.id);
  expect(await user.summaries()).toEqual(["Zürich"]);
  for (const broken of [`${config}--cut--\r\n`, config.slice(0, -30), ""])
    expect((await send(broken)).status).toBe(400);
});

const two = JSON.stringify([record("one.example"), record("zwei.example", { description: "Grüße" })], null, 2);

test.for([
  ["gzipped", gzipSync(two)],
  ["with a byte-order mark and CRLF", `\ufeff${two.replaceAll("\n", "\r\n")}`],
  ["as UTF-16", Buffer.from(`\ufeff${two}`, "utf16le")],
])("a file saved %s reads like a plain one", async ([, bytes]) => {
  const user = await server.org();
  await user.client.finishBatch((await upload(user, bytes)).batchId);
  expect(pluck(await user.all("/v2/indicators"), "description")).toEqual(["Grüße", "seen"]);
});

test.for([
  [two.slice(0, -20), /not valid JSON/],
  [`${two},`, /not valid JSON/],
  ["", /not valid JSON/],
  [gzipSync(two).subarray(0, -10), /gzip/],
  [Buffer.from(two, "latin1"), /UTF-8/],
  [JSON.stringify(record("one.example")), /array of records/],
])("a broken file completes with one error and stores nothing (%#)", async ([bytes, reason]) => {
  const user = await server.org();
  const done = await user.client.finishBatch((await upload(user, bytes)).batchId);
  expect([...countsOf(done), done.errors[0].errorReason, await user.count()]).toEqual([
    0,
    1,
    0,
    expect.stringMatching(reason),
    0,
  ]);
});

test("a file past a limit is refused with the limit's name, and the job can take another", async () => {
  const user = await server.org();
  await server.set("maxInflatedBatchBytes", 4_000_000);
  const tooMany = gzipSync(JSON.stringify(range(25_001).map((index) => record(`h${index}.example`))));
  for (const [bytes, limit] of [
    ["[]".padEnd(2_000_001), "2000000 bytes"],
    [gzipSync("[]".padEnd(4_000_001)), "4000000 bytes"],
    [tooMany, "25000 indicators"],
  ]) {
    const { batchId, answer } = await upload(user, bytes);
    expect([answer.status, answer.body.status, answer.body.description]).toEqual([
      400,
      "Invalid",
      expect.stringContaining(limit),
    ]);
    expect((await user.call("POST", `/v2/batch/${batchId}`, Buffer.from("[]".padEnd(2_000_000)))).status).toBe(202);
  }
  expect(await user.count()).toBe(0);
});

test.for(["batchEnabled", "documentStorageEnabled"])("with %s false, no job is created", async (key) => {
  const user = await server.org();
  await server.admin.put(`/v2/admin/settings/${key}?owner=${enc(user.owner)}`, { value: "false" });
  const { status, body } = await user.call("POST", "/v2/batch", {});
  expect([status, body.status, body.description]).toEqual([403, "Not Authorized", expect.stringContaining(key)]);
});
