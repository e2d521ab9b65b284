import { text } from "node:stream/consumers";
import { type Command, Option } from "commander";
import type { GroupMapping, IdentityProvider, ProviderChanges } from "../../../client/index.ts";
import { CLEARANCES, ROLES } from "../../../values/access.ts";
import { type Result, remote } from "../../command.ts";
import { openInput } from "../../input.ts";
import { fields, printable, table } from "../../output.ts";

type Options = Omit<ProviderChanges, "clientSecret"> & { secretFile?: string };
type MappingOptions = Pick<GroupMapping, "role" | "clearance" | "instanceAdmin"> & { owner?: string };

const withSettings = (command: Command) =>
  command
    .option("--secret-file <file>", 'a file that holds the client secret, or "-" for standard input')
    .addOption(new Option("--client-authentication <how>", "how to send the secret (basic)").choices(["basic", "post"]))
    .option("--scopes <words>", "the scopes to ask for (openid profile email)")
    .option("--groups-claim <claim>", "the claim that lists a person's groups (groups)")
    .option("--user-name-claim <claim>", "the claim that gives a new user's name (preferred_username)");

async function settingsFrom(options: Options): Promise<ProviderChanges> {
  const { name, issuer, clientId, secretFile, clientAuthentication, scopes, groupsClaim, userNameClaim } = options;
  const clientSecret = secretFile === undefined ? undefined : (await text(openInput(secretFile))).trim();
  return { name, issuer, clientId, clientSecret, clientAuthentication, scopes, groupsClaim, userNameClaim };
}

function shown(provider: IdentityProvider): Result {
  const { mappings, ...settings } = provider;
  const columns = {
    group: ({ group }: GroupMapping) => group,
    gives: ({ ownerName, role, clearance }: GroupMapping) =>
      ownerName === undefined ? "instance administrator" : `${role} of ${ownerName} (${clearance})`,
  };
  const none = 'No group is mapped, so nobody can sign in through it. Map one with "threatkeep sso map".';
  return { json: provider, text: `${fields(settings)}\n\n${table(mappings, columns, none)}` };
}

const withTarget = (command: Command) =>
  command
    .option("--owner <name>", "the organization or community")
    .addOption(new Option("--instance-admin", "the group's members are instance administrators").conflicts("owner"));

function providerCommands(command: Command): void {
  withSettings(command.command("add <name> <issuer>").requiredOption("--client-id <id>", "the provider's id for us"))
    .description("add a provider, and print the redirect address to register there")
    .action(
      remote<Options>(async ({ client, args: [name = "", issuer = ""], options }) => {
        const settings = { ...(await settingsFrom(options)), name, issuer, clientId: options.clientId ?? "" };
        return shown(await client.identityProviders.add(settings));
      }),
    );
  command
    .command("list")
    .description("list the providers")
    .action(
      remote(async ({ client }) => {
        const providers = await client.identityProviders.list();
        const text = table(providers, {
          name: ({ name }) => name,
          issuer: ({ issuer }) => issuer,
          mappings: ({ mappings }) => mappings.length,
          users: ({ userCount }) => userCount,
          state: ({ disabled }) => (disabled ? "disabled" : "enabled"),
        });
        return { json: providers, text };
      }),
    );
  command
    .command("show <name>")
    .description("show a provider and its mappings")
    .action(remote(async ({ client, args: [name = ""] }) => shown(await client.identityProviders.get(name))));
  withSettings(
    command.command("set <name>").option("--name <name>").option("--issuer <url>").option("--client-id <id>"),
  )
    .description("change a provider")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options }) =>
        shown(await client.identityProviders.change(name, await settingsFrom(options))),
      ),
    );
  for (const disabled of [true, false]) {
    command
      .command(`${disabled ? "disable" : "enable"} <name>`)
      .description(disabled ? "refuse sign-ins through a provider, and end its users' sessions" : "allow them again")
      .action(
        remote(async ({ client, args: [name = ""] }) =>
          shown(await client.identityProviders.change(name, { disabled })),
        ),
      );
  }
  command
    .command("remove <name>")
    .description("remove a provider; its users stay, with no access")
    .action(
      remote(async ({ client, args: [name = ""] }) => {
        await client.identityProviders.remove(name);
        return { json: { removed: true }, text: `Removed ${printable(name)}.` };
      }),
    );
}

function mappingCommands(command: Command): void {
  withTarget(command.command("map <name> <group>"))
    .description("give a provider's group a role in an owner, or change it")
    .option("--role <role>", `${ROLES.join(", ")} (reader for a new mapping)`)
    .option("--clearance <level>", `${CLEARANCES.join(", ")} (amber for a new mapping)`)
    .action(
      remote<MappingOptions>(async ({ client, args: [name = "", group = ""], options }) => {
        const { owner: ownerName, role, clearance, instanceAdmin } = options;
        return shown(await client.identityProviders.map(name, { group, ownerName, role, clearance, instanceAdmin }));
      }),
    );
  withTarget(command.command("unmap <name> <group>"))
    .description("remove a mapping; the group's members lose what it gave at once")
    .action(
      remote<MappingOptions>(async ({ client, args: [name = "", group = ""], options: { owner, instanceAdmin } }) =>
        shown(await client.identityProviders.unmap(name, { group, ownerName: owner, instanceAdmin })),
      ),
    );
}

export function ssoCommand(program: Command): void {
  const command = program.command("sso").description("manage single sign-on through OpenID Connect providers");
  providerCommands(command);
  mappingCommands(command);
  command
    .command("link <name> <user> <subject>")
    .description("move an existing user to single sign-on; their password and second factor are removed")
    .action(
      remote(async ({ client, args: [name = "", userName = "", subject = ""] }) => ({
        json: await client.users.link(userName, name, subject),
        text: printable(`${userName} now signs in through ${name}.`),
      })),
    );
  command
    .command("unlink <user>")
    .description("make a user of single sign-on a local one")
    .action(
      remote(async ({ client, args: [userName = ""] }) => ({
        json: await client.users.unlink(userName),
        text: `${printable(userName)} is now a local user. Give them a password with "threatkeep user rotate --console".`,
      })),
    );
}
