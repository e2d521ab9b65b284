import { type Command, Option } from "commander";
import type { BulkAction, BulkActionPreview, BulkActionRequest } from "../../client/index.ts";
import {
  ACTION_NAMES,
  type ActionName,
  BULK_ACTIONS,
  outcomeInWords,
  SELECTABLE_KINDS,
  type SelectableKind,
  warningsOf,
} from "../../values/terms/bulk-actions.ts";
import { remote, repeatable, withOwner } from "../command.ts";
import { withProgressText } from "../intake.ts";
import { printable, table } from "../output.ts";

interface Options extends Partial<Record<"owner" | "type" | "withTag" | "withLabel" | "import" | "feed", string>> {
  kind: SelectableKind;
  filters?: string[];
  id?: string[];
  all?: boolean;
  dryRun?: boolean;
}

const ARGUMENTS = { tags: "<tag...>", securityLabel: "<label>", itemId: "<id>" };

const DESCRIPTIONS: Record<ActionName, string> = {
  tag: "add these tags to each selected item",
  untag: "take these tags off each selected item",
  label: "add this security label to each selected item",
  unlabel: "take this security label off each selected item",
  link: "link each selected item to the item with this id",
  unlink: "remove each selected item's links to the item with this id",
  activate: "activate the selected indicators; select inactive ones with --filters active=false",
  deactivate: "deactivate the selected indicators",
  complete: "complete the selected tasks",
  delete: "delete the selected items",
};

function requestFor(action: ActionName, args: string[], options: Options): BulkActionRequest {
  const { owner, kind, type, filters, all, feed, withTag: tag, withLabel: securityLabel } = options;
  const { takes } = BULK_ACTIONS[action];
  // The server says what is wrong with an id that is not a number.
  const [ids, importId] = [options.id, options.import] as unknown as [number[]?, number?];
  const selection = { kind, type, filters, all, feed, tag, securityLabel, ids, importId };
  return { owner, action, selection, ...(takes && { [takes]: takes === "tags" ? args : args[0] }) };
}

function previewText({ action, selection: { kind } }: BulkActionRequest, preview: BulkActionPreview): string {
  const counts = Object.entries(preview.countsByType).map(([type, count]) => `${count} ${type}`);
  const examples = table(
    preview.examples,
    { id: (one) => one.id, type: (one) => one.type, name: (one) => one.name },
    "",
  );
  const summary = `This would ${action} ${counts.join(", ") || "nothing"}. Nothing was changed.`;
  return [examples, ...[summary, ...warningsOf(kind, preview)].map(printable)].filter(Boolean).join("\n");
}

function outcomeText(job: BulkAction): string {
  const failed = table(job.failed, { id: (one) => one.id, name: (one) => one.name, reason: (one) => one.reason }, "");
  return [outcomeInWords(job), printable(job.failure), failed].filter(Boolean).join("\n");
}

function actionCommand(bulk: Command, action: ActionName): void {
  const { takes, only } = BULK_ACTIONS[action];
  withOwner(bulk.command(takes ? `${action} ${ARGUMENTS[takes]}` : action))
    .description(DESCRIPTIONS[action])
    .addOption(new Option("--kind <kind>", "the kind of item").choices(SELECTABLE_KINDS).default(only ?? "indicator"))
    .option("--type <type>", "only items of this type")
    .option("--filters <filters>", "only the items that pass these filters (repeatable)", repeatable)
    .option("--id <id>", "only the item with this id (repeatable)", repeatable)
    .option("--with-tag <name>", "only the items with this tag")
    .option("--with-label <name>", "only the items with this label")
    .option("--import <id>", "only what this import brought")
    .option("--feed <name>", "only what this feed has listed")
    .option("--all", "every item of the kind")
    .option("--dry-run", "say what it would touch, and change nothing")
    .action(
      remote<Options>(async ({ client: { bulkActions }, args, options }) => {
        const request = requestFor(action, args, options);
        if (options.dryRun) {
          const preview = await bulkActions.preview(request);
          return { json: preview, text: previewText(request, preview) };
        }
        const job = await withProgressText(options.json, (show) =>
          bulkActions.run(request, ({ id, done, total }) => show(`action ${id}: ${done} of ${total}`)),
        );
        if (job.status !== "completed" || job.failedCount > 0) throw new Error(outcomeText(job));
        return { json: job, text: outcomeText(job) };
      }),
    );
}

export function bulkCommand(program: Command): void {
  const bulk = program.command("bulk").description("change every item of a selection, as a job on the server");
  for (const action of ACTION_NAMES) actionCommand(bulk, action);

  withOwner(bulk.command("list"))
    .description("list your actions, newest first")
    .action(
      remote<Options>(async ({ client, options: { owner } }) => {
        const jobs = await client.bulkActions.list(owner);
        const text = table(jobs, {
          id: (one) => one.id,
          time: (one) => one.dateAdded,
          action: (one) => [one.action, one.tags ?? one.securityLabel ?? one.itemId ?? []].flat().join(" "),
          status: (one) => one.status,
          done: (one) => `${one.done} of ${one.total}`,
        });
        return { json: jobs, text };
      }),
    );

  withOwner(bulk.command("cancel <id>"))
    .description("stop an action; what it has changed stays changed")
    .action(
      remote<Options>(async ({ client, args: [id = ""], options: { owner } }) => {
        const job = await client.bulkActions.cancel(id, owner);
        return { json: job, text: outcomeText(job) };
      }),
    );
}
