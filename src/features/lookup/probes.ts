// What a pasted text may be, and the keys under which an owner may hold something that matches it.

import { Address, Cidr, EmailAddress, Host, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { type IndicatorValue, keyOf, trySummary } from "../../values/indicators/indicator-value.ts";
import { type Block, formatBlock, isAddress, parentOf, toBlock, widen } from "../../values/indicators/network.ts";
import { hostOfUrl, otherSpellingOf } from "../../values/indicators/normalise.ts";
import { hasShape, type Recognised, recognise } from "../../values/indicators/recognise.ts";

export type Via = "exact" | "host" | "cidr" | "parentDomain";

export interface Probe {
  /** The position of the question that it is for. */
  question: number;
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

/**
 * The probes of all the questions, in their order, and for each question the closest match first. A lookup may have
 * tens of thousands, so they go straight into one list.
 */
export function probesFor(questions: readonly Question[], { types, blocks, hostLengths }: Holdings): Probe[] {
  const probes: Probe[] = [];
  const allTypes = [...types];
  // Shape says nothing of a mutex or a custom type, so any text may be one.
  const shapeless = allTypes.filter((type) => !hasShape(type));
  // "192.0.2.1/32" is recognised as an address, and may be stored as a block.
  const shapelessAndBlocks = allTypes.filter((type) => !hasShape(type) || type === Cidr);
  let question = 0;
  const add = (type: IndicatorType, key: string, via: Via) => probes.push({ question, type, key, via });

  function addValue(type: IndicatorType, value: IndicatorValue | undefined): void {
    if (!value) return;
    for (const key of value.keys) add(type, key, "exact");
    const otherSpelling = type === Url && otherSpellingOf(value.summary);
    if (otherSpelling) add(type, keyOf(otherSpelling, type.caseMatters), "exact");
  }

  /** The text as each type that it could be. */
  function addReadings({ text, recognised }: Question): void {
    if (recognised && types.has(recognised.type)) addValue(recognised.type, recognised.value);
    const possible = !recognised ? allTypes : text.includes("/") ? shapelessAndBlocks : shapeless;
    for (const type of possible) if (type !== recognised?.type) addValue(type, trySummary(type, text));
    // A URL that was pasted without its scheme is recognised as http.
    if (recognised?.type === Url && types.has(Url) && !/:\]?\/\//.test(text))
      addValue(Url, trySummary(Url, recognised.value.summary.replace("http:", "https:")));
  }

  /** A top-level domain is never a Host. */
  function addParents(name: string): void {
    for (let parent = parentOf(name); parent?.includes("."); parent = parentOf(parent)) {
      if (hostLengths?.has(parent.length) ?? true) add(Host, keyOf(parent), "parentDomain");
    }
  }

  function addBlocksAround(block: Block): void {
    for (const prefix of blocks.prefixes[block.bits]) {
      const key = prefix <= block.prefix && formatBlock(widen(block, prefix));
      if (key && blocks.mayHold(key)) add(Cidr, key, "cidr");
    }
  }

  for (const one of questions) {
    const { recognised, host, block } = one;
    addReadings(one);
    const hostType = block ? Address : Host;
    if (host && types.has(hostType)) add(hostType, keyOf(host), "host");
    const name = recognised?.type === Host ? recognised.value.summary : host;
    if (name && !block && types.has(Host)) addParents(name);
    if (block && types.has(Cidr)) addBlocksAround(block);
    question++;
  }
  return probes;
}
