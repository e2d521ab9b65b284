// Adds feeds and warning lists from the catalog. Nothing in it is fetched before that.

import { isDeepStrictEqual } from "node:util";
import { type CallerScope, requireInstanceAdmin } from "../../core/access/index.ts";
import { invalid, notFound, Refusal } from "../../values/errors.ts";
import { duration, parse } from "../../values/fields.ts";
import { option } from "../../values/options.ts";
import { quote, sameName } from "../../values/text.ts";
import * as blockLists from "../block-lists/index.ts";
import {
  addFeed,
  changeFeed,
  lastGoodRun,
  listFeeds,
  newFeed,
  optionsOf,
  requireManager,
  startRun,
} from "../feeds/index.ts";
import { addFromUrl, allWarningLists } from "../warning-lists/index.ts";
import { type CatalogEntry, type CatalogFeed, type CatalogWarningList, KEY_PLACE, needsKey } from "./entry.ts";
import { catalogFeeds } from "./feeds.ts";
import type { CatalogAddition } from "./schema.ts";
import { catalogWarningLists } from "./warning-lists.ts";

export const catalog: readonly CatalogEntry[] = [...catalogWarningLists, ...catalogFeeds];

export interface Order {
  names?: string[];
  starter?: boolean;
  /** A mirror, which keeps each file under the host and path of its real address. */
  baseUrl?: string;
  key?: string;
  /** Fetches the warning lists to say what they would take off the block lists, and stores nothing. */
  dryRun?: boolean;
}

/** Gives a test for whether an entry has been added. */
export async function presenceIn(scope: CallerScope): Promise<(entry: CatalogEntry) => boolean> {
  const held = { feed: await listFeeds(scope), warningList: await allWarningLists(scope) };
  return ({ kind, name }) => held[kind].some((one) => sameName(one.name, name));
}

function chosenEntries({ names = [], starter }: Order): CatalogEntry[] {
  const unknown = names.find((name) => !catalog.some((entry) => sameName(entry.name, name)));
  if (unknown !== undefined) throw notFound(`the catalog has no entry ${quote(unknown)}.`);
  if (names.length === 0 && !starter) throw invalid(`Name the entries to add, or use ${option("starter")}.`);
  return catalog.filter((entry) => (starter && entry.starter) || names.some((name) => sameName(entry.name, name)));
}

function checkKey(entries: CatalogEntry[], { key, baseUrl }: Order): void {
  const keyed = entries.filter(needsKey);
  const [first] = keyed;
  if (!first) return;
  if (!key && !baseUrl)
    throw invalid(`${first.name} needs a key. Get one at ${first.termsUrl}, and give it as ${option("key")}.`);
  // One publisher must never be sent another's key.
  const other = keyed.find(({ publisher }) => publisher !== first.publisher);
  if (key && other) throw invalid(`${first.name} and ${other.name} need different keys, so add them one at a time.`);
}

function requestOf({ url, keyHeader }: CatalogEntry, { baseUrl, key }: Order): { url: string; header: string[] } {
  const own = new URL(key ? url.replace(KEY_PLACE, encodeURIComponent(key)) : url.replace(`/${KEY_PLACE}`, ""));
  const header = key && keyHeader ? [`${keyHeader}: ${key}`] : [];
  if (!baseUrl) return { url: own.href, header };
  const mirror = new URL(baseUrl);
  mirror.pathname = `${mirror.pathname.replace(/\/$/, "")}/${own.host}${own.pathname}`;
  mirror.search ||= own.search;
  return { url: mirror.href, header };
}

type Outcome = Omit<CatalogAddition, "name" | "kind">;

async function addWarningList(scope: CallerScope, entry: CatalogWarningList, order: Order): Promise<Outcome> {
  const { name, description, type, every } = entry;
  const settings = { name, description, type, every: parse(duration, every), ...requestOf(entry, order) };
  const { list, removedFromLists } = await addFromUrl(scope, settings, { blockLists, dryRun: order.dryRun });
  return { status: "added", count: list.size, removedFromLists };
}

async function addOrResumeFeed(
  scope: CallerScope,
  entry: CatalogFeed,
  order: Order,
  paused: boolean,
): Promise<Outcome> {
  const { name, every, options } = entry;
  const feed = (await listFeeds(scope)).find((one) => sameName(one.name, name));
  if (feed && (lastGoodRun(feed) || !isDeepStrictEqual(optionsOf(feed).tag, options.tag))) return { status: "present" };
  if (order.dryRun) return { status: paused ? "paused" : "added" };
  // A feed from the catalog that has never worked gets another try, with the key or the mirror that is given now.
  if (feed) await changeFeed(scope, name, { ...requestOf(entry, order), paused }, []);
  else await addFeed(scope, parse(newFeed, { name, every, paused, ...options, ...requestOf(entry, order) }));
  return paused ? { status: "paused" } : { status: "added", runId: (await startRun(scope, name)).id };
}

/** The warning lists come first, and the feeds are not fetched unless all of those are in force. */
export async function addFromCatalog(scope: CallerScope, order: Order): Promise<CatalogAddition[]> {
  const [entries, isPresent] = [chosenEntries(order), await presenceIn(scope)];
  if (entries.some(({ kind }) => kind === "feed")) requireManager(scope);
  if (entries.some((entry) => entry.kind === "warningList" && !isPresent(entry))) requireInstanceAdmin(scope);
  checkKey(entries, order);
  const additions: CatalogAddition[] = [];
  function add(entry: CatalogEntry): Promise<Outcome> | Outcome {
    if (entry.kind === "warningList")
      return isPresent(entry) ? { status: "present" } : addWarningList(scope, entry, order);
    const isUnguarded = additions.some(({ kind, status }) => kind === "warningList" && status === "failed");
    return addOrResumeFeed(scope, entry, order, isUnguarded);
  }
  for (const entry of entries) {
    const { name, kind } = entry;
    try {
      additions.push({ name, kind, ...(await add(entry)) });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      additions.push({ name, kind, status: "failed", failure: error.message });
    }
  }
  return additions;
}
