import { pipeline } from "node:stream/promises";
import { type Command, Option } from "commander";
import type { ExportOptions } from "../../client/index.ts";
import { EXPORT_FORMATS, EXPORT_KINDS } from "../../features/exports/schema.ts";
import { CLEARANCES } from "../../values/access.ts";
import { remote, repeatable, withOwner } from "../command.ts";
import { printable } from "../output.ts";
import { saveFeed } from "../save-feed.ts";
import { saveWhole } from "../save-file.ts";

export function exportCommand(program: Command): void {
  withOwner(program.command("export <file>"))
    .description("write the groups, indicators and relationships to a file, or with - to standard output")
    .addOption(
      new Option("--format <format>", "stix2 is a STIX 2.1 bundle, misp is MISP's JSON, and misp-feed writes a folder")
        .choices(EXPORT_FORMATS)
        .default("stix2"),
    )
    .option("--group <id>", "only this group, and what is linked to it")
    .option(
      "--filters <filters>",
      "only the indicators that pass these filters, and their groups (repeatable)",
      repeatable,
    )
    .addOption(
      new Option("--kind <kind>", "what the filters and the options below select (default: indicator)").choices(
        EXPORT_KINDS,
      ),
    )
    .option("--type <type>", "only those of this type")
    .option("--tag <name>", "only those with this tag")
    .option("--security-label <name>", "only those with this label")
    .option("--import-id <id>", "only those that this import brought")
    .option("--feed <name>", "only those that this feed brought")
    .option("--clearance <level>", `leave out what is above this TLP level: ${CLEARANCES.join(", ")} (default: yours)`)
    .action(
      remote<ExportOptions>(async ({ client, args: [file = ""], options }) => {
        const { owner, format, group, filters, clearance, kind, type, tag, securityLabel, importId, feed } = options;
        const selection = { filters, kind, type, tag, securityLabel, importId, feed };
        const content = await client.export({ owner, format, group, clearance, ...selection });
        if (file === "-") return void (await pipeline(content, process.stdout));
        if (format === "misp-feed") {
          const eventCount = await saveFeed(file, content);
          return {
            json: { file, format, eventCount },
            text: printable(`Exported ${eventCount === 1 ? "1 event" : `${eventCount} events`} to ${file}.`),
          };
        }
        await saveWhole(file, content);
        return { json: { file, format }, text: printable(`Exported to ${file}.`) };
      }),
    );
}
