import { expect, test } from "vitest";
import { appliesTo } from "../../src/formats/warning-list/matching-attributes.ts";
import { readWarningEntries } from "../../src/formats/warning-list/warning-entries.ts";
import { readWarningList } from "../../src/formats/warning-list/warning-list.ts";
import { bufferSource } from "../../src/io/bytes.ts";
import { builtInTypes } from "../../src/values/indicators/indicator-types.ts";
import { entriesOf } from "../../src/values/warnings/chunks.ts";

async function read(content, chosenType) {
  const bytes = Buffer.from(typeof content === "string" ? content : JSON.stringify(content, null, 1));
  const file = await readWarningList(bufferSource(bytes), 1e6);
  const type = chosenType ?? file.type ?? "mixed";
  const { chunks, rejected } = await readWarningEntries({ ...file, type }, file.rows(type));
  const entries = chunks.flatMap(entriesOf).map(({ entry, comment }) => (comment ? `${entry} # ${comment}` : entry));
  return { type, entries, rejected };
}

test.for([
  "192.0.2.1 # our gateway\nour-firm.com ; our site\n",
  "192.0.2.1 our gateway\nour-firm.com - our site\n",
  "192.0.2.1,our gateway\nour-firm.com,our site\n",
  "192.0.2.1\tour gateway\r\nour-firm.com\tour site\r\n",
  "our gateway;192.0.2.1\nour site;our-firm.com\n",
  'value,comment\n192.0.2.1,"our\ngateway"\n,\n"our-firm.com",our site\n',
  "Known good, 2026\n\nid,note,indicator\n1,our gateway,192.0.2.1\n2,our site,our-firm.com\n",
  "sep=;\nEintrag;Bemerkung\n192.0.2.1;our gateway\nour-firm.com;our site\n",
  { list: { "192.0.2.1": "our gateway", "our-firm.com": "our site" } },
])("a value and its comment are read from %j", async (content) => {
  expect(await read(content)).toEqual({
    type: "mixed",
    entries: ["192.0.2.1 # our gateway", "our-firm.com # our site"],
    rejected: [],
  });
});

test.for([
  "192.0.2.8-192.0.2.12",
  "192.0.2.8 - 192.0.2.12",
  "192.0.2.8 to 192.0.2.12",
  "192.0.2.8-12",
  "Start IP,End IP\n192.0.2.8,192.0.2.12",
  "192.0.2.8 255.255.255.252\n192.0.2.12",
  "192.0.2.8/30, 192.0.2.12",
  { type: "cidr", list: ["192.0.2.8-192.0.2.12"] },
])("a range is read from %j", async (content) => {
  expect(await read(content)).toMatchObject({ entries: ["192.0.2.8/30", "192.0.2.12"], rejected: [] });
});

test("a name in a comment is not protected, and a comma in a URL is a part of it", async () => {
  expect((await read("domain,comment\na.com,b.com\n")).entries).toEqual(["a.com # b.com"]);
  expect((await read("a.com,b.com bought it\nc.com # was d.com, e.com\n")).entries).toEqual([
    "a.com # b.com bought it",
    "c.com # was d.com, e.com",
  ]);
  expect((await read("https://a.com/x,y\nhttps://a.com/z,y\n")).entries).toEqual([
    "https://a.com/x,y",
    "https://a.com/z,y",
  ]);
});

test("a line that would protect nothing is rejected with its number", async () => {
  const text =
    "a.com\n\n192.0.2.300\nask the network team\n192.0.2.9-192.0.2.1\n192.0.2.1/33 # ours\n192.0.2.999,b.com\n";
  const { entries, rejected } = await read(text);
  expect(entries).toEqual(["a.com", "b.com"]);
  expect(rejected.map(({ line }) => line)).toEqual([3, 4, 5, 6, 7]);
  expect(rejected[1].reason).toMatch(/not an address.*`type=string`/);
  expect(rejected[2].reason).toMatch(/not a range/);
  expect((await read("value,comment\na.com,\n,forgotten\n")).rejected).toMatchObject([{ line: 3 }]);
});

test("a list of type string takes any text, unless it is only about types that have a shape", async () => {
  expect((await read("Some Mutex # harmless\n192.0.2.1,ours\n", "string")).entries).toEqual([
    "some mutex # harmless",
    "192.0.2.1 # ours",
  ]);
  const hashes = { type: "string", matching_attributes: ["md5"], list: ["a".repeat(32), "b".repeat(128)] };
  expect((await read(hashes)).rejected).toMatchObject([{ text: "b".repeat(128) }]);
});

test.for([
  "1,a.com\n2,b.com\n",
  "sep=;\n1.0;;a.com\n2.0;;b.com\n",
  "rank,domain\n#N/A,a.com\n2,b.com\n",
  "GlobalRank,TldRank,Domain,TLD\n1,1,a.com,com\n2,2,b.com,com\n",
  "origin,rank\nhttps://a.com,1000\nhttps://b.com,1000\n",
  { name: "Top 10K most-used sites", type: "hostname", list: ["a.com", "b.com"] },
])("%j is a ranking", async (content) => {
  expect(await read(content)).toEqual({ type: "ranking", entries: ["a.com", "b.com"], rejected: [] });
});

test.for([
  [["ip-src", "domain|ip"], "Address CIDR"],
  [["email-src", "domain|ip", "dns-soa-email"], "EmailAddress"],
  [["hostname", "url", "domain|ip"], "Host URL"],
  [["filename|md5", "sha512"], "File"],
  [["domain|ip"], "Address CIDR Host"],
  [["phone-number"], ""],
])("the attributes %j stand for the types %j", ([attributes, names]) => {
  const types = builtInTypes.filter(appliesTo(attributes));
  expect(
    types
      .map(({ name }) => name)
      .sort()
      .join(" "),
  ).toBe(names);
});
