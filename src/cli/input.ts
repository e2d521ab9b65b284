import { createReadStream, statSync } from "node:fs";
import type { Readable } from "node:stream";

/** Opens a file that a command was given, or standard input for "-". `ifUrl` is the advice to give if it is a URL. */
export function openInput(file: string, ifUrl = "Download it first."): Readable {
  if (file === "-") return process.stdin;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${file}. ${/^https?:/i.test(file) ? ifUrl : "Check the path."}`);
  if (stats.isDirectory()) throw new Error(`${file} is a folder. Give its files one by one.`);
  return createReadStream(file);
}
