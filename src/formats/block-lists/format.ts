import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { Millis } from "../../values/time.ts";

/** One indicator of a list. Its value is canonical, so it holds no control character. */
export interface ListEntry {
  id: number;
  type: IndicatorType;
  summary: string;
  parts: string[];
  /** For a block that has parts cut out of it, the blocks that remain. Only these may be blocked. */
  pieces?: string[];
  rating: number | null;
  confidence: number | null;
  dateAdded: Millis;
  lastModified: Millis;
}

export interface ListHeading {
  /** Rises with every change to the list, and may exceed 32 bits. */
  serial: number;
}

/**
 * What a consumer blocks when it is given one entry.
 * - `exact`: only that value.
 * - `block`: every address in the block.
 * - `domain`: the name, and all names below it.
 * - `urlPrefix`: every URL whose `urlKey` starts with the entry's. A front page thus stands for its whole host.
 */
export type Matching = "exact" | "block" | "domain" | "urlPrefix";

export interface NestedName {
  name: string;
  /** The nearest domain above it that is on the list. */
  listedParent: string;
}

/** A name that must still resolve, although a domain above it is on the list. */
export interface PassedName extends NestedName {
  /** Whether the names below it must resolve too. */
  subdomains: boolean;
}

export interface PassThrough {
  /** False if the consumer can pass a name only together with those below it. Any that are listed stay blocked. */
  canPassNameAlone: boolean;
  /** The longest name that it can pass, if there is a limit. */
  longestName?: number;
  /** Set if an entry can hide its own parent from a listed domain further up. `write` must then be given those parents. */
  needsHiddenParents?: boolean;
  /** Whole lines for all of a list's passed names, to follow its entries. None of the names may also be an entry. */
  write(names: readonly PassedName[], hiddenParents: readonly NestedName[]): string;
}

export interface BlockListFormat {
  /** The name that the console shows. */
  title: string;
  mediaType: string;
  /** The types that it can express, and how its consumer matches each of them. */
  types: ReadonlyMap<IndicatorType, Matching>;
  /** Set if it also expresses all other types, custom ones included. */
  otherTypes?: "exact";
  /**
   * The text by which the consumer compares URLs, if that is not the whole URL. It cannot tell two URLs with the same
   * key apart. Undefined for a URL that the consumer never sees.
   */
  urlKey?(url: string): string | undefined;
  /** How a format that matches by `domain` spares a name. Without this, the domain above the name must be left out. */
  passThrough?: PassThrough;
  /** Why a value of one of those types cannot be written safely. The text follows the words "The format". */
  obstacle?(entry: ListEntry): string | undefined;
  /** `write` reads an entry's `pieces` itself. Otherwise it is called for each piece, as if that were the entry. */
  joinsPieces?: boolean;
  header?(heading: ListHeading): string;
  /** Whole lines, each with its line feed. A format that is a folder, and not one text, has none. */
  write?(entry: ListEntry): string;
}

export type TextFormat = BlockListFormat & Required<Pick<BlockListFormat, "write">>;

/** The `types` of a format. */
export const matchedAs = (types: Partial<Record<Matching, IndicatorType[]>>): BlockListFormat["types"] =>
  new Map(Object.entries(types).flatMap(([matching, some]) => some.map((type) => [type, matching as Matching])));

/** The URL as a browser would request it, or undefined if it is not that of a web page. */
export const webUrl = (url: string) => (/^https?:/.test(url) && URL.canParse(url) ? new URL(url) : undefined);

export const PLAIN_TEXT = "text/plain; charset=utf-8";

/** Some readers end a line at Unicode's line and paragraph separators. */
export const lineSeparatorIn = ({ summary }: ListEntry) =>
  /[\u2028\u2029]/.test(summary) ? "cannot hold a value with a line separator in it" : undefined;
