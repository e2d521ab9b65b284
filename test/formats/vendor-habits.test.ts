// Habits seen in files that vendors publish, with invented values.
import { expect, test } from "vitest";
import { readWarningList } from "../../src/formats/warning-list/warning-list.ts";
import { bufferSource } from "../../src/io/bytes.ts";
import { lines, MD5, OTHER_MD5, OTHER_SHA256, read, SHA1, SHA256, zip } from "../support/read.ts";

const INTRO = "The loader was first seen in March, when it called bad[.]example for orders.";

test("a host keeps its leading underscore, and emphasis is taken off", async () => {
  const { values } = await read(lines(INTRO, "It asks _spf.bad[.]example and _second[.]example_."));
  expect(values).toEqual(["Host bad.example", "Host _spf.bad.example", "Host second.example"]);
});

test("a defanged pattern of names is rejected, not passed over", async () => {
  const { values, rejected } = await read(lines(INTRO, "node-{1,30}[.]bad.example"));
  expect([values, rejected.map(({ text }) => text)]).toEqual([["Host bad.example"], ["node-{1,30}[.]bad.example"]]);
});

test("the block under a heading of mutexes is read, and no more", async () => {
  const { values } = await read(
    lines(INTRO, "## Mutexes", "```", "ONLY_ONE", "Global\\Fri Aug 13", "```", "", "Thanks", "## Paths", "C:\\a.pdb"),
  );
  expect(values).toEqual(["Host bad.example", "Mutex ONLY_ONE", "Mutex Global\\Fri Aug 13"]);
});

test.for(["=== Static RC4 key for strings", "## Code signing certificate", ".Thumbprint"])(
  "the digits under %s are not a file",
  async (heading) => {
    const { values, notes } = await read(lines(INTRO, heading, "----", MD5, "----", "== Samples", SHA256));
    expect(values).toEqual(["Host bad.example", `File ${SHA256}`]);
    expect(notes).toContain(MD5);
  },
);

test("a file's size and fuzzy hash do not part its hashes, but the next file's name does", async () => {
  const { values } = await read(
    lines(
      ...[`MD5: ${MD5}`, "File size: 100", `SHA1: ${SHA1}`, "SSDEEP: 3:abc:def", `SHA256: ${SHA256}`, ""],
      ...[`MD5: ${OTHER_MD5}`, "File name: b.exe", `SHA256: ${OTHER_SHA256}`],
    ),
  );
  expect(values).toEqual([`File ${MD5} : ${SHA1} : ${SHA256}`, `File ${OTHER_MD5}`, `File ${OTHER_SHA256}`]);
});

test.for([
  ["list", lines("The blog post is available at", "https://vendor.example/post/", "", "http://bad.example/a")],
  [
    "prose",
    lines(
      ...["These are from", "https://vendor.example/paper.pdf[", '"The paper"]', ""],
      ...["More information is on", "https://vendor.example[our site] at", "https://vendor.example/post/.", ""],
      ...["|===", "|URL", "|http://bad.example/a", "|==="],
    ),
  ],
])("in a %s with no defanging, a link to the write-up is not an indicator", async ([expected, text]) => {
  const { format, values, notes } = await read(text);
  expect([format, values]).toEqual([expected, ["URL http://bad.example/a"]]);
  expect(notes).toContain("https://vendor.example/post/");
});

test("a report that defangs only some values still gives its columns of indicators and its paths on addresses", async () => {
  const { values } = await read(
    lines(INTRO, "192.0.2.7/bot.arm", "", "| Domain | Reason |", "|---|---|", "| `c2.example` | Like good.example |"),
  );
  expect(values).toEqual(["Host bad.example", "URL http://192.0.2.7/bot.arm", "Host c2.example"]);
});

test("in an AsciiDoc table with a cell on each line, every cell keeps its column", async () => {
  const row = (host) => ["", `|${host}`, "|run.sh", "|Hoster.com", "|C&C server"];
  const { values } = await read(
    lines("|===", "|Domain |Filename |Hosting provider |Details", ...row("a.example"), ...row("b.example"), "|==="),
  );
  expect(values).toEqual(["Host a.example", "Host b.example"]);
});

test("the names of ransom notes are not hosts", async () => {
  const { values } = await read(lines("Domains:", "bad.example", "", "Ransom notes:", "README.locked"));
  expect(values).toEqual(["Host bad.example"]);
});

test("a column of targets is read only if it is defanged", async () => {
  const table = (target) => read(lines("FQDN,Target", `a[.]example,${target}`));
  expect((await table("b[.]example")).values).toEqual(["Host a.example", "Host b.example"]);
  expect((await table("bank.example")).values).toEqual(["Host a.example"]);
});

test("a column that is empty for hundreds of rows is read once it has a value", async () => {
  const rows = Array.from({ length: 300 }, (_, index) => `h${index}.example,`);
  const { values } = await read(
    lines("Domain,Resolution", ...rows, "a.example,192.0.2.1", "b.example,https://vendor.example/post"),
  );
  expect(values.slice(300)).toEqual(["Host a.example", "Address 192.0.2.1", "Host b.example"]);
});

test("the hashes of a sample and of its parent are two files", async () => {
  const { values } = await read(lines("MD5,SHA1,Parent SHA256", `${MD5},${SHA1},${SHA256}`));
  expect(values).toEqual([`File ${MD5} : ${SHA1}`, `File ${SHA256}`]);
});

test("the abuse contact of a network is not accused with it", async () => {
  const { values } = await read(lines("Start\tEnd\tCountry\temail", "192.0.2.0\t192.0.2.255\tNL\tabuse@isp.example"));
  expect(values).toEqual(["CIDR 192.0.2.0/24"]);
});

test("links that a row calls malicious or defangs are URLs, and an attachment's hash is a File", async () => {
  const { values } = await read(
    lines(
      ...["type,value", "phishing_link,http://a.example/1", "link,hxxp://b[.]example/2"],
      ...["link,https://vendor.example/post", "filename,invoice[.]zip", `attachment_md5,${MD5}`],
    ),
  );
  expect(values).toEqual(["URL http://a.example/1", "URL http://b.example/2", `File ${MD5}`]);
});

test("STIX 1 from a MISP whose organization has no name is read, and other faults still are refused", async () => {
  const stix = (declaration) =>
    `<STIX_Package xmlns:s="http://stix.mitre.org/stix-1" xmlns:D="http://cybox.mitre.org/objects#DomainNameObject-1"
      ${declaration}="https://misp.example"><Observable><D:Value>bad.example</D:Value></Observable></STIX_Package>`;
  expect((await read(stix("xmlns:"))).values).toEqual(["Host bad.example"]);
  await expect(read(stix("xmlns:My Lab"))).rejects.toThrow("not well-formed");
});

test("an OpenIOC item with no content is rejected with that reason", async () => {
  const { rejected } = await read(
    '<ioc><IndicatorItem condition="is"><Context search="Network/DNS"/><Content/></IndicatorItem></ioc>',
  );
  expect(rejected).toEqual([{ line: 1, text: "Network/DNS", reason: "The item's Content is empty." }]);
});

test("a workbook with prefixes, dates from 1904, an emptied cell and a hash that became a number", async () => {
  const text = (place, index) => `<x:c r="${place}" t="s"><x:v>${index}</x:v></x:c>`;
  const texts = ["Domain", "MD5", "First seen", "a.example"].map(
    (each) => `<si><t>${each}</t><rPh><t>x</t></rPh></si>`,
  );
  const { values, of, rejected } = await read(
    zip({
      "xl/workbook.xml": '<workbook><workbookPr date1904="true"/></workbook>',
      "xl/SharedStrings.xml": `<sst>${texts.join("")}</sst>`,
      "xl/worksheets/sheet1.xml": "<worksheet><sheetData/></worksheet>",
      "xl/worksheets/sheet2.xml": `<x:worksheet xmlns:x="urn:x"><x:sheetData>
        <x:row r="1">${text("A1", 0)}${text("B1", 1)}${text("D1", 2)}</x:row>
        <x:row r="2">${text("A2", 3)}<x:c r="B2" t="s"/><x:c r="D2" s="1"><x:v>44633</x:v></x:c></x:row>
        <x:row r="4"><x:c r="B4"><x:v>1.234567890123457E+31</x:v></x:c></x:row>
      </x:sheetData></x:worksheet>`,
    }),
  );
  expect([values, of("a.example").firstSeen]).toEqual([["Host a.example"], Date.UTC(2026, 2, 14)]);
  expect(rejected).toMatchObject([{ line: 4, reason: expect.stringContaining("rounded it as a number") }]);
});

test.for(["```json\nLIST\n```", "// Our ranges\nLIST"])("a warning list saved as %j is still JSON", async (saved) => {
  const text = saved.replace("LIST", '{"type": "CIDR", "list": ["192.0.2.0/24"]}');
  const list = await readWarningList(bufferSource(Buffer.from(text)), 1000);
  const entries = [];
  for await (const group of list.rows()) entries.push(...group);
  expect([list.type, entries]).toMatchObject(["cidr", [{ line: 2, text: "192.0.2.0/24" }]]);
});

test("a padded TLP tag still marks, and a name keeps its joiners", async () => {
  const info = "حمله\u200cها 👩\u200d🔬";
  const Attribute = [{ type: "domain", value: "bad.example", to_ids: true }];
  const { groups, of } = await read({ Event: { info, Tag: [{ name: "tlp:red\0" }], Attribute } });
  expect(groups).toMatchObject([{ name: info }]);
  expect(of("bad.example").labels).toEqual([{ name: "TLP:RED" }]);
});
