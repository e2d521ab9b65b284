import { deflateSync } from "node:zlib";
import { expect, test } from "vitest";
import { range } from "../../support/helpers.ts";
import { zip } from "../../support/read.ts";
import { isFullRun } from "../../support/run/full-run.ts";
import { sharedServer } from "../../support/server.ts";

const server = await sharedServer();
const MIB = 1024 * 1024;

/** A PDF of one page, which draws the first of these streams. Each may draw the next as /Next. */
function pdfOf(streams: Buffer[]) {
  const resources = (index) => (index < streams.length ? `/Resources <</XObject <</Next ${4 + index} 0 R>>>>` : "");
  const objects = [
    "<</Type /Catalog /Pages 2 0 R>>",
    "<</Type /Pages /Kids [3 0 R] /Count 1>>",
    `<</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R ${resources(1)}>>`,
    ...streams.map((content, index) => {
      const bytes = deflateSync(content, { level: 1 }).toString("latin1");
      const about = `/Subtype /Form /BBox [0 0 1 1] ${resources(index + 1)} /Filter /FlateDecode /Length ${bytes.length}`;
      return `<<${about}>>\nstream\n${bytes}\nendstream`;
    }),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF\n`, "latin1");
}

test.runIf(isFullRun)(
  "a document that needs too much memory fails by itself, and the files around it are imported",
  async () => {
    const analyst = await server.org();
    await server.set("maxReadingBytes", 200 * MIB);
    const files = {
      "a.txt": "a.example\n",
      "large.pdf": pdfOf([Buffer.alloc(250 * MIB, " ")]),
      "b.txt": "b.example\n",
    };
    const job = await analyst.client.intake.import(zip(files));

    expect(job.files.map(({ status }) => status)).toEqual(["read", "failed", "read"]);
    expect(job.files[1].reason).toMatch(/more memory than the limit of 200 MiB/);
    expect(await analyst.summaries("/v2/indicators")).toEqual(["a.example", "b.example"]);
  },
);

test("files that fit in memory only one at a time are all imported, each value once", async () => {
  await server.set("maxReadingBytes", 200 * MIB);
  const analysts = [await server.org(), await server.org()];
  const event = `{"Event":{"info":"x","Attribute":[{"type":"domain","value":"b.example","extra":[${"{},".repeat(350_000)}{}]}]}}`;
  const upload = zip({ "a.txt": "a.example\n", "b.json": event });
  for (const job of await Promise.all(analysts.map(({ client }) => client.intake.import(upload)))) {
    expect(job.files.map(({ status, reason }) => reason ?? status)).toEqual(["read", "read"]);
  }
  for (const analyst of analysts) expect(await analyst.summaries("/v2/indicators")).toEqual(["a.example", "b.example"]);
});

test.runIf(isFullRun)("a list that outgrows the memory of the spool is written whole", async () => {
  const analyst = await server.org();
  const rows = range(3000).map((index) => `h${index}.example,${index} ${"long ".repeat(400)}`);
  const job = await analyst.client.intake.import(["indicator,description", ...rows].join("\n"));
  expect(job.created).toBe(3000);
  expect((await analyst.get("/v2/indicators/hosts/h2999.example")).host.description).toMatch(/^2999 long/);
});

test("a document that would never end fails with its cause, and the next import runs", async () => {
  const { intake } = (await server.org()).client;
  await server.set("maxReadingBytes", 2000 * MIB);
  await server.set("maxReadingSeconds", 2);
  const endless = pdfOf([
    ...range(40).map(() => Buffer.from("/Next Do /Next Do")),
    Buffer.from("BT /F 1 Tf (a) Tj ET"),
  ]);
  expect((await intake.import(endless)).failure).toMatch(/longer than the limit of 2 seconds/);
  expect((await intake.import("a.example\n")).created).toBe(1);
});
