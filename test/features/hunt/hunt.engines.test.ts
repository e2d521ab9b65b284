import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../../support/helpers.ts";
import { label } from "../../support/lists.ts";
import { command, sharedServer, tempFile, tempPath } from "../../support/server.ts";

const server = await sharedServer();

const example = (name) => fileURLToPath(new URL(`../../../examples/${name}`, import.meta.url));
const hunt = (user, content, ...flags) => server.cli("hunt", tempFile("log", content), "--owner", user.owner, ...flags);
const brief = ({ hits }) => hits.map(({ line, via, indicator }) => `${line} ${via} ${indicator.summary}`);

test("the example log has hits, which are summed by indicator with the worst first", async () => {
  const analyst = await server.org();
  await server.cli("import", example("indicators.csv"), "--source", "Night shift", "--owner", analyst.owner);
  const { adversary } = await analyst.post("/v2/groups/adversaries", { name: "Heron" });
  await analyst.post(`/v2/indicators/addresses/203.0.113.7/groups/adversaries/${adversary.id}`);
  const words = ["hunt", example("network.log"), "--owner", analyst.owner];
  const { stdout, code } = await server.runHere(...words);
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^203\.0\.113\.7 .*rating 5.*\n +Hits +3, .*\n +Clients +10\.1\.2\.3, 10\.1\.4\.8\n +Behind +Heron\n +Sources +Night shift/,
  );
  expect(stdout).toMatch(/10 hits on 5 indicators in 12 lines .* Left out: 1 match on/);
  expect((await server.runHere(...words, "--fail-on-hit")).code).toBe(3);

  const { hits, lines, whole } = await server.cli(...words, "--filters", "tag=phishing,summary^http");
  expect([hits.length, lines, whole]).toEqual([2, 12, true]);
  expect(hits[0]).toMatchObject({
    client: "10.1.2.3",
    via: "exact",
    sources: ["Night shift"],
    indicator: { type: "URL" },
  });
  expect((await server.runHere(...words, "--filters", "colour=red")).stderr).toMatch(/colour/);
});

test("a URL is found where a log splits it, and only with its own port and host", async () => {
  const analyst = await server.org();
  for (const text of ["https://share.example/a?id=7", "http://192.0.2.9:8080/bin"])
    await analyst.indicator("urls", { text });
  const zeek = (host, port, path) =>
    `1790000000.1\tC1\t10.1.2.3\t50123\t192.0.2.1\t${port}\t1\tGET\t${host}\t${path}\t-`;
  const lines = [
    zeek("share.example", 80, "/a?id=7"),
    zeek("192.0.2.9", 8080, "/bin"),
    "unknown layout: share.example /a?id=7",
    zeek("192.0.2.9", 80, "/bin"),
    `${zeek("other.example", 80, "/a?id=7")}\tshare.example`,
    'GET /a?id=7 "https://share.example/"',
    "#Fields: c-ip cs-host cs-uri-stem cs-uri-query",
    "10.1.2.3 share.example /a id=7",
  ];
  expect((await hunt(analyst, lines.join("\n"))).hits.map(({ line }) => line)).toEqual([1, 2, 3, 8]);
});

test("what is harmless, excluded or on a warning list is counted and not shown", async () => {
  const analyst = await server.org();
  await analyst.host("fine.example", { verdict: "benign" });
  await analyst.host("ended.example", { active: false });
  await analyst.host("lure.example");
  await analyst.indicator("cidrBlocks", { Block: "8.0.0.0/6" });
  await server.cli("exclusion", "add", "Host", "ours.lure.example");
  const log = "fine.example\nours.lure.example\n10.0.0.1\n9.0.0.1\nended.example\nhttp://lure.example/a lure.example";
  const result = await hunt(analyst, log);
  expect([brief(result), result.suppressed]).toEqual([["4 cidr 8.0.0.0/6", "6 exact lure.example"], 3]);
  expect(brief(await hunt(analyst, log, "--include-inactive"))).toContain("5 exact ended.example");
});

test("the index is brought up to date with only what is new, and holds nothing that is hidden", async () => {
  const analyst = await server.org();
  const reader = await server.user(analyst.owner, "reader", { clearance: "green" });
  const { hunting } = reader.client;
  await analyst.host("first.example");
  const first = await hunting.keys({});
  await analyst.post(`${await analyst.host("secret.example")}/${label("TLP:RED")}`);
  expect(await hunting.keys({}, first)).toBe(first);
  await analyst.host("second.example");
  const second = await hunting.keys({}, first);
  expect([second.wholeBytes, second.keys.length]).toEqual([8, 16]);
  expect((await analyst.client.hunting.keys({}, second)).wholeBytes).toBe(24);
  expect((await hunting.keys({}, { ...second, etag: '"forged"' })).wholeBytes).toBe(16);

  const text = "secret.example\nGET http://second.example/a";
  expect(brief(await hunting.inText(text))).toEqual(["2 host second.example"]);
  await analyst.delete("/v2/indicators/hosts/second.example");
  expect([brief(await hunting.inText(text)), await hunting.confirm(["secret.example"])]).toEqual([[], [[]]]);
});

test("a damaged cache is not trusted", async () => {
  const analyst = await server.org();
  await analyst.host("lure.example");
  await hunt(analyst, "");
  const cache = join(server.data, "hunt-cache");
  for (const name of readdirSync(cache)) appendFileSync(join(cache, name), "xyz");
  await analyst.host("later.example");
  expect((await hunt(analyst, "lure.example later.example")).hitCount).toBe(2);
});

test("threads keep the order and the numbers of the lines, and a hunt that was not whole says so", async () => {
  const analyst = await server.org();
  await analyst.host("lure.example");
  const large = tempFile("large", `${"a line about other.example\n".repeat(49_999)}lure.example\n`.repeat(4));
  const long = tempFile("long", `${"lure.example ".repeat(3)}${"x ".repeat(1_200_000)}lure.example\nlure.example`);
  const cutOff = tempFile("cut.gz", gzipSync("lure.example\n").subarray(0, -4));
  const paths = [large, long, tempPath("missing"), cutOff];
  const { stdout, stderr, code } = await server.runHere("hunt", ...paths, "--owner", analyst.owner, "--json");
  const { hits, whole, problems } = JSON.parse(stdout);
  expect(hits.map(({ line }) => line)).toEqual([50_000, 100_000, 150_000, 200_000, 1, 2, 1]);
  expect([code, whole, problems.length, stderr.split("\n").length]).toEqual([2, false, 3, 4]);

  const unread = await server.runHere("hunt", paths[2], "--owner", analyst.owner);
  expect([unread.code, unread.stdout]).toEqual([2, "The hunt was not whole: 1 file could not be read in full.\n"]);

  const unmounted = tempPath("unmounted");
  mkdirSync(unmounted);
  const empty = await server.runHere("hunt", unmounted, "--owner", analyst.owner);
  expect([empty.code, empty.stdout.includes("No hits")]).toEqual([2, false]);
  expect(empty.stderr).toContain("The folder is empty.");
});

test("a follower prints each hit as it is written, across a rotation", async () => {
  const analyst = await server.org();
  await analyst.host("lure.example");
  const log = tempFile("log", "one.lure.example\n");
  const words = ["hunt", log, "--follow", "--json", "--fail-on-hit", "--owner", analyst.owner, "--data", server.data];
  const child = spawn(process.execPath, [command, ...words]);
  onTestFinished(() => child.kill("SIGKILL"));
  let printed = "";
  child.stdout.on("data", (text) => {
    printed += text;
  });
  await until("the first hit", () => printed.includes("one."));
  renameSync(log, `${log}.1`);
  appendFileSync(`${log}.1`, "two.lure.example\n");
  writeFileSync(log, "three.lure.example\n");
  await until("the last hit", () => printed.includes("three."));
  child.kill("SIGTERM");
  expect((await once(child, "close"))[0]).toBe(3);
  const hits = printed
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(hits.map(({ line, value }) => `${line} ${value}`)).toEqual([
    "1 one.lure.example",
    "2 two.lure.example",
    "1 three.lure.example",
  ]);
});

test("a lookup finds the values in a line of a log", async () => {
  const analyst = await server.org();
  await analyst.host("lure.example");
  await analyst.indicator("urls", { text: "http://share.example/a" });
  const bind = "client @0x7f65 10.1.2.3#3076 (cdn.lure.example): query: cdn.lure.example IN A";
  const lines = [
    bind,
    '{"id.orig_h":"10.1.2.3","host":"share.example","uri":"/a"}',
    "http://other.example/ then lure.example",
    "no value",
  ];
  const lookups = await server.cli("lookup", "--file", tempFile("log", lines.join("\n")), "--owner", analyst.owner);
  expect(lookups.map(({ found }) => found?.map(({ value }) => value))).toEqual([
    ["10.1.2.3", "cdn.lure.example"],
    ["10.1.2.3", "share.example", "share.example/a"],
    ["http://other.example/", "lure.example"],
    undefined,
  ]);
  expect(lookups.map(({ matches }) => matches.map(({ via }) => via))).toEqual([
    ["parentDomain"],
    ["exact"],
    ["exact"],
    [],
  ]);
  expect((await server.runHere("lookup", bind, "--owner", analyst.owner)).stdout).toMatch(
    /^cdn\.lure\.example +lure\.example/m,
  );
});
