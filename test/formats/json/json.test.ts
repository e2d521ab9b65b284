import { expect, test } from "vitest";
import { contextOf, lines, MD5, read, SHA1, SHA256 } from "../../support/read.ts";

const ecs = (...indicators) =>
  lines(...indicators.map((indicator) => JSON.stringify({ host: { ip: "10.0.0.1" }, threat: { indicator } })));

test("records in the Elastic Common Schema give their indicator, with what they say about it", async () => {
  const about = {
    reference: ["https://lab.example/post"],
    tags: ["moth"],
    marking: { tlp: "amber" },
    last_seen: "2026-03-14T00:00:00Z",
  };
  const { values, of, rejected } = await read(
    ecs(
      { type: "ipv4-addr", ip: "192.0.2.1", port: 8443, as: { number: 64500 }, ...about },
      { url: { full: "http://a.example/x", domain: "a.example" } },
      { file: { name: "a.com", hash: { md5: MD5, sha256: SHA256 }, pe: { imphash: "0".repeat(32) } } },
      { email: { address: "x@b.example" } },
      { domain: "c.example" },
      { x509: { hash: { sha1: SHA1 } } },
    ),
  );
  expect([values, rejected]).toEqual([
    [
      "Address 192.0.2.1",
      "URL http://a.example/x",
      `File ${MD5} : ${SHA256}`,
      "EmailAddress x@b.example",
      "Host c.example",
    ],
    [],
  ]);
  expect(of("192.0.2.1")).toMatchObject({
    tags: ["moth"],
    labels: [{ name: "TLP:AMBER" }],
    source: "https://lab.example/post",
    lastSeen: Date.UTC(2026, 2, 14),
  });
  expect(contextOf(of("192.0.2.1"))).toContain("threat.indicator.port: 8443");
});

test("lists of allowed values and of fingerprints are skipped with a note", async () => {
  const { values, notes } = await read({ domains: ["a.example"], allowlist: ["good.example"], ja3: [MD5] });
  expect(values).toEqual(["Host a.example"]);
  expect(notes).toMatch(/allowlist.*ja3/s);
});

test("a field whose name only mentions a type is read if it holds such values", async () => {
  const { values } = await read([
    { ip: "192.0.2.1", exit_addresses: ["192.0.2.2", "192.0.2.3"], sensor_ip: "192.0.2.9" },
  ]);
  expect(values).toEqual(["Address 192.0.2.1", "Address 192.0.2.2", "Address 192.0.2.3"]);
});

test("a record's type and flag are believed", async () => {
  const { entries } = await read([
    { type: "ja3", value: MD5 },
    { type: "domain", value: "a.example", to_ids: false },
  ]);
  expect(entries).toMatchObject([{ draft: { value: { summary: "a.example" }, verdict: "context" } }]);
});
