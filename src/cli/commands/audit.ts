import { type Command, Option } from "commander";
import { path } from "../../client/index.ts";
import type { AuditEntry } from "../../features/audit/schema.ts";
import { describeChange } from "../../values/changes.ts";
import { moment, remote, withOwner } from "../command.ts";
import { table } from "../output.ts";

interface Options extends Partial<Record<"owner" | "user" | "since" | "until" | "item" | "request", string>> {
  instance?: boolean;
  limit: string;
}

const changedItems = ({ items, itemCount }: AuditEntry) =>
  items.length === 0 && itemCount > 0 ? `${itemCount} items` : items.map(({ type, name }) => `${type} ${name}`);

const changesText = ({ changes = [] }: AuditEntry) => changes.map(describeChange).join("; ");

const COLUMNS: Record<string, (entry: AuditEntry) => unknown> = {
  time: (entry) => entry.time,
  user: (entry) => entry.user ?? "(server)",
  action: (entry) => entry.action,
  detail: (entry) => entry.detail,
};

export function auditCommand(program: Command): void {
  program
    .command("audit")
    .description("show who changed what, newest first")
    .option("--owner <name>", "the owner (default: yours)")
    .addOption(new Option("--instance", "show sign-ins and administration instead").conflicts("owner"))
    .option("--user <name>", "only this user's changes")
    .option("--since <time>", "only the changes since this date or time, or in the last duration, such as 24h")
    .option("--until <time>", "only the changes until this date or time, or until this long ago")
    .option("--item <id>", "only the changes to this item")
    .option("--request <id>", "only the changes of this request")
    .option("--limit <number>", "how many entries to show, up to 10000", "50")
    .action(
      remote<Options>(async ({ client, options }) => {
        const { owner, user, item: itemId, request: requestId, limit: resultLimit } = options;
        const times = { since: moment(options.since), until: moment(options.until) };
        const { audit } = await client.data<{ audit: AuditEntry[] }>(
          "GET",
          options.instance ? "/v2/admin/audit" : "/v2/audit",
          { query: { owner, user, itemId, requestId, resultLimit, ...times } },
        );
        return { json: audit, text: table(audit, { ...COLUMNS, items: changedItems }) };
      }),
    );

  withOwner(program.command("history <id>"))
    .description("show what each write, import and feed changed in one item, with the old values")
    .option("--limit <number>", "how many entries to show, up to 10000", "50")
    .action(
      remote<Options>(async ({ client, args: [id = ""], options: { owner, limit: resultLimit } }) => {
        const query = { owner, resultLimit };
        const { audit } = await client.data<{ audit: AuditEntry[] }>("GET", path`/v2/items/${id}/history`, { query });
        return { json: audit, text: table(audit, { ...COLUMNS, changes: changesText }) };
      }),
    );
}
