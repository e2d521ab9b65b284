// Sends the alerts that wait. An alert counts as sent only after its receiver has taken it, so a crash in between sends it
// again, under the same id. The job's lease keeps the sending on one node.
import { setTimeout as sleep } from "node:timers/promises";
import { lowerClearance, outbound, type Scope } from "../../../core/access/index.ts";
import {
  type JobContext,
  type JobKind,
  jobKind,
  jobType,
  serverScope,
  showProgress,
} from "../../../core/jobs/index.ts";
import {
  bookkeep,
  databaseTime,
  isDue,
  randomToken,
  type Store,
  type Transaction,
  tables,
} from "../../../core/storage/index.ts";
import type { ChannelRow } from "../../../db/tables.ts";
import { Refusal } from "../../../values/errors.ts";
import type { AlertKind } from "../../../values/terms/alerts.ts";
import { type Millis, SECOND } from "../../../values/time.ts";
import { alertsIn, alertView } from "../inbox.ts";
import { LONGEST_DELAY, retryDelay } from "./back-off.ts";
import { ALERTS_PER_MESSAGE, type Message } from "./messages.ts";
import { sendMessage } from "./send.ts";

export const newMessageId = () => `msg_${randomToken(16)}`;

export const kindsOf = ({ kinds }: ChannelRow): AlertKind[] => JSON.parse(kinds);

const unsent = (store: Store) => tables(store).selectFrom("delivery").where("sent_at", "is", null);

/** Those of the alerts that the channel may be told of now. `scope` must have at least the channel's clearance. */
async function alertsFor(scope: Scope, channel: ChannelRow, ids: readonly number[], limit: number) {
  const reader = outbound(lowerClearance(scope, channel.level));
  const kinds = kindsOf(channel);
  const filter = { ids, kinds: kinds.length > 0 ? kinds : undefined };
  const { total = 0, rows } = await alertsIn(reader, filter, { start: 0, limit });
  return { total, alerts: rows.reverse().map((alert) => alertView(reader, alert)) };
}

export async function countWaiting(scope: Scope, channel: ChannelRow): Promise<number> {
  const rows = await unsent(scope.store).select("alert_id").where("channel_id", "=", channel.id).execute();
  const ids = rows.map(({ alert_id }) => alert_id);
  return ids.length === 0 ? 0 : (await alertsFor(scope, channel, ids, 0)).total;
}

/** The message that was tried before, or else a new one of the oldest alerts. */
async function nextMessage(
  { store, job }: JobContext,
  scope: Scope,
  channel: ChannelRow,
): Promise<Message | undefined> {
  const waiting = unsent(store).selectAll().where("channel_id", "=", channel.id).orderBy("alert_id");
  const begun = await waiting.where("message_id", "is not", null).execute();
  const rows = begun.length > 0 ? begun : await waiting.limit(ALERTS_PER_MESSAGE[channel.format]).execute();
  const ids = rows.map(({ alert_id }) => alert_id);
  const { alerts } = await alertsFor(scope, channel, ids, ids.length);
  const id = begun[0]?.message_id ?? newMessageId();
  await bookkeep(store, async (tx) => {
    await showProgress(tx, job, null);
    for (const { alert_id, revision } of rows) {
      const key = { channel_id: channel.id, alert_id };
      // An alert that is hidden from the channel is dropped. If it gains an item, it is queued and judged again.
      const change = alerts.some((alert) => alert.id === alert_id)
        ? tables(tx)
            .updateTable("delivery")
            .set({ message_id: id })
            .where((eb) => eb.and(key))
        : tables(tx)
            .deleteFrom("delivery")
            .where((eb) => eb.and({ ...key, revision }));
      await change.execute();
    }
  });
  return alerts.length > 0 ? { id, ownerName: scope.owner.name, alerts } : undefined;
}

/** A channel that has been changed since the try is left alone, so that it is tried again at once. */
const updateChannel = (tx: Transaction, { id, sealed }: ChannelRow, changes: Partial<ChannelRow>) =>
  tables(tx).updateTable("channel").set(changes).where("id", "=", id).where("sealed", "=", sealed).execute();

export const recordSuccess = (tx: Transaction, channel: ChannelRow, now: Millis) =>
  updateChannel(tx, channel, { failures: 0, next_try_at: 0, last_failure: null, last_success_at: now });

async function deliver(context: JobContext, channel: ChannelRow): Promise<void> {
  const { store, signal } = context;
  const scope = await serverScope(store, channel.owner_id, "Send alerts");
  const message = await nextMessage(context, scope, channel);
  if (!message) return;
  const failure = await sendMessage(scope, channel, message, signal).catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
  const now = await databaseTime(store);
  await bookkeep(store, async (tx) => {
    if (failure) {
      const failures = channel.failures + 1;
      const next_try_at = now + retryDelay(failures, failure);
      return updateChannel(tx, channel, { failures, next_try_at, last_failure: failure.message });
    }
    await recordSuccess(tx, channel, now);
    const ids = message.alerts.map(({ id }) => id);
    const deliveries = tables(tx).updateTable("delivery").where("channel_id", "=", channel.id);
    return deliveries.where("alert_id", "in", ids).set({ sent_at: now }).execute();
  });
}

async function dueChannels(store: Store): Promise<ChannelRow[]> {
  const active = tables(store).selectFrom("channel").selectAll().where("paused", "=", 0);
  const waiting = await active.where("id", "in", unsent(store).select("channel_id")).execute();
  const now = waiting.length > 0 ? await databaseTime(store) : 0;
  return waiting.filter(({ next_try_at }) => isDue(next_try_at, now, LONGEST_DELAY));
}

/** Slack takes about one message a second. */
const PAUSE = SECOND;

/** Each channel has one try under way at most, and no channel waits for another's. */
export const deliveryJob: JobKind = jobKind({
  type: jobType("alert delivery"),
  every: 2 * SECOND,
  async run(context) {
    const { store, signal, log } = context;
    const underWay = new Map<number, Promise<unknown>>();
    try {
      for (;;) {
        // A try that ends during the query would have left its channel's row out of date.
        const busy = new Set(underWay.keys());
        for (const channel of (await dueChannels(store)).filter(({ id }) => !busy.has(id))) {
          const attempt = deliver(context, channel)
            .catch((err) => signal.aborted || log.error({ err }, "cannot send alerts to a channel"))
            .finally(() => underWay.delete(channel.id));
          underWay.set(channel.id, attempt);
        }
        if (underWay.size === 0) return;
        await sleep(PAUSE, undefined, { signal });
      }
    } finally {
      await Promise.all(underWay.values());
    }
  },
});
