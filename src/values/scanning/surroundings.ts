// What a token is part of: a URL, a mail address, or a version number that only looks like an address.
import { textOf } from "./characters.ts";

/** A token's place in a line. */
export interface Place {
  bytes: Uint8Array;
  lineStart: number;
  lineEnd: number;
  start: number;
  end: number;
}

const LONGEST_URL = 8192;

/** For the bytes that no URL holds. */
const ENDS_URL = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte <= 32 || '"<>\\`\x7f'.includes(String.fromCharCode(byte))),
);

function restOfUrl(bytes: Uint8Array, from: number, lineEnd: number): string {
  let end = from;
  while (end < lineEnd && end < from + LONGEST_URL && !ENDS_URL[bytes[end] as number]) end++;
  return textOf(bytes, from, end);
}

const textBefore = ({ bytes, lineStart, start }: Place, length: number) =>
  textOf(bytes, Math.max(lineStart, start - length), start);

/** Where a URL ends, by what stands before it. */
const CLOSERS: Record<string, RegExp> = {
  "": /[,;|]/,
  ":": /[,;|]/,
  "+": /[+;|]/,
  _: /__;/,
  ",": /[,\]]/,
  ";": /;/,
  "|": /\|/,
  "'": /'/,
  "(": /\)/,
  "[": /[,\]]/,
  "{": /[,}]/,
  "=": /[,;|](?=[\w.]+=)|(?<=^[^?]{0,2000})&/,
};

/** A URL may itself hold what parts the fields or ends the sentence, so there may be two readings. The likelier is first. */
function readingsOf(rest: string, opener: string): string[] {
  if (opener === '"') return [rest];
  const close = CLOSERS[opener]?.exec(rest)?.index;
  const cut = rest.slice(0, close).replace(/[.,;:!')\]}*”’»。]{1,4}$/, "");
  return cut === rest ? [rest] : [cut, rest];
}

/** A fragment is never sent, and a shell needs no space before its next command. */
const OTHER_ENDS = /[#;|]|&&|\$\{?IFS/g;
const MOST_ENDS = 3;

/** Less likely readings, which count only if an indicator says so. */
function otherReadingsOf(rest: string, opener: string): string[] {
  const ends = [...rest.matchAll(OTHER_ENDS)].slice(0, MOST_ENDS).map(({ index }) => index);
  // The mark that parts the fields may also be in the URL, which then ends at a later one.
  const mark = opener === "(" ? ")" : opener === "," ? "," : undefined;
  for (let at = mark ? rest.indexOf(mark) : -1, more = MOST_ENDS; mark && at >= 0 && more > 0; more--) {
    at = rest.indexOf(mark, at + 1);
    if (at >= 0) ends.push(at);
  }
  return ends.map((end) => rest.slice(0, end));
}

/** The letter of \n, \r or \t is no part of a scheme, nor of a mailbox. */
const SCHEME = /(?!(?<=\\)[nrt])([a-z][a-z\d*]{0,30}):\/\/(?:[^\s/@"]{0,100}@)?\[?$/i;
const AFTER_HOST = /^\]?\.?(?::\d{0,5})?(?=$|[/?#])/;

/** The readings of the URL whose host the token is, the likeliest first. One that has a path needs no scheme. */
export function urlsAround(place: Place): string[] {
  const { bytes, lineStart, lineEnd, start, end } = place;
  const previous = start > lineStart ? bytes[start - 1] : 0;
  const before = previous === 0x2f || previous === 0x40 || previous === 0x5b ? textBefore(place, 140) : "";
  const scheme = SCHEME.exec(before);
  if (!scheme && (end === lineEnd || (bytes[end] !== 0x2f && bytes[end] !== 0x3a))) return [];
  const rest = restOfUrl(bytes, end, lineEnd);
  if (!scheme && (!/^(:\d{1,5})?\//.test(rest) || /[^/]\/$/.test(before))) return [];
  const opener = scheme ? (before[scheme.index - 1] ?? "") : previous ? String.fromCharCode(previous) : "";
  const first = (scheme?.[0] ?? "") + textOf(bytes, start, end);
  // The bracket of an IPv6 address closes no list.
  const bracket = scheme?.[0].endsWith("[") && rest.startsWith("]") ? "]" : "";
  const tail = rest.slice(bracket.length);
  const readings = [...readingsOf(tail, opener), ...otherReadingsOf(tail, opener)];
  return readings.filter((reading) => AFTER_HOST.test(reading)).map((reading) => first + bracket + reading);
}

/** The mail address whose domain the token is. */
export function mailAround(place: Place): string | undefined {
  if (place.start === place.lineStart || place.bytes[place.start - 1] !== 0x40) return undefined;
  const local = /(?<![\w.+%-])(?:(?<=\\)[nrt])?([\w.+%-]+@)$/.exec(textBefore(place, 258))?.[1];
  return local && local + textOf(place.bytes, place.start, place.end);
}

const MOST_PATHS = 16;

/** The paths that stand by themselves in a line, as where a log keeps a URL's host in another field. */
export function pathsIn(bytes: Uint8Array, lineStart: number, lineEnd: number): string[] {
  const paths: string[] = [];
  for (let at = lineStart; at < lineEnd && paths.length < MOST_PATHS; at++) {
    if (bytes[at] !== 0x2f) continue;
    const opener = at > lineStart ? String.fromCharCode(bytes[at - 1] as number) : "";
    if (/^[\s"'=,;|>]?$/.test(opener)) paths.push(...readingsOf(restOfUrl(bytes, at, lineEnd), opener));
  }
  return paths;
}

const VERSION_LABEL = /(?:version|\bver)["':=\s>]{1,5}$/i;
const PRODUCT = /[\s"+;(][A-Z][A-Za-z]{0,20}[a-z][A-Za-z]{0,20}\/$/;

/** Whether four numbers with dots are those of a product, as in `Chrome/120.0.0.0`. */
export function isVersion(place: Place): boolean {
  // No version has a port.
  if (/^:\d/.test(textOf(place.bytes, place.end, Math.min(place.lineEnd, place.end + 2)))) return false;
  const before = textBefore(place, 48);
  const isRound = /[a-z]\/$/i.test(before) && textOf(place.bytes, place.start, place.end).endsWith(".0.0");
  return isRound || VERSION_LABEL.test(before) || PRODUCT.test(before);
}
