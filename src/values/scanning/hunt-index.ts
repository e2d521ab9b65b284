// The hunting index: a hash table of keys in one piece of memory, which threads can share. It may say yes to a value
// that no indicator has, but never no to one that an indicator has. The server confirms each yes.
import {
  FIRST_HIGH,
  FIRST_LOW,
  FOLD,
  highOfIpv4,
  KEY_BYTES,
  type Key,
  keyOfIpv6,
  masked,
  nextHigh,
  nextLow,
  OF_IPV6,
  PART,
  ROLES,
  WHOLE,
} from "./keys.ts";

/** For each /16, which prefixes the blocks that touch it have. */
const IPV4_WORDS = 65_536;
/** The prefixes that IPv6 blocks have, after their count. */
const IPV6_WORDS = 130;
const FULLEST = 0.75;
/** A Bloom filter with a word for every 8 slots. It fits the processor's cache, and spares most reads of the table. */
const FILTER_SHIFT = 3;
const filterBits = (mix: number) => (1 << mix) | (1 << (mix >>> 5)) | (1 << (mix >>> 10));

const wordsFor = (slots: number) => IPV4_WORDS + IPV6_WORDS + slots / 8 + 2 * slots;

function mixed(low: number, high: number): number {
  const first = Math.imul(low ^ (low >>> 16) ^ (high & ~ROLES), 0x7feb352d);
  return Math.imul(first ^ (first >>> 15), 0x846ca68b);
}

export class HuntIndex {
  readonly #ipv4Prefixes: Int32Array;
  readonly #ipv6Prefixes: Int32Array;
  readonly #filter: Int32Array;
  readonly #table: Int32Array;
  /** What is left of a mixed key after this shift is its slot. */
  readonly #shift: number;

  /** Makes an empty index with room for so many bytes of keys. */
  static sized(keyBytes: number, Memory: new (length: number) => ArrayBufferLike = ArrayBuffer): HuntIndex {
    let slots = 1024;
    while (slots * FULLEST < keyBytes / KEY_BYTES) slots *= 2;
    return new HuntIndex(new Memory(4 * wordsFor(slots)));
  }

  static of(keys: readonly Uint8Array[], Memory?: new (length: number) => ArrayBufferLike): HuntIndex {
    const index = HuntIndex.sized(
      keys.reduce((sum, { length }) => sum + length, 0),
      Memory,
    );
    for (const part of keys) index.add(part);
    return index;
  }

  constructor(readonly memory: ArrayBufferLike) {
    const words = new Int32Array(memory);
    const filterStart = IPV4_WORDS + IPV6_WORDS;
    const slots = (words.length - filterStart) / 2.125;
    this.#ipv4Prefixes = words.subarray(0, IPV4_WORDS);
    this.#ipv6Prefixes = words.subarray(IPV4_WORDS, filterStart);
    this.#filter = words.subarray(filterStart, filterStart + slots / 8);
    this.#table = words.subarray(filterStart + slots / 8);
    this.#shift = Math.clz32(slots) + 1;
  }

  /** Takes whole keys, as a `KeyWriter` gave them. */
  add(keys: Uint8Array): void {
    const view = new DataView(keys.buffer, keys.byteOffset, keys.length);
    for (let at = 0; at + KEY_BYTES <= keys.length; at += KEY_BYTES) {
      const low = view.getInt32(at, true);
      const high = view.getInt32(at + 4, true);
      if (high & ROLES) this.#insert(low, high);
      else this.#addPrefix(low, high);
    }
  }

  #addPrefix(address: number, high: number): void {
    const prefix = (high >> 2) & 255;
    if (high & OF_IPV6) {
      const [prefixes, count] = [this.#ipv6Prefixes, this.#ipv6Prefixes[0] as number];
      if (prefixes.subarray(1, 1 + count).includes(prefix)) return;
      prefixes[count + 1] = prefix;
      prefixes[0] = count + 1;
      return;
    }
    this.#insert(address, high | WHOLE);
    // A block of one address has that address's key.
    if (prefix === 32) return;
    const first = address >>> 16;
    const end = Math.min(IPV4_WORDS, first + (1 << Math.max(0, 16 - prefix)));
    for (let at = first; at < end; at++) this.#ipv4Prefixes[at] = (this.#ipv4Prefixes[at] as number) | (1 << prefix);
  }

  /** The place in the table of the key, or of the empty slot where it belongs. */
  #placeOf(low: number, high: number, mix: number): number {
    const table = this.#table;
    let at = (mix >>> this.#shift) << 1;
    for (let stored = table[at + 1] as number; stored !== 0; stored = table[at + 1] as number) {
      if (table[at] === low && ((stored ^ high) & ~ROLES) === 0) break;
      at = (at + 2) & (table.length - 1);
    }
    return at;
  }

  #insert(low: number, high: number): void {
    const mix = mixed(low, high);
    const word = mix >>> (this.#shift + FILTER_SHIFT);
    this.#filter[word] = (this.#filter[word] as number) | filterBits(mix);
    const at = this.#placeOf(low, high, mix);
    this.#table[at] = low;
    this.#table[at + 1] = (this.#table[at + 1] as number) | high;
  }

  #roles(low: number, high: number): number {
    const mix = mixed(low, high);
    const bits = filterBits(mix);
    if (((this.#filter[mix >>> (this.#shift + FILTER_SHIFT)] as number) & bits) !== bits) return 0;
    return (this.#table[this.#placeOf(low, high, mix) + 1] as number) & ROLES;
  }

  /** `WHOLE`, `PART`, both or 0. So do the next three. */
  rolesOf(key: Key | undefined): number {
    return key ? this.#roles(key[0], key[1]) : 0;
  }

  /** Of a name or a hash. A name is `WHOLE` also if a domain above it is. */
  rolesOfWord(bytes: Uint8Array, start: number, end: number): number {
    let low = FIRST_LOW;
    let high = FIRST_HIGH;
    let roles = 0;
    let dots = 0;
    for (let at = end - 1; at >= start; at--) {
      const byte = (bytes[at] as number) | FOLD;
      if (byte === 0x2e && dots++ > 0) roles |= this.#roles(low, high) & WHOLE;
      low = nextLow(low, byte);
      high = nextHigh(high, byte);
    }
    return roles | this.#roles(low, high);
  }

  /** An address is `WHOLE` also if a block around it is. */
  rolesOfIpv4(address: number): number {
    let roles = this.#roles(address, highOfIpv4(32));
    for (let prefixes = this.#ipv4Prefixes[address >>> 16] as number; prefixes !== 0 && !(roles & WHOLE); ) {
      const prefix = 31 - Math.clz32(prefixes);
      roles |= this.#roles(masked(address, prefix), highOfIpv4(prefix)) & ~PART;
      prefixes ^= 1 << prefix;
    }
    return roles;
  }

  rolesOfIpv6(words: Int32Array, at: number): number {
    let roles = this.rolesOf(keyOfIpv6(words, at, 128));
    const prefixes = this.#ipv6Prefixes;
    for (let place = prefixes[0] as number; place > 0 && !(roles & WHOLE); place--) {
      roles |= this.rolesOf(keyOfIpv6(words, at, prefixes[place] as number)) & ~PART;
    }
    return roles;
  }
}
