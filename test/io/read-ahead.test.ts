import { randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { collect } from "../../src/io/bytes.ts";
import { readAhead } from "../../src/io/read-ahead.ts";
import { range, until } from "../support/helpers.ts";
import { tempPath } from "../support/server.ts";

const pieces = range(8).map(() => randomBytes(1024 * 1024));

function start(folder, failure) {
  const seen = { given: 0, isClosed: false, stalls: [] };
  async function* source() {
    try {
      for (const piece of pieces) {
        yield piece;
        seen.given++;
      }
      if (failure) throw failure;
    } finally {
      seen.isClosed = true;
    }
  }
  return [readAhead(source(), folder, (error) => seen.stalls.push(error.code)), seen];
}

const isWhole = async (first, rest) => Buffer.concat([first, await collect(rest)]).equals(Buffer.concat(pieces));

test("the source ends while the reader waits, and no file is left to find", async () => {
  const folder = dirname(tempPath("unused"));
  const [bytes, seen] = start(folder);
  const first = (await bytes.next()).value;
  await until("the source to end", () => seen.isClosed);
  expect([seen.stalls, readdirSync(folder)]).toEqual([[], []]);
  expect(await isWhole(first, bytes)).toBe(true);
});

test("with nowhere to write, the source waits for the reader, and nothing is lost", async () => {
  const [bytes, seen] = start(tempPath("absent"));
  const first = (await bytes.next()).value;
  await until("the stall", () => seen.stalls.length);
  expect(seen.given).toBeLessThan(pieces.length);
  expect([await isWhole(first, bytes), seen.stalls]).toEqual([true, ["ENOENT"]]);
});

test("a reader that leaves closes a waiting source", async () => {
  const [bytes, seen] = start(tempPath("absent"));
  await bytes.next();
  await until("the stall", () => seen.stalls.length);
  await bytes.return();
  expect(seen.isClosed).toBe(true);
});

test("the source's failure reaches the reader", async () => {
  const [bytes] = start(dirname(tempPath("unused")), new Error("The source broke."));
  await expect(collect(bytes)).rejects.toThrow("The source broke.");
});
