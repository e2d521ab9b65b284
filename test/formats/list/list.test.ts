import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readWarningList } from "../../../src/formats/warning-list/warning-list.ts";
import { bufferSource } from "../../../src/io/bytes.ts";
import { Host, Mutex } from "../../../src/values/indicators/indicator-types.ts";
import { lines, MD5, OTHER_MD5, read, SHA256, zip } from "../../support/read.ts";

test("comments are not indicators, and a bad line is named by its number", async () => {
  const { format, values, rejected } = await read(
    lines(
      "# See https://vendor.example/feed",
      "203.0.113.1 # scanner.vendor.example",
      "203.0.113.2\t// 203.0.113.99",
      "   ",
      "203.0.113.300",
      "not a value",
      "http://bad-host.com/a#top",
      "198.51.100.0-198.51.100.130",
    ),
  );
  expect(format).toBe("list");
  expect(values).toEqual([
    "Address 203.0.113.1",
    "Address 203.0.113.2",
    "URL http://bad-host.com/a#top",
    "CIDR 198.51.100.0/25",
    "CIDR 198.51.100.128/31",
    "Address 198.51.100.130",
  ]);
  expect(rejected.map(({ line, text }) => [line, text])).toEqual([
    [5, "203.0.113.300"],
    [6, "not a value"],
  ]);
});

test.for([
  [
    "blocks with semicolon comments",
    lines("; DROP list", "192.0.2.0/24 ; SBL1", "198.51.100.0/24 ; bad.example"),
    ["CIDR 192.0.2.0/24", "CIDR 198.51.100.0/24"],
  ],
  [
    "a hosts file",
    lines("127.0.0.1 localhost", "::1 ip6-localhost", "0.0.0.0 0.0.0.0", "0.0.0.0\ta.example b.example#x"),
    ["Host a.example", "Host b.example"],
  ],
  [
    "an ad-block filter",
    lines("[Adblock Plus]", "! Title", "||a.example^", "||b.example^$all", "@@||good.example^"),
    ["Host a.example", "Host b.example"],
  ],
  [
    "a policy zone",
    lines("$TTL 30", "@ SOA rpz.example. me.example. 1 2 3 4 5", " NS localhost.", "a.example CNAME . ; note"),
    ["Host a.example"],
  ],
  [
    "resolver settings",
    lines("address=/a.example/0.0.0.0", 'local-zone: "b.example" refuse'),
    ["Host a.example", "Host b.example"],
  ],
  [
    "the output of sha256sum",
    lines(`${SHA256}  invoice.zip`, `${MD5}  my-site.com`),
    [`File ${SHA256}`, `File ${MD5}`],
  ],
  [
    "values on one line",
    `a.example, 192.0.2.1;b.example ${MD5} ${OTHER_MD5}`,
    ["Host a.example", "Address 192.0.2.1", "Host b.example", `File ${MD5}`, `File ${OTHER_MD5}`],
  ],
  [
    "a URL with a comma or a space",
    lines("http://a.example/x,y", "http://a.example/my file.exe", "http://a.example/z phishing"),
    ["URL http://a.example/x,y", "URL http://a.example/my file.exe", "URL http://a.example/z"],
  ],
  [
    "URLs with parameters after a semicolon",
    lines("http://a.example/;id=1", "http://b.example/;id=2"),
    ["URL http://a.example/;id=1", "URL http://b.example/;id=2"],
  ],
  [
    "headings of any wording",
    lines("a.example", "", "Network IOCs", "------", "b.example"),
    ["Host a.example", "Host b.example"],
  ],
  ["a mix of defanged and plain values", lines("a[.]example", "b.example"), ["Host a.example", "Host b.example"]],
  ["one column with a header", lines("Domain", "a.example", "b.example"), ["Host a.example", "Host b.example"]],
  [
    "headings",
    lines("Weekly list", "Domains:", "a.example", "", "Mutexes:", "Global\\x", "", "File names:", "run.zip"),
    ["Host a.example", "Mutex Global\\x"],
  ],
])("%s", async ([, content, expected]) => {
  const { values, rejected } = await read(content);
  expect([values, rejected]).toEqual([expected, []]);
});

test("--type reads lines that have no shape, and leaves out other types", async () => {
  expect((await read(lines("# note", "Global\\a #1", "a.example"), { type: Mutex })).values).toEqual([
    "Mutex Global\\a #1",
    "Mutex a.example",
  ]);
  const hosts = await read(lines("a.example", "192.0.2.1"), { type: Host });
  expect([hosts.values, hosts.notes]).toEqual([["Host a.example"], expect.stringContaining("192.0.2.1")]);
});

test("a marking at the top labels every value", async () => {
  expect((await read(lines("# TLP:AMBER+STRICT", "a.example"))).of("a.example").labels).toEqual([
    { name: "TLP:AMBER+STRICT" },
  ]);
});

test.for([
  ["gzip", gzipSync("a.example\n")],
  ["zip", zip({ "list.txt": "a.example\n", "__MACOSX/._list.txt": "\0" })],
  ["a zip in gzip", gzipSync(zip({ "list.txt": "a.example\n" }))],
  ["UTF-16 with the high byte first", Buffer.from("\uFEFFa.example\r\n", "utf16le").swap16()],
  ["old Mac line ends", "# list\ra.example\r"],
])("%s is opened", async ([, content]) => expect((await read(content)).values).toEqual(["Host a.example"]));

test.for([
  ["%PDF-1.7\n", /PDF/],
  [Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"), /not text/],
  [gzipSync("a.example\n".repeat(1000)).subarray(0, 40), /gzip/],
  [gzipSync(Buffer.alloc(11_000_000, "a\n")), /limit of 10000000 bytes/],
  ["<rss><channel/></rss>", /not STIX/],
  ["a".repeat(1_100_000), /Line 1 is longer/],
])("what cannot be read is refused with the cause (%#)", async ([content, cause]) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test("a warning list gives its name, type and entries", async () => {
  const open = async (content) => {
    const { rows, ...about } = await readWarningList(bufferSource(Buffer.from(content)), 1000);
    const texts = [];
    for await (const group of rows()) texts.push(...group.flatMap(({ values }) => values));
    return { ...about, texts };
  };
  const list = {
    description: "Ours",
    list: [".good.example"],
    matching_attributes: ["domain"],
    name: "Good",
    type: "hostname",
  };
  expect(await open(JSON.stringify(list))).toEqual({
    name: "Good",
    description: "Ours",
    type: "hostname",
    matchingAttributes: ["domain"],
    texts: [".good.example"],
  });
  expect(await open("# ours\r\n192.0.2.0/24 # office\r\n")).toEqual({
    matchingAttributes: [],
    texts: ["192.0.2.0/24"],
  });
  expect(await read(list)).toMatchObject({ format: "misp-warning-list", values: ["Host good.example"] });
});

test.for([
  lines("```json", "// from the chat", '[{"domain": "a.example"}]', "```"),
  lines("```", "Weekly report,", "\x1b[32ma.example\x1b[0m,domain", "b.exe,filename", "Total,", "```"),
])("fences, colours and titles around pasted text change nothing (%#)", async (content) => {
  expect(await read(content)).toMatchObject({ values: ["Host a.example"], entries: [{ line: 3 }], rejected: [] });
});
