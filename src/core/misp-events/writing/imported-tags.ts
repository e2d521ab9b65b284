// An import's claims hold the tags that its records had then, so a tag that a client sets or removes must reach them too.
import { sql } from "kysely";
import { tagNames } from "../../../formats/misp/records.ts";
import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { markingIn } from "../../../formats/reading/typed/markings.ts";
import { oneLine } from "../../../io/text.ts";
import { slicesOf } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { CHUNK_SIZE } from "../../claims/drafts/options.ts";
import { reviseItems } from "../../claims/edit.ts";
import { RESTRICTING } from "../reading/conditions.ts";
import type { Writing } from "./open.ts";
import { raised } from "./restate.ts";

const has = (record: JsonObject, name: string) => tagNames(record.Tag).some((one) => fold(one) === fold(name));

/**
 * Call it once the records are saved. Each imported claim then has the tag just if its attribute or the event has it.
 * A source's marking is never loosened, so markings are passed over. `attribute` is a UUID, and limits it to that one.
 */
export async function retagImported(
  writing: Writing,
  { id, header }: { id: number; header: JsonObject },
  name: string,
  attribute?: string,
): Promise<void> {
  if (markingIn(name) || /^tlp/i.test(name) || fold(name).startsWith(RESTRICTING)) return;
  const [tx, tag] = [raised(writing), oneLine(name, 128)];
  const { rows } = await sql<{ item_id: number; origin: string; uuid: string; json: string }>`
    select claim.item_id, record.origin, record.uuid, record.json from misp_record as record cross join claim cross join source
    where record.event_id = ${id} and record.is_current = 1 and record.part = 'attribute'
      and claim.origin is not null and claim.origin = record.origin and source.id = claim.source_id
      and source.kind = 'import' and source.owner_id + 0 = ${tx.owner.id}`.execute(tx.db);
  const tagged = new Set(
    rows.flatMap(({ origin, json }) => (has(header, name) || has(JSON.parse(json), name) ? origin : [])),
  );
  const chosen = rows.filter(({ uuid }) => attribute === undefined || uuid === fold(attribute));
  const origins = new Set(chosen.map(({ origin }) => origin));
  for (const ids of slicesOf([...new Set(chosen.map(({ item_id }) => item_id))], CHUNK_SIZE))
    await reviseItems(tx, ids, ({ claims }) => {
      for (const { speaker, origin = "", said } of claims) {
        if (speaker.kind !== "import" || !origins.has(origin)) continue;
        const others = (said.tags ?? []).filter((one) => fold(one) !== fold(tag));
        said.tags = tagged.has(origin) ? [...others, tag] : others;
      }
    });
}
