import { notFound } from "../../values/errors.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { csv } from "./csv.ts";
import type { BlockListFormat, Matching, TextFormat } from "./format.ts";
import { hosts } from "./hosts.ts";
import { mispFeed } from "./misp-feed.ts";
import { panosUrl } from "./panos-url.ts";
import { plain } from "./plain.ts";
import { rpz } from "./rpz.ts";
import { suricata } from "./suricata.ts";
import { suricataDataset } from "./suricata-dataset.ts";
import { unbound } from "./unbound.ts";
import { wazuh } from "./wazuh.ts";
import { zeek } from "./zeek.ts";

export const listFormats = {
  plain,
  hosts,
  rpz,
  suricata,
  zeek,
  csv,
  "panos-url": panosUrl,
  wazuh,
  unbound,
  "suricata-dataset": suricataDataset,
  "misp-feed": mispFeed,
} satisfies Record<string, BlockListFormat>;

export type ListFormatName = keyof typeof listFormats;
export const LIST_FORMATS = Object.keys(listFormats) as ListFormatName[];
export const TEXT_FORMATS = LIST_FORMATS.filter((name) => listFormats[name].write);

/** The folder of a MISP feed answers 404, by which a feed that is given its address knows to look for the manifest. */
export function textFormat(name: ListFormatName): TextFormat {
  const { write, ...format } = listFormats[name];
  if (write) return { ...format, write };
  throw notFound("this is the folder of a MISP feed. Add /manifest.json to its address, or ?format=plain for a list.");
}

/** How the format's consumer matches an entry of this type. Undefined if the format cannot express the type. */
export const matchingOf = (format: ListFormatName, type: IndicatorType): Matching | undefined =>
  listFormats[format].types.get(type) ?? listFormats[format].otherTypes;

export const expresses = (format: ListFormatName, type: IndicatorType) => matchingOf(format, type) !== undefined;

/** Whether the format can spare this name when a domain above it is listed. If not, that domain must be left out. */
export function canPass(format: ListFormatName, name: string): boolean {
  const { passThrough } = listFormats[format];
  return passThrough !== undefined && name.length <= (passThrough.longestName ?? name.length);
}
