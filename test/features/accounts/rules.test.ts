import { expect, test } from "vitest";
import { judgeCode, newRecoveryCodes, stepOf } from "../../../src/features/accounts/sign-in/codes.ts";
import { accessFor, groupsIn, narrowed } from "../../../src/features/accounts/single-sign-on/mapping.ts";

// The secret and a code of RFC 6238's test vectors, cut to six digits.
const [SECRET, CODE, NOW] = ["GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ", "005924", 1_234_567_890_000];
const unused = { last_step: 0, failures: 0, next_try_at: 0, recovery_codes: "[]" };

test("a code holds in its own half-minute and in the two beside it", () => {
  const holds = (steps) => stepOf(SECRET, "005 924", NOW + steps * 30_000) !== undefined;
  expect([-2, -1, 0, 1, 2].map(holds)).toEqual([false, true, true, true, false]);
  for (const typed of ["", "5924", "0059240", "００５９２４"]) expect(stepOf(SECRET, typed, NOW)).toBeUndefined();
});

test("the pause after wrong codes grows to an hour, and only a recovery code passes it", () => {
  const { codes, stored } = newRecoveryCodes();
  let [state, now] = [{ ...unused, recovery_codes: stored }, NOW - 4 * 3600_000];
  const pauses = [];
  while (pauses.length < 13) {
    now = Math.max(now, state.next_try_at);
    [, state] = judgeCode(SECRET, state, "wrong", now);
    pauses.push((state.next_try_at - now) / 1000);
  }
  expect(pauses).toEqual([0, 0, 0, 0, 30, 60, 120, 240, 480, 960, 1920, 3600, 3600]);
  const paused = { ...state, next_try_at: NOW + 1 };
  expect(judgeCode(SECRET, paused, CODE, NOW)).toEqual(["wait", paused]);
  const [verdict, after] = judgeCode(SECRET, paused, codes[3].toUpperCase(), NOW);
  expect([verdict, judgeCode(SECRET, after, CODE, NOW)[0]]).toEqual(["recovery code", "code"]);
});

const [blue, red] = [1, 2].map((id) => ({ id, type: "Organization" }));
const circle = { id: 3, type: "Community" };
const mappings = [
  { group: "soc", owner: blue, role: "editor", clearance: 1 },
  { group: "cleared", owner: blue, role: "reader", clearance: 4 },
  { group: "red team", owner: red, role: "admin", clearance: 2 },
  { group: "sharing", owner: circle, role: "reader", clearance: 2 },
  { group: "operators", role: "reader", clearance: 0 },
];

test("groups add up, and give nothing without an organization", () => {
  expect(accessFor(mappings, ["cleared", "soc", "operators"])).toEqual({
    organization: blue,
    instanceAdmin: true,
    memberships: new Map([[1, { role: "editor", clearance: 4 }]]),
  });
  for (const groups of [[], ["SOC"], ["sharing", "operators"]]) expect(accessFor(mappings, groups)).toBeUndefined();
  expect(accessFor(mappings, ["red team", "soc"]).organization).toBe(blue);
  expect(accessFor(mappings, ["red team", "soc"], red).organization).toBe(red);
});

test("changed mappings take away at once, and give only at the next sign-in", () => {
  const after = narrowed(accessFor(mappings, ["soc", "sharing"]), accessFor(mappings, ["cleared", "operators"]));
  expect(after).toEqual({
    organization: blue,
    instanceAdmin: false,
    memberships: new Map([[1, { role: "reader", clearance: 1 }]]),
  });
});

test.for([
  [{ groups: ["a", 7, "b"] }, "groups", ["a", "b"]],
  [{ groups: "a" }, "groups", ["a"]],
  [{ realm_access: { roles: ["a"] } }, "realm_access.roles", ["a"]],
  [{ "https://id.example/groups": ["a"] }, "https://id.example/groups", ["a"]],
  [{}, "constructor.name", undefined],
])("the groups of %j under %s", ([claims, name, groups]) => {
  expect(groupsIn(claims, name)).toEqual(groups);
});
