// Adds an upload to the memory. The values, and the marks that say which lines they came from, commit together.
import { newId } from "../../db/rows.ts";
import { Refusal } from "../../values/errors.ts";
import { groupBy } from "../../values/items.ts";
import type { Contacts } from "../../values/traffic/contacts.ts";
import { trafficKey } from "../../values/traffic/keys.ts";
import type { LogPart } from "../../values/traffic/marks.ts";
import { type CoreTx, inCore, type Tx } from "../access/write-gate.ts";
import { unseal } from "../storage/database.ts";
import { type Network, rememberedSince } from "./access.ts";
import {
  contactsOf,
  type Entry,
  entriesOf,
  entryOf,
  firstFrom,
  pagesAt,
  pagesIn,
  pagesOf,
  replacePages,
} from "./pages.ts";

const VALUES_AT_ONCE = 2000;

/** Joins sorted contacts with the entries of a page. */
function joined(entries: readonly Entry[], keys: readonly string[], news: ReadonlyMap<string, Contacts>): Entry[] {
  const result: Entry[] = [];
  let at = 0;
  for (const key of keys) {
    for (; at < entries.length && (entries[at] as Entry).key < key; at++) result.push(entries[at] as Entry);
    const [old, contacts] = [entries[at]?.key === key ? entries[at++] : undefined, news.get(key) as Contacts];
    result.push(entryOf(key, old ? contactsOf(old).join(contacts) : contacts));
  }
  return result.concat(entries.slice(at));
}

async function store(tx: CoreTx, news: ReadonlyMap<string, Contacts>): Promise<void> {
  const [ownerId, keys] = [tx.owner.id, [...news.keys()].sort()];
  const pages = await pagesAt(tx, ownerId, keys).selectAll().execute();
  if ((pages.at(-1)?.last_key ?? "") < (keys.at(-1) ?? "")) {
    // Keys that come after all others join the last page.
    const last = await pagesIn(tx, ownerId).selectAll().orderBy("last_key", "desc").limit(1).executeTakeFirst();
    if (last && last.last_key !== pages.at(-1)?.last_key) pages.push(last);
  }
  const byPage = groupBy(keys, (key) =>
    Math.min(
      pages.length - 1,
      firstFrom(pages, key, (page) => page.last_key),
    ),
  );
  const rewritten = [...byPage].flatMap(([index, its]) => {
    const page = pages[index];
    return pagesOf(ownerId, joined(page ? entriesOf(page) : [], its, news));
  });
  await replacePages(tx, ownerId, pages, rewritten);
}

/**
 * Adds the values, and notes them as news of a run, which is one sending of logs. `tooOld` counts those that were last
 * contacted before the memory begins.
 */
export async function remember(
  write: Network & Tx,
  run: string,
  values: Iterable<{ value: string; contacts: Contacts }>,
) {
  const tx = inCore(write);
  const [remembered, now] = [rememberedSince(tx), Math.floor(tx.now / 1000)];
  const [contacted, slice] = [[] as string[], new Map<string, Contacts>()];
  let [since, tooOld] = [now, 0];
  for (const { value, contacts } of values) {
    contacts.remove((_, { last }) => last < remembered);
    if (contacts.isEmpty) {
      tooOld++;
      continue;
    }
    // A time in the future, from a wrong clock or zone, would keep a client past the retention.
    for (const seen of contacts.byClient.values()) {
      if (seen.last > now) [seen.first, seen.last] = [Math.min(seen.first, now), now];
    }
    const key = trafficKey(value);
    slice.set(key, slice.get(key)?.join(contacts) ?? contacts);
    contacted.push(value);
    since = Math.min(since, contacts.oldest);
    if (slice.size < VALUES_AT_ONCE) continue;
    await store(tx, slice);
    slice.clear();
  }
  if (slice.size > 0) await store(tx, slice);
  if (contacted.length > 0) {
    const news = { id: await newId(tx), owner_id: tx.owner.id, run, sent_at: tx.now, since };
    await tx.db
      .insertInto("traffic_news")
      .values({ ...news, contacted: contacted.join("\n") })
      .execute();
  }
  return { values: contacted.length, tooOld };
}

const partsOfLog = (network: Network, head: string) =>
  unseal(network).db.selectFrom("traffic_log").where("owner_id", "=", network.owner.id).where("head", "=", head);

/** The marks of each upload from the logs that begin with this head, oldest first. */
export const marksOfLog = async (network: Network, head: string) =>
  (await partsOfLog(network, head).select("marks").orderBy("part").execute()).map(({ marks }) => marks);

/** `part` is the number of uploads that the sender knew of. If there are more, it may be sending their lines again. */
export async function markLog(tx: Network & Tx, log: LogPart): Promise<void> {
  const last = await partsOfLog(tx, log.head).select("part").orderBy("part", "desc").limit(1).executeTakeFirst();
  if ((last?.part ?? -1) + 1 !== log.part) {
    throw new Refusal("conflict", "This log has been sent or forgotten by somebody else meanwhile. Send it again.");
  }
  await unseal(tx)
    .db.insertInto("traffic_log")
    .values({ owner_id: tx.owner.id, ...log, sent_at: tx.now })
    .execute();
}
