// The addresses that a list allows inside networks that it blocks.
import { Cidr } from "../../values/indicators/indicator-types.ts";
import { type Block, toBlock } from "../../values/indicators/network.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { blocksBetween } from "../reading/values.ts";

const inOrder = (one: Block, other: Block) =>
  one.bits - other.bits || Number(one.first - other.first) || one.prefix - other.prefix;

export class Holes {
  readonly #holes: Block[] = [];
  #isSorted = true;

  add(summary: string): void {
    this.#holes.push(toBlock(summary));
    this.#isSorted = false;
  }

  /** The blocks that remain of a network. Undefined if it has no hole. */
  cut({ type, value }: Recognised): Recognised[] | undefined {
    if (type !== Cidr || this.#holes.length === 0) return undefined;
    const network = toBlock(value.summary);
    const parts: Recognised[][] = [];
    let next = network.first;
    for (let at = this.#firstAfter(network); ; at++) {
      const hole = this.#holes[at];
      if (!hole || hole.bits !== network.bits || hole.first > network.last) break;
      if (hole.last < next) continue;
      parts.push(blocksBetween(network.bits, next, hole.first - 1n));
      next = hole.last + 1n;
    }
    return parts.length === 0 ? undefined : [...parts.flat(), ...blocksBetween(network.bits, next, network.last)];
  }

  /** In this order, the holes inside a network come right after it. */
  #firstAfter(network: Block): number {
    if (!this.#isSorted) this.#holes.sort(inOrder);
    this.#isSorted = true;
    let [low, high] = [0, this.#holes.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (inOrder(this.#holes[middle] ?? network, network) > 0) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
