// The attributes that are made of indicators: in the events that they were linked to, or else in a stand-in event.
import { sql } from "kysely";
import type { ItemRow } from "../../../db/tables.ts";
import { defaultCategory } from "../../../formats/misp/writing/fields.ts";
import { attributeValuesOf } from "../../../formats/misp/writing/indicator-values.ts";
import type { MispAttribute, MispTag } from "../../../formats/misp/writing/shapes.ts";
import { fold } from "../../../values/text.ts";
import { DESCRIPTION } from "../../../values/types/attribute-types.ts";
import { visible } from "../../access/read-gate.ts";
import { levelsOfTexts } from "../../claims/drafts/draft-words.ts";
import type { Claim } from "../../claims/rules/claim.ts";
import { deriveItem } from "../../claims/rules/derive.ts";
import { displayed, storedValue } from "../../items/indicators.ts";
import { Memory } from "../../storage/memory.ts";
import { ownAttributeId, ownAttributeUuid, spanOf, standInId } from "../ids.ts";
import { IS_PLAIN_LINK, isOpenItem, linksToEvents, namesOn, RESTRICTING, standInSource } from "./conditions.ts";
import { type EventFacts, loadEvents, standInFacts } from "./headers.ts";
import { briefOf, type Hit } from "./hit.ts";
import { emptyHiddenMentions } from "./mentions.ts";
import { linesOf, saidOf, tagsOfItem } from "./overlay.ts";
import { isAtHome, queryOver, secondsOf, type View } from "./view.ts";

const COLUMNS = [
  "id",
  "type",
  "name",
  "fields",
  "level",
  "active",
  "verdict",
  "confidence",
  "changed_at",
  "date_added",
] as const;

interface OwnRow extends Pick<ItemRow, (typeof COLUMNS)[number]> {
  stand_in: string | null;
  /** The ids of the events that it has a plain link to, with spaces between them. */
  linked: string;
  tags: string | null;
  labels: string | null;
  /** The description's level, followed by its text. */
  description: string | null;
}

const ownRows = queryOver<OwnRow>((view, among) => {
  const linked = linksToEvents(view).map(
    (links) => sql`coalesce((select string_agg(cast(event.id as text) || ' ', '') ${links} and ${IS_PLAIN_LINK}), '')`,
  );
  return sql`select ${sql.join(COLUMNS.map((column) => sql.id("item", column)))},
      ${standInSource(view)} as stand_in, ${sql.join(linked, sql` || `)} as linked,
      ${namesOn("item", "tag")} as tags, ${namesOn("item", "label")} as labels,
      ${displayed(view.scope, DESCRIPTION, sql`cast(attribute.level as text) || value`)} as description
    from item where ${among("item.id")} and item.kind || '' = 'indicator' and ${visible(view.scope, "item")} and ${isOpenItem(view)}`;
});

/** The live attributes that these indicators already have in events. */
const keptRows = queryOver<{ item_id: number; event_id: number; key: string }>(
  ({ scope }, among) => sql`select item_key.item_id, record.event_id, item_key.key
    from item_key cross join misp_key cross join misp_record as record
    where ${among("item_key.item_id")} and misp_key.owner_id = ${scope.owner.id} and misp_key.key = item_key.key
      and misp_key.type = item_key.type and record.id = misp_key.record_id and record.is_current = 1
      and record.deleted = 0 and record.ended is null`,
);

const isRestricting = (tag: string) => fold(tag).startsWith(RESTRICTING);

/** Leaves in the row only the tags and the description that no event for another organization gave. */
function withoutRestricted(row: OwnRow, claims: readonly Claim[], clearance: number): void {
  const { tags, texts } = deriveItem(claims.filter(({ said }) => !said.tags?.some(isRestricting)));
  const levelOf = levelsOfTexts(claims);
  const shown = texts.find(
    ({ text, displayed }) => displayed && text.type === DESCRIPTION && levelOf(text) <= clearance,
  );
  Object.assign(row, { tags: tags.join("\n"), description: shown ? levelOf(shown.text) + shown.text.value : null });
}

/** Most indicators share their tags, and their stand-in event, with many others. */
const knownMarkings = new Memory<{ Tag: MispTag[]; isRestricted: boolean }>();
const knownStandIns = new Memory<EventFacts>();

function markingsOf({ scope: { store } }: View, row: OwnRow) {
  const level = Math.max(row.level, Number(row.description?.[0] ?? 0));
  const name = `${level}\0${row.labels ?? ""}\0${row.tags ?? ""}`;
  const known = knownMarkings.get(store, name);
  if (known) return known;
  const tags = linesOf(row.tags);
  const made = { Tag: tagsOfItem(tags, linesOf(row.labels), level), isRestricted: tags.some(isRestricting) };
  if (name.length < 1000) knownMarkings.set(store, name, made);
  return made;
}

function hitsOf(view: View, row: OwnRow, event: EventFacts, isKept: (key: string) => boolean): Hit[] {
  const { type, parts } = storedValue(view.scope, row);
  const [{ Tag, isRestricted }, isActive] = [markingsOf(view, row), row.active === 1];
  const indicators = [{ id: row.id, type: row.type, summary: row.name, active: isActive, confidence: row.confidence }];
  return attributeValuesOf(type, parts).flatMap(({ type, value, slot }) => {
    if (isKept(slot > 0 ? value : "")) return [];
    const id = ownAttributeId(row.id, slot);
    // This does not call `mispAttribute`, which is slower, because a search may make a million of these.
    const attribute: MispAttribute = {
      id: String(id),
      uuid: ownAttributeUuid(view.scope.directory, id, event.id),
      event_id: event.header.id,
      object_id: "0",
      object_relation: null,
      type,
      category: defaultCategory(type),
      value,
      to_ids: isActive && !row.verdict,
      comment: row.description?.slice(1) ?? "",
      timestamp: secondsOf(row.changed_at),
      distribution: isRestricted ? "0" : "5",
      sharing_group_id: "0",
      deleted: !isActive && !event.group,
      disable_correlation: false,
      first_seen: null,
      last_seen: null,
    };
    if (Tag.length > 0) attribute.Tag = Tag;
    return {
      view,
      id,
      eventId: event.id,
      at: row.changed_at,
      datedBy: row.id,
      attribute,
      event: briefOf(event),
      indicators,
    };
  });
}

/** Those of the indicators that the reader may have, in no order. */
export async function ownAttributes(view: View, itemIds: readonly number[]): Promise<Hit[]> {
  const rows = (await ownRows(view, itemIds)).filter(({ stand_in, linked }) => stand_in !== null || linked);
  if (rows.length === 0) return [];
  const mixed = isAtHome(view) ? [] : rows.filter(({ tags }) => linesOf(tags).some(isRestricting));
  const said = await saidOf(
    view,
    mixed.map(({ id }) => id),
  );
  for (const row of mixed) withoutRestricted(row, said.get(row.id)?.claims ?? [], view.scope.clearance);

  const linksOf = ({ linked }: OwnRow) => (linked ? [...new Set(linked.trim().split(" ").map(Number))] : []);
  const events = await loadEvents(view, rows.flatMap(linksOf));
  const kept = await keptRows(
    view,
    rows.flatMap(({ id, linked }) => (linked ? id : [])),
  );
  const keptNames = new Set(
    kept.flatMap(({ item_id, event_id, key }) => [`${item_id} ${event_id} `, `${item_id} ${event_id} ${key}`]),
  );
  const { store, owner, directory } = view.scope;
  function standInOf({ id, stand_in, changed_at, date_added }: OwnRow): EventFacts[] {
    if (stand_in === null) return [];
    const eventId = standInId(Number.parseInt(stand_in, 10) || view.scope.owner.id, spanOf(id));
    const dates = `${secondsOf(changed_at)} ${Math.floor(date_added / 1000)}`;
    const name = `${directory.installation.revision} ${owner.id} ${eventId} ${dates} ${stand_in}`;
    const known = knownStandIns.get(store, name);
    const event = known ?? standInFacts(view, eventId, stand_in, changed_at, date_added);
    if (!known) knownStandIns.set(store, name, event);
    return [event];
  }
  const hits = rows.flatMap((row) =>
    [...standInOf(row), ...linksOf(row).flatMap((id) => events.get(id) ?? [])].flatMap((event) =>
      hitsOf(view, row, event, (key) => keptNames.has(`${row.id} ${event.id} ${key}`)),
    ),
  );
  const commented = hits.flatMap(({ attribute }) => (attribute.comment ? attribute : []));
  await emptyHiddenMentions(view, commented, () => "value");
  return hits;
}
