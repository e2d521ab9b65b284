// How the entries of one warning list match a value.
import { RE2Set } from "re2js";
import type { IndicatorType } from "../indicators/indicator-types.ts";
import { type Block, formatBlock, parentOf, toBlock } from "../indicators/network.ts";
import { BlockSet } from "./block-set.ts";
import type { CheckedValue } from "./checked-value.ts";
import { PackedSet } from "./packed-set.ts";

/**
 * What an entry matches: an overlapping block, a domain and the names below it, one site, one value, a substring, or a pattern.
 */
export type EntryKind = "block" | "domain" | "site" | "exact" | "substring" | "regex";

export interface Matcher {
  /** The entry that matches the value, if there is one. */
  find(checked: CheckedValue): string | undefined;
  /** All the list's addresses and blocks that overlap the value, in rising order. */
  overlaps(checked: CheckedValue): Block[];
}

interface KindMatcher extends Pick<Matcher, "find">, Partial<Pick<Matcher, "overlaps">> {
  /** Canonical entries, each with a line feed after it. */
  add(chunk: string): void;
  seal?(): void;
}

export const linesOf = (chunk: string) => chunk.split("\n").slice(0, -1);

function blocks(): KindMatcher {
  const set = new BlockSet();
  return {
    add(chunk) {
      for (const line of linesOf(chunk)) set.add(toBlock(line));
    },
    seal: () => set.seal(),
    find({ block }) {
      const member = block && set.overlapping(block);
      return member && formatBlock(member);
    },
    overlaps: ({ block }) => (block ? set.allOverlapping(block) : []),
  };
}

function domains(count: number): KindMatcher {
  const set = new PackedSet(count);
  return {
    add: (chunk) => set.add(chunk),
    find({ host }) {
      let name = host;
      while (name && !set.has(name)) name = parentOf(name);
      return name;
    },
  };
}

/** Anyone can put a name or a page under a popular host, so only the site's own name and front page are known good. */
function sites(count: number): KindMatcher {
  const set = new PackedSet(count);
  return {
    add: (chunk) => set.add(chunk),
    find: ({ host, isWholeHost }) =>
      host && isWholeHost ? [host, host.replace(/^www\./, "")].find((name) => set.has(name)) : undefined,
  };
}

function exactValues(count: number): KindMatcher {
  const set = new PackedSet(count);
  return {
    add: (chunk) => set.add(chunk),
    find: ({ folded, host, isWholeHost }) =>
      host && isWholeHost && set.has(host) ? host : folded.find((text) => set.has(text)),
  };
}

/** Entries are indexed by their first few characters, so that a value need not be compared with all of them. */
function substrings(): KindMatcher {
  const byStart = new Map<string, string[]>();
  const lengths = new Set<number>();
  function findIn(text: string) {
    for (let at = 0; at < text.length; at++) {
      for (const length of lengths) {
        const found = byStart.get(text.slice(at, at + length))?.find((entry) => text.startsWith(entry, at));
        if (found) return found;
      }
    }
    return undefined;
  }
  return {
    add(chunk) {
      for (const line of linesOf(chunk)) {
        const start = line.slice(0, 6);
        lengths.add(start.length);
        if (!byStart.get(start)?.push(line)) byStart.set(start, [line]);
      }
    },
    find: ({ folded }) => folded.map(findIn).find(Boolean),
  };
}

/** One automaton for all the patterns, which never backtracks. */
function patterns(): KindMatcher {
  const [set, sources] = [new RE2Set(), [] as string[]];
  return {
    add(chunk) {
      for (const line of linesOf(chunk)) sources[set.add(line)] = line;
    },
    seal: () => set.compile(),
    find({ texts, folded, host }) {
      // Hashes are stored in upper case, but patterns for them are mostly written in lower case.
      for (const text of new Set([...texts, ...folded, ...(host ? [host] : [])])) {
        const [index] = set.match(text);
        if (index !== undefined) return sources[index];
      }
      return undefined;
    },
  };
}

const matcherFor: Record<EntryKind, (count: number) => KindMatcher> = {
  block: blocks,
  domain: domains,
  site: sites,
  exact: exactValues,
  substring: substrings,
  regex: patterns,
};

export interface EntryChunk {
  kind: EntryKind;
  entries: string;
}

/** Takes a list's chunks one at a time, so that loading a large one need not stall the server. */
export class MatcherBuilder {
  readonly #byKind = new Map<EntryKind, KindMatcher>();

  /** `counts` is how many entries of each kind will come. */
  constructor(counts: Partial<Record<EntryKind, number>>) {
    for (const [kind, count] of Object.entries(counts) as [EntryKind, number][]) {
      this.#byKind.set(kind, matcherFor[kind](count));
    }
  }

  add({ kind, entries }: EntryChunk): void {
    this.#byKind.get(kind)?.add(entries);
  }

  /** The matcher ignores values of the types for which `appliesTo` is false. */
  build(appliesTo: (type: IndicatorType) => boolean = () => true): Matcher {
    const parts = [...this.#byKind.values()];
    for (const part of parts) part.seal?.();
    return {
      find(checked) {
        if (!appliesTo(checked.type)) return undefined;
        for (const part of parts) {
          const entry = part.find(checked);
          if (entry) return entry;
        }
        return undefined;
      },
      overlaps: (checked) => (appliesTo(checked.type) ? parts.flatMap((part) => part.overlaps?.(checked) ?? []) : []),
    };
  }
}
