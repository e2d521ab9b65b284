import { basename } from "node:path";
import type { Command } from "commander";
import { ApiError, type Client, path } from "../../client/index.ts";
import type { WarningList } from "../../client/lists.ts";
import type { RefreshedWarningList, SavedWarningList } from "../../client/warning-lists.ts";
import { totalRemovals } from "../../values/terms/list-removals.ts";
import { formatCount } from "../../values/text.ts";
import { WARNING_LIST_TYPES } from "../../values/warnings/list-types.ts";
import { type Result, remote, removalsText, remove, repeatable } from "../command.ts";
import { filesAt, isFolder, openInput } from "../input.ts";
import { printable, table } from "../output.ts";
import { wordError } from "../wording.ts";

interface Options {
  name?: string;
  description?: string;
  type?: string;
  url?: string;
  every?: string;
  header?: string[];
  dryRun?: boolean;
  force?: boolean;
}

const show = (lists: WarningList[]) =>
  table(lists, {
    name: (one) => one.name,
    type: (one) => (one.builtIn ? "built in" : one.type),
    entries: (one) => one.count,
    changed: (one) => one.lastModified,
    "applies to": (one) => (one.appliesTo?.length === 0 ? "no type" : (one.appliesTo ?? "all")),
    every: (one) => one.every,
    failure: (one) => one.failure && wordError(one.failure),
  });

function remarks({ appliesTo, rejected, rejectedCount }: RefreshedWarningList): string[] {
  const lines = table(rejected, {
    line: (one) => one.line,
    text: (one) => one.text,
    reason: (one) => one.reason,
  });
  return [
    appliesTo?.length === 0 && "It is about no type of indicator that this server has, so it protects nothing yet.",
    rejectedCount > 0 && `Rejected: ${formatCount(rejectedCount)}.\n${lines}`,
  ].filter((remark) => remark !== false);
}

function report(saved: SavedWarningList, isDryRun?: boolean, verb = saved.replaced ? "Replaced" : "Added"): string {
  const { name, count, removedFromLists } = saved;
  const done = isDryRun ? "Nothing was changed. It would store" : verb;
  const summary = `${done} the warning list "${printable(name)}". Entries: ${formatCount(count)}.`;
  return [summary + removalsText(removedFromLists, isDryRun), ...remarks(saved)].join("\n\n");
}

const reported = (saved: SavedWarningList, isDryRun?: boolean, verb?: string): Result => ({
  json: saved,
  text: report(saved, isDryRun, verb),
});

/** MISP's repository keeps each list as lists/NAME/list.json, beside schemas, scripts and documents. */
function listsIn(folder: string) {
  const files = filesAt([folder], "").filter((file) => !/^(\.|readme|licen[sc]e)/i.test(basename(file.path)));
  const mispLists = files.filter((file) => /\/list\.json$/.test(file.name));
  if (files.length === 0) throw new Error(`The folder ${folder} has no files.`);
  return mispLists.length > 1 ? mispLists : files;
}

/** Each file becomes a list of its own. One that is refused does not stop the others. */
async function addFolder(client: Client, folder: string, { name, description, type, dryRun }: Options) {
  if (name) throw new Error("--name is for one list, but each file of a folder becomes a list of its own.");
  const warningLists: SavedWarningList[] = [];
  const failed: { file: string; failure: string }[] = [];
  for (const file of listsIn(folder)) {
    const fileName = file.name.slice(file.name.indexOf("/") + 1).slice(-200);
    try {
      warningLists.push(await client.warningLists.add(openInput(file.path), { description, type, dryRun, fileName }));
    } catch (error) {
      if (!(error instanceof ApiError) || ![400, 413].includes(error.status)) throw error;
      failed.push({ file: file.name, failure: wordError(error.message) });
    }
  }
  const removedFromLists = totalRemovals(warningLists.flatMap((one) => one.removedFromLists));
  const failures = failed.map(({ file, failure }) => printable(`Refused ${file}: ${failure}`));
  if (failed.length > 0) process.exitCode = 1;
  return {
    json: { warningLists, failed, removedFromLists },
    text: [...warningLists.map((one) => report(one, dryRun)), ...failures].join("\n"),
  };
}

async function add(client: Client, source: string, options: Options): Promise<Result> {
  const { name, description, type, every, header, dryRun, force } = options;
  if (/^https?:\/\//i.test(source)) {
    const settings = { name, description, type, every, header, dryRun, force };
    return reported(await client.warningLists.addFromUrl(source, settings), dryRun);
  }
  if (every || header) throw new Error("--every and --header are for a list that is fetched from a URL.");
  if (source !== "-" && isFolder(source, "Write it with https://.")) return addFolder(client, source, options);
  const fileName = source === "-" ? undefined : basename(source);
  return reported(
    await client.warningLists.add(openInput(source), { name, description, type, dryRun, fileName }),
    dryRun,
  );
}

const withListOptions = (command: Command) =>
  command
    .option("--description <text>", "what it is for")
    .option("--type <type>", `how entries match: ${WARNING_LIST_TYPES.join(", ")}`)
    .option("--dry-run", "say what it would take off the block lists, and change nothing");

const withUrlOptions = (command: Command) =>
  command
    .option("--every <duration>", "how often to fetch it from its URL (1d for a new list)")
    .option("--header <line>", 'a request header, such as "Auth-Key: 123"; may be repeated', repeatable);

function addEntryCommands(command: Command): void {
  withListOptions(command.command("add-entry <name> <entry...>"))
    .description('add entries, such as "192.0.2.1 # our gateway", to a list, which is created if there is none')
    .action(
      remote<Options>(async ({ client, args: [name = "", ...entries], options: { description, type, dryRun } }) => {
        const saved = await client.warningLists.addEntries(name, entries, { description, type, dryRun });
        return reported(saved, dryRun, saved.replaced ? "Changed" : "Added");
      }),
    );
  command
    .command("remove-entry <name> <entry...>")
    .description("remove entries from a list")
    .action(
      remote(async ({ client, args: [name = "", ...entries] }) =>
        reported(await client.warningLists.removeEntries(name, entries), false, "Changed"),
      ),
    );
  command
    .command("show <name>")
    .description("print the entries of a warning list")
    .action(
      remote(async ({ client, args: [name = ""] }) => {
        const [entries, lines]: [string[], string[]] = [[], []];
        for await (const { entry, comment } of client.warningLists.entries(name)) {
          entries.push(entry);
          lines.push(printable(comment ? `${entry} # ${comment}` : entry));
        }
        return { json: entries, text: lines.join("\n") };
      }),
    );
}

export function warningListCommand(program: Command): void {
  const command = program
    .command("warninglist")
    .description("manage the known-good values that are kept off block lists");
  withUrlOptions(withListOptions(command.command("add <file|folder|url>")))
    .description("add a list from MISP's JSON, a table, or one value per line, replacing any of the same name")
    .option("--name <name>", "its name (default: the name inside the file, or else the file's name)")
    .option("--force", "accept an answer from the URL that looks broken")
    .action(remote<Options>(({ client, args: [source = ""], options }) => add(client, source, options)));
  command
    .command("list")
    .description("list the warning lists")
    .action(
      remote(async ({ client }) => {
        const lists = await client.warningLists.list();
        return { json: lists, text: show(lists) };
      }),
    );
  addEntryCommands(command);
  command
    .command("refresh <name>")
    .description("fetch a list from its URL now")
    .option("--force", "fetch it even if unchanged, and accept an answer that looks broken or is much shorter")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options: { force } }) => {
        const list = await client.warningLists.refresh(name, { force });
        const outcome = `${list.replaced ? "Its entries have changed" : "It has not changed"}. Entries: ${formatCount(list.count)}.`;
        return { json: list, text: [outcome, ...remarks(list)].join("\n\n") };
      }),
    );
  withUrlOptions(command.command("set <name>"))
    .description("change a warning list's name or description, or how it is fetched")
    .option("--name <name>", "its new name")
    .option("--description <text>", "what it is for")
    .option("--url <url>", "fetch it from here")
    .option("--no-headers", "remove its request headers")
    .action(
      remote<Options & { headers: boolean }>(async ({ client, args: [list = ""], options }) => {
        const { name, description, url, every } = options;
        const header = options.headers ? options.header : [];
        const changed = await client.warningLists.change(list, { name, description, url, every, header });
        return { json: changed, text: show([changed]) };
      }),
    );
  command
    .command("remove <name>")
    .description("remove a warning list")
    .action(
      remote(({ client, args: [name = ""] }) =>
        remove(client, path`/v2/warningLists/${name}`, `the warning list ${name}`),
      ),
    );
}
