import type { Command } from "commander";
import { type OwnerContents, path } from "../../../client/index.ts";
import type { Owner } from "../../../client/types.ts";
import { remote } from "../../command.ts";
import { fields, printable, table } from "../../output.ts";

const show = (owners: Owner[]) =>
  table(owners, { id: ({ id }) => id, name: ({ name }) => name, type: ({ type }) => type });

export function ownerCommand(program: Command): void {
  const command = program.command("owner").description("manage organizations and communities");
  command
    .command("add <name>")
    .description("add an organization")
    .option("--community", "add a community instead")
    .action(
      remote<{ community?: boolean }>(async ({ client, args: [name], options }) => {
        const body = { name, type: options.community ? "Community" : "Organization" };
        const { owner } = await client.data<{ owner: Owner }>("POST", "/v2/admin/owners", { body });
        return { json: owner, text: show([owner]) };
      }),
    );
  command
    .command("list")
    .description("list the owners")
    .action(
      remote(async ({ client }) => {
        const owners = await client.all<Owner>("/v2/admin/owners");
        return { json: owners, text: show(owners) };
      }),
    );
  command
    .command("rename <name> <new-name>")
    .description("rename an owner")
    .action(
      remote(async ({ client, args: [old = "", name] }) => {
        const { owner } = await client.data<{ owner: Owner }>("PUT", path`/v2/admin/owners/${old}`, { body: { name } });
        return { json: owner, text: show([owner]) };
      }),
    );
  command
    .command("remove <name>")
    .description("remove an owner that has no users and no data")
    .option("--force", "also remove its block lists and feeds")
    .option("--dry-run", "only say what it has")
    .action(
      remote<{ force?: boolean; dryRun?: boolean }>(
        async ({ client, args: [name = ""], options: { force, dryRun } }) => {
          const target = path`/v2/admin/owners/${name}`;
          const { contents } = await client.data<{ contents: OwnerContents }>("GET", `${target}/contents`);
          if (!dryRun) await client.request("DELETE", target, { query: { force } });
          const held = Object.entries(contents).filter(
            ([, value]) => (Array.isArray(value) ? value.length : value) > 0,
          );
          const lead = dryRun ? "Nothing was changed." : `Removed ${printable(name)}.`;
          const rest = held.length > 0 ? ` It ${dryRun ? "has" : "had"}:\n\n${fields(Object.fromEntries(held))}` : "";
          return { json: { removed: !dryRun, ...contents }, text: lead + rest };
        },
      ),
    );
}
