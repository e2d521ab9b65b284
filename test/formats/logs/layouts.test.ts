// The lines of BIND, Unbound, dnsmasq, Squid, nginx and Suricata have the shape that those programs wrote in a trial.
import { expect, test } from "vitest";
import { EntryReader } from "../../../src/formats/logs/entries.ts";
import { findTime } from "../../../src/formats/logs/times.ts";

const IN_UTC = Date.UTC(2026, 9, 19, 5, 34, 2);
const LOCAL = new Date(2026, 9, 19, 5, 34, 2).getTime();
const EPOCH = IN_UTC / 1000;
const [HOST, ADDRESS] = ["lure.example", "203.0.113.7"];
const tabs = (text) => text.replaceAll(" ", "\t");
const json = (fields) => JSON.stringify(fields);
const eve = (fields) => json({ timestamp: "2026-10-19T07:34:02.000000+0200", flow_id: 1, ...fields });
const asked = { src_ip: "10.1.2.3", src_port: 50123, dest_ip: ADDRESS, dest_port: 8080 };
const zeek = `${EPOCH}.000000 Cabc1 10.1.2.3 50123 ${ADDRESS}`;
const tunnel = `${EPOCH}.000 5 10.1.2.3 TCP_TUNNEL/200 1 CONNECT ${HOST}:443 two words HIER_DIRECT/${ADDRESS} -`;
const panOs = (type) =>
  `<14>Oct 19 05:34:09 fw 1,2026/10/19 05:34:09,0001,${type},2561,2026/10/19 05:34:02,10.1.2.3,${ADDRESS},`;

/** The last of some lines. */
function entryOf(text) {
  const reader = new EntryReader(IN_UTC);
  return text
    .split("\n")
    .map((line) => reader.read(line))
    .at(-1);
}

test.each([
  ["Zeek", tabs(`#fields query id.orig_h ts\n${HOST} 10.1.2.3 ${EPOCH}.0`), IN_UTC, [HOST]],
  ["Zeek", tabs(`${zeek} 80 1 GET ${HOST} /a?b=1 -`), IN_UTC, [HOST, ADDRESS], `${HOST}/a?b=1`],
  ["Zeek", tabs(`${zeek} 443 TLSv13 AES x25519 ${HOST} F`), IN_UTC, [HOST, ADDRESS]],
  [
    "Zeek",
    tabs(`${zeek} 53 udp 7 0.1 ${HOST} 1 C 1 A 0 OK F F T T 0 192.0.2.1,10.0.0.1 60.0 F`),
    IN_UTC,
    [HOST, ADDRESS, "192.0.2.1"],
  ],
  ["Zeek", json({ ts: EPOCH, "id.orig_h": "10.1.2.3", query: HOST, answers: [ADDRESS] }), IN_UTC, [HOST, ADDRESS]],
  ["Suricata", eve({ ...asked, http: { hostname: HOST, url: "/a" } }), IN_UTC, [HOST, ADDRESS], `${HOST}:8080/a`],
  ["Suricata", eve({ src_ip: ADDRESS, src_port: 443, dest_ip: "10.1.2.3", dest_port: 50123 }), IN_UTC, [ADDRESS]],
  ["Suricata", eve({ src_ip: "10.1.2.3", dns: { queries: [{ rrname: `x.=y.${HOST}` }] } }), IN_UTC, [HOST]],
  [
    "Suricata",
    `10/19/2026-05:34:02.000000  [**] [1:1:0] rule [**] {TCP} ${ADDRESS}:80 -> 10.1.2.3:3372`,
    LOCAL,
    [ADDRESS],
  ],
  [
    "Squid",
    `${EPOCH}.000     13 10.1.2.3 TCP_TUNNEL/200 347 CONNECT ${HOST}:443 - HIER_DIRECT/${ADDRESS} -`,
    IN_UTC,
    [HOST, ADDRESS],
  ],
  [
    "Squid",
    `10.1.2.3 - - [19/Oct/2026:07:34:02 +0200] "GET http://${HOST}/a HTTP/1.1" 403 16 "-" "curl" TCP_DENIED:HIER_NONE`,
    IN_UTC,
    [HOST],
    `http://${HOST}/a`,
  ],
  [
    "BIND",
    `19-Oct-2026 05:34:02.000 queries: info: client @0x7f6b 10.1.2.3#386 (${HOST}): view in: query: Lure.Example IN A + (10.0.0.53)`,
    LOCAL,
    [HOST],
  ],
  [
    "BIND",
    `2026-10-19T05:34:02.000Z client @0x7f6b 10.1.2.3#386 (wpad.lan): query: wpad.lan IN A + (10.0.0.53)`,
    IN_UTC,
    [],
  ],
  ["Unbound", `[${EPOCH}] unbound[4390:0] info: 10.1.2.3 ${HOST}. A IN`, IN_UTC, [HOST]],
  ["Unbound", `[${EPOCH}] unbound[4390:0] info: . static 10.1.2.3@56271 ${HOST}. A IN`, IN_UTC, [HOST]],
  ["dnsmasq", `Oct 19 05:34:02 dnsmasq[4391]: query[A] ${HOST} from 10.1.2.3`, LOCAL, [HOST]],
  ["dnsmasq", `Oct 19 05:34:02 dnsmasq[4391]: 1 10.1.2.3/57837 reply ${HOST} is ${ADDRESS}`, LOCAL, [ADDRESS]],
  ["nginx", `10.1.2.3 - - [19/Oct/2026:05:34:02 +0000] "GET /a HTTP/1.1" 404 153 "-" "curl"`, IN_UTC, []],
  [
    "nginx",
    `2026/10/19 05:34:02 [error] 1#1: *1 failed, client: 10.1.2.3, server: , request: "GET /a HTTP/1.1", host: "${HOST}"`,
    LOCAL,
    [],
    `${HOST}/a`,
  ],
  ["PAN-OS", `${panOs("TRAFFIC,end")}0.0.0.0`, LOCAL, [ADDRESS]],
  [
    "PAN-OS",
    `${panOs("THREAT,url")},,"a,b"${",".repeat(13)}50123,80,0,0,0x0,tcp,alert,"${HOST}/a,b",(9999)`,
    LOCAL,
    [HOST, ADDRESS],
    `${HOST}/a,b`,
  ],
  [
    "PAN-OS",
    `Domain,Generate Time,Source address,Destination address\n1,2026/10/19 05:34:02,10.1.2.3,${ADDRESS}`,
    LOCAL,
    [ADDRESS],
  ],
  [
    "FortiGate",
    `date=2026-10-19 time=07:34:02 tz="+0200" srcip=10.1.2.3 dstip=${ADDRESS} hostname="${HOST}" url="/a?b=1"`,
    IN_UTC,
    [HOST, ADDRESS],
    `${HOST}/a?b=1`,
  ],
  [
    "FortiGate",
    `CEF:0|Fortinet|Fortigate|v7|1|x|3|FTNTFGTeventtime=${EPOCH}000000000 FTNTFGTlogid=1 src=10.1.2.3 dst=${ADDRESS}`,
    IN_UTC,
    [ADDRESS],
  ],
  [
    "Sysmon",
    `<Event><Data Name='UtcTime'>2026-10-19 05:34:02.000</Data><Data Name='SourceIp'>10.1.2.3</Data><Data Name='DestinationIp'>${ADDRESS}</Data>`,
    IN_UTC,
    [ADDRESS],
  ],
  [
    "Sysmon",
    json({
      Event: {
        EventData: {
          UtcTime: "2026-10-19 05:34:02.000",
          SourceIp: "10.1.2.3",
          QueryResults: `type:  5 ${HOST};::ffff:${ADDRESS};`,
        },
      },
    }),
    IN_UTC,
    [HOST, ADDRESS],
  ],
  [
    "Sysmon",
    `UtcTime: 2026-10-19 05:34:02.000\nSourceIp: 10.1.2.3\nSourcePort: 50123\nDestinationIp: ${ADDRESS}`,
    IN_UTC,
    [ADDRESS],
  ],
  ["CloudTrail", json({ Records: [{ eventTime: "2026-10-19T05:34:02Z", sourceIPAddress: "10.1.2.3" }] }), IN_UTC, []],
  [
    "W3C",
    `#Fields: date time c-ip cs-host cs-uri-path cs-uri-query\n2026-10-19 05:34:02 10.1.2.3 ${HOST} /a b=1`,
    IN_UTC,
    [HOST],
    `${HOST}/a?b=1`,
  ],
  [
    "Cisco ASA",
    `Oct 19 2026 05:34:02: %ASA-6-302013: Built outbound TCP connection 1 for outside:${ADDRESS}/443 (${ADDRESS}/443) to inside:10.1.2.3/50123`,
    LOCAL,
    [ADDRESS],
  ],
  [
    "Cisco ASA",
    `Oct 19 2026 05:34:02: %ASA-4-106023: Deny tcp src inside:10.1.2.3/50123 dst outside:${ADDRESS}/443 by`,
    LOCAL,
    [ADDRESS],
  ],
  [
    "VPC flow logs",
    `2 1234 eni-1a ${ADDRESS} 10.1.2.3 443 50123 6 1 44 ${EPOCH} ${EPOCH} ACCEPT OK`,
    IN_UTC,
    [ADDRESS],
  ],
  [
    "common fields",
    `Oct 19 05:34:02 gw kernel: IN=eth1 OUT=eth0 SRC=10.1.2.3 DST=${ADDRESS} DPT=443`,
    LOCAL,
    [ADDRESS],
  ],
  // Its smtp.log, whose mailboxes were not contacted.
  ["Zeek", tabs(`${zeek} 25 1 PC a@from.example b@to.example -`), IN_UTC, [ADDRESS]],
  ["PAN-OS", `${panOs("TRAFFIC,end")},,2026-10-19T05:34:03.120+03:00,`, IN_UTC - 3 * 3_600_000, [ADDRESS]],
  [
    "FortiGate",
    `FTNTFGTlogid=1 FTNTFGTeventtime=${EPOCH} src=10.1.2.3 dhost=${HOST} request=/a?b\\=1`,
    IN_UTC,
    [HOST],
    `${HOST}/a?b=1`,
  ],
  ["Squid", json({ log: `${tunnel}\n`, stream: "stdout" }), IN_UTC, [HOST, ADDRESS]],
  ["Squid", `2026-10-19T05:34:09.1Z stdout F ${tunnel}`, IN_UTC, [HOST, ADDRESS]],
  ["Squid", `squid/access.log.1:${tunnel}`, IN_UTC, [HOST, ADDRESS]],
  [
    "dnsmasq",
    json({ __REALTIME_TIMESTAMP: `${IN_UTC}000`, MESSAGE: `query[A] ${HOST} from 10.1.2.3` }),
    IN_UTC,
    [HOST],
  ],
  ["nginx", '10.1.2.3 - two words [19/Oct/2026:05:34:02 +0000] "-" 400 0', IN_UTC, []],
  ["Apache", "[Mon Oct 19 05:34:02.000 2026] [core:error] [pid 1] [client 10.1.2.3:50123] AH00126", LOCAL, []],
])("%s: %s", (layout, text, time, contacted, url = undefined) => {
  expect(entryOf(text)).toEqual({ layout, time, client: "10.1.2.3", contacted, url });
});

test("an event of many lines gives its time and client to its later lines, and not to the next event", () => {
  const sysmon = `<Computer>pc1</Computer>\n<Data Name="UtcTime">2026-10-19 05:34:02</Data>\n<Data Name="QueryName">${HOST}</Data>`;
  expect(entryOf(sysmon)).toMatchObject({ time: IN_UTC, client: "pc1", contacted: [HOST] });
  const trail =
    ' "eventVersion": "1",\n "eventTime": "2026-10-19T05:34:02Z",\n "sourceIPAddress": "10.1.2.3",\n "a": "b"';
  expect(entryOf(trail)).toMatchObject({ time: IN_UTC, client: "10.1.2.3" });
  expect(entryOf(`${trail}\n "eventVersion": "1",\n "a": "b"`)).toEqual({ contacted: [] });
});

test("a visitor from outside has contacted nothing, and a line of no known layout has only its time", () => {
  expect(entryOf(`srcip=${ADDRESS} dstip=10.1.2.3 hostname=ours.example`)).toMatchObject({
    client: ADDRESS,
    contacted: [],
  });
  expect(entryOf(`2026-10-19T05:34:02Z backup to ${HOST} failed`)).toEqual({ time: IN_UTC, contacted: [] });
});

test("a table's header may be in another case or padded, and a comma after a time starts no fraction", () => {
  const entry = entryOf(
    ` GENERATE TIME , source address ,Destination address\n2026/10/19 05:34:02, 10.1.2.3 ,${ADDRESS}`,
  );
  expect(entry).toMatchObject({ time: LOCAL, client: "10.1.2.3", contacted: [ADDRESS] });
  const times = [",10.1.2.3", ",443,tcp", ",250 INFO"].map((rest) => findTime(`2026-10-19 05:34:02${rest}`, IN_UTC));
  expect(times).toEqual([LOCAL, LOCAL, LOCAL + 250]);
});

test.each([
  ["Oct 19, 2026 5:34:02 PM", new Date(2026, 9, 19, 17, 34, 2).getTime()],
  ["10/19/2026 12:34:02 AM", new Date(2026, 9, 19, 0, 34, 2).getTime()],
  ["Oct 19 2026 07:34:02 GMT+02:00", IN_UTC],
  ["Oct 19 05:34:02 PM-FW1 kernel:", LOCAL],
])("%s is read with its half of the day and its zone", (text, time) => {
  expect(findTime(text, IN_UTC)).toBe(time);
});

test("a time with no year is the latest such date, and one that is not a date is none", () => {
  expect(findTime("Dec 31 23:59:59", new Date(2027, 0, 2).getTime())).toBe(
    new Date(2026, 11, 31, 23, 59, 59).getTime(),
  );
  expect(findTime("2026-13-19 05:34:02", IN_UTC)).toBeUndefined();
});
