import { expect, test } from "vitest";
import { lines, MD5, OTHER_MD5, OTHER_SHA1, OTHER_SHA256, read, SHA1, SHA256 } from "../../support/read.ts";

test("YARA rules are one Signature, with their samples as files", async () => {
  const rules = lines(
    "/* rule old { */",
    'import "pe"',
    "rule First : loader {",
    "  meta:",
    '    description = "A \\"loader\\""',
    `    md5 = "${MD5}"`,
    `    sha256 = "${SHA256}"`,
    `    fingerprint = "${OTHER_SHA256}"`,
    '    reference = "https://vendor.example/"',
    "  strings:",
    `    $hash = "${OTHER_SHA1}"`,
    "  condition: all of them }",
    `rule Second { meta: hash1 = "${SHA1}" hash2 = "${OTHER_MD5}" condition: true }`,
  );
  const { values, groups, of } = await read(rules, { fileName: "loader.yar" });
  expect(values).toEqual([`File ${MD5} : ${SHA256}`, `File ${SHA1}`, `File ${OTHER_MD5}`]);
  expect(groups).toMatchObject([{ name: "loader.yar", fields: { fileType: "YARA", fileText: rules } }]);
  expect(of(MD5)).toMatchObject({ description: 'A "loader"', tags: ["loader"], links: [{ xid: groups[0].xid }] });
});

const rule = (meta, strings = '$a = "a"') =>
  lines("rule One", "{", "meta:", ...meta, "strings:", strings, "condition: $a }");

test("a comment of several lines may stand above the rules, and marks them", async () => {
  const { format, of, groups } = await read(
    `/*\n * Loaders, TLP:GREEN\n */\n${rule([`hash = "${MD5}"`, 'date = "2022-03-01"'])}`,
  );
  const labels = [{ name: "TLP:GREEN" }];
  expect([format, groups[0], of(MD5)]).toMatchObject(["yara", { labels }, { labels, lastSeen: Date.UTC(2022, 2) }]);
});

test.for([
  [rule(['tlp = "white"']) + rule(['sharing = "TLP:AMBER"']), "TLP:AMBER"],
  [rule(['tlp = "internal"']), "TLP:RED"],
  [rule([], '$a = "TLP:RED"'), undefined],
  ['alert tcp any any -> any any (content:"TLP:RED"; metadata:tlp green; sid:7;)\n', "TLP:GREEN"],
])("a Signature is as restricted as any of its rules (%#)", async ([rules, label]) =>
  expect((await read(rules)).groups[0].labels?.[0].name).toBe(label),
);

test.for(["imphash", "false_positive_hash", "fp_md5", "goodware_sample", "commit_sha"])(
  "%s does not name a sample",
  async (key) => {
    const { values, notes } = await read(rule([`${key} = "${MD5}"`]));
    expect(values).toEqual([]);
    expect(notes).toContain(key);
  },
);

test.for([
  ['alert dns any any -> 192.0.2.1 any (msg:"x"; reference:url,vendor.example/a; sid:7;)\n', "Suricata"],
  [lines("ipvar BAD [192.0.2.1]", "alert\ttcp any any -> $BAD any \\", '  (msg:"x"; sid:7;)'), "Snort"],
])("network rules are a Signature, and what they cite is not an indicator (%#)", async ([rules, fileType]) => {
  const { values, groups } = await read(rules);
  expect([values, groups[0].fields.fileType]).toEqual([[], fileType]);
});
