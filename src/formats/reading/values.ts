// Fields that hold several values: lists, address ranges, and the hashes of one file.
import { Address, File, Host, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import { type Block, formatBlock, toBlock, widen } from "../../values/indicators/network.ts";
import {
  hasShape,
  isDefanged,
  type Recognised,
  recognise,
  recogniseUnannounced,
} from "../../values/indicators/recognise.ts";

/** Hashes are of one file if no algorithm gives two different ones. Otherwise nothing says which belong together. */
export function mergeHashes(values: Recognised[]): Recognised[] {
  const files = values.length > 1 ? values.filter(({ type }) => type === File) : [];
  if (files.length < 2) return values;
  const byAlgorithm = File.slots.map((_, at) => [...new Set(files.flatMap(({ value }) => value.parts[at] || []))]);
  if (byAlgorithm.some((hashes) => hashes.length > 1)) return values;
  const parts = byAlgorithm.map(([hash = ""]) => hash);
  return [{ type: File, value: valueFrom(File, parts) }, ...values.filter(({ type }) => type !== File)];
}

/** The fewest blocks that cover exactly the addresses from one to another. */
export function rangeOf(from: string, to: string): Recognised[] {
  const [start, end] = [from, to].map((text) => {
    const found = recognise(text);
    return found?.type === Address ? toBlock(found.value.summary) : undefined;
  });
  if (!start || !end || start.bits !== end.bits) return [];
  return blocksBetween(start.bits, start.first, end.first);
}

/** The same, for addresses that are given as numbers. */
export function blocksBetween(bits: Block["bits"], from: bigint, to: bigint): Recognised[] {
  const blocks: Recognised[] = [];
  for (let first = from; first <= to; ) {
    let block: Block = { bits, prefix: bits, first, last: first };
    while (block.prefix > 0) {
      const wider = widen(block, block.prefix - 1);
      if (wider.first !== first || wider.last > to) break;
      block = wider;
    }
    const found = recognise(formatBlock(block));
    if (found) blocks.push(found);
    first = block.last + 1n;
  }
  return blocks;
}

/** The blocks of a text such as "192.0.2.1 - 192.0.2.9". Undefined if the text does not have that form. */
export function rangeIn(text: string): Recognised[] | undefined {
  const [, from, to] = /^([\da-f.:[\]]{3,60}) ?[-–] ?([\da-f.:[\]]{3,60})$/i.exec(text) ?? [];
  return from && to ? rangeOf(from, to) : undefined;
}

/** Joins "example [.] com", so that it stays one word. */
export const closeUpMarks = (text: string) => text.replace(/ ?(\[ ?(?:\.|dot|@|at) ?\]|\((?:\.|dot)\)) ?/gi, "$1");

/** A comma inside a URL is part of it, unless another URL follows. */
function wordsOf(text: string): string[] {
  return closeUpMarks(text)
    .replace(/^(ASN?) (?=\d)/, "$1")
    .split(/\s+|[,;|](?=\w{3,6}\[?:\]?\/\/)/)
    .flatMap((word) =>
      /^\W?\w+\[?:\]?\/\//.test(word) ? word.replace(/[,;]$/, "") : word.split(/[,;|]|(?<=^[\da-f]{32,64}):$/i),
    )
    .filter((word) => /[\p{L}\d]/u.test(word));
}

/** SHA-384 and SHA-512 often stand beside the hashes that a File holds. */
const isLongHash = (word: string) => /^([\da-f]{96}|[\da-f]{128})$/i.test(word);
const looksLikeValue = (word: string) => /^(\d+\.){3}\d+\S*$|^\w{30,}$/.test(word) && !isLongHash(word);

/** New top-level domains keep coming, but none is one letter or has a digit: `main.c` and `Trojan.Agent-12` are not hosts. */
function recogniseListed(text: string, expected?: IndicatorType): Recognised | undefined {
  const found = recognise(text, expected);
  const hasOddEnd = found?.type === Host && !/\.([a-z]{2,}|xn--[\w-]+|i2p)$/.test(found.value.summary);
  return hasOddEnd ? undefined : found;
}

export interface FieldValues {
  values: Recognised[];
  /** What was meant as a value, but is not a valid one. */
  unread: string[];
  /** The words beside the values. */
  remark?: string;
  /** The text does not start with its values, but has them further in. */
  isEmbedded?: boolean;
}

function severalValues(text: string, expected?: IndicatorType): FieldValues {
  const [first = "", ...others] = wordsOf(text);
  const leading = recogniseListed(first, expected);
  const values = leading ? [leading] : [];
  const unread = !leading && looksLikeValue(first) ? [first] : [];
  const missed = others.filter((word) => !recognise(word, expected));
  // Among words, a host is part of a remark. After a hash, it is the name of the file.
  const isPlainList = leading !== undefined && missed.every((word) => looksLikeValue(word) || /^\d+$/.test(word));
  for (const word of others) {
    const found =
      recogniseUnannounced(word) ?? (isPlainList && leading.type !== File && recogniseListed(word, expected));
    if (!found) {
      if (looksLikeValue(word)) unread.push(word);
    } else if (
      isDefanged(word) ||
      found.type === File ||
      found.type === (leading?.type ?? expected) ||
      (isPlainList && (leading.type !== File || found.type !== Host))
    ) {
      values.push(found);
    }
  }
  if (values.length === 0) return { values, unread: [text] };
  if (values.length + unread.length > others.length) return { values, unread };
  const remark =
    leading && values.length === 1 && text.startsWith(first)
      ? text.slice(first.length).replace(/^[\s,;|:–-]+/, "")
      : text;
  return { values, unread, remark, isEmbedded: !leading };
}

/** One value, several between separators, a range, or a value with a remark. */
export function valuesIn(text: string, expected?: IndicatorType): FieldValues {
  const whole = recogniseListed(text, expected);
  const mayBeSeveral = whole?.type === Url && /\s|[,;|]\w{3,6}\[?:\]?\/\//.test(text);
  if (whole && !mayBeSeveral) return { values: [whole], unread: [] };
  if (expected && !hasShape(expected)) return { values: [], unread: [text] };
  const range = rangeIn(text);
  if (range) return { values: range, unread: range.length > 0 ? [] : [text] };
  const several = severalValues(text, expected);
  const endsInSpacedFileName =
    whole && several.values.length === 1 && /^\S[^\s/]*\/\S*[^\s/]( [^\s/]+){1,6}\.\w{2,4}$/.test(text);
  return endsInSpacedFileName ? { values: [whole], unread: [] } : several;
}
