import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bufferSource, collect } from "../../src/io/bytes.ts";
import { entryName, openZip, requireEncryptedZip } from "../../src/io/zip.ts";

// Made with Info-ZIP. The password is "infected".
const fixture = (name) => readFileSync(new URL(`../fixtures/zip/${name}.zip`, import.meta.url));
const check = (bytes) => requireEncryptedZip(bufferSource(bytes));

/** The encrypted zip, with the flag cleared in the last header that has this signature. */
function withoutFlag(signature, flagOffset) {
  const bytes = fixture("encrypted");
  bytes[bytes.lastIndexOf(signature) + flagOffset] &= ~1;
  return bytes;
}

test("a zip's entries can be listed and read", async () => {
  const zip = await openZip(bufferSource(fixture("mixed")));
  const entries = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  expect(entries.map(entryName)).toEqual(["samples/", "samples/a.txt", "readme.txt"]);
  expect(String(await collect(await zip.openReadStreamPromise(entries[2])))).toBe("notes\n");
});

test("an encrypted file passes, although its folder's entry is not encrypted", async () => {
  await expect(check(fixture("encrypted"))).resolves.toBeUndefined();
});

test.for([
  ["nothing", Buffer.alloc(0), "is not a zip"],
  ["a program", Buffer.from("MZ".padEnd(100_000, "x")), "is not a zip"],
  ["a zip cut short", fixture("encrypted").subarray(0, -30), "cut short"],
  ["an empty zip", Buffer.from("PK\x05\x06".padEnd(22, "\0")), "holds no file"],
  ["a zip of an empty folder", fixture("only-a-folder"), "holds no file"],
  ["one open file beside an encrypted one", fixture("mixed"), '"readme.txt" in the zip is not encrypted'],
  ["a file that only the directory calls encrypted", withoutFlag("PK\x03\x04", 6), "is not encrypted"],
  ["a file that only its own header calls encrypted", withoutFlag("PK\x01\x02", 8), "password-protected zip"],
  ["a zip that starts as a program", fixture("encrypted").fill("MZ", 0, 2), "other content before the zip"],
])("%s is refused with the reason", async ([, bytes, reason]) => {
  await expect(check(bytes)).rejects.toMatchObject({ kind: "invalid", message: expect.stringContaining(reason) });
});
