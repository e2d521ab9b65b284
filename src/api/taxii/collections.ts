// The collections of TAXII 2.1: one for each owner, and one for each block list that asks for it.
import { createHash } from "node:crypto";
import { type Caller, type CallerScope, memberScopes } from "../../core/access/index.ts";
import { refreshOldIndicators } from "../../core/feed-times/index.ts";
import type { ContextFilter, MemberNews } from "../../core/kept-lists/index.ts";
import { type ChangeFilter, changesAfter, deletionsKeptAfter, publishedWithIds } from "../../core/query/index.ts";
import { type BlockList, followList, taxiiLists } from "../../features/block-lists/index.ts";
import { type HiddenIndicator, type PublishedIndicator, uuidOf } from "../../formats/stix/indicator.ts";
import type { Stamp } from "../../values/time.ts";
import { reviewCollection } from "./reviewer.ts";

/** A group or a relationship, already written as STIX. */
export interface ContextObject {
  state: "context";
  id: string;
  changedAt: Stamp;
  version: Stamp;
  json: string;
}

export type CollectionEntry = PublishedIndicator | HiddenIndicator | ContextObject;

/** `ids` are those of the indicators' items, and `refs` the STIX ids that were asked for. */
export type EntryFilter = ChangeFilter & ContextFilter;

export const wantsIndicators = ({ ids, types }: EntryFilter) =>
  ids?.length !== 0 && (types?.includes("indicator") ?? true);

/** A collection that has been brought up to date for one request. */
export interface OpenCollection {
  /** The latest state of each object that matches, oldest feed time first. */
  read(filter: EntryFilter, limit: number): Promise<CollectionEntry[]>;
  /** What left the collection up to this feed time has been forgotten. */
  keptAfter: Stamp;
}

export interface Collection {
  id: string;
  title: string;
  description: string;
  /** The UUID from which those of its indicators are made. */
  indicatorBase: string;
  /** It has other objects than indicators. */
  hasContext?: boolean;
  open(): Promise<OpenCollection>;
}

function ofOwner(scope: CallerScope): Collection {
  const [{ installation }, { id, name }] = [scope.directory, scope.owner];
  return {
    id: uuidOf(installation.collection_uuid, id),
    title: name,
    description: `The indicators of ${name}`,
    indicatorBase: installation.indicator_uuid,
    async open() {
      await refreshOldIndicators(scope);
      const until = await reviewCollection(scope);
      const read: OpenCollection["read"] = (filter, limit) => changesAfter(scope, filter, until, limit);
      return { read, keptAfter: await deletionsKeptAfter(scope) };
    },
  };
}

/** A reader of two collections must not drop a value of one because it left the other, so a list has ids of its own. */
function indicatorBaseOf({ directory }: CallerScope, list: BlockList): string {
  const hex = createHash("sha256").update(`${directory.installation.indicator_uuid} ${list.id}`).digest("hex");
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

/** `stored` is missing for an indicator that has been hidden from the reader since it was on the list. */
function asMember(base: string, news: MemberNews, stored: PublishedIndicator | undefined): CollectionEntry {
  const [uuid, { stamp: changedAt, listed, pieces, dateAdded }] = [uuidOf(base, news.itemId), news];
  if (!stored) return { uuid, state: "hidden", dateAdded, changedAt };
  return { ...stored, uuid, changedAt, pieces, state: listed && stored.state === "live" ? "live" : "ended" };
}

function ofList(scope: CallerScope, list: BlockList): Collection {
  const indicatorBase = indicatorBaseOf(scope, list);
  return {
    id: uuidOf(scope.directory.installation.collection_uuid, list.id),
    title: list.name,
    description: `The block list ${list.name} of ${scope.owner.name}`,
    indicatorBase,
    hasContext: list.withContext,
    async open() {
      await refreshOldIndicators(scope);
      const { newsAfter, contextAfter, until, keptAfter } = await followList(scope, list, indicatorBase);
      const read: OpenCollection["read"] = async (filter, limit) => {
        const news = wantsIndicators(filter) ? await newsAfter(filter, limit) : [];
        const stored = await publishedWithIds(
          scope,
          news.map(({ itemId }) => itemId),
        );
        const members = news.map((one) => asMember(indicatorBase, one, stored.get(one.itemId)));
        if (!list.withContext) return members;
        const context = (await contextAfter(filter, limit)).map(
          ({ ref, stamp, version, json }): ContextObject => ({
            state: "context",
            id: ref,
            changedAt: stamp,
            version,
            json,
          }),
        );
        const entries = [...members, ...context].filter(({ changedAt }) => changedAt <= until);
        return entries.sort((one, other) => one.changedAt - other.changedAt).slice(0, limit);
      };
      return { read, keptAfter };
    },
  };
}

/** The owners come first, so that a client that looks for an owner's name is not given a list of the same name. */
export async function collectionsOf(caller: Caller): Promise<Collection[]> {
  const scopes = memberScopes(caller);
  const collections = scopes.map(ofOwner);
  for (const scope of scopes) collections.push(...(await taxiiLists(scope)).map((list) => ofList(scope, list)));
  return collections;
}

export async function collectionWithId(caller: Caller, id: string): Promise<Collection | undefined> {
  const hasId = (collection: Collection) => collection.id === id.toLowerCase();
  return memberScopes(caller).map(ofOwner).find(hasId) ?? (await collectionsOf(caller)).find(hasId);
}
