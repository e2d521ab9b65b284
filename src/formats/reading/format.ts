import type { ByteSource } from "../../io/bytes.ts";
import type { Line } from "../../io/text.ts";
import type { Findings } from "./findings.ts";
import type { ReadOptions } from "./read-options.ts";

export type { ReadOptions };

/** An unpacked file, which can be read any number of times. */
export interface ImportFile {
  source: ByteSource;
  options: ReadOptions;
  /** Its first few bytes, read as Latin-1. */
  magic: string;
  /** The encoding that its text is read in. An archive has none. */
  encoding?: string;
  /** The start of its text, and the whole lines in that. Empty for an archive. */
  head: string;
  headLines: Line[];
  /** The files inside, if it is an archive of several. */
  archive?: Map<string, ByteSource>;
  text(): AsyncIterable<string>;
  lines(): AsyncIterable<Line[]>;
}

export interface ImportFormat {
  name: string;
  /** It is held in memory whole, so there is a limit to the time that it may take. */
  isDocument?: boolean;
  matches(file: ImportFile): boolean;
  /** Adds to `found`, and yields after each small step so that what it found can be taken. */
  read(file: ImportFile, found: Findings): AsyncIterable<void>;
}

/** Visits every item, in one step for each group of them. */
export async function* stepThrough<T>(groups: AsyncIterable<T[]>, visit: (item: T) => void): AsyncGenerator<void> {
  for await (const group of groups) {
    for (const item of group) visit(item);
    yield;
  }
}
