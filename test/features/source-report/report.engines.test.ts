import { expect, test } from "vitest";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const hoursAgo = (hours) => new Date(Date.UTC(2020, 0, 30) - hours * 3_600_000).toISOString();

async function team() {
  const analyst = await server.org();
  const load = (source, lines, options) => analyst.client.intake.import(lines.join("\n"), { source, ...options });
  const report = async (options, reader = analyst) =>
    Object.fromEntries((await reader.client.sources.report(options)).map((score) => [score.name, score]));
  const observe = (host, count, dateObserved) =>
    analyst.post(`/v2/indicators/hosts/${host}/observations`, { count, dateObserved });
  return { analyst, load, report, observe };
}

test("it says what each source alone brought, and who had the shared values first", async () => {
  const { load, report } = await team();
  const dated = (...rows) => ["host,first_seen", ...rows.map(([name, hours]) => `${name}.example,${hoursAgo(hours)}`)];
  await load("early", dated(["a", 10], ["b", 100], ["c", 1], ["tie", 5], ["own", 1]));
  await load("early", dated(["a", 2], ["own", 1], ["more", 1]));
  await load("late", dated(["a", 6], ["b", 90], ["c", 4], ["tie", 5]));
  await load("last", dated(["a", 0]));
  const scores = await report();
  expect(Object.keys(scores)).toEqual(["early", "late", "last"]);
  expect(scores.early).toMatchObject({ live: 6, unique: 2, first: 2, medianLeadHours: 7 });
  expect(scores.late).toMatchObject({ live: 4, unique: 0, first: 1, medianLeadHours: 3 });
  expect(scores.last).toMatchObject({ live: 1, unique: 0, first: 0, medianLeadHours: null });
  expect(scores.early.overlaps).toEqual([
    { name: "late", count: 4 },
    { name: "last", count: 1 },
  ]);
});

test("hits and mistakes of the period go to the sources that accuse the value", async () => {
  const { analyst, load, report, observe } = await team();
  await load("a", ["both.example", "only.example", "wrong.example", "10.1.2.3"]);
  await load("b", ["both.example", "cleared.example"]);
  await load("allow", ["cleared.example", "only.example"], { verdict: "benign", reliability: "A" });
  await observe("both.example", 2);
  await observe("only.example", 5);
  await observe("only.example", 100, hoursAgo(1));
  await analyst.post("/v2/indicators/hosts/wrong.example/falsePositive");
  const { a, b, allow } = await report();
  expect(a).toMatchObject({ hits: 7, uniqueHits: 5, valuesHit: 2, falsePositives: 2, warningListed: 1 });
  expect(b).toMatchObject({ hits: 2, uniqueHits: 0, valuesHit: 1, falsePositives: 1, warningListed: 0 });
  expect(allow).toMatchObject({ live: 2, hits: 0, falsePositives: 0 });
  expect((await report({ since: hoursAgo(2) })).a.hits).toBe(107);

  await load("b", ["192.168.0.9"]);
  await analyst.delete("/v2/indicators/addresses/10.1.2.3");
  expect(await report()).toMatchObject({ a: { warningListed: 0 }, b: { warningListed: 1 } });
});

test("an ended claim is not live, and counts only if its source saw the value in the period", async () => {
  const { load, report, observe } = await team();
  await load("old", ["host,last_seen,expires", `gone.example,${hoursAgo(5)},${hoursAgo(1)}`]);
  await load("new", ["gone.example"]);
  await observe("gone.example", 1);
  expect(Object.values(await report())).toMatchObject([{ name: "new", unique: 1, uniqueHits: 1 }]);
  expect(await report({ since: hoursAgo(6) })).toMatchObject({
    old: { live: 0, first: 1, hits: 1 },
    new: { live: 1, unique: 1, uniqueHits: 0, overlaps: [] },
  });
});

test("hidden indicators add to no figure, and name no source", async () => {
  const { analyst, load, report, observe } = await team();
  await load("open", ["seen.example", "secret.example", "10.0.0.1"]);
  const reader = await server.user(analyst.owner, "reader", { clearance: "amber" });
  expect((await report({}, reader)).open).toMatchObject({ live: 3, warningListed: 1 });
  await load("informant", ["secret.example", "10.0.0.1", "other.example"], { label: "TLP:RED" });
  await observe("secret.example", 3);
  expect(Object.values(await report({}, reader))).toMatchObject([
    { name: "open", live: 1, unique: 1, first: 0, hits: 0, warningListed: 0, overlaps: [] },
  ]);
  const { stdout } = await server.runHere("source", "report", "--owner", analyst.owner, "--since", "7d");
  expect(stdout).toMatch(/^informant +3 +1 +0 +3 +0 +0 +1 +67% in open$/m);
});
