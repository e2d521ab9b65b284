// The plain text of a stored file, read by the same readers and within the same limits as an import.
import type { Directory } from "../../core/access/index.ts";
import type { ByteSource } from "../../io/bytes.ts";
import { storable } from "../../io/text.ts";
import { Refusal } from "../../values/errors.ts";
import { limitsOf, readWithinLimits } from "./reading/supervisor.ts";

const LARGE_BYTES = 10 * 1024 * 1024;

/**
 * The first `length` characters of a text, document, workbook or mail, or of the files in an archive. Whatever cannot be
 * read, such as a picture or an encrypted file, gives no text.
 */
export async function textOfFile(
  directory: Directory,
  { name: fileName, source }: { name?: string; source: ByteSource },
  length: number,
  signal: AbortSignal,
): Promise<string> {
  const options = { fileName, types: [], maxBytes: directory.setting("maxUploadBytes"), textLength: length };
  let text = "";
  try {
    for await (const event of readWithinLimits(
      source,
      { options },
      limitsOf(directory, source.size > LARGE_BYTES),
      signal,
    )) {
      if (event.kind === "restart") text = "";
      if (event.kind === "read" && event.summary.text) text += `${text && "\n\n"}${event.summary.text}`;
      if (text.length > length) break;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  return storable(text.slice(0, length));
}
