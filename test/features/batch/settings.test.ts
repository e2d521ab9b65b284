import { expect, test } from "vitest";
import { leniencyOfBatch } from "../../../src/features/batch/settings.ts";
import { LENIENT, STRICT } from "../../../src/values/leniency.ts";

test("a job that the first release queued is as lenient as its dialect was", () => {
  expect(leniencyOfBatch({ settings: {}, dialect: "TC" })).toEqual(LENIENT);
  expect(leniencyOfBatch({ settings: {}, dialect: "SVC" })).toEqual(STRICT);
  expect(leniencyOfBatch({ settings: {}, leniency: LENIENT })).toEqual(LENIENT);
});
