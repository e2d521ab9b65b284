// A DNS response policy zone. Its names are relative, so it loads under whatever name the resolver gives it.
import { Address, Cidr, Host } from "../../values/indicators/indicator-types.ts";
import { parentsOf } from "../../values/indicators/network.ts";
import { type BlockListFormat, type ListEntry, matchedAs, type PassedName, PLAIN_TEXT } from "./format.ts";

/** A resolver refuses the whole zone if one name is over 253 characters. This leaves 50 for the zone's own name. */
const LONGEST_HOST = 200;

/**
 * A block as RPZ writes it: the prefix length, then the address's groups in reverse, with "zz" for the "::" of IPv6.
 */
function reversed(value: string): string {
  const [address = "", prefix] = value.split("/");
  const isIPv6 = address.includes(":");
  const groups = isIPv6 ? address.replace("::", ":zz:").split(":").filter(Boolean) : address.split(".");
  return `${prefix ?? (isIPv6 ? 128 : 32)}.${groups.reverse().join(".")}`;
}

function obstacle({ type, summary }: ListEntry): string | undefined {
  if (type !== Host) return undefined;
  if (summary.length > LONGEST_HOST) return `has no room for a name of over ${LONGEST_HOST} characters`;
  // "8.0.0.0.10.rpz-ip" is a valid host name, and would block every answer in 10.0.0.0/8.
  return /\.rpz-[^.]*$/.test(summary) ? "reserves names that end in rpz-… for special rules" : undefined;
}

const [BLOCK, PASS] = [".", "rpz-passthru."];
const rules = (name: string, itself: string, below: string) => `${name} CNAME ${itself}\n*.${name} CNAME ${below}\n`;

/**
 * In DNS, a wildcard does not reach past a name that exists in the zone. So the names between a passed one and its
 * listed parent are blocked again by rules of their own. A name gets one action only, as BIND refuses a zone with two.
 */
function passThrough(passed: readonly PassedName[]): string {
  const withSubdomains = new Set(passed.filter(({ subdomains }) => subdomains).map(({ name }) => name));
  const lines = new Map<string, string>();
  for (const { name, listedParent } of passed) {
    const between = parentsOf(name).filter((parent) => parent.length > listedParent.length);
    if (between.some((parent) => withSubdomains.has(parent))) continue;
    for (const parent of between) if (!lines.has(parent)) lines.set(parent, rules(parent, BLOCK, BLOCK));
    lines.set(name, rules(name, PASS, withSubdomains.has(name) ? PASS : BLOCK));
  }
  return [...lines.values()].join("");
}

export const rpz: BlockListFormat = {
  title: "DNS zone (RPZ)",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ domain: [Host], exact: [Address], block: [Cidr] }),
  passThrough: { canPassNameAlone: true, longestName: LONGEST_HOST, write: passThrough },
  obstacle,
  header: ({ serial }) =>
    `$TTL 300\n@ IN SOA localhost. hostmaster.localhost. ${serial % 2 ** 32} 3600 600 604800 300\n@ IN NS localhost.\n`,
  write: ({ type, summary }) =>
    type === Host ? rules(summary, BLOCK, BLOCK) : `${reversed(summary)}.rpz-ip CNAME ${BLOCK}\n`,
};
