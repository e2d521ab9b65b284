import type { Millis } from "../time.ts";
import { BlockSet } from "../warnings/block-set.ts";
import { Address, Cidr, EmailAddress, Host, type IndicatorType, Url } from "./indicator-types.ts";
import { type IndicatorValue, trySummary } from "./indicator-value.ts";
import { type Block, parentsOf, toBlock, widen } from "./network.ts";
import { hostOfUrl } from "./normalise.ts";
import type { TypeCatalog } from "./type-catalog.ts";

export interface Exclusion {
  id: number;
  type: string;
  summary: string;
  /** For a Host, 1 also excludes the names below it, and the URLs and mail addresses on all of these. */
  subdomains: 0 | 1;
  created_at: Millis;
}

const blockKey = ({ bits, prefix, first }: Block) => `${bits}/${prefix}/${first}`;

function nameIn(type: IndicatorType, summary: string): string | undefined {
  if (type === EmailAddress) return summary.slice(summary.lastIndexOf("@") + 1);
  return type === Url ? hostOfUrl(summary) : type === Host ? summary : undefined;
}

function addTo(groups: Map<string, Exclusion[]>, key: string, exclusion: Exclusion): void {
  if (!groups.get(key)?.push(exclusion)) groups.set(key, [exclusion]);
}

/** The values that no owner may hold, and that no list may block. */
export class Exclusions {
  readonly #byKey = new Map<string, Exclusion>();
  readonly #byBlock = new Map<string, Exclusion>();
  readonly #prefixes = new Set<number>();
  readonly #blocks = new BlockSet();
  readonly #domains = new Map<string, Exclusion>();
  readonly #namesByParent = new Map<string, Exclusion[]>();
  readonly #urlsByHost = new Map<string, Exclusion[]>();

  constructor(
    readonly all: readonly Exclusion[],
    types: TypeCatalog,
  ) {
    for (const exclusion of all) {
      const [type, { summary }] = [types.find(exclusion.type), exclusion];
      for (const key of (type && trySummary(type, summary)?.keys) ?? []) {
        this.#byKey.set(`${exclusion.type}\n${key}`, exclusion);
      }
      if (type === Address || type === Cidr) {
        const block = toBlock(summary);
        this.#byBlock.set(blockKey(block), exclusion);
        this.#prefixes.add(block.prefix);
        this.#blocks.add(block);
      } else if (type === Host) {
        if (exclusion.subdomains) this.#domains.set(summary, exclusion);
        for (const parent of parentsOf(summary)) addTo(this.#namesByParent, parent, exclusion);
      } else if (type === Url) {
        addTo(this.#urlsByHost, hostOfUrl(summary) ?? "", exclusion);
      }
    }
    this.#blocks.seal();
  }

  /** The entry that excludes the value: the value itself, a block that contains it, or a domain that it lies in. */
  find(type: IndicatorType, value: Pick<IndicatorValue, "summary" | "keys">): Exclusion | undefined {
    if (this.all.length === 0) return undefined;
    for (const key of value.keys) {
      const exclusion = this.#byKey.get(`${type.name}\n${key}`);
      if (exclusion) return exclusion;
    }
    if (type === Address || type === Cidr) {
      return this.#prefixes.size > 0 ? this.#around(toBlock(value.summary)) : undefined;
    }
    const name = this.#domains.size > 0 ? nameIn(type, value.summary) : undefined;
    if (!name) return undefined;
    for (const domain of [name, ...parentsOf(name)]) if (this.#domains.has(domain)) return this.#domains.get(domain);
    return undefined;
  }

  #around(block: Block): Exclusion | undefined {
    for (const prefix of this.#prefixes) {
      const exclusion = prefix <= block.prefix && this.#byBlock.get(blockKey(widen(block, prefix)));
      if (exclusion) return exclusion;
    }
    return undefined;
  }

  /** The excluded addresses and blocks that overlap a block. */
  overlapping(block: Block): Block[] {
    return this.#blocks.allOverlapping(block);
  }

  /** The excluded hosts below a domain. */
  namesBelow(domain: string): readonly Exclusion[] {
    return this.#namesByParent.get(domain) ?? [];
  }

  /** The excluded URLs that point at the same host as this one. */
  urlsBeside(url: string): readonly Exclusion[] {
    return (this.#urlsByHost.size > 0 && this.#urlsByHost.get(hostOfUrl(url) ?? "")) || [];
  }
}
