import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFilters } from "../../src/values/filters.ts";
import { readSummary, valueFrom } from "../../src/values/indicators/indicator-value.ts";
import { TypeCatalog } from "../../src/values/indicators/type-catalog.ts";
import { LENIENT } from "../../src/values/leniency.ts";
import { readGroupRecord, readIndicatorRecord } from "../../src/values/records.ts";
import { formatTime, parseTime } from "../../src/values/time.ts";
import { check, misshapen, mutated, soup, TIMEOUT, unlessRefused } from "../support/fuzz.ts";

const types = new TypeCatalog();
const FIELDS = {
  name: { type: "text", operators: "=^!" },
  rating: { type: "decimal", operators: "=<>" },
  dateAdded: { type: "time", operators: "<>" },
  active: { type: "flag", operators: "=" },
};

test("any text is read as filters or refused", TIMEOUT, async () => {
  const isSound = async (text) => {
    for (const { field, operator, value } of (await unlessRefused(() => parseFilters([text], FIELDS, 5))) ?? []) {
      expect(field.operators).toContain(operator);
      expect(typeof value === "string" ? value.isWellFormed() && !value.includes("\0") : Number.isFinite(+value)).toBe(
        true,
      );
    }
  };
  await check(
    fc.asyncProperty(soup("name=", "rating>", ",dateAdded<", "active=", "constructor=", "3", "2025-01-01"), isSound),
    2000,
  );
});

test("a filter's value comes back as it was, once its commas are escaped", TIMEOUT, async () => {
  const value = soup("a", ",rating>3").filter((text) => text.isWellFormed() && !/\0|\\$/.test(text));
  const comesBack = (values) => {
    const text = values.map((one) => `name=${one.replaceAll(",", "\\,")}`).join();
    expect(parseFilters([text], FIELDS, 5).map((filter) => filter.value)).toEqual(values);
  };
  await check(fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), comesBack), 1000);
});

const VALUES = {
  Address: ["192.0.2.1", "2001:DB8::ffff:1.2.3.4"],
  CIDR: ["10.1.2.0/24", "2001:db8::/32"],
  Host: ["Login.Bücher.example.", "xn--bcher-kva.example"],
  URL: ["HTTP://user@Bad.Example:80/a/../%7Eb?c=d#e", "ftp://[::1]/x"],
  EmailAddress: ["First.Last+tag@Bad.Example"],
  File: [`${"a1".repeat(16)} : ${"b2".repeat(20)}`],
  ASN: ["AS64496", "asn 7"],
  Mutex: ["Global\\One"],
  "Registry Key": ["HKLM\\Software\\Run : Updater : REG_SZ"],
  "User Agent": ["Mozilla/5.0 (X11)"],
};

test("a value is refused, or has one canonical form that can be stored and read again", TIMEOUT, async () => {
  expect(Object.keys(VALUES).sort()).toEqual(types.all.map(({ name }) => name).sort());
  const written = fc.oneof(
    ...Object.entries(VALUES).map(([name, samples]) => fc.tuple(fc.constant(name), mutated(...samples))),
  );
  const isCanonical = async ([name, text]) => {
    const type = types.named(name);
    const value = await unlessRefused(() => readSummary(type, text));
    if (!value) return;
    expect([value.summary.isWellFormed(), /\p{Cc}/u.test(value.summary)]).toEqual([true, false]);
    expect(valueFrom(type, value.parts)).toEqual(value);
    if (!value.parts.some((part) => / :|: |^:|:$/.test(part))) expect(readSummary(type, value.summary)).toEqual(value);
  };
  await check(fc.asyncProperty(written, isCanonical), 5000);
});

test("a time that is read can be written and read again", TIMEOUT, async () => {
  const comesBack = (text) => {
    const time = parseTime(text);
    if (time !== undefined) expect(parseTime(formatTime(time))).toBe(time);
  };
  await check(
    fc.property(mutated("2024-02-29T23:59:60.123456+05:30", "9999-12-31 23:00Z", "0001-1-1"), comesBack),
    2000,
  );
});

test("a batch record of any shape is read or refused", TIMEOUT, async () => {
  const metadata = {
    tag: [{ name: "a" }],
    securityLabel: [{ name: "TLP:RED", color: "ff0000" }],
    attribute: [{ type: "Source", value: "x", displayed: true, securityLabel: [{ name: "b" }] }],
  };
  const indicator = {
    type: "File",
    summary: "a1".repeat(16),
    rating: 3,
    size: 1,
    fileOccurrence: [{ date: "2025-01-01" }],
    associatedGroups: [{ groupXid: "g" }],
    ...metadata,
  };
  const group = {
    type: "Email",
    name: "n",
    xid: "g",
    subject: "s",
    header: "h",
    body: "b",
    associatedGroupXid: ["h"],
    associatedIndicators: [{ summary: "a.example", indicatorType: "Host" }],
    ...metadata,
  };
  const rules = { types, leniency: LENIENT, maxValueLength: 100 };
  expect([readIndicatorRecord(indicator, rules).kind, readGroupRecord(group, rules).kind]).toEqual([
    "indicator",
    "group",
  ]);
  const isHandled = async (record) => {
    for (const read of [readIndicatorRecord, readGroupRecord]) await unlessRefused(() => read(record, rules));
  };
  await check(fc.asyncProperty(misshapen(indicator, group), isHandled), 1500);
});
