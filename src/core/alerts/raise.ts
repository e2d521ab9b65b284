// An alert stores the ids of its items, and none of their values. What it says is worked out for each reader.
import { sql } from "kysely";
import { insertRows, newId } from "../../db/rows.ts";
import { type Guarded, NO_ITEM } from "../../db/tables.ts";
import { type AlertKind, type AlertTraffic, MAX_ALERT_ITEMS } from "../../values/terms/alerts.ts";
import type { Millis } from "../../values/time.ts";
import { type CoreTx, inCore, type Tx } from "../access/write-gate.ts";
import { type Transaction, unseal } from "../storage/database.ts";

export interface AlertItem {
  id: number;
  traffic?: AlertTraffic;
}

export interface NewAlert {
  kind: AlertKind;
  /**
   * What is raised with the kind and key of an earlier alert is added to that one, and no channel is told twice. So one
   * alert can be raised in many writes, and raising it again after a crash does no harm.
   */
  key?: string;
  /** Leave it out for an alert that is about no item. An empty list raises nothing. */
  items?: readonly AlertItem[];
  /** Its items may be those of other owners that this organization can read. */
  acrossOwners?: boolean;
  /** The name of the watch, list or feed. */
  subject?: string;
  /** A sentence to add. It must name no item and no client, since it is shown as it is. */
  note?: string;
  /** The clearance that `subject` and `note` need, such as the list's. */
  level?: number;
  /** Stands for a condition that each item must meet with the reader's own rights. See `AlertReader`. */
  proof?: string;
}

const MAX_CLIENTS = 10;

/**
 * The items that the alert has room for. Each level has its own room, or hidden items would change the count that a
 * reader gets.
 */
async function withRoom({ db, engine, owner }: CoreTx, alertId: number, { items = [], acrossOwners }: NewAlert) {
  const groupOf = ({ owner_id, level, private_to }: Guarded) => `${owner_id} ${level} ${private_to}`;
  const held = await db
    .selectFrom("alert_item")
    .innerJoin("item", "item.id", "alert_item.item_id")
    .where("alert_id", "=", alertId)
    .select(["owner_id", "level", "private_to", sql<number>`count(*)`.as("total")])
    .groupBy(["owner_id", "level", "private_to"])
    .execute();
  const totals = new Map(held.map((row) => [groupOf(row), row.total]));
  const byId = new Map(items.map((item) => [item.id, item]));
  const rows = await db
    .selectFrom("item")
    .select(["id", "owner_id", "level", "private_to"])
    .select(sql<1 | null>`(select 1 from alert_item where alert_id = ${alertId} and item_id = item.id)`.as("is_held"))
    .where(engine.among("id", [...byId.keys()]))
    .execute();
  const stored = new Map(rows.map((row) => [row.id, row]));
  return [...byId.values()].filter(({ id }) => {
    const row = stored.get(id);
    if (!row || (row.owner_id !== owner.id && !acrossOwners)) return false;
    if (row.is_held) return true;
    const total = (totals.get(groupOf(row)) ?? 0) + 1;
    totals.set(groupOf(row), total);
    return total <= MAX_ALERT_ITEMS;
  });
}

const NEWER_TRAFFIC = sql`(alert_id, item_id) do update set client_count = excluded.client_count, traffic = excluded.traffic`;

async function addItems(tx: CoreTx, alert_id: number, items: readonly AlertItem[]): Promise<void> {
  const rows = items.map(({ id, traffic }) => ({
    alert_id,
    item_id: id,
    dismissed: 0 as const,
    client_count: traffic?.clientCount ?? traffic?.clients?.length ?? 0,
    traffic: traffic ? JSON.stringify({ ...traffic, clients: undefined, clientCount: undefined }) : null,
  }));
  await insertRows(tx, "alert_item", rows, NEWER_TRAFFIC);
  const clients = items.flatMap(({ id, traffic }) =>
    [...new Set(traffic?.clients)]
      .slice(0, MAX_CLIENTS)
      .map((client) => ({ alert_id, item_id: id, client, last_seen: traffic?.lastSeen ?? tx.now })),
  );
  await insertRows(tx, "alert_client", clients, "nothing");
}

const REVISED = sql`(channel_id, alert_id) do update set revision = delivery.revision + 1`;

/** Whether a channel may see the alert is judged only when it is sent. */
async function queueDeliveries(tx: CoreTx, alert_id: number, kind: AlertKind): Promise<void> {
  const channels = tx.db.selectFrom("channel").select(["id", "kinds"]).where("owner_id", "=", tx.owner.id);
  const rows = (await channels.execute())
    .filter(({ kinds }) => kinds === "[]" || JSON.parse(kinds).includes(kind))
    .map(({ id }) => ({ channel_id: id, alert_id, message_id: null, sent_at: null, revision: 0 }));
  await insertRows(tx, "delivery", rows, REVISED);
}

/** The alert commits with the write, and so does the duty to send it. */
export async function raiseAlert(write: Tx, alert: NewAlert): Promise<void> {
  const tx = inCore(write);
  const { kind, key = null, subject = null, note = null, level = 0, proof = null } = alert;
  if (alert.items?.length === 0) return;
  const alike = tx.db.selectFrom("alert").select("id").where("owner_id", "=", tx.owner.id).where("kind", "=", kind);
  const earlier = key === null ? undefined : await alike.where("key", "=", key).executeTakeFirst();
  const id = earlier?.id ?? (await newId(tx));
  const items = alert.items ? await withRoom(tx, id, alert) : [{ id: NO_ITEM }];
  if (items.length === 0) return;
  const row = { id, owner_id: tx.owner.id, kind, key, raised_at: tx.now, level, subject, note, proof };
  if (!earlier) await tx.db.insertInto("alert").values(row).execute();
  await addItems(tx, id, items);
  await queueDeliveries(tx, id, kind);
}

/** Takes clients out of an owner's alerts: one client, those that were last seen before a time, or all of them. */
export async function forgetAlertClients(
  tx: Transaction,
  ownerId: number,
  { client, before }: { client?: string; before?: Millis } = {},
): Promise<void> {
  const { db } = unseal(tx);
  const alerts = db.selectFrom("alert").select("id").where("owner_id", "=", ownerId);
  let query = db.deleteFrom("alert_client").where("alert_id", "in", alerts);
  if (client !== undefined) query = query.where("client", "=", client);
  if (before !== undefined) query = query.where("last_seen", "<", before);
  await query.execute();
}

/** Call it when a watch or a list is renamed or gets another clearance. The clearance of its alerts never falls. */
export async function reviseAlertSubject(tx: Tx, kind: AlertKind, old: string, subject: string, level: number) {
  await unseal(tx)
    .db.updateTable("alert")
    .set({ subject, level: sql`case when level < ${level} then ${level} else level end` })
    .where("owner_id", "=", tx.owner.id)
    .where("kind", "=", kind)
    .where("subject", "=", old)
    .execute();
}
