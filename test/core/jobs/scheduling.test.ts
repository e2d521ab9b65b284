import { expect, test } from "vitest";
import { crashesOf, mostAtOnePlace } from "../../../src/core/jobs/setbacks.ts";
import { hasPlace } from "../../../src/core/jobs/tracks.ts";
import { Turns } from "../../../src/core/jobs/turns.ts";
import { isDue } from "../../../src/core/storage/clock.ts";
import { HOUR, SECOND } from "../../../src/values/time.ts";
import { range, sleep } from "../../support/helpers.ts";

/** Runs jobs, each `[name, owner, chunks]`, and gives their names in the order in which their chunks began. */
async function orderOf(...jobs) {
  const [turns, order] = [new Turns(), []];
  await Promise.all(
    jobs.map(async (job) => {
      const [name, owner, chunks] = job;
      for (const _ of range(chunks)) await turns.take(job, owner, () => sleep(0, order.push(name)));
    }),
  );
  return order.join("");
}

test("the jobs of one owner alternate, chunk by chunk", async () => {
  expect(await orderOf(["L", 1, 5], ["s", 1, 2])).toBe("LsLsLLL");
});

test("an owner gets no more turns for having more jobs", async () => {
  const crowd = (name, owner) => range(6).map(() => [name, owner, 2]);
  const order = await orderOf(...crowd("a", 1), ...crowd("b", 2), ["c", 3, 3]);
  expect([...order.slice(0, 9)].sort().join("")).toBe("aaabbbccc");
});

test("a chunk that fails gives its turn back", async () => {
  const turns = new Turns();
  await expect(turns.take({}, 1, () => Promise.reject(new Error("broken")))).rejects.toThrow("broken");
  expect(await turns.take({}, 1, async () => "next")).toBe("next");
});

test("owners that take all the places they can leave some for the next, and all on other tracks", () => {
  const underWay = [];
  const placesTakenBy = (owner_id, track) => {
    const [job, before] = [{ owner_id, track }, underWay.length];
    while (hasPlace(job, underWay)) underWay.push(job);
    return underWay.length - before;
  };
  expect([1, 2, 3, 4, 5].map((owner) => placesTakenBy(owner, "large"))).toEqual([2, 2, 1, 1, 0]);
  expect(placesTakenBy(1, "small")).toBe(4);
  expect(hasPlace({ owner_id: null, track: "large" }, underWay)).toBe(true);
});

test("a lease that was not given back is a crash, and crashes at different places do not add up", () => {
  const crashes = JSON.stringify({ "reading 1": 2, writing: 2 });
  const worst = (place, lease) => mostAtOnePlace(crashesOf({ crashes, place, lease }));
  expect([worst("writing", null), worst("writing", "held"), worst("reading 2", "held")]).toEqual([2, 3, 2]);
});

test.for([
  [-SECOND, true],
  [SECOND, false],
  [HOUR, false],
  [2 * HOUR, true],
])("hourly work that is timed %i ms ahead is due: %s", ([ahead, due]) => {
  expect(isDue(1e12 + ahead, 1e12, HOUR)).toBe(due);
});
