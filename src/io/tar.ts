// Tar archives, which can only be read from their start.
import { ReadableStream } from "node:stream/web";
import { invalid, messageOf, Refusal } from "../values/errors.ts";
import { type ByteSource, collect, type NamedFile } from "./bytes.ts";
import { rewinding } from "./unpack.ts";

const [MAGIC, MAGIC_AT] = ["ustar", 257];

export const isTar = async (source: ByteSource) =>
  source.size >= 512 &&
  /^ustar[\0 ]$/.test((await collect(source.read(MAGIC_AT, MAGIC_AT + MAGIC.length + 1))).toString());

const brokenTar = (error: unknown) =>
  error instanceof Refusal ? error : invalid(`The file is not a whole, valid tar archive: ${messageOf(error)}`);

/** The files of the archive. The body of each can be read only until the next is asked for. */
async function* entriesOf(source: ByteSource) {
  const { createTarDecoder } = await import("modern-tar");
  async function* bytesOf(body: AsyncIterable<Uint8Array>) {
    try {
      for await (const part of body) yield Buffer.from(part.buffer, part.byteOffset, part.length);
    } catch (error) {
      throw brokenTar(error);
    }
  }
  try {
    for await (const { header, body } of ReadableStream.from(source.read()).pipeThrough(
      createTarDecoder({ strict: true }),
    )) {
      if (header.type === "file")
        yield { name: header.name.replace(/^\.\//, ""), size: header.size, bytes: bytesOf(body) };
      if (!body.locked) await body.cancel();
    }
  } catch (error) {
    throw brokenTar(error);
  }
}

/** Each file is to be used before the next is asked for. Its first reading goes on in the archive, and any other starts over. */
export async function* tarFiles(source: ByteSource): AsyncGenerator<NamedFile> {
  async function* again(wanted: number) {
    let index = 0;
    for await (const { bytes } of entriesOf(source)) if (index++ === wanted) return yield* bytes;
  }
  let count = 0;
  for await (const { name, size, bytes } of entriesOf(source)) {
    const [index, unread] = [count++, [bytes]];
    yield { name, source: rewinding(size, () => unread.pop() ?? again(index)) };
  }
}
