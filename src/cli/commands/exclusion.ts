import type { Command } from "commander";
import { path } from "../../client/index.ts";
import type { Exclusion } from "../../features/exclusions/schema.ts";
import { remote, removalsText, remove } from "../command.ts";
import { table } from "../output.ts";

const show = (exclusions: Exclusion[]) =>
  table(exclusions, {
    type: (one) => one.type,
    value: (one) => one.value,
    subdomains: (one) => (one.subdomains ? "yes" : ""),
    added: (one) => one.dateAdded,
  });

export function exclusionCommand(program: Command): void {
  const command = program.command("exclusion").description("manage the values that no owner may store");
  command
    .command("add <type> <value>")
    .description("exclude a value; a CIDR also excludes the addresses in it")
    .option("--subdomains", "for a Host, also exclude the names below it, and URLs and mail addresses on them")
    .option("--no-subdomains", "for a Host that is excluded already, exclude only the name itself")
    .option("--dry-run", "say what the block lists would lose, and change nothing")
    .action(
      remote<{ subdomains?: boolean; dryRun?: boolean }>(async ({ client, args: [type = "", value = ""], options }) => {
        const { exclusion, removedFromLists } = await client.exclusions.add(type, value, options);
        const outcome = options.dryRun ? "Nothing was changed." : show([exclusion]);
        return {
          json: { ...exclusion, removedFromLists },
          text: outcome + removalsText(removedFromLists, options.dryRun),
        };
      }),
    );
  command
    .command("list")
    .description("list the exclusions")
    .action(
      remote(async ({ client }) => {
        const exclusions = await client.exclusions.all();
        return { json: exclusions, text: show(exclusions) };
      }),
    );
  command
    .command("remove <type> <value>")
    .description("allow a value again")
    .action(
      remote(({ client, args: [type = "", value = ""] }) =>
        remove(client, path`/v2/admin/exclusions/${type}/${value}`, `the exclusion of ${value}`),
      ),
    );
}
