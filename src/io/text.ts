// Bytes to text and lines, whatever the encoding and the line ends.
import { isAscii } from "node:buffer";
import { setImmediate as nextTurn } from "node:timers/promises";
import { detect } from "chardet";
import { invalid, Refusal } from "../values/errors.ts";
import { option } from "../values/options.ts";
import { quote } from "../values/text.ts";
import { type ByteSource, paced } from "./bytes.ts";

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

export function decoderFor(encoding: string) {
  try {
    return new TextDecoder(encoding);
  } catch {
    throw invalid(
      `Text in the encoding ${quote(encoding)} cannot be read. Set ${option("encoding")} to a name such as utf-8, utf-16le or windows-1251.`,
    );
  }
}

const SAMPLE_BYTES = 8 * 1024;
/** Bytes outside ASCII, with the words around them. A byte-order mark is such bytes too. */
const TELLING_BYTES = /[\t -~]{0,40}(?:[\x80-\xff]+[\t -~]{0,40})+/g;

/** ASCII says nothing about an encoding, and a long file's first accent may come late, so the sample is of the rest. */
export async function detectEncoding(bytes: AsyncIterable<Buffer>): Promise<string> {
  let sample = "";
  for await (const slice of paced(bytes, 64 * 1024)) {
    if (!isAscii(slice)) sample += slice.toString("latin1").match(TELLING_BYTES)?.join("");
    if (sample.length >= SAMPLE_BYTES) break;
  }
  // chardet is sure of UTF-8 only from the fourth accent on, and many files have just one.
  return String(detect(Buffer.from(sample.repeat(4).slice(0, SAMPLE_BYTES), "latin1")));
}

/**
 * The text in paced slices. Every line ends in LF, and byte-order marks are gone, even where files were joined.
 * Bytes that the encoding does not have become U+FFFD.
 */
export async function* readText(source: ByteSource, encoding?: string): AsyncGenerator<string> {
  const decoder = decoderFor(encoding ?? (await detectEncoding(source.read())));
  const tidy = (text: string) => text.replace(/\r\r\n|\r\n?/g, "\n").replaceAll("\uFEFF", "");
  let heldReturns = "";
  for await (const slice of paced(source.read())) {
    const text = heldReturns + decoder.decode(slice, { stream: true });
    heldReturns = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    yield tidy(text.slice(0, text.length - heldReturns.length));
  }
  yield tidy(heldReturns + decoder.decode());
}

/** The text of a protocol that is always UTF-8, in paced slices. */
export async function* decodeUtf8(bytes: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const slice of paced(bytes)) yield decoder.decode(slice, { stream: true });
  yield decoder.decode();
}

const MAX_LINE_LENGTH = 1_000_000;
/** Short lines make much work of one slice. */
const LINES_AT_ONCE = 500;

export async function* splitLines(texts: AsyncIterable<string>): AsyncGenerator<Line[]> {
  let [rest, number] = ["", 0];
  for await (const slice of texts) {
    const parts = slice.split("\n");
    parts[0] = rest + parts[0];
    if (parts[0].length > MAX_LINE_LENGTH) {
      throw new Refusal("tooLarge", `Line ${number + 1} is longer than the limit of ${MAX_LINE_LENGTH} characters.`);
    }
    rest = parts.pop() ?? "";
    for (let at = 0; at < parts.length; at += LINES_AT_ONCE) {
      yield parts.slice(at, at + LINES_AT_ONCE).map((text) => ({ number: ++number, text }));
      await nextTurn();
    }
  }
  if (rest) yield [{ number: number + 1, text: rest }];
}

/** The start of a text: at least `length` characters, if it has them. */
export async function readHead(texts: AsyncIterable<string>, length: number): Promise<string> {
  let head = "";
  for await (const text of texts) {
    head += text;
    if (head.length >= length) break;
  }
  return head;
}

/** Text that both database engines can store. */
export const storable = (text: string) => text.replaceAll("\0", "").toWellFormed();

/** Storable text on one line, cut to at most `length` characters. */
export function oneLine(text: string, length: number): string {
  const line = text
    .slice(0, 4 * length)
    // The two joiners stay: Persian words and many emoji are spelt with them.
    .replace(/[\s\p{Cc}\u200b\u200e\u200f\u2060]+/gu, " ")
    .trim();
  return (line.length > length ? `${line.slice(0, length - 1)}…` : line).toWellFormed();
}
