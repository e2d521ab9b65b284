import { expect, test } from "vitest";
import { pluck, range, until } from "../../support/helpers.ts";
import { isFullRun } from "../../support/run/full-run.ts";
import { sharedServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();
const load = (user, content, options) => user.client.intake.import(content, options);
const hosts = (count) => range(count).map((index) => `h${index}.bad-host.com`);

test("the bundled sample imports with its details, and the command says how to take it back", async () => {
  const analyst = await server.org();
  const { stdout } = await server.runHere(
    "import",
    "examples/indicators.csv",
    "--owner",
    analyst.owner,
    "--tag",
    "a,b",
  );

  expect(stdout).toMatch(/Read 5 Address, 1 CIDR, .* as csv\.\nCreated 10 .*threatkeep undo \d+/s);
  const { address } = await analyst.get("/v2/indicators/addresses/203.0.113.7?includeTags=true");
  expect(address).toMatchObject({ rating: 5, confidence: 90, description: "Command server of the Lantern loader" });
  expect(pluck(address.tag, "name")).toEqual(["a,b", "c2", "lantern"]);
  const partner = await server.user(analyst.owner, "reader", { clearance: "amber" });
  expect(await partner.count()).toBe(9);
});

test("a dry run tells what the import then does, and writes nothing", async () => {
  const analyst = await server.org();
  await analyst.host("known.example");
  await server.cli("exclusion", "add", "Host", "excluded.example");
  const content =
    "type,value\nhost,known.example\nhost,excluded.example\nip,192.0.2.999\nip,192.0.2.1\nip,192.0.2.1:80\n";
  const expected = {
    counts: { Host: 1, Address: 1 },
    created: 1,
    updated: 1,
    rejected: [{ line: 3 }, { line: 4 }],
    rejectedCount: 2,
  };

  const preview = await load(analyst, content, { dryRun: true, confidence: 40 });
  expect(preview).toMatchObject({ ...expected, sample: [{ summary: "known.example", confidence: 40 }, { line: 5 }] });
  expect([await analyst.count(), await analyst.count("/v2/imports")]).toEqual([1, 0]);
  await analyst.refused(400, "POST", `/v2/imports/${preview.id}/undo`);

  expect(await load(analyst, content)).toMatchObject(expected);
  expect(await load(analyst, content)).toMatchObject({ created: 0, updated: 2 });
});

test("repeats are counted once across chunks, and the first 1,000 rejected lines are kept", async () => {
  const content = [...hosts(3000), ...range(1200).map((index) => `300.0.0.${index}`), ...hosts(3000)].join("\n");
  for (const dryRun of [true, false]) {
    const { counts, created, rejected, rejectedCount } = await load(await server.org(), content, { dryRun });
    expect([counts, created, rejected.length, rejected[0].line, rejectedCount]).toEqual([
      { Host: 3000 },
      3000,
      1000,
      3001,
      1200,
    ]);
  }
});

test("a file that turns out broken at its end writes nothing", async () => {
  const analyst = await server.org();
  const cutOff = JSON.stringify(hosts(6000).map((domain) => ({ domain }))).slice(0, -5);
  expect(await load(analyst, cutOff)).toMatchObject({
    status: "failed",
    failure: expect.stringMatching(/not valid JSON/),
  });
  expect(await analyst.count()).toBe(0);
});

test.for([
  ["", [], /is empty/],
  ["Global\\one\n", [], /no indicator.*--type/],
  ["a.example\n", ["--label", "Secret"], /no security label "Secret"/],
  ["a.example\n", ["--type", "Thing"], /type must be one of/],
  ["a.example\n", ["--confidence", "101"], /confidence must be/],
  ["a.example\n", ["--format", "rtf"], /format must be one of/],
])("the command fails in one line that names the cause (%#)", async ([content, flags, cause]) => {
  const { code, stderr } = await server.runHere("import", tempFile("a.txt", content), ...flags);
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(cause)]]);
});

test("our own CSV report comes back, also as a spreadsheet saves it", async () => {
  const analyst = await server.org();
  await analyst.host("bad-host.com", { rating: 3 });
  await analyst.indicator("addresses", { ip: "192.0.2.5" });
  const { text } = await analyst.call("GET", "/v2/indicators/bulk/csv?runNow=true");

  for (const content of [text, `\uFEFF${text}`, `\uFEFF${text.replaceAll(",", ";").replaceAll("\n", "\r\n")}`]) {
    const other = await server.org();
    expect(await load(other, content)).toMatchObject({ counts: { Host: 1, Address: 1 }, rejected: [] });
    expect((await other.get("/v2/indicators/hosts/bad-host.com")).host.rating).toBe(3);
  }
});

test("our own JSON report comes back with its tags and attributes, once", async () => {
  const [analyst, other] = [await server.org(), await server.org()];
  await analyst.post(`${await analyst.host("bad-host.com", { description: "C2" })}/tags/loader`);
  const { bytes } = await analyst.call("GET", "/v2/indicators/bulk/json?runNow=true");

  for (const created of [1, 0])
    expect(await load(other, bytes)).toMatchObject({ format: "batch", created, rejected: [] });
  const { host } = await other.get("/v2/indicators/hosts/bad-host.com?includeTags=true&includeAttributes=true");
  expect(host).toMatchObject({ tag: [{ name: "loader" }], attribute: [{ value: "C2" }] });
});

test.runIf(isFullRun)("a MISP event of 100,000 addresses imports twice while reads are answered", async () => {
  const analyst = await server.org();
  const other = await analyst.host("other.example");
  const Attribute = range(100_000).map((index) => ({
    type: "ip-dst",
    value: `2001:db8::${index >> 16}:${(index & 0xffff).toString(16)}`,
  }));
  const event = JSON.stringify({ Event: { info: "Scanners", uuid: "1", Attribute } });

  for (const created of [100_000, 0]) {
    const readsAt = new Map();
    const onProgress = ({ progress }) => progress.phase === "writing" && readsAt.set(progress.done, analyst.get(other));
    expect(await load(analyst, event, { onProgress })).toMatchObject({
      created,
      counts: { Address: 100_000 },
      groups: 1,
    });
    expect((await Promise.all(readsAt.values())).length).toBeGreaterThan(1);
  }
  expect(await analyst.names("/v2/groups")).toEqual(["Scanners"]);
});

test("an indicator shows who claims it, and an import what it brought", async () => {
  const analyst = await server.org();
  const path = await analyst.host("a.example");
  await analyst.host("not-imported.example");
  await load(analyst, JSON.stringify({ group: [{ xid: "g", type: "Threat", name: "Loader" }] }));
  const [group] = await analyst.all("/v2/groups");
  const { id } = await load(analyst, "domain,first seen\na.example,2020-05-01\n", {
    source: "Vendor",
    expires: "30d",
    group: group.id,
  });

  expect(await analyst.all(`${path}/sources`)).toMatchObject([
    { id, kind: "import", name: "Vendor", live: true, firstSeen: "2020-05-01T00:00:00Z", expires: expect.any(String) },
    { kind: "user", name: analyst.userName },
  ]);
  expect(await server.cli("sources", "Host", "A[.]example", "--owner", analyst.owner)).toHaveLength(2);
  expect(await analyst.summaries(`/v2/imports/${id}/indicators`)).toEqual(["a.example"]);
  expect(await analyst.summaries(`/v2/groups/threats/${group.id}/indicators`)).toEqual(["a.example"]);
});

test("an expired claim turns inactive only what nobody else holds, and a new claim revives it", async () => {
  const analyst = await server.org();
  await analyst.host("mine.example");
  await load(analyst, "mine.example\nbrief.example\nlocked.example\nmuted.example\n", { expires: "1s" });
  await analyst.put("/v2/indicators/hosts/locked.example", { active: true, activeLocked: true });
  await analyst.put("/v2/indicators/hosts/muted.example", { active: false });

  await until("expiry", async () => (await analyst.summaries()).join() === "locked.example,mine.example");
  await load(analyst, "brief.example\nmuted.example\n");
  expect(await analyst.summaries()).toEqual(["brief.example", "locked.example", "mine.example"]);
});

test("a reader cannot import, and a report shows only to those who may see all that it quotes", async () => {
  const analyst = await server.org();
  const reader = await server.user(analyst.owner, "reader");
  const partner = await server.user(analyst.owner, "editor", { clearance: "amber" });
  const { id } = await load(analyst, "secret.example\n", { label: "TLP:RED" });

  await reader.refused(401, "POST", "/v2/imports", Buffer.from("a.example"));
  await partner.refused(404, "GET", `/v2/imports/${id}`);
  await partner.refused(404, "POST", `/v2/imports/${id}/undo`);
  await partner.refused(404, "GET", "/v2/indicators/hosts/secret.example/sources");
  await (await server.org()).refused(404, "GET", `/v2/imports/${id}`);
  expect(await load(partner, "secret.example\n", { dryRun: true })).toMatchObject({ updated: 0 });
  expect(await analyst.count("/v2/imports")).toBe(1);
});
