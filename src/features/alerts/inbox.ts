// The alerts of an owner as one reader sees them. The team shares the inbox, so what one editor dismisses is read for all.
import { note, requireRole, type Scope, write } from "../../core/access/index.ts";
import {
  type AlertFilter,
  type AlertReader,
  listAlerts,
  proofsNeeded,
  type SeenAlert,
  type SeenItem,
  setDismissed,
} from "../../core/alerts/index.ts";
import { isFullAdmin } from "../../values/access.ts";
import { notFound } from "../../values/errors.ts";
import type { Page } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { formatSeconds, secondsIfSet } from "../../values/time.ts";
import type * as schema from "./schema.ts";
import { conditionOfProof } from "./watches/criteria.ts";
import { alertText } from "./wording.ts";

const FIRST_ITEMS: Page = { start: 0, limit: 10 };

async function readerFor(scope: Scope): Promise<AlertReader> {
  const proofs = new Map();
  for (const proof of await proofsNeeded(scope)) proofs.set(proof, await conditionOfProof(scope, proof));
  return { scope, proofs };
}

export function itemView({ id, kind, type, name, traffic }: SeenItem): schema.AlertItem {
  const seen = traffic && {
    value: traffic.value,
    count: traffic.count,
    clientCount: traffic.clientCount ?? 0,
    firstSeen: secondsIfSet(traffic.firstSeen),
    lastSeen: secondsIfSet(traffic.lastSeen),
    clients: traffic.clients && [...traffic.clients],
  };
  return { id, kind: kind as schema.AlertItem["kind"], type, summary: name, traffic: seen };
}

export function alertView(scope: Scope, alert: SeenAlert): schema.Alert {
  const { id, kind, raised_at, subject, isDismissed, itemCount, items } = alert;
  // Why a feed failed is for those who manage feeds, since the reason may quote the feed.
  const hidesNote = kind === "feedFailing" && !isFullAdmin(scope);
  return {
    id,
    kind,
    time: formatSeconds(raised_at),
    ownerName: scope.owner.name,
    text: alertText(hidesNote ? { ...alert, note: null } : alert),
    summary: items[0]?.name ?? subject ?? "",
    subject: subject ?? undefined,
    dismissed: isDismissed,
    itemCount,
    items: items.map(itemView),
  };
}

export const alertsIn = async (scope: Scope, filter: AlertFilter, page: Page) =>
  listAlerts(await readerFor(scope), filter, page, FIRST_ITEMS);

const noSuchAlert = ({ owner }: Scope, id: number) => notFound(`no alert with the id ${id} in ${quote(owner.name)}.`);

export async function findAlert(scope: Scope, id: number, itemPage = FIRST_ITEMS): Promise<SeenAlert> {
  const [alert] = (await listAlerts(await readerFor(scope), { ids: [id] }, { start: 0, limit: 2 }, itemPage)).rows;
  if (!alert) throw noSuchAlert(scope, id);
  return alert;
}

export async function markAlert(scope: Scope, id: number, isDismissed: boolean): Promise<SeenAlert> {
  requireRole(scope, "editor");
  const reader = await readerFor(scope);
  await write(scope, async (tx) => {
    if ((await setDismissed(tx, reader, { ids: [id] }, isDismissed)) === 0) throw noSuchAlert(scope, id);
    note(tx, `alert ${id}`, scope.clearance);
  });
  return findAlert(scope, id);
}

/** Gives how many were unread. */
export async function dismissAlerts(scope: Scope, filter: AlertFilter): Promise<number> {
  requireRole(scope, "editor");
  const reader = await readerFor(scope);
  return write(scope, (tx) => setDismissed(tx, reader, { ...filter, unread: true }, true));
}
