// Takes snapshots of a group and the items linked to it, in the form of batch records.

import { sql } from "kysely";
import type { LabelRow, LinkRow } from "../../db/tables.ts";
import { collect } from "../../io/bytes.ts";
import { fieldsOf, groupBy } from "../../values/items.ts";
import { formatSeconds } from "../../values/time.ts";
import { LONG_TEXT, shownFields } from "../../values/types/group-types.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { tryGroupFile } from "../items/group-files.ts";
import { storedValue } from "../items/indicators.ts";
import { linkedWhere, linkHolds } from "../items/links.ts";
import { attributesOf, attributeXid } from "../metadata/attributes.ts";
import { attributeLabelsOf, labelsOf } from "../metadata/labels.ts";
import { tagsOf } from "../metadata/tags.ts";
import { itemChunks } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export interface Snapshot {
  /** A batch record, without its attributes and links. */
  record: { type: string; xid?: string; summary?: string } & Record<string, unknown>;
  /** These are kept apart from the record, since each reader gets only those that they are cleared for. */
  attributes: { id: number; level: number; record: object }[];
  /** Its links to the members before it. */
  links: Pick<LinkRow, "from_id" | "to_id" | "association">[];
}

/** What is not to be published: anything with one of these labels and, if `unlabelled`, any item with no label. */
export interface Withheld {
  labelIds: ReadonlySet<number>;
  unlabelled: boolean;
}

const labelRecords = (labels: LabelRow[]) =>
  labels.map(({ name, description, color }) => ({ name, description, color: color ?? undefined }));

async function ownFields(scope: Scope, item: VisibleItem) {
  if (item.kind === "indicator") {
    const { type, parts } = storedValue(scope, item);
    const { parts: _stored, ...fields } = fieldsOf(item);
    const value = Object.fromEntries(type.slots.map(({ field }, index) => [field, parts[index] || undefined]));
    return {
      summary: item.name,
      ...value,
      ...fields,
      // A record cannot state `disputed`. It says `context`, so that a partner does not block what we do not.
      verdict: item.verdict === "disputed" ? "context" : (item.verdict ?? undefined),
      rating: item.rating ?? undefined,
      confidence: item.confidence ?? undefined,
    };
  }
  const fields = shownFields(item);
  // These describe an uploaded file, which a record does not carry.
  if ("fileName" in fields) Object.assign(fields, { malware: undefined, status: undefined, fileSize: undefined });
  const file = item.type === "Signature" ? await tryGroupFile(scope, item) : undefined;
  const fileText =
    file && file.size <= LONG_TEXT ? (await collect(file.read())).toString().replaceAll("\0", "") : undefined;
  return { xid: item.xid ?? undefined, name: item.name, ...fields, fileText };
}

/** A publication has no level for a link, so it leaves out a relationship that is more restricted than both its ends. */
const isNoSecret = sql<boolean>`(link.level = 0
  or link.level <= (select max(one.level) from item as one where one.id in (link.from_id, link.to_id)))`;

/**
 * Returns a function that lists an item's links to the members in `taken`, which came before it. So each link is stored
 * once, with the later of its two ends.
 */
async function linksAmong(scope: Scope, ids: number[]) {
  const { db, engine } = unseal(scope);
  const links = await db
    .selectFrom("link")
    .select(["from_id", "to_id", "association"])
    .distinct()
    .where(sql<boolean>`(${engine.among("from_id", ids)} or ${engine.among("to_id", ids)})`)
    .where(linkHolds(scope))
    .where(isNoSecret)
    .execute();
  const [from, to] = [groupBy(links, ({ from_id }) => from_id), groupBy(links, ({ to_id }) => to_id)];
  return (id: number, taken: ReadonlySet<number>) => [
    ...(from.get(id) ?? []).filter(({ to_id }) => taken.has(to_id)),
    ...(to.get(id) ?? []).filter(({ from_id }) => taken.has(from_id)),
  ];
}

async function* neighbourhood(scope: Scope, group: VisibleItem): AsyncGenerator<VisibleItem[]> {
  yield [group];
  const conditions = [linkedWhere(scope, group.id, isNoSecret)];
  yield* itemChunks(scope, { kind: "group", conditions }, 20);
  yield* itemChunks(scope, { kind: "indicator", active: true, conditions });
}

/** The group itself first, then its groups, then its indicators, a chunk at a time. */
export async function* takeSnapshots(scope: Scope, group: VisibleItem, withheld: Withheld) {
  const taken = new Set<number>();
  const isWithheld = (labels: LabelRow[]) => labels.some(({ id }) => withheld.labelIds.has(id));
  for await (const items of neighbourhood(scope, group)) {
    const ids = items.map(({ id }) => id);
    const [tags, labels, linksOf] = [
      await tagsOf(scope, items),
      await labelsOf(scope, items),
      await linksAmong(scope, ids),
    ];
    const [attributes, attributeLabels] = [await attributesOf(scope, items), await attributeLabelsOf(scope, items)];
    const chunk: { item: VisibleItem; snapshot: Snapshot }[] = [];
    for (const item of items) {
      const own = labels.get(item.id) ?? [];
      if (isWithheld(own) || (withheld.unlabelled && own.length === 0)) continue;
      const record = {
        type: item.type,
        ...(await ownFields(scope, item)),
        dateAdded: formatSeconds(item.date_added),
        tag: (tags.get(item.id) ?? []).map(({ name }) => ({ name })),
        securityLabel: labelRecords(own),
      };
      const shared = (attributes.get(item.id) ?? []).flatMap((attribute) => {
        const { id, level, type, value, displayed, source } = attribute;
        const marks = attributeLabels.get(id) ?? [];
        const about = {
          displayed: Boolean(displayed),
          source: source ?? undefined,
          xid: attributeXid(scope, attribute),
        };
        return isWithheld(marks)
          ? []
          : { id, level, record: { type, value, ...about, securityLabel: labelRecords(marks) } };
      });
      chunk.push({ item, snapshot: { record, attributes: shared, links: linksOf(item.id, taken) } });
      taken.add(item.id);
    }
    yield chunk;
  }
}
