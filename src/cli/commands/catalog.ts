import { text as readAll } from "node:stream/consumers";
import type { Command } from "commander";
import type { CatalogAddition, CatalogEntry, FeedRun } from "../../client/index.ts";
import { totalRemovals } from "../../values/terms/list-removals.ts";
import { formatCount, quote, sameName } from "../../values/text.ts";
import { remote, removalsText, withOwner } from "../command.ts";
import { withProgress } from "../intake.ts";
import { fields, table } from "../output.ts";
import { wordError } from "../wording.ts";

interface Options {
  owner?: string;
  starter?: boolean;
  baseUrl?: string;
  key?: string;
  dryRun?: boolean;
}

const kindOf = ({ kind }: Pick<CatalogEntry, "kind">) => (kind === "feed" ? "feed" : "warning list");

const marksOf = ({ added, starter, needsKey, verdict }: CatalogEntry) =>
  [added && "added", starter && "starter", needsKey && "needs a key", verdict === "context" && "context"].filter(
    Boolean,
  );

function report(additions: CatalogAddition[], isDryRun?: boolean): string {
  const rows = table(additions, {
    name: (one) => one.name,
    kind: kindOf,
    status: (one) => one.status,
    values: (one) => one.count && formatCount(one.count),
    failure: (one) => one.failure && wordError(one.failure),
  });
  const removals = removalsText(totalRemovals(additions.flatMap((one) => one.removedFromLists ?? [])), isDryRun);
  if (isDryRun) return `${rows}\n\nThis was a dry run, so nothing was added.${removals}`;
  if (!additions.some(({ status }) => status === "paused")) return rows + removals;
  return `${rows}${removals}\n\nThe feeds are paused, because a warning list could not be added. Run this command again once that is mended, or start a feed without it by "threatkeep catalog add NAME".`;
}

export function catalogCommand(program: Command): void {
  const command = program.command("catalog").description("add well-known feeds and warning lists by name");
  withOwner(command.command("list"))
    .description("list what the catalog offers")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const entries = await client.catalog.list(owner);
        const text = table(entries, {
          name: (one) => one.name,
          kind: kindOf,
          notes: marksOf,
          holds: (one) => one.description,
        });
        return { json: entries, text };
      }),
    );
  withOwner(command.command("show <name>"))
    .description("show an entry's address, terms of use and settings")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options: { owner } }) => {
        const entry = (await client.catalog.list(owner)).find((one) => sameName(one.name, name));
        if (!entry) throw new Error(`The catalog has no entry ${quote(name)}.`);
        return { json: entry, text: fields(entry) };
      }),
    );
  withOwner(command.command("add [name...]"))
    .description("add entries and fetch them now, the warning lists first")
    .option("--starter", "add the starter set, which needs no key")
    .option("--key <key>", 'your key for a feed that needs one; "-" reads it from standard input')
    .option("--dry-run", "say what the warning lists would take off the block lists, and add nothing")
    .option("--base-url <url>", "fetch from this mirror, as URL/HOST/PATH of each real address")
    .action(
      remote<Options>(
        async ({ client, args: names, options: { owner, starter, baseUrl, dryRun, json, ...options } }) => {
          const key = options.key === "-" ? await readAll(process.stdin) : options.key;
          const additions = await withProgress(json, (onProgress: (run: FeedRun) => void) =>
            client.catalog.add({ names, starter, baseUrl, key, dryRun, owner, onProgress }),
          );
          if (additions.some(({ status }) => status === "failed")) process.exitCode = 1;
          return { json: additions, text: report(additions, dryRun) };
        },
      ),
    );
}
