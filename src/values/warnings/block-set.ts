import { type Block, widen } from "../indicators/network.ts";

/** Packs a block into one number. These sort by first address, with a wider block before the blocks inside it. */
const pack = ({ first, prefix }: Block) => (first << 8n) | BigInt(prefix);

function unpack(bits: Block["bits"], packed: bigint): Block {
  const first = packed >> 8n;
  return widen({ bits, prefix: bits, first, last: first }, Number(packed & 0xffn));
}

/**
 * Two blocks either nest or do not overlap. Once the inner ones are dropped, the rest are sorted by both of their ends.
 */
function outermost(bits: Block["bits"]) {
  let covered = -1n;
  return (packed: bigint) => {
    if (packed >> 8n <= covered) return false;
    covered = unpack(bits, packed).last;
    return true;
  };
}

/** Addresses and blocks of both families, searched by overlap. */
export class BlockSet {
  #added: Record<Block["bits"], bigint[]> = { 32: [], 128: [] };
  #sorted: Record<Block["bits"], ArrayLike<bigint>> = { 32: [], 128: [] };

  add(block: Block): void {
    this.#added[block.bits].push(pack(block));
  }

  /** Call once, after the last `add`. */
  seal(): void {
    this.#sorted = {
      32: new BigUint64Array(this.#added[32]).sort().filter(outermost(32)),
      128: this.#added[128].sort((a, b) => (a < b ? -1 : Number(a > b))).filter(outermost(128)),
    };
    this.#added = { 32: [], 128: [] };
  }

  /** Finds a block of the set that contains the given block, or lies inside it. */
  overlapping({ bits, first, last }: Block): Block | undefined {
    const member = this.#memberAt(bits, this.#countUpTo(bits, last) - 1);
    return member && member.last >= first ? member : undefined;
  }

  /** Every such block, in rising order. None of them lies inside another. */
  allOverlapping({ bits, first, last }: Block): Block[] {
    const members: Block[] = [];
    for (let index = this.#countUpTo(bits, last) - 1; ; index--) {
      const member = this.#memberAt(bits, index);
      if (!member || member.last < first) return members.reverse();
      members.push(member);
    }
  }

  #memberAt(bits: Block["bits"], index: number): Block | undefined {
    const packed = index >= 0 ? this.#sorted[bits][index] : undefined;
    return packed === undefined ? undefined : unpack(bits, packed);
  }

  /** How many blocks start at or before the address. */
  #countUpTo(bits: Block["bits"], address: bigint): number {
    const [sorted, beyond] = [this.#sorted[bits], (address + 1n) << 8n];
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((sorted[middle] ?? beyond) < beyond) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
