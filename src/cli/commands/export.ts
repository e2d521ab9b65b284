import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import type { ExportOptions } from "../../client/index.ts";
import { EXPORT_FORMATS } from "../../features/exports/schema.ts";
import { CLEARANCES } from "../../values/access.ts";
import { remote, repeatable, withOwner } from "../command.ts";
import { printable } from "../output.ts";
import { saveWhole } from "../save-file.ts";

export function exportCommand(program: Command): void {
  withOwner(program.command("export <file>"))
    .description("write the groups, indicators and relationships to a file, or with - to standard output")
    .addOption(new Option("--format <format>", "stix2 is a STIX 2.1 bundle").choices(EXPORT_FORMATS).default("stix2"))
    .option("--group <id>", "only this group, and what is linked to it")
    .option(
      "--filters <filters>",
      "only the indicators that pass these filters, and their groups (repeatable)",
      repeatable,
    )
    .option("--clearance <level>", `leave out what is above this TLP level: ${CLEARANCES.join(", ")} (default: yours)`)
    .action(
      remote<ExportOptions>(
        async ({ client, args: [file = ""], options: { owner, format, group, filters, clearance } }) => {
          const content = await client.export({ owner, format, group, filters, clearance });
          if (file === "-") return void (await pipeline(content, process.stdout));
          await saveWhole(file, content);
          return { json: { file, format }, text: printable(`Exported to ${file}.`) };
        },
      ),
    );
}
