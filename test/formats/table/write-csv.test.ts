import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { csvLine } from "../../../src/formats/table/write-csv.ts";

test("text that a spreadsheet would run gets an apostrophe, and a number does not", () => {
  expect(csvLine(["=1+2", "'=x", "'plain", -5, null, 'a,"b"', "a;=1"])).toBe(
    `'=1+2,''=x,'plain,-5,,"a,""b""","a;=1"\n`,
  );
});

test("any cells come back from a CSV parser, with none that starts a formula", () => {
  const cell = fc.string({ unit: fc.constantFrom(..."=+-@'\",;\t\r\n a") });
  fc.assert(
    fc.property(fc.array(cell, { minLength: 2 }), (cells) => {
      const [parsed] = parse(csvLine(cells), { record_delimiter: "\n" });
      expect(parsed.filter((text) => /^[=+\-@\t\r]/.test(text))).toEqual([]);
      expect(parsed.map((text) => text.replace(/^'(?='*[=+\-@\t\r])/, ""))).toEqual(cells);
    }),
    { seed: 1 },
  );
});
