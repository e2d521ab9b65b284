// The server's messages know nothing of flags and commands. This puts them in the command line's words.
import { Client } from "../client/index.ts";
import type { RequestOptions } from "../client/transport.ts";
import { type Wording, wordMessage, wordReports } from "../values/options.ts";

export const asFlag: Wording = (name, value) => {
  const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
  return value === undefined ? flag : `${flag} ${value}`;
};

/** The command that helps after a refusal, by how the refusal starts. */
const HINTS: [RegExp, string][] = [
  [/^[^"]*\bno user "/, '"threatkeep user list" shows the users.'],
  [/^[^"]*\bno owner "/, '"threatkeep owner list" shows the owners.'],
  [/^[^"]*\bno block list "/, '"threatkeep list list" shows the block lists.'],
  [/^[^"]*\bno warning list "/, '"threatkeep warninglist list" shows the warning lists.'],
  [/^[^"]*\bcatalog has no entry "/, '"threatkeep catalog list" shows the entries.'],
  [/^The name ".*" is taken by another block list\.$/, 'To change that list, use "threatkeep list set".'],
  [
    /^[^"]* the setting feedsAllowPrivate\./,
    'The command for that is "threatkeep setting set feedsAllowPrivate true".',
  ],
  [/^This file is not a threatkeep backup\./, 'Give a file that "threatkeep backup" wrote.'],
];

export function wordError(message: string): string {
  const hint = HINTS.find(([pattern]) => pattern.test(message))?.[1];
  return [wordMessage(message, asFlag), hint].filter(Boolean).join(" ");
}

/** A client whose job reports name flags, so that every command shows them alike in text and in JSON. */
export class CommandClient extends Client {
  override async request<T = unknown>(method: string, path: string, options?: RequestOptions): Promise<T> {
    return wordReports(await super.request<T>(method, path, options), asFlag);
  }
}
