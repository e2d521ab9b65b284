// The files in the folder of a list that is a MISP feed.
import { createHash } from "node:crypto";
import { ownViaId, type Scope } from "../../../core/access/index.ts";
import { entriesOfEvent } from "../../../core/kept-lists/index.ts";
import { publishedWithIds } from "../../../core/query/index.ts";
import type { ListFeedEntryRow } from "../../../db/tables.ts";
import { defaultCategory, mispEventHeader, mispTag, tlpTag, uuidOfText } from "../../../formats/misp/writing/fields.ts";
import { mispTypesOf } from "../../../formats/misp/writing/indicator-values.ts";
import { hashLines, manifestEntry } from "../../../formats/misp/writing/write-events.ts";
import { idIn, uuidOf } from "../../../formats/stix/indicator.ts";
import { notFound } from "../../../values/errors.ts";
import { File } from "../../../values/indicators/indicator-types.ts";
import { quote } from "../../../values/text.ts";
import { viaTag } from "../../../values/via.ts";
import type { BlockList } from "../definitions.ts";
import { contentOf, type FeedEvent, type FeedValue } from "./step.ts";
import { bringFeedUpToDate, type CurrentFeed } from "./update.ts";

export interface FeedFile {
  mediaType: string;
  /** It is the same on every node. An event has none, since what it may tell of a withdrawn value can change unseen. */
  entityTag?: string;
  text(): AsyncGenerator<string>;
}

const JSON_TYPE = "application/json; charset=utf-8";

/** An event's UUID is this one, ending in its number. */
const baseOf = ({ rules: { scope, list } }: CurrentFeed) =>
  uuidOfText(`${scope.directory.installation.indicator_uuid} feed ${list.id}`);

function headerOf(feed: CurrentFeed, number: number) {
  const [{ scope, list }, { marking, timestamp }] = [feed.rules, feed.state.events[number] as FeedEvent];
  const { owner, directory } = scope;
  const Orgc = { id: "", name: owner.name, uuid: uuidOf(directory.installation.collection_uuid, owner.id) };
  return mispEventHeader({
    uuid: uuidOf(baseOf(feed), number + 1),
    info: `${list.name}, part ${number + 1}`,
    timestamp: String(timestamp),
    ...{ analysis: "2", published: true, Org: Orgc, Orgc },
    Tag: [...(marking === null ? [] : [tlpTag(marking)]), viaTag(ownViaId(scope))],
  });
}

/** MISP needs a value even to delete an attribute. It writes these itself in place of one that must not be shown. */
const UNTOLD = { type: "comment", value: "deleted" };

const FILE_TEMPLATE = {
  ...{ name: "file", "meta-category": "file", description: "A file, by its hashes" },
  ...{ template_uuid: "688c46fb-5edb-40a3-8273-1af7923e2215", template_version: "24" },
};

const feedTag = (name: string) => ({ name, colour: mispTag(name).colour });

/** A File is an object, so that a reader knows that its hashes belong together. */
function recordsOf(eventUuid: string, row: ListFeedEntryRow, mayTell: (value: FeedValue) => boolean) {
  const [{ values, comment = "", tags }, timestamp] = [contentOf(row), String(row.timestamp)];
  const uuidAt = (place: number | "object") => uuidOfText(`${eventUuid} ${row.item_id} ${place}`);
  const isFile = mispTypesOf(File).includes(values[0]?.type ?? "");
  const Attribute = values.map((one, place) => {
    const [{ type, value }, deleted] = [one.deleted && !mayTell(one) ? UNTOLD : one, one.deleted ?? false];
    return {
      ...{ uuid: uuidAt(place), type, category: defaultCategory(type), value, to_ids: !deleted, timestamp, deleted },
      ...{ disable_correlation: false, object_relation: isFile ? one.type : undefined },
      ...(deleted ? { comment: "" } : { comment, Tag: tags?.map(feedTag) }),
    };
  });
  if (!isFile) return { Attribute, Object: [] };
  const deleted = row.withdrawn === 1;
  return { Attribute: [], Object: [{ ...FILE_TEMPLATE, uuid: uuidAt("object"), timestamp, deleted, Attribute }] };
}

/** A withdrawn value is named only while its indicator could still go out under the event's marking. */
async function toldOf(feed: CurrentFeed, number: number, rows: readonly ListFeedEntryRow[]) {
  const level = feed.state.events[number]?.marking ?? 0;
  const ids = rows.flatMap((row) => (contentOf(row).values.some(({ deleted }) => deleted) ? row.item_id : []));
  const indicators = await publishedWithIds(feed.rules.scope, ids);
  return (itemId: number, { value }: FeedValue) => {
    const indicator = indicators.get(itemId);
    if (!indicator || indicator.level > level) return false;
    // A hash that was taken off a File may now be another File's.
    return indicator.type !== File || indicator.parts.some((hash) => hash.toLowerCase() === value);
  };
}

async function* eventText(feed: CurrentFeed, number: number): AsyncGenerator<string> {
  const [header, rows] = [headerOf(feed, number), await entriesOfEvent(feed.rules.scope, feed.rules.list.id, number)];
  const [{ uuid, published, publish_timestamp }, mayTell] = [header, await toldOf(feed, number, rows)];
  const records = rows.map((row) => recordsOf(uuid, row, (value) => mayTell(row.item_id, value)));
  yield JSON.stringify({
    Event: {
      ...{ uuid, ...manifestEntry(header), published, publish_timestamp },
      Attribute: records.flatMap((one) => one.Attribute),
      Object: records.flatMap((one) => one.Object),
    },
  });
}

async function* manifestText(feed: CurrentFeed): AsyncGenerator<string> {
  const headers = feed.state.events.map((_, number) => headerOf(feed, number));
  yield JSON.stringify(Object.fromEntries(headers.map((header) => [header.uuid, manifestEntry(header)])));
}

async function* hashesText(feed: CurrentFeed): AsyncGenerator<string> {
  const [{ scope, list }, base] = [feed.rules, baseOf(feed)];
  for (const number of feed.state.events.keys()) {
    const values = (await entriesOfEvent(scope, list.id, number)).flatMap((row) => contentOf(row).values);
    const lines = values.map((value) => (value.deleted ? "" : hashLines(value, uuidOf(base, number + 1)))).join("");
    if (lines) yield lines;
  }
}

/** Brings the feed up to date, and finds one of its files. */
export async function feedFile(reader: Scope, list: BlockList, name: string): Promise<FeedFile> {
  if (list.format !== "misp-feed") throw notFound("this block list is not a MISP feed, so it has no files.");
  const feed = await bringFeedUpToDate(reader, list);
  const { heading, events } = feed.state;
  const entityTag = createHash("sha256")
    .update(JSON.stringify([list.id, heading, events]))
    .digest("base64url");
  if (name === "manifest.json") return { mediaType: JSON_TYPE, entityTag, text: () => manifestText(feed) };
  if (name === "hashes.csv") return { mediaType: "text/csv; charset=utf-8", entityTag, text: () => hashesText(feed) };
  const number = name.endsWith(".json") ? idIn(baseOf(feed), name.slice(0, -".json".length)) : undefined;
  if (number && number <= events.length) return { mediaType: JSON_TYPE, text: () => eventText(feed, number - 1) };
  throw notFound(`the MISP feed has no file ${quote(name)}. Its manifest.json names its events.`);
}
