import type { Command } from "commander";
import { type Client, path } from "../../client/index.ts";
import type { BlockList, Explanation } from "../../client/lists.ts";
import { LIST_FORMATS } from "../../formats/block-lists/index.ts";
import { CLEARANCES } from "../../values/access.ts";
import { type Result, remote, remove, repeatable, withOwner } from "../command.ts";
import { fields, printable, table } from "../output.ts";

interface Options {
  owner?: string;
  name?: string;
  types?: string[];
  filters?: string;
  tag?: string[] | false;
  clearance?: string;
  format?: string;
  max?: string;
}

const TYPES = ["--types <types>", "the indicator types, separated by commas, such as Address,CIDR"] as const;

const withSettings = (command: Command) =>
  withOwner(command)
    .option("--filters <expression>", 'list only the indicators that match this filter, such as "confidence>50"')
    .option("--tag <name>", "list only the indicators with this tag; if repeated, with any of the tags", repeatable)
    .option("--clearance <level>", `the highest TLP level listed: ${CLEARANCES.join(", ")} (amber for a new list)`)
    .option("--format <format>", `${LIST_FORMATS.join(", ")} (plain for a new list)`)
    .option("--max <count>", "list only this many indicators, preferring the highest rated; 0 for no limit");

function settingsFrom({ name, types, filters, tag, clearance, format, max }: Options) {
  return { name, types, filters, tags: tag === false ? [] : tag, clearance, format, max };
}

async function callForList(
  client: Client,
  method: string,
  target: string,
  owner?: string,
  body?: object,
): Promise<Result> {
  const { list } = await client.data<{ list: BlockList }>(method, target, { query: { owner }, body });
  const { name, ownerName, types, filters, tags, clearance, format, max, size, url } = list;
  const selection = { types, filters: filters || undefined, tags: tags.length > 0 ? tags : undefined };
  return { json: list, text: fields({ name, owner: ownerName, ...selection, clearance, format, max, size, url }) };
}

export function listCommand(program: Command): void {
  const command = program.command("list").description("manage block lists, which firewalls and resolvers fetch");
  withSettings(command.command("add <name>").requiredOption(...TYPES, repeatable))
    .description("add a block list, and print its address")
    .action(
      remote<Options>(({ client, args: [name], options }) =>
        callForList(client, "POST", "/v2/lists", options.owner, { ...settingsFrom(options), name }),
      ),
    );
  withOwner(command.command("list"))
    .description("list the block lists, with their sizes and addresses")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const lists = await client.all<BlockList>("/v2/lists", { owner, includeSize: true });
        const text = table(lists, {
          name: (one) => one.name,
          types: (one) => one.types,
          format: (one) => one.format,
          size: (one) => one.size,
          url: (one) => one.url,
        });
        return { json: lists, text };
      }),
    );
  withOwner(command.command("show <name>"))
    .description("show a block list's settings, size and address")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        callForList(client, "GET", path`/v2/lists/${name}`, options.owner),
      ),
    );
  withSettings(command.command("set <name>").option(...TYPES, repeatable))
    .description("change a block list; its address stays the same")
    .option("--no-tag", "stop selecting by tag")
    .option("--name <name>", "its new name")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        callForList(client, "PUT", path`/v2/lists/${name}`, options.owner, settingsFrom(options)),
      ),
    );
  withOwner(command.command("rotate <name>"))
    .description("give a block list a new address; the old one stops working at once")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        callForList(client, "POST", path`/v2/lists/${name}/rotate`, options.owner),
      ),
    );
  withOwner(command.command("remove <name>"))
    .description("remove a block list")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        remove(client, path`/v2/lists/${name}`, `the block list ${name}`, options.owner),
      ),
    );
}

function showExplanation({ list, value, listed, reasons, sources }: Explanation): string {
  const verdict = printable(`${value} is ${listed ? "on" : "not on"} the list ${list}.`);
  const why = table(reasons, { reason: (one) => one.code, detail: (one) => one.text });
  if (sources.length === 0) return `${verdict}\n\n${why}`;
  const who = table(sources, {
    source: (one) => one.name,
    "first seen": (one) => one.firstSeen,
    "last seen": (one) => one.lastSeen,
    until: (one) => (one.live ? one.expires : "ended"),
  });
  return [verdict, why, who].join("\n\n");
}

export function explainCommand(program: Command): void {
  withOwner(program.command("explain <list> <value>"))
    .description("say why a value is on a block list, or is not")
    .action(
      remote<Options>(async ({ client, args: [list = "", value = ""], options: { owner } }) => {
        const explanation = await client.explain(list, value, owner);
        return { json: explanation, text: showExplanation(explanation) };
      }),
    );
}
