// Whether an entry of a list blocks a value other than itself, as the consumer of the list's format matches it.
import type { ListEntry } from "../../../formats/block-lists/format.ts";
import { type ListFormatName, listFormats, matchingOf } from "../../../formats/block-lists/index.ts";
import type { Exclusions } from "../../../values/indicators/exclusions.ts";
import { Address, Cidr, EmailAddress, Host, Url } from "../../../values/indicators/indicator-types.ts";
import { toBlock } from "../../../values/indicators/network.ts";
import type { Question } from "../../lookup/index.ts";
import { urlMatches } from "./safeguards.ts";

export function isPassedThrough(format: ListFormatName, exclusions: Exclusions, domain: string, name: string): boolean {
  const passesAlone = listFormats[format].passThrough?.canPassNameAlone;
  return exclusions
    .namesBelow(domain)
    .some(
      ({ summary, subdomains }) => name === summary || ((subdomains || !passesAlone) && name.endsWith(`.${summary}`)),
    );
}

/** The entry's value if it blocks what was asked about, or for a cut block, the piece that does. */
export function coveringPart(
  format: ListFormatName,
  exclusions: Exclusions,
  { type, summary, pieces }: ListEntry,
  { recognised, host, block }: Question,
): string | undefined {
  if (type === Address || type === Cidr) {
    return (pieces ?? [summary]).find((piece) => {
      const { bits, first, last } = toBlock(piece);
      return block?.bits === bits && first <= block.first && last >= block.last;
    });
  }
  if (type === Url) {
    const asked = recognised?.value.summary;
    // Where URLs match by their start, a listed front page blocks its whole host.
    const isSite = recognised?.type === Host && matchingOf(format, Url) === "urlPrefix";
    const url = isSite ? `http://${asked}/` : recognised?.type === Url ? asked : undefined;
    return url && urlMatches(format, summary, url) ? summary : undefined;
  }
  // Blocking a host does not stop mail that comes from it.
  const name = recognised?.type === Host ? recognised.value.summary : recognised?.type === EmailAddress ? "" : host;
  if (type !== Host || !name) return undefined;
  if (name === summary) return summary;
  const isBelow = matchingOf(format, Host) === "domain" && name.endsWith(`.${summary}`);
  return isBelow && !isPassedThrough(format, exclusions, summary, name) ? summary : undefined;
}
