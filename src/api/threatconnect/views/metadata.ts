import { scanning, type Visible } from "../../../core/access/index.ts";
import { attributeLabelsOf, attributesOf, attributeXid, labelsOf, tagsOf } from "../../../core/metadata/index.ts";
import type { Includes } from "../../../core/routes/index.ts";
import type { AttributeRow, LabelRow, TagRow } from "../../../db/tables.ts";
import { formatSeconds } from "../../../values/time.ts";
import type * as schema from "../schema/index.ts";
import type { Viewer } from "./viewer.ts";

export function tagView(
  { scope, origin }: Viewer,
  { name, description }: Pick<TagRow, "name" | "description">,
  detailed = false,
): schema.Tag {
  const webLink = `${origin}/tags/${encodeURIComponent(name)}?owner=${encodeURIComponent(scope.owner.name)}`;
  return { name, webLink, description: detailed ? (description ?? undefined) : undefined };
}

export const labelView = ({ name, description, color, date_added }: LabelRow): schema.SecurityLabel => ({
  name,
  description,
  color: color ?? undefined,
  dateAdded: formatSeconds(date_added),
});

export function attributeView(
  { scope }: Viewer,
  attribute: AttributeRow,
  { additional }: Includes,
  labels?: LabelRow[],
): schema.Attribute {
  const { id, type, value } = attribute;
  return {
    id,
    type,
    value,
    displayed: Boolean(attribute.displayed),
    source: attribute.source ?? undefined,
    dateAdded: formatSeconds(attribute.date_added),
    lastModified: formatSeconds(attribute.last_modified),
    xid: additional ? attributeXid(scope, attribute) : undefined,
    securityLabel: labels?.map(labelView),
  };
}

/** Loads what `includes` asks for, for all the items at once. The result gives that metadata by an item's id. */
async function loadIncluded(viewer: Viewer, items: readonly Visible[], includes: Includes) {
  if (items.length === 0 || !(includes.tags || includes.attributes || includes.labels)) return undefined;
  const scope = items.length > 1 ? scanning(viewer.scope) : viewer.scope;

  const tags = includes.tags ? await tagsOf(scope, items) : undefined;
  const labels = includes.labels ? await labelsOf(scope, items) : undefined;
  const attributes = includes.attributes ? await attributesOf(scope, items) : undefined;
  const attributeLabels = attributes && labels ? await attributeLabelsOf(scope, items) : undefined;
  return (id: number): Partial<schema.Item> => ({
    tag: tags && (tags.get(id) ?? []).map((tag) => tagView(viewer, tag, true)),
    securityLabel: labels && (labels.get(id) ?? []).map(labelView),
    attribute:
      attributes &&
      (attributes.get(id) ?? []).map((one) => attributeView(viewer, one, includes, attributeLabels?.get(one.id))),
  });
}

/** The views of some items, each with the metadata that was asked for. */
export async function viewsWithIncluded<T extends Visible, View extends schema.Item>(
  viewer: Viewer,
  items: readonly T[],
  includes: Includes,
  view: (item: T) => View,
): Promise<View[]> {
  const included = await loadIncluded(viewer, items, includes);
  return items.map((item) => (included ? Object.assign(view(item), included(item.id)) : view(item)));
}
