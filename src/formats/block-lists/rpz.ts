// A DNS response policy zone. Its names are relative, so it loads under whatever name the resolver gives it.
import { Address, Cidr, Host } from "../../values/indicators/indicator-types.ts";
import { parentsOf } from "../../values/indicators/network.ts";
import {
  type BlockListFormat,
  type ListEntry,
  matchedAs,
  type NestedName,
  type PassedName,
  PLAIN_TEXT,
} from "./format.ts";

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

const namesBetween = ({ name, listedParent }: NestedName) =>
  parentsOf(name).filter((parent) => parent.length > listedParent.length);

/**
 * In BIND, a wildcard does not reach a name that has another name of the zone below it, nor anything below that name.
 * So such names are blocked again by rules of their own. A name gets one action only, as BIND refuses a zone with two.
 */
function passThrough(passed: readonly PassedName[], hiddenParents: readonly NestedName[]): string {
  const withSubdomains = new Set(passed.filter(({ subdomains }) => subdomains).map(({ name }) => name));
  const needed = passed.filter((one) => !namesBetween(one).some((parent) => withSubdomains.has(parent)));
  const blocked = [...hiddenParents.map(({ name }) => name), ...[...hiddenParents, ...needed].flatMap(namesBetween)];
  const lines = new Map(blocked.map((name) => [name, rules(name, BLOCK, BLOCK)]));
  for (const { name, subdomains } of needed) lines.set(name, rules(name, PASS, subdomains ? PASS : BLOCK));
  return [...lines.values()].join("");
}

export const rpz: BlockListFormat = {
  title: "DNS zone (RPZ)",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ domain: [Host], exact: [Address], block: [Cidr] }),
  passThrough: { canPassNameAlone: true, longestName: LONGEST_HOST, needsHiddenParents: true, write: passThrough },
  obstacle,
  header: ({ serial }) =>
    `$TTL 300\n@ IN SOA localhost. hostmaster.localhost. ${serial % 2 ** 32} 3600 600 604800 300\n@ IN NS localhost.\n`,
  write: ({ type, summary }) =>
    type === Host ? rules(summary, BLOCK, BLOCK) : `${reversed(summary)}.rpz-ip CNAME ${BLOCK}\n`,
};
