// The keys of the hunting index. The server makes them from indicators and the sieve from logs, with these functions.
// A key is two 32-bit numbers, `low` and `high`. The two lowest bits of `high` say what the key stands for.
import { isMapped, readIpv4, readIpv6 } from "./addresses.ts";

/** Raise it with any change to the keys, so that no cached index is used again. */
export const INDEX_FORMAT = 1;
export const KEY_BYTES = 8;
export const INDEX_HEADERS = { format: "x-index-format", extent: "x-index-extent" };

/** Keys of another format would find nothing, and nobody would notice. */
export function requireIndexFormat(format: unknown): void {
  if (Number(format) === INDEX_FORMAT) return;
  throw new Error("The server's hunting index has another format than this program reads. Use the server's release.");
}

/** An indicator has this value. */
export const WHOLE = 1;
/** An indicator starts from this: it is the host of a URL or a mail address, or a URL without its query. */
export const PART = 2;
export const ROLES = WHOLE | PART;
/** A key with neither role tells the prefix of a block. This bit in it says that the block is of IPv6. */
export const OF_IPV6 = 1 << 10;

export const [FIRST_LOW, FIRST_HIGH] = [0x1b873593, 0x2545f491];
/** Each takes one more byte into a half of a key. Text is taken from its end, so each parent domain's key comes on the way. */
export const nextLow = (low: number, byte: number) => Math.imul(low ^ byte, 0x01000193);
export const nextHigh = (high: number, byte: number) => Math.imul((high ^ (high >>> 15)) + byte, 0x5bd1e995);
/** Letters of either case give the same key. */
export const FOLD = 0x20;

export type Key = [low: number, high: number];

export function keyOfText(text: string): Key {
  let low = FIRST_LOW;
  let high = FIRST_HIGH;
  for (let at = text.length - 1; at >= 0; at--) {
    const unit = text.charCodeAt(at) | FOLD;
    low = nextLow(low, unit);
    high = nextHigh(high, unit);
  }
  return [low, high];
}

/** An IPv4 address or block is its own key, with the address as `low`. */
export const highOfIpv4 = (prefix: number) => prefix << 2;
export const masked = (word: number, bits: number) => (bits <= 0 ? 0 : bits >= 32 ? word : word & (-1 << (32 - bits)));

export function keyOfIpv6(words: Int32Array, at: number, prefix: number): Key {
  let low = nextLow(FIRST_LOW, prefix);
  let high = FIRST_HIGH;
  for (let place = 0; place < 4; place++) {
    const word = masked(words[at + place] as number, prefix - 32 * place);
    low = nextLow(low ^ (low >>> 13), word);
    high = nextHigh(high, word);
  }
  return [low, high];
}

const encoder = new TextEncoder();
const [space, words] = [new Uint8Array(64), new Int32Array(4)];

function keyOfAddress(text: string, prefix?: number): Key | undefined {
  const { written } = encoder.encodeInto(text, space);
  const ipv4 = readIpv4(space, 0, written);
  if (ipv4 >= 0) return [ipv4 | 0, highOfIpv4(prefix ?? 32)];
  if (!text.includes(":") || !readIpv6(space, 0, written, words)) return undefined;
  return isMapped(words) && !prefix ? [words[3] as number, highOfIpv4(32)] : keyOfIpv6(words, 0, prefix ?? 128);
}

const keyOfHost = (host: string) => (/^\d[\d.]*$|:/.test(host) && keyOfAddress(host)) || keyOfText(host);

const URL_PARTS = /^(?:[^/?#]*:\/\/)?(?:[^/?#]*@)?(?:\[([^\]]*)\]|([^/?#:]*))[^/?#]*(.*)$/s;

/**
 * The keys of a URL's host, of the URL, and of the URL without its query. They leave out the scheme, the port and the
 * case, which a log may not show. The server tells those apart.
 */
export function keysOfUrl(url: string): { host: Key; whole: Key; stem?: Key } {
  const [, address, name = "", rest = ""] = URL_PARTS.exec(url) ?? [];
  const host = keyOfHost(address ?? (name.endsWith(".") ? name.slice(0, -1) : name));
  const on = (path: string): Key => {
    const [low, high] = keyOfText(path || "/");
    return [nextLow(low, host[0]), nextHigh(high, host[1])];
  };
  const query = rest.indexOf("?");
  return { host, whole: on(rest), stem: query < 0 ? undefined : on(rest.slice(0, query)) };
}

/** Collects the keys of indicators, as the bytes that the index is sent and stored in. */
export class KeyWriter {
  readonly #numbers: number[] = [];

  #add(key: Key | undefined, role: number): void {
    if (key) this.#numbers.push(key[0], (key[1] & ~ROLES) | role);
  }

  /** `summary` is the stored value. A type that cannot be told by its shape has no key. */
  add(type: string, summary: string): void {
    if (type === "Host") this.#add(keyOfText(summary), WHOLE);
    else if (type === "Address") this.#add(keyOfAddress(summary), WHOLE);
    else if (type === "File") for (const hash of summary.split(" : ")) this.#add(keyOfText(hash), WHOLE);
    else if (type === "EmailAddress") {
      this.#add(keyOfText(summary), WHOLE);
      this.#add(keyOfText(summary.slice(summary.lastIndexOf("@") + 1)), PART);
    } else if (type === "URL") {
      const { host, whole, stem } = keysOfUrl(summary);
      this.#add(whole, WHOLE);
      this.#add(host, PART);
      this.#add(stem, PART);
    } else if (type === "CIDR") {
      const [address = "", prefix] = summary.split("/");
      const key = keyOfAddress(address, Number(prefix));
      this.#add(key, address.includes(":") ? WHOLE : 0);
      if (address.includes(":")) this.#add([0, OF_IPV6 | (Number(prefix) << 2)], 0);
    }
  }

  /** Little-endian, whatever the machine. */
  bytes(): Uint8Array {
    const view = new DataView(new ArrayBuffer(4 * this.#numbers.length));
    for (let at = 0; at < this.#numbers.length; at++) view.setInt32(4 * at, this.#numbers[at] as number, true);
    return new Uint8Array(view.buffer);
  }
}
