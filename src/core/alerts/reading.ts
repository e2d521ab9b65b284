// A reader sees an alert through the items of it that they can see at that moment. With none, there is no alert.
import { type SqlBool, sql } from "kysely";
import { type AlertRow, type Flag, type ItemRow, NO_ITEM } from "../../db/tables.ts";
import { HIGHEST_LEVEL, roleCovers } from "../../values/access.ts";
import { groupBy, type Page, type Paged } from "../../values/items.ts";
import type { AlertKind, AlertTraffic } from "../../values/terms/alerts.ts";
import type { Millis } from "../../values/time.ts";
import { type Condition, visible } from "../access/read-gate.ts";
import { lowerClearance, outbound, type Scope, scanning, scopesOfOrganization, tryScope } from "../access/scope.ts";
import type { Tx } from "../access/write-gate.ts";
import { listRows } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

/**
 * That an item is in an alert may itself tell a secret, such as that a hidden attribute has a certain word. Such an alert
 * has a proof, and shows only the items that meet the proof's condition, which is made with the reader's rights.
 */
export interface AlertReader {
  scope: Scope;
  proofs: ReadonlyMap<string, Condition>;
}

const seesEveryText = ({ clearance }: Scope) => clearance === HIGHEST_LEVEL;

const seesClients = (scope: Scope) => seesEveryText(scope) && roleCovers(scope.role, "editor");

const clearedAlerts = (scope: Scope) =>
  unseal(scanning(scope))
    .db.selectFrom("alert")
    .where("alert.owner_id", "=", scope.owner.id)
    .where("alert.level", "<=", scope.clearance);

/** The proofs that this reader needs a condition for. */
export async function proofsNeeded(scope: Scope): Promise<string[]> {
  if (seesEveryText(scope)) return [];
  const rows = await clearedAlerts(scope).where("proof", "is not", null).select("proof").distinct().execute();
  return rows.flatMap(({ proof }) => proof ?? []);
}

/**
 * An organization's alert about its traffic may name another owner's indicator. A user sees that with their own rights
 * there, and a channel with the organization's, up to its own clearance.
 */
function otherScopes(scope: Scope): Scope[] {
  const { account, clearance, privateTo } = scope;
  return scopesOfOrganization(scope, scope.owner).flatMap((theirs) => {
    const other = account ? tryScope({ ...scope, account }, theirs.owner) : lowerClearance(theirs, clearance);
    return other ? [privateTo === "none" ? outbound(other) : other] : [];
  });
}

/** A condition on `alert`, `alert_item` and its left join with `item`. */
function isSeen({ scope, proofs }: AlertReader): Condition {
  const met = [...proofs].map(([proof, condition]) => sql`(alert.proof = ${proof} and (${condition}))`);
  const isProved = seesEveryText(scope) ? sql`true` : sql.join([sql`alert.proof is null`, ...met], sql` or `);
  const inOwners = [scope, ...otherScopes(scope)].map((one) => sql`(${visible(one, "item")})`);
  return sql`(alert_item.item_id = ${sql.lit(NO_ITEM)} or ((${sql.join(inOwners, sql` or `)}) and (${isProved})))`;
}

export interface AlertFilter {
  ids?: readonly number[];
  /** The highest id. */
  upTo?: number;
  kinds?: readonly AlertKind[];
  since?: Millis;
  /** Only those that have not been dismissed. */
  unread?: boolean;
}

function visibleAlerts(reader: AlertReader, { ids, upTo, kinds, since, unread }: AlertFilter) {
  const { engine } = unseal(reader.scope);
  const conditions = [
    ids && engine.among("alert.id", ids),
    upTo !== undefined && sql`alert.id <= ${upTo}`,
    kinds && engine.among("alert.kind", kinds),
    since !== undefined && sql`alert.raised_at >= ${since}`,
    // This avoids `exists`, which PostgreSQL would turn into a join that reads every item of every alert.
    sql`(select 1 from alert_item left join item on item.id = alert_item.item_id
      where alert_item.alert_id = alert.id and ${unread ? sql`dismissed = 0` : sql`true`} and ${isSeen(reader)}
      limit 1) is not null`,
  ].filter(Boolean);
  return clearedAlerts(reader.scope).where(sql<SqlBool>`${sql.join(conditions, sql` and `)}`);
}

export interface SeenItem extends Pick<ItemRow, "id" | "kind" | "type" | "name"> {
  traffic?: AlertTraffic;
}

export interface SeenAlert extends Omit<AlertRow, "proof" | "key"> {
  isDismissed: boolean;
  itemCount: number;
  /** The wanted page of them. Those with the most clients come first, and then the oldest. */
  items: SeenItem[];
}

interface ItemsRow extends Omit<SeenItem, "traffic"> {
  alert_id: number;
  client_count: number;
  traffic: string | null;
  total: number;
  all_dismissed: Flag;
  place: number;
}

async function withItems(reader: AlertReader, alerts: readonly AlertRow[], { start, limit }: Page) {
  const { db, engine } = unseal(scanning(reader.scope));
  const ids = alerts.map(({ id }) => id);
  // Each alert's first row is read whatever the page, since it carries the totals.
  const { rows } = await sql<ItemsRow>`select * from (
      select alert_id, item_id as id, item.kind, item.type, item.name, client_count, traffic,
        count(*) over (partition by alert_id) as total,
        min(dismissed) over (partition by alert_id) as all_dismissed,
        row_number() over (partition by alert_id order by client_count desc, item_id) as place
      from alert join alert_item on alert_id = alert.id left join item on item.id = item_id
      where ${engine.among("alert.id", ids)} and ${isSeen(reader)}
    ) as ranked where place = 1 or (place > ${start} and place <= ${start + limit}) order by place`.execute(db);
  const withTraffic = rows.filter(({ traffic }) => traffic !== null).map(({ id }) => id);
  const clients = db.selectFrom("alert_client").selectAll().where(engine.among("alert_id", ids));
  const clientRows =
    withTraffic.length > 0 && seesClients(reader.scope)
      ? await clients.where(engine.among("item_id", withTraffic)).orderBy("client").execute()
      : [];
  const clientsOf = groupBy(clientRows, ({ alert_id, item_id }) => `${alert_id} ${item_id}`);
  function toItem({ alert_id, id, kind, type, name, client_count, traffic }: ItemsRow): SeenItem {
    const clients = clientsOf.get(`${alert_id} ${id}`)?.map(({ client }) => client);
    const seen = traffic ? { ...JSON.parse(traffic), clientCount: client_count, clients } : undefined;
    return { id, kind, type, name, traffic: seen };
  }
  const byAlert = groupBy(rows, ({ alert_id }) => alert_id);
  return alerts.flatMap(({ proof: _proof, key: _key, ...alert }): SeenAlert[] => {
    const [first, ...others] = byAlert.get(alert.id) ?? [];
    if (!first) return [];
    const wanted = [first, ...others].filter(({ id, place }) => id !== NO_ITEM && place > start && limit > 0);
    const itemCount = first.id === NO_ITEM ? 0 : first.total;
    return [{ ...alert, isDismissed: first.all_dismissed === 1, itemCount, items: wanted.map(toItem) }];
  });
}

const ALERTS_AT_ONCE = 100;

/** A page of the alerts, newest first, each with a page of its items. */
export async function listAlerts(
  reader: AlertReader,
  filter: AlertFilter,
  page: Page,
  itemPage: Page,
): Promise<Paged<SeenAlert>> {
  const { total, rows } = await listRows(visibleAlerts(reader, filter).selectAll().orderBy("alert.id", "desc"), page);
  const seen: SeenAlert[] = [];
  for (let at = 0; at < rows.length; at += ALERTS_AT_ONCE)
    seen.push(...(await withItems(reader, rows.slice(at, at + ALERTS_AT_ONCE), itemPage)));
  return { total, rows: seen };
}

/**
 * Gives the number of alerts that fit the filter. Only the items that the writer can see are dismissed, so the alert stays
 * unread for those who see more of it, and becomes unread again when it gains an item.
 */
export async function setDismissed(tx: Tx, { proofs }: AlertReader, filter: AlertFilter, isDismissed: boolean) {
  const [{ db, engine }, reader] = [unseal(tx), { scope: tx, proofs }];
  const ids = (await visibleAlerts(reader, filter).select("alert.id").execute()).map(({ id }) => id);
  await sql`update alert_item set dismissed = ${isDismissed ? 1 : 0} where (alert_id, item_id) in (
    select alert_id, item_id from alert join alert_item on alert_id = alert.id left join item on item.id = item_id
    where ${engine.among("alert.id", ids)} and ${isSeen(reader)})`.execute(db);
  return ids.length;
}
