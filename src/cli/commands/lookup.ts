import type { Command } from "commander";
import type { Lookup } from "../../client/lists.ts";
import { settings } from "../../core/access/index.ts";
import { withoutComment } from "../../formats/reading/comments.ts";
import { bufferSource, collect } from "../../io/bytes.ts";
import { readText, splitLines } from "../../io/text.ts";
import { inRequests, valuesInText } from "../../values/scanning/values-in-text.ts";
import { remote } from "../command.ts";
import { openInput } from "../input.ts";
import { table } from "../output.ts";

const VALUES_AT_ONCE = settings.maxLookupValues.fallback;

/** What looks like a comment in a line of a log, as in "client 10.1.2.3#3076: query: …", may hold its values. */
function wantedIn(line: string): string {
  const bare = withoutComment(line);
  const rest = /[\s"=,]/.test(bare) ? line.slice(line.indexOf(bare) + bare.length) : "";
  return rest && valuesInText(rest).values.length > 0 ? line.trim() : bare;
}

async function valuesIn(file: string): Promise<string[]> {
  const values: string[] = [];
  for await (const lines of splitLines(readText(bufferSource(await collect(openInput(file)))))) {
    for (const { text } of lines) values.push(wantedIn(text));
  }
  return values.filter(Boolean);
}

/** A row for each match, and one for each value that has none. */
function show(lookups: Lookup[]): string {
  const rows = lookups
    .flatMap<Lookup>((lookup) => lookup.found ?? lookup)
    .flatMap((lookup) =>
      (lookup.matches.length > 0 ? lookup.matches : [undefined]).map((match) => ({ lookup, match })),
    );
  const namesBehind = ({ match }: (typeof rows)[number]) =>
    [...(match?.actors ?? []), ...(match?.reports ?? [])].map(({ name }) => name);
  return table(rows, {
    value: ({ lookup }) => lookup.value,
    match: ({ match }) => (match ? `${match.summary}${match.active === false ? " (inactive)" : ""}` : "none"),
    type: ({ lookup, match }) => match?.type ?? lookup.type ?? "unknown",
    via: ({ match }) => match?.via,
    owner: ({ match }) => match?.ownerName,
    verdict: ({ match }) => match?.verdict,
    rating: ({ match }) => match?.rating,
    confidence: ({ match }) => match?.confidence,
    warnings: ({ lookup }) => lookup.warnings,
    ...(rows.some((row) => namesBehind(row).length > 0) && { behind: namesBehind }),
  });
}

export function lookupCommand(program: Command): void {
  program
    .command("lookup [values...]")
    .description("look up values, and the blocks, parent domains and hosts that cover them")
    .option("--file <file>", "read values or lines of text from this file; - is standard input")
    .option("--owner <name>", "search only this owner")
    .option("--include-inactive", "also show inactive indicators")
    .action(
      remote<{ file?: string; owner?: string; includeInactive?: boolean }>(async ({ client, args, options }) => {
        const { file, owner, includeInactive } = options;
        if (args.length === 0 && file === undefined) throw new Error("Give the values to look up, or --file.");
        const values = file === undefined ? args : args.concat(await valuesIn(file));
        const lookups: Lookup[] = [];
        for (const some of inRequests(values, VALUES_AT_ONCE)) {
          lookups.push(...(await client.lookup(some, { owner, includeInactive })));
        }
        return { json: lookups, text: show(lookups) };
      }),
    );
}
