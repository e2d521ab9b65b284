// The sightings and attachments of attributes, which go out only when they are asked for.
import { sql } from "kysely";
import type { Tables } from "../../../db/tables.ts";
import { idOfName, mispOrganisation, uuidOfText } from "../../../formats/misp/writing/fields.ts";
import type { MispSighting } from "../../../formats/misp/writing/shapes.ts";
import { isObject, type JsonObject, listOf, textOf } from "../../../formats/reading/json-values.ts";
import { groupBy } from "../../../values/items.ts";
import { hidesName } from "../../access/anonymity.ts";
import { organisationOf } from "../ids.ts";
import type { Extras } from "../model.ts";
import { some } from "./conditions.ts";
import type { Hit } from "./hit.ts";
import { emptyHiddenMentions } from "./mentions.ts";
import { addViaToAttributes } from "./via.ts";
import { queryOver, type View } from "./view.ts";

/** Without an attribute, it is about every attribute of its indicator. */
export type SightingRow = Omit<Tables["misp_sighting"], "attribute_id" | "event_id" | "organization_id"> & {
  attribute_id: number | null;
  event_id: number | null;
  organization_id: number | null;
};

/** Observations and votes count too, unless they are those that a sighting made. */
const sightingRows = queryOver<SightingRow>((_view, among) => {
  const madeBy = (table: string, type: string, time: ReturnType<typeof sql>) =>
    some(sql`from misp_sighting as made where made.item_id = ${sql.id(table, "item_id")}
      and made.account_id = ${sql.id(table, "account_id")} and made.type = ${type} and ${time}`);
  return sql`select item_id, id, attribute_id, event_id, account_id, organization_id, type, source, seen_at from misp_sighting where ${among("item_id")}
    union all select item_id, id, null, null, account_id, organization_id, '0', '', observed_at from observation
      where ${among("item_id")} and not ${madeBy("observation", "0", sql`made.seen_at = observation.observed_at`)}
    union all select item_id, 0, null, null, account_id, null, '1', '', reported_at from false_positive
      where ${among("item_id")} and not ${madeBy("false_positive", "1", sql`true`)}
    order by 9, 2`;
});

export function sightingOf({ scope }: View, { attribute }: Hit, row: SightingRow): MispSighting {
  const { directory } = scope;
  const organization =
    directory.owners.get(row.organization_id ?? 0) ?? directory.accounts.get(row.account_id)?.organization;
  const isOwn = organization?.id === scope.account.organization.id;
  const Organisation = organisationOf(
    directory,
    organization && (isOwn || !hidesName(scope, { organization })) ? organization : scope.owner,
  );
  const uuid = uuidOfText(`${attribute.uuid} ${row.id} ${row.seen_at}`);
  return {
    id: String(row.id || idOfName(uuid)),
    attribute_id: attribute.id,
    event_id: attribute.event_id,
    org_id: Organisation.id,
    date_sighting: String(Math.floor(row.seen_at / 1000)),
    uuid,
    source: row.source,
    type: row.type,
    Organisation,
  };
}

function sentSighting({ attribute }: Hit, sent: JsonObject): MispSighting {
  const [uuid, Organisation] = [
    textOf(sent.uuid) || uuidOfText(attribute.uuid + JSON.stringify(sent)),
    mispOrganisation(sent.Organisation),
  ];
  return {
    ...sent,
    ...{ id: String(idOfName(uuid)), uuid, attribute_id: attribute.id, event_id: attribute.event_id },
    ...{ org_id: Organisation?.id ?? "0", Organisation },
    ...{ date_sighting: textOf(sent.date_sighting), source: textOf(sent.source), type: textOf(sent.type) || "0" },
  };
}

/** The item that holds the sightings of an attribute: its indicator, or else its event's group. */
export const holderOf = ({ indicators: [first], groupId }: Hit) => first?.id ?? groupId ?? 0;

async function addSightings(view: View, hits: readonly Hit[]): Promise<void> {
  const itemsOf = (hit: Hit) => new Set([holderOf(hit), ...hit.indicators.map(({ id }) => id)]);
  const rows = await sightingRows(view, [...new Set(hits.flatMap((hit) => [...itemsOf(hit)]))]);
  const [byName, made] = [
    groupBy(rows, (row) => `${row.item_id} ${row.attribute_id} ${row.event_id}`),
    [] as MispSighting[],
  ];
  for (const hit of hits) {
    const names = [...itemsOf(hit)].flatMap((id) => [`${id} null null`, `${id} ${hit.id} ${hit.eventId}`]);
    const own = names.flatMap((name) => byName.get(name) ?? []).map((row) => sightingOf(view, hit, row));
    const sent = listOf(hit.attribute.Sighting)
      .filter(isObject)
      .map((one) => sentSighting(hit, one));
    for (const one of own) made.push(one);
    // One of our own may have come back from a server that pulls from us.
    const ownUuids = new Set(own.map(({ uuid }) => uuid));
    hit.attribute.Sighting = [...sent.filter(({ uuid }) => !ownUuids.has(uuid)), ...own];
  }
  await emptyHiddenMentions(view, made);
}

const dataRows = queryOver<{ data: string | null }>(
  (_view, among) => sql`select data from misp_record where ${among("id")}`,
  { isLong: true },
);

/** A chunk ends once it holds this much of attachments. */
const CHUNK_CHARACTERS = 4_000_000;

/** Gives the same hits in the same order, in chunks that are not empty. */
export async function* addExtras(hits: readonly Hit[], { sightings, attachments, via }: Extras): AsyncGenerator<Hit[]> {
  if (via) for (const [view, own] of groupBy(hits, ({ view }) => view)) await addViaToAttributes(view, own);
  if (sightings) for (const [view, own] of groupBy(hits, ({ view }) => view)) await addSightings(view, own);
  else for (const { attribute } of hits) if (attribute.Sighting) delete attribute.Sighting;
  let [chunk, size]: [Hit[], number] = [[], 0];
  for (const hit of hits) {
    const [{ data = null } = {}] = attachments && hit.record?.hasData ? await dataRows(hit.view, [hit.record.id]) : [];
    // The copy lets the attachment go once its chunk is sent.
    chunk.push(data === null ? hit : { ...hit, attribute: { ...hit.attribute, data } });
    size += data?.length ?? 0;
    if (size < CHUNK_CHARACTERS) continue;
    yield chunk;
    [chunk, size] = [[], 0];
  }
  if (chunk.length > 0) yield chunk;
}
