import { dirname } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { addList, linesIn } from "../../support/lists.ts";
import { hasTool, tool } from "../../support/run/tools.ts";
import { sharedServer, tempFile } from "../../support/server.ts";

const server = await sharedServer();
const analyst = await server.org();

const [MD5, SHA1] = ["A".repeat(32), "B".repeat(40)];
const longHost = (length) =>
  `${["a", "b", "c"].map((letter) => letter.repeat(63)).join(".")}.${"d".repeat(length - 196)}.com`;
const INJECTION = `"; sid:1;) alert ip any any -> any any (msg:"x|00|\\`;
const MUTEXES = ["=1+2", "+3+4", "-5+6", "@SUM(7,8)", 'a,"b"'];
const stored = {
  addresses: ["ip", "192.0.2.5", "2001:db8::42", "2001:db8:1:2:3:4:5:6"],
  cidrBlocks: ["Block", "198.51.100.0/25", "2001:db8:bad::/48"],
  hosts: ["hostName", "bad-host.com", "-odd_.bad-host.com", "8.0.0.0.10.rpz-ip", longHost(200), longHost(253)],
  urls: [
    "text",
    "https://me@bad-host.com:8443?q=ü#top",
    `http://bad-host.com/${INJECTION}`,
    "ftp://bad-host.com/a",
  ].concat([
    "http://bad-host.com/a\u2028192.0.2.53",
    `http://bad-host.com/${";".repeat(5000)}`,
    "http://[2001:db8::1]/",
  ]),
  userAgents: ["User Agent String", INJECTION, "#fields", "-", "(empty)", "Mözilla/5.0"],
  emailAddresses: ["address", "boss@bad-host.com"],
  mutexes: ["Mutex", ...MUTEXES],
};
// A list starts with its best entries, so falling scores keep them in the order above.
let confidence = 100;
for (const [branch, [field, ...values]] of Object.entries(stored)) {
  for (const value of values) await analyst.indicator(branch, { [field]: value, confidence: confidence-- });
}
await analyst.indicator("files", { md5: MD5, sha1: SHA1 });

const types = "Address,CIDR,Host,URL,User Agent,EmailAddress,File,Mutex";
const list = await addList(server, analyst, { types });
const textAs = async (format) => (await list.fetch(`?format=${format}`)).text;

test("plain is a value a line and nothing else, by any reader's idea of a line", async () => {
  const values = Object.values(stored).flatMap((entry) => entry.slice(1));
  const { text, headers } = await list.fetch();
  expect(headers["content-type"]).toBe("text/plain; charset=utf-8");
  expect(linesIn(text)).toEqual([...values.filter((value) => !value.includes("\u2028")), MD5, SHA1].sort());
  expect((await list.explain(stored.urls[4])).reasons).toEqual([
    { code: "type", text: expect.stringMatching(/line separator/) },
  ]);
});

test("hosts holds only the hosts", async () => {
  expect(await textAs("hosts")).toBe(
    stored.hosts
      .slice(1)
      .map((host) => `0.0.0.0 ${host}\n`)
      .join(""),
  );
});

test("csv runs no formula, and every row is as wide as the header", async () => {
  const [header, ...rows] = parse(await textAs("csv"));
  expect(header).toEqual(["Type", "Value", "Rating", "Confidence", "DateAdded", "LastModified"]);
  expect(rows.flat().filter((cell) => /^[=+\-@]/.test(cell))).toEqual([]);
  const mutexes = rows.filter(([type]) => type === "Mutex").map(([, value]) => value);
  expect(mutexes).toEqual(["'=1+2", "'+3+4", "'-5+6", "'@SUM(7,8)", 'a,"b"']);
  expect((await analyst.all("/v2/indicators/mutexes")).map(({ Mutex }) => Mutex)).toEqual(MUTEXES);
});

test("zeek has three fields a line, and escapes what its reader would misread", async () => {
  const [header, ...rows] = (await textAs("zeek"))
    .trimEnd()
    .split("\n")
    .map((line) => line.split("\t"));
  expect(header).toEqual(["#fields", "indicator", "indicator_type", "meta.source"]);
  expect(rows.filter((row) => row.length !== 3)).toEqual([]);
  const ofType = (name) => rows.filter(([, type]) => type === `Intel::${name}`).map(([value]) => value);
  expect(ofType("SOFTWARE")).toEqual([
    INJECTION.replace("\\", "\\x5c"),
    "\\x23fields",
    "\\x2d",
    "\\x28empty)",
    "Mözilla/5.0",
  ]);
  expect(ofType("FILE_HASH")).toEqual([MD5.toLowerCase(), SHA1.toLowerCase()]);
  expect(ofType("URL")[0]).toBe("bad-host.com:8443/?q=ü");
  expect(ofType("SUBNET")).toEqual(stored.cidrBlocks.slice(1));
});

test("rpz blocks names and addresses, and no host can pose as an address rule", async () => {
  const zone = await textAs("rpz");
  expect(zone.match(/^\S+(?=\.rpz-ip CNAME \.$)/gm)).toEqual([
    "32.5.2.0.192",
    "128.42.zz.db8.2001",
    "128.6.5.4.3.2.1.db8.2001",
    "25.0.100.51.198",
    "48.zz.bad.db8.2001",
  ]);
  expect(zone).toContain("\nbad-host.com CNAME .\n*.bad-host.com CNAME .\n");
  expect(zone).not.toContain(longHost(253));
});

test("rpz names what lies between a listed domain and a listed name far below it", async () => {
  const owner = await server.org();
  for (const name of ["top.example", "a.b.c.top.example", "y.top.example", "x.y.top.example", "a.b.alone.example"]) {
    await owner.host(name);
  }
  const zone = (await (await addList(server, owner, { types: "Host", format: "rpz" })).fetch()).text;
  expect(zone.match(/(?<=^\*\.)\S+(?= CNAME \.$)/gm).slice(5)).toEqual(["b.c.top.example", "c.top.example"]);
});

test.skipIf(!hasTool("named-checkzone"))(
  "BIND loads the zone, even an empty one, and its serial rises with a change",
  async () => {
    const checkZone = tool("named-checkzone");
    const serialOf = (zone) =>
      Number(/loaded serial (\d+)\nOK/.exec(checkZone(`${"z".repeat(46)}.rpz`, tempFile("zone", zone)))[1]);
    const before = serialOf(await textAs("rpz"));
    await server.admin.post("/v2/admin/exclusions", { type: "Host", value: "anything.com" });
    expect(serialOf(await textAs("rpz"))).toBeGreaterThan(before);
    const empty = await addList(server, await server.org(), { types: "Host", format: "rpz" });
    expect(serialOf((await empty.fetch()).text)).toBeGreaterThan(0);
  },
);

test("no value breaks out of its Suricata rule, and no two rules share an id", async () => {
  const rules = linesIn(await textAs("suricata"));
  // Two for each address and block, three for each host, one for each user agent, and one for each web URL that fits.
  expect(rules).toHaveLength(2 * 5 + 3 * 5 + 5 + 4);
  const sids = rules.map(
    (rule) => /^alert [^"]+\(msg:"[^";\\]+";(?: [^"]+"[^";\\]+";)*[^"]* sid:(\d+); rev:1;\)$/.exec(rule)?.[1],
  );
  expect(new Set(sids.filter(Boolean)).size).toBe(rules.length);
});

test.skipIf(!hasTool("suricata"))("Suricata loads every rule", async () => {
  const suricata = tool("suricata");
  const rules = await textAs("suricata");
  const file = tempFile("list.rules", rules);
  const config = tempFile("suricata.yaml", "%YAML 1.1\n---\nlogging:\n  default-log-level: info\n");
  const output = suricata("-T", "-v", "-c", config, "-S", file, "-l", dirname(file));
  expect(output).toContain(`${linesIn(rules).length} rules successfully loaded, 0 rules failed`);
});
