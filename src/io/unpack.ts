// Gzip and zip, as sources that inflate anew on each read and so hold nothing in memory.
import type { Entry, ZipFile } from "yauzl";
import { invalid, messageOf, Refusal } from "../values/errors.ts";
import { type ByteSource, bufferSource, collect, gunzip, isGzip, limited, overLimit } from "./bytes.ts";
import { entryName, openZip } from "./zip.ts";

const UNPACKED = "The unpacked file";
export const MAX_ARCHIVE_FILES = 50_000;
export const tooManyFiles = () =>
  new Refusal("tooLarge", `The archive has more than the limit of ${MAX_ARCHIVE_FILES} files. Import it in parts.`);
/** A zip file is read from its end, which a stream can only reach from its start. */
const MAX_PACKED_ZIP = 64 * 1024 * 1024;

/** Content that can only be read from its start, as a source that can be read from anywhere. */
export function rewinding(size: number, open: () => AsyncIterable<Buffer>): ByteSource {
  return {
    size,
    async *read(start = 0, end = size) {
      let at = 0;
      for await (const part of open()) {
        if (at + part.length > start) yield part.subarray(Math.max(0, start - at), end - at);
        at += part.length;
        if (at >= end) return;
      }
    },
  };
}

async function gunzipped(source: ByteSource, maxBytes: number): Promise<ByteSource> {
  let size = 0;
  for await (const part of limited(gunzip(source.read()), maxBytes, UNPACKED)) size += part.length;
  return rewinding(size, () => gunzip(source.read()));
}

const brokenZip = (error: unknown) =>
  error instanceof Refusal ? error : invalid(`The file is not a whole, valid zip archive: ${messageOf(error)}.`);

async function* inflate(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  if (entry.isEncrypted()) throw invalid("The zip archive has a password. Unpack it, and import the file inside.");
  try {
    yield* await zip.openReadStreamPromise(entry);
  } catch (error) {
    throw brokenZip(error);
  }
}

/** The files of a zip archive, by their paths. */
export async function zipEntries(source: ByteSource, maxBytes: number): Promise<Map<string, ByteSource>> {
  const zip = await openZip(source);
  if (zip.entryCount > MAX_ARCHIVE_FILES) throw tooManyFiles();
  const entries = new Map<string, ByteSource>();
  let total = 0;
  try {
    for await (const entry of zip.eachEntry()) {
      // yauzl holds each entry to the size that it states.
      total += entry.uncompressedSize;
      if (total > maxBytes) throw overLimit(UNPACKED, maxBytes);
      const content = rewinding(entry.uncompressedSize, () => inflate(zip, entry));
      const name = entryName(entry);
      // A zip may hold a name twice, and neither file may get lost.
      const path = entries.has(name) ? `${name} (${entries.size + 1})` : name;
      if (!/\/$|^__MACOSX\/|\.DS_Store$/.test(name)) entries.set(path, content);
    }
  } catch (error) {
    throw brokenZip(error);
  }
  return entries;
}

export const magicOf = (source: ByteSource) => collect(source.read(0, Math.min(source.size, 8)));
export const isZip = (magic: Buffer) => magic.toString("latin1", 0, 4) === "PK\x03\x04";

export async function isPacked(source: ByteSource): Promise<boolean> {
  const magic = await magicOf(source);
  return isGzip(magic) || isZip(magic);
}

/** Opens gzip, and a zip archive of one file. An archive of several, such as a workbook, comes back as it is. */
export async function unpack(packed: ByteSource, maxBytes: number): Promise<ByteSource> {
  let source = packed;
  // A server may compress a .gz once more. The bound stops an archive that holds itself.
  for (let layer = 0; layer < 3; layer++) {
    const magic = await magicOf(source);
    if (isGzip(magic)) {
      source = await gunzipped(source, maxBytes);
    } else if (isZip(magic)) {
      if (layer > 0) source = bufferSource(await collect(limited(source.read(), MAX_PACKED_ZIP, "The inner archive")));
      const [only, another] = (await zipEntries(source, maxBytes)).values();
      if (!only || another) break;
      source = only;
    } else break;
  }
  return source;
}
