// One small, valid file of each format, by the name that detection gives it.
const MD5 = "a1".repeat(16);

export const bundleWith = (pattern) => ({
  type: "bundle",
  id: "bundle--1",
  objects: [
    {
      type: "indicator",
      id: "indicator--1",
      pattern,
      pattern_type: "stix",
      labels: ["c2"],
      confidence: 80,
      valid_until: "2999-01-01T00:00:00Z",
    },
    { type: "campaign", id: "campaign--1", name: "Spring", object_marking_refs: ["marking-definition--1"] },
    { type: "relationship", id: "relationship--1", source_ref: "indicator--1", target_ref: "campaign--1" },
    { type: "file", id: "file--1", hashes: { MD5 } },
  ],
});

export const JSON_SAMPLES = {
  stix2: bundleWith(`[domain-name:value = 'bad.example' OR file:hashes.'MD5' IN ('${MD5}')]`),
  misp: {
    Event: {
      uuid: "5c1",
      info: "Spring",
      date: "2025-01-01",
      Tag: [{ name: "tlp:amber" }],
      Attribute: [{ type: "ip-dst|port", value: "45.1.2.3|80", to_ids: true, timestamp: "1700000000" }],
      Object: [{ name: "file", Attribute: [{ type: "md5", value: MD5, to_ids: true }] }],
    },
  },
  batch: {
    indicator: [{ type: "Host", summary: "bad.example", tag: [{ name: "a" }] }],
    group: [{ type: "Threat", name: "n", xid: "g" }],
  },
  json: { data: [{ ioc: "bad.example", ioc_type: "domain", tags: ["a"], first_seen: "2025-01-01 10:00:00" }] },
};

export const TEXT_SAMPLES = {
  list: "# blocked\n45.1.2.3\nhxxp://bad[.]example/a\n45.1.0.0/16\n",
  hosts: "0.0.0.0 bad.example\n0.0.0.0 worse.example # ads\n",
  csv: 'first_seen;indicator;type;tags\n01/02/2025;bad.example;domain;"a;b"\n13/02/2025;45.1.2.3;ip;c\n',
  zeek: "#fields\tindicator\tindicator_type\tmeta.source\nbad.example\tIntel::DOMAIN\tus\n",
  snort: 'alert dns any any -> 45.1.2.3 53 (msg:"bad"; dns.query; content:"bad.example"; sid:1;)\n',
  yara: `rule Bad {\n meta:\n  hash = "${MD5}"\n strings:\n  $a = "bad.example"\n condition:\n  $a\n}\n`,
  html: "<html><body><table><tr><th>Domain</th></tr><tr><td>bad[.]example&#46;com</td></tr></table></body></html>",
  openioc: `<ioc xmlns="http://schemas.mandiant.com/2010/ioc" id="1"><definition><Indicator operator="OR"><IndicatorItem condition="is"><Context search="FileItem/Md5sum"/><Content type="md5">${MD5}</Content></IndicatorItem></Indicator></definition></ioc>`,
  stix1:
    '<STIX_Package xmlns="http://stix.mitre.org/stix-1" xmlns:c="http://cybox.mitre.org/cybox-2" xmlns:d="http://cybox.mitre.org/objects#DomainNameObject-1" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><Observables><c:Observable><c:Object><c:Properties xsi:type="d:DomainNameObjectType"><d:Value condition="Equals">bad.example</d:Value></c:Properties></c:Object></c:Observable></Observables></STIX_Package>',
  prose: "The loader was seen to call bad[.]example and 45.1.2.3 in March, and then it fetched a second stage.\n",
};
