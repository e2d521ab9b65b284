import type { Command } from "commander";
import type { SearchPage } from "../../client/index.ts";
import { valuesInText } from "../../values/scanning/values-in-text.ts";
import { moment, remote, repeatable } from "../command.ts";
import { printable } from "../output.ts";

interface Options extends Partial<Record<"owner" | "since" | "until", string>> {
  type?: string[];
  limit: string;
}

function show({ result, resultCount, pendingCount }: SearchPage): string {
  const paragraphs = result.map(({ id, type, name, ownerName, snippet, foundIn }) => {
    const heading = printable(`${name} (${type} ${id}, ${ownerName})`);
    return foundIn === "Name" ? heading : `${heading}\n  ${printable(`${foundIn}: ${snippet}`)}`;
  });
  if (resultCount === 0) paragraphs.push("Nothing holds all of these words.");
  if (resultCount > result.length) paragraphs.push(`These are the best ${result.length} of ${resultCount}.`);
  if (pendingCount) paragraphs.push(`Items that are still being indexed, and may be missing: ${pendingCount}.`);
  return paragraphs.join("\n\n");
}

export function searchCommands(program: Command): void {
  program
    .command("search <words...>")
    .description(`find groups, tasks and victims by their words; write a phrase as '"invoice portal"'`)
    .option("--type <type>", "only this type, such as Report or Task; repeatable", repeatable)
    .option("--since <time>", "only what was added since this date or time, or in the last duration, such as 30d")
    .option("--until <time>", "only what was added until this date or time, or until this long ago")
    .option("--owner <name>", "search only this owner")
    .option("--limit <number>", "how many results to show, up to 1000", "100")
    .action(
      remote<Options>(async ({ client, args, options: { type, owner, since, until, limit } }) => {
        const options = { type, owner, since: moment(since), until: moment(until), resultLimit: Number(limit) };
        const page = await client.search(args.join(" "), options);
        // Otherwise a pasted line of a log would seem to hold nothing that is known.
        const needsLookup = page.resultCount === 0 && valuesInText(args.join(" ")).values.length > 0;
        const hint = needsLookup
          ? ' To check the hosts, addresses and hashes among them, use "threatkeep lookup".'
          : "";
        return { json: page.result, text: show(page) + hint };
      }),
    );

  program
    .command("reindex")
    .description("make the search index anew, in the background")
    .action(
      remote(async ({ client }) => {
        const index = await client.rebuildSearchIndex();
        return { json: index, text: `Items to index: ${index.pendingCount}. Search goes on working meanwhile.` };
      }),
    );
}
