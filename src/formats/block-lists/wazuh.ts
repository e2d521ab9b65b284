// A CDB list for Wazuh. Each line is `key:value`, and the value is the indicator's type.
import { Address, Cidr, EmailAddress, File, Host, Url } from "../../values/indicators/indicator-types.ts";
import { type BlockListFormat, type ListEntry, lineSeparatorIn, matchedAs, PLAIN_TEXT } from "./format.ts";

/** In bytes. Wazuh reads a line into a buffer of fixed size, and would take the rest of a longer one for a new line. */
const LONGEST_KEY = 6000;

/**
 * Wazuh knows only prefixes of whole octets, such as "192.0.2." for a /24. Any other block is written as the next
 * smaller prefixes or addresses that make it up.
 */
function keysOfBlock(block: string): string[] {
  const [address = "", length] = block.split("/");
  if (address.includes(":")) return [address];
  const octets = Math.max(1, Math.ceil(Number(length) / 8));
  const leading = address.split(".").slice(0, octets).map(Number);
  const first = leading.pop() ?? 0;
  const count = 2 ** (octets * 8 - Number(length));
  return Array.from({ length: count }, (_, step) => [...leading, first + step].join(".") + (octets < 4 ? "." : ""));
}

function keysOf({ type, summary, parts }: ListEntry): string[] {
  if (type === File) return parts.filter(Boolean).map((hash) => hash.toLowerCase());
  return type === Cidr ? keysOfBlock(summary) : [summary];
}

function obstacle(entry: ListEntry): string | undefined {
  const { type, summary } = entry;
  if (type === Cidr && summary.includes(":") && !summary.endsWith("/128"))
    return "cannot match a block of IPv6 addresses";
  if (summary.includes('"')) return "cannot hold a value with a quotation mark in it";
  if (Buffer.byteLength(summary) > LONGEST_KEY) return `has no room for a value of over ${LONGEST_KEY} bytes`;
  return lineSeparatorIn(entry);
}

export const wazuh: BlockListFormat = {
  title: "Wazuh CDB list",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ exact: [Address, Host, Url, EmailAddress, File], block: [Cidr] }),
  obstacle,
  write: (entry) =>
    keysOf(entry)
      .map((key) => `${key.includes(":") ? `"${key}"` : key}:${entry.type.name}\n`)
      .join(""),
};
