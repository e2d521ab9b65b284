import { expect, test } from "vitest";
import { blocksOf } from "../../../src/formats/documents/pdf/layout.ts";
import { splitMargins } from "../../../src/formats/documents/pdf/margins.ts";
import { mendBrokenValues } from "../../../src/formats/documents/pdf/mend.ts";
import { runsOf } from "../../../src/formats/documents/pdf/runs.ts";
import { MD5, OTHER_MD5, SHA1, SHA256 } from "../../support/read.ts";

const [LETTER, COLUMNS, MARGIN] = [6, 40, 30];
const WIDTH = 2 * MARGIN + COLUMNS * LETTER;

/** Sets each page's lines in a typewriter's letters, forty to a full line. */
function layOut(...pages: string[][]) {
  const laidOut = pages.map((lines, page) => {
    const pieces = lines.map((str, at) => ({
      str,
      x: MARGIN,
      y: 200 + 12 * at,
      width: str.length * LETTER,
      fontSize: 10,
    }));
    const footer = { str: `www.vendor-site.com, page ${page + 1}`, x: MARGIN, y: 760, width: 150, fontSize: 10 };
    return { width: WIDTH, height: 800, runs: runsOf(pages.length > 1 ? [...pieces, footer] : pieces, page + 1) };
  });
  const { body } = splitMargins(laidOut);
  const { doubtfulWords } = mendBrokenValues(body, () => WIDTH);
  return { words: blocksOf(body).flatMap(({ text }) => text.split(" ")), doubtfulWords };
}

const LINK = "hxxp://bad[.]example/some/long/path/abcd";

test.each([
  ["at a hyphen", ["Each of the victims was sent to update-", "check[.]net first."], "update-check[.]net"],
  ["inside a mark", ["Each of the victims was sent to update[.", "]net first."], "update[.]net"],
  ["before a mark", ["Each of the victims was sent to a update", "[.]net first."], "update[.]net"],
  ["after a dot", ["Each victim was sent to www.update-site.", "com first."], "www.update-site.com"],
  [
    "in the middle of a name",
    ["login.accounts.verification.secure.a.exa", "mple"],
    "login.accounts.verification.secure.a.example",
  ],
  ["after a slash", ["They were sent to hxxp://bad[.]example/", "gate.php first."], "hxxp://bad[.]example/gate.php"],
  ["over three lines", [LINK, "x1".repeat(20), "end.php"], `${LINK}${"x1".repeat(20)}end.php`],
  ["after as many digits as a SHA-1 has", [SHA256.slice(0, 40), SHA256.slice(40)], SHA256],
  ["in halves, below its algorithm", ["SHA-256", SHA256.slice(0, 32), SHA256.slice(32)], SHA256],
])("a value that is broken %s is joined", (_, lines, value) => {
  const { words, doubtfulWords } = layOut(lines);
  expect(words).toContain(value);
  expect(doubtfulWords).toEqual([]);
});

test("a value is joined across pages, past their footer", () => {
  expect(layOut([SHA256.slice(0, 40)], [SHA256.slice(40)]).words).toEqual([SHA256]);
});

test.each([
  ["two MD5 hashes", [MD5, OTHER_MD5]],
  ["an MD5 and a SHA-1", [MD5, SHA1]],
  ["an MD5 and a date", [MD5, "20240312"]],
  ["hosts", ["a-rather-long-name.example", "short.example"]],
  ["a heading and a host", ["Domains", "bad[.]example"]],
  ["addresses", ["203.0.113.1", "5.5.5.5"]],
  ["a link to a file and the next line", ["hxxp://bad[.]example/some/long/feeds.php", "IP address"]],
  ["links", [LINK, "hxxp://other[.]example/"]],
  ["a sentence's end and the next", ["Every victim was sent to bad-site[.]com.", "It was new."]],
  ["a link and the rest of its sentence", ["They were sent to hxxp://bad[.]example/", "and then away."]],
])("%s stay apart", (_, lines) => {
  expect(layOut(lines)).toEqual({ words: lines.flatMap((line) => line.split(" ")), doubtfulWords: [] });
});

test("a link that may go on with a plain word is doubtful", () => {
  const { doubtfulWords } = layOut(["It is kept at hxxps://drive[.]site.com/", "shared among the victims."]);
  expect(doubtfulWords).toContain("hxxps://drive[.]site.com/");
});

test("a footnote's raised number is not part of the value before it", () => {
  const pieces = [
    { str: "203.0.113.4", x: 0, y: 100, width: 66, fontSize: 10 },
    { str: "1", x: 66, y: 96, width: 4, fontSize: 7 },
  ];
  expect(runsOf(pieces, 1).map(({ text }) => text)).toEqual(["203.0.113.4 1"]);
});
