import { statSync } from "node:fs";
import type { Command } from "commander";
import type { BackupSummary } from "../../../core/upkeep/index.ts";
import { formatCount } from "../../../values/text.ts";
import { local } from "../../command.ts";
import { table } from "../../output.ts";
import { warningsText } from "./health.ts";

// Loaded only when it is needed, so that the other commands start quickly.
const maintenance = () => import("../../maintenance.ts");

const contents = ({ rows }: BackupSummary) => `${formatCount(rows.item ?? 0)} items`;

const KEY_WARNING = "The backup holds the encryption key, and so every user's key. Keep it as safe as the server.";

function backupCommand(program: Command): void {
  program
    .command("backup <file>")
    .description("write all data to one file, even while the server runs; - is standard output")
    .action(
      local(async ({ args: [file = ""], folder }) => {
        if (file === "-" && process.stdout.isTTY) throw new Error("A backup is binary. Pipe it, or give a file.");
        const summary = await (await maintenance()).backUpTo(file, folder);
        if (file === "-") {
          process.stderr.write(`${KEY_WARNING}\n`);
          return undefined;
        }
        const bytes = statSync(file).size;
        return {
          json: { file, bytes, ...summary, warning: KEY_WARNING },
          text: `Wrote ${file}: ${contents(summary)}, ${(bytes / 1e6).toFixed(1)} MB, mode 0600.\n${KEY_WARNING}`,
        };
      }),
    );
}

function restoreCommand(program: Command): void {
  program
    .command("restore <file>")
    .description("restore a backup into an empty data folder or PostgreSQL database")
    .option("--check", "only check that the file is complete and undamaged")
    .action(
      local<{ check?: boolean }>(async ({ args: [file = ""], folder, options }) => {
        const { fileSource, openBackup, restoreFrom } = await maintenance();
        if (options.check) {
          const { takenAt } = (await openBackup(fileSource(file))).header;
          return { json: { file, takenAt }, text: `${file} is whole. It was taken at ${takenAt}.` };
        }
        const summary = await restoreFrom(file, folder);
        return {
          json: { data: folder.path, ...summary },
          text: `Restored ${contents(summary)}, as they were at ${summary.takenAt}. Start the server with: threatkeep serve${folder.option}`,
        };
      }),
    );
}

function doctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check the counters, keys, claims and files against each other, and warn of what is overdue")
    .option("--repair", "count the items again where the counters are wrong")
    .action(
      local<{ repair?: boolean }>(async ({ folder, options }) => {
        const report = await (await maintenance()).checkUp(folder, options.repair ?? false);
        const { ok, checks, findings, recounted, warnings } = report;
        if (!ok) {
          const isMendable = findings.every(({ check }) => check === "counters");
          const remedy = isMendable ? 'Run "threatkeep doctor --repair".' : "Keep this database, and restore a backup.";
          process.stderr.write(`threatkeep: The database contradicts itself. ${remedy}\n`);
          process.exitCode = 1;
        }
        const found = table(
          findings,
          {
            check: (one) => one.check,
            count: (one) => one.count,
            problem: (one) => one.problem,
            "such as": (one) => one.examples,
          },
          `${warnings.length > 0 ? "The data is sound" : "All is well"}: ${checks.join(", ")}.`,
        );
        const parts = [recounted && "Counted the items again.", found, warningsText(warnings)];
        return { json: report, text: parts.filter(Boolean).join("\n") };
      }),
    );
}

function recoverCommand(program: Command): void {
  program
    .command("recover [name]")
    .description("give an instance administrator who lost their key a new one, in admin.json")
    .action(
      local(async ({ args: [name], folder }) => {
        const credentials = await (await maintenance()).recover(folder, name);
        return {
          json: credentials,
          text: `${credentials.userName} has a new key, in ${folder.adminFile}. The old one no longer works.`,
        };
      }),
    );
}

/** The commands that open the database themselves. */
export function maintenanceCommands(program: Command): void {
  for (const addTo of [backupCommand, restoreCommand, doctorCommand, recoverCommand]) addTo(program);
}
