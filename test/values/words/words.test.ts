import { expect, test } from "vitest";
import { parseQuery } from "../../../src/values/words/query.ts";
import { snippetOf } from "../../../src/values/words/snippet.ts";
import { placedTermsOf, slicesOf, termsOf } from "../../../src/values/words/terms.ts";

test.for([
  ["Paper-Heron's lure[.]example_1", "paper heron s lure example 1"],
  ["Café CAFE\u0301 Straße Łódź İSTANBUL ırmak Tiếng Việt", "cafe cafe strasse lodz istanbul irmak tieng viet"],
  ["ΟΔΥΣΣΕΎΣ Οδυσσευς Ёлка", "οδυσσευσ οδυσσευσ елка"],
  ["ＡＰＴ２８ ﬁle in\u00advoice", "apt28 file invoice"],
  ["هُجُوم מַתְקֵפָה", "هجوم מתקפה"],
  ["APT28攻击 ﾊﾞｸ バグ", "apt28 攻 击 バ ク バ グ"],
  ["ข้อมูล हमला", "ข้ อ มู ล हमला"],
  ["&|! \"' ¦§¶≡÷ 😀", ""],
])("the terms of %s", ([text, terms]) => {
  expect(termsOf(text).join(" ")).toBe(terms);
  expect(placedTermsOf(text).map(({ term }) => term)).toEqual(termsOf(text));
});

test("slices make up the text, and cut no word", () => {
  const text = "alpha beta gamma ".repeat(50);
  const slices = [...slicesOf(text, 40)].map((slice) => slice.text);
  expect([slices.join(""), slices.flatMap(termsOf)]).toEqual([text, termsOf(text)]);
});

test.for([
  ["portal  Invoice portal", ["portal", "invoice"]],
  ['"invoice portal" “fake bank', ["invoice portal", "fake bank"]],
  ["CVE-2024-3400 NEAR( a AND", ["cve 2024 3400", "near", "a", "and"]],
  ['sandw* x:* "voodoo bea"*', ["sandw*", "x", "voodoo bea*"]],
  ['" &|! *', []],
])("the phrases of %s", ([query, phrases]) => {
  expect(parseQuery(query).map(({ terms, isPrefix }) => terms.join(" ") + (isPrefix ? "*" : ""))).toEqual(phrases);
});

test("a snippet shows where the most words stand together, as they were written", () => {
  const filler = "Nothing of note. ".repeat(400);
  const text = `A portal. ${filler}The fake\n\n INVOICE came from the Pörtal. ${filler}`;
  const { text: shown, highlights } = snippetOf(text, parseQuery("portal invoice"));
  expect(shown).toMatch(/^….*The fake INVOICE came from the Pörtal\..*…$/);
  expect(shown.length).toBeLessThan(230);
  expect(highlights.map((range) => shown.slice(...range))).toEqual(["INVOICE", "Pörtal"]);
});
