import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { open, rename } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf } from "../values/errors.ts";
import { syncFolder } from "./data-folder.ts";

/** Writes the file completely and durably, or leaves it as it was. */
export async function saveWhole(file: string, bytes: AsyncIterable<Buffer>): Promise<void> {
  const partial = join(dirname(file), `.${basename(file)}.${randomBytes(4).toString("hex")}.partial`);
  const discard = () => rmSync(partial, { force: true });
  const interrupted = () => {
    discard();
    process.exit(1);
  };
  process.once("SIGINT", interrupted).once("SIGTERM", interrupted);
  try {
    await pipeline(bytes, (await open(partial, "wx", 0o600)).createWriteStream({ flush: true }));
    await rename(partial, file);
    syncFolder(dirname(file));
  } catch (error) {
    discard();
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    throw new Error(`Cannot write ${file}: ${messageOf(error).split(",")[0]}. Choose another place.`);
  } finally {
    process.off("SIGINT", interrupted).off("SIGTERM", interrupted);
  }
}
