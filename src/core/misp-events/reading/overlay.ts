// Lays what has changed here over the records that sources sent.
import { mispTag, tagsIn, tlpTag } from "../../../formats/misp/writing/fields.ts";
import type { MispTag } from "../../../formats/misp/writing/shapes.ts";
import { type JsonObject, listOf, objectOf, textOf } from "../../../formats/reading/json-values.ts";
import type { Edits } from "../../../formats/stix/bundle/records.ts";
import { findTlpLabel } from "../../../values/access.ts";
import { fold } from "../../../values/text.ts";
import { itemsWithIds } from "../../access/read-gate.ts";
import type { Claim } from "../../claims/rules/claim.ts";
import { labelsOfOwner, loadClaims } from "../../claims/storage/load.ts";
import { editsOf } from "../../exporting/edits.ts";
import { unseal } from "../../storage/database.ts";
import type { View } from "./view.ts";

export interface Said {
  claims: Claim[];
  /** What people changed. */
  edits: Edits;
}

/** By the id of each item that is visible. */
export async function saidOf({ scope }: View, ids: readonly number[]): Promise<Map<number, Said>> {
  if (ids.length === 0) return new Map();
  const [reader, items] = [unseal(scope), await itemsWithIds(scope, [...new Set(ids)])];
  const loaded = await loadClaims(reader, items, await labelsOfOwner(reader, scope.owner.id));
  return new Map(
    items.map((item) => {
      const claims = loaded.get(item.id)?.claims ?? [];
      return [item.id, { claims, edits: editsOf(item, claims, scope.clearance) }];
    }),
  );
}

export const linesOf = (text: string | null) => (text ? text.split("\n").sort() : []);

/** An item's tags and labels as tags. Of the TLP labels only the highest level goes out. */
export function tagsOfItem(tags: readonly string[], labels: readonly string[], level: number): MispTag[] {
  const marking = level > 0 || labels.some(findTlpLabel) ? [tlpTag(level)] : [];
  return [...marking, ...[...tags, ...labels.filter((name) => !findTlpLabel(name))].map((name) => mispTag(name))];
}

/** The record's galaxies, less the clusters whose tags were removed. */
function galaxiesWithout(galaxies: unknown, removed: ReadonlySet<string>): JsonObject[] {
  return listOf(galaxies).flatMap((galaxy) => {
    const clusters = listOf(objectOf(galaxy).GalaxyCluster);
    const GalaxyCluster = clusters.filter((cluster) => !removed.has(fold(textOf(objectOf(cluster).tag_name))));
    return GalaxyCluster.length > 0 || clusters.length === 0 ? { ...objectOf(galaxy), GalaxyCluster } : [];
  });
}

/** Changes the record's tags as people did, and marks it with `raisedLevel` if that is given. */
export function retag(record: JsonObject, all: readonly Edits[], raisedLevel?: number): void {
  if (all.length === 0 && raisedLevel === undefined) return;
  const removed = new Set(all.flatMap(({ tags }) => tags?.removed ?? []).map(fold));
  const added = all.flatMap(({ tags, labels = [] }) => [
    ...(tags?.added ?? []),
    ...labels.filter((name) => !findTlpLabel(name)),
  ]);
  const isReplaced = ({ name }: MispTag) =>
    removed.has(fold(name)) || (raisedLevel !== undefined && findTlpLabel(name));
  const marking = raisedLevel === undefined ? [] : [tlpTag(raisedLevel)];
  const Tag = [...tagsIn(record).filter((tag) => !isReplaced(tag)), ...marking, ...added];
  Object.assign(record, { Tag, EventTag: undefined, AttributeTag: undefined, tags: undefined });
  if (removed.size > 0 && record.Galaxy) record.Galaxy = galaxiesWithout(record.Galaxy, removed);
}
