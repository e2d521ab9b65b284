// Finds the values in one cell or line of a warning list.

import { isIPv4 } from "node:net";
import { recognise, recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { trim } from "../../values/text.ts";

const RANGE = /^([\da-f]*[.:][\da-f.:]+) ?(?:-|–| to ) ?([\da-f]*[.:][\da-f.:]+|\d{1,3})(?=[\s,;|]|$)/i;
const WITH_MASK = /^([\d.]{7,15})[ \t]+(255\.[\d.]{5,11})(?=[\s,;|]|$)/;
/** A comma inside a URL is a part of it. */
const WORD = /^(?:\w+\[?:\]?\/\/\S*[^\s,;|]|[^\s,;|]+)/;
const SEPARATORS = /^[\s,;|]+/;

/** The first value of the text in a spelling without spaces, and how many characters it took. */
function firstValue(text: string): [value: string, length: number] {
  const [range = "", from = "", to = ""] = RANGE.exec(text) ?? [];
  if (range && recognise(from) && (isIPv4(from) || from.includes(":"))) {
    // In "192.0.2.1-9", the end is only the last number.
    return [`${from}-${/^\d+$/.test(to) ? from.replace(/\d+$/, to) : to}`, range.length];
  }
  const [masked = "", address, mask] = WITH_MASK.exec(text) ?? [];
  if (masked && mask !== "255.255.255.255") return [`${address}/${mask}`, masked.length];
  const [word = ""] = WORD.exec(text) ?? [];
  return [word, word.length];
}

/** A mistyped address counts too, so that it is rejected, and not taken for a comment. */
const looksLikeAddress = (word: string) => /^(\d+\.){3}\d+([-/][\d.]+)?$|^[\da-f]*:[\da-f:]*:[\da-f:]*-/i.test(word);

/**
 * The values that the text starts with, and the remark after them. If the text `isAnnounced` as a value, its first word
 * is taken whatever it looks like.
 */
export function leadingValues(text: string, isAnnounced = false): { values: string[]; remark: string } {
  const values: string[] = [];
  let rest = trim(text).replace(SEPARATORS, "");
  while (rest) {
    const [value, length] = firstValue(rest);
    const isValue = (isAnnounced && values.length === 0) || looksLikeAddress(value) || recogniseUnannounced(value);
    if (!isValue) break;
    values.push(value);
    rest = rest.slice(length).replace(SEPARATORS, "");
  }
  return { values, remark: rest.replace(/^[-–:]\s*/, "") };
}
