import { readFileSync } from "node:fs";
import { Command } from "commander";
import { messageOf } from "../values/errors.ts";
import { addGlobalOptions } from "./command.ts";
import { attributeTypeCommand } from "./commands/administration/attribute-type.ts";
import { auditCommand } from "./commands/administration/audit.ts";
import { memberCommand } from "./commands/administration/member.ts";
import { ownerCommand } from "./commands/administration/owner.ts";
import { settingCommand } from "./commands/administration/setting.ts";
import { ssoCommand } from "./commands/administration/sso.ts";
import { typeCommand } from "./commands/administration/type.ts";
import { userCommand } from "./commands/administration/user.ts";
import { ageingCommand } from "./commands/ageing.ts";
import { alertsCommand } from "./commands/alerts/alerts.ts";
import { channelCommand } from "./commands/alerts/channel.ts";
import { watchCommand } from "./commands/alerts/watch.ts";
import { apiCommand } from "./commands/api.ts";
import { bulkCommand } from "./commands/bulk.ts";
import { catalogCommand } from "./commands/catalog.ts";
import { exclusionCommand } from "./commands/exclusion.ts";
import { exportCommand } from "./commands/export.ts";
import { feedCommand } from "./commands/feed.ts";
import { mergeCommands, relationshipCommand } from "./commands/groups.ts";
import { huntCommand } from "./commands/hunt.ts";
import { importCommand } from "./commands/import.ts";
import { explainCommand, listCommand } from "./commands/list.ts";
import { lookupCommand } from "./commands/lookup.ts";
import { healthCommand } from "./commands/operation/health.ts";
import { maintenanceCommands } from "./commands/operation/maintenance.ts";
import { demoCommand, serveCommand } from "./commands/operation/serve.ts";
import { profileCommand } from "./commands/profile.ts";
import { publicationCommand } from "./commands/publication.ts";
import { searchCommands } from "./commands/search.ts";
import { sourceCommand } from "./commands/source-report.ts";
import { sourcesCommands } from "./commands/sources.ts";
import { trafficCommand } from "./commands/traffic.ts";
import { warningListCommand } from "./commands/warning-list.ts";
import { groupByTask } from "./help.ts";
import { printable } from "./output.ts";

const commands = [
  serveCommand,
  demoCommand,
  apiCommand,
  importCommand,
  feedCommand,
  catalogCommand,
  sourcesCommands,
  sourceCommand,
  ageingCommand,
  bulkCommand,
  publicationCommand,
  exportCommand,
  mergeCommands,
  relationshipCommand,
  lookupCommand,
  huntCommand,
  trafficCommand,
  searchCommands,
  profileCommand,
  listCommand,
  explainCommand,
  warningListCommand,
  alertsCommand,
  watchCommand,
  channelCommand,
  ownerCommand,
  userCommand,
  memberCommand,
  ssoCommand,
  exclusionCommand,
  typeCommand,
  attributeTypeCommand,
  settingCommand,
  auditCommand,
  healthCommand,
  maintenanceCommands,
];

const { version, description } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));

/** A failure is one line. */
const fail = (message: string) => process.stderr.write(`threatkeep: ${printable(message).trim()}\n`);

export function createProgram(): Command {
  const program = new Command("threatkeep")
    .description(description)
    .version(version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      outputError: (text) =>
        fail(
          `${text
            .replace(/^error: /, "")
            .trim()
            .replace(/\.$/, "")}. See --help.`,
        ),
    });
  addGlobalOptions(program);
  for (const addTo of commands) addTo(program);
  groupByTask(program);
  return program;
}

/** Runs the command that this process was started with. */
export async function runProgram(): Promise<void> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  try {
    await createProgram().parseAsync();
  } catch (error) {
    fail(messageOf(error));
    process.exitCode = 1;
  }
}
