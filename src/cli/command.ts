// What every command shares: its options, its client, and how it prints.
import { existsSync, readFileSync } from "node:fs";
import { type Command, Option } from "commander";
import type { Client, Credentials } from "../client/index.ts";
import type { ListRemoval } from "../features/block-lists/schema.ts";
import { messageOf } from "../values/errors.ts";
import { parseDuration } from "../values/time.ts";
import { DataFolder } from "./data-folder.ts";
import { printable } from "./output.ts";
import { CommandClient, wordError } from "./wording.ts";

export interface GlobalOptions {
  data: string;
  json?: boolean;
  credentials?: string;
}

export interface Result {
  /** Printed under --json. */
  json: unknown;
  /** Printed otherwise. */
  text: string;
}

export interface Run<Options> {
  args: string[];
  options: Options & GlobalOptions;
  folder: DataFolder;
}

export function addGlobalOptions(program: Command): void {
  program
    .addOption(new Option("--data <dir>", "the data folder").env("THREATKEEP_DATA").default("./threatkeep-data"))
    .option("--json", "print one JSON value")
    .option("--credentials <file>", "call the server with the credentials in this file, in place of admin.json");
}

export const withOwner = (command: Command) => command.option("--owner <name>", "the owner, if not your organization");

/** For an option that may be given several times. */
export const repeatable = (value: string, earlier: string[] = []) => [...earlier, value];

/** A duration counts back from now. The server reads anything else as a time. */
export function moment(text?: string): string | undefined {
  const ago = parseDuration(text ?? "");
  return ago === undefined ? text : new Date(Date.now() - ago).toISOString();
}

/** The action of a command that does not call the server. */
export function local<Options>(run: (run: Run<Options>) => Promise<Result | undefined>) {
  return async function (this: Command): Promise<void> {
    const options = this.optsWithGlobals() as Options & GlobalOptions;
    const result = await run({ args: this.args, options, folder: new DataFolder(options.data) }).catch((error) => {
      throw new Error(wordError(messageOf(error)), { cause: error });
    });
    if (result) process.stdout.write(`${options.json ? JSON.stringify(result.json) : result.text}\n`);
  };
}

function connect(file: string, isDefault: boolean): Client {
  let credentials: Credentials;
  try {
    credentials = JSON.parse(readFileSync(file, "utf8").replace(/^\ufeff/, ""));
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const cause = isMissing ? "it does not exist" : error instanceof SyntaxError ? "it is not JSON" : messageOf(error);
    const remedy = isDefault
      ? 'Run "threatkeep serve" first, or give --data or --credentials.'
      : "Check --credentials.";
    throw new Error(`Cannot read ${file}: ${cause}. ${remedy}`);
  }
  const lacking = (["url", "accessId", "secretKey"] as const).filter(
    (field) => typeof credentials?.[field] !== "string",
  );
  if (lacking.length > 0)
    throw new Error(`${file} lacks ${lacking.join(", ")}. Use what "threatkeep user add --json" printed.`);
  const { url, caFile } = credentials;
  if (!URL.canParse(url) || new URL(url).protocol !== "https:")
    throw new Error(`The url in ${file} is not an HTTPS address. Write it as https://HOST:PORT.`);
  if (caFile && !existsSync(caFile))
    throw new Error(
      `The caFile in ${file} is not on this machine. Copy ${caFile} from the server, and set caFile to the copy's path.`,
    );
  return new CommandClient(credentials);
}

function explained(error: unknown, { url }: Credentials): unknown {
  const { code = "" } = error as NodeJS.ErrnoException;
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    return new Error(
      `The certificate of ${url} is not trusted: ${messageOf(error)}. Set caFile in the credentials to its certificate.`,
    );
  }
  if (!/^(ECONN|EHOST|ENET|ENOTFOUND|EAI_|ETIMEDOUT|EPIPE)/.test(code)) return error;
  return new Error(`Cannot reach the server at ${url} (${code}). Start it with "threatkeep serve".`);
}

/** The action of a command that calls the running server. */
export function remote<Options>(run: (run: Run<Options> & { client: Client }) => Promise<Result | undefined>) {
  return local<Options>(async (context) => {
    const { credentials } = context.options;
    const client = connect(credentials ?? context.folder.adminFile, !credentials);
    try {
      return await run({ ...context, client });
    } catch (error) {
      throw explained(error, client.credentials);
    } finally {
      client.close();
    }
  });
}

/** A sentence for each block list that a change shrank or would shrink, each on a new line. */
export const removalsText = (removals: readonly ListRemoval[] = [], isForecast = false) =>
  removals
    .map(({ list, ownerName, count, remaining }) => {
      const [loses, holds] = isForecast ? ["would lose", "would hold"] : ["lost", "now holds"];
      return `\n${printable(`The block list ${list} of ${ownerName} ${loses} ${count} of its entries, wholly or in part, and ${holds} ${remaining}.`)}`;
    })
    .join("");

/** Sends a DELETE, and says what was removed. */
export async function remove(client: Client, path: string, what: string, owner?: string): Promise<Result> {
  type Answer = { data?: { removedFromLists?: ListRemoval[] } };
  const { removedFromLists } = (await client.request<Answer>("DELETE", path, { query: { owner } })).data ?? {};
  return { json: { removed: true, removedFromLists }, text: `Removed ${what}.${removalsText(removedFromLists)}` };
}
