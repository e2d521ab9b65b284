// What a pasted text may be, and the keys under which an owner may hold something that matches it.

import { Address, Cidr, EmailAddress, Host, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { keyOf, trySummary } from "../../values/indicators/indicator-value.ts";
import { type Block, formatBlock, isAddress, parentsOf, toBlock, widen } from "../../values/indicators/network.ts";
import { hostOfUrl, otherSpellingOf } from "../../values/indicators/normalise.ts";
import { hasShape, type Recognised, recognise } from "../../values/indicators/recognise.ts";

export type Via = "exact" | "host" | "cidr" | "parentDomain";

export interface Probe {
  type: IndicatorType;
  key: string;
  via: Via;
}

/** A pasted value, read once for all owners. */
export interface Question {
  text: string;
  recognised?: Recognised;
  /** The name or address in a URL or mail address. */
  host?: string;
  /** Its address or block, or that of its host. */
  block?: Block;
}

export function toQuestion(text: string): Question {
  const recognised = recognise(text);
  if (!recognised) return { text };
  const { type, value } = recognised;
  if (type === Address || type === Cidr) return { text, recognised, block: toBlock(value.summary) };
  if (type === EmailAddress) return { text, recognised, host: value.summary.split("@")[1] };
  const host = type === Url ? hostOfUrl(value.summary) : undefined;
  return { text, recognised, host, block: host && isAddress(host) ? toBlock(host) : undefined };
}

/** What is known of an owner's blocks, which spares most of the 33 or 129 probes for an address. */
export interface BlockHints {
  prefixes: Record<Block["bits"], readonly number[]>;
  mayHold(key: string): boolean;
}

const upTo = (longest: number) => Array.from({ length: longest + 1 }, (_, index) => longest - index);

export const NO_HINTS: BlockHints = { prefixes: { 32: upTo(32), 128: upTo(128) }, mayHold: () => true };

export interface Holdings {
  types: ReadonlySet<IndicatorType>;
  blocks: BlockHints;
  /** If it is known how long its hosts are, no parent of another length is looked for. */
  hostLengths?: ReadonlySet<number>;
}

/** The text as each of `types` that it could be. Shape says nothing of a mutex or a custom type, so those are all tried. */
function readingsOf({ text, recognised }: Question, types: ReadonlySet<IndicatorType>): Recognised[] {
  const readings = recognised && types.has(recognised.type) ? [recognised] : [];
  for (const type of types) {
    if (type === recognised?.type) continue;
    // "192.0.2.1/32" is recognised as an address, and may be stored as a block.
    const isPossible = !hasShape(type) || !recognised || (type === Cidr && text.includes("/"));
    const value = isPossible ? trySummary(type, text) : undefined;
    if (value) readings.push({ type, value });
  }
  // A URL that was pasted without its scheme is recognised as http.
  if (recognised?.type === Url && types.has(Url) && !/:\]?\/\//.test(text)) {
    const value = trySummary(Url, recognised.value.summary.replace("http:", "https:"));
    if (value) readings.push({ type: Url, value });
  }
  return readings;
}

/** The closest match comes first. */
export function probesFor(question: Question, { types, blocks, hostLengths }: Holdings): Probe[] {
  const { recognised, host, block } = question;
  const probes: Probe[] = [];
  for (const { type, value } of readingsOf(question, types)) {
    for (const key of value.keys) probes.push({ type, key, via: "exact" });
    const otherSpelling = type === Url && otherSpellingOf(value.summary);
    if (otherSpelling) probes.push({ type, key: keyOf(otherSpelling, type.caseMatters), via: "exact" });
  }
  const hostType = block ? Address : Host;
  if (host && types.has(hostType)) probes.push({ type: hostType, key: keyOf(host), via: "host" });

  const name = recognised?.type === Host ? recognised.value.summary : host;
  if (name && !block && types.has(Host)) {
    for (const parent of parentsOf(name).slice(0, -1)) {
      if (hostLengths?.has(parent.length) ?? true) probes.push({ type: Host, key: keyOf(parent), via: "parentDomain" });
    }
  }
  if (block && types.has(Cidr)) {
    for (const prefix of blocks.prefixes[block.bits]) {
      const key = prefix <= block.prefix && formatBlock(widen(block, prefix));
      if (key && blocks.mayHold(key)) probes.push({ type: Cidr, key, via: "cidr" });
    }
  }
  return probes;
}
