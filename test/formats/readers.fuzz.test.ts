import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readMessage, readPollRequest } from "../../src/formats/taxii/requests.ts";
import { JsonSplitter } from "../../src/io/json-stream.ts";
import { check, misshapen, mutated, soup, TIMEOUT, unlessRefused } from "../support/fuzz.ts";
import { read, zip } from "../support/read.ts";
import { bundleWith, JSON_SAMPLES, TEXT_SAMPLES } from "../support/seeding/samples.ts";

const SAMPLES = { ...TEXT_SAMPLES };
for (const [format, sample] of Object.entries(JSON_SAMPLES)) SAMPLES[format] = JSON.stringify(sample);

/** Whatever a reader lets through must be fit for both engines. */
async function isReadOrRefused(content) {
  const drafts = (await unlessRefused(() => read(content)))?.entries ?? [];
  JSON.stringify(drafts, (key, value) => {
    if (typeof value === "string") expect([key, value.isWellFormed() && !value.includes("\0")]).toEqual([key, true]);
    if (typeof value === "number") expect([key, Number.isFinite(value)]).toEqual([key, true]);
    return key === "type" && value?.slots ? undefined : value;
  });
}

test("the JSON splitter agrees with JSON.parse, wherever the text is cut", TIMEOUT, async () => {
  const texts = fc.oneof(
    fc.json({ maxDepth: 4 }),
    mutated('{"a":[1,-2.5e3,"x\\"]",{"b":null}],"c\\u0041":[[true]]}', "[[],{}, 0 ]"),
  );
  const agrees = async (text, size) => {
    const pieces = await unlessRefused(() => {
      const splitter = new JsonSplitter({ enter: (path, container) => path.length === 0 && container === "array" });
      const parts = Array.from({ length: Math.ceil(text.length / size) }, (_, index) =>
        text.slice(index * size, (index + 1) * size),
      );
      return [...parts.flatMap((part) => splitter.push(part)), ...splitter.end()].map(({ value }) => value);
    });
    let expected: unknown;
    try {
      expected = JSON.parse(text);
    } catch {}
    expect(pieces).toEqual(expected === undefined || Array.isArray(expected) ? expected : [expected]);
  };
  await check(fc.asyncProperty(texts, fc.integer({ min: 1, max: 40 }), agrees), 3000);
});

test("each sample is detected as its format", async () => {
  const detected = [];
  for (const sample of Object.values(SAMPLES)) detected.push((await read(sample)).format);
  expect(detected).toEqual(Object.keys(SAMPLES));
});

test("a damaged file of any format is read or refused", TIMEOUT, async () => {
  await check(fc.asyncProperty(mutated(...Object.values(SAMPLES)), isReadOrRefused), 1000);
});

test("JSON of any shape is read or refused", TIMEOUT, async () => {
  const texts = misshapen(...Object.values(JSON_SAMPLES)).map((value) => JSON.stringify(value));
  await check(fc.asyncProperty(texts, isReadOrRefused), 600);
});

test("damaged archives and other encodings are read or refused", TIMEOUT, async () => {
  const packed = [gzipSync(SAMPLES.csv), zip({ "a.csv": SAMPLES.csv }), Buffer.from(`\ufeff${SAMPLES.csv}`, "utf16le")];
  const bytes = mutated(...packed.map((one) => one.toString("latin1"))).map((text) => Buffer.from(text, "latin1"));
  await check(fc.asyncProperty(fc.oneof(bytes, fc.uint8Array().map(Buffer.from)), isReadOrRefused), 400);
});

test("any STIX pattern is read or rejected", TIMEOUT, async () => {
  const words = [
    "domain-name:value",
    "file:hashes.'MD5'",
    "windows-registry-key:key",
    " = ",
    " IN ",
    " NOT ",
    "'bad.example'",
    "] AND [",
    " OR ",
  ];
  await check(
    fc.asyncProperty(soup(...words), (text) => isReadOrRefused(bundleWith(`[url:value${text}]`))),
    600,
  );
});

test("a quoted value in a STIX pattern stays one value, whatever it holds", TIMEOUT, async () => {
  const names = soup("x", "' OR url:value = 'http://other.example").filter(
    (text) => text.isWellFormed() && !/[\p{Cc}\p{Cf}]/u.test(text),
  );
  const staysOne = async (name) => {
    const { values } = await read(bundleWith(`[mutex:name = 'a${name.replace(/['\\]/g, "\\$&")}z']`));
    expect(values.filter((value) => !value.startsWith("File"))).toEqual([`Mutex a${name}z`]);
  };
  await check(fc.asyncProperty(names, staysOne), 300);
});

test("a damaged TAXII message is read or refused", TIMEOUT, async () => {
  const poll = `<Poll_Request xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" message_id="1" collection_name="c"><Exclusive_Begin_Timestamp>2025-01-01T00:00:00Z</Exclusive_Begin_Timestamp><Poll_Parameters><Response_Type>FULL</Response_Type></Poll_Parameters></Poll_Request>`;
  const readPoll = async (text) => readPollRequest(await readMessage(Buffer.from(text), 32));
  expect(await readPoll(poll)).toBeTruthy();
  await check(
    fc.asyncProperty(mutated(poll), async (text) => void (await unlessRefused(() => readPoll(text)))),
    1000,
  );
});

test("a long run of one thing in a STIX pattern does not hang the reader", async () => {
  for (const unit of ["a-", "\\'", "(", "] "]) {
    const { rejected } = await read(bundleWith(`[domain-name:value = 'bad.example' ${unit.repeat(500_000)}]`));
    expect(rejected[0].reason).toMatch(/not a valid STIX pattern/);
  }
});
