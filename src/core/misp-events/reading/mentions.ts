// A comment or a report may repeat an indicator that the reader is not cleared for. Such a text does not go out.
import { sql } from "kysely";
import { keysMentionedIn, mayMentionValues } from "../../../formats/misp/value-keys.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { visible } from "../../access/read-gate.ts";
import { XID_KEY } from "../../claims/entry.ts";
import { queryOver, type View } from "./view.ts";

const hiddenTotals = queryOver(
  (
    { scope },
    among,
  ) => sql`select 1 from counter where counter.owner_id = ${scope.owner.id} and ${among("counter.kind")}
    and counter.total > 0 and not (${visible(scope, "counter")}) limit 1`,
);

const hiddenKeys = queryOver<{ key: string }>(
  ({ scope }, among) => sql`select item_key.key from item_key cross join item
    where item_key.owner_id = ${scope.owner.id} and ${among("item_key.key")} and item_key.type <> ${XID_KEY}
      and item.id = item_key.item_id and not (${visible(scope, "item")})`,
);

/** These hold no free text, or text that the reader also sees as the name or the tags of an item. */
const UNREAD = new Set(["uuid", "type", "category", "first_seen", "last_seen", "data", "info", "Tag", "Org", "Orgc"]);

const FEW_RECORDS = 20;

interface Place {
  record: JsonObject;
  holder: JsonObject;
  field: string;
  text: string;
}

function placesIn(record: JsonObject, skipped: string | undefined): Place[] {
  const places: Place[] = [];
  for (const holders = [record]; holders.length > 0; ) {
    const holder = holders.pop() as JsonObject;
    for (const field in holder) {
      const text = holder[field];
      if (!text || UNREAD.has(field) || (holder === record && field === skipped)) continue;
      if (typeof text === "object") holders.push(text as JsonObject);
      else if (typeof text === "string" && mayMentionValues(text)) places.push({ record, holder, field, text });
    }
  }
  return places;
}

/**
 * Empties each text, at any depth, that names a hidden indicator, and gives the records that lost one. `skippedIn`
 * names a field of a record that has been checked already.
 */
export async function emptyHiddenMentions(
  view: View,
  records: readonly JsonObject[],
  skippedIn?: (record: JsonObject) => string | undefined,
): Promise<Set<JsonObject>> {
  const isNothingHidden = async () => (await hiddenTotals(view, ["indicator"])).length === 0;
  // Whichever is quicker comes first: reading the texts, or asking whether anything is hidden.
  const areMany = records.length > FEW_RECORDS;
  if (areMany && (await isNothingHidden())) return new Set();
  const places = records.flatMap((record) => placesIn(record, skippedIn?.(record)));
  if (places.length === 0 || (!areMany && (await isNothingHidden()))) return new Set();
  const keysIn = new Map([...new Set(places.map(({ text }) => text))].map((text) => [text, keysMentionedIn(text)]));
  const hidden = new Set((await hiddenKeys(view, [...new Set([...keysIn.values()].flat())])).map(({ key }) => key));
  const telling = places.filter(({ text }) => keysIn.get(text)?.some((key) => hidden.has(key)));
  for (const { holder, field } of telling) holder[field] = "";
  return new Set(telling.map(({ record }) => record));
}
