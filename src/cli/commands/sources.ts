import type { Command } from "commander";
import type { Client, Decision, IndicatorAddress, Override, Source } from "../../client/index.ts";
import { path } from "../../client/index.ts";
import { sameName } from "../../values/text.ts";
import { CLAIM_STATE_WORDS } from "../../values/verdicts.ts";
import { type Result, remote, withOwner } from "../command.ts";
import { table } from "../output.ts";

type Options = { owner?: string };
type TakenBack = { observations?: boolean; observation?: string; votes?: boolean; hash?: string };

async function addressOf(client: Client, [type = "", value = ""]: string[], owner?: string): Promise<IndicatorAddress> {
  const types = await client.all<{ name: string; apiBranch: string }>("/v2/types/indicatorTypes");
  return { branch: types.find(({ name }) => sameName(name, type))?.apiBranch ?? type, value, owner };
}

const sourcesTable = (sources: Source[]) =>
  table(sources, {
    source: ({ name }) => name,
    kind: ({ kind, id }) => (kind === "import" ? `import ${id}` : kind),
    reliability: ({ reliability }) => reliability,
    verdict: ({ verdict }) => verdict,
    rating: ({ rating }) => rating,
    confidence: ({ confidence }) => confidence,
    claim: ({ state }) => CLAIM_STATE_WORDS[state],
    decides: ({ decides }) => decides,
    "first seen": ({ firstSeen }) => firstSeen,
    "last seen": ({ lastSeen }) => lastSeen,
    expires: ({ expires }) => expires,
    description: ({ description }) => description,
  });

const overridesTable = (overrides: Override[]) =>
  table(overrides, {
    field: ({ field }) => field,
    by: ({ by }) => by ?? "(not recorded)",
    time: ({ time }) => time,
    value: ({ value }) => value,
  });

async function whoSays(client: Client, indicator: IndicatorAddress) {
  const [sources, overrides] = await Promise.all([client.sources.list(indicator), client.sources.overrides(indicator)]);
  const decided = overrides.length > 0 ? `\n\nPeople decided:\n${overridesTable(overrides)}` : "";
  return { json: { sources, overrides }, text: sourcesTable(sources) + decided } satisfies Result;
}

export function sourcesCommands(program: Command): void {
  withOwner(program.command("sources <type> <value>"))
    .description('show who says what of an indicator, as in "sources Host example.com"')
    .action(
      remote<Options>(async ({ client, args, options: { owner } }) => {
        const { json, text } = await whoSays(client, await addressOf(client, args, owner));
        return { json: json.sources, text };
      }),
    );

  withOwner(program.command("decide <type> <value>"))
    .description("give an indicator your own verdict, scores or description, which outrank every source")
    .option("--verdict <verdict>", "malicious, benign or context")
    .option("--rating <0-5>", "set the rating")
    .option("--confidence <0-100>", "set the confidence")
    .option("--description <text>", "set the description")
    .action(
      remote<Options & Decision>(async ({ client, args, options }) => {
        const { owner, verdict, rating, confidence, description } = options;
        const decision = { verdict, rating, confidence, description };
        if (Object.values(decision).every((value) => value === undefined))
          throw new Error("Give at least one of --verdict, --rating, --confidence and --description.");
        const indicator = await addressOf(client, args, owner);
        await client.sources.decide(indicator, decision);
        return whoSays(client, indicator);
      }),
    );

  withOwner(program.command("take-back <type> <value>"))
    .description("withdraw your observations or false-positive votes, or take a wrong hash off a File")
    .option("--observations", "withdraw all of your observations")
    .option("--observation <id>", "withdraw one observation")
    .option("--votes", "withdraw your false-positive votes")
    .option("--hash <name>", "take off the File's md5, sha1 or sha256")
    .action(
      remote<Options & TakenBack>(
        async ({ client, args, options: { owner, observations, observation, votes, hash } }) => {
          const targets = [
            observations && "/observations",
            observation && path`/observations/${observation}`,
            votes && "/falsePositive",
            hash && path`/hashes/${hash}`,
          ].filter(Boolean);
          if (targets.length !== 1) throw new Error("Give one of --observations, --observation, --votes and --hash.");
          const { branch, value } = await addressOf(client, args, owner);
          await client.request("DELETE", path`/v2/indicators/${branch}/${value}` + targets[0], { query: { owner } });
          return { json: { removed: true }, text: "It is taken back." };
        },
      ),
    );

  withOwner(program.command("hand-back <type> <value>"))
    .description("withdraw what people decided about an indicator, so that its sources decide")
    .action(
      remote<Options>(async ({ client, args, options: { owner } }) => {
        const indicator = await addressOf(client, args, owner);
        await client.sources.handBack(indicator);
        return whoSays(client, indicator);
      }),
    );
}
