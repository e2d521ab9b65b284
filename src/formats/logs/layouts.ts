// The table of layouts: where each product's lines keep their time, their client and what it contacted.

/** What a line says, as it is written there. */
export interface Parts {
  time?: string;
  /** The offset from UTC, where another field than the time has it. */
  zone?: string;
  client?: string;
  /** The address at the other end of the connection. */
  server?: string;
  /** The name that was asked for. */
  host?: string;
  /** The server's port. */
  port?: string;
  /** Given where the line may be about an answer, whose sender is the server. The lower port then tells which is which. */
  clientPort?: string;
  /** A path, or a URL with or without its scheme. */
  path?: string;
  query?: string;
  /** What a name resolved to, parted by commas or semicolons. */
  answers?: string;
}

interface Layout {
  name: string;
  /** Its times are in UTC, and do not say so. */
  isUtc?: boolean;
  /** It is the log of a server of ours, so its clients are visitors and contacted nothing outside. */
  isInbound?: boolean;
}

export type Fields = ReadonlyMap<string, string>;

/** A layout whose fields have names, whether in JSON, in XML, as `key=value` or in a header. */
export interface NamedLayout extends Layout {
  /** It applies to a line that has any of these fields. */
  marks: readonly string[];
  /** For each part, the fields to try in turn. `a.b` is also the field `b` inside `a`. */
  fields: { [Part in keyof Parts]?: readonly string[] };
  /** The other fields that `adjust` reads. */
  also?: readonly string[];
  adjust?(parts: Parts, fields: Fields): void;
}

const names = (text: string) => text.split(" ");

function joinDateAndTime(parts: Parts, fields: Fields): void {
  const date = fields.get("date");
  if (date && fields.has("time")) parts.time ??= `${date} ${fields.get("time")}${fields.get("tz") ?? ""}`;
  parts.time ??= fields.get("time") ?? date;
}

const CLIENT_FIELDS = names(
  "src SRC src_ip src-ip source.ip source_ip client client_ip client.ip clientip srcaddr IpAddress",
);

export const NAMED_LAYOUTS: readonly NamedLayout[] = [
  {
    name: "Zeek",
    marks: names("id.orig_h id_orig_h rx_hosts"),
    fields: {
      time: names("ts @timestamp"),
      client: names("id.orig_h id_orig_h rx_hosts"),
      server: names("id.resp_h id_resp_h tx_hosts"),
      port: names("id.resp_p id_resp_p"),
      host: names("query server_name host"),
      path: ["uri"],
      answers: ["answers"],
    },
  },
  {
    name: "Suricata",
    marks: names("flow_id event_type"),
    fields: {
      time: ["timestamp"],
      client: names("flow.src_ip src_ip"),
      server: names("flow.dest_ip dest_ip"),
      port: names("flow.dest_port dest_port"),
      clientPort: names("flow.src_port src_port"),
      host: names("http.hostname tls.sni quic.sni dns.rrname queries.rrname query.rrname"),
      path: ["http.url"],
      answers: names("answers.rdata dns.rdata"),
    },
  },
  {
    name: "FortiGate",
    marks: names("srcip logid FTNTFGTlogid FortinetFortiGatelogid"),
    fields: {
      time: names("eventtime FTNTFGTeventtime FortinetFortiGateeventtime"),
      client: names("srcip src remip"),
      server: names("dstip dst"),
      port: names("dstport dpt"),
      host: names("qname hostname FTNTFGTqname dhost"),
      path: names("url request"),
      answers: names("ipaddr FTNTFGTipaddr"),
    },
    also: names("date time tz"),
    adjust: joinDateAndTime,
  },
  {
    name: "Sysmon",
    marks: names("UtcTime utcTime"),
    isUtc: true,
    fields: {
      time: names("UtcTime utcTime"),
      client: names("SourceIp sourceIp Computer computer computer_name Hostname MachineName"),
      server: names("DestinationIp destinationIp"),
      host: names("QueryName queryName DestinationHostname destinationHostname"),
      answers: names("QueryResults queryResults"),
    },
  },
  {
    name: "CloudTrail",
    marks: ["sourceIPAddress"],
    isInbound: true,
    fields: { time: ["eventTime"], client: ["sourceIPAddress"] },
    also: ["eventVersion"],
  },
  {
    name: "nginx",
    marks: ["remote_addr"],
    isInbound: true,
    fields: {
      time: names("time_iso8601 time_local time timestamp msec"),
      client: ["remote_addr"],
      host: names("http_host host"),
      path: names("request_uri uri"),
      query: names("args query_string"),
    },
  },
  {
    name: "W3C",
    marks: ["c-ip"],
    isUtc: true,
    fields: {
      client: ["c-ip"],
      server: names("r-ip s-supplier-ip"),
      port: ["cs-uri-port"],
      host: ["cs-host"],
      path: names("cs-uri-path cs-uri-stem cs-uri"),
      query: ["cs-uri-query"],
    },
    also: names("date time"),
    adjust: joinDateAndTime,
  },
  {
    // Its JSON, and the tables that its web interface exports.
    name: "PAN-OS",
    marks: ["SourceAddress", "Source address"],
    fields: {
      time: ["TimeGenerated", "Generate Time"],
      client: ["SourceAddress", "Source address"],
      server: ["DestinationAddress", "Destination address"],
      port: ["DestinationPort", "Destination Port"],
      path: ["URL", "URL/Filename"],
    },
  },
  {
    // The names that CEF, the Elastic Common Schema, Splunk, iptables and Windows' logons use.
    name: "common fields",
    marks: CLIENT_FIELDS,
    fields: {
      time: names("@timestamp timestamp ts _time rt datetime start EventTime"),
      client: CLIENT_FIELDS,
      server: names("dst DST dst_ip dst-ip dest dest_ip destination.ip destination_ip dstaddr"),
      port: names("dpt DPT dst_port dst-port dest_port destination.port dstport"),
      host: names("dhost url.domain question.name destination.domain query_name qname query domain sni"),
      path: names("url.full url.original url request uri"),
    },
    also: names("date time tz"),
    adjust: joinDateAndTime,
  },
];

/** A layout whose parts are known by their places. A line with no `time` among them has it at its start. */
export interface PlacedLayout extends Layout {
  /** Its groups are named after the parts. */
  pattern: RegExp;
}

const pattern = (...pieces: string[]) => new RegExp(pieces.join(""));
const { raw } = String;

const ADDRESS = raw`[\da-fA-F:.]{3,45}`;
const SYSLOG_START = raw`^(?:.{0,120}?: )? ?`;
const skipTabs = (count: number) => raw`(?:[^\t]*\t){${count}}`;
const ZEEK_START = raw`^(?<time>\d{10}\.\d+|\d{4}-[\dT:.+Z-]+)(?:\t\w+){1,2}\t(?<client>${ADDRESS})\t\d+\t(?<server>${ADDRESS})\t(?<port>\d+)\t`;
const skipCells = (count: number) => `(?:(?:"[^"]*"|[^,"]*),){${count}}`;
// Since release 10, a later field of PAN-OS has a time with its zone.
const PAN_OS_ZONE = raw`(?:(?=.*,20[\d-]{8}T[\d:.]+(?<zone>[-+]\d\d:\d\d))|)`;
const panOsStart = (type: string) =>
  raw`,${type},[^,]*,(?<time>\d[^,]+),(?<client>${ADDRESS}),(?<server>${ADDRESS}),${PAN_OS_ZONE}`;
const ARROW = raw`(?<client>${ADDRESS}):(?<clientPort>\d+) -> (?<server>${ADDRESS}):(?<port>\d+)`;
const asaEnd = (part: string) => raw`(?:[\w.-]+:)??(?<${part}>${ADDRESS})/\d+`;
const WEB_REQUEST = raw`(?<client>${ADDRESS}) (?:\S+ \S+|- [^[]{1,100}) \[(?<time>[^\]]{20,32})\] "`;

export const PLACED_LAYOUTS: readonly PlacedLayout[] = [
  // Zeek's lines without their header, as grep or tail leaves them: dns.log, http.log, ssl.log, and then any other.
  {
    name: "Zeek",
    pattern: pattern(
      ZEEK_START,
      raw`(?:udp|tcp)\t\d+\t[\d.-]+\t(?<host>[^\t]*)\t`,
      skipTabs(11),
      raw`(?<answers>[^\t]*)\t[^\t]*\t[TF](?:\t|$)`,
    ),
  },
  { name: "Zeek", pattern: pattern(ZEEK_START, raw`\d+\t[A-Z-]+\t(?<host>[^\t@]*)\t(?<path>/[^\t]*|[^\t@]*)(?:\t|$)`) },
  { name: "Zeek", pattern: pattern(ZEEK_START, raw`(?:(?:D?TLS|SSL)\w+\t`, skipTabs(2), raw`(?<host>[^\t]*))?`) },
  {
    name: "Squid",
    pattern: pattern(
      SYSLOG_START,
      raw`(?<time>\d{10}\.\d{1,3}) +-?\d+ (?<client>\S+) \w+/\d+ \d+ \S+ (?<path>\S+) (?:\S+ ){1,4}?[A-Z_]+/(?<server>\S+)`,
    ),
  },
  {
    name: "Squid",
    pattern: pattern(SYSLOG_START, WEB_REQUEST, raw`\w+ (?<path>\S+) [^"]*" .* (?:TCP|TAG|NONE)\w*:\w+`),
  },
  {
    name: "BIND",
    pattern: pattern(
      raw`\bclient (?:@\w+ )?(?<client>${ADDRESS})(?:%\w+)?#\d+(?:/key \S+)?(?: \([^)]{1,300}\))?: (?:view \S+ )?(?:query: (?<host>\S+))?`,
    ),
  },
  {
    name: "Unbound",
    pattern: pattern(
      raw`\] (?:info|query|reply): (?:\S+ ){0,6}?(?<client>${ADDRESS})(?:@\d+)? (?<host>\S+\.) \w+ IN\b`,
    ),
  },
  { name: "dnsmasq", pattern: pattern(raw`(?:^| )query\[[\w=]+\] (?<host>\S+) from (?<client>${ADDRESS})`) },
  {
    name: "dnsmasq",
    pattern: pattern(
      raw`(?:^|: )(?:(?:UDP|TCP) )?\d+ (?<client>${ADDRESS})/\d+ (?:(?:reply|cached) \S+ is (?<answers>\S+))?`,
    ),
  },
  {
    name: "PAN-OS",
    pattern: pattern(
      panOsStart("THREAT,url"),
      skipCells(16),
      raw`(?<port>\d*),`,
      skipCells(5),
      `"?(?<path>(?<=")[^"]*|[^,]*)`,
    ),
  },
  { name: "PAN-OS", pattern: pattern(panOsStart("(?:TRAFFIC|THREAT|DECRYPTION),[^,]*")) },
  {
    name: "nginx",
    isInbound: true,
    pattern: pattern(SYSLOG_START, raw`(?:(?<host>[\w.-]+)(?::\d+)? )?`, WEB_REQUEST, raw`(?:\w+ (?<path>[^\s"]+))?`),
  },
  {
    name: "nginx",
    isInbound: true,
    pattern: pattern(
      raw`, client: (?<client>${ADDRESS}), server: [^,]*(?:, request: "\w+ (?<path>[^\s"]+)[^"]*"(?:, upstream: "[^"]*")?, host: "(?<host>[^"]*))?`,
    ),
  },
  // Apache's error log. An IPv6 address there is followed by its port too.
  { name: "Apache", isInbound: true, pattern: pattern(raw`\] \[client (?<client>${ADDRESS}?)(?::\d+)?\] `) },
  // Suricata's fast.log and http.log.
  {
    name: "Suricata",
    pattern: pattern(raw`^\S+ (?<host>\S*?) ?\[\*\*\] ?(?<path>\S*?) ?\[\*\*\].*\[\*\*\] ?`, ARROW),
  },
  { name: "Suricata", pattern: pattern(raw`\{\w+\} `, ARROW) },
  // The ASA names the side of lower security first, whichever began the connection.
  {
    name: "Cisco ASA",
    pattern: pattern(raw`: Built outbound \w+ connection \d+ for `, asaEnd("server"), raw`.*? to `, asaEnd("client")),
  },
  {
    name: "Cisco ASA",
    pattern: pattern(
      raw`%(?:ASA|FTD)-.{0,120}? (?:src|from|connection \d+ for(?=.{0,99}\())`,
      " ",
      asaEnd("client"),
      raw`.{0,99}? (?:dst|to) `,
      asaEnd("server"),
    ),
  },
  {
    name: "VPC flow logs",
    pattern: pattern(
      raw`^\d+ \w+ eni-\w+ (?<client>${ADDRESS}) (?<server>${ADDRESS}) (?<clientPort>\d+) (?<port>\d+) \d+ \d+ \d+ (?<time>\d{10}) `,
    ),
  },
];
