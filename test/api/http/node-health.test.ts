import { expect, test } from "vitest";
import { NodeHealth } from "../../../src/api/http/node-health.ts";
import { MINUTE } from "../../../src/values/time.ts";

test.for([
  { outage: undefined, stuckFor: MINUTE, failure: /^undefined$/ },
  { outage: "full", stuckFor: 0, failure: /^undefined$/ },
  { outage: "unreachable", stuckFor: 0, failure: /cannot be reached/ },
  { outage: undefined, stuckFor: 3 * MINUTE, failure: /stopped running jobs/ },
])("the status fails only for what a restart or another node would cure: %o", async ({ outage, stuckFor, failure }) => {
  const health = new NodeHealth({ health: { outage: async () => outage } }, { stuckFor });
  expect(String((await health.report()).failure)).toMatch(failure);
});
