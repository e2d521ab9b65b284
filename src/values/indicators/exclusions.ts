import type { Millis } from "../time.ts";
import { Address, Cidr, type IndicatorType } from "./indicator-types.ts";
import { type IndicatorValue, trySummary } from "./indicator-value.ts";
import { type Block, toBlock, widen } from "./network.ts";
import type { TypeCatalog } from "./type-catalog.ts";

export interface Exclusion {
  id: number;
  type: string;
  summary: string;
  created_at: Millis;
}

const blockKey = ({ bits, prefix, first }: Block) => `${bits}/${prefix}/${first}`;

/** The values that no owner may hold. */
export class Exclusions {
  readonly #byKey = new Map<string, Exclusion>();
  readonly #byBlock = new Map<string, Exclusion>();
  readonly #prefixes = new Set<number>();

  constructor(
    readonly all: readonly Exclusion[],
    types: TypeCatalog,
  ) {
    for (const exclusion of all) {
      const type = types.find(exclusion.type);
      for (const key of (type && trySummary(type, exclusion.summary)?.keys) ?? []) {
        this.#byKey.set(`${exclusion.type}\n${key}`, exclusion);
      }
      if (type !== Cidr) continue;
      const block = toBlock(exclusion.summary);
      this.#byBlock.set(blockKey(block), exclusion);
      this.#prefixes.add(block.prefix);
    }
  }

  /** The entry that excludes the value: either the value itself, or a block that contains it. */
  find(type: IndicatorType, value: IndicatorValue): Exclusion | undefined {
    if (this.all.length === 0) return undefined;
    for (const key of value.keys) {
      const exclusion = this.#byKey.get(`${type.name}\n${key}`);
      if (exclusion) return exclusion;
    }
    if (this.#prefixes.size === 0 || (type !== Address && type !== Cidr)) return undefined;
    const block = toBlock(value.summary);
    for (const prefix of this.#prefixes) {
      const exclusion = prefix <= block.prefix && this.#byBlock.get(blockKey(widen(block, prefix)));
      if (exclusion) return exclusion;
    }
    return undefined;
  }
}
