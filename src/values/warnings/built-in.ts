// The warning list that every installation has. Documentation ranges are not on it, so that examples work.
import { getPublicSuffix } from "tldts";
import { type Matcher, MatcherBuilder } from "./matcher.ts";

const BLOCKS = [
  ...["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"],
  ...["127.0.0.0/8", "::1/128"],
  ...["169.254.0.0/16", "fe80::/10"],
  // These mean "no address" and "every address". Hosts files and careless feeds are full of them.
  ...["0.0.0.0/32", "::/128", "255.255.255.255/32"],
];
const DOMAINS = ["localhost", "localhost.localdomain"];

const isSuffix = (name: string) =>
  getPublicSuffix(name, { allowPrivateDomains: true, extractHostname: false, validateHostname: false }) === name;

/**
 * A rule such as `*.compute-1.amazonaws.com` makes each customer's own host a suffix, but such a host may well need
 * blocking.
 */
function isBareSuffix(host: string): boolean {
  if (!isSuffix(host)) return false;
  const parent = host.slice(host.indexOf(".") + 1);
  return !parent.includes(".") || !isSuffix(`any-name-at-all.${parent}`);
}

const builder = new MatcherBuilder({ block: BLOCKS.length, domain: DOMAINS.length });
builder.add({ kind: "block", entries: `${BLOCKS.join("\n")}\n` });
builder.add({ kind: "domain", entries: `${DOMAINS.join("\n")}\n` });
const listed = builder.build();

const matcher: Matcher = {
  ...listed,
  find: (checked) =>
    checked.host && checked.isWholeHost && isBareSuffix(checked.host) ? checked.host : listed.find(checked),
};

export const builtInWarningList = {
  name: "Private ranges and public suffixes",
  description: "Private, loopback and link-local addresses, and bare public suffixes such as co.uk.",
  entries: [...BLOCKS, ...DOMAINS],
  matcher,
};
