import type { Command } from "commander";
import type { Alert, AlertItem } from "../../../client/index.ts";
import { defang } from "../../../values/indicators/defang.ts";
import { ALERT_KINDS } from "../../../values/terms/alerts.ts";
import { moment, remote, repeatable, withOwner } from "../../command.ts";
import { printable, table } from "../../output.ts";

interface Options {
  owner?: string;
  since?: string;
  kind?: string[];
  all?: boolean;
}

export const KINDS_HELP = `${ALERT_KINDS.join(", ")}; may be repeated`;

const showAlerts = (alerts: Alert[], whenEmpty: string) =>
  table(
    alerts,
    {
      id: (one) => one.id,
      time: (one) => one.time,
      kind: (one) => (one.dismissed ? `${one.kind} (dismissed)` : one.kind),
      alert: (one) => one.text,
    },
    whenEmpty,
  );

function showItems(items: AlertItem[]): string {
  const item = { type: (one: AlertItem) => one.type, item: (one: AlertItem) => defang(one.type, one.summary) };
  if (!items.some(({ traffic }) => traffic)) return table(items, item, "");
  return table(items, {
    ...item,
    contacts: ({ traffic }) => traffic?.count,
    "last seen": ({ traffic }) => traffic?.lastSeen,
    clients: ({ traffic }) => traffic?.clientCount,
    "such as": ({ traffic }) => traffic?.clients,
  });
}

export function alertsCommand(program: Command): void {
  const command = program.command("alerts").description("list and dismiss alerts");
  withOwner(command.command("list", { isDefault: true }))
    .description("list the unread alerts, newest first")
    .option("--since <when>", "only those since this time, or within a duration such as 7d")
    .option("--kind <kind>", `only this kind: ${KINDS_HELP}`, repeatable)
    .option("--all", "also list the dismissed ones")
    .action(
      remote<Options>(async ({ client, options: { since, kind, all, owner } }) => {
        const alerts = await client.alerts.all({ since: moment(since), kinds: kind, includeDismissed: all, owner });
        return { json: alerts, text: showAlerts(alerts, all ? "No alerts." : "No unread alerts.") };
      }),
    );
  withOwner(command.command("show <id>"))
    .description("show an alert with all its items")
    .action(
      remote<Options>(async ({ client, args: [id = ""], options: { owner } }) => {
        const [alert, items] = [await client.alerts.get(id, owner), await client.alerts.items(id, owner)];
        return { json: { ...alert, items }, text: `${printable(alert.text)}\n\n${showItems(items)}`.trimEnd() };
      }),
    );
  withOwner(command.command("dismiss [id...]"))
    .description("mark alerts as read, for the whole team")
    .option("--all", "dismiss every unread alert")
    .action(
      remote<Options>(async ({ client, args: ids, options: { all, owner } }) => {
        if (Boolean(all) === ids.length > 0) throw new Error("Give either the ids of alerts or --all.");
        for (const id of ids) await client.alerts.dismiss(id, owner);
        const count = all ? await client.alerts.dismissAll({ owner }) : ids.length;
        return { json: { dismissed: count }, text: `Dismissed ${count} ${count === 1 ? "alert" : "alerts"}.` };
      }),
    );
  withOwner(command.command("restore <id>"))
    .description("make a dismissed alert unread again")
    .action(
      remote<Options>(async ({ client, args: [id = ""], options: { owner } }) => {
        const alert = await client.alerts.restore(id, owner);
        return { json: alert, text: showAlerts([alert], "") };
      }),
    );
}
