import { rmSync } from "node:fs";
import type { Store } from "../core/storage/index.ts";
import { issueFirstLink } from "../features/accounts/index.ts";
import type { DataFolder } from "./data-folder.ts";

const LINK_FILE = "console-link.txt";

/**
 * The text that tells the administrator how to set their console password, until they have one. If the output is not a
 * terminal, it may be going to a log, so the link is then written to a file.
 */
export async function inviteAdministrator(store: Store, folder: DataFolder, url: string, isTerminal: boolean) {
  const token = await issueFirstLink(store);
  if (!token || isTerminal) rmSync(folder.file(LINK_FILE), { force: true });
  if (!token) return "";
  // A browser never sends what follows the #, so no proxy logs it.
  const link = `${url}/welcome#${token}`;
  const lead = "To use the web console, set the administrator's password with";
  if (isTerminal) return `${lead} this one-time link:\n\n  ${link}\n\n`;
  folder.write(LINK_FILE, `${link}\n`);
  return `${lead} the one-time link in ${folder.file(LINK_FILE)}\n`;
}
