import fc from "fast-check";
import { SaxesParser } from "saxes";
import { expect, test } from "vitest";
import { element, leaf, xmlDocument, xmlName } from "../../src/io/xml.ts";

/** What a strict parser reads back from `<a b="value">value</a>`. */
function roundTrip(value) {
  const read = { attribute: "", text: "" };
  const parser = new SaxesParser();
  parser.on("opentag", (tag) => Object.assign(read, { attribute: tag.attributes.b }));
  parser.on("text", (text) => Object.assign(read, { text: read.text + text }));
  parser.write(element("a", { b: value }, value).markup).close();
  return read;
}

test("markup, quotes and line ends come back as the text they were", () => {
  const value = "</a>]]><!-- &amp; \"x\" 'y' \r\n\t日本語 😀";
  expect(roundTrip(value)).toEqual({ attribute: value, text: value });
});

test("characters that XML cannot hold become replacement characters", () => {
  expect(roundTrip("a\u0000\u001b\ufffe\uffff\ud800b").text).toBe(`a${"\ufffd".repeat(5)}b`);
});

test("no text makes a document ill-formed", () => {
  const codeUnit = fc.oneof(fc.nat(0x7f), fc.integer({ min: 0xd7fe, max: 0xffff })).map((n) => String.fromCharCode(n));
  const keepsLength = (value) => roundTrip(value).text.length === value.length;
  fc.assert(fc.property(fc.string({ unit: codeUnit }), keepsLength), { seed: 1, numRuns: 500 });
});

test("unset values are left out, and zero and false are kept", () => {
  const root = element("r", { a: undefined, b: false }, [leaf("n", 0), leaf("m", null)], undefined, leaf("e", ""));
  expect(xmlDocument(root)).toBe('<?xml version="1.0" encoding="UTF-8"?>\n<r b="false"><n>0</n><e/></r>\n');
});

test("a user's text cannot be a name until it is made one", () => {
  expect(() => element("a><b")).toThrow("not an XML name");
  expect(["AS Number", "1st:<x>", ""].map(xmlName)).toEqual(["ASNumber", "_1st__x_", "_"]);
});
