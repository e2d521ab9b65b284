import type { Command } from "commander";
import type { ListSettings } from "../../client/block-lists.ts";
import { path } from "../../client/index.ts";
import type { BlockList, Explanation, ListPreview } from "../../client/lists.ts";
import { LIST_FORMATS } from "../../formats/block-lists/index.ts";
import { CLEARANCES } from "../../values/access.ts";
import { formatTime, parseDuration } from "../../values/time.ts";
import { type Result, remote, remove, repeatable, withOwner } from "../command.ts";
import { fields, printable, table } from "../output.ts";
import { rehearsalText } from "../traffic/rehearsal.ts";

interface Options extends Omit<ListSettings, "tags" | "ignoreWarnings"> {
  owner?: string;
  tag?: string[] | false;
  ignoreWarning?: string[] | false;
}

const TYPES = ["--types <types>", "the indicator types, separated by commas, such as Address,CIDR"] as const;

const withSettings = (command: Command) =>
  withOwner(command)
    .option("--filters <expression>", 'list only the indicators that match this filter, such as "confidence>50"')
    .option("--tag <name>", "list only the indicators with this tag; if repeated, with any of the tags", repeatable)
    .option("--clearance <level>", `the highest TLP level listed: ${CLEARANCES.join(", ")} (amber for a new list)`)
    .option("--format <format>", `${LIST_FORMATS.join(", ")} (plain for a new list)`)
    .option("--max <count>", "list only this many entries, preferring the highest rated; 0 for no limit")
    .option("--carve", "list a block that overlaps a warning list without that part, and do not drop it whole")
    .option("--ignore-warning <name>", "do not apply this warning list; may be repeated", repeatable)
    .option(
      "--hold-above <count>",
      "make a new value wait for approval if it would cut off more of our clients than this",
    )
    .option("--taxii", "also offer the list as a TAXII 2.1 collection")
    .option("--with-context", "give that collection the groups and relationships around its indicators too");

const withChanges = (command: Command) =>
  withSettings(command.option(...TYPES, repeatable))
    .option("--no-tag", "stop selecting by tag")
    .option("--no-carve", "drop a block that overlaps a warning list")
    .option("--no-ignore-warning", "apply all the warning lists")
    .option("--no-hold-above", "make no value wait for approval, and list those that do")
    .option("--no-taxii", "stop offering the list as a TAXII collection")
    .option("--no-with-context", "give the collection only indicators")
    .option("--name <name>", "its new name");

function settingsFrom(options: Options): ListSettings {
  const { name, types, filters, tag, clearance, format, max, carve, ignoreWarning, taxii, withContext, holdAbove } =
    options;
  const [tags, ignoreWarnings] = [tag, ignoreWarning].map((names) => (names === false ? [] : names));
  return { name, types, filters, tags, clearance, format, max, carve, ignoreWarnings, taxii, withContext, holdAbove };
}

const ifAny = (values: string[] = []) => (values.length > 0 ? values : undefined);

function shown(list: BlockList): Result {
  const { name, ownerName: owner, types, filters, clearance, format, max, carve, taxii, size, url } = list;
  const selection = { types, filters: filters || undefined, tags: ifAny(list.tags) };
  const waivers = { carve: carve || undefined, ignores: ifAny(list.ignoreWarnings), allows: ifAny(list.allowed) };
  const hold = { "holds above": list.holdAbove, approved: ifAny(list.approved) };
  const output = { clearance, format, max, taxii: list.withContext ? "with context" : taxii || undefined, size, url };
  return { json: list, text: fields({ name, owner, ...selection, ...waivers, ...hold, ...output }) };
}

function showPreview(preview: ListPreview): string {
  const { added, removed, changed, size, held, examples } = preview;
  const cut = changed > 0 ? `, and cut ${changed} differently` : "";
  const waiting = held ? `, and ${held} more would wait for approval` : "";
  const summary = `This would add ${added} and remove ${removed}${cut}. The list would hold ${size}${waiting}. Nothing was changed.`;
  const rows = table(examples, { action: (one) => one.action, value: (one) => one.value, reason: (one) => one.reason });
  return [summary, examples.length > 0 && `For example:\n${rows}`, rehearsalText(preview)].filter(Boolean).join("\n\n");
}

/** A duration stands for the time that long ago. */
function timeFrom(text: string | undefined): string | undefined {
  const age = text && parseDuration(text);
  return age ? formatTime(Date.now() - age) : text;
}

async function collect<T>(values: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const value of values) all.push(value);
  return all;
}

const withPieces = ({ value, pieces }: { value: string; pieces?: string[] }) =>
  pieces ? `${value} (only ${pieces.join(", ")})` : value;

function addReadingCommands(command: Command): void {
  withOwner(command.command("list"))
    .description("list the block lists, with their sizes and addresses")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const lists = await client.blockLists.all(owner);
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
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        shown(await client.blockLists.get(name, options.owner)),
      ),
    );
  withOwner(command.command("history <name> [value]"))
    .description("show what joined and left a block list, and why")
    .option("--since <time>", "start at this time, or this long ago, such as 7d")
    .action(
      remote<{ owner?: string; since?: string }>(async ({ client, args: [name = "", value], options }) => {
        const query = { value, since: timeFrom(options.since) };
        const events = await collect(client.blockLists.history(name, query, options.owner));
        const text = table(events, {
          time: (one) => one.time.replace(/\.\d+/, ""),
          action: (one) => one.action,
          value: withPieces,
          reason: (one) => one.reason,
        });
        return { json: events, text };
      }),
    );
  withOwner(command.command("held <name>"))
    .description("show the values that wait for approval, since they would cut off many of our own clients")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) => {
        const held = await client.blockLists.held(name, options.owner);
        const text = table(
          held,
          {
            type: (one) => one.type,
            value: (one) => one.value,
            clients: (one) => one.clientCount,
            since: (one) => one.since,
          },
          "Nothing waits for approval.",
        );
        return { json: held, text };
      }),
    );
  withOwner(command.command("members <name>"))
    .description("show what a block list holds, best first")
    .option("--at <time>", "show what it held at this time, or this long ago, such as 7d")
    .action(
      remote<{ owner?: string; at?: string }>(async ({ client, args: [name = ""], options }) => {
        const members = await collect(client.blockLists.members(name, { at: timeFrom(options.at) }, options.owner));
        const text = table(members, {
          type: (one) => one.type,
          value: withPieces,
          rating: (one) => one.rating,
          confidence: (one) => one.confidence,
        });
        return { json: members, text };
      }),
    );
}

export function listCommand(program: Command): void {
  const command = program.command("list").description("manage block lists, which firewalls and resolvers fetch");
  withSettings(command.command("add <name>").requiredOption(...TYPES, repeatable))
    .description("add a block list, and print its address")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        shown(await client.blockLists.add({ ...settingsFrom(options), name }, options.owner)),
      ),
    );
  addReadingCommands(command);
  withChanges(command.command("set <name>"))
    .description("change a block list; its address stays the same")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        shown(await client.blockLists.change(name, settingsFrom(options), options.owner)),
      ),
    );
  withChanges(command.command("preview <name>"))
    .description("say what the same options of set would add and remove, and change nothing")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) => {
        const preview = await client.blockLists.preview(name, settingsFrom(options), options.owner);
        return { json: preview, text: showPreview(preview) };
      }),
    );
  for (const [verb, description] of [
    ["allow", "let a value onto a block list although it is on a warning list"],
    ["disallow", "apply the warning lists to a value again"],
    ["approve", "list a value although it would cut off more clients than --hold-above allows"],
    ["unapprove", "withdraw an approval, so that the value waits again"],
  ] as const) {
    withOwner(command.command(`${verb} <name> <value>`))
      .description(description)
      .action(
        remote<Options>(async ({ client, args: [name = "", value = ""], options }) =>
          shown(await client.blockLists[verb](name, value, options.owner)),
        ),
      );
  }
  withOwner(command.command("rotate <name>"))
    .description("give a block list a new address; the old one stops working at once")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        shown(await client.blockLists.rotate(name, options.owner)),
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

function showExplanation({ list, value, listed, reasons, pieces, coveredBy = [], sources }: Explanation): string {
  const covers = coveredBy.map((cover) => cover.value).join(", ");
  const lines = [
    `${value} is ${listed ? "on" : "not on"} the list ${list}.`,
    pieces && `Only these parts of it are: ${pieces.join(", ")}.`,
    covers && `It is ${listed ? "also blocked" : "blocked all the same"} by ${covers}.`,
  ];
  const verdict = printable(lines.filter(Boolean).join(" "));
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
