// What keeps a list from blocking an excluded or warning-listed value. These rules need only the value.
import type { ListEntry } from "../../../formats/block-lists/format.ts";
import { canPass, type ListFormatName, listFormats, matchingOf } from "../../../formats/block-lists/index.ts";
import { cutBlock } from "../../../values/indicators/cut-block.ts";
import type { Exclusion, Exclusions } from "../../../values/indicators/exclusions.ts";
import { Address, Cidr, Host, Url } from "../../../values/indicators/indicator-types.ts";
import { keyOf, valueFrom } from "../../../values/indicators/indicator-value.ts";
import { type Block, formatBlock, isAddress } from "../../../values/indicators/network.ts";
import { hostOfUrl, requestsFrontPage } from "../../../values/indicators/normalise.ts";
import { quote } from "../../../values/text.ts";
import { checkedValueOf } from "../../../values/warnings/checked-value.ts";
import type { Warnings } from "../../warning-lists/index.ts";
import type { Reason } from "./reasons.ts";

export interface Safeguards {
  exclusions: Exclusions;
  /** Only the warning lists that apply to this list. */
  warnings: Warnings;
  allowed: ReadonlySet<string>;
  carve: boolean;
}

type Value = Pick<ListEntry, "type" | "summary" | "parts">;

export interface Screening {
  /** Empty if the value may be listed. */
  objections: Reason[];
  /** Set for a block that may be listed only in part. */
  pieces?: string[];
}

const named = ({ type, summary, subdomains }: Exclusion) =>
  `the ${type} ${quote(summary)}${subdomains ? " with its subdomains" : ""}`;

const excluded = (text: string): Reason => ({ code: "excluded", text });

/** A block wider than a /8, or a /16 of IPv6, is a mistake, and what carving left of it would still be an outage. */
const isTooWideToCarve = ({ bits, prefix }: Block) => prefix < (bits === 32 ? 8 : 16);

function exclusionOf(exclusions: Exclusions, { type, summary, parts }: Value): Reason | undefined {
  if (exclusions.all.length === 0) return undefined;
  const exclusion = exclusions.find(type, valueFrom(type, parts));
  if (exclusion) return excluded(`The exclusion list has ${named(exclusion)}.`);
  // A web filter reads the URL of a front page as the whole site.
  const host = type === Url && requestsFrontPage(summary) ? hostOfUrl(summary) : undefined;
  const site = host && exclusions.find(isAddress(host) ? Address : Host, { summary: host, keys: [keyOf(host)] });
  return site ? excluded(`It is a front page, and the exclusion list has ${named(site)}.`) : undefined;
}

const isAllowed = ({ allowed }: Safeguards, { type, summary, parts }: Value) =>
  allowed.size > 0 && (allowed.has(summary) || (type.anySlotIdentifies && parts.some((part) => allowed.has(part))));

/** The rules that are the same in every format. */
export function screen(safeguards: Safeguards, value: Value): Screening {
  const { exclusions, warnings, carve } = safeguards;
  const checked = checkedValueOf(value.type, value);
  const exclusion = exclusionOf(exclusions, value);
  const objections = exclusion ? [exclusion] : [];
  let matches = isAllowed(safeguards, value) ? [] : warnings.about(checked);
  let pieces: string[] | undefined;

  if (value.type === Cidr && checked.block && !exclusion) {
    const holes = exclusions.overlapping(checked.block);
    let rest = cutBlock(checked.block, holes);
    if (rest.length === 0) objections.push(excluded("Every address in it is excluded."));
    const overlaps = carve && matches.length > 0 && !isTooWideToCarve(checked.block) ? warnings.overlaps(checked) : [];
    const carved = cutBlock(checked.block, [...holes, ...overlaps.flatMap(({ blocks }) => blocks)]);
    if (carved.length > 0) {
      rest = carved;
      matches = matches.filter(({ list }) => !overlaps.some((overlap) => overlap.list === list));
    }
    if (rest[0] !== checked.block) pieces = rest.map(formatBlock);
  }
  for (const { entry, list } of matches) {
    objections.push({ code: "warningList", text: `It matches ${quote(entry)} on the warning list ${quote(list)}.` });
  }
  return { objections, pieces };
}

/** Whether a listed URL blocks another, in a format whose consumer compares only part of a URL. */
export function urlMatches(format: ListFormatName, listed: string, other: string): boolean {
  const [key, otherKey] = [listed, other].map((url) => listFormats[format].urlKey?.(url));
  if (key === undefined || otherKey === undefined) return false;
  return matchingOf(format, Url) === "urlPrefix" ? otherKey.startsWith(key) : otherKey === key;
}

/** An excluded value that the format's consumer would block along with this entry, and cannot be told to spare. */
function collateralOf(format: ListFormatName, exclusions: Exclusions, { type, summary }: Value) {
  if (matchingOf(format, type) === "domain")
    return exclusions.namesBelow(summary).find((one) => !canPass(format, one.summary));
  return type === Url
    ? exclusions.urlsBeside(summary).find((one) => urlMatches(format, summary, one.summary))
    : undefined;
}

/** Why one format must leave out a value that has passed `screen`. */
export function formatObjection(format: ListFormatName, exclusions: Exclusions, entry: ListEntry): Reason | undefined {
  if (!matchingOf(format, entry.type)) {
    return { code: "type", text: `The format ${format} cannot express the type ${entry.type.name}.` };
  }
  const obstacle = listFormats[format].obstacle?.(entry);
  if (obstacle) return { code: "type", text: `The format ${format} ${obstacle}.` };
  const collateral = collateralOf(format, exclusions, entry);
  return collateral && excluded(`In the format ${format} it would also block ${named(collateral)}, which is excluded.`);
}
