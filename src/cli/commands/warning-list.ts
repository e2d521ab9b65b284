import { basename } from "node:path";
import type { Command } from "commander";
import { path } from "../../client/index.ts";
import type { WarningList } from "../../client/lists.ts";
import type * as schema from "../../features/warning-lists/schema.ts";
import type { ResultOf } from "../../values/entities.ts";
import { WARNING_LIST_TYPES } from "../../values/warnings/matcher.ts";
import { remote, remove } from "../command.ts";
import { openInput } from "../input.ts";
import { printable, table } from "../output.ts";

type Added = Required<ResultOf<typeof schema.WarningList>>;

type Options = { name?: string; description?: string; type?: string };

const show = (lists: WarningList[]) =>
  table(lists, {
    name: (one) => one.name,
    type: (one) => (one.builtIn ? "built in" : one.type),
    entries: (one) => one.count,
    changed: (one) => one.lastModified,
  });

function report({ warningList: { name, count }, replaced, rejected, rejectedCount }: Added): string {
  const done = `${replaced ? "Replaced" : "Added"} the warning list "${printable(name)}". Entries: ${count}.`;
  if (rejectedCount === 0) return done;
  const lines = table(rejected, { line: (one) => one.line, text: (one) => one.text, reason: (one) => one.reason });
  return `${done} Rejected: ${rejectedCount}.\n\n${lines}`;
}

export function warningListCommand(program: Command): void {
  const command = program
    .command("warninglist")
    .description("manage the known-good values that are kept off block lists");
  command
    .command("add <file>")
    .description("add a list from MISP's JSON or from one value per line, replacing any of the same name")
    .option("--name <name>", "its name (default: the name inside the file, or else the file's name)")
    .option("--description <text>", "what it is for")
    .option("--type <type>", `how entries match: ${WARNING_LIST_TYPES.join(", ")}`)
    .action(
      remote<Options>(async ({ client, args: [file = ""], options: { name, description, type } }) => {
        const query = { name, description, type, fileName: file === "-" ? undefined : basename(file) };
        const added = await client.data<Added>("POST", "/v2/warningLists", { query, body: openInput(file) });
        const { warningList, ...outcome } = added;
        return { json: { ...warningList, ...outcome }, text: report(added) };
      }),
    );
  command
    .command("list")
    .description("list the warning lists")
    .action(
      remote(async ({ client }) => {
        const lists = await client.all<WarningList>("/v2/warningLists");
        return { json: lists, text: show(lists) };
      }),
    );
  command
    .command("show <name>")
    .description("print the entries of a warning list")
    .action(
      remote(async ({ client, args: [name = ""] }) => {
        const entries = await client.all<string>(path`/v2/warningLists/${name}/entries`);
        return { json: entries, text: entries.map(printable).join("\n") };
      }),
    );
  command
    .command("set <name>")
    .description("rename or describe a warning list")
    .option("--name <name>", "its new name")
    .option("--description <text>", "what it is for")
    .action(
      remote<Options>(async ({ client, args: [list = ""], options: { name, description } }) => {
        const body = { name, description };
        const { warningList } = await client.data<Added>("PUT", path`/v2/warningLists/${list}`, { body });
        return { json: warningList, text: show([warningList]) };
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
