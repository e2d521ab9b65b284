/** An offset in a chunk needs this many bits. The remaining bits of a slot hold the chunk's number. */
const OFFSET_BITS = 17;
const OFFSET_MASK = 2 ** OFFSET_BITS - 1;
const LINE_FEED = 10;

/** FNV-1a, with its high bits folded into the low ones that pick a slot. */
function hash(text: string): number {
  let value = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) value = Math.imul(value ^ text.charCodeAt(at), 0x01000193);
  return value ^ (value >>> 15);
}

/**
 * A set of lines that stay inside the chunks of text that they came in. A million domains take their own bytes plus an
 * 8 MB table. A `Set` would hold a million objects, which the garbage collector would have to walk.
 */
export class PackedSet {
  readonly #chunks: string[] = [];
  /** A hash table with open addressing. A slot holds the position of a line plus one, or 0 if it is empty. */
  readonly #slots: Uint32Array;

  /** `capacity` is the most lines that will be added. */
  constructor(capacity: number) {
    this.#slots = new Uint32Array(2 ** Math.ceil(Math.log2(capacity * 1.5 + 2)));
  }

  /** `chunk` is shorter than 2 ** 17 characters, and each of its lines ends in a line feed. */
  add(chunk: string): void {
    const base = (this.#chunks.push(chunk) - 1) * 2 ** OFFSET_BITS;
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf("\n", start);
      this.#slots[this.#slotOf(chunk.slice(start, end))] = base + start + 1;
      start = end + 1;
    }
  }

  has(line: string): boolean {
    return this.#slots[this.#slotOf(line)] !== 0;
  }

  /** The slot that holds the line, or the empty one where it belongs. */
  #slotOf(line: string): number {
    const mask = this.#slots.length - 1;
    for (let index = hash(line) & mask; ; index = (index + 1) & mask) {
      const place = (this.#slots[index] ?? 0) - 1;
      if (place < 0) return index;
      const chunk = this.#chunks[place >>> OFFSET_BITS] ?? "";
      const start = place & OFFSET_MASK;
      if (chunk.charCodeAt(start + line.length) === LINE_FEED && chunk.startsWith(line, start)) return index;
    }
  }
}
