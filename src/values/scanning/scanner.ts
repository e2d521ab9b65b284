// Finds the names, addresses and hashes in any text, without knowing its format. It works on bytes and makes no string,
// except for a line that has escapes.
import { isMapped, readIpv4, readIpv6 } from "./addresses.ts";
import { ALPHANUMERIC, CLASSES, classAt, code, DIGIT, DOT, HEX, JOINER, LETTER, textOf, WORD } from "./characters.ts";
import { percentDecodedParts, undoEscapes } from "./escapes.ts";

export const [NAME, IPV4, IPV6, HASH] = [0, 1, 2, 3];
/** A token is this many numbers: its kind, its start, its end, and up to four words of an address. */
export const TOKEN_SIZE = 7;

const LINE_FEED = 10;
const PERIOD = code(".");
const COLON = code(":");
const PERCENT = code("%");
const BACKSLASH = code("\\");
const AT = code("@");
const [ESCAPE, BRACKET] = [0x1b, code("[")];

const SHORTEST_HASH = 32;
const LONGEST_NAME = 253;
const [HAS_ESCAPES, HAS_PERCENTS] = [1, 2];
/** A link may be wrapped in a redirection, and that in another. */
const MOST_LAYERS = 3;

/** The loop over a line leaves its course only at these bytes, and at a word that is as long as a hash. */
const STOPS = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte > 127 || "\n.:%\\&[({#".includes(String.fromCharCode(byte)) ? SHORTEST_HASH : 0,
);
/** Ones for a byte that continues a word, so that a word's length is counted without a branch. */
const CONTINUES = Uint8Array.from(CLASSES, (bits) => (bits & WORD ? 255 : 0));

/** By the first two bytes of what `undoEscapes` may change. */
const ESCAPE_STARTS = new Uint8Array(128 * 128);
const BRACKETED = [..."[({"].flatMap((bracket) => [...".@:/dDaA"].map((next) => bracket + next));
for (const pair of [...BRACKETED, "(0", "&#", "&a", "&q", "&l", "&g", "#0", "\\/", "\\=", "\\u", "\\x", "\\0"]) {
  ESCAPE_STARTS[pair.charCodeAt(0) * 128 + pair.charCodeAt(1)] = 1;
}

const isPercentEscape = (bytes: Uint8Array, at: number, end: number) =>
  bytes[at] === PERCENT && (classAt(bytes, at + 1, end) & classAt(bytes, at + 2, end) & HEX) !== 0;

/** Whether an escape of a few bytes closes soon after `at`. It spares decoding for "&a=1" or "(data". */
function closesSoon(bytes: Uint8Array, at: number, end: number): boolean {
  const opener = bytes[at] as number;
  if (opener === BACKSLASH || opener === 0x23) return true;
  const closer = opener === 0x26 ? 0x3b : opener === 0x28 ? 0x29 : opener + 2;
  for (let next = at + 2; next < end && next < at + 10; next++) if (bytes[next] === closer) return true;
  return false;
}

/** Windows reaches a share over HTTPS as `\\host@SSL\path`, where the word before the at sign is no mailbox. */
const isWebDavMark = (bytes: Uint8Array, at: number, end: number) =>
  at + 4 < end && (bytes[at + 4] === BACKSLASH || bytes[at + 4] === AT) && /^@ssl/i.test(textOf(bytes, at, at + 4));

const encoder = new TextEncoder();

/** Is called for each reading of a line that has tokens: the line itself, and then what was percent-encoded in it. */
export type Visitor = (scanner: Scanner) => void;

export class Scanner {
  /** The text that the tokens lie in, from `start` to `end`. It is a decoded copy if the line had escapes. */
  bytes: Uint8Array = new Uint8Array(0);
  start = 0;
  end = 0;
  tokens = new Int32Array(64 * TOKEN_SIZE);
  /** How much of `tokens` is in use. */
  length = 0;
  #marks = 0;
  /** No IPv6 address starts before this place, since the bytes up to it have been tried. */
  #triedUntil = 0;
  readonly #words = new Int32Array(4);

  /** Scans the line that starts at `from`, and gives the place of its line feed, or `to`. */
  scanLine(bytes: Uint8Array, from: number, to: number, visit: Visitor): number {
    const end = this.#tokenise(bytes, from, to);
    if (this.#marks !== 0) this.#scanLayers(textOf(bytes, from, end), visit);
    else if (this.length > 0) visit(this);
    return end;
  }

  #scanLayers(line: string, visit: Visitor): void {
    for (let text = line, layer = 0; ; layer++) {
      if (this.#marks & HAS_ESCAPES) {
        text = undoEscapes(text);
        this.#tokeniseText(text);
      }
      if (this.length > 0) visit(this);
      if (!(this.#marks & HAS_PERCENTS) || layer === MOST_LAYERS) return;
      text = percentDecodedParts(text);
      this.#tokeniseText(text);
    }
  }

  #tokeniseText(text: string): void {
    const bytes = encoder.encode(text);
    this.#tokenise(bytes, 0, bytes.length);
  }

  #tokenise(bytes: Uint8Array, from: number, to: number): number {
    const stops = STOPS;
    const continues = CONTINUES;
    this.bytes = bytes;
    this.start = this.#triedUntil = from;
    this.length = this.#marks = 0;
    let at = from;
    // How many bytes of a word lie before `at`.
    let run = 0;
    while (at < to) {
      const byte = bytes[at] as number;
      if ((((stops[byte] as number) | run) & SHORTEST_HASH) === 0) {
        run = (run + 1) & (continues[byte] as number);
        at++;
        continue;
      }
      if (byte === LINE_FEED) break;
      if (byte === PERIOD || run >= SHORTEST_HASH) at = this.#word(at - run, at, to);
      else if (byte === COLON) at = this.#colon(at - run, at, to);
      else at = this.#mayEscape(at, to);
      run = 0;
    }
    if (run === SHORTEST_HASH) this.#word(at - run, at, to);
    this.end = Math.min(at, to);
    return this.end;
  }

  /** Notes an escape at `at`, if there is one, and gives the place to go on from. */
  #mayEscape(at: number, to: number): number {
    const { bytes } = this;
    const byte = bytes[at] as number;
    const next = at + 1 < to ? (bytes[at + 1] as number) : 0;
    if (byte === PERCENT) {
      if (isPercentEscape(bytes, at, to)) this.#marks |= HAS_PERCENTS;
    } else if (byte > 127 || (next < 128 && ESCAPE_STARTS[byte * 128 + next] && closesSoon(bytes, at, to))) {
      this.#marks |= HAS_ESCAPES;
    } else if (byte === BRACKET) {
      if (at > this.start && bytes[at - 1] === ESCAPE) this.#marks |= HAS_ESCAPES;
    } else if (byte === BACKSLASH) {
      // JSON inside JSON doubles each backslash.
      const third = next === BACKSLASH && at + 2 < to ? bytes[at + 2] : 0;
      if (third === 0x2f || third === 0x3d || third === 0x75) this.#marks |= HAS_ESCAPES;
      // The letter of \n, \r or \t is not part of the next word.
      if (next === BACKSLASH || next === 0x6e || next === 0x72 || next === 0x74) return at + 2;
    }
    return at + 1;
  }

  #add(kind: number, start: number, end: number, word: number): void {
    if (this.length === this.tokens.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.tokens);
      this.tokens = larger;
    }
    const { tokens, length } = this;
    tokens[length] = kind;
    tokens[length + 1] = start;
    tokens[length + 2] = end;
    tokens[length + 3] = word;
    this.length += TOKEN_SIZE;
  }

  /** Reads the word that starts at `first` and has a dot, or is long. Gives its end. */
  #word(first: number, from: number, to: number): number {
    const { bytes } = this;
    const classes = CLASSES;
    let after = from;
    while (after < to && (classes[bytes[after] as number] as number) & WORD) after++;
    // The whole of such a word is known only once it is decoded.
    if (first > this.start && isPercentEscape(bytes, first - 1, to)) return after;
    if (after < to && isPercentEscape(bytes, after, to)) return after;

    let start = first;
    let end = after;
    while (start < end && bytes[start] === PERIOD) start++;
    while (end > start && (classes[bytes[end - 1] as number] as number) & (DOT | JOINER)) end--;
    if (end - start < 3) return after;
    const address = end - start <= 15 ? readIpv4(bytes, start, end) : -1;
    if (address >= 0) {
      this.#add(IPV4, start, end, address | 0);
      return after;
    }
    let lastDot = end - 1;
    while (lastDot > start && bytes[lastDot] !== PERIOD) lastDot--;
    if (lastDot > start && (classes[bytes[lastDot + 1] as number] as number) & LETTER) {
      const isBeforeAt = end < to && bytes[end] === AT && classAt(bytes, end + 1, to) & LETTER;
      // Of a name that is too long to be one, the end still tells its domain.
      if (!isBeforeAt || isWebDavMark(bytes, end, to)) this.#add(NAME, Math.max(start, end - 2 * LONGEST_NAME), end, 0);
    } else if (lastDot - start >= 5) this.#addressesAmong(start, lastDot, end, to);
    if (end - start >= SHORTEST_HASH) this.#hashesAmong(start, end);
    return after;
  }

  /** In a word that is not a name, such as `192.0.2.1-192.0.2.9` or `conn_192.0.2.1_443`. */
  #addressesAmong(start: number, lastDot: number, end: number, to: number): void {
    const { bytes } = this;
    // tcpdump puts the port after a fifth dot, on each side of its arrow.
    if ((end + 1 < to && bytes[end + 1] === 0x3e) || (start - 2 >= this.start && bytes[start - 2] === 0x3e)) {
      const address = readIpv4(bytes, start, lastDot);
      if (address >= 0) this.#add(IPV4, start, lastDot, address | 0);
    }
    for (let part = start, at = start; at <= end; at++) {
      if (at < end && !(classAt(bytes, at, end) & JOINER)) continue;
      const address = at - part < end - start ? readIpv4(bytes, part, at) : -1;
      if (address >= 0) this.#add(IPV4, part, at, address | 0);
      part = at + 1;
    }
  }

  /** A hash may also be a part of a word, as in a file's name. */
  #hashesAmong(start: number, end: number): void {
    const { bytes } = this;
    for (let part = start, common = HEX, at = start; at <= end; at++) {
      const bits = classAt(bytes, at, end);
      if (bits & ALPHANUMERIC) common &= bits;
      else {
        const length = at - part;
        if (common && (length === 32 || length === 40 || length === 64)) this.#add(HASH, part, at, 0);
        part = at + 1;
        common = HEX;
      }
    }
  }

  /** Reads the IPv6 address, if any, whose first colon this is. Gives the place to go on from. */
  #colon(wordStart: number, colon: number, to: number): number {
    const { bytes } = this;
    if (colon < this.#triedUntil || colon + 1 >= to) return colon + 1;
    const isGap = bytes[colon + 1] === COLON;
    if (!isGap && (wordStart === colon || !(classAt(bytes, colon + 1, to) & HEX))) return colon + 1;
    let start = colon;
    while (start > wordStart && classAt(bytes, start - 1, to) & HEX) start--;
    // A label, as in "src:2001:db8::1", is not a group.
    if (colon - start > 4 || (start > wordStart && classAt(bytes, start - 1, to) & ALPHANUMERIC)) return colon + 1;
    if (start === colon && !isGap) return colon + 1;

    let end = colon;
    let colons = 0;
    let hasGap = false;
    for (; end < to; end++) {
      if (bytes[end] === COLON) {
        colons++;
        hasGap ||= end > colon && bytes[end - 1] === COLON;
      } else if (!(classAt(bytes, end, to) & (HEX | DOT))) break;
    }
    this.#triedUntil = end;
    if (hasGap || colons >= 6) this.#ipv6(start, end, to);
    return colon + 1;
  }

  /** The range may go on after the address, with a port or a sentence's punctuation. */
  #ipv6(start: number, runEnd: number, to: number): void {
    const { bytes } = this;
    let end = runEnd;
    if (classAt(bytes, end, to) & LETTER) {
      while (bytes[end - 1] !== COLON) end--;
      if (bytes[end - 2] === COLON) return;
    }
    while (bytes[end - 1] === PERIOD) end--;
    if (bytes[end - 1] === COLON && (bytes[end - 2] !== COLON || bytes[end - 3] === COLON)) end--;
    if (end - start > 52) return;
    const words = this.#words;
    if (!readIpv6(bytes, start, end, words)) {
      while (end > start && classAt(bytes, end - 1, to) & DIGIT) end--;
      if (end <= start || classAt(bytes, end - 1, to) & HEX || !readIpv6(bytes, start, --end, words)) return;
    }
    if (!isMapped(words)) {
      this.#add(IPV6, start, end, 0);
      this.tokens.set(words, this.length - 4);
      // One that is written with dots is found as a word.
    } else if (!bytes.subarray(start, end).includes(PERIOD)) this.#add(IPV4, start, end, words[3] as number);
  }
}
