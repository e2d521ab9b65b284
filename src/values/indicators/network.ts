// Addresses, blocks and host names in their canonical forms.
import { isIPv4, isIPv6 } from "node:net";
import { domainToASCII } from "node:url";
import ipaddr from "ipaddr.js";

/** An IPv6 address in its short form. It stays IPv6 even if it maps an IPv4 address. */
export function canonicalIPv6(text: string): string | undefined {
  if (!isIPv6(text) || text.includes("%")) return undefined;
  // The URL parser writes the form of RFC 5952. Unlike ipaddr.js, it does not mistake ::a.b.c.d for a mapped address.
  return new URL(`http://[${text}]`).hostname.slice(1, -1);
}

export function canonicalAddress(text: string): string | undefined {
  if (isIPv4(text)) return text;
  const short = canonicalIPv6(text);
  if (!short?.startsWith("::ffff:")) return short;
  const address = ipaddr.IPv6.parse(short);
  return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : short;
}

/** A canonical address or block as numbers. An address counts as a block of one address. */
export interface Block {
  bits: 32 | 128;
  prefix: number;
  first: bigint;
  last: bigint;
}

export function toBlock(canonical: string): Block {
  const [address = "", length] = canonical.split("/");
  const bits = address.includes(":") ? 128 : 32;
  const number =
    bits === 32
      ? BigInt(address.split(".").reduce((sum, octet) => sum * 256 + Number(octet), 0))
      : ipaddr.IPv6.parse(address).parts.reduce((sum, part) => (sum << 16n) | BigInt(part), 0n);
  return widen({ bits, prefix: bits, first: number, last: number }, length === undefined ? bits : Number(length));
}

/** The block with a shorter prefix that holds this one. */
export function widen({ bits, first }: Block, prefix: number): Block {
  const hostBits = (1n << BigInt(bits - prefix)) - 1n;
  return { bits, prefix, first: first & ~hostBits, last: first | hostBits };
}

export function formatBlock({ bits, prefix, first }: Block): string {
  if (bits === 32) {
    const number = Number(first);
    return `${number >>> 24}.${(number >>> 16) & 255}.${(number >>> 8) & 255}.${number & 255}/${prefix}`;
  }
  return `${ipaddr.fromByteArray([...Buffer.from(first.toString(16).padStart(32, "0"), "hex")])}/${prefix}`;
}

export function canonicalBlock(text: string): string | undefined {
  const [, written = "", length] = /^([^/]+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const isMappedBlock = written.includes(":") && Number(length) >= 96;
  const address = isMappedBlock ? canonicalAddress(written) : (canonicalIPv6(written) ?? canonicalAddress(written));
  if (!address) return undefined;
  const prefix = Number(length) - (isMappedBlock && !address.includes(":") ? 96 : 0);
  return prefix > (address.includes(":") ? 128 : 32) ? undefined : formatBlock(toBlock(`${address}/${prefix}`));
}

const LABELS = /^[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$/;
/** Nearly every name is canonical as it stands, and this tells so in one pass. */
const PLAIN_NAME = /^(?:[a-z0-9_-]{1,63}\.)+[a-z]{1,63}$/;

/**
 * A name of one label or more, in lower case and punycode. The last label may not be a number, or it could be an
 * address.
 */
export function canonicalName(text: string): string | undefined {
  if (text.length <= 253 && PLAIN_NAME.test(text)) return text;
  if (text.length > 1000 || /[\s\p{Cc}%/\\?#@:]/u.test(text)) return undefined;
  const ascii = /^[!-~]*$/.test(text) ? text.toLowerCase() : domainToASCII(text);
  const name = ascii.endsWith(".") ? ascii.slice(0, -1) : ascii;
  if (name.length > 253 || !LABELS.test(name)) return undefined;
  return /^(\d+|0x[0-9a-f]*)$/.test(name.slice(name.lastIndexOf(".") + 1)) ? undefined : name;
}

export function canonicalHost(text: string): string | undefined {
  const name = canonicalName(text);
  return name?.includes(".") ? name : undefined;
}

/** Tells a canonical address from a canonical name. */
export const isAddress = (host: string) => host.includes(":") || isIPv4(host);

/** The domain just above a name. A name of one label has none. */
export function parentOf(name: string): string | undefined {
  const dot = name.indexOf(".");
  return dot < 0 ? undefined : name.slice(dot + 1);
}

/** The domains above a name, nearest first, down to its last label. */
export function parentsOf(name: string): string[] {
  const parents: string[] = [];
  for (let dot = name.indexOf("."); dot >= 0; dot = name.indexOf(".", dot + 1)) parents.push(name.slice(dot + 1));
  return parents;
}

/** As `parentsOf`, without the top-level domain, which cannot be an indicator. */
export const domainsAbove = (name: string) => parentsOf(name).slice(0, -1);
