import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { Millis } from "../../values/time.ts";

/** One indicator of a list. Its value is canonical, so it holds no control character. */
export interface ListEntry {
  id: number;
  type: IndicatorType;
  summary: string;
  parts: string[];
  rating: number | null;
  confidence: number | null;
  dateAdded: Millis;
  lastModified: Millis;
}

export interface ListHeading {
  /** Rises with every change to the list, and may exceed 32 bits. */
  serial: number;
}

export interface BlockListFormat {
  /** The name that the console shows. */
  title: string;
  mediaType: string;
  /** The types that it can express. If this is left out, it takes all types. */
  types?: readonly IndicatorType[];
  /** Why a value of one of those types cannot be written safely. The text follows the words "The format". */
  obstacle?(entry: ListEntry): string | undefined;
  header?(heading: ListHeading): string;
  /** Whole lines, each with its line feed. */
  write(entry: ListEntry): string;
}

export const PLAIN_TEXT = "text/plain; charset=utf-8";

/** Some readers end a line at Unicode's line and paragraph separators. */
export const lineSeparatorIn = ({ summary }: ListEntry) =>
  /[\u2028\u2029]/.test(summary) ? "cannot hold a value with a line separator in it" : undefined;
