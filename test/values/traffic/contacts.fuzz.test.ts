import fc from "fast-check";
import { expect, test } from "vitest";
import { Contacts, clientKey, MOST_CLIENTS } from "../../../src/values/traffic/contacts.ts";
import { DistinctCount } from "../../../src/values/traffic/distinct.ts";
import { blockRange, domainRange, trafficKey, valueOfKey } from "../../../src/values/traffic/keys.ts";
import { Packer, Unpacker } from "../../../src/values/traffic/packing.ts";
import { TrafficSum, unpackSum } from "../../../src/values/traffic/sum.ts";
import { check, TIMEOUT, unlessRefused } from "../../support/fuzz.ts";
import { range } from "../../support/helpers.ts";
import { clients } from "../../support/traffic.ts";

function contactsOf(names, time = 100) {
  const contacts = new Contacts();
  for (const name of names) contacts.add(clientKey(name), time);
  return contacts;
}

test.each([
  [domainRange("lure.example"), ["lure.example", "a.b.lure.example", "_x.lure.example"], true],
  [domainRange("lure.example"), ["lure-x.example", "lures.example", "allure.example", "lure.example.org"], false],
  [blockRange("198.51.100.0/25"), ["198.51.100.0", "198.51.100.127"], true],
  [blockRange("198.51.100.0/25"), ["198.51.99.255", "198.51.100.128", "::c633:6401"], false],
  [blockRange("2001:db8::/32"), ["2001:db8::", "2001:db8:ffff::1"], true],
  [blockRange("::/0"), ["32.1.13.184", "0a.example"], false],
])("the range %j has %j: %s", ({ from, to }, values, isInside) => {
  const keys = values.map(trafficKey);
  expect(keys.map((key) => from <= key && key <= to)).toEqual(values.map(() => isInside));
  expect(keys.map(valueOfKey)).toEqual(values);
});

test("clients are counted exactly up to the limit, and closely beyond it, with every line", () => {
  expect(contactsOf(["", ...clients(MOST_CLIENTS)]).clientCount).toBe(MOST_CLIENTS);
  for (const count of [MOST_CLIENTS + 1, 5000, 40_000]) {
    const contacts = contactsOf(clients(count));
    expect(Math.abs(contacts.clientCount / count - 1)).toBeLessThan(0.15);
    expect([contacts.total.count, contacts.byClient.size <= MOST_CLIENTS + 1]).toEqual([count, true]);
  }
});

test("two samples join to the sample of all their clients", () => {
  const [one, other] = [clients(3000), clients(700, 2600)];
  const whole = contactsOf([...one, ...other]);
  for (const joined of [contactsOf(one).join(contactsOf(other)), contactsOf(other).join(contactsOf(one))]) {
    expect([joined.halvings, joined.byClient]).toEqual([whole.halvings, whole.byClient]);
  }
});

test("different texts are counted closely past the number that is kept", () => {
  const distinct = new DistinctCount();
  for (const index of range(250_000)) distinct.add(`${index % 240_000}.example`);
  expect(Math.abs(distinct.count / 240_000 - 1)).toBeLessThan(0.01);
});

const client = fc.oneof(fc.ipV4(), fc.constantFrom("", "0.0.0.0", "255.255.255.255", "fd00::1", "büro-7"));

test("contacts are the same after packing", TIMEOUT, () =>
  check(
    fc.property(fc.array(fc.tuple(client, fc.nat(2 ** 31 - 1)), { maxLength: 30 }), (lines) => {
      const contacts = new Contacts();
      for (const [name, time] of lines) contacts.add(clientKey(name), time);
      expect(new Unpacker(new Packer().contacts(contacts).packed).contacts().byClient).toEqual(contacts.byClient);
    }),
    200,
  ),
);

test("a damaged sum is refused, or else holds only canonical values", TIMEOUT, () => {
  const sum = new TrafficSum();
  for (const name of ["10.1.2.3", "PC-7", "fd00:0::1"])
    for (const value of ["Lure.Example.", "192.0.2.1"]) sum.add(value, 5e11, name);
  const whole = sum.pack({ run: "one" });
  expect([...unpackSum(whole).values].map(({ value }) => value)).toEqual(["192.0.2.1", "lure.example"]);
  return check(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
      expect(await unlessRefused(() => [...unpackSum(whole.subarray(0, at)).values])).toBeUndefined();
      const changed = Buffer.from(whole).fill(byte, at, at + 1);
      for (const { value } of (await unlessRefused(() => [...unpackSum(changed).values])) ?? []) {
        expect(valueOfKey(trafficKey(value))).toBe(value);
      }
    }),
    300,
  );
});
