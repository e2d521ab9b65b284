import { basename } from "node:path";
import type { Command } from "commander";
import { path } from "../../client/index.ts";
import type { Import, ImportSettings, Source } from "../../client/intake.ts";
import { sameName } from "../../values/text.ts";
import { remote, withOwner } from "../command.ts";
import { openInput } from "../input.ts";
import { countsText, importSettings, number, remarksOf, withImportOptions, withProgress } from "../intake.ts";
import { printable, table } from "../output.ts";

/** Of each type. */
const SAMPLES_SHOWN = 5;

function describe(job: Import): string {
  const { id, dryRun, created, updated, groups, sample, failure, undo } = job;
  const read = `Read ${countsText(job)}${groups > 0 ? ` and ${number(groups)} group${groups > 1 ? "s" : ""}` : ""} as ${job.format}.`;
  const outcome = dryRun
    ? `Dry run: it would create ${number(created)} and update ${number(updated)} in ${printable(job.ownerName)}. Nothing was written.`
    : `Created ${number(created)} and updated ${number(updated)} in ${printable(job.ownerName)}.`;
  const samples = sample?.length
    ? table(
        sample.filter(
          ({ type }, index) => sample.slice(0, index).filter((other) => other.type === type).length < SAMPLES_SHOWN,
        ),
        {
          line: ({ line }) => line,
          type: ({ type }) => type,
          value: ({ summary }) => summary,
          confidence: ({ confidence }) => confidence,
          tags: ({ tags = [], labels = [] }) => [...labels, ...tags],
        },
      )
    : "";
  const next = undo ? `It was undone: ${undoText(job)}` : dryRun ? "" : `To take it back: threatkeep undo ${id}`;
  const encoding = job.encoding ? `\nThe text was read in the encoding ${printable(job.encoding)}.` : "";
  const summary = job.format ? `${read}\n${outcome}${encoding}` : "";
  return [summary, failure && `It failed: ${printable(failure)}`, samples, ...remarksOf(job), next]
    .filter(Boolean)
    .join("\n\n");
}

function undoText({ undo }: Import): string {
  const { deleted = 0, kept = 0, deletedGroups = 0 } = undo ?? {};
  const groups = deletedGroups > 0 ? ` Groups deleted: ${number(deletedGroups)}.` : "";
  return `Indicators deleted: ${number(deleted)}. Kept, since others claim them or have worked on them: ${number(kept)}.${groups}`;
}

export function importCommand(program: Command): void {
  withImportOptions(program.command("import <file>"))
    .description('import indicators from a file of any common format, or from standard input with "-"')
    .option("--dry-run", "show what would be imported, and write nothing")
    .action(
      remote<ImportSettings & { owner?: string; dryRun?: boolean }>(async ({ client, args: [file = ""], options }) => {
        const { owner, dryRun } = options;
        const settings = {
          ...importSettings(options),
          owner,
          dryRun,
          fileName: file === "-" ? undefined : printable(basename(file)),
        };
        const job = await withProgress<Import>(options.json, (onProgress) =>
          client.intake.import(openInput(file, 'To fetch a URL, use "threatkeep feed add".'), {
            ...settings,
            onProgress,
          }),
        );
        const written = job.created + job.updated > 0 ? ` To take back what it wrote: threatkeep undo ${job.id}` : "";
        if (job.failure) throw new Error(job.failure + written);
        return { json: job, text: describe(job) };
      }),
    );

  withOwner(program.command("imports [id]"))
    .description("list the imports, or show one")
    .action(
      remote<{ owner?: string }>(async ({ client, args: [id], options: { owner } }) => {
        if (id) {
          const { import: job } = await client.data<{ import: Import }>("GET", path`/v2/imports/${id}`, {
            query: { owner },
          });
          return { json: job, text: describe(job) };
        }
        const jobs = await client.all<Import>("/v2/imports", { owner });
        const text = table(jobs, {
          id: (job) => job.id,
          date: (job) => job.dateAdded,
          user: (job) => job.userName,
          source: (job) => job.source ?? job.fileName,
          status: (job) => job.status,
          created: (job) => job.created,
          updated: (job) => job.updated,
          rejected: (job) => job.rejectedCount,
        });
        return { json: jobs, text };
      }),
    );

  withOwner(program.command("undo <id>"))
    .description("take back an import")
    .action(
      remote<{ owner?: string }>(async ({ client, args: [id = ""], options: { owner, json } }) => {
        const job = await withProgress<Import>(json, (onProgress) => client.intake.undo(id, { owner, onProgress }));
        if (job.status !== "undone")
          throw new Error("The undo stopped, since your rights changed. Another editor can finish it.");
        return { json: job.undo, text: `Undid import ${job.id}. ${undoText(job)}` };
      }),
    );

  withOwner(program.command("sources <type> <value>"))
    .description('show who claims an indicator, as in "sources Host example.com"')
    .action(
      remote<{ owner?: string }>(async ({ client, args: [type = "", value = ""], options: { owner } }) => {
        const types = await client.all<{ name: string; apiBranch: string }>("/v2/types/indicatorTypes");
        const branch = types.find(({ name }) => sameName(name, type))?.apiBranch ?? type;
        const sources = await client.all<Source>(path`/v2/indicators/${branch}/${value}/sources`, { owner });
        const text = table(sources, {
          source: ({ name }) => name,
          kind: ({ kind, id }) => (kind === "import" ? `import ${id}` : kind),
          claim: ({ live }) => (live ? "live" : "ended"),
          "first seen": ({ firstSeen }) => firstSeen,
          "last seen": ({ lastSeen }) => lastSeen,
          expires: ({ expires }) => expires,
        });
        return { json: sources, text };
      }),
    );
}
