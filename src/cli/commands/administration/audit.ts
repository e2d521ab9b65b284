import { type Command, Option } from "commander";
import type { AuditEntry } from "../../../features/audit/schema.ts";
import { describeChanges, detailBeside } from "../../../values/terms/changes.ts";
import { moment, remote, withOwner } from "../../command.ts";
import { table } from "../../output.ts";

interface Options extends Partial<Record<"owner" | "words" | "user" | "since" | "until" | "item" | "request", string>> {
  instance?: boolean;
  limit: string;
}

const changedItems = ({ items, itemCount }: AuditEntry) =>
  items.length === 0 && itemCount > 0 ? `${itemCount} items` : items.map(({ type, name }) => `${type} ${name}`);

const COLUMNS: Record<string, (entry: AuditEntry) => unknown> = {
  time: (entry) => entry.time,
  user: (entry) => entry.user ?? "(server)",
  action: (entry) => entry.action,
};

const changesText = (entry: AuditEntry) =>
  [detailBeside(entry) ?? [], describeChanges(entry.changes)].flat().join("; ");

const withSearch = (command: Command) =>
  command
    .option("--words <text>", "only the entries that hold each of these words")
    .option("--user <name>", "only this user's changes, even if the user has been removed")
    .option("--since <time>", "only the changes since this date or time, or in the last duration, such as 24h")
    .option("--until <time>", "only the changes until this date or time, or until this long ago")
    .option("--request <id>", "only the changes of this request")
    .option("--limit <number>", "how many entries to show, up to 10000", "50");

function queryFrom({ owner, words, user, since, until, item, request, limit }: Options) {
  const times = { since: moment(since), until: moment(until) };
  return { owner, words, user, itemId: item, requestId: request, resultLimit: limit, ...times };
}

export function auditCommand(program: Command): void {
  withSearch(program.command("audit"))
    .description("show who changed what, with the old values, newest first")
    .option("--owner <name>", "the owner (default: yours)")
    .addOption(new Option("--instance", "show sign-ins and administration instead").conflicts("owner"))
    .option("--item <id>", "only the changes to this item")
    .action(
      remote<Options>(async ({ client: { audit }, options }) => {
        const query = queryFrom(options);
        const entries = await (options.instance ? audit.administration(query) : audit.trail(query));
        return { json: entries, text: table(entries, { ...COLUMNS, changes: changesText, items: changedItems }) };
      }),
    );

  withSearch(withOwner(program.command("history <id>")))
    .description("show what each write, import and feed changed in one item, with the old values")
    .action(
      remote<Options>(async ({ client, args: [id = ""], options }) => {
        const entries = await client.audit.history(id, queryFrom(options));
        const others = ({ items }: AuditEntry) => items.filter((one) => String(one.id) !== id).map(({ name }) => name);
        return { json: entries, text: table(entries, { ...COLUMNS, changes: changesText, with: others }) };
      }),
    );
}
