import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import { invalid, messageOf, Refusal } from "../../values/errors.ts";

/** The parts of a small multipart/form-data body, by name. */
export async function readParts(
  contentType: string | undefined,
  bytes: AsyncIterable<Buffer>,
): Promise<Map<string, Buffer>> {
  const parts = new Map<string, Buffer[]>();
  try {
    const parser = new Busboy({
      headers: { "content-type": contentType ?? "" },
      isPartAFile: () => true,
      limits: { parts: 10 },
    });
    parser.on("file", (name, stream) => {
      const chunks: Buffer[] = [];
      parts.set(name, chunks);
      stream.on("data", (chunk) => chunks.push(chunk)).on("error", (error) => parser.destroy(error));
    });
    await pipeline(Readable.from(bytes), parser);
  } catch (error) {
    throw error instanceof Refusal ? error : invalid(`The body must be multipart/form-data: ${messageOf(error)}`);
  }
  return new Map([...parts].map(([name, chunks]) => [name, Buffer.concat(chunks)]));
}
