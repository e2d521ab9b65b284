import { describe, expect, test } from "vitest";
import { cyboxProperties, OBJECT_NAMESPACES, stixPattern } from "../../../src/formats/stix/observables.ts";
import { builtInTypes } from "../../../src/values/indicators/indicator-types.ts";
import { readSummary } from "../../../src/values/indicators/indicator-value.ts";
import { MD5, read, SHA1 } from "../../support/read.ts";

const namespaces = Object.entries({
  ...OBJECT_NAMESPACES,
  PortObj: "http://cybox.mitre.org/objects#PortObject-2",
  MailObj: "http://cybox.mitre.org/objects#EmailMessageObject-2",
}).map(([prefix, uri]) => `xmlns:${prefix}="${uri}"`);
const stixPackage = (...content) => `\n<?xml version="1.0"?>
  <s:STIX_Package xmlns:s="http://stix.mitre.org/stix-1" xmlns:cybox="http://cybox.mitre.org/cybox-2" ${namespaces.join(" ")}
    id="p:1" timestamp="2022-03-01T00:00:00Z">${content.join("")}</s:STIX_Package>`;

const observable = (fields, attributes = "") =>
  `<Observable ${attributes}><Object><Properties>${fields}</Properties></Object></Observable>`;
const host = (name = "a.example", attributes = "") =>
  observable(`<DomainNameObj:Value>${name}</DomainNameObj:Value>`, attributes);
const ADDRESS = observable("<AddressObj:Address_Value>192.0.2.1</AddressObj:Address_Value>");
const composition = (operator, parts, attributes = "") =>
  `<Observable ${attributes}><Observable_Composition operator="${operator}">${parts.join("")}</Observable_Composition></Observable>`;
const indicator = (content, attributes = "") => `<s:Indicator ${attributes}>${content}</s:Indicator>`;
const pointer = (id) => `<Observable idref="${id}"/>`;
const handling = (structure, path = "") =>
  `<Handling><Marking><Controlled_Structure>${path}</Controlled_Structure>${structure}</Marking></Handling>`;
const RED = '<Marking_Structure color="RED"/>';

const SUMMARIES = [
  "2001:db8::1",
  "a@b.example",
  `${MD5} : ${SHA1}`,
  "a.example",
  "http://a.example/it's",
  "ASN64500",
  "192.0.2.0/24",
  "Global\\x'##comma##y",
  "HKEY_USERS\\a : b : REG_NONE",
  "Agent/1.0 (x)",
];

test.for(builtInTypes.map((type, index) => [type.name, type, SUMMARIES[index]]))(
  "a %s that we publish is read back as malicious, from either version of STIX",
  async ([name, type, summary]) => {
    const { parts } = readSummary(type, summary);
    const object = `<Observable><Object>${cyboxProperties(type, parts).markup}</Object></Observable>`;
    const pattern = { type: "bundle", objects: [{ type: "indicator", pattern: stixPattern(type, parts) }] };
    for (const content of [stixPackage(indicator(object)), pattern]) {
      const { values, entries } = await read(content);
      expect([values, entries[0].draft.verdict]).toEqual([[`${name} ${summary}`], undefined]);
    }
  },
);

test("an indicator describes the observables that it points at", async () => {
  const { values, of, groups, notes } = await read(
    stixPackage(
      `<s:STIX_Header><Title>Advisory</Title>${handling('<Marking_Structure color="GREEN"/>')}</s:STIX_Header>`,
      observable("<AddressObj:Address_Value>192.0.2.1##comma##192.0.2.2</AddressObj:Address_Value>", 'id="o:1"'),
      composition("OR", [pointer("o:1")], 'id="o:2"'),
      indicator(`<Title>Scanners</Title>${pointer("o:2")}<Confidence><Value>High</Value></Confidence>${handling(RED)}`),
      indicator(host()),
      `<TTP><Title>Phishing</Title><Victim_Targeting>${host("victim.example")}</Victim_Targeting></TTP>`,
    ),
  );
  expect(values).toEqual(["Address 192.0.2.1", "Address 192.0.2.2", "Host a.example"]);
  expect(of("192.0.2.2")).toMatchObject({ description: "Scanners", confidence: 85, labels: [{ name: "TLP:RED" }] });
  expect(of("a.example")).toMatchObject({
    labels: [{ name: "TLP:GREEN" }],
    links: [{ xid: groups[0].xid }],
    lastSeen: Date.UTC(2022, 2),
  });
  expect(notes).toMatch(/"TTP".*Phishing.*victim/s);
});

test("an indicator gives its origin, its valid time and its verdict, and only its newest version speaks", async () => {
  const id = "x:indicator-10000000-0000-4000-8000-000000000000";
  const valid = "<Valid_Time_Position><Start_Time>2099-01-01T00:00:00Z</Start_Time></Valid_Time_Position>";
  const { values, of } = await read(
    stixPackage(
      indicator(`<Type>Benign</Type>${valid}${host()}`, `id="${id}" timestamp="2021-01-01T00:00:00Z"`),
      indicator(host("old.example"), `id="${id}" timestamp="2020-01-01T00:00:00Z"`),
    ),
  );
  const seen = Date.UTC(2021, 0);
  expect(values).toEqual(["Host a.example"]);
  expect(of("a.example")).toMatchObject({
    origin: { id, version: seen },
    verdict: "benign",
    validFrom: Date.UTC(2099, 0),
    firstSeen: seen,
    lastSeen: seen,
  });
});

describe("conditions", () => {
  const port = observable('<PortObj:Port_Value condition="Equals">443</PortObj:Port_Value>');
  const hash = `<FileObj:Hashes><Hash><Type>MD5</Type><Simple_Hash_Value>${MD5}</Simple_Hash_Value></Hash></FileObj:Hashes>`;
  const named = (condition) =>
    observable(`<FileObj:File_Name condition="${condition}">a.exe</FileObj:File_Name>${hash}`);
  const mail = (name, address) =>
    `<MailObj:${name}><AddressObj:Address_Value>${address}</AddressObj:Address_Value></MailObj:${name}>`;
  const subject = '<MailObj:Subject condition="Equals">Invoice</MailObj:Subject>';
  const both = composition("AND", [host(), ADDRESS]);
  const [a, b] = [host("a.example", 'id="a"'), host("b.example", 'id="b"')];
  const misp = "<Title>Network activity (MISP Attribute #1)</Title>";
  const quiet = "<Confidence><Value>None</Value><Description>Derived from MISP's IDS flag.</Description></Confidence>";

  test.for([
    ["an address and its port", indicator(composition("AND", [ADDRESS, port])), ["192.0.2.1"], []],
    ["a file and its name", indicator(named("Equals")), [MD5], []],
    ["a file under any other name", indicator(named("DoesNotEqual")), [], [MD5]],
    ["two objects that must both be seen", indicator(both), [], ["a.example", "192.0.2.1"]],
    ["the halves of a MISP attribute", indicator(misp + both), ["a.example", "192.0.2.1"], []],
    ["what MISP has not for detection", indicator(misp + host() + quiet) + ADDRESS, [], ["a.example", "192.0.2.1"]],
    [
      "a sender with a subject",
      indicator(observable(mail("To", "me@a.example") + mail("From", "x@b.example") + subject)),
      [],
      ["x@b.example"],
    ],
    [
      "a negated observable",
      indicator(composition("AND", [host(), host("b.example", 'negate="true"')])),
      [],
      ["a.example"],
    ],
    ["a negated indicator that only points", a + indicator(pointer("a"), 'negate="true"'), [], []],
    [
      "pointers that must both be seen",
      a + b + indicator(composition("AND", [pointer("a"), pointer("b")])),
      [],
      ["a.example", "b.example"],
    ],
    [
      "compositions that point at each other",
      composition("OR", [pointer("d")], 'id="c"') +
        composition("OR", [pointer("c"), pointer("a")], 'id="d"') +
        a +
        indicator(pointer("c")),
      ["a.example"],
      [],
    ],
    [
      "indicators that must both hold",
      indicator(host("b.example"), 'id="i"') +
        indicator(
          `<Composite_Indicator_Expression operator="AND">${indicator(host())}${indicator("", 'idref="i"')}</Composite_Indicator_Expression>`,
        ),
      [],
      ["b.example", "a.example"],
    ],
  ])("%s", async ([, content, blocked, context]) => {
    expect(await read(stixPackage(content))).toMatchObject({ malicious: blocked, context, rejected: [] });
  });

  test("a port and a file's name are kept", async () => {
    const { of } = await read(stixPackage(indicator(composition("AND", [ADDRESS, port])), named("Equals")));
    expect(["192.0.2.1", MD5].map((value) => of(value).attributes[0].value)).toEqual(["Port: 443", "File name: a.exe"]);
  });
});

describe("markings", () => {
  const labelOf = async (...content) => (await read(stixPackage(...content))).of("a.example").labels?.[0].name;
  const structure = (content, attributes = "") => `<Marking_Structure ${attributes}>${content}</Marking_Structure>`;

  test.for([
    [structure('<Not_Proprietary><TLPMarking color="AMBER"/></Not_Proprietary>'), "TLP:AMBER"],
    [structure("<Statement>Shared under TLP:GREEN.</Statement>"), "TLP:GREEN"],
    [structure("<Statement>Copyright 2026 Example</Statement>"), undefined],
    [structure("<Terms_Of_Use>No warranty.</Terms_Of_Use>"), undefined],
    [structure("<ControlSet>CLS:U FD:PUBREL</ControlSet>"), undefined],
    [structure("<ControlSet>CLS:U FD:FOUO</ControlSet>"), "TLP:RED"],
    [structure("", 'color="PURPLE"'), "TLP:RED"],
    [structure("", 'idref="x:elsewhere"'), "TLP:RED"],
  ])("%s gives %s", async ([marking, label]) => {
    expect(await labelOf(host(), `<s:STIX_Header>${handling(marking)}</s:STIX_Header>`)).toBe(label);
    expect(await labelOf(indicator(host() + handling(marking)))).toBe(label);
  });

  test("an indicator's marking reaches as far as its path does", async () => {
    expect(
      await labelOf(host(), indicator(ADDRESS + handling(RED, "../../../descendant-or-self::node()"))),
    ).toBeUndefined();
    expect(await labelOf(host(), indicator(ADDRESS + handling(RED, "//node() | //@*")))).toBe("TLP:RED");
  });

  test("a package's marking follows its indicators into another package", async () => {
    const related = `<Package><s:STIX_Header>${handling(RED)}</s:STIX_Header>${indicator(pointer("a"))}</Package>`;
    expect(await labelOf(host("a.example", 'id="a"'), related)).toBe("TLP:RED");
  });

  test("an observable is as restricted as any indicator that points at it", async () => {
    const pointers = [indicator(pointer("a") + handling(RED)), indicator(pointer("a"))];
    for (const order of [pointers, pointers.toReversed()]) {
      expect(await labelOf(host("a.example", 'id="a"'), ...order)).toBe("TLP:RED");
    }
  });
});
