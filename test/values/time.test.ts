import fc from "fast-check";
import { expect, test } from "vitest";
import { formatSeconds } from "../../src/values/time.ts";

test("a time in whole seconds is written as toISOString writes it", () => {
  const range = { min: new Date("0001-01-01T00:00:00Z"), max: new Date("9999-12-31T23:59:59Z"), noInvalidDate: true };
  const agrees = (date) => {
    expect(formatSeconds(date.getTime())).toBe(date.toISOString().replace(/\.\d+Z$/, "Z"));
  };
  fc.assert(fc.property(fc.date(range), agrees), { seed: 1, numRuns: 1000 });
});
