import type { Command } from "commander";
import type { SourceScore } from "../../client/index.ts";
import { moment, remote, withOwner } from "../command.ts";
import { table } from "../output.ts";

function closestOverlap({ live, overlaps: [closest] }: SourceScore) {
  return closest && `${Math.round((100 * closest.count) / live)}% in ${closest.name}`;
}

const scoreTable = (scores: SourceScore[]) =>
  table(
    scores,
    {
      source: ({ name }) => name,
      live: ({ live }) => live,
      unique: ({ unique }) => unique,
      first: ({ first }) => first,
      "lead (hours)": ({ medianLeadHours }) => medianLeadHours,
      hits: ({ hits }) => hits,
      "unique hits": ({ uniqueHits }) => uniqueHits,
      "false positives": ({ falsePositives }) => falsePositives,
      "warning-listed": ({ warningListed }) => warningListed,
      overlap: closestOverlap,
    },
    "No source has brought an indicator in that time.",
  );

export function sourceCommand(program: Command): void {
  const source = program.command("source").description("compare the sources");
  withOwner(source.command("report"))
    .description("show what each source brings that no other does, how early, and what it caught")
    .option("--since <time>", "start the period at this time, or this long ago (30d)")
    .action(
      remote<{ owner?: string; since?: string }>(async ({ client, options: { owner, since } }) => {
        const scores = await client.sources.report({ owner, since: moment(since) });
        return { json: scores, text: scoreTable(scores) };
      }),
    );
}
