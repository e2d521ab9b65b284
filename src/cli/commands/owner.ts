import type { Command } from "commander";
import { path } from "../../client/index.ts";
import type { Owner } from "../../client/types.ts";
import { remote, remove } from "../command.ts";
import { table } from "../output.ts";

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
    .action(remote(({ client, args: [name = ""] }) => remove(client, path`/v2/admin/owners/${name}`, name)));
}
