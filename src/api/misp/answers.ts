// An answer that is written a piece at a time. A short one is sent whole, and a long one as a stream.
import { Readable } from "node:stream";
import { COSTS } from "../../core/admission/index.ts";
import { Answer } from "../../core/routes/index.ts";
import type { MispCall } from "./route.ts";

/** In characters. An answer up to this length is sent whole, so that its headers can describe it. */
const SHORT_ANSWER = 512 * 1024;
/** Small pieces are joined, since each costs a write to the socket. */
const PIECE = 32 * 1024;

async function* continued(start: string, rest: AsyncIterator<string>): AsyncGenerator<string> {
  try {
    let text = start;
    for (let next = await rest.next(); !next.done; next = await rest.next()) {
      text += next.value;
      if (text.length < PIECE) continue;
      yield text;
      text = "";
    }
    if (text) yield text;
  } finally {
    await rest.return?.();
  }
}

/**
 * The start is written before anything is sent, so that a refusal has its status. `headersOf` is then told whether
 * that was all.
 */
export async function textAnswer(
  { ticket }: MispCall,
  pieces: AsyncIterable<string>,
  headersOf: (isWhole: boolean) => Record<string, string | number> = () => ({}),
): Promise<Answer<object>> {
  const rest = pieces[Symbol.asyncIterator]();
  let start = "";
  while (start.length < SHORT_ANSWER) {
    const next = await rest.next();
    if (next.done) return new Answer(200, Buffer.from(start), headersOf(true));
    start += next.value;
  }
  await ticket.reserve(COSTS.stream);
  return new Answer(200, Readable.from(continued(start, rest), { objectMode: false }), headersOf(false));
}

/** The records as a JSON array, between the two texts. */
export async function* jsonArray(chunks: AsyncIterable<readonly object[]>, before = "", after = "") {
  let lead = `${before}[`;
  for await (const records of chunks) {
    if (records.length === 0) continue;
    yield lead + JSON.stringify(records).slice(1, -1);
    lead = ",";
  }
  yield `${lead === "," ? "" : lead}]${after}`;
}

export async function* mapChunks<T, U>(chunks: AsyncIterable<T>, change: (chunk: T) => U | Promise<U>) {
  for await (const chunk of chunks) yield await change(chunk);
}

export async function collect<T>(chunks: AsyncIterable<readonly T[]> | Iterable<readonly T[]> = []): Promise<T[]> {
  const all: T[] = [];
  for await (const chunk of chunks) for (const one of chunk) all.push(one);
  return all;
}
