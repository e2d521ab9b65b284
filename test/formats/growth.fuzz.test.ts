// No parser may take much more than ten times as long for ten times the input.
import fc from "fast-check";
import { expect, test } from "vitest";
import { tidyTarget } from "../../src/api/http/paths.ts";
import { readMessage } from "../../src/formats/taxii/requests.ts";
import { readWarningEntries } from "../../src/formats/warning-list/warning-entries.ts";
import { readWarningList } from "../../src/formats/warning-list/warning-list.ts";
import { bufferSource } from "../../src/io/bytes.ts";
import { parseFilters } from "../../src/values/filters.ts";
import { readSummary } from "../../src/values/indicators/indicator-value.ts";
import { recognise } from "../../src/values/indicators/recognise.ts";
import { TypeCatalog } from "../../src/values/indicators/type-catalog.ts";
import { parseDuration, parseTime } from "../../src/values/time.ts";
import { parseQuery } from "../../src/values/words/query.ts";
import { snippetOf } from "../../src/values/words/snippet.ts";
import { termsOf } from "../../src/values/words/terms.ts";
import { check, TIMEOUT, unlessRefused } from "../support/fuzz.ts";
import { excessGrowth, grown } from "../support/growth.ts";
import { MD5, read, zip } from "../support/read.ts";
import { bundleWith, JSON_SAMPLES, TEXT_SAMPLES } from "../support/seeding/samples.ts";

const types = new TypeCatalog();
const json = (value) => JSON.stringify(value);
const pattern = (text) => json(bundleWith(text));

async function readAsWarningList(text) {
  const file = await readWarningList(bufferSource(Buffer.from(text)), 1e8);
  const type = file.type === "hostname" ? file.type : "mixed";
  return readWarningEntries({ ...file, type }, file.rows(type));
}

async function readAsEveryType(text) {
  for (const type of types.all) await unlessRefused(() => readSummary(type, text, "The value", 1e7));
  return { recognised: recognise(text) };
}

const inZip = (path, others) => (text) => read(zip({ ...others, [path]: text }));
const WORKBOOK = {
  "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="a" sheetId="1" r:id="r1"/></sheets></workbook>',
  "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="r1" Target="worksheets/sheet1.xml"/></Relationships>',
};
const pdfOf = (text) =>
  `%PDF-1.4\n1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj\n2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj\n3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R /Resources <</Font <</F <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>>>>>>>> endobj\n4 0 obj <</Length ${text.length}>>\nstream\n${text}\nendstream endobj\ntrailer <</Root 1 0 R>>\n%%EOF\n`;

const stix = (...objects) => `{"type":"bundle","id":"bundle--1","objects":[${objects.join("")}{"type":"x"}]}`;
const STIX_HOST = `{"type":"indicator","id":"indicator--§","pattern_type":"stix","pattern":"[domain-name:value = 'h§.example']"},`;
const MISP_HOST = '{"type":"domain","value":"h§.example","to_ids":true}';
const mail = (headers, body) =>
  `From: a@b.example\nTo: c@d.example\nSubject: Alert\nMIME-Version: 1.0\n${headers}\n${body}`;

/** Each parser, with inputs in which the part between « and » is what users have many of. */
const PARSERS = {
  list: [
    read,
    "«h§.example\n»",
    "«45.1.2.3 »",
    "a.example #«a »",
    "«||h§.example^\n@@||a.h§.example^\n»",
    "«10.§.0.0/16\n!10.§.1.1\n»",
  ],
  "DNS and firewall rules": [
    read,
    "0.0.0.0 «h§.example »\n",
    "address=/«h§.example/»0.0.0.0\n",
    "$TTL 60\n@ SOA a. b. (1 2 3 4 5)\n«h§.example CNAME .\n»",
    'server:\n«local-zone: "h§.example" refuse\n»',
    '«zone "h§.example" { type master; file "/etc/bind/blocked.db"; };\n»',
    "iptables -A INPUT -s «45.1.2.3,»45.1.2.4 -j DROP\n",
    "payload:\n«  - DOMAIN-SUFFIX,h§.example\n»",
  ],
  csv: [
    read,
    "indicator,tags\n«h§.example,t§\n»",
    'indicator,tags\na.example,"«t§,»"\n',
    'indicator,note\n«h§.example,"open\n»',
    "indicator«,c§»\na.example«,v§»\n",
  ],
  zeek: [read, "#fields\tindicator\tindicator_type\n«h§.example\tIntel::DOMAIN\n»"],
  snort: [read, 'alert dns any any -> [«45.1.2.3,»45.1.2.4] 53 (msg:"a"; «content:"h§.example"; »sid:1;)\n'],
  yara: [
    read,
    'rule A {\n strings:\n«  $a§ = "h§.example"\n» condition:\n any of them\n}\n',
    `«rule A§ {\n meta:\n hash = "${MD5}"\n condition:\n true\n}\n»`,
  ],
  prose: [
    (text) => read(text, { format: "prose" }),
    "The loader was seen to call «45.1.2.3 and »then it stopped.\n",
    "It called «h§[.]example,»\n",
    "«It was seen to call h§[.]example and the\n»",
    `«MD5: ${MD5}\nFile name: a§.exe\n»`,
    "| Domain | Note |\n|---|---|\n«| h§[.]example | [a](https://a.example/§) |\n»",
  ],
  html: [
    read,
    "<html><body>«<p>h§[.]example</p>»",
    "<html><body>«<div>»a[.]example",
    "<html><body><table>«<tr><td>h§[.]example</td></tr>»</table>",
    "<html><body><table><tr>«<td>h§[.]example</td>»</tr></table>",
  ],
  mail: [
    read,
    mail("«X-A§: b\n»", "a[.]example\n"),
    mail("", "«> h§[.]example\n»"),
    mail("Content-Type: multipart/mixed; boundary=b\n", "«--b\nContent-Type: text/plain\n\nh§[.]example\n»--b--\n"),
  ],
  docx: [
    inZip("word/document.xml"),
    '<w:document xmlns:w="w"><w:body>«<w:p><w:r><w:t>h§[.]example</w:t></w:r></w:p>»</w:body></w:document>',
  ],
  xlsx: [
    inZip("xl/worksheets/sheet1.xml", WORKBOOK),
    '<worksheet><sheetData>«<row><c t="inlineStr"><is><t>h§.example</t></is></c></row>»</sheetData></worksheet>',
  ],
  pdf: [(text) => read(pdfOf(text)), "BT /F 0.05 Tf 9 790 Td «(h§[.]example) Tj 0 -0.06 Td »ET"],
  json: [
    read,
    '[«{"ioc":"h§.example"},»{}]',
    '[{"ioc":"a.example","tags":[«"t§",»"t"]}]',
    '[{«"k§":"h§.example",»"ioc":"a.example"}]',
    '[{"name":"a","domains":[«"h§.example",»"a.example"]}]',
  ],
  batch: [
    read,
    '{"indicator":[«{"type":"Host","summary":"h§.example"},»{}]}',
    '{"indicator":[{"type":"Host","summary":"a.example","attribute":[«{"type":"Source","value":"§"},»{"type":"Source","value":"a"}]}]}',
  ],
  misp: [
    read,
    `{"Event":{"info":"x","Tag":[«{"name":"t§"},»{}],"Attribute":[«${MISP_HOST},»{}]}}`,
    `{"Event":{"info":"x","Object":[{"name":"domain-ip","Attribute":[«${MISP_HOST},{"type":"text","value":"§"},»{}]}]}}`,
    "<response><Event><info>x</info>«<Attribute><type>domain</type><value>h§.example</value></Attribute>»</Event></response>",
    "<response><Event><info>x</info><Attribute><type>domain</type><value>a.example</value>«<a>§</a>»</Attribute></Event></response>",
  ],
  stix2: [
    read,
    stix(`«${STIX_HOST}»`, '{"type":"report","id":"report--1","name":"r","object_refs":[«"indicator--§",»"x"]},'),
    stix(
      `«${STIX_HOST}{"type":"relationship","id":"relationship--§","source_ref":"indicator--§","target_ref":"campaign--1"},»`,
      '{"type":"campaign","id":"campaign--1","name":"c"},',
    ),
  ],
  "STIX patterns": [
    (text) => read(pattern(text)),
    "[« »domain-name:value = 'a.example']",
    "[«domain-name:value = 'h§.example' OR »url:value = 'http://a.example']",
    "[«domain-name:value = 'h§.example' AND »url:value = 'http://a.example']",
    "[domain-name:value IN («'h§.example', »'a.example')]",
    "[«(domain-name:value = 'h§.example' OR »domain-name:value = 'a.example'«)                                     »]",
  ],
  stix1: [
    read,
    TEXT_SAMPLES.stix1.replace(/<c:Observable>.*<\/c:Observable>/, "«$&»").replace("bad", "h§"),
    TEXT_SAMPLES.stix1.replace("bad", "«h§.example##comma##»a"),
  ],
  openioc: [read, TEXT_SAMPLES.openioc.replace(/<IndicatorItem.*<\/IndicatorItem>/, "«$&»")],
  "warning lists": [
    readAsWarningList,
    "«h§.example # ours\n»",
    "value,note\n«10.0.§.1,a\n»",
    '{"type":"hostname","list":[«"h§.example",»"a.example"]}',
  ],
  "TAXII messages": [
    (text) => readMessage(Buffer.from(text), 32),
    '<Poll_Request xmlns="http://taxii.mitre.org/messages/taxii_xml_binding-1.1" message_id="1" «attribute§="a" »>«<Poll_Parameters>a</Poll_Parameters>»</Poll_Request>',
  ],
  values: [
    readAsEveryType,
    "«a.»example",
    "hxxp://a[.]example/«a/../»?«%41»",
    "«a»@b.example",
    "HKLM\\«a\\» : b : REG_SZ",
    "«1:»:1/64",
    "«ü».example",
  ],
  filters: [
    (text) => parseFilters([text], { name: { type: "text", operators: "=" } }, 100),
    "«name=a,»",
    "name=«a\\,»",
  ],
  times: [(text) => [parseTime(text), parseDuration(text)], "2025-01-01T00:00:00.«1»Z", "«1»d"],
  paths: [tidyTarget, "/v2«//a»?b=«%20»"],
  search: [
    (text) => snippetOf(text, parseQuery(text.slice(0, 50))) && termsOf(text),
    '"«word§ »',
    "«漢字»",
    "«a[.]»example",
  ],
};

test.for(Object.keys(PARSERS))("%s: many of a thing take time in proportion", TIMEOUT, async (name) => {
  const [parse, ...templates] = PARSERS[name];
  for (const template of templates) {
    // An input that is refused at once, or gives nothing, would prove nothing.
    const result = await parse(grown(template)(30));
    expect.soft(Array.isArray(result.entries) ? result.entries : [result], template).not.toEqual([]);
    expect.soft(await excessGrowth(parse, grown(template)), template).toBeUndefined();
  }
});

const RUNS = [
  ..." \t\n\"'\\,;:|/.[]{}()<>=#*-_@&a1",
  "a.",
  "1.",
  "a-",
  "a ",
  "[.]",
  "<a>",
  "&#",
  "](",
  "\\'",
  "%4",
  "é",
];
const SAMPLES = [
  ...Object.values(TEXT_SAMPLES).map((sample) => [read, sample]),
  ...Object.values(JSON_SAMPLES).map((sample) => [read, json(sample)]),
  ...Object.values(PARSERS).flatMap(([parse, ...templates]) => templates.map((one) => [parse, grown(one)(1)])),
];

test("a long run of anything, anywhere in any input, takes time in proportion", TIMEOUT, async () => {
  const run = fc.oneof(
    { arbitrary: fc.constantFrom(...RUNS), weight: 3 },
    { arbitrary: fc.integer({ min: 2, max: 40 }), weight: 1 },
  );
  const cases = fc.tuple(fc.constantFrom(...SAMPLES), fc.nat(), run).map(([[parse, sample], place, unit]) => {
    const at = place % sample.length;
    const repeated = typeof unit === "number" ? sample.slice(at, at + unit) : unit;
    return [`${sample.slice(0, at)}«${repeated}»${sample.slice(at)}`, parse];
  });
  const isLinear = async ([template, parse]) => {
    // It goes on after a failure, since a slow input is worth no shrinking and there may be others.
    expect.soft(await excessGrowth(parse, grown(template)), JSON.stringify(template)).toBeUndefined();
  };
  await check(fc.asyncProperty(fc.noShrink(fc.noBias(cases)), isLinear), 100);
});
