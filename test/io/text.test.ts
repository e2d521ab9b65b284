import { expect, test } from "vitest";
import { read } from "../support/read.ts";

const table = (description) => `domain,description\nbad.example,${description}\n`;
const manyRows = "filler.example,nothing to tell by\n".repeat(6000);

test.for([
  ["ASCII", "plain", (text) => Buffer.from(text)],
  ["UTF-8", "the présentation of the thing and the rest", (text) => Buffer.from(text)],
  ["UTF-8", "钓鱼网站".repeat(3000), (text) => Buffer.from(text)],
  ["ISO-8859-1", "hameçon de la Société Générale", (text) => Buffer.from(text, "latin1")],
  ["UTF-16LE", "фишинг", (text) => Buffer.from(`\uFEFF${text}`, "utf16le")],
  ["UTF-16BE", "plain", (text) => Buffer.from(`\uFEFF${text}`, "utf16le").swap16()],
])("%s is detected and named (%#)", async ([encoding, description, encode]) => {
  const file = await read(encode(table(description)));
  expect([file.encoding, file.of("bad.example").description]).toEqual([encoding, description]);
});

test.for(["utf8", "latin1"])("a first accent far into the file decides for %s", async (encoding) => {
  const file = await read(Buffer.from(`${table("early")}${manyRows}late.example,hameçon\n`, encoding));
  expect(file.of("late.example").description).toBe("hameçon");
});

test("the option decides, whatever would be detected", async () => {
  const file = await read(Buffer.from(table("\xf4\xe8\xf8\xe8\xed\xe3"), "latin1"), { encoding: "windows-1251" });
  expect([file.encoding, file.of("bad.example").description]).toEqual(["windows-1251", "фишинг"]);
});

test("a value with an unreadable byte is rejected, and a note counts the other such bytes", async () => {
  const bytes = Buffer.from("# caf\xe9 \nhttp://a.example/\xff\nb\xff.example\nc.example\n", "latin1");
  const { values, rejected, notes } = await read(bytes, { encoding: "utf-8" });
  expect(values).toEqual(["Host c.example"]);
  expect(rejected).toMatchObject([2, 3].map((line) => ({ line, reason: expect.stringContaining("`encoding`") })));
  expect(notes).toMatch(/could not be read.*caf\uFFFD/);
  expect((await read(bytes.subarray(8), { encoding: "utf-8" })).notes).toBe("");
});

test("a refusal names the option, which then opens UTF-16 with no mark", async () => {
  const bytes = Buffer.from("a.example\r\n", "utf16le");
  await expect(read(bytes)).rejects.toThrow("`encoding`");
  await expect(read(bytes, { encoding: "klingon" })).rejects.toThrow("`encoding`");
  expect((await read(bytes, { encoding: "utf-16le" })).values).toEqual(["Host a.example"]);
});
