import type { Command } from "commander";
import type { Profile } from "../../client/index.ts";
import { remote } from "../command.ts";
import { fields, printable, table } from "../output.ts";

const section = (title: string, shown: number, total: number, body: string) =>
  total === 0 ? [] : `${title}${shown < total ? ` (the newest ${shown} of ${total})` : ""}\n${body}`;

const ifAny = (values: string[]) => (values.length > 0 ? values : undefined);

function show({ group, namesakes, others, matrix, reports, indicators, ...profile }: Profile): string {
  const onMatrix = new Set(matrix.flatMap(({ techniques }) => techniques.map(({ id }) => id)));
  const related = profile.related.filter(({ id }) => !onMatrix.has(id));
  const heading = fields({
    name: `${group.name} (${group.type} ${group.id}, ${group.ownerName})`,
    id: group.externalId,
    revoked: group.revoked ? "Its sources have taken it back." : undefined,
    aliases: ifAny(group.aliases),
    gathers: ifAny(namesakes.map(({ id, securityLabel }) => `${id}${securityLabel ? ` (${securityLabel})` : ""}`)),
    "see also": ifAny(others.map(({ id, type, name, ownerName }) => `${name} (${type} ${id}, ${ownerName})`)),
  });
  const relationships = table(related, {
    source: ({ direction, name, through = group.name }) => (direction === "from" ? through : name),
    relationship: ({ relationship }) => relationship,
    target: ({ direction, name, through = group.name }) => (direction === "from" ? name : through),
    type: ({ type }) => type,
  });
  const cells = matrix.flatMap(({ tactic, techniques }) => techniques.map((one) => ({ tactic, ...one })));
  const techniques = table(cells, {
    tactic: ({ tactic }) => tactic,
    id: ({ externalId }) => externalId,
    technique: ({ name }) => name,
    through: ({ through }) => through,
  });
  const timeline = table(reports, {
    date: ({ date }) => date.slice(0, 10),
    type: ({ type }) => type,
    name: ({ name }) => name,
  });
  const values = table(indicators, {
    value: ({ summary }) => summary,
    type: ({ type }) => type,
    verdict: ({ verdict }) => verdict,
    through: ({ through }) => through,
  });
  return [
    heading,
    group.description ? printable(group.description) : [],
    section("Relationships", related.length, related.length, relationships),
    section("Techniques", cells.length, cells.length, techniques),
    section("Reports", reports.length, profile.reportCount, timeline),
    section("Active indicators", indicators.length, profile.indicatorCount, values),
  ]
    .flat()
    .join("\n\n");
}

export function profileCommand(program: Command): void {
  program
    .command("profile <name...>")
    .description("show all that is known of an actor, malware or other group, by its name, alias or external id")
    .option("--owner <name>", "look only in this owner")
    .option("--limit <number>", "how many indicators to show, up to 10000", "100")
    .action(
      remote<{ owner?: string; limit: string }>(async ({ client, args, options: { owner, limit } }) => {
        const profile = await client.profile(args.join(" "), { owner, resultLimit: Number(limit) });
        return { json: profile, text: show(profile) };
      }),
    );
}
