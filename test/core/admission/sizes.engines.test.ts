// Very large records, bodies and answers: each is served whole, or refused with the name of its limit.
import { expect, test } from "vitest";
import { range } from "../../support/helpers.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();

const host = (fields) => ({ type: "Host", summary: "lure.example", ...fields });
const tags = (count, from = 0) => range(count).map((index) => ({ name: `tag ${from + index}` }));
const tagCountOf = async (user) => (await user.get("/v2/indicators/hosts/lure.example/tags")).resultCount;

test("records add tags to one item up to the limit, and can still replace them then", async () => {
  const analyst = await server.org();
  const indicator = range(11).map((index) => host({ tag: tags(1000, index * 1000) }));
  const job = await analyst.batch({ indicator: [...indicator, host({ rating: 4 })] }, { tagWriteType: "Append" });
  expect([job.successCount, job.errorCount, await tagCountOf(analyst)]).toEqual([11, 1, 10_000]);
  expect(JSON.stringify(job.errors)).toContain("limit of 10000 tags");
  await analyst.batch({ indicator: [host({ tag: tags(2) })] }, { tagWriteType: "Replace" });
  expect(await tagCountOf(analyst)).toBe(2);
});

test("a value that a table lists many times keeps each of its tags and texts once", async () => {
  const analyst = await server.org();
  const rows = range(300).map(
    (index) => `lure.example,${index < 100 ? "tag" : "TAG"} ${index % 100},Seen at ${index % 150}`,
  );
  await analyst.client.intake.import(["indicator,tags,description", ...rows].join("\n"));
  const { host } = await analyst.get("/v2/indicators/hosts/lure.example?includeAttributes=true");
  expect([await tagCountOf(analyst), host.attribute.length, host.description]).toEqual([100, 150, "Seen at 0"]);
});

test("the description of an item with many attributes is changed in place", async () => {
  const analyst = await server.org();
  const described = async () => {
    const { attribute } = await analyst.get("/v2/indicators/hosts/lure.example/attributes?resultLimit=500");
    return attribute.filter(({ type }) => type === "Description").map(({ id, value }) => [id, value]);
  };
  const attribute = range(150).map((index) => ({ type: "Source", value: `Sensor ${index}` }));
  await analyst.batch({ indicator: [host({ description: "First", attribute })] });
  const [[id]] = await described();
  await analyst.batch({ indicator: ["Second", "Third"].map((description) => host({ description })) });
  expect(await described()).toEqual([[id, "Third"]]);
});

test("among many attributes, an XID replaces its own, and a displayed text makes way for the next", async () => {
  const analyst = await server.org();
  const indicator = range(150).map((index) =>
    host({
      attribute: [
        { type: "Source", value: `Sensor ${index}`, xid: `sensor-${index % 120}` },
        { type: "Description", value: `Version ${index}`, displayed: true },
      ],
    }),
  );
  await analyst.batch({ indicator }, { attributeWriteType: "Append" });
  const { host: stored } = await analyst.get("/v2/indicators/hosts/lure.example?includeAttributes=true");
  const sensors = range(120).map((index) => `Sensor ${index + 30}`);
  const versions = range(150).map((index) => `Version ${index}`);
  expect(stored.attribute.map(({ value }) => value).sort()).toEqual([...sensors, ...versions].sort());
  expect(stored.description).toBe("Version 149");
});

test("a job that halts at an error in a later slice keeps exactly the records before it", async () => {
  const analyst = await server.org();
  const indicator = range(1100).map((index) => host({ summary: index === 600 ? "no host" : `h${index}.example` }));
  const job = await analyst.batch({ indicator }, { haltOnError: true });
  expect([job.successCount, job.errorCount, await analyst.count()]).toEqual([600, 1, 600]);
});

test("a list that is long enough to be sorted is stored whole, and each value is counted once", async () => {
  const analyst = await server.org();
  const lines = range(10_500).map((index) => `h${(index * 7919) % 1009}.example`);
  const job = await analyst.client.intake.import([...lines, "no value?"].join("\n"));
  expect(job).toMatchObject({ created: 1009, updated: 0, rejected: [{ line: 10_501 }] });
  const stored = await analyst.all("/v2/indicators");
  const byId = stored.sort((one, other) => one.id - other.id).map(({ summary }) => summary);
  expect(byId).toEqual([...new Set(lines)].sort());
});

test("a record with too many links is refused by itself", async () => {
  const analyst = await server.org();
  const group = [{ type: "Threat", name: "Wide", xid: "wide", associatedIndicators: Array(25_001).fill({}) }];
  const job = await analyst.batch({ group, indicator: [host()] });
  expect([job.successCount, JSON.stringify(job.errors)]).toEqual([1, expect.stringContaining("at most 25000 entries")]);
});

test("a body of too many values is refused", async () => {
  const analyst = await server.org();
  await server.set("maxBodyNodes", 10_000);
  const { status, text } = await analyst.call("POST", "/v2/lookup", { values: [], extra: Array(10_000).fill({}) });
  expect([status, text]).toEqual([413, expect.stringContaining("limit of 10000 JSON values")]);
  await server.set("maxBodyNodes", 500_000);
});

test("a page and a lookup that are sent in slices are whole and in order", async () => {
  const analyst = await server.org();
  const names = range(1201).map((index) => `h${index}.example`);
  const about = (name) => `${name} ${"😀".repeat(name.length % 2 ? 300 : 3)}`;
  await analyst.batch({ indicator: names.map((summary) => host({ summary, description: about(summary) })) });
  const { resultCount, indicator } = await analyst.get("/v2/indicators?resultLimit=2000");
  expect([resultCount, indicator.map(({ description }) => description).sort()]).toEqual([
    1201,
    names.map(about).sort(),
  ]);
  const asked = names.map((name) => `${"a.".repeat(20)}${name}`);
  expect((await analyst.client.lookup(asked)).map(({ value, matches }) => [value, matches[0].summary])).toEqual(
    names.map((name, index) => [asked[index], name]),
  );
});
