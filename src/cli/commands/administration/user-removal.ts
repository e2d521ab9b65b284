// What the commands say before and after a user loses their place.
import type { Command } from "commander";
import type { Account, UserHoldings } from "../../../client/index.ts";
import { remote, repeatable } from "../../command.ts";
import type { DataFolder } from "../../data-folder.ts";
import { printable } from "../../output.ts";

interface Options {
  handOverTo?: string[];
  rotateLists?: boolean;
  force?: boolean;
  dryRun?: boolean;
}

/** What stops working if this user can no longer administer. */
export function lockOutWarnings(user: Account, folder: DataFolder): string[] {
  return [
    user.accessId !== undefined &&
      folder.admin()?.accessId === user.accessId &&
      `The key in admin.json is that of ${user.userName}, and the commands stop working without it. Run "threatkeep recover" to put another administrator's key there.`,
    user.isLastAdminWithPassword &&
      `No other instance administrator has a password, so without ${user.userName} nobody can open Administration in the console with one. Give one a password with "threatkeep user rotate NAME --console".`,
  ].filter((warning) => typeof warning === "string");
}

function holdingsText(holdings: UserHoldings, { rotateLists, dryRun }: Options): string[] {
  const { tasks, openTaskCount, completedTaskCount, importCount, unfinishedJobCount, lists } = holdings;
  const kept = `${dryRun ? "would still work" : "still works"}; "threatkeep list rotate" replaces it`;
  const address = rotateLists
    ? `${dryRun ? "would be" : "has been"} replaced, so update the devices that use it`
    : kept;
  const counts = {
    "More open tasks": openTaskCount - tasks.length,
    "Completed tasks, whose History keeps their name": completedTaskCount,
    "Imports, which keep their name": importCount,
    "Unfinished imports and batch jobs, which stop": unfinishedJobCount,
  };
  return [
    ...tasks.map(
      ({ id, name, ownerName, successor = "nobody" }) =>
        `The task ${id} of ${ownerName}, "${name}", ${dryRun ? "would go" : "went"} to ${successor}.`,
    ),
    ...Object.entries(counts).flatMap(([what, count]) => (count > 0 ? `${what}: ${count}.` : [])),
    ...lists.map(
      ({ name, ownerName }) => `They could see the address of the block list ${name} of ${ownerName}. It ${address}.`,
    ),
  ];
}

export function removeUserCommand(command: Command): void {
  command
    .command("remove <name>")
    .description("remove a user; the data that they wrote is kept, under their name")
    .option(
      "--hand-over-to <user>",
      "who gets their open tasks; repeat it, and the first who can gets each",
      repeatable,
    )
    .option("--rotate-lists", "give a new address to each block list whose address they could see")
    .option("--force", "go on although nobody whom you named can take some task")
    .option("--dry-run", "only say what they have, and what would happen to it")
    .action(
      remote<Options>(async ({ client, args: [name = ""], options, folder }) => {
        const { handOverTo, rotateLists, force, dryRun = false } = options;
        const warnings = lockOutWarnings(await client.users.get(name), folder);
        const holdings = await client.users.holdings(name, handOverTo);
        if (!dryRun) await client.users.remove(name, { handOverTo, rotateLists, force });
        const lines = [
          dryRun ? "Nothing was changed." : `Removed ${name}.`,
          ...holdingsText(holdings, options),
          ...warnings,
        ];
        return { json: { removed: !dryRun, ...holdings, warnings }, text: lines.map(printable).join("\n") };
      }),
    );
}
