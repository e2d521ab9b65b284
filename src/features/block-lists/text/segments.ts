// A list's text in its own format is kept in memory as segments, each for a run of members. After a change, only the
// segments that hold a changed member are written again. Each node has its own, and checks them against the rows.
import { LRUCache } from "lru-cache";
import {
  bestFirst,
  changedPlaces,
  type Place,
  type ServedMember,
  servedMembers,
} from "../../../core/kept-lists/index.ts";
import { inTurn, type Store } from "../../../core/storage/index.ts";
import type { Stamp } from "../../../values/time.ts";
import { toEntry } from "../rules/rules.ts";
import type { CurrentList } from "../update.ts";
import { ListWriter } from "./list-writer.ts";

export interface Segment {
  /** It holds the members after the segment before it, up to and including this place. */
  last: Place;
  count: number;
  text: Buffer;
  /** The hosts in it that matter for the lines at the end of the list. */
  hosts: string[];
}

/** The start of a list as of one of its stamps. The members after the last segment are read from their rows. */
export interface Beginning {
  at: Stamp;
  basis: string;
  segments: Segment[];
}

/** For all of a node's lists together. It has room for about three million hosts in the plain format. */
const MOST_BYTES = 64 * 1024 * 1024;
const [SEGMENT_SIZE, SMALL_SEGMENT] = [2000, 500];
/** After more changes than this, hardly a segment is left that could be used again. */
const MOST_CHANGES = 5000;
const BYTES_PER_HOST = 80;

const bytesOf = ({ text, hosts }: Segment) => text.length + hosts.length * BYTES_PER_HOST;

function toSegment({ rules: { scope, list, exclusions } }: CurrentList, members: ServedMember[]): Segment {
  const writer = new ListWriter(list.format, exclusions);
  const entries = members.map((member) => toEntry(scope, member.item_id, member, member.pieces?.split(",")));
  const { rank, item_id } = members.at(-1) as Place;
  const text = Buffer.from(entries.map((entry) => writer.write(entry)).join(""));
  return { last: { rank, item_id }, count: members.length, text, hosts: writer.hostsThatMatter(entries) };
}

/** Writes the listed members after one place, up to and including another. */
export async function* writeSegments(current: CurrentList, at: Stamp, after?: Place, until?: Place) {
  const { scope, list } = current.rules;
  const reading = { at, onlyListed: true, after, until, pageSize: SEGMENT_SIZE };
  for await (const members of servedMembers(scope, list.id, reading)) yield toSegment(current, members);
}

/** The old segments, with a gap in the place of each that must be written again. */
async function stillTrue({ rules, state }: CurrentList, old: Beginning | undefined): Promise<(Segment | undefined)[]> {
  if (old?.basis !== state.basis || old.at < state.forgotten_until) return [];
  const places = await changedPlaces(rules.scope, state.list_id, old.at, MOST_CHANGES);
  if (!places) return [];
  const changed = new Set(places.map((place) => old.segments.findIndex(({ last }) => bestFirst(place, last) <= 0)));
  // A small segment is joined to a neighbour that has changed, or a growing list would end up in crumbs.
  const isBesideChange = (index: number) => changed.has(index - 1) || changed.has(index + 1);
  return old.segments.map((segment, index) =>
    changed.has(index) || (segment.count < SMALL_SEGMENT && isBesideChange(index)) ? undefined : segment,
  );
}

async function* refreshed(current: CurrentList, old: Beginning | undefined): AsyncGenerator<Segment> {
  const [at, kept] = [current.state.clock, await stillTrue(current, old)];
  // The last segment is written again with whatever now follows it, for the same reason.
  if ((kept.at(-1)?.count ?? 0) < SMALL_SEGMENT) kept.pop();
  let after: Place | undefined;
  for (const [index, segment] of kept.entries()) {
    if (!segment) continue;
    if (index > 0 && !kept[index - 1]) yield* writeSegments(current, at, after, old?.segments[index - 1]?.last);
    yield segment;
    after = segment.last;
  }
  yield* writeSegments(current, at, after);
}

async function refresh(current: CurrentList, old: Beginning | undefined): Promise<Beginning> {
  const { clock: at, basis } = current.state;
  if (old?.basis === basis && old.at >= at) return old;
  const segments: Segment[] = [];
  let bytes = 0;
  for await (const segment of refreshed(current, old)) {
    bytes += bytesOf(segment);
    if (bytes >= MOST_BYTES) break;
    segments.push(segment);
  }
  return { at, basis, segments };
}

const caches = new WeakMap<Store, LRUCache<number, Beginning>>();

/** It is at least as new as `current`. Readers take turns, so that twenty of them cause it to be written once. */
export function beginningOf(current: CurrentList): Promise<Beginning> {
  const { scope, list } = current.rules;
  const sizeCalculation = ({ segments }: Beginning) => segments.reduce((sum, segment) => sum + bytesOf(segment), 1);
  const cache = caches.get(scope.store) ?? new LRUCache<number, Beginning>({ maxSize: MOST_BYTES, sizeCalculation });
  caches.set(scope.store, cache);
  return inTurn(scope.store, `text of list ${list.id}`, async () => {
    const beginning = await refresh(current, cache.get(list.id));
    cache.set(list.id, beginning);
    return beginning;
  });
}
