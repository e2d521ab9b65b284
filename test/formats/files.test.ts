import { gzipSync } from "node:zlib";
import { packTar } from "modern-tar";
import { expect, test } from "vitest";
import { readFiles } from "../../src/formats/files.ts";
import { bufferSource } from "../../src/io/bytes.ts";
import { TypeCatalog } from "../../src/values/indicators/type-catalog.ts";
import { lines, MD5, zip } from "../support/read.ts";

/** What became of each file: its values with their labels, or why it gave none. */
async function walk(content, { after, ...options } = {}) {
  const results = {};
  let name = "";
  const upload = { name: "upload", source: bufferSource(Buffer.from(content)) };
  for await (const event of readFiles(upload, { types: new TypeCatalog(), maxBytes: 30_000_000, ...options }, after)) {
    if (event.kind === "begun") name = event.name;
    if (event.reason) results[name] = `${event.kind}: ${event.reason}`;
    if (event.kind !== "batch") continue;
    const words = ({ draft }) => [draft.value.summary, ...(draft.labels ?? []).map((label) => label.name)].join(" ");
    results[name] = [...(results[name] ?? []), ...event.batch.entries.map(words)];
  }
  return results;
}

const tar = async (files) =>
  Buffer.from(
    await packTar(Object.entries(files).map(([name, body]) => ({ header: { name, size: body.length }, body }))),
  );

const mail = (subject, body, attachments = {}) =>
  [
    ...["From: desk@vendor-site.com", "To: soc@our-firm.com", `Subject: ${subject}`],
    ...[`Content-Type: multipart/mixed; boundary="${subject}"`, "", `--${subject}`, "", body],
    ...Object.entries(attachments).flatMap(([name, content]) => [
      `--${subject}`,
      `Content-Type: ${name.endsWith(".eml") ? "message/rfc822" : "application/octet-stream"}; name="${name}"`,
      ...["Content-Transfer-Encoding: base64", "", Buffer.from(content).toString("base64")],
    ]),
    `--${subject}--\n`,
  ].join("\n");

test.each([
  ["zip", async (files) => zip(files)],
  ["tar.gz", async (files) => gzipSync(await tar(files))],
])("in a %s, each file is read in its own format, and a bad one costs no other", async (_, pack) => {
  const files = {
    "a.txt": "a.example\n",
    "cut.json": '[{"domain": "cut.example"}, {"dom',
    "more/b.csv.gz": gzipSync("indicator,tlp\nb.example,RED\n"),
    "inner.zip": zip({ "c.txt": "c.example\n", "d.txt": "d.example\n" }),
  };
  expect(await walk(await pack(files))).toEqual({
    "a.txt": ["a.example"],
    "cut.json": expect.stringMatching(/^failed: .*JSON/),
    "more/b.csv.gz": ["b.example TLP:RED"],
    "inner.zip/c.txt": ["c.example"],
    "inner.zip/d.txt": ["d.example"],
  });
});

test("a file of a tar that is too large to hold is read all the same", async () => {
  const large = `first.example\n${`# ${"x".repeat(100_000)}\n`.repeat(170)}last.example\n`;
  expect(await walk(await tar({ "large.txt": large, "next.txt": "next.example\n" }))).toEqual({
    "large.txt": ["first.example", "last.example"],
    "next.txt": ["next.example"],
  });
});

test("what only comes along in an archive gives nothing", async () => {
  const event = "00000000-0000-4000-8000-000000000001";
  const skipped = expect.stringMatching(/^skipped/);
  const results = await walk(
    zip({
      LICENSE: "See http://www.licence-site.org/licenses/ for the terms.",
      "README.md": lines(
        "Our lists are also at https://www.vendor-site.com/lists and elsewhere.",
        "They cover bad[.]example too.",
      ),
      "tools/update.py": "fetch('https://api.vendor-site.com/')",
      "feed/hashes.csv": `${MD5},${event}\n`,
      "feed/manifest.json": JSON.stringify({ [event]: { info: "x" } }),
      "samples/hashes.csv": `md5\n${MD5}\n`,
    }),
  );
  expect(Object.values(results)).toEqual([skipped, ["bad.example"], skipped, skipped, skipped, [MD5]]);
});

test("a mail's attachments are files of their own, under the mail's marking", async () => {
  const inner = mail("Inner", "It also used c[.]example.");
  expect(
    await walk(mail("TLP:AMBER", "It used a[.]example.", { "list.txt": "b.example\n", "sent.eml": inner })),
  ).toEqual({
    upload: ["a.example TLP:AMBER"],
    "upload/list.txt": ["b.example TLP:AMBER"],
    "upload/sent.eml": ["c.example TLP:AMBER"],
  });
});

test("a mailbox is its mails", async () => {
  const mailbox = ["a", "b"].map(
    (name) => `From desk Tue Mar 12 10:00:00 2024\n${mail("News", `It used ${name}[.]example.`)}\n`,
  );
  expect(await walk(mailbox.join(""))).toEqual({ "mail 1": ["a.example"], "mail 2": ["b.example"] });
});

test("a walk can be taken up after any file", async () => {
  const letter = mail("News", "It used b[.]example.", { "c.txt": "c.example\n", "d.txt": "d.example\n" });
  const archive = zip({ "a.txt": "a.example\n", "b.eml": letter, "e.txt": "e.example\n" });
  const valuesAfter = async (after) => Object.values(await walk(archive, { after })).flat();
  expect(await valuesAfter([1, 0])).toEqual(["d.example", "e.example"]);
  expect(await valuesAfter([1])).toEqual(["e.example"]);
});

test("an archive that is cut short, or too large once unpacked, is refused whole", async () => {
  const whole = await tar({ "a.txt": "a.example\n", "b.txt": "b.example\n".repeat(200) });
  await expect(walk(whole.subarray(0, 2000))).rejects.toThrow(/not a whole, valid tar/);
  const packed = gzipSync("# nothing\n".repeat(1000));
  const archive = zip({ "a.gz": packed, "b.gz": packed, "c.gz": packed });
  await expect(walk(archive, { maxBytes: 25_000 })).rejects.toThrow(
    "unpacked archive is larger than the limit of 25000",
  );
});

test("archives inside archives end at a depth", async () => {
  const nested = (depth) => (depth === 0 ? "a.example\n" : zip({ inner: nested(depth - 1), ".hidden": "" }));
  expect(Object.values(await walk(nested(6))).join()).toMatch(/inside more than the limit of 4 archives/);
});
