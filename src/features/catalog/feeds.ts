// The catalog's feeds. docs/catalog.md says where the addresses come from, and how the scores were chosen.
import type { CatalogFeed } from "./entry.ts";

type Options = CatalogFeed["options"];

const malicious = (reliability: Options["reliability"], confidence: number, tag: string, expires = "7d"): Options => ({
  verdict: "malicious",
  reliability,
  confidence,
  expires,
  tag: [tag],
});

/**
 * Worth knowing about a value, but not a reason to block it. It gives no confidence, which would count for any other
 * source's accusation of the same value.
 */
const context = (reliability: Options["reliability"], tag: string, expires: string): Options => ({
  verdict: "context",
  reliability,
  expires,
  tag: [tag],
});

const FREE = "Free to fetch. No licence is known, so ask the publisher before you pass it on.";

const spamhaus = {
  publisher: "The Spamhaus Project",
  every: "12h",
  terms: "Free of charge. Credit Spamhaus, and fetch it at most once an hour.",
  termsUrl: "https://www.spamhaus.org/blocklists/drop-fair-use-policy/",
  options: { ...malicious("A", 95, "hijacked network", "30d"), column: ["cidr"] },
  starter: true,
} as const satisfies Partial<CatalogFeed>;

const abuseCh = {
  publisher: "abuse.ch",
  terms: "Fair use, with a free account. Commercial use may need a subscription.",
};

const attack = (name: string, domain: string, subject: string): Omit<CatalogFeed, "kind"> => ({
  name,
  description: `ATT&CK's actors, malware, tools and techniques for ${subject}`,
  publisher: "The MITRE Corporation",
  url: `https://raw.githubusercontent.com/mitre-attack/attack-stix-data/master/${domain}-attack/${domain}-attack.json`,
  every: "7d",
  terms: "Free for any use. A copy must keep MITRE's copyright notice and licence.",
  termsUrl: "https://github.com/mitre-attack/attack-stix-data/blob/master/LICENSE.txt",
  options: { reliability: "A", tag: ["ATT&CK"] },
});

const feeds: Omit<CatalogFeed, "kind">[] = [
  {
    name: "spamhaus-drop",
    description: "IPv4 blocks that are hijacked, or leased by criminals",
    url: "https://www.spamhaus.org/drop/drop_v4.json",
    ...spamhaus,
  },
  {
    name: "spamhaus-drop-v6",
    description: "IPv6 blocks that are hijacked, or leased by criminals",
    url: "https://www.spamhaus.org/drop/drop_v6.json",
    ...spamhaus,
  },
  {
    name: "ipsum",
    description: "Addresses that at least three public lists name",
    publisher: "IPsum",
    url: "https://raw.githubusercontent.com/stamparm/ipsum/master/levels/3.txt",
    every: "12h",
    terms: "Public domain (the Unlicense). The lists that it draws on have their own terms.",
    termsUrl: "https://github.com/stamparm/ipsum",
    options: malicious("C", 75, "attacker"),
    starter: true,
  },
  {
    name: "cins-army",
    description: "Addresses that attacked the publisher's sensors",
    publisher: "CINS",
    url: "https://cinsscore.com/list/ci-badguys.txt",
    every: "1h",
    terms: "Free for any use. It has no formal licence.",
    termsUrl: "https://cinsscore.com/#list",
    options: malicious("C", 70, "attacker"),
    starter: true,
  },
  {
    name: "et-compromised",
    description: "Addresses of compromised machines",
    publisher: "Emerging Threats",
    url: "https://rules.emergingthreats.net/blockrules/compromised-ips.txt",
    every: "12h",
    terms: FREE,
    termsUrl: "https://rules.emergingthreats.net",
    options: malicious("C", 70, "compromised"),
    starter: true,
  },
  {
    name: "cert-pl",
    description: "Phishing and fraud domains, checked by Poland's national CERT",
    publisher: "CERT Polska",
    url: "https://hole.cert.pl/domains/v2/domains.txt",
    every: "1h",
    terms: FREE,
    termsUrl: "https://cert.pl/en/warning-list/",
    options: malicious("B", 90, "phishing", "30d"),
    starter: true,
  },
  {
    name: "blocklist-de",
    description: "Addresses that were reported for attacks on SSH, mail and web servers",
    publisher: "blocklist.de",
    url: "https://lists.blocklist.de/lists/all.txt",
    every: "1h",
    terms: FREE,
    termsUrl: "https://www.blocklist.de/en/export.html",
    options: malicious("D", 55, "attacker", "3d"),
  },
  {
    name: "greensnow",
    description: "Addresses that scan, or guess passwords",
    publisher: "GreenSnow",
    url: "https://blocklist.greensnow.co/greensnow.txt",
    every: "1h",
    terms: FREE,
    termsUrl: "https://greensnow.co",
    options: malicious("D", 55, "attacker", "3d"),
  },
  {
    name: "binary-defense",
    description: "Addresses that attacked the publisher's honeypots",
    publisher: "Binary Defense",
    url: "https://www.binarydefense.com/banlist.txt",
    every: "6h",
    terms: "Free, but not for resale, and not for a service that others pay for.",
    termsUrl: "https://www.binarydefense.com",
    options: malicious("C", 65, "attacker"),
  },
  {
    name: "dshield-top-1000",
    description: "The most active attackers in DShield's firewall logs, as FireHOL copies them",
    publisher: "SANS Internet Storm Center",
    url: "https://iplists.firehol.org/files/dshield_top_1000.ipset",
    every: "6h",
    terms: "CC BY-NC-SA: not for commercial use.",
    termsUrl: "https://www.dshield.org",
    options: malicious("C", 65, "attacker"),
  },
  {
    name: "abuseipdb",
    description: "The addresses that AbuseIPDB's users report most",
    publisher: "AbuseIPDB",
    url: "https://api.abuseipdb.com/api/v2/blacklist?plaintext",
    keyHeader: "Key",
    every: "6h",
    terms: "A free account allows five downloads a day. The list may not be republished.",
    termsUrl: "https://www.abuseipdb.com/pricing",
    options: malicious("C", 80, "attacker"),
  },
  {
    name: "feodo-tracker",
    description: "Addresses that control botnets. The list is often nearly empty",
    url: "https://feodotracker.abuse.ch/downloads/ipblocklist.txt",
    every: "1h",
    ...abuseCh,
    terms: "Fair use. Commercial use may need a subscription.",
    termsUrl: "https://feodotracker.abuse.ch",
    options: malicious("B", 90, "command and control"),
  },
  {
    name: "urlhaus",
    description: "URLs that recently served malware",
    url: "https://urlhaus-api.abuse.ch/v2/files/exports/{key}/recent.csv",
    every: "1h",
    ...abuseCh,
    termsUrl: "https://urlhaus.abuse.ch",
    options: malicious("B", 85, "malware"),
  },
  {
    name: "threatfox",
    description: "Addresses, hosts, URLs and hashes of malware that were recently reported",
    url: "https://threatfox-api.abuse.ch/v2/files/exports/{key}/recent.csv",
    every: "1h",
    ...abuseCh,
    termsUrl: "https://threatfox.abuse.ch",
    options: malicious("C", 75, "malware"),
  },
  {
    name: "openphish",
    description: "Recent phishing URLs, from the community feed",
    publisher: "OpenPhish",
    url: "https://openphish.com/feed.txt",
    every: "12h",
    terms: "Free to fetch. Read the publisher's terms before any commercial use.",
    termsUrl: "https://www.openphish.com/phishing_feeds.html",
    options: malicious("B", 85, "phishing"),
  },
  {
    name: "phishtank",
    description: "Phishing URLs that PhishTank's users have verified",
    publisher: "PhishTank",
    url: "https://data.phishtank.com/data/{key}/online-valid.json.gz",
    every: "6h",
    terms: "Free with an account, under the publisher's terms.",
    termsUrl: "https://www.phishtank.com/developer_info.php",
    options: { ...malicious("C", 75, "phishing"), column: ["url"] },
  },
  {
    name: "phishing-army",
    description: "Phishing hosts, gathered from several public lists",
    publisher: "Phishing Army",
    url: "https://phishing.army/download/phishing_army_blocklist_extended.txt",
    every: "6h",
    terms: "CC BY-NC 4.0: not for commercial use.",
    termsUrl: "https://phishing.army",
    options: malicious("C", 70, "phishing", "30d"),
  },
  {
    name: "nocoin",
    description: "Hosts that mine cryptocurrency in the browser",
    publisher: "NoCoin",
    url: "https://raw.githubusercontent.com/hoshsadiq/adblock-nocoin-list/master/hosts.txt",
    every: "1d",
    terms: "The MIT licence.",
    termsUrl: "https://github.com/hoshsadiq/adblock-nocoin-list",
    options: malicious("C", 60, "cryptomining", "30d"),
  },
  {
    name: "tor-exits",
    description: "The exit addresses of the Tor network",
    publisher: "The Tor Project",
    url: "https://check.torproject.org/torbulkexitlist",
    every: "1h",
    terms: FREE,
    termsUrl: "https://check.torproject.org",
    options: context("A", "Tor exit", "2d"),
  },
  {
    name: "vpn-ranges",
    description: "IPv4 blocks of commercial VPN services",
    publisher: "X4BNet",
    url: "https://raw.githubusercontent.com/X4BNet/lists_vpn/refs/heads/main/output/vpn/ipv4.txt",
    every: "1d",
    terms: FREE,
    termsUrl: "https://github.com/X4BNet/lists_vpn",
    options: context("C", "VPN", "30d"),
  },
  attack("mitre-attack", "enterprise", "enterprise networks"),
  attack("mitre-attack-mobile", "mobile", "mobile devices"),
  attack("mitre-attack-ics", "ics", "industrial control systems"),
];

export const catalogFeeds = feeds.map((feed): CatalogFeed => ({ kind: "feed", ...feed }));
