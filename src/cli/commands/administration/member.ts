import { type Command, Option } from "commander";
import { path } from "../../../client/index.ts";
import type { Member } from "../../../features/accounts/schema.ts";
import { CLEARANCES, ROLES } from "../../../values/access.ts";
import { remote, remove } from "../../command.ts";
import { table } from "../../output.ts";

export type { Member };

export const roleOption = () => new Option("--role <role>", ROLES.join(", ")).makeOptionMandatory();
export const clearanceOption = () =>
  new Option(
    "--clearance <level>",
    `the highest TLP level that the user may see: ${CLEARANCES.join(", ")} (red for a new member)`,
  );

const show = (members: Member[]) =>
  table(members, {
    user: (one) => one.userName,
    owner: (one) => one.owner,
    role: (one) => one.role,
    clearance: (one) => one.clearance,
  });

export function memberCommand(program: Command): void {
  const command = program.command("member").description("manage who belongs to an owner");
  const inOwner = (usage: string) =>
    command.command(usage).requiredOption("--owner <name>", "the organization or community");
  inOwner("add <user>")
    .alias("set")
    .description("make a user a member, or change their role and clearance")
    .addOption(roleOption())
    .addOption(clearanceOption())
    .action(
      remote<Member>(async ({ client, args: [user = ""], options: { owner, role, clearance } }) => {
        const target = path`/v2/admin/owners/${owner}/members/${user}`;
        const { member } = await client.data<{ member: Member }>("PUT", target, { body: { role, clearance } });
        return { json: member, text: show([member]) };
      }),
    );
  inOwner("list")
    .description("list an owner's members")
    .action(
      remote<Member>(async ({ client, options }) => {
        const members = await client.all<Member>(path`/v2/admin/owners/${options.owner}/members`);
        return { json: members, text: show(members) };
      }),
    );
  inOwner("remove <user>")
    .description("end a membership")
    .action(
      remote<Member>(({ client, args: [user = ""], options: { owner } }) =>
        remove(client, path`/v2/admin/owners/${owner}/members/${user}`, `${user} from ${owner}`),
      ),
    );
}
