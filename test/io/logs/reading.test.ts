import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { BLOCK_BYTES, linesOf } from "../../../src/io/logs/blocks.ts";
import { findLogs, readLog } from "../../../src/io/logs/files.ts";
import { Follower } from "../../../src/io/logs/follow.ts";
import { range } from "../../support/helpers.ts";

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "threatkeep-logs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (name = "") => join(folder, name);
}

async function read(content, options = {}) {
  const [path, lines, problems] = [scratch()("log"), [], []];
  writeFileSync(path, content);
  for await (const block of readLog(path, { ...options, report: (problem) => problems.push(problem) })) {
    if (!block.isPiece) lines.push(...linesOf(block));
  }
  return { lines, texts: lines.map(({ text }) => text), problems };
}

test("each form of a file gives the same lines, at the same offsets", async () => {
  const text = "één\r\ntwo\n\nfour";
  const wide = Buffer.from(`\ufeff${text}`, "utf16le");
  for (const content of [text, gzipSync(text), wide, Buffer.from(wide).swap16(), gzipSync(wide)]) {
    const { lines, texts, problems } = await read(content);
    expect([texts, lines.map(({ offset }) => offset), problems]).toEqual([
      ["één", "two", "", "four"],
      [0, 7, 11, 12],
      [],
    ]);
  }
  expect((await read(Buffer.from("one\ntwo", "utf16le"), { encoding: "utf-16le" })).texts).toEqual(["one", "two"]);
  expect((await read("one\rtwo\r")).texts).toEqual(["one", "two"]);
});

test("each record of an export that has no line feeds is a line", async () => {
  const { texts } = await read(JSON.stringify({ Records: range(3).map((id) => ({ eventVersion: "1.08", id })) }));
  expect([texts.length, texts[1]]).toEqual([3, '{"eventVersion":"1.08","id":1}']);
  expect((await read('[{"a": 1}, {"a": {"b": [{"c": 1}, {"c": 2}]}}]')).texts).toHaveLength(2);
  expect(
    (await read(`<Events>${"<Event xmlns='x'><EventID>3</EventID></Event>".repeat(3)}</Events>`)).texts,
  ).toHaveLength(3);
});

test("what cannot be read is reported, and the rest is read", async () => {
  const packed = gzipSync("one\ntwo\n");
  const cases = [
    ["one\n\0\0\ntwo\n", /binary data at byte 4/],
    [`one\n${"x".repeat(2 * BLOCK_BYTES)}\ntwo\n`, /line of more than 1048576 bytes, at byte 4/],
    [packed.subarray(0, -4), /cut off/],
    [Buffer.concat([packed, Buffer.alloc(9), Buffer.from("three")]), /other data follows/],
  ];
  for (const [content, problem] of cases) {
    const { texts, problems } = await read(content);
    expect([texts[0], texts.at(-1), problems]).toEqual(["one", "two", [expect.stringMatching(problem)]]);
  }
  expect(await read(Buffer.from("fd377a585a00", "hex"))).toMatchObject({
    texts: [],
    problems: [expect.stringMatching(/xzcat/)],
  });
});

test("a folder gives each file once, and a missing path is reported", async () => {
  const [at, problems] = [scratch(), []];
  mkdirSync(at("old"));
  for (const name of ["a.log.10", "a.log.2", "old/b.log"]) writeFileSync(at(name), "x");
  symlinkSync(at(), at("old/circle"));
  const files = await findLogs([at(), at("a.log.2"), at("none")], (problem) => problems.push(problem));
  expect(files.map(({ path }) => basename(path))).toEqual(["a.log.2", "a.log.10", "b.log"]);
  expect(problems).toEqual([{ file: at("none"), problem: "It does not exist." }]);
});

test("a follower gives each line once, across both kinds of rotation", async () => {
  const at = scratch();
  const follower = new Follower([at()], ({ problem }) => expect.fail(problem));
  async function news(blocks = follower.poll()) {
    const texts = [];
    for await (const [, block] of blocks) texts.push(...linesOf(block).map(({ text }) => text));
    return texts.sort();
  }
  writeFileSync(at("old.gz"), gzipSync("0 packed\n"));
  writeFileSync(at("a.log"), "1 first\n2 ha");
  writeFileSync(at("b.log"), "b other\nb half");
  expect(await news()).toEqual(["0 packed", "1 first", "b other"]);
  appendFileSync(at("a.log"), "lf\n");
  expect(await news()).toEqual(["2 half"]);

  renameSync(at("a.log"), at("a.log.1"));
  appendFileSync(at("a.log.1"), "3 late\n");
  writeFileSync(at("a.log"), "4 in the new file\n");
  expect(await news()).toEqual(["3 late", "4 in the new file"]);

  appendFileSync(at("a.log"), "5 just before the copy\n");
  copyFileSync(at("a.log"), at("a.log.2"));
  writeFileSync(at("a.log"), "6 after the truncation, and longer than all that was there before\n");
  writeFileSync(at("a.log.3.gz"), gzipSync("1 first\n"));
  expect((await news()).map((text) => text[0])).toEqual(["5", "6"]);

  writeFileSync(at("d.log"), "b other\nb half, but another log\n");
  expect([...(await news()), ...(await news())]).toContain("b half, but another log");
  expect([await news(), await news(follower.close())]).toEqual([[], ["b half"]]);
});

test("UTF-16 is read without its byte-order mark too", async () => {
  const wide = Buffer.from("a line of a log\r\n", "utf16le");
  for (const content of [wide, Buffer.from(wide).swap16()]) {
    expect(await read(content)).toMatchObject({ texts: ["a line of a log"], problems: [] });
  }
});

test("a file that is followed by its name loses no line to a copy and a truncation", async () => {
  const [at, texts] = [scratch(), []];
  const follower = new Follower([at("a.log")], ({ problem }) => expect.fail(problem));
  async function take(blocks) {
    for await (const [, block] of blocks) texts.push(...linesOf(block).map(({ text }) => text));
  }
  writeFileSync(at("a.log"), "first\n");
  await take(follower.poll());
  appendFileSync(at("a.log"), "just before\n");
  copyFileSync(at("a.log"), at("a.log.1"));
  writeFileSync(at("a.log"), "after\n");
  await take(follower.poll());
  await take(follower.close());
  expect(texts).toEqual(["first", "just before", "after"]);
});
