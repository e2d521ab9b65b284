// A backup file: a line that names the format, gzipped JSON lines, and the SHA-256 of both.
import { createHash } from "node:crypto";
import { pipeline, Readable } from "node:stream";
import { createGzip } from "node:zlib";
import { type ByteSource, collect, gunzip } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";

const NAME = "threatkeep backup ";
const FIRST_LINE = Buffer.from(`${NAME}1\n`);
const DIGEST_BYTES = 32;
const NEWLINE = 0x0a;

export async function* encodeBackup(values: AsyncIterable<unknown>): AsyncGenerator<Buffer> {
  async function* lines() {
    for await (const value of values) yield Buffer.from(`${JSON.stringify(value)}\n`);
  }
  const hash = createHash("sha256").update(FIRST_LINE);
  yield FIRST_LINE;
  const gzip = createGzip({ level: 1, chunkSize: 256 * 1024 });
  // An error of either stream reaches the loop, so the callback has nothing to do.
  for await (const bytes of pipeline(Readable.from(lines(), { objectMode: false }), gzip, () => {})) {
    hash.update(bytes);
    yield bytes;
  }
  yield hash.digest();
}

export const startsLikeBackup = (head: Buffer) => head.toString("latin1").startsWith(NAME);

/** Reads the whole file, and refuses it unless every byte is as it was written. */
export async function verifyBackup(source: ByteSource): Promise<void> {
  const head = await collect(source.read(0, FIRST_LINE.length));
  if (!startsLikeBackup(head)) throw invalid("This file is not a threatkeep backup.");
  const end = Math.max(0, source.size - DIGEST_BYTES);
  const hash = createHash("sha256");
  for await (const bytes of source.read(0, end)) hash.update(bytes);
  if (!hash.digest().equals(await collect(source.read(end)))) {
    throw invalid("The backup is damaged or cut off: its checksum does not match. Use another copy.");
  }
  if (!head.equals(FIRST_LINE)) throw invalid("The backup is from a newer release. Upgrade threatkeep.");
}

/** Reads the JSON values of a file that has passed `verifyBackup`. */
export async function* decodeBackup(source: ByteSource): AsyncGenerator<unknown> {
  let pending: Buffer[] = [];
  for await (let bytes of gunzip(source.read(FIRST_LINE.length, source.size - DIGEST_BYTES))) {
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE)) {
      yield JSON.parse(Buffer.concat([...pending, bytes.subarray(0, end)]).toString());
      [pending, bytes] = [[], bytes.subarray(end + 1)];
    }
    pending.push(bytes);
  }
}
