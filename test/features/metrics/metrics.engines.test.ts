import { expect, test } from "vitest";
import { enc, record, until } from "../../support/helpers.ts";
import { restartTomorrow } from "../../support/inside/tomorrow.ts";
import { sharedServer, startServer } from "../../support/server.ts";

const server = await sharedServer();
const daysAgo = (days) => new Date(Date.now() - days * 24 * 3600_000).toISOString().slice(0, 10);
const RED = [{ name: "TLP:RED" }];

/** Today first, and without the figures that are 0. */
async function days(user, path) {
  const { owner } = await user.get("/v2/owners/mine");
  const records = (await user.all(path ?? `/v2/owners/${owner.id}/metrics`)).reverse();
  expect(records.map(({ metricDate }) => metricDate)).toEqual(Array.from({ length: 30 }, (_, index) => daysAgo(index)));
  for (const one of records) expect(Object.keys(one)).toHaveLength(34);
  return records.map(({ metricDate: _date, ...figures }) =>
    Object.fromEntries(Object.entries(figures).filter(([, amount]) => amount)),
  );
}

test("each day counts what the owner held when it ended, deleted items included", async () => {
  const api = await server.org();
  const indicator = (type, summary, age, fields) => ({ type, summary, dateAdded: daysAgo(age), ...fields });
  await api.batch({
    group: [{ xid: "g", type: "Threat", name: "Kit", dateAdded: daysAgo(2), description: "d" }],
    indicator: [
      indicator("Host", "old.com", 100, {
        rating: 1,
        confidence: 10,
        tag: [{ name: "kit" }],
        associatedGroupXid: ["g"],
      }),
      indicator("URL", "http://gone.com/", 5),
      indicator("Address", "192.0.2.1", 0, { rating: 4, description: "d", source: "s" }),
      indicator("Mutex", "m", 0),
    ],
  });
  await api.delete(`/v2/indicators/urls/${enc("http://gone.com/")}`);
  await api.post("/v2/tasks", { name: "Triage" });
  await api.post("/v2/indicators/hosts/old.com/observations", { count: 7, dateObserved: daysAgo(3) });
  await api.post("/v2/indicators/hosts/old.com/observations", { count: 2 });
  await api.post("/v2/indicators/mutexes/m/falsePositive");

  const all = await days(api);
  const old = {
    totalIndicator: 1,
    totalHost: 1,
    totalTag: 1,
    averageIndicatorRating: 1,
    averageIndicatorConfidence: 10,
  };
  const withUrl = { ...old, totalIndicator: 2, totalUrl: 1 };
  const observed = { totalObservationIndicator: 1, totalObservationHost: 1 };
  const grouped = { totalGroup: 1, totalThreat: 1, totalGroupIndicator: 1 };
  expect([all[29], all[6], all[5]]).toEqual([old, old, withUrl]);
  expect(all[3]).toEqual({ ...withUrl, ...observed, totalObservationDaily: 7 });
  expect(all[1]).toEqual({ ...withUrl, ...observed, ...grouped });
  expect(all[0]).toEqual({
    ...{
      ...old,
      ...observed,
      ...grouped,
      totalIndicator: 3,
      totalAddress: 1,
      totalTask: 1,
      averageIndicatorRating: 2.5,
    },
    ...{ totalIndicatorAttribute: 2, totalEnrichedIndicator: 1, totalGroupAttribute: 1 },
    ...{ totalObservationDaily: 2, totalFalsePositive: 1, totalFalsePositiveDaily: 1 },
  });
});

test("what a reader may not see adds to none of their figures", async () => {
  const api = await server.org();
  const partner = await server.user(api.owner, "reader", { clearance: "amber" });
  const hidden = { securityLabel: RED, dateAdded: daysAgo(3), tag: [{ name: "secret" }] };
  await api.batch({
    group: [{ xid: "g", type: "Threat", name: "Secret", ...hidden }],
    indicator: [
      record("secret.com", hidden),
      record("gone.com", hidden),
      {
        type: "Host",
        summary: "open.com",
        associatedGroupXid: ["g"],
        attribute: [{ type: "Aliases", value: "x", securityLabel: RED }],
      },
    ],
  });
  await api.delete("/v2/indicators/hosts/gone.com");
  for (const word of ["observations", "falsePositive"])
    await api.post(`/v2/indicators/hosts/secret.com/${word}`, { count: 1 });

  expect((await days(api))[0]).toMatchObject({
    totalHost: 2,
    totalTag: 1,
    totalGroupIndicator: 1,
    totalEnrichedIndicator: 2,
  });
  expect((await days(partner)).slice(0, 2)).toEqual([{ totalIndicator: 1, totalHost: 1 }, {}]);
});

test("the sum over a user's owners weighs averages, and leaves out another organization's private indicators", async () => {
  await server.set("privateIndicatorsEnabled", true);
  const [ours, theirs] = [await server.org(), await server.org()];
  const shared = `?owner=${enc(await server.community([ours, "editor"], [theirs, "editor"]))}`;
  await ours.host("a.com", { rating: 1 });
  await ours.host("b.com", { rating: 4 }, shared);
  await ours.host("c.com", { rating: 4, privateFlag: true }, shared);

  expect((await days(ours, "/v2/owners/metrics"))[0]).toMatchObject({ totalHost: 3, averageIndicatorRating: 3 });
  expect((await days(theirs, "/v2/owners/metrics"))[0]).toMatchObject({ totalHost: 1, averageIndicatorRating: 4 });
  await theirs.refused(403, "GET", `/v2/owners/${(await ours.get("/v2/owners/mine")).owner.id}/metrics`);
});

test("a day that has ended keeps its scores and tags when they change later", async () => {
  const own = await startServer();
  const api = own.admin;
  const host = await api.host("rated.com", { rating: 2 });
  await api.post(`${host}/tags/kit`);
  await restartTomorrow(own);
  await until("the day's figures", () => own.log.includes("noted yesterday's metrics"));

  await api.put(host, { rating: 5 });
  await api.delete("/v2/tags/kit");
  const [today, yesterday] = await days(api);
  expect(today).toEqual({ totalIndicator: 1, totalHost: 1, averageIndicatorRating: 5 });
  expect(yesterday).toEqual({ totalIndicator: 1, totalHost: 1, totalTag: 1, averageIndicatorRating: 2 });
});

async function customMetric(config) {
  const api = await server.org();
  const { id } = (
    await api.post("/v2/customMetrics", { name: "Blocked", dataType: "Sum", interval: "Daily", ...config })
  ).customMetricConfig;
  const path = `/v2/customMetrics/${id}`;
  return {
    api,
    path,
    add: (body) => api.post(`${path}/data?returnValue=true`, { date: "2025-03-09T10:30:00Z", ...body }),
  };
}

test.for(Object.entries({ Sum: 14.5, Count: 3, Min: 2, Max: 7.5, First: 2, Last: 7.5, Average: 4.9 }))(
  "%s folds values by their dates, whatever order they come in",
  async ([dataType, expected]) => {
    const { add } = await customMetric({ dataType });
    await add({ value: "7.5", date: "2025-03-09T23:00:00Z" });
    await add({ value: 2, date: "2025-03-09T01:00:00Z" });
    expect(await add({ value: "5", weight: "3" })).toEqual({ value: expected, date: "2025-03-09T00:00:00Z" });
  },
);

test.for(
  Object.entries({
    Hourly: "03-09T10",
    Daily: "03-09T00",
    Weekly: "03-03T00",
    Monthly: "03-01T00",
    Yearly: "01-01T00",
  }),
)("a Sunday morning falls in the right %s period", async ([interval, start]) => {
  const { add } = await customMetric({ interval, dataType: "Count" });
  expect(await add({})).toEqual({ value: 1, date: `2025-${start}:00:00Z` });
});

test("a keyed metric loses no value under concurrent writers, and lists its series", async () => {
  const { api, path, add } = await customMetric({ keyedValues: "true" });
  await Promise.all(Array.from({ length: 20 }, () => add({ name: "mail", value: 1 })));
  await add({ name: "web", value: 3, date: "2025-03-10" });
  for (const body of [
    { value: 1 },
    { name: "web" },
    { name: "web", value: "many" },
    { name: "web", value: 1, weight: 0 },
  ]) {
    await api.refused(400, "POST", `${path}/data`, body);
  }
  const [mail, web] = [
    { name: "mail", value: 20, date: "2025-03-09T00:00:00Z" },
    { name: "web", value: 3, date: "2025-03-10T00:00:00Z" },
  ];
  expect(await api.all("/v2/customMetrics/blocked/data")).toEqual([mail, web]);
  for (const query of ["name=web", "since=2025-03-10T12:00:00Z"])
    expect(await api.all(`${path}/data?${query}`)).toEqual([web]);
});

test("a metric belongs to its owner, and keeps its shape once it has data", async () => {
  const { api, path, add } = await customMetric({});
  await api.refused(400, "POST", "/v2/customMetrics", { name: "BLOCKED", dataType: "Sum", interval: "Daily" });
  await (await server.org()).refused(404, "GET", path);
  await (await server.user(api.owner, "reader")).refused(401, "POST", `${path}/data`, { value: 1 });
  await api.put(path, { dataType: "Max" });
  await add({ value: 1 });
  await api.refused(400, "PUT", path, { interval: "Weekly" });
  const { customMetricConfig } = await api.put(path, { name: "Peak", description: "by day" });
  expect(customMetricConfig).toMatchObject({ name: "Peak", dataType: "Max", interval: "Daily", keyedValues: false });
  await api.delete("/v2/customMetrics/Peak");
  await api.refused(404, "GET", path);
});
