// A list's history, and its members at an earlier time. What has been hidden from the reader since is left out.
import type { Scope } from "../../core/access/index.ts";
import { knownMembers, type ListEvent, listEvents, type Place, servedMembers } from "../../core/kept-lists/index.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { trySummary } from "../../values/indicators/indicator-value.ts";
import { quote } from "../../values/text.ts";
import { formatStamp, type Millis } from "../../values/time.ts";
import { findMatches, NO_HINTS, toQuestion } from "../lookup/index.ts";
import { type BlockList, requireClearance } from "./definitions.ts";
import { ARRIVALS, type Cause } from "./rules/reasons.ts";
import type * as schema from "./schema.ts";
import { readSavedList } from "./unsaved.ts";

async function readableState(reader: Scope, list: BlockList) {
  const { rules, state } = await readSavedList(reader, list);
  requireClearance(reader, rules.list);
  return state;
}

/** A cursor is a few numbers that say where the last page ended. */
function readCursor(cursor: string | undefined, length: number): number[] {
  const numbers = cursor?.split("_").map(Number) ?? [];
  if (cursor === undefined || (numbers.length === length && numbers.every(Number.isSafeInteger))) return numbers;
  throw invalid(`cursor must be the value that the last page gave; got ${quote(cursor)}.`);
}

/** The indicators that are or were the value, and the blocks that hold it. */
async function indicatorsBehind(reader: Scope, text: string) {
  const [question, types] = [toQuestion(text), reader.directory.types.all];
  const matches = await findMatches(reader, { types: new Set(types), blocks: NO_HINTS }, [question], true);
  const readings = [question.recognised?.value, ...types.map((type) => trySummary(type, text))];
  return {
    itemIds: matches.filter(({ via }) => via === "exact" || via === "cidr").map(({ item }) => item.id),
    keys: [...new Set(readings.flatMap((value) => value?.keys ?? []))],
  };
}

const eventView = ({ stamp, action, type, name, pieces, why, text }: ListEvent): schema.ListEvent => ({
  time: formatStamp(stamp),
  action,
  type,
  value: name,
  pieces: pieces?.split(","),
  code: why ?? "",
  reason: text ?? ARRIVALS[why as Cause] ?? "",
});

interface Paging {
  cursor?: string;
  limit: number;
}

interface HistoryQuery extends Paging {
  value?: string;
  since?: Millis;
  newestFirst?: boolean;
}

export async function historyOf(reader: Scope, list: BlockList, query: HistoryQuery) {
  const { value, since = 0, newestFirst = false, limit } = query;
  const [last] = readCursor(query.cursor, 1);
  await readableState(reader, list);
  const filter = {
    after: Math.max(since * 1000 - 1, (!newestFirst && last) || 0),
    before: (newestFirst && last) || Number.MAX_SAFE_INTEGER,
    newestFirst,
    about: value === undefined ? undefined : await indicatorsBehind(reader, value),
  };
  const events = await listEvents(reader, list.id, filter, limit + 1);
  const cursor = events.length > limit ? `${events[limit - 1]?.stamp}` : undefined;
  return { event: events.slice(0, limit).map(eventView), cursor };
}

/** Best first. The cursor holds the list's stamp, so that all the pages show the same moment. */
export async function membersAt(reader: Scope, list: BlockList, query: Paging & { at?: Millis }) {
  const [pagedAt, rank = 0, item_id = 0] = readCursor(query.cursor, 3);
  const state = await readableState(reader, list);
  const at = Math.min(state.clock, pagedAt ?? (query.at === undefined ? state.clock : query.at * 1000 + 999));
  if (at < state.forgotten_until) {
    const kept = formatStamp(state.forgotten_until);
    throw new Refusal(
      "tooOld",
      `The list's history before ${kept} is no longer kept (the setting listHistoryRetention).`,
    );
  }
  const { limit } = query;
  const after: Place | undefined = pagedAt === undefined ? undefined : { rank, item_id };
  const found = [];
  for await (const rows of servedMembers(reader, list.id, { at, onlyListed: true, after, pageSize: limit + 1 })) {
    const known = await knownMembers(
      reader,
      list.id,
      rows.map((row) => row.item_id),
    );
    found.push(...rows.filter((row) => known.has(row.item_id)));
    if (found.length > limit) break;
  }
  const last = found.length > limit ? found[limit - 1] : undefined;
  const member = found.slice(0, limit).map(
    ({ type, name, pieces, rating, confidence }): schema.ListMember => ({
      type,
      value: name,
      pieces: pieces?.split(","),
      rating: rating ?? undefined,
      confidence: confidence ?? undefined,
    }),
  );
  return { member, cursor: last && [at, last.rank, last.item_id].join("_") };
}
