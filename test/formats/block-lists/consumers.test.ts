// The real programs load our lists. The resolvers listen on loopback, and can ask only a resolver that the test starts.
import { Resolver } from "node:dns/promises";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { listFormats } from "../../../src/formats/block-lists/index.ts";
import { Address, Host, UserAgent } from "../../../src/values/indicators/indicator-types.ts";
import { freePort } from "../../support/peers/network.ts";
import { startResolver } from "../../support/peers/resolver.ts";
import { hasTool, startTool, tool } from "../../support/run/tools.ts";
import { entryOf, listIn } from "../../support/seeding/list-entries.ts";
import { tempFile } from "../../support/server.ts";

const LISTED = ["shared.example", "c2.ours.shared.example", "very.deep.down.shared.example", "-odd_.example"];
const passed = (name, subdomains) => ({ name, subdomains, listedParent: "shared.example" });
const PASSED = [
  passed("ours.shared.example", false),
  passed("www.eu.shared.example", false),
  passed("a.b.team.shared.example", false),
  passed("team.shared.example", true),
];

const HIDDEN_PARENTS = ["ours", "deep.down"].map((label) => passed(`${label}.shared.example`));

const BLOCKED = [
  ...LISTED,
  "x.y.shared.example",
  "x.c2.ours.shared.example",
  "eu.shared.example",
  "x.eu.shared.example",
  "down.shared.example",
  "x.down.shared.example",
  "x.deep.down.shared.example",
];
const RESOLVED = [
  ...PASSED.map(({ name }) => name),
  "b.team.shared.example",
  "x.a.b.team.shared.example",
  "not-shared.example",
];
const BELOW_A_NAME_PASSED_ALONE = ["x.ours.shared.example", "x.www.eu.shared.example"];
const AT_A_LISTED_ADDRESS = "elsewhere.example";
const NAMES = [...BLOCKED, ...RESOLVED, ...BELOW_A_NAME_PASSED_ALONE, AT_A_LISTED_ADDRESS];

/** Every name exists upstream, so a name that does not resolve was blocked. `start` is given both ports. */
async function namesBlockedBy(start) {
  const zone = Object.fromEntries(
    NAMES.map((name) => [name, [name === AT_A_LISTED_ADDRESS ? "192.0.2.66" : "192.0.2.1"]]),
  );
  const [upstream, port] = [await startResolver(zone), await freePort()];
  await start(port, upstream.address.split(":")[1]);
  const client = new Resolver();
  client.setServers([`127.0.0.1:${port}`]);
  const blocked = [];
  for (const name of NAMES) {
    const answer = await client.resolve4(name).catch(({ code }) => code);
    if (answer === "ENOTFOUND") blocked.push(name);
    else expect(answer, name).toEqual(zone[name]);
  }
  return blocked;
}

const policyZone = () =>
  tempFile(
    "list.rpz",
    listIn("rpz", Host, LISTED, PASSED, HIDDEN_PARENTS) + listFormats.rpz.write(entryOf(Address, "192.0.2.66")),
  );

async function startBind(port, upstreamPort) {
  const zone = policyZone();
  const hints = tempFile("root.hints", ". 300 NS root.\nroot. 300 A 127.0.0.1\n");
  const config = `
    controls { };
    options {
      directory "${dirname(zone)}"; pid-file none; session-keyfile none; dnssec-validation no; notify no;
      listen-on port ${port} { 127.0.0.1; }; listen-on-v6 { none; };
      query-source address 127.0.0.1; port ${upstreamPort}; forward only; forwarders { 127.0.0.1; };
      response-policy { zone "threatkeep.rpz"; };
    };
    zone "." { type hint; file "${hints}"; };
    zone "threatkeep.rpz" { type primary; file "${zone}"; };`;
  const isLoaded = /^(?=.* running$)(?=.*rpz: threatkeep.rpz: reload done)|not loaded due to errors/ms;
  await startTool("named", ["-g", "-4", "-n", "1", "-c", tempFile("named.conf", config)], isLoaded);
}

const startUnbound = (lines) => (port, upstreamPort) => {
  const config = `
    server:
      interface: 127.0.0.1@${port}
      outgoing-interface: 127.0.0.1
      do-ip6: no
      do-not-query-localhost: no
      module-config: "respip iterator"
      username: ""
      chroot: ""
      pidfile: ""
      use-syslog: no
    forward-zone:
      name: "."
      forward-addr: 127.0.0.1@${upstreamPort}
    ${lines}\n`;
  return startTool("unbound", ["-d", "-c", tempFile("unbound.conf", config)], /start of service/);
};

test.skipIf(!hasTool("named"))("BIND blocks and passes the right names of a policy zone", async () => {
  expect(await namesBlockedBy(startBind)).toEqual([...BLOCKED, ...BELOW_A_NAME_PASSED_ALONE, AT_A_LISTED_ADDRESS]);
});

test.skipIf(!hasTool("unbound"))("Unbound does the same with that zone", async () => {
  const start = startUnbound(`rpz:\n name: threatkeep.rpz\n zonefile: "${policyZone()}"`);
  expect(await namesBlockedBy(start)).toEqual([...BLOCKED, ...BELOW_A_NAME_PASSED_ALONE, AT_A_LISTED_ADDRESS]);
});

test.skipIf(!hasTool("unbound"))("in its own format, Unbound also passes what is below a passed name", async () => {
  const list = tempFile("list.conf", listIn("unbound", Host, LISTED, PASSED));
  expect(await namesBlockedBy(startUnbound(`include: "${list}"`))).toEqual(BLOCKED);
});

/** A capture file with one DNS query for each name. Nothing is sent: Suricata reads the file. */
function captureOf(names) {
  const packets = names.map((name, index) => {
    const question = name.split(".").map((label) => String.fromCharCode(label.length) + label);
    const dns = Buffer.from(`\0\x01\x01\0\0\x01\0\0\0\0\0\0${question.join("")}\0\0\x01\0\x01`, "latin1");
    const [record, ip] = [
      Buffer.alloc(16),
      Buffer.from("450000000000000040110000c0000201c00002020000003500000000", "hex"),
    ];
    for (const at of [8, 12]) record.writeUInt32LE(ip.length + dns.length, at);
    ip.writeUInt16BE(ip.length + dns.length, 2);
    ip.writeUInt16BE(40_000 + index, 20);
    ip.writeUInt16BE(8 + dns.length, 24);
    return Buffer.concat([record, ip, dns]);
  });
  return Buffer.concat([Buffer.from("d4c3b2a1020004000000000000000000ffff000065000000", "hex"), ...packets]);
}

test.skipIf(!hasTool("suricata"))("Suricata loads a dataset, and alerts on exactly its names", () => {
  const agents = ['"; sid:1;) a,b', "Mözilla/5.0", "x".repeat(765), "x".repeat(766), "ours.shared.example"];
  const lines = listIn("suricata-dataset", UserAgent, agents) + listIn("suricata-dataset", Host, LISTED);
  const folder = dirname(tempFile("threatkeep.lst", lines));
  const rule = `alert dns any any -> any any (msg:"threatkeep"; dns.query; to_lowercase; dataset:isset,threatkeep,type string,load threatkeep.lst,memcap 200mb,hashsize 65536; sid:1;)\n`;
  const config = "%YAML 1.1\n---\noutputs:\n  - fast:\n      enabled: yes\n      filename: alerts.log\n";
  const asked = ["SHARED.example", "x.shared.example", "ours.shared.example", "-odd_.example"];
  // A dataset is looked for beside its rule.
  writeFileSync(join(folder, "dataset.rules"), rule);
  const files = ["-c", tempFile("suricata.yaml", config), "-S", join(folder, "dataset.rules"), "-l", folder];
  tool("suricata")(
    ...files,
    "-r",
    tempFile("dns.pcap", captureOf(asked)),
    "-k",
    "none",
    "--runmode",
    "single",
    "--init-errors-fatal",
  );
  const ports = readFileSync(join(folder, "alerts.log"), "utf8").match(/(?<=192\.0\.2\.1:)\d+/g);
  expect(ports.map((port) => asked[port - 40_000])).toEqual(["SHARED.example", "-odd_.example"]);
});
