// The items that no kept object tells all of.
import type { AttributeRow } from "../../db/tables.ts";
import type { OwnGroup, OwnIndicator } from "../../formats/stix/bundle/records.ts";
import { uuidOf } from "../../formats/stix/indicator.ts";
import { DESCRIPTION } from "../../values/types/attribute-types.ts";
import { isRevokedGroup, otherNamesOf, shownFields } from "../../values/types/group-types.ts";
import type { VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { storedValue } from "../items/indicators.ts";
import { attributesOf } from "../metadata/attributes.ts";
import { labelsOf } from "../metadata/labels.ts";
import { tagsOf } from "../metadata/tags.ts";
import { isHolder, memberLinksOf } from "./links.ts";
import { type Portrait, stixIdsOf } from "./portraits.ts";
import { signatureText } from "./signatures.ts";

const namesOf = (rows: readonly { name: string }[] = []) => rows.map(({ name }) => name);

/** An object has one marking, so it is as restricted as any attribute that goes out with it. */
function textsOf(item: VisibleItem, attributes: readonly AttributeRow[] = []) {
  const [description] = attributes
    .filter(({ type, displayed }) => type === DESCRIPTION && displayed > 0)
    .sort((one, other) => other.displayed - one.displayed || other.id - one.id);
  return {
    description: description?.value,
    attributes: attributes.filter((one) => one !== description).map(({ type, value }) => ({ type, value })),
    level: attributes.reduce((highest, { level }) => Math.max(highest, level), item.level),
  };
}

function indicatorOf(scope: Scope, item: VisibleItem) {
  const verdict = item.verdict ?? "malicious";
  return {
    kind: "indicator",
    uuid: uuidOf(scope.directory.installation.indicator_uuid, item.id),
    ...storedValue(scope, item),
    summary: item.name,
    verdict,
    // STIX can call a value benign. Any other that must not be blocked is safest as one that has ended.
    state: item.active && (verdict === "malicious" || verdict === "benign") ? "live" : "ended",
    validUntil: item.valid_until ?? undefined,
    rating: item.rating ?? undefined,
    confidence: item.confidence ?? undefined,
  } as const;
}

export async function ownItems(scope: Scope, portraits: readonly Portrait[], isChosen: (id: number) => boolean) {
  const items = portraits.map(({ item }) => item);
  const [tags, labels, attributes] = [
    await tagsOf(scope, items),
    await labelsOf(scope, items),
    await attributesOf(scope, items),
  ];
  const links = await memberLinksOf(scope, items.filter(isHolder));
  const membersOf = ({ id }: VisibleItem) => [
    ...new Set(
      links.get(id)?.flatMap((link) => (link.removed || isHolder(link) || !isChosen(link.far) ? [] : link.far)),
    ),
  ];
  const ids = await stixIdsOf(scope, items.flatMap(membersOf));

  const records: (OwnGroup | OwnIndicator)[] = [];
  for (const { item, id } of portraits) {
    const common = {
      ...textsOf(item, attributes.get(item.id)),
      tags: namesOf(tags.get(item.id)),
      labels: namesOf(labels.get(item.id)),
      dateAdded: item.date_added,
      changedAt: item.changed_at,
    };
    if (item.kind === "indicator") {
      records.push({ ...common, ...indicatorOf(scope, item) });
      continue;
    }
    const { aliases: _aliases, externalId: _id, fileText: _text, ...fields } = shownFields(item);
    const members = [...new Set(membersOf(item).flatMap((member) => ids.get(member)?.[0] ?? []))];
    const text = await signatureText(scope, item);
    records.push({
      ...common,
      ...otherNamesOf(item),
      kind: "group",
      id,
      type: item.type,
      name: item.name,
      isRevoked: isRevokedGroup(item),
      fields,
      text,
      members,
    });
  }
  return records;
}
