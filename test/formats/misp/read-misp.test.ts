import { describe, expect, test } from "vitest";
import { lines, MD5, OTHER_MD5, OTHER_SHA1, read, SHA1 } from "../../support/read.ts";

const attribute = (type, value, more = {}) => ({ type, value, to_ids: true, ...more });
const host = (more) => attribute("domain", "a.example", more);
const event = (more) => ({ Event: { info: "Lure", uuid: "e1", date: "2022-03-01", ...more } });
const tagged = (...names) => ({ Tag: names.map((name) => ({ name })) });
const at = (seconds) => ({ timestamp: String(1_700_000_000 + seconds) });
const origin = (id, seconds) => ({ id, version: (1_700_000_000 + seconds) * 1000 });

test("each event is a group, whose tags and marking reach the attributes before them", async () => {
  const first = event({
    Attribute: [
      attribute("domain|ip", "a.example|192.0.2.1", { comment: "C2", ...tagged("loader") }),
      attribute("url", "https://vendor.example/post", { category: "External analysis", to_ids: false }),
    ],
    RelatedEvent: [event({ uuid: "related" })],
    ...tagged("tlp:amber", "campaign"),
  });
  const second = event({ uuid: "e2", Attribute: [attribute("ip-dst|port", "2001:db8::1|443")] });
  const { values, groups, of, entries } = await read({ response: [first, second] });
  expect(values).toEqual(["Host a.example", "Address 192.0.2.1", "Address 2001:db8::1"]);
  expect(groups.map(({ xid }) => xid)).toEqual(["misp:e1", "misp:e2"]);
  expect(entries[0].draft).toBe(groups[0]);
  expect(of("a.example")).toMatchObject({
    description: "C2",
    tags: ["campaign", "loader"],
    labels: [{ name: "TLP:AMBER" }],
    links: [{ xid: "misp:e1" }],
  });
  expect(of("2001:db8::1").labels).toBeUndefined();
});

const XML = "<Attribute><type>domain</type><value>a.example</value><to_ids>0</to_ids></Attribute>";
const quiet = host({ to_ids: false });

test.for([
  ["a bare event", event({ Attribute: [quiet] }).Event],
  ["a search", { response: { Attribute: [quiet] } }],
  ["one attribute", { Attribute: quiet }],
  ["one object", { Object: { name: "domain-ip", Attribute: [quiet] } }],
  ["a bare list of attributes", [quiet]],
  ["an event a line", lines(JSON.stringify(event({})), JSON.stringify(event({ uuid: "e2", Attribute: [quiet] })))],
  ["XML", `<response><Event><info>x</info>${XML}<Object/></Event></response>`],
  ["a search in XML", `<response>${XML}</response>`],
])("MISP as %s", async ([, content]) => {
  const { format, values, of, rejected } = await read(content);
  expect([format, values, of("a.example").verdict, rejected]).toEqual(["misp", ["Host a.example"], "context", []]);
});

describe("what a source says", () => {
  test("an attribute that is not for detection is context, and keeps its tag", async () => {
    const { of } = await read(event({ Attribute: [quiet, attribute("domain", "b.example")] }));
    expect(of("a.example")).toMatchObject({ verdict: "context", tags: ["misp:not-for-detection"] });
    expect(of("b.example").verdict).toBeUndefined();
  });

  test("events and attributes have their UUID and timestamp as their origin", async () => {
    const Attribute = [host({ uuid: "A1", ...at(1) }), attribute("mutex", "Lock", { uuid: "a2" })];
    const { of, groups } = await read(event({ ...at(5), Attribute }));
    expect([groups[0].origin, of("a.example").origin]).toEqual([origin("e1", 5), origin("a1", 1)]);
    expect(of("Lock").origin).toEqual({ id: "a2", version: 0 });
  });

  const live = host({ uuid: "a1", ...at(1) });
  test.for([
    ["attribute", { Attribute: [{ ...live, deleted: "1" }] }, [origin("a1", 1)]],
    [
      "object",
      { Object: [{ uuid: "o1", ...at(3), deleted: true, Attribute: [live] }] },
      [origin("a1", 3), origin("o1", 3)],
    ],
    ["event", { ...at(4), deleted: true, Attribute: [live] }, [origin("e1", 4), origin("a1", 4)]],
  ])("a deleted %s is retracted with all that it holds", async ([kind, fields, expected]) => {
    const { values, retracted, notes, groups } = await read(event(fields));
    expect([values, retracted, groups.length]).toEqual([[], expected, kind === "event" ? 0 : 1]);
    expect(notes).toContain(`Took back ${kind}s`);
  });

  test("only the newest version of an attribute or event speaks, in either order", async () => {
    const versions = [
      event({ ...at(1), info: "Old", Attribute: [live] }),
      event({ ...at(2), info: "New", Attribute: [{ ...live, ...at(2), value: "b.example" }] }),
    ];
    for (const events of [versions, versions.toReversed()]) {
      const { values, groups } = await read(events);
      expect([values, groups.map(({ name }) => name)]).toEqual([["Host b.example"], ["New"]]);
      const Attribute = events.flatMap(({ Event }) => Event.Attribute);
      expect((await read({ response: { Attribute } })).values).toEqual(["Host b.example"]);
    }
  });

  test("an object's File is corrected when one hash is deleted, and retracted with the last", async () => {
    const [md5, sha1] = [
      attribute("md5", MD5, { uuid: "m", ...at(1) }),
      attribute("sha1", SHA1, { uuid: "s", ...at(1) }),
    ];
    const file = (...Attribute) => read(event({ Object: [{ name: "file", uuid: "o1", ...at(1), Attribute }] }));
    const deleted = (hash) => ({ ...hash, ...at(7), deleted: true });
    expect((await file(md5, sha1)).values).toEqual([`File ${MD5} : ${SHA1}`]);
    const corrected = await file(deleted(md5), sha1);
    expect([corrected.values, corrected.of(SHA1).origin]).toEqual([[`File ${SHA1}`], origin("o1", 7)]);
    expect((await file(deleted(md5), deleted(sha1))).retracted).toContainEqual(origin("o1", 7));
  });

  test.for([
    ["its event's date", { ...at(0) }, ["2022-03-01", "2022-03-01"]],
    ["its own dates", { first_seen: "2021-01-01", last_seen: "2021-02-01" }, ["2021-01-01", "2021-02-01"]],
    ["a first sighting after the event", { first_seen: "2024-01-01" }, ["2024-01-01", "2024-01-01"]],
    [
      "a sighting, but not a false positive",
      { Sighting: ["2023-05-01", "2024-05-01"].map((day, type) => ({ type, date_sighting: Date.parse(day) / 1000 })) },
      ["2022-03-01", "2023-05-01"],
    ],
  ])("a value is dated by %s", async ([, fields, days]) => {
    const { firstSeen, lastSeen } = (await read(event({ Attribute: [host(fields)] }))).of("a.example");
    expect([firstSeen, lastSeen]).toEqual(days.map(Date.parse));
  });
});

describe("markings", () => {
  const labelOf = async (content) => (await read(content)).of("a.example").labels?.[0].name;
  const inObject = (object, member) => ({ Object: [{ name: "domain-ip", ...object, Attribute: [host(member)] }] });

  test.for([
    ["TLP: Red", "TLP:RED"],
    ["tlp:amber+strict", "TLP:AMBER+STRICT"],
    ["TLP-AMBER-STRICT", "TLP:AMBER+STRICT"],
    ["ＴＬＰ：ＧＲＥＥＮ", "TLP:GREEN"],
    ['iep:traffic-light-protocol="AMBER"', "TLP:AMBER"],
    ['ais-marking:TLPMarking="AMBER"', "TLP:AMBER"],
    ["tlp:unclear", "TLP:RED"],
    ["tlp:ex:chr", "TLP:RED"],
    ["PAP:RED", undefined],
    ["tlp-redirector", undefined],
  ])("the tag %s gives %s", async ([name, label]) =>
    expect(await labelOf(event({ Attribute: [host()], ...tagged(name) }))).toBe(label),
  );

  const red = tagged("tlp:red");
  test.for([
    ["an attribute", event({ ...tagged("tlp:white"), Attribute: [host(red)] })],
    ["an event whose attribute says less", event({ ...red, Attribute: [host(tagged("tlp:clear"))] })],
    ["an object", event(inObject(red))],
    [
      "a galaxy",
      event({ Attribute: [host()], Galaxy: [{ name: "TLP", GalaxyCluster: [{ tag_name: 'misp-galaxy:tlp="red"' }] }] }),
    ],
    ["an event's EventTag", event({ Attribute: [host()], EventTag: [{ Tag: { name: "tlp:red" } }] })],
    ["an event's title", event({ info: "[TLP:RED] Lure", Attribute: [host()] })],
    ["the event in a search", { response: { Attribute: [host({ Event: red })] } }],
    [
      "the end of many tags",
      event({ Attribute: [host()], ...tagged(...Array.from({ length: 2000 }, (_, n) => `tag ${n}`), "tlp:red") }),
    ],
  ])("a marking on %s holds", async ([, content]) => expect(await labelOf(content)).toBe("TLP:RED"));

  test("the event that a search names is as restricted as its inherited tags", async () => {
    const hit = host({ Event: { uuid: "e1", info: "Lure" }, Tag: [{ name: "tlp:red", inherited: 1 }] });
    const { groups } = await read({ response: { Attribute: [hit, hit] } });
    expect(groups).toMatchObject([{ xid: "misp:e1", labels: [{ name: "TLP:RED" }] }]);
  });

  test("an event for one organization is TLP:AMBER, and keeps its distribution", async () => {
    const { of, groups, notes } = await read(event({ distribution: "0", Attribute: [host({ distribution: "5" })] }));
    const expected = { labels: [{ name: "TLP:AMBER" }], tags: ['misp:distribution="organization"'] };
    expect([groups[0], of("a.example")]).toMatchObject([expected, expected]);
    expect(notes).toMatch(/Labelled TLP:AMBER/);
  });

  const white = tagged("tlp:white");
  test.for([
    ["a sharing group", { distribution: 4, Attribute: [host()] }, "TLP:AMBER"],
    ["a community", { distribution: "1", Attribute: [host()] }, undefined],
    ["an unknown distribution", { distribution: "9", Attribute: [host()] }, "TLP:AMBER"],
    ["a private event with a tag", { distribution: "0", ...white, ...inObject({ distribution: "0" }) }, "TLP:WHITE"],
    [
      "a private object in an open event",
      { distribution: "3", ...white, ...inObject({ distribution: "0" }) },
      "TLP:AMBER",
    ],
    [
      "a private attribute in an open event",
      { distribution: "3", ...inObject({}, { distribution: "0" }) },
      "TLP:AMBER",
    ],
  ])("the label of %s", async ([, fields, label]) => expect(await labelOf(event(fields))).toBe(label));

  test("a detail that is more restricted than its object is left out", async () => {
    const Attribute = [attribute("md5", MD5), attribute("filename", "victim-payroll.xls", red)];
    const { of, notes } = await read(event({ Object: [{ name: "file", Attribute }] }));
    expect(JSON.stringify(of(MD5))).not.toContain("payroll");
    expect(notes).toMatch(/more restricted/);
  });
});

describe("types", () => {
  test.for([
    ["git-commit-id", SHA1],
    ["threat-actor", "crew.example"],
    ["ja3-fingerprint-md5", MD5],
    ["x509-fingerprint-sha1", SHA1],
    ["filename|imphash", `a.exe|${MD5}`],
    ["text", "defanged[.]example"],
    ["target-email", "victim@a.example"],
    ["a-future-type", "a.example"],
  ])("%s is skipped with a note, whatever it looks like", async ([type, value]) => {
    const { values, notes } = await read(event({ Attribute: [attribute(type, value)] }));
    expect(values).toEqual([]);
    expect(notes).toContain(`"${type}"`);
  });

  test.for([
    ["domain", MD5],
    ["md5", "a.example"],
    ["email-src", "a.example"],
    ["domain", ""],
  ])("a %s of %j is rejected", async ([type, value]) => {
    const { values, rejected } = await read(event({ Attribute: [attribute(type, value)] }));
    expect([values, rejected.length]).toEqual([[], 1]);
  });

  test("only the hashes of files are Files, and each file of an object is its own", async () => {
    const hash = (object_relation, type, value) => attribute(type, value, { object_relation });
    const objects = [
      { name: "pe-section", Attribute: [hash("sha1", "sha1", OTHER_SHA1)] },
      { name: "android-app", Attribute: [hash("certificate", "sha1", OTHER_SHA1)] },
      {
        name: "spearphishing-attachment",
        Attribute: [hash("attachment-md5", "md5", MD5), hash("artifact-dropped-sha1", "sha1", SHA1)],
      },
    ];
    const { values } = await read(
      event({ Attribute: [attribute("malware-sample", `a.exe|${OTHER_MD5}`)], Object: objects }),
    );
    expect(values).toEqual([`File ${OTHER_MD5}`, `File ${MD5}`, `File ${SHA1}`]);
  });

  test("ports, categories and file names are kept, and proposals are noted", async () => {
    const { of, notes } = await read(
      event({
        Attribute: [attribute("ip-dst|port", "192.0.2.1|8443", { category: "Network activity" })],
        Object: [{ name: "file", Attribute: [attribute("md5", MD5), attribute("filename", "a.zip")] }],
        ShadowAttribute: [host()],
      }),
    );
    expect(of("192.0.2.1").attributes[0].value).toBe("Category: Network activity\nPort: 8443");
    expect(of(MD5).attributes[0].value).toBe("File name: a.zip");
    expect(notes).toMatch(/proposals.*a\.example/);
  });
});
