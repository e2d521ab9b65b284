// A Suricata dataset of the type `string`, which has one value in Base64 on each line. A dataset has a single type, so
// addresses and hashes cannot be in it. Suricata reads those from a plain list.
import { Host, UserAgent } from "../../values/indicators/indicator-types.ts";
import { canonicalHost } from "../../values/indicators/network.ts";
import { type BlockListFormat, type ListEntry, matchedAs, PLAIN_TEXT } from "./format.ts";

/** In bytes. Suricata reads lines of up to 1,023 characters, and Base64 adds a third. */
const LONGEST_VALUE = 765;

function obstacle({ type, summary }: ListEntry): string | undefined {
  if (type === Host) return undefined;
  if (Buffer.byteLength(summary) > LONGEST_VALUE) return `has no room for a value of over ${LONGEST_VALUE} bytes`;
  // The lines do not say their types, so such a value would match a name that no rule of the list has checked.
  return canonicalHost(summary) ? "would take this user agent for a host name" : undefined;
}

export const suricataDataset: BlockListFormat = {
  title: "Suricata dataset",
  mediaType: PLAIN_TEXT,
  types: matchedAs({ exact: [Host, UserAgent] }),
  obstacle,
  write: ({ summary }) => `${Buffer.from(summary).toString("base64")}\n`,
};
