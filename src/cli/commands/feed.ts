import { text as textIn } from "node:stream/consumers";
import type { Command } from "commander";
import { type Client, path } from "../../client/index.ts";
import type { Feed, FeedRun, ImportSettings } from "../../client/intake.ts";
import { formatCount } from "../../values/text.ts";
import { remote, removalsText, repeatable, withOwner } from "../command.ts";
import { openInput } from "../input.ts";
import { countsText, importSettings, remarksOf, withImportOptions, withProgress } from "../intake.ts";
import { fields, printable, table } from "../output.ts";

interface Options extends ImportSettings {
  owner?: string;
  every?: string;
  header?: string[];
  user?: string;
  passwordFile?: string;
}

const withCredentials = (command: Command) =>
  command
    .option(
      "--header <line>",
      'a request header, such as "Auth-Key: 123"; stored encrypted; may be repeated',
      repeatable,
    )
    .option("--user <name>", "sign in with this name, as TAXII servers ask")
    .option("--password-file <file>", 'a file that holds the password of --user, or "-" for standard input');

const withFeedOptions = (command: Command) =>
  withCredentials(withImportOptions(command).option("--every <duration>", "how often to run it (1h for a new feed)"));

async function headersFrom({ header, user, passwordFile }: Options): Promise<string[] | undefined> {
  if (user === undefined && passwordFile === undefined) return header;
  if (user === undefined || passwordFile === undefined) throw new Error("Give --user and --password-file together.");
  const password = (await textIn(openInput(passwordFile))).replace(/\r?\n$/, "");
  const credentials = Buffer.from(`${user}:${password}`).toString("base64");
  return [...(header ?? []), `Authorization: Basic ${credentials}`];
}

const settingsFrom = async (options: Options) => ({
  ...importSettings(options),
  every: options.every,
  header: await headersFrom(options),
});

function outcomeOf(run: FeedRun): string {
  if (run.status !== "completed") return run.failure ?? run.status;
  if (run.notModified) return `Not modified: ${countsText(run)}.`;
  const changes = `Created ${formatCount(run.created)}, updated ${formatCount(run.updated)}, withdrew ${formatCount(run.withdrawn)}.`;
  return `Read ${countsText(run)} as ${run.format}. ${changes}`;
}

async function showing(client: Client, method: string, target: string, owner?: string, body?: object) {
  const { feed } = await client.data<{ feed: Feed }>(method, target, { body, query: { owner } });
  const { id: _id, paused: _paused, headerNames, lastRun, ...shown } = feed;
  return {
    json: feed,
    text: fields({
      ...shown,
      headers: headerNames?.length ? headerNames : undefined,
      lastRun: lastRun && outcomeOf(lastRun),
    }),
  };
}

function addSettingCommands(command: Command): void {
  withFeedOptions(command.command("add <name> <url>"))
    .description("add a feed; its first scheduled run comes one interval later")
    .action(
      remote<Options>(async ({ client, args: [name, url], options }) =>
        showing(client, "POST", "/v2/feeds", options.owner, { name, url, ...(await settingsFrom(options)) }),
      ),
    );
  withFeedOptions(command.command("set <name>").alias("change"))
    .description("change a feed")
    .option("--name <name>", "rename it")
    .option("--url <url>", "fetch it from here")
    .option("--unset <option>", "remove an option, such as expires or header; may be repeated", repeatable)
    .action(
      remote<Options & { name?: string; url?: string; unset?: string[] }>(
        async ({ client, args: [feed = ""], options }) => {
          const body: Record<string, unknown> = {
            name: options.name,
            url: options.url,
            ...(await settingsFrom(options)),
          };
          const removable = ["header", ...Object.keys(importSettings({}))];
          for (const option of options.unset?.map((name) => name.replace("date-order", "dateOrder")) ?? []) {
            if (!removable.includes(option)) throw new Error(`--unset takes one of: ${removable.join(", ")}.`);
            body[option] = option === "header" ? [] : null;
          }
          return showing(client, "PUT", path`/v2/feeds/${feed}`, options.owner, body);
        },
      ),
    );
  for (const [verb, paused, description] of [
    ["pause", true, "stop a feed's scheduled runs, and keep its values"],
    ["resume", false, "start a paused feed's scheduled runs again"],
  ] as const) {
    withOwner(command.command(`${verb} <name>`))
      .description(description)
      .action(
        remote<Options>(({ client, args: [name = ""], options }) =>
          showing(client, "PUT", path`/v2/feeds/${name}`, options.owner, { paused }),
        ),
      );
  }
  withOwner(command.command("remove <name>"))
    .description("remove a feed, and withdraw its values")
    .option("--undo", "also take back all that it brought, as the undo of an import does")
    .action(
      remote<Options & { undo?: boolean }>(async ({ client, args: [name = ""], options: { owner, undo } }) => {
        const removedFromLists = await client.intake.removeFeed(name, { owner, undo });
        const text = `Removed the feed ${name}${undo ? ", and took back all that it brought" : ""}.`;
        return { json: { removed: true, removedFromLists }, text: text + removalsText(removedFromLists) };
      }),
    );
}

export function feedCommand(program: Command): void {
  const command = program.command("feed").description("import URLs on a schedule");
  addSettingCommands(command);
  withOwner(command.command("list"))
    .description("list the feeds with their health")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const feeds = await client.all<Feed>("/v2/feeds", { owner });
        const text = table(feeds, {
          name: (feed) => feed.name,
          health: (feed) => feed.health,
          values: (feed) => feed.indicatorCount,
          every: (feed) => feed.every,
          "last success": (feed) => feed.lastSuccess,
          "next run": (feed) => feed.nextRun,
          failure: (feed) => feed.lastRun?.failure,
        });
        return { json: feeds, text };
      }),
    );
  withCredentials(withOwner(command.command("browse <url>")))
    .description("list the collections of a TAXII 2.1 server")
    .action(
      remote<Options>(async ({ client, args: [url = ""], options }) => {
        const found = await client.intake.browseTaxii(url, {
          header: await headersFrom(options),
          owner: options.owner,
        });
        const text = table(found, {
          title: ({ title }) => title,
          readable: ({ canRead }) => (canRead ? "yes" : "no"),
          url: ({ url }) => url,
        });
        return { json: found, text };
      }),
    );
  withOwner(command.command("show <name>"))
    .description("show a feed's settings and health")
    .action(
      remote<Options>(({ client, args: [name = ""], options }) =>
        showing(client, "GET", path`/v2/feeds/${name}`, options.owner),
      ),
    );
  withOwner(command.command("run <name>"))
    .description("run a feed now")
    .option("--force", "fetch it even if unchanged, and accept an answer that is empty or much shorter")
    .action(
      remote<Options & { force?: boolean }>(async ({ client, args: [name = ""], options: { owner, force, json } }) => {
        const run = await withProgress<FeedRun>(json, (onProgress) =>
          client.intake.runFeed(name, { owner, force, onProgress }),
        );
        if (run.failure) throw new Error(run.failure);
        return { json: run, text: [printable(outcomeOf(run)), ...remarksOf(run)].join("\n\n") };
      }),
    );
  withOwner(command.command("runs <name>"))
    .description("list a feed's last runs")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options: { owner } }) => {
        const runs = await client.all<FeedRun>(path`/v2/feeds/${name}/runs`, { owner });
        const text = table(runs, {
          id: (run) => run.id,
          started: (run) => run.dateAdded,
          status: (run) => run.status,
          outcome: outcomeOf,
        });
        return { json: runs, text };
      }),
    );
}
