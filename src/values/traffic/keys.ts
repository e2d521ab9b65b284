// The memory of traffic is sorted by key. A name's key has its labels reversed and an address's key is its number, so
// all that lies below a domain or inside a block is one range of keys.
import { type Block, canonicalAddress, canonicalHost, formatBlock, isAddress, toBlock } from "../indicators/network.ts";
import { hostOfUrl, requestsFrontPage } from "../indicators/normalise.ts";

/** Both ends belong to the range. */
export interface KeyRange {
  from: string;
  to: string;
}

/** These sort before every character of a name, and `PAST_NAMES` after them all. */
const [IPV4, IPV6, PAST_NAMES] = ["#", "$", "~"];

const numberKey = (bits: Block["bits"], number: bigint) =>
  (bits === 32 ? IPV4 : IPV6) + number.toString(16).padStart(bits / 4, "0");

/** Writing a number of 32 bits in hexadecimal is slow, so an IPv4 address is written octet by octet. */
const HEX = Array.from({ length: 256 }, (_, octet) => octet.toString(16).padStart(2, "0"));

/** The last dot keeps "example-shop.com" out of the range of "example.com". */
const nameKey = (name: string) => `${name.split(".").reverse().join(".")}.`;

/** The stored spelling of a host name or an address, or undefined if the text is neither. */
export const canonicalContact = (text: string) => canonicalAddress(text) ?? canonicalHost(text);

/** `value` is a canonical host name or address. */
export function trafficKey(value: string): string {
  if (!isAddress(value)) return nameKey(value);
  if (value.includes(":")) return numberKey(128, toBlock(value).first);
  const [a, b, c, d] = value.split(".").map((octet) => HEX[Number(octet)]);
  return `${IPV4}${a}${b}${c}${d}`;
}

export function valueOfKey(key: string): string {
  if (key[0] !== IPV4 && key[0] !== IPV6) return key.slice(0, -1).split(".").reverse().join(".");
  const [bits, first] = [key[0] === IPV4 ? 32 : 128, BigInt(`0x${key.slice(1)}`)] as const;
  const block = formatBlock({ bits, prefix: bits, first, last: first });
  return block.slice(0, block.indexOf("/"));
}

export function exactRange(value: string): KeyRange {
  const key = trafficKey(value);
  return { from: key, to: key };
}

/** The name, and all names below it. */
export function domainRange(name: string): KeyRange {
  const key = nameKey(name);
  return { from: key, to: key + PAST_NAMES };
}

export function blockRange(block: string): KeyRange {
  const { bits, first, last } = toBlock(block);
  return { from: numberKey(bits, first), to: numberKey(bits, last) };
}

/** All that an indicator stands for in the memory, which holds only names and addresses. */
export function rangeOfIndicator(type: string, value: string): KeyRange | undefined {
  if (type === "Host") return domainRange(value);
  if (type === "Address") return exactRange(value);
  return type === "CIDR" ? blockRange(value) : undefined;
}

/**
 * The most that blocking an indicator could cut off. The memory has no paths, so a URL counts only if it is that of a
 * front page, which a web filter reads as the whole site.
 */
export function rangesBlockedBy({ name }: { name: string }, value: string): KeyRange[] {
  const site = name === "URL" && requestsFrontPage(value) ? hostOfUrl(value) : undefined;
  const range = site ? exactRange(site) : rangeOfIndicator(name, value);
  return range ? [range] : [];
}
