// Bytes to text and lines, whatever the encoding and the line ends.
import { isUtf8 } from "node:buffer";
import { setImmediate as nextTurn } from "node:timers/promises";
import { invalid, Refusal } from "../values/errors.ts";
import { quote } from "../values/text.ts";
import { type ByteSource, collect, paced } from "./bytes.ts";

export interface Line {
  /** From 1. */
  number: number;
  text: string;
}

type Decode = (bytes: Buffer, isLast: boolean) => string;

export function decoderFor(encoding: string): Decode {
  try {
    const decoder = new TextDecoder(encoding);
    // Only when streaming does Node 20 tell Windows-1252 from Latin-1.
    return (bytes, isLast) => decoder.decode(bytes, { stream: true }) + (isLast ? decoder.decode() : "");
  } catch {
    throw invalid(`${quote(encoding)} is not a known encoding. Examples are utf-8, utf-16le and windows-1251.`);
  }
}

/** UTF-8, except that a line which is not valid UTF-8 is read as Windows-1252, as spreadsheets write it. */
function lenientUtf8(): Decode {
  const legacy = decoderFor("windows-1252");
  const decode = (bytes: Buffer) => (isUtf8(bytes) ? bytes.toString() : legacy(bytes, false));
  let held: Buffer = Buffer.alloc(0);
  return (next, isLast) => {
    const all = held.length > 0 ? Buffer.concat([held, next]) : next;
    // The last character may go on in the next slice.
    const lastStart = all.findLastIndex((byte, at) => byte < 0x80 || byte >= 0xc0 || at < all.length - 4);
    const end = isLast || (all[lastStart] ?? 0) < 0xc0 ? all.length : lastStart;
    const bytes = all.subarray(0, end);
    held = all.subarray(end);
    if (isUtf8(bytes)) return bytes.toString();
    return bytes.toString("latin1").replace(/[^\r\n]+/g, (line) => decode(Buffer.from(line, "latin1")));
  };
}

function wideEncoding(head: Buffer): string | undefined {
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  // Without a mark, Latin text shows by the zero in every other byte.
  const zeros = (parity: number) => head.filter((byte, at) => at % 2 === parity && byte === 0).length / head.length;
  if (zeros(1) > 0.35 && zeros(0) < 0.05) return "utf-16le";
  return zeros(0) > 0.35 && zeros(1) < 0.05 ? "utf-16be" : undefined;
}

/** The text in paced slices. Every line ends in LF, and byte-order marks are gone, even where files were joined. */
export async function* readText(source: ByteSource, encoding?: string): AsyncGenerator<string> {
  const name = encoding ?? wideEncoding(await collect(source.read(0, Math.min(source.size, 512))));
  const decode = name ? decoderFor(name) : lenientUtf8();
  const tidy = (text: string) => text.replace(/\r\r\n|\r\n?/g, "\n").replaceAll("\uFEFF", "");
  let heldReturns = "";
  for await (const slice of paced(source.read())) {
    const text = heldReturns + decode(slice, false);
    heldReturns = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    yield tidy(text.slice(0, text.length - heldReturns.length));
  }
  yield tidy(heldReturns + decode(Buffer.alloc(0), true));
}

export const MAX_LINE_LENGTH = 1_000_000;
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
