import { Readable } from "node:stream";
import { setImmediate as nextTurn } from "node:timers/promises";
import yauzl from "yauzl";
import { invalid, messageOf, Refusal } from "../values/errors.ts";
import { quote } from "../values/text.ts";
import { type ByteSource, collect } from "./bytes.ts";

const BLOCK = 64 * 1024;

/** yauzl asks for each header by itself, so small reads are served from one block that is read ahead. */
class SourceReader extends yauzl.RandomAccessReader {
  #block: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };

  constructor(private readonly source: ByteSource) {
    super();
  }

  override _readStreamForRange(start: number, end: number): Readable {
    const bytes = end - start > BLOCK ? this.source.read(start, end) : this.#readSmall(start, end);
    return Readable.from(bytes, { objectMode: false });
  }

  async *#readSmall(start: number, end: number): AsyncGenerator<Buffer> {
    let block = this.#block;
    if (start < block.start || end > block.start + block.bytes.length) {
      block = { start, bytes: await collect(this.source.read(start, Math.min(start + BLOCK, this.source.size))) };
      this.#block = block;
    }
    yield block.bytes.subarray(start - block.start, end - block.start);
  }
}

/**
 * Opens stored content as a zip, to be walked once with `eachEntry()`. It holds nothing that needs closing.
 * Names stay bytes (see `entryName`): none is ever used as a path, so none needs to be a safe one.
 */
export async function openZip(source: ByteSource): Promise<yauzl.ZipFile> {
  const options = { lazyEntries: true, autoClose: false, decodeStrings: false };
  try {
    return await yauzl.fromRandomAccessReaderPromise(new SourceReader(source), source.size, options);
  } catch {
    throw invalid("The file is not a zip, is cut short, or is one part of a split zip.");
  }
}

export const entryName = (entry: yauzl.Entry) =>
  yauzl.getFileNameLowLevel(entry.generalPurposeBitFlag, entry.fileNameRaw, entry.extraFields, false);

const MAX_ENTRIES = 10_000;
const LOCAL_HEADER = Buffer.from("PK\x03\x04");
const isEncrypted = (header: { generalPurposeBitFlag: number }) => (header.generalPurposeBitFlag & 1) === 1;

async function checkEntries(source: ByteSource): Promise<void> {
  const zip = await openZip(source);
  if (zip.entryCount > MAX_ENTRIES) throw invalid(`The zip has more than the limit of ${MAX_ENTRIES} entries.`);
  const files: yauzl.Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    const isFolder = entryName(entry).endsWith("/") && entry.uncompressedSize === 0;
    if (!isFolder) files.push(entry);
    await nextTurn();
  }
  if (files.length === 0) throw invalid("The zip holds no file.");
  // A program with a zip appended still runs.
  const head = await collect(source.read(0, LOCAL_HEADER.length));
  if (!head.equals(LOCAL_HEADER)) throw invalid("The file has other content before the zip.");
  for (const file of files) {
    // Some tools unpack by the directory at the end, others by the header before each file.
    if (!isEncrypted(file) || !isEncrypted(await zip.readLocalFileHeaderPromise(file))) {
      throw invalid(`${quote(entryName(file))} in the zip is not encrypted.`);
    }
    await nextTurn();
  }
}

/** Refuses content unless it is a zip of one or more files, each of them encrypted. */
export async function requireEncryptedZip(source: ByteSource): Promise<void> {
  try {
    await checkEntries(source);
  } catch (error) {
    const reason = error instanceof Refusal ? error.message : `The zip cannot be read: ${messageOf(error)}.`;
    throw invalid(`Malware must be uploaded as a password-protected zip. ${reason}`);
  }
}
