import { type Command, Option } from "commander";
import type { Client, NewUser, UserChanges } from "../../../client/index.ts";
import type { Account } from "../../../features/accounts/schema.ts";
import { type Result, remote } from "../../command.ts";
import type { DataFolder } from "../../data-folder.ts";
import { fields, printable, table } from "../../output.ts";
import { clearanceOption, roleOption } from "./member.ts";
import { lockOutWarnings, removeUserCommand } from "./user-removal.ts";

interface Options extends Partial<Record<keyof typeof KINDS | "observations" | "instanceAdmin", boolean>> {
  org?: string;
  role?: string;
  clearance?: string;
  firstName?: string;
  lastName?: string;
  pseudonym?: string;
}

const KINDS = {
  api: "a key for the API",
  taxii: "a password for TAXII",
  console: "a password for the web console",
  token: "a bearer token, for a tool that cannot sign",
  misp: "a key for MISP's API, for a tool that was made for MISP",
};
const kindNames = Object.keys(KINDS) as (keyof typeof KINDS)[];

function withKindOptions(command: Command): Command {
  for (const kind of kindNames) {
    command.addOption(new Option(`--${kind}`, KINDS[kind]).conflicts(kindNames.filter((other) => other !== kind)));
  }
  return command;
}

const withProfileOptions = (command: Command) =>
  command
    .option("--first-name <name>")
    .option("--last-name <name>")
    .option("--pseudonym <name>", "the name to show in owners whose members are anonymous")
    .option("--observations", "count the user's observations and false positives (on for a new user)")
    .option("--no-observations", "do not count them")
    .option("--instance-admin", "let the user manage owners, users and settings")
    .option("--no-instance-admin", "make the user an ordinary user again");

const kindFrom = (options: Options) => kindNames.find((kind) => options[kind]);

function profileFrom({ firstName, lastName, pseudonym, observations, instanceAdmin }: Options) {
  return { firstName, lastName, pseudonym, instanceAdmin, countsObservations: observations };
}

const show = (users: Account[]) =>
  table(users, {
    user: (user) => user.userName,
    organization: (user) => user.organization,
    "signs in to": (user) => [
      ...(user.identity ? ["console (single sign-on)"] : []),
      ...user.kinds.map((kind) => (kind === "console" && user.hasSecondFactor ? "console (with a code)" : kind)),
    ],
    roles: (user) => user.memberships.map(({ role, owner, clearance }) => `${role} of ${owner} (${clearance})`),
    state: (user) => [
      user.disabled ? "disabled" : "enabled",
      ...(user.instanceAdmin ? ["instance administrator"] : []),
    ],
  });

function issued({ credentials: { url, caFile, serverName } }: Client, user: Account): Result {
  const { userName, organization: owner, accessId, secretKey, password, token, key } = user;
  if (key) {
    const advice = "Save the key now. It is not shown again. Give the tool this key, and the URL as MISP's address.";
    return { json: { userName, key }, text: `${fields({ userName, url: new URL(url).origin, key })}\n\n${advice}` };
  }
  if (token) {
    const advice =
      "Save the token now. It is not shown again, and works only while the setting bearerTokensEnabled is true.";
    return { json: { userName, token }, text: `${fields({ userName, token })}\n\n${advice}` };
  }
  const json = password ? { userName, password } : { url, owner, userName, accessId, secretKey, caFile, serverName };
  return { json, text: `${fields(json)}\n\nSave the ${password ? "password" : "key"} now. It is not shown again.` };
}

async function change(client: Client, folder: DataFolder, name: string, changes: UserChanges): Promise<Result> {
  const losesRights = changes.disabled || changes.instanceAdmin === false;
  const warnings = losesRights ? lockOutWarnings(await client.users.get(name), folder) : [];
  const user = await client.users.change(name, changes);
  return { json: user, text: [show([user]), ...warnings.map(printable)].join("\n\n") };
}

function signInCommands(command: Command): void {
  command
    .command("sessions <name>")
    .description("list a user's console sessions")
    .action(
      remote(async ({ client, args: [name = ""] }) => {
        const sessions = await client.users.sessions(name);
        const text = table(sessions, {
          id: ({ id }) => id,
          started: ({ started }) => started,
          "last used": ({ lastUsed }) => lastUsed,
          from: ({ address }) => address,
          browser: ({ userAgent }) => userAgent,
        });
        return { json: sessions, text };
      }),
    );
  command
    .command("sign-out <name> [session]")
    .description("end all of a user's console sessions, or the one with that id")
    .action(
      remote(async ({ client, args: [name = "", id] }) => {
        await client.users.endSessions(name, id);
        return { json: { ended: true }, text: id ? "The session has ended." : `${printable(name)} is signed out.` };
      }),
    );
  command
    .command("reset-second-factor <name>")
    .description("remove a user's second factor and recovery codes, and end their sessions")
    .action(
      remote(async ({ client, args: [name = ""] }) => {
        await client.users.resetSecondFactor(name);
        return {
          json: { reset: true },
          text: `${printable(name)} has no second factor now, and can set up a new one.`,
        };
      }),
    );
}

export function userCommand(program: Command): void {
  const command = program.command("user").description("manage users and their keys");
  const add = command.command("add <name>").description("add a user, with a key for the API unless told otherwise");
  add.requiredOption("--org <name>", "the user's organization").addOption(roleOption()).addOption(clearanceOption());
  withProfileOptions(withKindOptions(add)).action(
    remote<Options>(async ({ client, args: [userName], options }) => {
      const { org: organization, role, clearance } = options;
      const body = { userName, organization, role, clearance, kind: kindFrom(options), ...profileFrom(options) };
      return issued(client, await client.users.add(body as NewUser));
    }),
  );
  command
    .command("list")
    .description("list the users")
    .action(
      remote(async ({ client }) => {
        const users = await client.users.list();
        return { json: users, text: show(users) };
      }),
    );
  withProfileOptions(command.command("set <name>").description("change a user")).action(
    remote<Options>(({ client, args: [name = ""], options, folder }) =>
      change(client, folder, name, profileFrom(options)),
    ),
  );
  for (const [verb, disabled] of [
    ["disable", true],
    ["enable", false],
  ] as const) {
    command
      .command(`${verb} <name>`)
      .description(disabled ? "refuse a user's requests from now on" : "let a disabled user in again")
      .action(remote(({ client, args: [name = ""], folder }) => change(client, folder, name, { disabled })));
  }
  withKindOptions(
    command.command("rotate <name>").description("replace a user's key or password, or give them one"),
  ).action(
    remote<Options>(async ({ client, args: [name = ""], options, folder }) => {
      const user = await client.users.rotate(name, kindFrom(options));
      // Otherwise an administrator who rotates their own key would lock the commands out.
      const admin = folder.admin();
      if (user.secretKey && admin && admin.accessId === user.accessId)
        folder.writeAdmin({ ...admin, secretKey: user.secretKey });
      return issued(client, user);
    }),
  );
  signInCommands(command);
  removeUserCommand(command);
}
