// Each limit at its default, against a server with a small heap: one that reads too much dies.

import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createGzip, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { filters, range, record } from "../../support/helpers.ts";
import { startFeedHost } from "../../support/peers/feed-host.ts";
import { TaxiiClient } from "../../support/peers/taxii.ts";
import { isFullRun } from "../../support/run/full-run.ts";
import { newServer } from "../../support/server.ts";

const MB = 1024 * 1024;
const server = await (await newServer({ NODE_OPTIONS: "--max-old-space-size=192" })).start();
const team = await server.org();

const megabytes = (count, fill = " ") => Readable.from(Array(count).fill(Buffer.alloc(MB, fill)));
const nested = (depth) => Buffer.from(`{"name":"n","x":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`);
const bomb = Buffer.concat(Array(65).fill(await buffer(megabytes(8, "\n").pipe(createGzip()))));

async function declaring(length, path) {
  const answer = await team.call("POST", path, Readable.from(["a"]), { "content-length": length });
  return [answer.status, answer.body.message];
}

test("a JSON body: 10 MB, 32 deep, and 500,000 values", async () => {
  const post = ["POST", "/v2/groups/threats"];
  expect(await team.refused(413, ...post, megabytes(11))).toContain(`${10 * MB} bytes`);
  expect(await team.refused(413, ...post, nested(33))).toContain("32");
  expect(await team.refused(413, ...post, nested(1_000_000))).toContain("32");
  await team.ok(...post, nested(32));
  await team.ok(...post, { name: "wide", ignored: Array(400_000).fill(0) });
  expect(await team.refused(413, ...post, { name: "wider", ignored: Array(600_000).fill(0) })).toContain("500000");
});

test("an XML body: 10 MB, 32 deep, and no DTD", async () => {
  const taxii = await TaxiiClient.add(server, team.owner);
  const problem = async (answer) => (await answer).xml.one("Message").text;
  const poll = (children) => taxii.ask("poll", "Poll_Request", { children });
  expect(await problem(poll(" ".repeat(11 * MB)))).toContain(`${10 * MB} bytes`);
  expect(await problem(poll("<a>".repeat(1_000_000)))).toContain("32");
  expect(await problem(poll("<a/>".repeat(2_000_000)))).toMatch(/elements/);
  expect(await problem(taxii.post("poll", '<!DOCTYPE a [<!ENTITY b "bbbb"><!ENTITY c "&b;&b;">]><a>&c;</a>'))).toMatch(
    /DTD|DOCTYPE/,
  );
});

test("a batch file: 2,000,000 bytes as sent, 128 MB inflated, 25,000 indicators", async () => {
  const upload = async (file) =>
    team.refused(400, "POST", `/v2/batch/${(await team.post("/v2/batch", {})).batchId}`, file);
  expect(await upload(Buffer.alloc(2_000_001, " "))).toContain("2000000");
  expect(await upload(bomb)).toContain(`${128 * MB}`);
  expect(await upload(gzipSync(JSON.stringify(range(25_001).map((index) => record(`over-${index}.example`)))))).toMatch(
    /25,?000/,
  );
  expect(await team.count()).toBe(0);
});

test.runIf(isFullRun)("a document, an imported file or a feed: 512 MB, and streamed below that", async () => {
  const { id } = (await team.post("/v2/groups/documents", { name: "Disk", fileName: "disk.img" })).document;
  const path = `/v2/groups/documents/${id}`;
  for (const target of [`${path}/upload`, "/v2/imports"]) {
    expect(await declaring(512 * MB + 1, target)).toEqual([413, expect.stringContaining(`${512 * MB} bytes`)]);
  }
  await team.post(`${path}/upload`, megabytes(200, "a"));
  let size = 0;
  for await (const { length } of await team.client.send("GET", `${path}/download`)) size += length;
  expect(size).toBe(200 * MB);

  // The same rule at a smaller size, for what is counted as it arrives or is inflated.
  await server.set("maxUploadBytes", MB);
  await server.set("feedsAllowPrivate", true);
  expect(await team.refused(413, "PUT", `${path}/upload`, megabytes(2))).toContain(`${MB} bytes`);
  expect((await team.client.intake.import(bomb)).failure).toContain(`${MB} bytes`);
  await team.post("/v2/feeds", {
    name: "big",
    url: (await startFeedHost()).serve("big", "bad.example\n".repeat(MB / 8)),
  });
  expect((await team.client.intake.runFeed("big")).failure).toContain(`${MB} bytes`);
});

test("an indicator's value: 8,192 characters, which also fit a path", async () => {
  const text = "http://bad.example/".padEnd(8192, "語");
  await team.get(await team.indicator("mutexes", { Mutex: text }));
  expect(await team.refused(400, "POST", "/v2/indicators/urls", { text: `${text}a` })).toContain("8192");
  expect(await team.refused(400, "GET", `/v2/tags/${"a".repeat(140_000)}`)).toContain("131072");
});

test("a lookup: 10,000 values; a filter: 100 expressions", async () => {
  const values = range(10_000).map((index) => `https://a.b.host-${index}.example/x`);
  expect((await team.post("/v2/lookup", { values })).lookup).toHaveLength(10_000);
  expect(await team.refused(400, "POST", "/v2/lookup", { values: [...values, "a"] })).toContain("10000");
  const filtered = (count) =>
    `/v2/indicators?${filters(
      range(count)
        .map(() => "rating>1")
        .join(),
    )}`;
  await team.get(filtered(100));
  expect(await team.refused(400, "GET", filtered(101))).toContain("100");
});

test.runIf(process.platform === "linux")("buffers, which the heap's cap does not count, stayed small too", () => {
  const peak = Number(/VmHWM:\s+(\d+) kB/.exec(readFileSync(`/proc/${server.process.pid}/status`, "utf8"))[1]) * 1024;
  expect(peak).toBeLessThan(640 * MB);
});
