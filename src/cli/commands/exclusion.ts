import type { Command } from "commander";
import { path } from "../../client/index.ts";
import type { Exclusion } from "../../features/exclusions/schema.ts";
import { remote, remove } from "../command.ts";
import { table } from "../output.ts";

const show = (exclusions: Exclusion[]) =>
  table(exclusions, { type: (one) => one.type, value: (one) => one.value, added: (one) => one.dateAdded });

export function exclusionCommand(program: Command): void {
  const command = program.command("exclusion").description("manage the values that no owner may store");
  command
    .command("add <type> <value>")
    .description("exclude a value; a CIDR also excludes the addresses in it")
    .action(
      remote(async ({ client, args: [type, value] }) => {
        const { exclusion } = await client.data<{ exclusion: Exclusion }>("POST", "/v2/admin/exclusions", {
          body: { type, value },
        });
        return { json: exclusion, text: show([exclusion]) };
      }),
    );
  command
    .command("list")
    .description("list the exclusions")
    .action(
      remote(async ({ client }) => {
        const exclusions = await client.all<Exclusion>("/v2/admin/exclusions");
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
