import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { pluck, range } from "../../support/helpers.ts";
import { serveFeed } from "../../support/peers/feed.ts";
import { lines, MD5, OTHER_MD5, OTHER_SHA1, SHA1, SHA256, zip } from "../../support/read.ts";
import { sharedServer, tempFile, tempPath } from "../../support/server.ts";

const server = await sharedServer();
const PDF = "test/fixtures/documents/libreoffice.pdf";
const CUT_SHORT = `[${range(3000).map((index) => `{"domain": "cut-${index}.example", "note": "${"x".repeat(100)}"}`)}, {"dom`;

function folderOf(files) {
  const folder = tempPath("lists");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

test("files and folders are one import with one undo, in which a bad file leaves nothing", async () => {
  const analyst = await server.org();
  const folder = folderOf({
    "a.txt": lines("a.example", "b.example", "300.0.0.1"),
    "old/cut.json": CUT_SHORT,
    ".git/config": "hidden.example\n",
  });
  const job = await server.cli("import", folder, tempFile("c.txt", "c.example\n"), "--owner", analyst.owner);

  expect(job).toMatchObject({
    ...{ created: 3, fileCount: 3, failedFileCount: 1 },
    rejected: [{ line: 3, reason: expect.stringMatching(/^In .*a\.txt: /) }],
    files: [
      { status: "read", format: "list", indicators: 2, rejectedCount: 1 },
      { status: "failed", name: expect.stringMatching(/\/old\/cut\.json$/), reason: expect.stringMatching(/JSON/) },
      { status: "read", indicators: 1 },
    ],
  });
  expect(await analyst.summaries("/v2/indicators")).toEqual(["a.example", "b.example", "c.example"]);
  expect((await server.run("imports", String(job.id), "--owner", analyst.owner)).stdout).toMatch(
    /1 of the 3 files could not/,
  );
  await analyst.client.intake.undo(job.id);
  expect(await analyst.count()).toBe(0);
});

test("a feed whose archive has a bad file changes nothing", async () => {
  await server.set("feedsAllowPrivate", true);
  const [analyst, feed] = [await server.org(), await serveFeed(zip({ "a.txt": "a.example\n", "b.json": '[{"dom' }))];
  await analyst.post("/v2/feeds", { name: "Vendor", url: feed.url });
  expect((await analyst.client.intake.runFeed("Vendor")).failure).toMatch(/^In b\.json: .*Nothing was changed/);
  expect(await analyst.count()).toBe(0);
});

test("a kept report has the original, its title, date and marking, and all that it gave, until it is undone", async () => {
  const analyst = await server.org();
  const job = await server.cli("import", PDF, "--owner", analyst.owner, "--report");
  const path = `/v2/groups/reports/${job.reportId}`;

  expect(job.document).toEqual({ title: "Paper Heron returns", date: "2024-03-12T00:00:00Z", label: "TLP:AMBER" });
  expect((await analyst.get(path)).report).toMatchObject({
    ...{ name: "Paper Heron returns", publishDate: "2024-03-12T00:00:00Z" },
    ...{ fileName: "libreoffice.pdf", status: "Success" },
  });
  expect(pluck((await analyst.get(`${path}/securityLabels`)).securityLabel, "name")).toEqual(["TLP:AMBER"]);
  expect((await analyst.call("GET", `${path}/download`)).bytes.equals(readFileSync(PDF))).toBe(true);
  expect(await analyst.count(`${path}/indicators`)).toBe(12);

  await analyst.client.intake.undo(job.id);
  expect([await analyst.count(), await analyst.count("/v2/groups")]).toEqual([0, 0]);
});

test("a kept report is as restricted as anything in it, even a row that was not imported", async () => {
  const analyst = await server.org();
  const partner = await server.user(analyst.owner, "reader", { clearance: "amber" });
  const keep = (content, options) => analyst.client.intake.import(content, { reportName: "Breach", ...options });
  const table = (row) => lines("indicator,tlp", "open.example,GREEN", "also-open.example,GREEN", row);

  await keep(table("secret.example,RED"));
  await keep(table("secret.example,RED"), { leaveOut: ["secret.example"] });
  await keep(table("300.0.0.1,RED"));
  await keep(zip({ "a.txt": "open.example\n", "unknown.json": '[{"dom' }));
  expect([await analyst.count("/v2/groups"), await partner.count("/v2/groups")]).toEqual([4, 0]);
  await keep(table("shared.example,AMBER"));
  expect(await partner.count("/v2/groups")).toBe(1);
});

test("a preview shows markings and verdicts, and values can be left out of it and of the import", async () => {
  const analyst = await server.org();
  const event = (attributes) => JSON.stringify({ Event: { info: "Lure", distribution: "3", Attribute: attributes } });
  const content = event([
    { type: "domain", value: "bad.example", to_ids: true, Tag: [{ name: "tlp:red" }] },
    { type: "domain", value: "victim.example", to_ids: false },
    { type: "domain", value: "ours.example", to_ids: true },
    { type: "md5", value: MD5, to_ids: true },
  ]);
  const flags = [
    "--owner",
    analyst.owner,
    ...["OURS[.]example", MD5.toLowerCase(), "typo.example"].flatMap((value) => ["--leave-out", value]),
  ];

  const preview = await server.cli("import", tempFile("event.json", content), "--dry-run", ...flags);
  expect(preview).toMatchObject({
    markings: { "TLP:RED": 1 },
    verdicts: { malicious: 1, context: 1 },
    sample: [{ verdict: "malicious", labels: ["TLP:RED"] }, { verdict: "context" }],
  });
  const { notes } = await server.cli("import", tempFile("event.json", content), ...flags);
  expect(await analyst.summaries("/v2/indicators")).toEqual(["bad.example", "victim.example"]);
  expect(notes).toContainEqual({
    text: expect.stringMatching(/are not in the upload/),
    count: 1,
    examples: ["typo.example"],
  });
});

test("a preview names the Files that would be joined, of those that its sender may see", async () => {
  const analyst = await server.org();
  const { intake } = analyst.client;
  await intake.import(lines(MD5, SHA256, OTHER_MD5));
  await intake.import(OTHER_SHA1, { label: "TLP:RED" });
  const content = lines("md5,sha1,sha256", `${MD5},${SHA1},`, `,${SHA1},${SHA256}`, `${OTHER_MD5},${OTHER_SHA1},`);
  const joinsFor = async ({ client }) => (await client.intake.import(content, { dryRun: true })).joins;

  const chained = { summary: `${MD5} : ${SHA1} : ${SHA256}`, stored: [MD5, SHA256] };
  expect(await joinsFor(await server.user(analyst.owner, "editor", { clearance: "green" }))).toEqual([chained]);
  const joins = await joinsFor(analyst);
  expect(joins).toEqual([chained, { summary: `${OTHER_MD5} : ${OTHER_SHA1}`, stored: [OTHER_MD5, OTHER_SHA1] }]);
  await intake.import(content);
  expect(await analyst.summaries("/v2/indicators")).toEqual(pluck(joins, "summary"));
});
