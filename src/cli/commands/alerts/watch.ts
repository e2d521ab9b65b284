import type { Command } from "commander";
import { path, type Watch, type WatchSettings } from "../../../client/index.ts";
import { remote, remove, withOwner } from "../../command.ts";
import { printable, table } from "../../output.ts";

type Options = WatchSettings & { owner?: string };

function show(watches: Watch[]): string {
  const problems = watches.flatMap(({ name, problem }) => (problem ? printable(`${name} is failing: ${problem}`) : []));
  const rows = table(watches, {
    name: (one) => one.name,
    "watches for": (one) => (one.words === undefined ? one.filters : `the words ${one.words}`),
    clearance: (one) => one.clearance,
    since: (one) => one.since,
  });
  return [rows, ...problems].join("\n");
}

const showing = (watch: Watch) => ({ json: watch, text: show([watch]) });

const withSettings = (command: Command) =>
  withOwner(command)
    .option("--filters <filters>", 'the indicators to watch for, such as "within=198.51.100.0/24" or "tag=APT1"')
    .option("--words <words>", "words to watch for, in values and in the text of groups, tasks and victims")
    .option("--clearance <level>", "the clearance needed to see the watch and its alerts (clear for a new watch)");

export function watchCommand(program: Command): void {
  const command = program.command("watch").description("raise an alert for what arrives and fits");
  withSettings(command.command("add <name>"))
    .description("add a watch; what fits already raises no alert")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options: { filters, words, clearance, owner } }) =>
        showing(await client.watches.add({ name, filters, words, clearance }, owner)),
      ),
    );
  withOwner(command.command("list"))
    .description("list the watches")
    .action(
      remote<Options>(async ({ client, options }) => {
        const watches = await client.watches.all(options.owner);
        return { json: watches, text: show(watches) };
      }),
    );
  withSettings(command.command("set <name>").alias("change"))
    .description("change a watch")
    .option("--name <name>", "rename it")
    .action(
      remote<Options>(async ({ client, args: [old = ""], options: { name, filters, words, clearance, owner } }) =>
        showing(await client.watches.change(old, { name, filters, words, clearance }, owner)),
      ),
    );
  withOwner(command.command("remove <name>"))
    .description("remove a watch; its alerts stay")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        remove(client, path`/v2/watches/${name}`, `the watch ${printable(name)}`, options.owner),
      ),
    );
}
