// Compares traffic and indicators. What came second decides the kind of alert: new traffic raises a `hit`, and a new
// indicator a `retroHit`. Both run in jobs, so neither an upload nor ingest waits for them.
import { type Actor, canSee, note, type Scope, type Tx, write } from "../../core/access/index.ts";
import { raiseAlert, stopFollowing } from "../../core/alerts/index.ts";
import { jobKind, jobType, serverScope } from "../../core/jobs/index.ts";
import { bookkeep, inTurn } from "../../core/storage/index.ts";
import {
  dropNews,
  type Network,
  newsOf,
  ownersWithTraffic,
  type Recalled,
  recall,
  remembersTraffic,
  saveMatches,
  tryNetwork,
  unmatched,
  waitingNews,
} from "../../core/traffic/index.ts";
import type { ItemRow } from "../../db/tables.ts";
import { Address, Host, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { valueFrom } from "../../values/indicators/indicator-value.ts";
import { isAddress } from "../../values/indicators/network.ts";
import type { AlertTraffic } from "../../values/terms/alerts.ts";
import { SECOND } from "../../values/time.ts";
import { rangeOfIndicator } from "../../values/traffic/keys.ts";
import type { Follower } from "../alerts/index.ts";
import { lookUp } from "../lookup/index.ts";
import { knownGoodTest } from "../warning-lists/index.ts";
import { FOLLOWER, followMemberships, scopesOf } from "./following.ts";

const ACTION = "Raise an alert";
const [CLIENTS_NAMED, MOST_CHECKED] = [10, 300_000];
/** Uploads are checked once they have paused this long, so that the check does not slow them, or when it is overdue. */
const [QUIET, LONGEST_WAIT] = [3 * SECOND, 40 * SECOND];

type Indicator = Pick<ItemRow, "id" | "type" | "name" | "verdict" | "active">;

const isThreat = ({ active, verdict }: Indicator) => active === 1 && (verdict ?? "malicious") === "malicious";

/** Tells whether a value is excluded or on a warning list. Do not call it inside a write. */
async function sparing(actor: Actor) {
  const isKnownGood = await knownGoodTest(actor);
  return (type: IndicatorType, summary: string) => isKnownGood({ type, value: valueFrom(type, [summary]) });
}

type Sparing = Awaited<ReturnType<typeof sparing>>;

function alertTraffic({ values, count, first, last, clientCount, clients }: Recalled): AlertTraffic {
  const names = clients.map(({ client }) => client);
  return {
    value: values[0]?.value,
    count,
    firstSeen: first * 1000,
    lastSeen: last * 1000,
    clientCount,
    clients: names,
  };
}

/** Those of the indicators that the network has contacted, less what is spared at either end, with that traffic. */
async function contacted<T extends Indicator>(
  network: Network,
  isSpared: Sparing,
  indicators: readonly T[],
  since?: number,
) {
  const spares = (value: string) => isSpared(isAddress(value) ? Address : Host, value);
  const asked = indicators.flatMap((item) => {
    const range = isThreat(item) && rangeOfIndicator(item.type, item.name);
    return range ? { item, ranges: [range], spares, since } : [];
  });
  const found = await recall(network, asked, CLIENTS_NAMED);
  return asked.flatMap(({ item }, index) => {
    const recalled = found[index];
    if (!recalled || isSpared(network.directory.types.stored(item.type), item.name)) return [];
    return { ...item, traffic: alertTraffic(recalled) };
  });
}

interface Telling {
  kind: "hit" | "retroHit";
  key: string;
  /** In seconds. Earlier clients are left out. */
  since?: number;
}

/** The clients are read under the lock, so that one who has just been forgotten cannot get into the alert. */
async function tell(tx: Network & Tx, isSpared: Sparing, { kind, key, since }: Telling, indicators: Indicator[]) {
  const items = await contacted(tx, isSpared, indicators, since);
  await raiseAlert(tx, { kind, key, items, acrossOwners: true });
  await saveMatches(tx, items);
  note(tx, kind, tx.clearance);
}

/** The indicators that match these values, and that were there before the upload with that id. */
async function matchesOf(network: Network, scopes: Scope[], values: string[], uploadId: number, signal: AbortSignal) {
  const found = new Map<number, Indicator>();
  for await (const results of (await lookUp(network, scopes, values)).slices) {
    signal.throwIfAborted();
    for (const { matches, warnings } of results) {
      for (const { item } of warnings.length > 0 ? [] : matches) if (item.id < uploadId) found.set(item.id, item);
    }
  }
  return [...found.values()];
}

/** Checks the uploads that are waiting. Those of one run raise one alert. */
function checkNews(network: Network, signal: AbortSignal): Promise<void> {
  return inTurn(network.store, `traffic ${network.owner.id}`, async () => {
    const [scopes, isSpared] = [scopesOf(network), await sparing(network)];
    let checked = { run: "", values: new Set<string>() };
    for await (const { id, run, since, values } of newsOf(network)) {
      // The uploads of a run repeat many values, and an alert reads their traffic from the memory, which has all of them.
      if (run !== checked.run || checked.values.size > MOST_CHECKED) checked = { run, values: new Set() };
      const fresh = values.filter((value) => !checked.values.has(value));
      for (const value of fresh) checked.values.add(value);
      const indicators = await matchesOf(network, scopes, fresh, id, signal);
      if (indicators.length === 0) {
        await bookkeep(network.store, (tx) => dropNews(tx, id));
        continue;
      }
      await write(network, async (tx) => {
        await tell(tx, isSpared, { kind: "hit", key: run, since }, indicators);
        await dropNews(tx, id);
      });
    }
  });
}

export const trafficJob = jobKind({
  type: jobType("traffic"),
  every: 3 * SECOND,
  async run({ store, signal }) {
    const networkOf = async (id: number) => tryNetwork(await serverScope(store, id, ACTION), id);
    for (const id of await ownersWithTraffic(store)) {
      const network = await networkOf(id);
      if (network) await followMemberships(network);
    }
    for (const { ownerId, firstAge, lastAge } of await waitingNews(store)) {
      const isDue = Math.abs(lastAge) >= QUIET || Math.abs(firstAge) >= LONGEST_WAIT;
      const network = isDue && (await networkOf(ownerId));
      if (network) await checkNews(network, signal);
    }
  },
});

/** Checks each new or changed indicator. An organization is told of an indicator's earlier traffic only once. */
export const trafficFollower: Follower = {
  name: FOLLOWER,
  async check(news) {
    const { scope, follower, signal } = news;
    const network = tryNetwork(scope, Number(follower.slice(FOLLOWER.length)));
    if (!network) return bookkeep(scope.store, (tx) => stopFollowing(tx, scope.owner.id, follower));
    const reader = scopesOf(network).find(({ owner }) => owner.id === scope.owner.id);
    if (!reader || !(await remembersTraffic(network))) return;
    const isSpared = await sparing(network);
    for await (const chunk of news.indicators()) {
      const readable = chunk.filter((item) => canSee(reader, { ...item, owner_id: scope.owner.id }));
      const found = await unmatched(network, await contacted(network, isSpared, readable));
      if (found.length === 0) continue;
      // Traffic that came after its indicator is a hit, even if it has not been checked yet.
      await checkNews(network, signal);
      for (const [key, arrived] of await news.byArrival(found)) {
        await write(network, async (tx) => tell(tx, isSpared, { kind: "retroHit", key }, await unmatched(tx, arrived)));
      }
    }
  },
};
