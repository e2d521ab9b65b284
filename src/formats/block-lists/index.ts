import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { csv } from "./csv.ts";
import type { BlockListFormat } from "./format.ts";
import { hosts } from "./hosts.ts";
import { plain } from "./plain.ts";
import { rpz } from "./rpz.ts";
import { suricata } from "./suricata.ts";
import { zeek } from "./zeek.ts";

export const listFormats = { plain, hosts, rpz, suricata, zeek, csv } satisfies Record<string, BlockListFormat>;

export type ListFormatName = keyof typeof listFormats;
export const LIST_FORMATS = Object.keys(listFormats) as ListFormatName[];

export const expresses = (format: ListFormatName, type: IndicatorType) =>
  listFormats[format].types?.includes(type) ?? true;
