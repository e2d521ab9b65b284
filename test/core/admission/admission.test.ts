import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Budget } from "../../../src/core/admission/budget.ts";
import { RequestRates } from "../../../src/core/admission/request-rates.ts";
import { range } from "../../support/helpers.ts";

/** A budget of 100. A demand's name starts with the letter of its caller. */
function budgetOf100() {
  const [budget, granted] = [new Budget(100), []];
  const ask = (name, bytes, more) => budget.request({ caller: name[0], bytes, ...more }, () => granted.push(name));
  return { budget, granted, ask };
}

describe("the budget", () => {
  test("one caller gets half of it, so another is served at once", () => {
    const { granted, ask } = budgetOf100();
    const [first] = ["a1", "a2", "a3", "b1"].map((name) => ask(name, 25));
    expect(granted).toEqual(["a1", "a2", "b1"]);
    first.release();
    expect(granted.at(-1)).toBe("a3");
  });

  test("callers take turns", () => {
    const { granted, ask } = budgetOf100();
    ask("x", 50);
    const portions = new Map(["y", "a1", "a2", "a3", "b1", "b2"].map((name) => [name, ask(name, 50)]));
    for (const _ of range(5)) portions.get(granted.at(-1)).release();
    expect(granted.slice(2)).toEqual(["a1", "b1", "a2", "b2", "a3"]);
  });

  test("small demands do not keep a large one out, and one that leaves the queue lets them in", () => {
    const { granted, ask } = budgetOf100();
    ask("a", 40);
    ask("b", 40);
    const large = ask("c", 1000);
    ask("d", 5);
    expect(granted).toEqual(["a", "b"]);
    large.release();
    expect(granted).toEqual(["a", "b", "d"]);
  });

  test("an urgent demand passes the queue, and has room when all else is taken", () => {
    const { granted, ask } = budgetOf100();
    for (const name of ["a", "b", "c"]) ask(name, 50);
    const [first] = ["p1", "p2"].map((name) => ask(name, 30, { isUrgent: true }));
    expect(granted).toEqual(["a", "b", "p1"]);
    first.release();
    expect(granted).toEqual(["a", "b", "p1", "p2"]);
  });

  test("a portion that shrinks makes room, and work that has begun gets it first", () => {
    const { granted, ask } = budgetOf100();
    const first = ask("a1", 50);
    ask("a2", 40);
    ask("a3", 40, { isResumed: true });
    first.resize(10);
    expect(granted).toEqual(["a1", "a3"]);
  });

  test("in any order of demands it is never overdrawn, all are served, and nothing stays held", () => {
    const demand = fc.record({
      caller: fc.constantFrom("a", "b", "c", "d"),
      bytes: fc.integer({ min: 1, max: 200 }),
      isUrgent: fc.boolean(),
    });
    const holds = (demands) => {
      const [budget, granted] = [new Budget(100), []];
      const portions = demands.map((one, index) => budget.request(one, () => granted.push(index)));
      for (const index of granted) {
        expect(budget.used).toBeLessThanOrEqual(150);
        portions[index].release();
        portions[index].release();
      }
      expect([granted.length, budget.used, budget.waiting()]).toEqual([demands.length, 0, 0]);
    };
    fc.assert(fc.property(fc.array(demand, { maxLength: 30 }), holds), { seed: 7 });
  });
});

test.for([1, 7, 60, 9999])("a key may make %i requests at once, and earns them back over a minute", (limit) => {
  const rates = new RequestRates();
  const allowedAt = (now) => range(limit + 5).filter(() => rates.take(1, limit, now) === 0).length;
  expect(allowedAt(1234.5)).toBe(limit);
  expect(rates.take(1, limit, 1234.5)).toBe(Math.ceil(60 / limit));
  expect(rates.take(2, limit, 1234.5)).toBe(0);
  expect(allowedAt(31_234.5)).toBe(Math.floor(limit / 2));
  expect(allowedAt(1_000_000)).toBe(limit);
});
