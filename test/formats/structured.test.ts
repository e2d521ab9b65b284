import fc from "fast-check";
import { expect, test } from "vitest";
import { OBJECT_NAMESPACES } from "../../src/formats/stix/observables.ts";
import { Refusal } from "../../src/values/errors.ts";
import { lines, MD5, OTHER_MD5, OTHER_SHA1, read, SHA1, SHA256 } from "../support/read.ts";
import { casesOf } from "../support/run/full-run.ts";

const attribute = (type, value, more = {}) => ({ type, value, to_ids: true, ...more });
const event = (uuid, more) => ({ Event: { info: `Event ${uuid}`, uuid, date: "2026-03-01", ...more } });
const MISP = {
  response: [
    event("one", {
      Attribute: [
        attribute("domain|ip", "a.example|192.0.2.1", { comment: "C2", Tag: [{ name: "loader" }] }),
        attribute("link", "https://vendor.example/"),
        attribute("url", "https://vendor.example/post", { category: "External analysis", to_ids: false }),
        attribute("ip-dst", "192.0.2.9", { deleted: true }),
        attribute("imphash", OTHER_MD5),
        attribute("mutex", "Lock", { to_ids: false }),
      ],
      Object: [
        { name: "file", Attribute: [attribute("md5", MD5), attribute("filename", "a.zip"), attribute("sha1", SHA1)] },
        { name: "pe-section", Attribute: [attribute("sha1", OTHER_SHA1)] },
      ],
      RelatedEvent: [event("related")],
      Tag: [{ name: "tlp:amber" }, { name: "campaign" }],
    }),
    event("two", { Attribute: [attribute("ip-dst|port", "2001:db8::1|443")] }),
  ],
};

const id = (type, digit = 1) => `${type}--${digit}0000000-0000-4000-8000-000000000000`;
const indicator = (pattern, more) => ({ type: "indicator", id: id("indicator"), pattern, ...more });
const BUNDLE = {
  objects: [
    indicator("[domain-name:value='a.example']", {
      name: "C2",
      confidence: 70,
      labels: ["loader"],
      valid_until: "2030-01-01T00:00:00Z",
      object_marking_refs: [id("marking-definition")],
    }),
    indicator("[url:value = 'http://old.example/']", { id: id("indicator", 2), revoked: true }),
    { type: "file", id: id("file"), name: "a.zip", hashes: { MD5, "SHA-256": SHA256, SSDEEP: "3:a:b" } },
    { type: "observed-data", id: id("observed-data"), objects: { 0: { type: "ipv4-addr", value: "192.0.2.0/24" } } },
    {
      type: "report",
      id: id("report"),
      name: "Spring",
      object_refs: [id("indicator")],
      external_references: [{ url: "https://vendor.example/" }],
    },
    { type: "malware", id: id("malware"), name: "Loader" },
    { type: "relationship", id: id("relationship"), source_ref: id("indicator"), target_ref: id("malware") },
    { type: "marking-definition", id: id("marking-definition"), definition: { tlp: "red" } },
  ],
  type: "bundle",
};

const namespaces = Object.entries(OBJECT_NAMESPACES).map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`);
const stixPackage = (content) => `\n<?xml version="1.0"?>
  <s:STIX_Package xmlns:s="http://stix.mitre.org/stix-1" xmlns:cybox="http://cybox.mitre.org/cybox-2" ${namespaces.join(" ")} id="p:1">${content}</s:STIX_Package>`;
const STIX1 = stixPackage(`
  <s:STIX_Header><s:Title>Advisory</s:Title><s:Handling><Marking_Structure color="GREEN"/></s:Handling></s:STIX_Header>
  <s:Observables><cybox:Observable id="o:1"><AddressObj:Address_Value>192.0.2.1##comma##192.0.2.2</AddressObj:Address_Value></cybox:Observable></s:Observables>
  <s:Indicator><Title>Scanners</Title><Observable idref="o:1"/><Confidence><Value>High</Value></Confidence>
    <Handling><Marking_Structure color="RED"/></Handling></s:Indicator>
  <s:Indicator><Observable><DomainNameObj:Value>a.example</DomainNameObj:Value>
    <To><AddressObj:Address_Value>victim@b.example</AddressObj:Address_Value></To>
    <URIObj:Value condition="DoesNotEqual">http://good.example/</URIObj:Value></Observable></s:Indicator>`);

const item = (search, content, condition = 'condition="is"') =>
  `<IndicatorItem ${condition}><Context search="${search}"/><Content>${content}</Content></IndicatorItem>`;
const criteria = `<Indicator operator="OR">${item("Network/DNS", "a.example", 'condition="contains"')}
  ${item("PortItem/remoteIP", "192.0.2.1", 'condition="isnot"')}${item("PortItem/remoteIP", "192.0.2.2", 'condition="is" negate="true"')}
  ${item("FileItem/FileName", "a.zip")}${item("FileItem/Md5sum", OTHER_MD5)}${item("Network/URI", "/gate", 'condition="contains"')}
  <Indicator operator="AND">${item("FileItem/Md5sum", MD5)}${item("FileItem/Sha1sum", SHA1)}</Indicator>
  <Indicator operator="AND">${item("ProcessItem/HandleList/Handle/Type", "Mutant")}${item("ProcessItem/HandleList/Handle/Name", "Lock")}</Indicator>
</Indicator>`;
const OPENIOC = `<OpenIOC id="1"><metadata><short_description>Loader</short_description></metadata><criteria>${criteria}</criteria></OpenIOC>`;

const PULSE = {
  id: "7",
  indicators: [
    { id: 1, indicator: MD5, type: "FileHash-MD5" },
    { indicator: "CVE-2026-1", type: "CVE" },
  ],
  name: "Spring",
  TLP: "green",
  tags: ["loader"],
  references: ["https://vendor.example/"],
};

test.for([
  [
    "records under their ids",
    { 17: [{ ioc_value: "192.0.2.1:80", ioc_type: "ip:port", malware_page: "https://vendor.example/" }] },
    ["Address 192.0.2.1"],
  ],
  [
    "records in an envelope",
    { url: "https://vendor.example/feed", data: [{ ipAddress: "192.0.2.1" }] },
    ["Address 192.0.2.1"],
  ],
  [
    "nested records",
    [{ url: "http://a.example/", url_status: "online", payloads: [{ md5: MD5, sha1: SHA1 }] }],
    ["URL http://a.example/", `File ${MD5} : ${SHA1}`],
  ],
  [
    "lists by type",
    { domains: ["a.example"], mutexes: ["Lock"], references: ["https://vendor.example/"] },
    ["Host a.example", "Mutex Lock"],
  ],
  ["a list of values", ["a.example", "192.0.2.1"], ["Host a.example", "Address 192.0.2.1"]],
  ["values as keys", { "192.0.2.1": { count: 3 } }, ["Address 192.0.2.1"]],
  ["one record", { ip: "192.0.2.1", confidence: 5 }, ["Address 192.0.2.1"]],
  ["unknown field names", [{ x: "a.example", y: 1 }], ["Host a.example"]],
  [
    "lines",
    lines('{"cidr":"192.0.2.0/24"}', '{"type":"metadata","home":"https://vendor.example/"}'),
    ["CIDR 192.0.2.0/24"],
  ],
])("JSON with %s", async ([, content, expected]) =>
  expect(await read(content)).toMatchObject({ format: "json", values: expected, rejected: [] }),
);

test.for([PULSE, { results: [PULSE] }])("a JSON report with a list of indicators is a group (%#)", async (content) => {
  const { values, groups, of } = await read(content);
  expect([values, groups.map(({ name }) => name)]).toEqual([[`File ${MD5}`], ["Spring"]]);
  expect(of(MD5)).toMatchObject({ tags: ["loader"], labels: [{ name: "TLP:GREEN" }], links: [{ xid: groups[0].xid }] });
});

test.for([
  [JSON.stringify(MISP).slice(0, -20), /not valid JSON/],
  [STIX1.slice(0, -20), /not well-formed XML/],
  [STIX1.replace("?>", '?><!DOCTYPE a [<!ENTITY b "c">]>'), /DOCTYPE/],
])("a broken document is refused (%#)", async ([content, cause]) => expect(read(content)).rejects.toThrow(cause));

test("a damaged file is refused or gives drafts that can be stored", async () => {
  const table = lines("ip,tags,description,confidence,date", '192.0.2.1,"a,b",Some text,50,2026-03-01');
  const report = lines("We saw a[.]example there.", "| IP | Notes |", "|--|--|", "| 192.0.2[.]1 | C2 |");
  const files = [...[MISP, BUNDLE, PULSE].map((content) => JSON.stringify(content)), STIX1, OPENIOC, table, report];
  const damage = fc.tuple(
    fc.nat(3000),
    fc.nat(4),
    fc.constantFrom("", "\\u0000", "\\ud800", "\0", "x".repeat(600), "null", "[]", '"', "9", "\n", ","),
  );
  const isSafe = async (file, damages) => {
    const content = damages.reduce(
      (text, [at, cut, put]) => text.slice(0, at % text.length) + put + text.slice((at % text.length) + cut),
      file,
    );
    const { entries = [] } = await read(content).catch((error) =>
      error instanceof Refusal ? {} : Promise.reject(error),
    );
    for (const { draft } of entries) {
      expect(JSON.stringify({ ...draft, type: 0 })).not.toMatch(/(?<!\\)\\u(0000|d[89a-f])/);
      expect(
        [draft.confidence ?? 0, ...(draft.tags ?? []).map(({ length }) => length - 28)].every((size) => size <= 100),
      ).toBe(true);
    }
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...files), fc.array(damage, { maxLength: 3 }), isSafe), {
    seed: 3,
    numRuns: casesOf(1500),
  });
}, 30_000);
