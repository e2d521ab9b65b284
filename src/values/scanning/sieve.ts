// The scanner against the index: of many lines, it keeps the few that may hold an indicator.
import { textOf } from "./characters.ts";
import type { HuntIndex } from "./hunt-index.ts";
import { keyOfText, keysOfUrl, PART, WHOLE } from "./keys.ts";
import { HASH, IPV4, IPV6, NAME, Scanner, TOKEN_SIZE } from "./scanner.ts";
import { isVersion, mailAround, pathsIn, urlsAround } from "./surroundings.ts";
import { placeOf } from "./values-in-text.ts";

/** A value that the index may hold. */
export interface Candidate {
  value: string;
  /** The URL or mail address whose host it is. */
  within?: string;
}

export interface SiftedLine {
  /** How many lines of the block come before it. */
  index: number;
  /** Its place in the block, without its line feed. */
  start: number;
  end: number;
  /** Empty for a line that is kept only because it is a header. */
  candidates: Candidate[];
  /** A host and a path from two fields of the line, which together may be an indicator or the start of one. */
  splitUrls?: string[];
}

export interface Sifted {
  lineFeeds: number;
  lines: SiftedLine[];
}

const LONGEST_NAME = 253;

/** Whether the line starts as the header of Zeek or of a W3C log does, with "#fi" or "#Fi". */
const mayBeHeader = (bytes: Uint8Array, at: number) =>
  bytes[at] === 0x23 && ((bytes[at + 1] as number) | 0x20) === 0x66 && bytes[at + 2] === 0x69;

export class Sieve {
  readonly #scanner = new Scanner();
  readonly #candidates = new Map<string, Candidate>();
  readonly #splitUrls = new Set<string>();
  /** Those of the text that is being visited, once they are needed. */
  #paths?: string[];
  #hasFindings = false;

  constructor(readonly index: HuntIndex) {}

  sift(block: Uint8Array): Sifted {
    // Every array that the scanner sees is of one class, which keeps its loops fast.
    const bytes = new Uint8Array(block.buffer, block.byteOffset, block.length);
    const lines: SiftedLine[] = [];
    let index = 0;
    for (let start = 0; start < bytes.length; ) {
      const end = this.#scanner.scanLine(bytes, start, bytes.length, this.#visit);
      if (this.#hasFindings || mayBeHeader(bytes, start)) lines.push(this.#take(index, start, end));
      if (end < bytes.length) index++;
      start = end + 1;
    }
    return { lineFeeds: index, lines };
  }

  #take(index: number, start: number, end: number): SiftedLine {
    const splitUrls = this.#splitUrls.size > 0 ? [...this.#splitUrls] : undefined;
    const line = { index, start, end, candidates: [...this.#candidates.values()], splitUrls };
    this.#candidates.clear();
    this.#splitUrls.clear();
    this.#hasFindings = false;
    return line;
  }

  readonly #visit = ({ bytes, tokens, length }: Scanner): void => {
    const { index } = this;
    this.#paths = undefined;
    for (let token = 0; token < length; token += TOKEN_SIZE) {
      const kind = tokens[token] as number;
      const roles =
        kind === IPV4
          ? index.rolesOfIpv4(tokens[token + 3] as number)
          : kind === IPV6
            ? index.rolesOfIpv6(tokens, token + 3)
            : index.rolesOfWord(bytes, tokens[token + 1] as number, tokens[token + 2] as number);
      if (roles !== 0) this.#examine(token, kind, roles);
    }
  };

  #add(value: string, within?: string): void {
    // A value that also stands alone on the line is an exact match.
    if (!within || !this.#candidates.has(value)) this.#candidates.set(value, { value, within });
    this.#hasFindings = true;
  }

  #examine(token: number, kind: number, roles: number): void {
    const place = placeOf(this.#scanner, token);
    if (kind === IPV4 && isVersion(place)) return;
    const text = textOf(place.bytes, place.start, place.end);
    const urls = kind === HASH ? [] : urlsAround(place);
    const mail = kind === NAME && urls.length === 0 ? mailAround(place) : undefined;
    if (roles & WHOLE) {
      // An address before a slash is more often followed by a port or a prefix than by a path.
      const url = kind === NAME || urls[0]?.includes("://") ? urls[0] : undefined;
      this.#add(kind === NAME ? lookedUpAs(text) : text, url ?? mail);
    }
    if (!(roles & PART)) return;
    if (mail && this.index.rolesOf(keyOfText(mail)) & WHOLE) this.#add(mail);
    for (const url of urls) if (this.index.rolesOf(keysOfUrl(url).whole) & WHOLE) this.#add(url);
    if (mail || urls.length > 0) return;
    this.#paths ??= pathsIn(place.bytes, place.lineStart, place.lineEnd);
    for (const path of this.#paths) {
      const url = (kind === IPV6 ? `[${text}]` : text) + path;
      if (this.index.rolesOf(keysOfUrl(url).whole) === 0) continue;
      this.#splitUrls.add(url);
      this.#hasFindings = true;
    }
  }
}

/** The longest end of a word that is a valid name. A tunnel's queries may break the limits, and still name its domain. */
function lookedUpAs(word: string): string {
  if (word.length < 64 && !word.includes("..")) return word;
  const labels = word.split(".");
  const valid = labels.slice(labels.findLastIndex((label) => label === "" || label.length > 63) + 1);
  while (valid.join(".").length > LONGEST_NAME) valid.shift();
  return valid.join(".");
}
