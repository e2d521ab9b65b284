import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { apiRoutes } from "../../../src/api/threatconnect/route-table.ts";

test("every released route that writes keeps the action that the audit trail stores for it", () => {
  const released = readFileSync(new URL("released-actions.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  const current = new Set(apiRoutes.map(({ method, path, action }) => `${method} ${path} ${action}`));
  expect(released.filter((line) => !current.has(line))).toEqual([]);
});
