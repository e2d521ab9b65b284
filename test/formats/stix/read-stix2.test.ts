import { describe, expect, test } from "vitest";
import { MD5, OTHER_MD5, OTHER_SHA1, read, SHA1, SHA256 } from "../../support/read.ts";
import { isFullRun } from "../../support/run/full-run.ts";

const id = (type, digit = 1) => `${type}--${digit}0000000-0000-4000-8000-000000000000`;
const object = (type, more, digit = 1) => ({ type, id: id(type, digit), ...more });
const indicator = (pattern, more) => object("indicator", { pattern, ...more });
const host = (more, name = "a.example") => indicator(`[domain-name:value = '${name}']`, more);
const bundle = (...objects) => ({ type: "bundle", objects });
const [JANUARY, MARCH] = ["2022-01-01T00:00:00.000Z", "2022-03-01T00:00:00.000Z"];
const RED = { object_marking_refs: ["marking-definition--5e57c739-391a-4eb3-b6be-7d15ca92d5ed"] };
const GREEN = { object_marking_refs: ["marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da"] };
const malware = (more) => object("malware", { name: "Loader", ...more });
const indicates = (more) => object("relationship", { source_ref: id("indicator"), target_ref: id("malware"), ...more });

test("a bundle gives groups first, and accounts for every object", async () => {
  const { values, entries, of, notes, rejected } = await read(
    bundle(
      host({ name: "C2", confidence: 70, labels: ["loader"], valid_until: "2030-01-01T00:00:00Z" }),
      object("file", { name: "a.zip", hashes: { MD5, "SHA-256": SHA256 } }),
      object("observed-data", { objects: { 0: { type: "ipv4-addr", value: "192.0.2.0/24" } } }),
      object("report", { name: "Spring", object_refs: [id("indicator")] }),
      object("x509-certificate", { hashes: { "SHA-1": SHA1 } }),
      object("email-message", { to_refs: [id("email-addr")] }),
      object("email-addr", { value: "victim@b.example" }),
      malware(),
      indicates(),
      "stray",
    ),
  );
  expect(values).toEqual(["Host a.example", `File ${MD5} : ${SHA256}`, "CIDR 192.0.2.0/24"]);
  expect(entries.slice(0, 2).map(({ draft }) => draft.type.name)).toEqual(["Report", "Malware"]);
  expect(of("a.example")).toMatchObject({
    description: "C2",
    confidence: 70,
    tags: ["loader"],
    expiresAt: Date.UTC(2030, 0),
    links: [{ xid: id("report") }],
  });
  expect(of(MD5).attributes[0].value).toBe("File name: a.zip");
  expect(notes).toMatch(/x509-certificate.*recipients of mails\. victim@/s);
  expect(rejected).toHaveLength(1);
});

describe("groups", () => {
  const cites = (...pairs) => ({
    external_references: pairs.map(([source_name, external_id]) => ({ source_name, external_id })),
  });

  test.for([
    ["attack-pattern", cites(["capec", "CAPEC-98"], ["mitre-attack", "T1566"]), "T1566"],
    ["attack-pattern", cites(["capec", "CAPEC-98"]), "CAPEC-98"],
    ["vulnerability", cites(["cve", "CVE-2024-3400"]), "CVE-2024-3400"],
    ["vulnerability", { name: "cve-2024-3400" }, "CVE-2024-3400"],
    ["tool", cites(["cve", "CVE-2024-3400"]), undefined],
    ["malware", cites(["mitre-attack", "T1566"]), undefined],
    ["malware", cites(["mitre-attack", "S0002"]), "S0002"],
    ["campaign", cites(["Our tracker", "17"]), undefined],
    ["attack-pattern", cites(["mitre-attack", "T1566"], ["mitre-attack", "T1059"]), undefined],
  ])("a %s with %j has the external id %s", async ([type, fields, externalId]) =>
    expect((await read(object(type, fields))).groups[0].fields.externalId).toBe(externalId),
  );

  test("one with no name is named by its place or its id, and so is no namesake of another", async () => {
    const { groups } = await read(bundle(object("location", { city: "Bern", country: "CH" }), object("malware")));
    expect(groups.map(({ name }) => name)).toEqual(["Bern, CH", id("malware")]);
  });
});

test("every object with an id is kept as it was sent, unless it was rejected", async () => {
  const sent = [
    malware({ x_own: [1] }),
    object("note", { object_refs: [id("malware")] }),
    indicates(),
    host({ revoked: true }),
  ];
  const { originals } = await read(bundle(...sent, object("indicator", { pattern: "[" }, 2)));
  expect(originals.map(({ json }) => JSON.parse(json))).toEqual(sent);
  expect(originals).toMatchObject([
    { gives: [{ xid: id("malware") }] },
    { about: [id("malware")] },
    { relationship: { type: "related-to", from: id("indicator"), to: id("malware") } },
    { revoked: true, gives: [] },
  ]);
});

describe("what a source says", () => {
  test("indicators and groups have their id and version as their origin", async () => {
    const { of, groups } = await read(bundle(host({ modified: MARCH, valid_from: JANUARY }), malware()));
    const [from, changed] = [JANUARY, MARCH].map(Date.parse);
    expect(of("a.example")).toMatchObject({
      origin: { id: id("indicator"), version: changed },
      validFrom: from,
      firstSeen: from,
      lastSeen: changed,
    });
    expect(groups[0].origin).toEqual({ id: id("malware"), version: 0 });
  });

  test("an indicator that is not yet valid was not seen in the future", async () => {
    const { of } = await read(host({ modified: MARCH, valid_from: "2099-01-01T00:00:00Z" }));
    expect(of("a.example")).toMatchObject({ validFrom: Date.UTC(2099, 0), firstSeen: Date.parse(MARCH) });
  });

  test("only the newest version speaks, and a revoked one retracts, in either order", async () => {
    const revoked = { modified: MARCH, revoked: true };
    const retraction = [{ id: id("indicator"), version: Date.parse(MARCH) }];
    for (const [versions, values, retracted] of [
      [[host({ modified: JANUARY }), host({ modified: MARCH }, "b.example")], ["Host b.example"], []],
      [[host({ modified: JANUARY }), host(revoked)], [], retraction],
      [[host({ modified: MARCH }), host(revoked)], [], retraction],
    ]) {
      expect(await read(bundle(...versions))).toMatchObject({ values, retracted });
      expect(await read(bundle(...versions.toReversed()))).toMatchObject({ values, retracted });
    }
  });

  test("a revoked group is only a retraction", async () => {
    expect(await read(bundle(malware({ revoked: true })))).toMatchObject({
      groups: [],
      retracted: [{ id: id("malware") }],
    });
  });

  test.for([
    [{ indicator_types: ["benign"] }, "benign"],
    [{ labels: ["Benign"] }, "benign"],
    [{ indicator_types: ["benign", "malicious-activity"] }, "context"],
    [{ labels: ['misp:to_ids="False"'] }, "context"],
    [{ indicator_types: ["malicious-activity"] }, undefined],
  ])("%j has the verdict %s", async ([fields, verdict]) =>
    expect((await read(host(fields))).of("a.example").verdict).toBe(verdict),
  );

  test.for([{ revoked: true }, { indicator_types: ["benign"] }, { valid_until: JANUARY }])(
    "an observable is context beside an indicator with %j",
    async (fields) => {
      const observables = ["a.example", "b.example"].map((value, index) => object("domain-name", { value }, index));
      const { of } = await read(bundle(...observables, host(fields)));
      expect([of("a.example").verdict, of("b.example").verdict]).toEqual(["context", undefined]);
    },
  );

  test("an observable takes its dates and origin from its observation", async () => {
    const seen = object("observed-data", { last_observed: JANUARY, modified: MARCH, object_refs: [id("domain-name")] });
    const { of } = await read(bundle(object("domain-name", { value: "a.example" }), seen));
    expect(of("a.example")).toMatchObject({ lastSeen: Date.parse(JANUARY), origin: { id: seen.id } });
  });
});

describe("markings", () => {
  const labelOf = async (content) => (await read(content)).of("a.example").labels?.[0].name;
  const marked = host({ object_marking_refs: [id("marking-definition")] });
  const extension = (body) => ({ extensions: { [id("extension-definition")]: body } });

  test.for([
    [{ definition_type: "tlp", definition: { tlp: "green" } }, "TLP:GREEN"],
    [extension({ tlp_2_0: "amber+strict" }), "TLP:AMBER+STRICT"],
    [{ definition: { statement: "custom" }, x_opencti_definition: "TLP:AMBER+STRICT" }, "TLP:AMBER+STRICT"],
    [{ definition: { statement: "This is shared as TLP:AMBER, so take care." } }, "TLP:AMBER"],
    [{ definition_type: "statement", definition: { statement: "Copyright 2026 Example" } }, undefined],
    [{ definition_type: "pap", name: "PAP:RED" }, undefined],
    [extension({ control_set: { classification: "U", formal_determination: ["PUBREL"] } }), undefined],
    [extension({ control_set: { classification: "U", formal_determination: ["FOUO"] } }), "TLP:RED"],
    [{ definition_type: "tlp", definition: { tlp: "purple" } }, "TLP:RED"],
    [{ definition_type: "x-ours", definition: { level: 3 } }, "TLP:RED"],
  ])("the definition %j gives %s", async ([definition, label]) =>
    expect(await labelOf(bundle(marked, object("marking-definition", definition)))).toBe(label),
  );

  const report = (more, digit) => object("report", { name: "Spring", object_refs: [id("indicator")], ...more }, digit);
  const redefined = { type: "marking-definition", id: RED.object_marking_refs[0], definition: { tlp: "white" } };
  test.for([
    ["a missing definition", bundle(marked)],
    ["a standard marking that the file redefines", bundle(redefined, host(RED))],
    [
      "a marking of one field",
      host({ granular_markings: [{ marking_ref: RED.object_marking_refs[0], selectors: ["name"] }] }),
    ],
    ["a label", host({ labels: ["tlp_red"] })],
    ["a bundle's marking", { ...bundle(host(GREEN)), ...RED }],
    [
      "the stricter of two observations",
      bundle(
        object("domain-name", { value: "a.example" }),
        ...[GREEN, RED].map((marking, digit) =>
          object("observed-data", { ...marking, object_refs: [id("domain-name")] }, digit),
        ),
      ),
    ],
    ["a report's marking", bundle(host(), report(RED))],
    [
      "the marking of a report around a report",
      bundle(host(), report(), report({ ...RED, object_refs: [id("report")] }, 2)),
    ],
    ["a relationship's marking", bundle(host(), malware(), indicates(RED))],
    [
      "an observation's marking",
      bundle(
        object("domain-name", { value: "a.example" }),
        object("observed-data", { ...RED, object_refs: [id("domain-name")] }),
      ),
    ],
  ])("%s restricts", async ([, content]) => expect(await labelOf(content)).toBe("TLP:RED"));

  test("a language restricts nothing, and an object's own marking stands inside a report", async () => {
    expect(await labelOf(host({ granular_markings: [{ lang: "de", selectors: ["name"] }] }))).toBeUndefined();
    expect(await labelOf(bundle(host(GREEN), report(RED)))).toBe("TLP:GREEN");
  });

  test("a relationship keeps its own marking, and does not raise that of its ends", async () => {
    const { of, originals } = await read(bundle(host(GREEN), malware(GREEN), indicates(RED)));
    expect(of("a.example")).toMatchObject({ labels: [{ name: "TLP:GREEN" }], links: undefined });
    expect(originals.at(-1).labels).toEqual([{ name: "TLP:RED" }]);
  });
});

describe("patterns", () => {
  const [A, B] = ["domain-name:value = 'a.example'", "domain-name:value = 'b.example'"];
  const [md5, sha1] = [`file:hashes.'MD5' = '${MD5}'`, `file:hashes.SHA-1 = '${SHA1}'`];
  const endpoint = "network-traffic:dst_ref.type = 'ipv4-addr' AND network-traffic:dst_ref.value = '192.0.2.1'";

  test.for([
    ["[ipv4-addr:value IN ('192.0.2.1', '192.0.2.2/32')] WITHIN 5 SECONDS", ["192.0.2.1", "192.0.2.2"], []],
    [`[${endpoint} AND network-traffic:dst_port = 443]`, ["192.0.2.1"], []],
    [`([${md5}] OR [${sha1}])`, [`${MD5} : ${SHA1}`], []],
    [`[${md5} AND file:name = 'a.exe' AND file:size = 9]`, [MD5], []],
    [
      `[(${md5} AND ${sha1}) OR (file:hashes.MD5 = '${OTHER_MD5}' AND file:hashes.SHA1 = '${OTHER_SHA1}')]`,
      [`${MD5} : ${SHA1}`, `${OTHER_MD5} : ${OTHER_SHA1}`],
      [],
    ],
    [`${md5}]`, [MD5], []],
    [`[${A} OR url:value LIKE 'http://%']`, ["a.example"], []],
    [
      "[url:value NOT = 'http://a.example/' OR NOT url:value = 'http://b.example/' OR domain-name:value != 'a.example']",
      [],
      [],
    ],
    ["[domain-name:value NOT IN ('a.example', 'b.example')]", [], []],
    [`[x509-certificate:hashes.'SHA-1' = '${SHA1}' AND email-message:to_refs[*].value = 'me@a.example']`, [], []],
    [`[${md5} AND file:name != 'psexec.exe']`, [], [MD5]],
    [`[${A} AND domain-name:resolves_to_refs[*].value = '192.0.2.1']`, [], ["a.example", "192.0.2.1"]],
    ["[email-message:from_ref.value = 'a@b.example' AND email-message:subject = 'Invoice']", [], ["a@b.example"]],
    [`[${endpoint} AND network-traffic:dst_port != 53]`, [], ["192.0.2.1"]],
    [`[${md5}] FOLLOWEDBY [${sha1}]`, [], [MD5, SHA1]],
    [`[${A}] OR [${B}] FOLLOWEDBY [${md5}]`, [], ["a.example", "b.example", MD5]],
    [`[${A}] OR [${B}] AND [process:name = 'cmd.exe']`, ["a.example"], ["b.example"]],
    [`([${A}] OR [${B}]) REPEATS 5 TIMES`, [], ["a.example", "b.example"]],
    [`[${A}] START t'2022-01-01T00:00:00Z' STOP t'2022-02-01T00:00:00Z'`, [], ["a.example"]],
  ])("%s", async ([pattern, blocked, context]) => {
    expect(await read(indicator(pattern))).toMatchObject({ malicious: blocked, context, rejected: [] });
  });

  test("a port is kept, and so is the pattern of a narrowed value", async () => {
    const contextOf = async (pattern, value) => (await read(indicator(pattern))).of(value).attributes[0].value;
    expect(await contextOf(`[${endpoint} AND network-traffic:dst_port = 443]`, "192.0.2.1")).toBe("Port: 443");
    expect(await contextOf(`[${A}] AND [${B}]`, "a.example")).toBe(`Pattern: [${A}] AND [${B}]`);
  });

  test("MISP's AND only lists the halves of an attribute", async () => {
    const pattern = `[${A} AND domain-name:resolves_to_refs[*].value = '192.0.2.1']`;
    const { entries } = await read(indicator(pattern, { labels: ['misp:type="domain|ip"'] }));
    expect(entries.map(({ draft }) => draft.verdict)).toEqual([undefined, undefined]);
  });

  test.for([
    "a.example",
    `[${A}`,
    `[${A} AND]`,
    `[${A}] UNLESS [${B}]`,
    "[domain-name:value = 'a.example]",
    `[domain-name:value = '${MD5}']`,
  ])("%s is rejected", async (pattern) =>
    expect(await read(indicator(pattern))).toMatchObject({ values: [], rejected: [{}] }),
  );

  test.runIf(isFullRun)("a pattern of any length or depth is read", async () => {
    const hosts = Array.from({ length: 30_000 }, (_, index) => `domain-name:value = 'h${index}.example'`);
    const nested = `[${"(".repeat(hosts.length)}${A} OR ${hosts.join(") OR ")})]`;
    expect((await read(indicator(nested))).values).toHaveLength(30_001);
    expect((await read(indicator(`[${hosts.join(" AND ")}]`))).values).toHaveLength(30_000);
    for (const text of ["\\'".repeat(2_000_000), "A".repeat(12_000_000)])
      expect((await read(indicator(`[${A} OR file:name = '${text}']`))).values).toEqual(["Host a.example"]);
  });
});
