// What a list's MISP feed should say of its members.
import { lowerClearance, ownViaId, type Scope } from "../../../core/access/index.ts";
import { currentMembers } from "../../../core/kept-lists/index.ts";
import { publishedWithIds } from "../../../core/query/index.ts";
import { attributeValuesOf } from "../../../formats/misp/writing/indicator-values.ts";
import { type PublishedIndicator, tlpColorOf, valuesOf } from "../../../formats/stix/indicator.ts";
import { storable } from "../../../io/text.ts";
import { groupBy } from "../../../values/items.ts";
import { viaTag } from "../../../values/via.ts";
import type { Rules } from "../rules/rules.ts";
import type { Wanted } from "./step.ts";

/** With the number of indicators, these bound the size of an event. */
const [LONGEST_COMMENT, MOST_TAGS] = [2000, 50];

/** A description goes out under its indicator's marking, so one that has a higher label of its own must stay behind. */
async function dropStricterDescriptions(scope: Scope, indicators: Map<number, PublishedIndicator>): Promise<void> {
  const doubtful = [...indicators].filter(([, { description, level }]) => description && level < scope.clearance);
  for (const [level, some] of groupBy(doubtful, ([, { level }]) => level)) {
    const atThatLevel = await publishedWithIds(
      lowerClearance(scope, level),
      some.map(([id]) => id),
    );
    for (const [id, indicator] of some) indicator.description = atThatLevel.get(id)?.description;
  }
}

function wantedOf(indicator: PublishedIndicator, ownId: string): Wanted {
  const { type, level, description, via = [] } = indicator;
  // The event names this owner.
  const tags = [...indicator.tags.slice(0, MOST_TAGS), ...via.filter((id) => id !== ownId).map(viaTag)];
  return {
    marking: tlpColorOf(indicator) ? level : null,
    values: valuesOf(indicator).flatMap((parts) => attributeValuesOf(type, parts)),
    comment: description && storable(description.slice(0, LONGEST_COMMENT)),
    tags: tags.length > 0 ? tags : undefined,
  };
}

/** By the item's id, for those of the items that are listed. */
export async function wantedEntries({ scope, list }: Rules, itemIds: readonly number[]): Promise<Map<number, Wanted>> {
  const members = await currentMembers(scope, list.id, itemIds);
  const listed = itemIds.filter((id) => members.get(id)?.standing === "listed");
  const [indicators, ownId] = [await publishedWithIds(scope, listed), ownViaId(scope)];
  await dropStricterDescriptions(scope, indicators);
  const wanted = new Map<number, Wanted>();
  for (const [id, indicator] of indicators) {
    const pieces = members.get(id)?.pieces?.split(",");
    if (indicator.state !== "deleted") wanted.set(id, wantedOf({ ...indicator, pieces }, ownId));
  }
  return wanted;
}
