import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { lines, MD5, read, SHA256, zip } from "../../support/read.ts";

const fixture = (name) => readFileSync(new URL(`../../fixtures/documents/${name}`, import.meta.url));
const hash = (algorithm, text) => createHash(algorithm).update(text).digest("hex").toUpperCase();
const blocked = ({ entries }) => entries.flatMap(({ draft }) => (draft.verdict ? [] : draft.value.summary));

describe.each([
  ["advisory.html", "html"],
  ["chromium.pdf", "pdf"],
  ["libreoffice.pdf", "pdf"],
  ["libreoffice.docx", "docx"],
])("%s", (name, format) => {
  test("gives each value whole, and nothing from its margins or references", async () => {
    const found = await read(fixture(name));
    expect(found).toMatchObject({ format, rejected: [] });
    expect(blocked(found)).toEqual([
      "parcel-redelivery-desk.example",
      "203.0.113.45",
      "status-check-service.example",
      "https://files.heron-cdn.example/shared/documents/2024/quarterly-statement/attachments/download.php" +
        "?id=8841&token=Zm9vYmFyYmF6cXV4MTIzNDU2Nzg5MGFiY2RlZmdoaWprbG1ub3BxcnN0dXZ3eHl6",
      hash("sha256", "dropper"),
      `${hash("md5", "loader")} : ${hash("sha256", "loader")}`,
      hash("sha256", "stealer"),
      "login.accounts.verification.heron-mail.example",
      "198.51.100.7",
      "http://198.51.100.9/gate/panel/upload/receive_archive.php",
      hash("md5", "one"),
      hash("md5", "two"),
    ]);
  });

  test("keeps its title, date and marking, and what a row says of its value", async () => {
    const { cover, entries, of } = await read(fixture(name));
    const date = Date.UTC(2024, 2, 12);
    expect(cover).toEqual({ title: "Paper Heron returns", date, label: "TLP:AMBER" });
    for (const { draft } of entries) expect(draft).toMatchObject({ lastSeen: date, labels: [{ name: "TLP:AMBER" }] });
    expect(of(hash("md5", "loader")).description).toBe("The loader, which unpacks the second stage in memory");
    expect(of(hash("sha256", "stealer")).description).toBe("Stealer");
  });
});

test.each([
  ["a scanned PDF", fixture("scanned.pdf"), /no text, only pictures.*OCR/],
  ["an encrypted PDF", fixture("encrypted.pdf"), /encrypted with a password/],
  ["a PDF that is cut short", fixture("chromium.pdf").subarray(0, 300), /damaged or cut short/],
  ["a .doc", fixture("old.doc.gz"), /Word's old format \(\.doc\)/],
  [
    "a damaged Word file",
    zip({ "word/document.xml": "<w:document", "[Content_Types].xml": "" }),
    /Word file is damaged/,
  ],
  ["an OpenDocument text", zip({ "content.xml": "<a/>", "META-INF/manifest.xml": "<a/>" }), /OpenDocument/],
])("%s is refused with its cause", (_, content, message) => expect(read(content)).rejects.toThrow(message));

describe("a saved page", () => {
  const page = (body) => read(`<html><body>${body}</body></html>`);

  test("is read as a browser shows it", async () => {
    const { values } = await page(
      '<p>At login&hyphen;bank[.]com, pay&shy;ments-desk[.]com and <b>split</b>-up[.]com<sup>2</sup>.</p><img alt="a > cdn[.]harmless[.]com">',
    );
    expect(values).toEqual(["Host login-bank.com", "Host payments-desk.com", "Host split-up.com"]);
  });

  test("numbers its values by the lines of the file", async () => {
    const { entries } = await page("\n<p>one[.]example</p>\n<pre>\ntwo[.]example\nthree[.]example</pre>");
    expect(entries.map(({ line }) => line)).toEqual([2, 4, 5]);
  });

  test("says a cell that spans rows of each of them, and sees through a table that only lays out", async () => {
    const table = `<table><tr><th>Type<th>Indicator<tr><td rowspan=2>Mutex<td>first_lock<tr><td>second_lock</table>`;
    const { values } = await page(`<table><tr><td>Menu<td><h2>Findings</h2>${table}</table>`);
    expect(values).toEqual(["Mutex first_lock", "Mutex second_lock"]);
  });

  test("takes the strictest marking that it states, and not those that it explains", async () => {
    const filler = "<p>More text.</p>".repeat(30);
    const legend = "<p>Sources may use TLP:RED when the information must not be shared with anyone else at all.</p>";
    const { cover } = await page(`<p>TLP:GREEN</p>${filler}${legend}<p>TLP: AMBER+STRICT</p>`);
    expect(cover.label).toBe("TLP:AMBER+STRICT");
  });
});

describe("a mail", () => {
  const HEADERS = [
    "Received: from relay.vendor-site.com (198.51.100.20)",
    "From: desk@vendor-site.com",
    "To: soc@our-firm.com",
  ];
  const mail = (headers, ...body) => read([...HEADERS, ...headers, "", ...body].join("\r\n"));

  test("is decoded, and gives nothing from its headers", async () => {
    const found = await mail(
      [
        "Subject: [TLP:RED] New lure",
        "Date: Tue, 12 Mar 2024 10:00:00 +0100",
        "Content-Transfer-Encoding: quoted-printable",
      ],
      "It links to hxxps://lure[.]example/login?id=3D1 and then loads stage-two-=",
      "delivery[.]example.",
    );
    expect(found.values).toEqual(["URL https://lure.example/login?id=1", "Host stage-two-delivery.example"]);
    expect(found.cover).toEqual({ title: "[TLP:RED] New lure", date: Date.UTC(2024, 2, 12, 9), label: "TLP:RED" });
  });

  test("does not accuse the people who wrote, forwarded or received it", async () => {
    const { values, notes } = await mail(
      ["Subject: Fwd: block this"],
      "> From: Ann <ann@partner-firm.com>",
      "> Please block bad-host.com and 203.0.113.9 today.",
      "Desk, https://www.vendor-site.com/, help@our-firm.com",
    );
    expect(values).toEqual(["Host bad-host.com", "Address 203.0.113.9"]);
    expect(notes).toContain("help@our-firm.com");
  });

  test("does not block the contact details in a note, unless it accuses them", async () => {
    const found = await mail(
      ["Subject: Note"],
      "The phishing mails came from billing@bad-host.com this week.",
      "We also saw logins from other-host.com on two days.",
      "Ask our partner at www.partner-firm.com if you need more.",
    );
    expect(blocked(found)).toEqual(["billing@bad-host.com", "other-host.com"]);
  });

  test("in a long report, blocks only the plain values that are presented as indicators", async () => {
    const filler = Array(40).fill("The implant has many parts, which the next pages describe one by one.");
    const found = await mail(
      ["Subject: Analysis"],
      ...filler,
      "It first asks for the front page of search-site.com to learn whether it is online.",
      "The implant then talks to its C2 at first-stage.com over a protocol of its own.",
      "Indicators of compromise",
      "second-stage.com",
      "first-stage.com",
      MD5,
      "Strings",
      ...Array(10).fill("%s\\%d"),
      "news-site.com",
    );
    expect(new Set(blocked(found))).toEqual(new Set(["first-stage.com", "second-stage.com", MD5]));
    expect([found.of("search-site.com").verdict, found.of("news-site.com").verdict]).toEqual(["context", "context"]);
  });

  test("may end its lines in CR alone", async () => {
    const { values } = await read([...HEADERS, "", "It used bad[.]example."].join("\r"));
    expect(values).toEqual(["Host bad.example"]);
  });

  test("is not mistaken for a note that begins like one", async () => {
    expect((await read(lines("From: the night shift", `We saw bad[.]example and ${SHA256} today.`))).format).toBe(
      "prose",
    );
  });
});
