import { expect, test } from "vitest";
import { contextOf, lines, MD5, read, SHA1 } from "../../support/read.ts";

const [A, B, SENSOR] = ["192.0.2.1", "192.0.2.2", "198.51.100.9"];

test.for([
  ["a log of attacks", lines("Source IP,Destination IP", `${A},${SENSOR}`, `${B},${SENSOR}`), [A, B]],
  ["a log of calls out", lines("src_ip,dst_ip", `${SENSOR},${A}`, `${SENSOR},${B}`), [A, B]],
  ["a private source", [{ src_ip: "10.0.0.5", dst_ip: A }], [A]],
  ["a honeypot's relayed request", [{ dst_ip: "www.search.example", src_ip: A }], [A]],
  ["nested ends", [{ source: { ip: A }, destination: { ip: SENSOR } }], [A]],
  ["two defanged ends", lines("src_ip,dst_ip", "192.0.2[.]1,192.0.2[.]2"), [A, B]],
  ["an address and its network", [{ ip_address: A, cidr_block: "192.0.2.0/24" }], [A]],
  ["an address and its provider", [{ ipAddress: A, isp: "Cloud", domain: "cloud.example" }], [A]],
  ["an address and a domain", lines("ip,domain,country", `${A},bad.example,NL`), [A, "bad.example"]],
  ["networks and their holders", lines("network,asn,domain", "192.0.2.0/24,AS64500,cloud.example"), ["192.0.2.0/24"]],
  [
    "ranges and their holders",
    lines("start_ip,end_ip,domain", "192.0.2.0,192.0.2.255,cloud.example"),
    ["192.0.2.0/24"],
  ],
  [
    "uneven ranges with no header",
    lines("192.0.2.0,192.0.2.191,One,http://one.example/", "203.0.113.0,203.0.113.7,Two,http://two.example/"),
    ["192.0.2.0/25", "192.0.2.128/26", "203.0.113.0/29"],
  ],
  ["relays and their operators", lines(`${A}|one|9001|op@mail.example`, `${B}|two|443|me@mail.example`), [A, B]],
  ["look-alikes", lines("domain,original,dns_mx", "examp1e.com,example.com,mx.example.net"), ["examp1e.com"]],
  ["relays with short field names", { relays: [{ n: "one", f: SHA1, a: [A] }] }, [A]],
  [
    "a list of certificates",
    lines("# SSL Certificate Blacklist (SHA1 Fingerprints)", "# Date,SHA1", `2026-01-01,${SHA1}`),
    [],
  ],
  ["a package's description", { repository: { url: "https://code.example/a" }, bugs: { email: "a@code.example" } }, []],
])("only what is accused is taken from %s", async ([, content, expected]) => {
  expect((await read(content)).malicious).toEqual(expected);
});

test("the other end of a connection is kept and noted, and can be chosen", async () => {
  const log = lines("src_ip,dst_ip", `${A},${SENSOR}`);
  const { of, notes } = await read(log);
  expect(contextOf(of(A))).toEqual([`Other end of the connection: ${SENSOR}`]);
  expect(notes).toContain(SENSOR);
  expect((await read(log, { columns: ["dst_ip"] })).malicious).toEqual([SENSOR]);
});

test("a file's name can say that its hashes are fingerprints", async () => {
  expect((await read(lines(MD5), { fileName: "ja3_blocklist.txt" })).values).toEqual([]);
  expect((await read(lines(`${SHA1},${A}`, `${SHA1},${B}`), { fileName: "tor-relays.csv" })).malicious).toEqual([A, B]);
  expect((await read(lines(MD5), { fileName: "cert-ua-hashes.txt" })).malicious).toEqual([MD5]);
});

test.for([
  lines("indicator,Classification", `${A},TLP-AMBER`),
  lines("indicator;Sharing", `${A};Amber`),
  lines("indicator,Ticket", `${A},From a partner (TLP:AMBER)`),
  JSON.stringify({ handling: "TLP:AMBER", data: [{ ip: A }] }),
])("a marking counts in any column: %s", async (content) => {
  expect((await read(content)).of(A).labels).toMatchObject([{ name: "TLP:AMBER" }]);
});
