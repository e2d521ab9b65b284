import { expect, test } from "vitest";
import { lines, read } from "../../support/read.ts";

const ADBLOCK = "[Adblock Plus 2.0]";
const ZONE = [
  "$TTL 60",
  "@ SOA localhost. admin.localhost. (",
  "  7 ; serial",
  "  3600 600 86400 60 )",
  "  NS localhost.",
];

/** Each row: what it shows, the lines, the values that are taken, and a word of the note on the rest. */
test.for([
  [
    "filters that block a whole site",
    [
      ADBLOCK,
      "||a.example^",
      "||b.example^$important",
      "||c.example^$all",
      "||d.example^$doc,popup",
      "|e.example^",
      "f.example",
      "||192.0.2.1^",
      "0.0.0.0 g.example",
    ],
    "a.example b.example c.example d.example e.example f.example 192.0.2.1 g.example",
    /^$/,
  ],
  [
    "filters that narrow",
    [
      ADBLOCK,
      "||a.example^",
      "||b.example^$ping",
      "||c.example^$script,domain=d.example",
      "||e.example^$third-party",
      "|f.example|$dnstype=TXT",
      "||g.example^$denyallow=x.g.example",
      "||h.example:8080^",
      "||i.example^$doc,domain=~j.example",
    ],
    "a.example",
    /only some requests/,
  ],
  [
    "filters that rewrite",
    [
      "||a.example^$dnsrewrite=0.0.0.0",
      "||b.example^$dnsrewrite=NXDOMAIN;;",
      "||c.example^$dnsrewrite=192.0.2.1",
      "||d.example^$dnsrewrite=safe.example",
    ],
    "a.example b.example",
    /another name or a real address/,
  ],
  [
    "filters that are patterns",
    [
      ADBLOCK,
      "||a.example^",
      "||track.shop.com.",
      "|http://ww2.",
      "/ad[0-9]/",
      "||b*.example^",
      "||co.uk^",
      "||top^",
      "||c.example/ads/",
      "-banner.example",
    ],
    "a.example",
    /no exact value/,
  ],
  [
    "filters for one URL",
    ["||a.example/x.exe^", "||b.example/y$all", "|https://c.example/z|"],
    "http://a.example/x.exe http://b.example/y https://c.example/z",
    /^$/,
  ],
  [
    "cosmetic filters in a plain list",
    [
      "a.example",
      "b.example",
      "c.example",
      "news.example##.banner",
      "d.example",
      "e.example",
      "f.example",
      "x.example,y.example#@#.ad",
    ],
    "a.example b.example c.example d.example e.example f.example",
    /parts of a page/,
  ],
  [
    "exceptions above and below their blocks",
    [
      "@@||a.example^",
      "||a.example^",
      "||x.b.example^",
      "||c.example^",
      "@@||b.example^",
      "@@||c.example^$script",
      "||cdn1.d.example^",
      "@@||cdn*.d.example^",
    ],
    "c.example",
    /another rule of this file cancels/,
  ],
  [
    "important blocks",
    ["||a.example^$important", "@@||a.example^", "||b.example^$important", "@@||b.example^$important"],
    "a.example",
    /cancels/,
  ],
  [
    "badfilter, on a block and on an exception",
    [
      "||a.example^$badfilter",
      "||a.example^",
      "||b.example^",
      "@@||b.example^",
      "@@||b.example^$badfilter",
      "||c.example^$badfilter",
    ],
    "b.example",
    /cancels/,
  ],
  [
    "a zone's actions",
    [
      ...ZONE,
      "a.example CNAME .",
      "*.a.example CNAME .",
      "b.example 60 IN CNAME *.",
      "c.example CNAME rpz-drop. ; note",
      "d.example A 0.0.0.0",
      "e.example CNAME rpz-tcp-only.",
      "f.example CNAME safe.example.",
      "g.example A 192.0.2.1",
      "*.h.example CNAME .",
    ],
    "a.example b.example c.example d.example",
    /real address.*\n.*wildcards/,
  ],
  [
    "a zone's pass-through",
    [
      ...ZONE,
      "a.example CNAME .",
      "b.example CNAME .",
      "c.example CNAME .",
      "b.example CNAME rpz-passthru.",
      "c.example CNAME c.example.",
      "*.example CNAME rpz-passthru.",
    ],
    "a.example",
    /allow a value/,
  ],
  [
    "a zone's other triggers",
    [
      ...ZONE,
      "24.0.2.0.192.rpz-ip CNAME .",
      "32.7.113.0.203.rpz-ip CNAME .",
      "48.zz.1.db8.2001.rpz-ip CNAME .",
      "32.9.2.0.192.rpz-client-ip CNAME .",
      "ns.a.example.rpz-nsdname CNAME .",
    ],
    "192.0.2.0/24 203.0.113.7 2001:db8:1::/48",
    /clients or name servers/,
  ],
  [
    "a zone with origins",
    [
      "$ORIGIN rpz.test.",
      "@ IN SOA ns admin 1 2 3 4 5",
      "a.example.rpz.test. CNAME .",
      "b.example CNAME .",
      "$ORIGIN example.rpz.test.",
      "c CNAME .",
    ],
    "a.example b.example c.example",
    /^$/,
  ],
  [
    "dnsmasq",
    [
      "address=/a.example/b.example/0.0.0.0",
      "address=/c.example/#",
      "local=/d.example/",
      "server=/e.example/",
      "server=/f.example/192.0.2.53",
      "address=/g.example/192.0.2.1",
      "server=/b.example/#",
      "server=192.0.2.53",
      "ipset=/h.example/vpn",
      "cache-size=100",
    ],
    "a.example c.example d.example e.example",
    /forward/,
  ],
  [
    "Unbound",
    [
      "server:",
      '  local-zone: "a.example." always_nxdomain',
      '  local-zone: "b.example" redirect',
      '  local-data: "b.example A 0.0.0.0"',
      '  local-zone: "c.example" redirect',
      '  local-data: "c.example. 60 IN A 192.0.2.1"',
      '  local-zone: "d.example" transparent',
      '  local-zone: "e.example" inform',
      '  local-zone: "10.in-addr.arpa." static',
      "  response-ip: 192.0.2.0/24 deny",
      "forward-zone:",
      '  name: "f.example"',
      "  forward-addr: 192.0.2.53",
      "view:",
      '  local-zone: "g.example" refuse',
    ],
    "a.example b.example 192.0.2.0/24",
    /forward/,
  ],
  [
    "a hosts file with real addresses",
    ["127.0.0.1 localhost", "127.0.1.1 laptop", "192.0.2.10 printer.example", "0.0.0.0 a.example", ":: b.example"],
    "a.example b.example",
    /real address/,
  ],
  [
    "ipset",
    [
      "create bad hash:net",
      "add bad 192.0.2.0/24 timeout 0",
      "add bad 198.51.100.1",
      "ipset -exist add bad 198.51.100.4-198.51.100.7",
      "add bad 203.0.113.1 nomatch",
      "add allowlist 203.0.113.2",
      "add web 203.0.113.3,tcp:80",
      "del bad 198.51.100.1",
    ],
    "192.0.2.0/24 198.51.100.4/30",
    /cancels/,
  ],
  [
    "holes in a network",
    [
      "add bad 192.0.2.0/24",
      "add bad 192.0.2.64/26 nomatch",
      "add bad 192.0.2.70 nomatch",
      "add bad 192.0.2.0/27 nomatch",
      "add bad 192.0.3.0/24",
    ],
    "192.0.2.32/27 192.0.2.128/25 192.0.3.0/24",
    /Split networks/,
  ],
  [
    "an exception below a block",
    ["||a.example^", "@@||good.a.example^"],
    "a.example",
    /add exclusions\. good\.a\.example/,
  ],
  [
    "exceptions that are regular expressions",
    ["||cdn1.a.example^", "||ads.a.example^", "@@/^cdn\\d\\./", "@@/(?<!x)ads/"],
    "ads.a.example",
    /another rule of this file cancels/,
  ],
  [
    "a proxy's rules",
    [
      "DOMAIN-SUFFIX,a.example,REJECT",
      "DOMAIN,b.example,REJECT",
      "DOMAIN-SUFFIX,c.example,PROXY",
      "IP-CIDR,192.0.2.0/24,DIRECT",
    ],
    "a.example b.example",
    /allow a value/,
  ],
  [
    "a proxy's rule set",
    [
      "payload:",
      "  - DOMAIN,a.example",
      "  - '+.b.example'",
      "  - DOMAIN-KEYWORD,c.example",
      "  - IP-CIDR,192.0.2.0/24,no-resolve",
    ],
    "a.example b.example 192.0.2.0/24",
    /no exact value/,
  ],
  [
    "BIND's zones",
    [
      'zone "a.example" { type master; notify no; file "null.zone.file"; };',
      'zone "b.example" { type forward; forwarders { 192.0.2.1; }; };',
      'zone "c.example" { type master; file "db.c.example"; };',
    ],
    "a.example",
    /forward a name/,
  ],
  [
    "RouterOS",
    [
      "/ip firewall address-list",
      'add list=bad address=192.0.2.1 comment="Scans SSH"',
      "add address=192.0.2.2 list=trusted",
      "add address=192.0.2.3 disabled=yes list=bad",
      ":do {add address=192.0.2.4 list=bad} on-error={}",
    ],
    "192.0.2.1 192.0.2.4",
    /allow a value/,
  ],
  [
    "access rules",
    [
      "deny 192.0.2.1;",
      "allow 192.0.2.2;",
      "-A INPUT -s 192.0.2.3 -j DROP",
      "-A INPUT -s 192.0.2.4 -j ACCEPT",
      "-A INPUT -s 192.0.2.5 -p tcp --dport 22 -j DROP",
    ],
    "192.0.2.1 192.0.2.3",
    /allow a value/,
  ],
  [
    "ranges with a level",
    ["192.000.002.000 - 192.000.002.255 , 000 , Scanner", "198.051.100.000 - 198.051.100.255 , 200 , Friend"],
    "192.0.2.0/24",
    /allow a value/,
  ],
])("%s", async ([, content, expected, note]) => {
  const { values, rejected, notes } = await read(lines(...content));
  expect([values.map((value) => value.split(" ")[1]).join(" "), rejected]).toEqual([expected, []]);
  expect(notes).toMatch(note);
});

test("a named range keeps its name, whatever marks that has", async () => {
  const { format, of } = await read(
    lines("Acme, Inc.:192.0.2.8-192.0.2.11", "Net: west, 2:198.51.100.0-198.51.100.255"),
  );
  const names = ["192.0.2.8/30", "198.51.100.0/24"].map((block) => of(block).description);
  expect([format, names]).toEqual(["list", ["Acme, Inc.", "Net: west, 2"]]);
});

test.for([
  ["||HOST^", "@@||freed.example^"],
  ["HOST", "@@||freed.example^"],
  ["HOST CNAME .", "freed.example CNAME rpz-passthru."],
  ["address=/HOST/", "server=/freed.example/#"],
  ["address=/HOST/", "address=/freed.example/192.0.2.1"],
  ['local-zone: "HOST" refuse', 'local-zone: "freed.example" always_transparent'],
])("a block such as %s is cancelled from the far end of a long file (%#)", async ([rule, exception]) => {
  const hosts = ["freed.example", ...Array.from({ length: 9000 }, (_, index) => `name-${index}.example`)];
  const { values, of } = await read(lines(...hosts.map((host) => rule.replace("HOST", host)), exception));
  expect([values.length, of("freed.example")]).toEqual([9000, undefined]);
});

test("a list with more wildcard exceptions than the limit is refused", async () => {
  const exceptions = Array.from({ length: 1100 }, (_, index) => `@@||a${index}*.example^`);
  await expect(read(lines(...exceptions))).rejects.toThrow(/limit of 500000, or 1000 with wildcards/);
});
