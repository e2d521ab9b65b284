// Finds the attributes that have sightings.
import { sql } from "kysely";
import { slicesOf } from "../../../values/items.ts";
import type { Millis } from "../../../values/time.ts";
import { visible } from "../../access/read-gate.ts";
import type { AttributeHit, MispReader } from "../model.ts";
import { addExtras } from "../reading/extras.ts";
import type { Hit } from "../reading/hit.ts";
import { keptAttributes } from "../reading/kept-attributes.ts";
import { ownAttributes } from "../reading/own-attributes.ts";
import { queryOver, scanRows, type View, viewsOf } from "../reading/view.ts";
import { attributesNamed } from "./by-name.ts";
import { publicPart } from "./search-attributes.ts";
import { CHUNK } from "./walk.ts";

const givingRecords = queryOver<{ id: number }>(
  ({ scope }, among) => sql`select distinct misp_key.record_id as id from item_key cross join misp_key
    where ${among("item_key.item_id")} and misp_key.owner_id = ${scope.owner.id} and misp_key.key = item_key.key
      and misp_key.type = item_key.type`,
);

const idsOf = (rows: readonly { id: number }[]) => rows.map(({ id }) => id);

/** An attribute may come more than once. */
async function* candidates(view: View, since: Millis): AsyncGenerator<Hit[]> {
  const { scope } = view;
  const reported = sql<{ id: number }>`select distinct attribute_id as id from misp_sighting cross join item
    where seen_at >= ${since} and item.id = misp_sighting.item_id and ${visible(scope, "item")} order by 1`;
  for (const ids of slicesOf(idsOf(await scanRows(view, reported)), CHUNK))
    yield attributesNamed(view, ids.map(String));

  const counted = sql<{ id: number }>`select item_id as id from observation
    where owner_id = ${scope.owner.id} and observed_at >= ${since}
    union select item_id from false_positive cross join item
    where reported_at >= ${since} and item.id = false_positive.item_id and ${visible(scope, "item")} order by 1`;
  for (const ids of slicesOf(idsOf(await scanRows(view, counted)), CHUNK))
    yield [...(await ownAttributes(view, ids)), ...(await keptAttributes(view, idsOf(await givingRecords(view, ids))))];

  const sent = sql<{ id: number }>`select id from misp_record
    where owner_id = ${scope.owner.id} and part = 'attribute' and is_current = 1 and json like '%"Sighting":[{%' order by id`;
  for (const ids of slicesOf(idsOf(await scanRows(view, sent)), CHUNK)) yield keptAttributes(view, ids);
}

/** The attributes that may have been sighted since then, each with all of its sightings. */
export async function* sightedAttributes(reader: MispReader, since: Millis = 0): AsyncGenerator<AttributeHit[]> {
  const seen = new Set<string>();
  for (const view of viewsOf(reader))
    for await (const hits of candidates(view, since)) {
      const fresh = hits
        .filter(({ id, eventId, attribute }) => !attribute.deleted && seen.size < seen.add(`${id} ${eventId}`).size)
        .sort((one, other) => one.id - other.id || one.eventId - other.eventId);
      for await (const chunk of addExtras(fresh, { sightings: true })) yield chunk.map(publicPart);
    }
}
