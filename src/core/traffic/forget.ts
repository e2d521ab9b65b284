// Removes traffic: one client's, all of it, or what has outlived its retention.
import { sql } from "kysely";
import type { Writer } from "../../db/rows.ts";
import type { TrafficPageRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { DAY, type Millis } from "../../values/time.ts";
import { type ClientKey, clientKey, type Seen } from "../../values/traffic/contacts.ts";
import { scanning } from "../access/scope.ts";
import { type CoreTx, coreWrite, note } from "../access/write-gate.ts";
import { forgetAlertClients } from "../alerts/index.ts";
import { seal, unseal } from "../storage/database.ts";
import type { Network } from "./access.ts";
import { contactsOf, type Entry, entriesOf, entryOf, pagesIn, pagesOf, replacePages } from "./pages.ts";

const PAGES_AT_ONCE = 500;

type Doomed = (client: ClientKey, seen: Seen) => boolean;

/** The page's entries without the doomed clients, and how many of its values had any. */
function without(page: TrafficPageRow, isDoomed: Doomed) {
  let changed = 0;
  const entries = entriesOf(page).flatMap((entry): Entry[] => {
    const contacts = contactsOf(entry);
    if (!contacts.remove(isDoomed)) return [{ ...entry, oldest: contacts.oldest }];
    changed++;
    return contacts.isEmpty ? [] : [entryOf(entry.key, contacts)];
  });
  return { entries, changed };
}

interface Sweep {
  isDoomed: Doomed;
  /** In seconds. Only pages with something older than this are read, and each of them is written again. */
  before?: number;
  /** Runs one write. */
  write(work: (tx: CoreTx) => Promise<void>): Promise<void>;
}

/** Goes through the memory a slice at a time, so that no other write waits long. It counts the values that changed. */
async function sweep(network: Network, { isDoomed, before, write }: Sweep): Promise<number> {
  const ownerId = network.owner.id;
  const sliceAfter = (reader: Writer, after: string) =>
    pagesIn(reader, ownerId)
      .where("last_key", ">", after)
      .$if(before !== undefined, (query) => query.where("oldest", "<", before ?? 0))
      .selectAll()
      .orderBy("last_key")
      .limit(PAGES_AT_ONCE)
      .execute();
  let [total, after] = [0, ""];
  for (;;) {
    const seen = await sliceAfter(unseal(scanning(network)), after);
    if (seen.length === 0) return total;
    if (before === undefined && seen.every((page) => without(page, isDoomed).changed === 0)) {
      after = seen.at(-1)?.last_key ?? "~";
      continue;
    }
    // An upload may have changed the pages, so they are read again under the lock.
    await write(async (tx) => {
      const pages = await sliceAfter(tx, after);
      const [old, rewritten]: [TrafficPageRow[], TrafficPageRow[]] = [[], []];
      for (const page of pages) {
        const { entries, changed } = without(page, isDoomed);
        if (changed === 0 && before === undefined) continue;
        total += changed;
        old.push(page);
        rewritten.push(...pagesOf(ownerId, entries));
      }
      await replacePages(tx, ownerId, old, rewritten);
      after = pages.at(-1)?.last_key ?? "~";
    });
  }
}

const observedClients = ({ db }: Writer, ownerId: number) =>
  db.updateTable("observation").set({ client: null }).where("network_id", "=", ownerId).where("client", "is not", null);

/** The audit trail says that something was forgotten, and never which client. */
const writer = (network: Network, what: string) => (work: (tx: CoreTx) => Promise<void>) =>
  coreWrite(network, async (tx) => {
    note(tx, what, HIGHEST_LEVEL);
    await work(tx);
  });

/**
 * Removes a client from the memory, from observations and from alerts, and counts the values that it had contacted. The
 * marks of the logs stay, so sending the same logs again does not bring it back.
 */
export async function forgetClient(network: Network, client: string): Promise<number> {
  const [key, write] = [clientKey(client), writer(network, "one client")];
  const values = await sweep(network, { isDoomed: (one) => one === key, write });
  await write(async (tx) => {
    await observedClients(tx, tx.owner.id).where("client", "=", client).execute();
    await forgetAlertClients(tx, tx.owner.id, { client });
  });
  return values;
}

/** Removes the whole memory with the marks of its logs, so that they can be sent anew, and every client elsewhere. */
export const forgetAll = (network: Network) =>
  writer(
    network,
    "all traffic",
  )(async (tx) => {
    for (const table of ["traffic_page", "traffic_log", "traffic_news", "traffic_match"] as const) {
      await tx.db.deleteFrom(table).where("owner_id", "=", tx.owner.id).execute();
    }
    await observedClients(tx, tx.owner.id).execute();
    await forgetAlertClients(tx, tx.owner.id);
  });

/** Forgets each client of a value that it has not contacted since that time, and each value that has no client left. */
export async function forgetOldTraffic(network: Network, before: Millis, signal: AbortSignal): Promise<void> {
  const [seconds, ownerId, write] = [
    Math.floor(before / 1000),
    network.owner.id,
    writer(network, "past its retention"),
  ];
  await sweep(network, {
    isDoomed: (_, { last }) => last < seconds,
    before: seconds,
    write(work) {
      signal.throwIfAborted();
      return write(work);
    },
  });
  const { engine } = unseal(network);
  await engine.transaction(async (db) => {
    await observedClients({ engine, db }, ownerId).where("observed_at", "<", before).execute();
    await forgetAlertClients(seal({ engine, db }), ownerId, { before });
    // A log's marks go only when its lines are too old to be counted again. Its clock may have been a day ahead.
    const ofOwner = db.selectFrom("traffic_log").where("owner_id", "=", ownerId);
    const finished = ofOwner
      .select("head")
      .groupBy("head")
      .having(sql`max(sent_at)`, "<", before - DAY);
    await db.deleteFrom("traffic_log").where("owner_id", "=", ownerId).where("head", "in", finished).execute();
    const isGone = sql<boolean>`not exists (select 1 from item where item.id = traffic_match.item_id)`;
    await db.deleteFrom("traffic_match").where("owner_id", "=", ownerId).where(isGone).execute();
  });
}
