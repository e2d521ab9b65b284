import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { enc, pluck, range, record, until } from "../../support/helpers.ts";
import { restartTomorrow } from "../../support/inside/tomorrow.ts";
import { sharedServer, startServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();
const report = (user, format, query = "?runNow=true") => user.call("GET", `/v2/indicators/bulk/${format}${query}`);
const reported = async (user, query) => pluck((await report(user, "json", query)).body.indicator, "summary");

test("the CSV has a line for each active indicator, across chunks", async () => {
  const api = await server.org();
  expect((await report(api, "json")).body).toEqual({ indicator: [] });
  await api.host("unrated.com");
  await api.host("inactive.com", { active: false });
  await api.batch(range(5001).map((n) => record(`h${n}.com`, { rating: 2.5 })));

  const { headers, text } = await report(api, "csv");
  const lines = text.trimEnd().split("\n");
  expect(headers["content-type"]).toBe("text/csv");
  expect(lines.slice(0, 3)).toEqual([
    "Type,Value,Rating,Confidence",
    "Host,unrated.com,null,null",
    "Host,h0.com,2.50,50",
  ]);
  expect([lines.length, new Set(lines).size]).toEqual([5003, 5003]);
  expect(new Set(await reported(api)).size).toBe(5002);
});

test("no value starts a formula in a report or a block list, and the report imports as it was typed", async () => {
  const [api, other] = [await server.org(), await server.org()];
  const values = ["=1+2", "+3+4", "-5+6", "@SUM(7,8)", 'a,"b"', "'=9"].sort();
  for (const Mutex of values) await api.post("/v2/indicators/mutexes", { Mutex });
  const { list } = await api.post("/v2/lists", { name: "mutexes", types: ["Mutex"], format: "csv" });
  const { text } = await report(api, "csv");

  for (const csv of [text, (await server.fetch(list.url)).text]) {
    // The parser refuses a row that is not as wide as the header.
    const rows = parse(csv);
    expect(rows).toHaveLength(values.length + 1);
    expect(rows.flat().filter((cell) => /^[=+\-@]/.test(cell))).toEqual([]);
    expect(rows.flat()).toContain('a,"b"');
  }
  expect(await reported(api)).toEqual(values);
  await server.cli("import", tempFile("report.csv", text), "--owner", other.owner);
  expect(await other.summaries()).toEqual(values);
});

test("a report that an administrator ran shows each reader only what they are cleared for, and nothing private", async () => {
  await server.set("privateIndicatorsEnabled", true);
  const api = await server.org();
  const green = await server.user(api.owner, "reader", { clearance: "green" });
  const [open, secret] = [await api.host("open.bad-host.com"), await api.host("secret.bad-host.com")];
  await api.host("private.bad-host.com", { privateFlag: true });
  const { attribute } = await api.post(`${open}/attributes`, {
    type: "Description",
    value: "source-in-finance",
    displayed: true,
  });
  for (const holder of [secret, `${open}/attributes/${attribute.id}`])
    await api.post(`${holder}/securityLabels/${enc("TLP:RED")}`);

  expect(await reported(api)).toEqual(["open.bad-host.com", "secret.bad-host.com"]);
  expect((await report(api, "json")).text).toContain("source-in-finance");
  for (const format of ["json", "csv"]) {
    const { text } = await report(green, format, "");
    expect(text).toContain("open.bad-host.com");
    expect(text).not.toMatch(/secret|private|source-in-finance/);
  }
});

test("the JSON report loads into another owner with its scores, attributes, tags and markings", async () => {
  const [api, other] = [await server.org(), await server.org()];
  const amber = [{ name: "TLP:AMBER" }];
  const attribute = [{ type: "Aliases", value: "lure", securityLabel: amber }];
  await api.batch([record("kit.com", { source: "a feed", tag: [{ name: "kit" }], securityLabel: amber, attribute })]);
  await api.post("/v2/indicators/registryKeys", { "Key Name": "HKLM\\Run", "Value Type": "REG_SZ" });
  const { indicator } = (await report(api, "json")).body;
  expect(await other.batch({ indicator })).toMatchObject({ successCount: 2, errorCount: 0 });

  const essence = ({ summary, rating, confidence, description, tag, securityLabel, attribute }) => ({
    ...{ summary, rating, confidence, description },
    names: pluck([...tag, ...securityLabel], "name"),
    attributes: attribute
      .map(({ type, value, securityLabel = [] }) => [type, value, pluck(securityLabel, "name")])
      .sort(),
  });
  expect((await report(other, "json")).body.indicator.map(essence)).toEqual(indicator.map(essence));
  expect(essence(indicator[0]).names).toEqual(["TLP:AMBER", "kit"]);
});

test("a format that is switched off is refused, and the status says so", async () => {
  const api = await server.org();
  await server.set("bulkCsvEnabled", false, api.owner);
  expect(await api.refused(403, "GET", "/v2/indicators/bulk/csv")).toContain("bulkCsvEnabled");
  const { body } = await api.call("GET", "/v2/indicators/bulk");
  expect(body.bulkStatus).toMatchObject({ name: api.owner, csvEnabled: false, jsonEnabled: true, status: "Complete" });
  expect(body.data.bulkStatus).toEqual(body.bulkStatus);
  expect((await report(api, "json")).status).toBe(200);
});

test("a report holds what existed at its last run: the first download, runNow, or the daily one", async () => {
  const own = await startServer();
  const api = own.admin;
  const status = async () => (await api.get("/v2/indicators/bulk")).bulkStatus;
  await status();
  const first = await api.host("first.com");
  expect(await reported(api, "")).toEqual(["first.com"]);
  await api.batch([record("second.com", { dateAdded: "2020-01-01" })]);
  expect(await reported(api, "")).toEqual(["first.com"]);
  expect(await reported(api, "?runNow=True")).toEqual(["first.com", "second.com"]);
  await api.delete(first);
  await api.host("third.com");
  expect(await reported(api, "")).toEqual(["second.com"]);
  const { lastRun, nextRun } = await status();
  expect(Date.parse(nextRun) - Date.parse(lastRun)).toBe(24 * 3600_000);

  await restartTomorrow(own);
  await until("the daily run", async () => (await reported(api, "")).includes("third.com"));
});
