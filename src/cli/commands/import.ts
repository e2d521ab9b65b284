import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { type Client, path } from "../../client/index.ts";
import type { Import, ImportRequest, ImportSettings } from "../../client/intake.ts";
import { remote, repeatable, withOwner } from "../command.ts";
import { importText, undoText } from "../import-text.ts";
import { filesAt, openInput } from "../input.ts";
import { importSettings, withImportOptions, withProgress } from "../intake.ts";
import { printable, table } from "../output.ts";

interface ImportFlags extends ImportSettings {
  owner?: string;
  dryRun?: boolean;
  overrule?: boolean;
  report?: string | true;
  leaveOut?: string[];
}

const IF_URL = 'To fetch a URL, use "threatkeep feed add".';

/** One file goes as it is, and several go as one zip. */
function send({ intake }: Client, paths: string[], request: ImportRequest): Promise<Import> {
  if (paths.length > 1 && paths.includes("-"))
    throw new Error('Standard input ("-") cannot be imported with other files.');
  const files = filesAt(paths, IF_URL);
  const [first] = files;
  if (!first) throw new Error(`There are no files in ${paths.join(", ")}.`);
  if (files.length === 1) {
    const fileName = first.path === "-" ? undefined : printable(basename(first.path));
    return intake.import(openInput(first.path), { ...request, fileName });
  }
  function* opened() {
    for (const { name, path } of files) yield { name, content: openInput(path) };
  }
  const name =
    paths.length === 1 ? basename(resolve(paths[0] ?? "")) : `${basename(first.path)} and ${files.length - 1} more`;
  return intake.importFiles(opened(), { ...request, fileName: `${printable(name)}.zip` });
}

function requireTakenBack({ id, status, undoFailure }: Import): void {
  if (status === "undone" || status === "cancelled") return;
  throw new Error(`The undo stopped. ${undoFailure ?? ""} Any editor can finish it with "threatkeep undo ${id}".`);
}

export function importCommand(program: Command): void {
  withImportOptions(program.command("import <path...>"))
    .description('import files, folders and archives of any common format as one import, or standard input with "-"')
    .option("--dry-run", "show what would be imported, and write nothing")
    .option("--overrule", "count what the file says as your own word, which outranks every source")
    .option("--report [name]", "keep the original as a Report that is linked to all that it gave")
    .option("--leave-out <value>", "do not import this value; may be repeated", repeatable)
    .action(
      remote<ImportFlags>(async ({ client, args: paths, options }) => {
        const { owner, dryRun, overrule, report, leaveOut } = options;
        const keeping = typeof report === "string" ? { reportName: report } : { report };
        const job = await withProgress<Import>(options.json, (onProgress) =>
          send(client, paths, {
            ...importSettings(options),
            ...keeping,
            owner,
            dryRun,
            overrule,
            leaveOut,
            onProgress,
          }),
        );
        const hasLeftSome = job.status === "failed" && job.created + job.updated > 0;
        const written = hasLeftSome ? ` To take back what it wrote: threatkeep undo ${job.id}` : "";
        if (job.failure) throw new Error(job.failure + written);
        return { json: job, text: importText(job) };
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
          return { json: job, text: importText(job) };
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
        requireTakenBack(job);
        return { json: job.undo, text: `Undid import ${job.id}. ${undoText(job)}` };
      }),
    );

  withOwner(program.command("cancel <id>"))
    .description("stop an import that is queued or running, and take back what it wrote")
    .action(
      remote<{ owner?: string }>(async ({ client, args: [id = ""], options: { owner, json } }) => {
        const job = await withProgress<Import>(json, (onProgress) => client.intake.cancel(id, { owner, onProgress }));
        requireTakenBack(job);
        return { json: job, text: `Cancelled import ${job.id}. ${job.undo ? undoText(job) : "It was a dry run."}` };
      }),
    );
}
