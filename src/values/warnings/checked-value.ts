import { Address, Cidr, Host, type IndicatorType, Url } from "../indicators/indicator-types.ts";
import type { IndicatorValue } from "../indicators/indicator-value.ts";
import { type Block, isAddress, toBlock } from "../indicators/network.ts";
import { hostOfUrl, otherSpellingOf, requestsFrontPage } from "../indicators/normalise.ts";
import { fold } from "../text.ts";

/** A value in the forms that warning lists match against. It is prepared once, however many lists there are. */
export interface CheckedValue {
  type: IndicatorType;
  /** The value as it is stored, each of a file's hashes, or both spellings of a front page. */
  texts: string[];
  folded: string[];
  /** An address or block, or the address that a URL points at. */
  block?: Block;
  /** A host, or the name that a URL points at. */
  host?: string;
  /** The value stands for all of `host`: it is the name itself, or the URL of its front page. */
  isWholeHost?: boolean;
}

/** Some file hosts name the file after a "#". */
const isWholeSite = (url: string) => requestsFrontPage(url) && !/#./.test(url);

export function checkedValueOf(
  type: IndicatorType,
  { summary, parts }: Pick<IndicatorValue, "summary" | "parts">,
): CheckedValue {
  const texts = type.anySlotIdentifies ? parts.filter(Boolean) : [summary];
  const otherSpelling = type === Url && otherSpellingOf(summary);
  if (otherSpelling) texts.push(otherSpelling);
  const checked: CheckedValue = {
    type,
    texts,
    folded: texts.map(fold),
    block: undefined,
    host: undefined,
    isWholeHost: false,
  };
  const host = type === Url ? hostOfUrl(summary) : type === Host ? summary : undefined;
  if (type === Address || type === Cidr) checked.block = toBlock(summary);
  else if (type === Url && host && isAddress(host)) checked.block = toBlock(host);
  else if (host) [checked.host, checked.isWholeHost] = [host, type === Host || isWholeSite(summary)];
  return checked;
}
