// All the values in a text, for a lookup of what somebody pasted.
import { textOf } from "./characters.ts";
import { HASH, IPV4, IPV6, NAME, Scanner, TOKEN_SIZE } from "./scanner.ts";
import { isVersion, mailAround, type Place, pathsIn, urlsAround } from "./surroundings.ts";

export function placeOf({ bytes, start: lineStart, end: lineEnd, tokens }: Scanner, token: number): Place {
  return { bytes, lineStart, lineEnd, start: tokens[token + 1] as number, end: tokens[token + 2] as number };
}

/** The block that an address begins. A longer number after the slash is a port. */
function blockAround({ bytes, lineEnd, start, end }: Place, bits: number): string | undefined {
  const prefix = /^\/(\d{1,3})(?![\w/.]?\w)/.exec(textOf(bytes, end, Math.min(lineEnd, end + 6)))?.[1];
  return prefix && Number(prefix) <= bits && bytes[start - 1] !== 0x2f
    ? `${textOf(bytes, start, end)}/${prefix}`
    : undefined;
}

export interface ValuesInText {
  /** Each once, in their order. A dotted word counts as a name, though it may be a file's or a field's. */
  values: string[];
  /** Each host that stands alone, joined to each path that does, and other ends of a URL. They count only if an indicator says so. */
  guesses: string[];
}

/** A lookup finds values in a text of at most this many characters. */
export const LONGEST_TEXT = 65_536;
const LONGEST_REQUEST = 500_000;

/** Texts in groups that each fit a request. */
export function* inRequests(texts: Iterable<string>, most: number): Generator<string[]> {
  let [group, length] = [[] as string[], 0];
  for (const text of texts) {
    length += text.length;
    if (group.push(text) < most && length < LONGEST_REQUEST) continue;
    yield group;
    [group, length] = [[], 0];
  }
  if (group.length > 0) yield group;
}

const MOST_GUESSES = 64;
const scanner = new Scanner();

export function valuesInText(text: string): ValuesInText {
  const [values, guesses] = [new Set<string>(), new Set<string>()];
  function visit({ bytes, start, end, tokens, length }: Scanner) {
    const paths = pathsIn(bytes, start, end);
    for (let token = 0; token < length; token += TOKEN_SIZE) {
      const [kind, place] = [tokens[token], placeOf(scanner, token)];
      const bare = textOf(bytes, place.start, place.end);
      if (kind === IPV4 && isVersion(place)) continue;
      const block = kind === IPV4 || kind === IPV6 ? blockAround(place, kind === IPV4 ? 32 : 128) : undefined;
      const [url, ...otherReadings] = kind === HASH || block ? [] : urlsAround(place);
      for (const reading of otherReadings) if (guesses.size < MOST_GUESSES) guesses.add(reading);
      const isPort = kind !== NAME && /^[^/]+\/\d*$/.test(url ?? "");
      const whole = block ?? (isPort ? undefined : url) ?? (kind === NAME ? mailAround(place) : undefined);
      values.add(whole ?? bare);
      if (whole || kind === HASH || kind === IPV6) continue;
      for (const path of paths) if (guesses.size < MOST_GUESSES) guesses.add(bare + path);
    }
  }
  const bytes = new TextEncoder().encode(text);
  for (let at = 0; at < bytes.length; ) at = scanner.scanLine(bytes, at, bytes.length, visit) + 1;
  for (const [asn] of text.matchAll(/(?<![\w.-])ASN?\d{1,10}(?![\w-]|\.\w)/g)) values.add(asn);
  return { values: [...values], guesses: [...guesses] };
}
