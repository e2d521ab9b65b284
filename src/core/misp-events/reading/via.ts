// The tags by which a server that pulls from us knows its own values and events. See `values/via.ts`.
import { sql } from "kysely";
import { mispTag } from "../../../formats/misp/writing/fields.ts";
import { viaTag } from "../../../values/via.ts";
import { ownViaId } from "../../access/scope.ts";
import type { EventFacts } from "./headers.ts";
import type { Hit } from "./hit.ts";
import { queryOver, type View } from "./view.ts";

const viaRows = queryOver<{ id: number; via: string }>(
  (_view, among) => sql`select id, via from item where ${among("id")} and via is not null`,
);

const tagsOf = (ids: readonly string[]) => [...new Set(ids)].map((id) => mispTag(viaTag(id)));

export async function addViaToEvent(view: View, { header, group }: EventFacts): Promise<void> {
  const [row] = await viaRows(view, group ? [group.id] : []);
  header.Tag = [...header.Tag, ...tagsOf([...(row?.via.split(",") ?? []), ownViaId(view.scope)])];
}

/** An attribute inherits this owner's id from its event. */
export async function addViaToAttributes(view: View, hits: readonly Hit[]): Promise<void> {
  const rows = await viaRows(view, [...new Set(hits.flatMap(({ indicators }) => indicators.map(({ id }) => id)))]);
  const viaOf = new Map(rows.map(({ id, via }) => [id, via.split(",")]));
  for (const { attribute, indicators } of hits) {
    const tags = tagsOf(indicators.flatMap(({ id }) => viaOf.get(id) ?? []));
    if (tags.length > 0) attribute.Tag = [...(attribute.Tag ?? []), ...tags];
  }
}
