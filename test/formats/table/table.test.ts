import { stringify } from "csv-stringify/sync";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readDate } from "../../../src/formats/reading/dates.ts";
import { Mutex } from "../../../src/values/indicators/indicator-types.ts";
import { lines, MD5, OTHER_MD5, OTHER_SHA256, read, SHA1, SHA256, zip } from "../../support/read.ts";
import { casesOf } from "../../support/run/full-run.ts";

const FILE = `File ${MD5} : ${SHA1} : ${SHA256}`;

test("a header inside a comment names the columns, and links to the vendor are not read", async () => {
  const { values, of, rejected } = await read(
    lines(
      "###########",
      "# Dump, recent only #",
      '# "first_seen_utc","ioc_id","ioc_value","ioc_type","malware_printable","last_seen_utc","confidence_level","reference","tags","vendor_link"',
      '"2026-03-01 10:00:00", "1", "203.0.113.5:443", "ip:port", "Loader", "", "75", "None", "c2,tlp:green", "https://vendor.example/1"',
      '"2026-03-01 11:00:00", "2", "bad-host.com/gate", "url", "None", "", "50", "https://blog.example/a", "", "https://vendor.example/2"',
      "# Number of entries: 2",
    ),
  );
  expect([values, rejected]).toEqual([["Address 203.0.113.5", "URL http://bad-host.com/gate"], []]);
  expect(of("203.0.113.5")).toMatchObject({
    confidence: 75,
    tags: ["Loader", "c2"],
    labels: [{ name: "TLP:GREEN" }],
    firstSeen: Date.UTC(2026, 2, 1, 10),
  });
});

test.for([
  [
    "hashes of one row are one file, and look-alikes are none",
    lines("sha256_hash,md5_hash,sha1_hash,file_name,imphash", `${SHA256},${MD5},${SHA1},a.zip,${OTHER_MD5}`),
    [FILE],
  ],
  ["hashes in one cell", lines("value,entity_type", `"${SHA256},${MD5},${SHA1}",file`), [FILE]],
  [
    "two files in a row",
    lines("sha256,dropped", `${SHA256},${OTHER_SHA256}`),
    [`File ${SHA256}`, `File ${OTHER_SHA256}`],
  ],
  [
    "every column of indicators",
    lines("Domain;Resolved IP;Sender", "a.example;192.0.2.1, 192.0.2.2;", ";;x@b.example"),
    ["Host a.example", "Address 192.0.2.1", "Address 192.0.2.2", "EmailAddress x@b.example"],
  ],
  [
    "a type column with a misleading name",
    lines(
      "Indicator,Data,Note",
      "Description,https://vendor.example/post,About",
      "file_name,a.zip,",
      "URL,a[.]example,C2",
      `MD5,${SHA1},`,
    ),
    ["Host a.example", `File ${SHA1}`],
  ],
  [
    "pairs and rules among typed rows",
    lines(
      "type,value",
      `filename|md5,a.exe|${MD5}`,
      'yara,"rule a {',
      '# condition: ""x""',
      '}"',
      "link,https://vendor.example/",
      "domain|ip,a.example|192.0.2.1",
    ),
    [`File ${MD5}`, "Host a.example", "Address 192.0.2.1"],
  ],
  [
    "no header",
    lines("mutex,Lock,first", "domain,a.example,second", "ip,192.0.2.1,third"),
    ["Mutex Lock", "Host a.example", "Address 192.0.2.1"],
  ],
  [
    "no header, and a column of references",
    lines("a.example,Used by x,https://vendor.example/x", "b.example,Used by y,https://vendor.example/y"),
    ["Host a.example", "Host b.example"],
  ],
  [
    "a header in another language",
    lines("Adresa|Popis", "192.0.2.1|první", "192.0.2.2|druhý"),
    ["Address 192.0.2.1", "Address 192.0.2.2"],
  ],
  [
    "columns that describe an address",
    lines("ip_address,port,hostname,as_number,country", "192.0.2.1,443,vm1.cloud.example,64500,NL"),
    ["Address 192.0.2.1"],
  ],
  [
    "ranges with no header",
    lines("192.0.2.0\t192.0.2.255\tabuse@isp.example", "198.51.100.0\t198.51.100.127\t"),
    ["CIDR 192.0.2.0/24", "CIDR 198.51.100.0/25"],
  ],
  [
    "typed values with a link each",
    lines("2026-01-01,ip,192.0.2.1,https://one.example/1", "2026-01-02,url,http://a.example/,https://two.example/2"),
    ["Address 192.0.2.1", "URL http://a.example/"],
  ],
  ["ranges", lines("Start\tEnd\tNetmask\tName", "192.0.2.0\t192.0.2.255\t24\tNET"), ["CIDR 192.0.2.0/24"]],
  [
    "one table below another",
    lines(
      "Domain,Notes",
      "a.example,x",
      "",
      "First seen,MD5,File name",
      `2026-01-01,${MD5},a.zip`,
      "Domain,Notes",
      "b.example,y",
    ),
    ["Host a.example", `File ${MD5}`, "Host b.example"],
  ],
  [
    "a stray quote",
    lines("ip,note", '192.0.2.1,"open', '192.0.2.2,5" disk', '192.0.2.3,"fine"'),
    ["Address 192.0.2.1", "Address 192.0.2.2", "Address 192.0.2.3"],
  ],
  [
    "our own report",
    lines(
      "Type,Value,Rating,Confidence",
      "Mutex,'=1+2,null,null",
      "Registry Key,HKEY_USERS\\a : b : REG_SZ,3.00,60",
      "ASN,ASN64500,null,null",
    ),
    ["Mutex =1+2", "Registry Key HKEY_USERS\\a : b : REG_SZ", "ASN ASN64500"],
  ],
  [
    "a Zeek file",
    lines(
      "#fields\tindicator\tindicator_type\tmeta.source\tmeta.url",
      "a.example/x\tIntel::URL\tus\thttps://vendor.example/",
      "a.zip\tIntel::FILE_NAME\tus\t-",
      `${SHA1}\tIntel::CERT_HASH\tus\t-`,
      "192.0.2.0/24\tIntel::SUBNET\tus\t-",
    ),
    ["URL http://a.example/x", "CIDR 192.0.2.0/24"],
  ],
])("%s", async ([, content, expected]) => {
  const { values, rejected } = await read(content);
  expect([values, rejected]).toEqual([expected, []]);
});

test("a rejected row keeps its line number after a cell of several lines", async () => {
  const { rejected } = await read(
    lines("type,value,note", 'ip,192.0.2.1,"two', 'lines"', "ip,192.0.2.999,", "ip,,lost"),
  );
  expect(rejected.map(({ line }) => line)).toEqual([4, 5]);
});

test("a table that says nothing names the flags, and they then read it", async () => {
  const content = lines("Thing,Notes", "Lock1,a", "Lock2,b");
  await expect(read(content)).rejects.toThrow(/`column`.*`type`.*"Thing", "Notes"/);
  expect((await read(content, { columns: ["thing"], type: Mutex })).values).toEqual(["Mutex Lock1", "Mutex Lock2"]);
  await expect(read(content, { columns: ["other"] })).rejects.toThrow(/no column "other"/);
});

test("day and month are told from the column, and never guessed", async () => {
  const table = (...dates) => lines("ip,first seen", ...dates.map((date, index) => `192.0.2.${index},${date}`));
  const firstSeen = async (...args) => (await read(...args)).of("192.0.2.0").firstSeen;
  expect(await firstSeen(table("01/02/2026", "13/02/2026"))).toBe(Date.UTC(2026, 1, 1));
  expect(await firstSeen(table("01/02/2026"), { dateOrder: "mdy" })).toBe(Date.UTC(2026, 0, 2));
  expect(await firstSeen(table("01/02/2026"))).toBeUndefined();
  expect((await read(table("01/02/2026"))).notes).toMatch(/`dateOrder=dmy`/);
});

test.for([
  "2026/3/14 15:00",
  "14.03.2026 15:00",
  "3/14/26 3:00 PM",
  "Sat, 14 Mar 2026 17:00:00 +0200",
  "March 14th, 2026 15:00 UTC",
  "1773500400",
  "46095.625",
])("%s is a date", (text) => expect(readDate(text)).toBe(Date.UTC(2026, 2, 14, 15)));

test("confidence may be a word, a percentage or a fraction, and an unknown marking is the strictest", async () => {
  const confidences = async (...cells) =>
    (await read(lines("ip;confidence", ...cells.map((cell) => `192.0.2.1;${cell}`)))).entries.map(
      ({ draft }) => draft.confidence,
    );
  expect(await confidences("High", "80 %", "1", "250")).toEqual([85, 80, 1, undefined]);
  expect(await confidences("0,35", "1")).toEqual([35, 100]);
  expect((await read(lines("ip,TLP", "192.0.2.1,secret"))).of("192.0.2.1").labels).toEqual([{ name: "TLP:RED" }]);
});

test("every sheet of a workbook is read", async () => {
  const sheet = (...rows) => `<worksheet xmlns="urn:x"><sheetData>${rows.join("")}</sheetData></worksheet>`;
  const inline = (place, text) => `<c r="${place}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const { format, values, of, rejected } = await read(
    zip({
      "xl/workbook.xml": "<workbook/>",
      "xl/sharedStrings.xml": "<sst><si><t>IOC</t></si><si><r><t>a[.]</t></r><r><t>example</t></r></si></sst>",
      "xl/worksheets/sheet1.xml": sheet(`<row r="1">${inline("A1", "Read me")}</row>`),
      "xl/worksheets/sheet2.xml": sheet(
        `<row r="2"><c r="B2" t="s"><v>0</v></c>${inline("D2", "First seen")}</row>`,
        '<row r="3"><c r="B3" t="s"><v>1</v></c><c r="D3"><v>46095</v></c></row>',
        `<row r="7">${inline("B7", "192.0.2.999")}</row>`,
      ),
    }),
  );
  expect([format, values, rejected.map(({ line }) => line)]).toEqual(["xlsx", ["Host a.example"], [7]]);
  expect(of("a.example").firstSeen).toBe(Date.UTC(2026, 2, 14));
});

test("a table reads the same however it is saved, and however its bytes arrive", async () => {
  const note = fc.array(fc.constantFrom("é", "€", '"', ",", ";", "|", "\t", "\n", " ", "x", "#"), { maxLength: 8 });
  const saving = fc.record({
    notes: fc.array(
      note.map((marks) => `<${marks.join("")}>`),
      { minLength: 1, maxLength: 6 },
    ),
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    end: fc.constantFrom("\n", "\r\n", "\r"),
    encoding: fc.constantFrom("utf8", "utf16le"),
    quoted: fc.boolean(),
    title: fc.constantFrom("", "Weekly report\n\n", "# exported today\n"),
    size: fc.integer({ min: 1, max: 40 }),
  });
  const readsBack = async ({ notes, delimiter, end, encoding, quoted, title, size }) => {
    const rows = [["Description", "Domain"], ...notes.map((text, index) => [text, `h${index}.example`])];
    const bytes = Buffer.from(
      `\uFEFF${title}${stringify(rows, { delimiter, quoted })}`.replaceAll("\n", end),
      encoding,
    );
    async function* inParts(start = 0, stop = bytes.length) {
      for (let at = start; at < stop; at += size) yield bytes.subarray(at, Math.min(at + size, stop));
    }
    const { entries, rejected } = await read("", { source: { size: bytes.length, read: inParts } });
    expect([entries.map(({ draft }) => [draft.description, draft.value.summary]), rejected]).toEqual([
      rows.slice(1),
      [],
    ]);
  };
  await fc.assert(fc.asyncProperty(saving, readsBack), { seed: 11, numRuns: casesOf(300) });
});

test("a value that stands alone in the wrong column is rejected, and is not taken for a heading", async () => {
  const { rejected } = await read(
    lines("date,ip,port", "2026-01-01,192.0.2.1,80", "2026-01-02,192.0.2.2,80", "203.0.113.999"),
  );
  expect(rejected).toMatchObject([{ line: 4, text: "203.0.113.999" }]);
});

test.for([",", ";"])("a Zeek file that was saved with %s between its cells reads the same", async (delimiter) => {
  const text = lines(
    "#fields|indicator|indicator_type|meta.source",
    "bad.example/a|Intel::URL|lab",
    "192.0.2.7|Intel::ADDR|lab",
  );
  expect((await read(text.replaceAll("|", delimiter))).values).toEqual([
    "URL http://bad.example/a",
    "Address 192.0.2.7",
  ]);
});
