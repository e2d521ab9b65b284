import { expect, test } from "vitest";
import { enc, filters, pluck, range, record, sleep } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const hoursAgo = (hours) =>
  new Date(Math.floor(Date.now() / 1000 - hours * 3600) * 1000).toISOString().replace(".000", "");
const RED = `securityLabels/${enc("TLP:RED")}`;

test("observations add up, and yourCount is that of the caller's organization", async () => {
  const [ours, theirs] = [await server.org(), await server.org()];
  const owner = `owner=${enc(await server.community([ours, "editor"], [theirs, "editor"]))}`;
  const host = await ours.host("seen.com", { confidence: 50 }, `?${owner}`);
  const counted = async (user) => (await user.get(`${host}/observationCount?${owner}`)).observationCount;
  expect(await counted(ours)).toEqual({ count: 0, yourCount: 0 });

  const [early, late] = [hoursAgo(50), hoursAgo(2)];
  await theirs.post(`${host}/observations?${owner}`, { count: "15", dateObserved: late });
  await ours.post(`${host}/observations?${owner}`, { count: 5, dateObserved: early });

  expect(await counted(ours)).toEqual({ count: 20, lastObserved: late, yourCount: 5, yourLastObserved: early });
  expect(await ours.get(`${host}/observations?${owner}&resultLimit=1`)).toEqual({
    resultCount: 2,
    observation: [{ count: 15, dateObserved: late }],
  });
  const read = async () => (await ours.get(`${host}?${owner}&includeAdditional=true`)).host;
  expect(await read()).toMatchObject({ observationCount: 20, lastObserved: late, threatAssessConfidence: 75 });

  await theirs.delete(`${host}/observations?${owner}`);
  expect(await read()).toMatchObject({ observationCount: 5, lastObserved: early, threatAssessConfidence: 60 });
  for (const body of [{}, { count: -1 }, { count: 1.5 }, { count: 1, dateObserved: "yesterday" }]) {
    await ours.refused(400, "POST", `${host}/observations?${owner}`, body);
  }
});

test("the top ten ranks the past day's observations of what the reader may see", async () => {
  const api = await server.org();
  const [colleague, partner] = [
    await server.user(api.owner, "editor"),
    await server.user(api.owner, "reader", { clearance: "amber" }),
  ];
  await api.batch(range(12).map((n) => record(`h${n}.com`)));
  for (const n of range(12)) await api.post(`/v2/indicators/hosts/h${n}.com/observations`, { count: n + 1 });
  await colleague.post("/v2/indicators/hosts/h11.com/observations", { count: 30 });
  await api.post("/v2/indicators/hosts/h0.com/observations", { count: 99, dateObserved: hoursAgo(30) });
  await api.post(`/v2/indicators/hosts/h11.com/${RED}`);
  const top = async (user, query = "") => (await user.get(`/v2/indicators/observed${query}`)).indicator;
  const descending = (first) => range(10).map((n) => `h${first - n}.com`);

  expect((await top(api)).map(({ summary }) => summary)).toEqual(descending(11));
  expect((await top(partner)).map(({ summary }) => summary)).toEqual(descending(10));
  expect((await top(api))[0].userObservedList).toEqual([
    { userName: colleague.userName, count: 30 },
    { userName: api.userName, count: 12 },
  ]);
  expect((await top(api, `?dateObserved=${hoursAgo(48).slice(0, 10)}`))[0].summary).toBe("h0.com");
  await server.set("anonymousMembers", true, api.owner);
  expect(JSON.stringify(await top(partner))).not.toContain(api.userName);
});

test("each user has one false-positive vote a day, and can take it back", async () => {
  const api = await server.org();
  const colleague = await server.user(api.owner, "editor");
  const host = await api.host("benign.com", { rating: 3 });
  const vote = async (user) => (await user.post(`${host}/falsePositive`)).falsePositive;
  await Promise.all([vote(api), vote(api)]);
  expect(await vote(colleague)).toEqual({ count: 2, lastReported: expect.stringMatching(/Z$/) });
  expect(await api.summaries(`/v2/indicators?${filters("falsePositive=2,threatAssessRating<2.1")}`)).toEqual([
    "benign.com",
  ]);

  for (const user of [api, colleague]) await user.delete(`${host}/falsePositive`);
  expect((await api.get(`${host}/falsePositive`)).falsePositive).toEqual({ count: 0 });
});

test("an account that does not count changes nothing, and a reader is refused", async () => {
  const api = await server.org();
  const silent = await server.user(api.owner, "editor", { countsObservations: false });
  const reader = await server.user(api.owner, "reader");
  const host = await api.host("quiet.com");
  for (const word of ["observations", "falsePositive"]) {
    await silent.post(`${host}/${word}`, { count: 9 });
    await silent.refused(404, "POST", `/v2/indicators/hosts/absent.com/${word}`, { count: 9 });
    await reader.refused(401, "POST", `${host}/${word}`, { count: 9 });
  }
  expect((await api.get(`${host}?includeAdditional=true`)).host).toMatchObject({
    observationCount: 0,
    falsePositiveCount: 0,
  });
});

test("a File's occurrences are added, changed in part and deleted, and belong to it alone", async () => {
  const api = await server.org();
  const [file, other] = [
    await api.indicator("files", { md5: "a".repeat(32) }),
    await api.indicator("files", { md5: "b".repeat(32) }),
  ];
  const date = "2025-03-04T05:06:07Z";
  const { id } = (await api.post(`${file}/fileOccurrences`, { fileName: "a.exe", path: null, date })).fileOccurrence;
  await api.refused(400, "POST", `${file}/fileOccurrences`, {});
  await api.put(`${file}/fileOccurrences/${id}`, { path: "C:\\Temp" });
  expect(await api.all(`${file}/fileOccurrences`)).toEqual([{ id, fileName: "a.exe", path: "C:\\Temp", date }]);
  for (const method of ["GET", "PUT", "DELETE"]) {
    await api.refused(404, method, `${other}/fileOccurrences/${id}`, method === "PUT" ? { path: "x" } : undefined);
  }
  await api.delete(`${file}/fileOccurrences/${id}`);
  expect(await api.get(`${file}/fileOccurrences`)).toEqual({ resultCount: 0, fileOccurrence: [] });
});

test("a deleted value is listed once, by type and by time, until it is created again", async () => {
  const api = await server.org();
  for (const _twice of [1, 2]) await api.delete(await api.host("gone.com"));
  await sleep(1000 - (Date.now() % 1000));
  await api.delete(await api.indicator("files", { md5: "c".repeat(32), sha1: "d".repeat(40) }));
  const [host, file] = await api.all("/v2/indicators/deleted");
  expect(host).toEqual({ ownerName: api.owner, type: "Host", summary: "gone.com", dateAdded: expect.any(String) });
  expect(await api.get("/v2/indicators/hosts/deleted")).toEqual({ resultCount: 1, indicator: [host] });
  expect(await api.all(`/v2/indicators/deleted?deletedSince=${file.dateAdded}`)).toEqual([file]);
  expect(await api.count("/v2/indicators/deleted?resultLimit=1")).toBe(2);

  await api.indicator("files", { sha1: "d".repeat(40) });
  expect(await api.summaries("/v2/indicators/deleted")).toEqual(["gone.com"]);
});

test("the deleted list tells a reader nothing of what is hidden from them", async () => {
  const api = await server.org();
  const partner = await server.user(api.owner, "reader", { clearance: "amber" });
  const secret = await api.host("secret.com");
  await api.post(`${secret}/${RED}`);
  await api.delete(secret);
  await api.delete(await api.host("back.com"));
  await api.post(`${await api.host("back.com")}/${RED}`);

  expect(await api.summaries("/v2/indicators/deleted")).toEqual(["secret.com"]);
  expect(pluck(await partner.all("/v2/indicators/deleted"), "summary")).toEqual(["back.com"]);
});
