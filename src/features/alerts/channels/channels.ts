// Adding, changing, testing and removing channels.
import {
  note,
  noteChanges,
  noteSecretChange,
  requireRole,
  type Scope,
  type Tx,
  write,
} from "../../../core/access/index.ts";
import { newId, tables } from "../../../core/storage/index.ts";
import { type ChannelRow, toFlag } from "../../../db/tables.ts";
import { type Clearance, clearanceAt, isFullAdmin, levelOf } from "../../../values/access.ts";
import { invalid, notFound, Refusal } from "../../../values/errors.ts";
import type { AlertKind, ChannelFormat } from "../../../values/terms/alerts.ts";
import { fold, quote } from "../../../values/text.ts";
import { checkReachable } from "../../downloads/index.ts";
import { kindsOf, newMessageId, recordSuccess } from "./delivery.ts";
import { checkDestination, destinationOf, newSecret, recipientOf, sealDestination } from "./destination.ts";
import { mailServerOf, sendMessage } from "./send.ts";

export interface ChannelSettings {
  name?: string;
  url?: string;
  format?: ChannelFormat;
  kinds?: AlertKind[];
  clearance?: Clearance;
  paused?: boolean;
}

/** Each may hold a connection open while its receiver is silent. */
const MAX_CHANNELS = 50;

/** Red clearance is needed, because refusing an address reveals that it is an indicator, whatever its label. */
function requireManager(scope: Scope): void {
  requireRole(scope, "admin");
  if (!isFullAdmin(scope))
    throw new Refusal("roleTooLow", `Managing channels needs red clearance in ${quote(scope.owner.name)}.`);
}

/** A channel's state tells when it had an alert to send, so it is hidden from those with less clearance. */
export const channelsIn = (scope: Scope) =>
  tables(scope)
    .selectFrom("channel")
    .selectAll()
    .where("owner_id", "=", scope.owner.id)
    .where("level", "<=", scope.clearance);

export async function findChannel(scope: Scope, name: string): Promise<ChannelRow> {
  const channel = await channelsIn(scope).where("name_key", "=", fold(name)).executeTakeFirst();
  if (!channel) throw notFound(`no channel ${quote(name)} in ${quote(scope.owner.name)}.`);
  return channel;
}

async function checkAddress(scope: Scope, url: string): Promise<void> {
  if (recipientOf(url)) mailServerOf(scope);
  else checkReachable(scope, url);
  await checkDestination(scope, url);
}

function formatFor(url: string, wanted?: ChannelFormat, earlier?: ChannelFormat): ChannelFormat {
  const isMail = recipientOf(url) !== undefined;
  if (wanted && isMail !== (wanted === "mail"))
    throw invalid("The format mail goes with a mailto: address, and the other formats with an http or https URL.");
  if (isMail) return "mail";
  return wanted ?? (earlier === "mail" ? undefined : earlier) ?? "json";
}

async function requireFreeName(tx: Tx, { id, name, name_key }: ChannelRow): Promise<void> {
  if (await channelsIn(tx).where("name_key", "=", name_key).where("id", "<>", id).executeTakeFirst())
    throw invalid(`${quote(tx.owner.name)} has a channel ${quote(name)} already. Choose another name.`);
}

const storedKinds = (kinds: readonly AlertKind[]) => JSON.stringify([...new Set(kinds)]);

/** It gets the alerts that are raised from now on. */
export async function addChannel(scope: Scope, settings: ChannelSettings & { name: string; url: string }) {
  requireManager(scope);
  const { name, url, kinds = [], clearance = "amber", paused } = settings;
  const format = formatFor(url, settings.format);
  await checkAddress(scope, url);
  return write(scope, async (tx) => {
    if ((await channelsIn(tx).execute()).length >= MAX_CHANNELS)
      throw invalid(`An owner can have at most ${MAX_CHANNELS} channels.`);
    const channel: ChannelRow = {
      id: await newId(tx),
      owner_id: tx.owner.id,
      name,
      name_key: fold(name),
      format,
      level: levelOf(clearance),
      kinds: storedKinds(kinds),
      sealed: sealDestination(tx.store, { url, secret: newSecret() }),
      paused: toFlag(paused),
      failures: 0,
      next_try_at: 0,
      last_failure: null,
      last_success_at: null,
    };
    await requireFreeName(tx, channel);
    await tables(tx).insertInto("channel").values(channel).execute();
    note(tx, `channel ${name}`, channel.level);
    return channel;
  });
}

const audited = (channel: ChannelRow) => ({
  name: channel.name,
  format: channel.format,
  kinds: kindsOf(channel),
  clearance: clearanceAt(channel.level),
  paused: channel.paused === 1,
});

export async function changeChannel(scope: Scope, oldName: string, changes: ChannelSettings, secret?: string) {
  requireManager(scope);
  if (changes.url) await checkAddress(scope, changes.url);
  return write(scope, async (tx) => {
    const stored = await findChannel(tx, oldName);
    const old = destinationOf(tx.store, stored);
    const { name = stored.name, url = old.url, kinds = kindsOf(stored), clearance, paused = stored.paused } = changes;
    const channel: ChannelRow = {
      ...stored,
      name,
      name_key: fold(name),
      format: formatFor(url, changes.format, stored.format),
      level: clearance ? levelOf(clearance) : stored.level,
      kinds: storedKinds(kinds),
      sealed: sealDestination(tx.store, { url, secret: secret ?? old.secret }),
      paused: toFlag(paused),
      // The change may have repaired a failing channel, so it need not wait out its delay.
      next_try_at: 0,
    };
    await requireFreeName(tx, channel);
    await tables(tx).updateTable("channel").set(channel).where("id", "=", channel.id).execute();
    // A message that was begun for another format may be too large for this one.
    if (channel.format !== stored.format)
      await tables(tx).updateTable("delivery").set({ message_id: null }).where("channel_id", "=", channel.id).execute();
    noteChanges(tx, name, audited(stored), audited(channel), stored.level);
    if (changes.url) noteSecretChange(tx, name, "address");
    if (secret) noteSecretChange(tx, name, "secret");
    note(tx, `channel ${name}`, channel.level);
    return channel;
  });
}

/** The alerts that wait for it are not sent. */
export function removeChannel(scope: Scope, name: string): Promise<void> {
  requireManager(scope);
  return write(scope, async (tx) => {
    const channel = await findChannel(tx, name);
    await tables(tx).deleteFrom("channel").where("id", "=", channel.id).execute();
    note(tx, `channel ${channel.name}`, channel.level);
  });
}

/** Sends a message without alerts, and refuses with the cause if that fails. After a success, what waits goes at once. */
export async function testChannel(scope: Scope, name: string): Promise<ChannelRow> {
  requireManager(scope);
  const channel = await findChannel(scope, name);
  await sendMessage(scope, channel, { id: newMessageId(), ownerName: scope.owner.name, alerts: [] });
  return write(scope, async (tx) => {
    await recordSuccess(tx, channel, tx.now);
    note(tx, `channel ${channel.name}`, channel.level);
    return findChannel(tx, name);
  });
}
