// Takes snapshots of a group and the items linked to it, in the form of batch records.

import { sql } from "kysely";
import type { AttributeRow, LabelRow, LinkRow } from "../../db/tables.ts";
import { type ByteSource, collect } from "../../io/bytes.ts";
import { invalid } from "../../values/errors.ts";
import { fieldsOf, groupBy } from "../../values/items.ts";
import { LEFT_OUT_WORDS, type LeftOutReason, type PublishRules } from "../../values/terms/publishing.ts";
import { fold, quote } from "../../values/text.ts";
import { formatSeconds } from "../../values/time.ts";
import { LONG_TEXT, shownFields } from "../../values/types/group-types.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { tryGroupFile } from "../items/group-files.ts";
import { storedValue } from "../items/indicators.ts";
import { linkedWhere, linkHolds } from "../items/links.ts";
import { attributesOf, attributeXid } from "../metadata/attributes.ts";
import { attributeLabelsOf, labelsOf, tryLabel } from "../metadata/labels.ts";
import { tagsOf } from "../metadata/tags.ts";
import { itemChunks } from "../query/listing.ts";
import { unseal } from "../storage/database.ts";

export interface Snapshot {
  /** A batch record, without its attributes and links. */
  record: { type: string; xid?: string; summary?: string; tag: { name: string }[] } & Record<string, unknown>;
  /** These are kept apart from the record, since each reader gets only those that they are cleared for. */
  attributes: { id: number; level: number; record: { type: string; value: string } }[];
  /** Its links to the members before it. */
  links: Pick<LinkRow, "from_id" | "to_id" | "association">[];
  /** Set if the group's file goes with it. */
  fileSize?: number;
}

/** The group or one of its neighbours, with all that it has. Its snapshot holds only what is to leave. */
export interface Candidate {
  item: VisibleItem;
  leftOut?: LeftOutReason;
  labels: string[];
  tags: { name: string; isLeftOut: boolean }[];
  attributes: (AttributeRow & { labels: string[]; leftOut?: LeftOutReason })[];
  file?: { size: number; isLeftOut: boolean };
  snapshot: Snapshot;
}

const namesOf = (labels: LabelRow[]) => labels.map(({ name }) => name);

const labelRecords = (labels: LabelRow[]) =>
  labels.map(({ name, description, color }) => ({ name, description, color: color ?? undefined }));

async function ownFields(scope: Scope, item: VisibleItem, file?: ByteSource) {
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
  const hasText = file && item.type === "Signature" && file.size <= LONG_TEXT;
  const fileText = hasText ? (await collect(file.read())).toString().replaceAll("\0", "") : undefined;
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
    .orderBy("from_id")
    .orderBy("to_id")
    .orderBy("association")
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

async function labelIdsNamed(scope: Scope, names: readonly string[] = []): Promise<Set<number>> {
  const ids = new Set<number>();
  for (const name of names) {
    const label = await tryLabel(scope, name);
    // Ignoring a mistyped name would publish the items that it was meant to hold back.
    if (!label) throw invalid(`securityLabelList names ${quote(name)}, which is not a security label of this owner.`);
    ids.add(label.id);
  }
  return ids;
}

/** The group itself first, then its groups, then its indicators, a chunk at a time. */
export async function* takeSnapshots(
  scope: Scope,
  group: VisibleItem,
  rules: PublishRules,
): AsyncGenerator<Candidate[]> {
  const taken = new Set<number>();
  const labelIds = await labelIdsNamed(scope, rules.securityLabelList);
  const chosenIds = new Set([...(rules.excludeItems ?? []), ...(rules.excludeAttributes ?? [])]);
  const [withoutFile, withoutTags] = [new Set(rules.excludeFiles), new Set(rules.excludeTags?.map(fold))];
  function whyLeftOut(id: number, labels: LabelRow[]): LeftOutReason | undefined {
    if (chosenIds.has(id)) return "chosen";
    return labels.some((label) => labelIds.has(label.id)) ? "label" : undefined;
  }
  for await (const items of neighbourhood(scope, group)) {
    const ids = items.map(({ id }) => id);
    const [allTags, labels, linksOf] = [
      await tagsOf(scope, items),
      await labelsOf(scope, items),
      await linksAmong(scope, ids),
    ];
    const [allAttributes, attributeLabels] = [await attributesOf(scope, items), await attributeLabelsOf(scope, items)];
    const chunk: Candidate[] = [];
    for (const item of items) {
      const own = labels.get(item.id) ?? [];
      const leftOut =
        whyLeftOut(item.id, own) ?? (rules.excludeUnlabeled && own.length === 0 ? "unlabelled" : undefined);
      if (leftOut && item.id === group.id)
        throw invalid(`The group itself is left out, so nothing would be published. ${LEFT_OUT_WORDS[leftOut]}`);
      const content = item.kind === "group" ? await tryGroupFile(scope, item) : undefined;
      const file = content && { size: content.size, isLeftOut: withoutFile.has(item.id) };
      const sharedContent = file?.isLeftOut ? undefined : content;
      const tags = (allTags.get(item.id) ?? []).map(({ name }) => ({ name, isLeftOut: withoutTags.has(fold(name)) }));
      const record = {
        type: item.type,
        ...(await ownFields(scope, item, sharedContent)),
        dateAdded: formatSeconds(item.date_added),
        tag: tags.flatMap(({ name, isLeftOut }) => (isLeftOut ? [] : { name })),
        securityLabel: labelRecords(own),
      };
      const attributes = (allAttributes.get(item.id) ?? []).map((attribute) => {
        const marks = attributeLabels.get(attribute.id) ?? [];
        return { ...attribute, labels: namesOf(marks), leftOut: whyLeftOut(attribute.id, marks) };
      });
      const shared = attributes.flatMap((attribute) => {
        const { id, level, type, value, displayed, source } = attribute;
        const about = {
          displayed: Boolean(displayed),
          source: source ?? undefined,
          xid: attributeXid(scope, attribute),
          securityLabel: labelRecords(attributeLabels.get(id) ?? []),
        };
        return attribute.leftOut ? [] : { id, level, record: { type, value, ...about } };
      });
      const snapshot = { record, attributes: shared, links: linksOf(item.id, taken), fileSize: sharedContent?.size };
      chunk.push({ item, leftOut, labels: namesOf(own), tags, attributes, file, snapshot });
      if (!leftOut) taken.add(item.id);
    }
    yield chunk;
  }
}
