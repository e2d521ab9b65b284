// The reader, the scanner and the index together must find what a slow and obvious matcher finds.
import fc from "fast-check";
import ipaddr from "ipaddr.js";
import { expect, test } from "vitest";
import { EntryReader } from "../../../src/formats/logs/entries.ts";
import { Hunt, HuntedLog } from "../../../src/formats/logs/hunt.ts";
import { cutBlocks } from "../../../src/io/logs/blocks.ts";
import { HuntIndex } from "../../../src/values/scanning/hunt-index.ts";
import { KeyWriter } from "../../../src/values/scanning/keys.ts";
import { Sieve } from "../../../src/values/scanning/sieve.ts";
import { valuesInText } from "../../../src/values/scanning/values-in-text.ts";
import { check, soup, TIMEOUT } from "../../support/fuzz.ts";

// Few parts, so that most values of a log match an indicator or miss one narrowly.
const joined = (mark, ...parts) => fc.tuple(...parts).map((values) => values.join(mark));
const label = fc.constantFrom("a", "ba", "b-a", "1", "x_a");
const labels = fc.array(label, { minLength: 1, maxLength: 3 }).map((some) => some.join("."));
const host = joined(".", labels, fc.constantFrom("com", "co"));
const octet = fc.constantFrom(1, 11, 127, 128);
const ipv4 = joined(".", fc.constantFrom(3, 203), fc.constant(0), octet, octet);
const group = fc.constantFrom("0", "0", "7", "8000");
const ipv6 = joined(":", fc.constant("2001:db8"), group, fc.constant("0:0:0"), group, group).map(
  (long) => `${ipaddr.parse(long)}`,
);
const hash = joined(
  "",
  fc.constantFrom("a", "0"),
  fc.constantFrom(...[31, 39, 63].map((length) => "c".repeat(length))),
);
const url = joined("", fc.constant("http://"), fc.oneof(host, ipv4), fc.constantFrom("/a", "/A", "/a?id=7", "/a/b"));
const mail = joined("@", fc.constantFrom("boss", "the.boss"), host);
const block = (address, family, ...prefixes) =>
  fc
    .tuple(address, fc.constantFrom(...prefixes))
    .map(([one, prefix]) => `${family.networkAddressFromCIDR(`${one}/${prefix}`)}/${prefix}`);

const typed = (type, summary) => fc.record({ type: fc.constant(type), summary });
const indicator = fc.oneof(
  typed("Host", host),
  typed("Address", fc.oneof(ipv4, ipv6)),
  typed("CIDR", fc.oneof(block(ipv4, ipaddr.IPv4, 8, 17, 25, 32), block(ipv6, ipaddr.IPv6, 33, 48, 112))),
  typed("File", hash),
  typed("URL", url),
  typed("EmailAddress", mail),
);

const shouted = (text) => text.map((one) => one.toUpperCase());
const written = fc.oneof(
  ...[host, shouted(host), ipv4, ipv6, hash, shouted(hash), url, mail],
  ipv6.map((short) => ipaddr.parse(short).toFixedLengthString()),
  url.map((one) => one.replaceAll("/", "\\/")),
  url.map(encodeURIComponent),
  joined("", fc.constantFrom("0", "not"), fc.oneof(host, ipv4, hash)),
  joined("", fc.oneof(host, ipv4, hash), fc.constantFrom("0", "x", ".org")),
  fc.constantFrom("GET", "05:34:02", "é", "1.5", "#"),
);
const line = fc
  .array(joined("", fc.constantFrom(" ", "\t", '"', '":"', " key=", ">"), written), { maxLength: 5 })
  .map((parts) => parts.join(""));

function matches(value, { type, summary }) {
  const inner = /^http:\/\/([^/]+)/.exec(value)?.[1] ?? value.split("@").at(-1).toLowerCase();
  const isAddress = ipaddr.IPv4.isValidFourPartDecimal(inner) || ipaddr.IPv6.isValid(inner);
  const address = isAddress && ipaddr.parse(inner);
  if (type === "URL" || type === "EmailAddress") return value === summary;
  if (type === "File") return value.toLowerCase().split(".").includes(summary);
  if (type === "Host") return inner === summary || inner.endsWith(`.${summary}`);
  if (!address || summary.includes(":") !== inner.includes(":")) return false;
  return type === "Address" ? `${address}` === summary : address.match(ipaddr.parseCIDR(summary));
}

const slowHits = (lines, indicators) =>
  lines.flatMap((text, index) => {
    const values = decodeURIComponent(text.replaceAll("\\/", "/")).split(/ key=|[\s">]/);
    return indicators.flatMap((one, id) => (values.some((value) => matches(value, one)) ? `${index + 1} ${id}` : []));
  });

async function fastHits(bytes, indicators, cuts, space) {
  const writer = new KeyWriter();
  for (const { type, summary } of indicators) writer.add(type, summary);
  const [sieve, hits, log] = [new Sieve(HuntIndex.of([writer.bytes()])), [], new HuntedLog("log")];
  const confirm = async (values) =>
    values.map((value) =>
      indicators.flatMap((one, id) => (matches(value, one) ? { via: "exact", indicator: { id } } : [])),
    );
  const hunt = new Hunt(sieve.index, confirm, (found) => hits.push(...found));
  async function* chunks() {
    for (let [at, turn] = [0, 0]; at < bytes.length; at += cuts[turn++ % cuts.length]) {
      yield bytes.subarray(at, at + cuts[turn % cuts.length]);
    }
  }
  const options = { report: (problem) => expect.fail(problem), space: new Uint8Array(space) };
  for await (const one of cutBlocks(chunks(), options)) await hunt.take(log, one, sieve.sift(one.bytes));
  await hunt.flush();
  return hits.map((hit) => `${hit.line} ${hit.indicator.id}`);
}

test("a hunt finds the same hits as a slow matcher, wherever the buffers are cut", TIMEOUT, async () => {
  let total = 0;
  const property = fc.asyncProperty(
    fc.array(line, { minLength: 4, maxLength: 20 }),
    fc.array(indicator, { minLength: 15, maxLength: 40 }),
    fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }),
    fc.integer({ min: 400, max: 900 }),
    fc.constantFrom("\n", "\r\n"),
    fc.boolean(),
    async (lines, indicators, cuts, space, lineEnd, isWide) => {
      const text = lines.join(lineEnd);
      const bytes = isWide ? Buffer.from(`\ufeff${text}`, "utf16le") : Buffer.from(text);
      const expected = slowHits(lines, indicators);
      expect((await fastHits(bytes, indicators, cuts, space)).sort()).toEqual(expected.sort());
      total += expected.length;
    },
  );
  await check(property, 150);
  expect(total).toBeGreaterThan(300);
});

test("a URL in two fields is found although the layout knows only one of them", async () => {
  const log =
    'src=10.1.2.3 dst=203.0.1.1 site=a.com uri=/a?id=7\n{"remote_addr":"10.1.2.3","host":"a.com","uri":"/a","args":"id=7"}';
  expect(await fastHits(Buffer.from(log), [{ type: "URL", summary: "a.com/a?id=7" }], [99], 400)).toEqual([
    "1 0",
    "2 0",
  ]);
});

test("no text makes the scanner or the layouts throw", TIMEOUT, () => {
  const words = [
    "a.com",
    "1.2.3.4",
    "::",
    "ffff",
    "%2F",
    "\\u00",
    "&#x",
    "http://",
    "srcip=",
    '{"',
    "UtcTime: ",
    "#fields\t",
  ];
  return check(
    fc.property(soup(...words), (text) => {
      for (const value of valuesInText(text).values) expect(value).not.toMatch(/^$|\n/);
      expect(new EntryReader().read(text).contacted).toBeInstanceOf(Array);
    }),
    1000,
  );
});
