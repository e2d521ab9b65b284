// Unpacks an exported MISP feed into a folder.
import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { entryName, openZip } from "../io/zip.ts";
import { messageOf } from "../values/errors.ts";
import { UUID_PATTERN } from "../values/uuid.ts";
import { saveWhole } from "./save-file.ts";

const FEED_FILE = new RegExp(`^(${UUID_PATTERN}\\.json|hashes\\.csv|manifest\\.json)$`, "i");

/**
 * The zip is saved whole first, so an export that breaks off changes nothing in the folder. The manifest is its last
 * file. Gives the number of events.
 */
export async function saveFeed(folder: string, bytes: AsyncIterable<Buffer>): Promise<number> {
  await mkdir(folder, { recursive: true }).catch((error) => {
    throw new Error(`Cannot make the folder ${folder}: ${messageOf(error).split(",")[0]}. Choose another place.`);
  });
  const archive = join(folder, `.${randomBytes(4).toString("hex")}.zip`);
  await saveWhole(archive, bytes);
  try {
    const { size } = await stat(archive);
    const zip = await openZip({
      size,
      async *read(start = 0, end = size) {
        if (end > start) yield* createReadStream(archive, { start, end: end - 1 });
      },
    });
    for await (const entry of zip.eachEntry()) {
      const name = entryName(entry);
      if (!FEED_FILE.test(name)) throw new Error("The server sent a file that does not belong in a MISP feed.");
      await saveWhole(join(folder, name), await zip.openReadStreamPromise(entry));
    }
    return zip.entryCount - 2;
  } finally {
    await rm(archive, { force: true });
  }
}
