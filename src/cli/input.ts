import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Readable } from "node:stream";

/** `ifUrl` is the advice to give if the path is a URL. */
export function isFolder(path: string, ifUrl: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file ${path}. ${/^https?:/i.test(path) ? ifUrl : "Check the path."}`);
  return stats.isDirectory();
}

/** Opens a file that a command was given, or standard input for "-". */
export function openInput(file: string, ifUrl = "Download it first."): Readable {
  if (file === "-") return process.stdin;
  if (isFolder(file, ifUrl)) throw new Error(`${file} is a folder. Give its files one by one.`);
  return createReadStream(file);
}

interface FoundFile {
  path: string;
  /** From the folder that was named on down. */
  name: string;
}

/** Hidden folders, such as .git, are not entered. Nor is a link to a folder, which may lead in a circle. */
function filesBelow(folder: FoundFile): FoundFile[] {
  const entries = readdirSync(folder.path, { withFileTypes: true });
  return entries
    .sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }))
    .flatMap((entry) => {
      const found = { path: join(folder.path, entry.name), name: `${folder.name}/${entry.name}` };
      if (entry.isDirectory()) return entry.name.startsWith(".") ? [] : filesBelow(found);
      return statSync(found.path, { throwIfNoEntry: false })?.isFile() ? found : [];
    });
}

/** The files that are named, and those in the folders that are. */
export const filesAt = (paths: string[], ifUrl: string): FoundFile[] =>
  paths.flatMap((path) => {
    const found = { path, name: basename(resolve(path)) };
    return path !== "-" && isFolder(path, ifUrl) ? filesBelow(found) : found;
  });
