// The demo's invented files. Their values come from the ranges and domains that are reserved for examples, and their dates
// count back from now.
import { randomUUID } from "node:crypto";
import { DAY } from "../../values/time.ts";

const daysAgo = (days: number) => new Date(Date.now() - days * DAY);
const count = (length: number) => Array.from({ length }, (_, index) => index);

export const scannerFeed = () =>
  ["203.0.113.7", "203.0.113.21", ...count(40).map((index) => `198.51.100.${130 + 3 * index}`)].join("\n");

/** A vendor's account of an actor, as a STIX bundle. */
export function actorBundle(): string {
  const time = daysAgo(6).toISOString();
  const object = (type: string, fields: object) => ({
    type,
    spec_version: "2.1",
    id: `${type}--${randomUUID()}`,
    created: time,
    modified: time,
    ...fields,
  });
  type Named = { id: string };
  const relate = (source: Named, relationship_type: string, target: Named) =>
    object("relationship", { source_ref: source.id, relationship_type, target_ref: target.id });
  const indicator = (pattern: string) =>
    object("indicator", { pattern: `[${pattern}]`, pattern_type: "stix", valid_from: time, confidence: 85 });

  const actor = object("intrusion-set", {
    name: "Paper Heron",
    aliases: ["Paper Heron", "Invoice Crew"],
    description: "An invented group that sends false invoices to finance teams, and sells the access that it gains.",
  });
  const loader = object("malware", {
    name: "Lantern",
    is_family: true,
    description: "A small loader that arrives as an invoice, and fetches its next stage over HTTPS.",
  });
  const phishing = object("attack-pattern", {
    name: "Phishing",
    external_references: [{ source_name: "mitre-attack", external_id: "T1566" }],
  });
  const campaign = object("campaign", { name: "Overdue invoices", first_seen: daysAgo(25).toISOString() });
  const indicators = [
    indicator("domain-name:value = 'invoice-portal.example'"),
    indicator("domain-name:value = 'lantern-updates.example'"),
    indicator("ipv4-addr:value = '203.0.113.7'"),
    indicator("file:hashes.MD5 = '0123456789abcdef0123456789abcdef'"),
  ];
  const relationships = [
    relate(actor, "uses", loader),
    relate(actor, "uses", phishing),
    relate(campaign, "attributed-to", actor),
    ...indicators.map((one) => relate(one, "indicates", loader)),
  ];
  const objects = [actor, loader, phishing, campaign, ...indicators, ...relationships];
  return JSON.stringify({ type: "bundle", id: `bundle--${randomUUID()}`, objects });
}

/** A partner's MISP event. It wrongly names the payroll service, which a block list then holds back. */
export function partnerEvent(): string {
  const attribute = (type: string, value: string, to_ids: boolean, comment: string) => ({
    uuid: randomUUID(),
    category: "Network activity",
    type,
    value,
    to_ids,
    comment,
  });
  const Event = {
    uuid: randomUUID(),
    info: "Parcel notices that lead to a false sign-in page",
    date: daysAgo(2).toISOString().slice(0, 10),
    threat_level_id: "2",
    distribution: "1",
    published: true,
    Orgc: { name: "Example Bank", uuid: randomUUID() },
    Tag: [{ name: "tlp:green" }, { name: "phishing" }],
    Attribute: [
      attribute("domain", "parcel-notice.example", true, "The false sign-in page"),
      attribute("url", "https://parcel-notice.example/track?id=7", true, "The link in the message"),
      attribute("ip-dst", "203.0.113.7", true, "Where the page was hosted"),
      attribute("domain", "app.payroll.example", true, "Seen in the same browser session"),
      attribute("domain", "courier.example", false, "The real courier, whose name the messages borrow"),
    ],
  };
  return JSON.stringify({ Event });
}

export const incidentReport = () => `# A false invoice reached the finance team

The message came from billing@invoice-portal[.]example, and its link led to hxxps://invoice-portal[.]example/login?id=7.
The page then offered the Lantern loader, which Paper Heron has used before. It called lantern-updates[.]example.
`;

export const knownScanners = () => "203.0.113.21 # the scanner that our auditors run\n";

export const ownServices = () => "198.51.100.136 # our mail relay\nintranet.example # our intranet\n";

/** Three weeks of a proxy's log, in Squid's layout. */
export function proxyLog(): string {
  const line = (days: number, client: number, host: string) =>
    `${(daysAgo(days).getTime() / 1000).toFixed(3)} 45 10.1.2.${client} TCP_TUNNEL/200 5120 CONNECT ${host}:443 - HIER_DIRECT/192.0.2.80 -\n`;
  return [
    line(19, 3, "parcel-notice.example"),
    ...count(212).map((index) => line(14 - index / 20, 10 + index, "app.payroll.example")),
    ...count(60).map((index) => line(3 - index / 30, 10 + (index % 25), `www.news-${index % 7}.example`)),
    line(1, 41, "invoice-portal.example"),
    ...count(4).map((index) => line(0.95 - index / 100, 41, "203.0.113.7")),
    ...count(6).map((index) => line(0.9 - index / 10, 41, "lantern-updates.example")),
  ].join("");
}
