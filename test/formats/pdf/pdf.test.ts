import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Typeface } from "../../../src/formats/pdf/fonts.ts";
import { writePdf } from "../../../src/formats/pdf/write-pdf.ts";
import { collect } from "../../../src/io/bytes.ts";
import { hasTool } from "../../support/run/tools.ts";

const testText = test.skipIf(!hasTool("pdftotext"));

/** The text of each page, as poppler's pdftotext reads it. */
async function pagesOf(document) {
  const input = await collect(writePdf(document));
  return execFileSync("pdftotext", ["-layout", "-", "-"], { input }).toString().split("\f").slice(0, -1);
}

const withBlock = (block, rest = {}) => ({ title: "Title", sections: [{ heading: "Part", blocks: [block] }], ...rest });
const hostTable = (rows) => ({ kind: "table", columns: [{ heading: "Type" }, { heading: "Value", width: 4 }], rows });

const NAMES = {
  Polish: "Zażółć gęślą jaźń",
  Russian: "Операция «Триангуляция»",
  Greek: "Επιχείρηση Οδυσσεύς",
  Chinese: "针对金融机构的攻击，繁體中文攻擊",
  Japanese: "標的型攻撃メールの申し込み",
  Korean: "금융 기관 대상 공격",
  Arabic: "حملة تصيد الاحتيال الإلكتروني",
  Hebrew: "מתקפת סייבר חדשה",
  Thai: "การโจมตีทางไซเบอร์ น้ำที่นี่",
  Hindi: "साइबर हमले की रिपोर्ट",
  Emoji: "Fancy 🐻",
};

testText("names in many scripts have glyphs, and can be copied out as they were written", async () => {
  const [page] = await pagesOf(withBlock({ kind: "fields", rows: Object.entries(NAMES) }, { title: "Удар 攻撃" }));
  for (const name of ["Удар 攻撃", ...Object.values(NAMES)]) expect(page).toContain(name);
  const typeface = new Typeface(400);
  expect([...Object.values(NAMES).join("")].filter((one) => !typeface.fontFor(one.codePointAt(0)))).toEqual([]);
});

testText("a script with no font can still be copied, and a hidden file extension is shown", async () => {
  const [page] = await pagesOf(withBlock({ kind: "paragraph", text: "ሰላም\ninvoice\u202efdp.exe" }));
  expect(page).toContain("ሰላም");
  expect(page).toContain("invoice[U+202E]fdp.exe");
});

testText("a long table has every row once, and its headings and the marking on every page", async () => {
  const hosts = Array.from({ length: 150 }, (_, index) => `host-${index}.bad.example`);
  const pages = await pagesOf(withBlock(hostTable(hosts.map((host) => ["Host", host])), { marking: "TLP:AMBER" }));
  expect(pages.length).toBeGreaterThan(3);
  expect(pages.join().match(/host-\S+/g)).toEqual(hosts);
  for (const [index, page] of pages.entries()) {
    expect(page).toMatch(new RegExp(`TLP:AMBER[^]*Type +Value[^]*Page ${index + 1} +TLP:AMBER`));
  }
});

testText("one value that is longer than a page wraps and loses nothing", async () => {
  const pages = await pagesOf(withBlock(hostTable([["URL", "9".repeat(8000)]])));
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.join().match(/9/g)).toHaveLength(8000);
});

testText("a section with nothing in it has no heading", async () => {
  expect((await pagesOf(withBlock(hostTable([["Host", "a.example"]])))).join()).toContain("Part");
  expect((await pagesOf(withBlock(hostTable([])))).join()).not.toContain("Part");
});

test("rows are read only as fast as pages are taken", async () => {
  let read = 0;
  async function* endless() {
    for (;;) yield ["Host", `host-${read++}.example`];
  }
  for await (const _ of writePdf(withBlock(hostTable(endless())))) if (read > 0) break;
  expect(read).toBeLessThan(100);
});
