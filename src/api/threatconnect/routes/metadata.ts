// Attributes, security labels and tags: the same routes on every kind of item.

import { findItem, type Visible } from "../../../core/access/index.ts";
import {
  addAttribute,
  addTag,
  attributeLabelsOf,
  attributesOf,
  deleteAttribute,
  findAttribute,
  type LabelHolder,
  labelsOn,
  removeTag,
  setLabel,
  tagsOf,
  updateAttribute,
} from "../../../core/metadata/index.ts";
import {
  type Call,
  created,
  type ItemQuery,
  idParam,
  includeFields,
  includesFrom,
  itemQuery,
  listed,
  listedFrom,
  pageFields,
  pageFrom,
  pageQuery,
  param,
  type Route,
  requireUnlessPartial,
  route,
  updateQuery,
} from "../../../core/routes/index.ts";
import { notFound } from "../../../values/errors.ts";
import { line, listOf, object, optional, parse } from "../../../values/fields.ts";
import { pageOf } from "../../../values/items.ts";
import { attributeFields, labelName, tagName } from "../../../values/records.ts";
import { quote, sameName, trim } from "../../../values/text.ts";
import { xid } from "../../../values/types/group-types.ts";
import type { Place } from "../families/family.ts";
import * as schema from "../schema/index.ts";
import { attributeView, labelView, tagView } from "../views/metadata.ts";

/** tcex does not escape the slashes in a name, so the name is the rest of the path. */
const nameIn = ({ params }: Call) => trim(param(params, "*"));

function pick<T extends { name: string }>(all: readonly T[], name: string, noun: string): T {
  const found = all.find((one) => sameName(one.name, name));
  if (!found) throw notFound(`the ${noun} ${quote(name)} is not on this item or attribute.`);
  return found;
}

const labelNames = optional(listOf(labelName, 100));

function attributeRoutes({ paths, ref, locate, family: { noun } }: Place): Route[] {
  const all = `${paths.one}/attributes`;
  const one = `${all}/:attributeId`;
  const idIn = ({ params }: Call) => idParam(params, "attributeId");
  async function viewFor(call: Call<ItemQuery>, item: Visible) {
    const includes = includesFrom(call.query);
    const labels = includes.labels ? await attributeLabelsOf(call.scope, [item]) : undefined;
    return (attribute: Parameters<typeof attributeView>[1]) =>
      attributeView(call, attribute, includes, labels && (labels.get(attribute.id) ?? []));
  }
  return [
    route({
      method: "GET",
      path: all,
      summary: `List the ${noun}'s attributes`,
      query: object({ ...pageFields, ...includeFields }),
      returns: schema.Attribute.list,
      locate,
      async handle(call) {
        const item = await findItem(call.scope, ref(call));
        const attributes = (await attributesOf(call.scope, [item])).get(item.id) ?? [];
        return listed("attribute", pageOf(attributes, pageFrom(call.query)), await viewFor(call, item));
      },
    }),
    route({
      method: "GET",
      path: one,
      summary: `Read one of the ${noun}'s attributes`,
      query: itemQuery,
      returns: schema.Attribute,
      locate,
      async handle(call) {
        const item = await findItem(call.scope, ref(call));
        return { attribute: (await viewFor(call, item))(await findAttribute(call.scope, item, idIn(call))) };
      },
    }),
    route({
      method: "POST",
      path: all,
      action: "Add an attribute",
      query: itemQuery,
      body: object({ type: line(), ...attributeFields, xid: optional(xid), addLabels: labelNames }),
      returns: schema.Attribute,
      locate,
      async handle(call) {
        const attribute = await addAttribute(call.scope, ref(call), call.body);
        return created({ attribute: attributeView(call, attribute, includesFrom(call.query)) });
      },
    }),
    route({
      method: "PUT",
      path: one,
      action: "Change an attribute",
      query: updateQuery,
      body: object({
        ...attributeFields,
        value: optional(attributeFields.value),
        addLabels: labelNames,
        removeLabels: labelNames,
      }),
      returns: schema.Attribute,
      locate,
      async handle(call) {
        requireUnlessPartial(call, { value: attributeFields.value });
        const attribute = await updateAttribute(call.scope, ref(call), idIn(call), call.body);
        return { attribute: attributeView(call, attribute, includesFrom(call.query)) };
      },
    }),
    route({
      method: "DELETE",
      path: one,
      action: "Delete an attribute",
      locate,
      handle: (call) => deleteAttribute(call.scope, ref(call), idIn(call)),
    }),
  ];
}

function labelRoutes({ paths, ref, locate, family }: Place, onAttribute: boolean): Route[] {
  const all = `${paths.one}${onAttribute ? "/attributes/:attributeId" : ""}/securityLabels`;
  const noun = onAttribute ? "attribute" : family.noun;
  const holder = (call: Call): LabelHolder => ({
    ref: ref(call),
    attributeId: onAttribute ? idParam(call.params, "attributeId") : undefined,
  });
  return [
    route({
      method: "GET",
      path: all,
      summary: `List the ${noun}'s security labels`,
      query: pageQuery,
      returns: schema.SecurityLabel.list,
      locate,
      handle: async (call) =>
        listedFrom("securityLabel", await labelsOn(call.scope, holder(call)), call.query, labelView),
    }),
    route({
      method: "GET",
      path: `${all}/*`,
      summary: `Read one of the ${noun}'s security labels`,
      returns: schema.SecurityLabel,
      locate,
      async handle(call) {
        return {
          securityLabel: labelView(pick(await labelsOn(call.scope, holder(call)), nameIn(call), "security label")),
        };
      },
    }),
    ...(["POST", "DELETE"] as const).map((method) =>
      route({
        method,
        path: `${all}/*`,
        action: method === "POST" ? `Add a security label to the ${noun}` : `Remove a security label from the ${noun}`,
        locate,
        handle: (call) => setLabel(call.scope, holder(call), nameIn(call), method === "POST"),
      }),
    ),
  ];
}

function tagRoutes({ paths, ref, locate, family: { noun } }: Place): Route[] {
  const all = `${paths.one}/tags`;
  async function tagsOn(call: Call) {
    const item = await findItem(call.scope, ref(call));
    return (await tagsOf(call.scope, [item])).get(item.id) ?? [];
  }
  return [
    route({
      method: "GET",
      path: all,
      summary: `List the ${noun}'s tags`,
      query: pageQuery,
      returns: schema.Tag.list,
      locate,
      handle: async (call) => listedFrom("tag", await tagsOn(call), call.query, (tag) => tagView(call, tag)),
    }),
    route({
      method: "GET",
      path: `${all}/*`,
      summary: `Read one of the ${noun}'s tags`,
      returns: schema.Tag,
      locate,
      handle: async (call) => ({ tag: tagView(call, pick(await tagsOn(call), nameIn(call), "tag"), true) }),
    }),
    route({
      method: "POST",
      path: `${all}/*`,
      action: "Add a tag",
      locate,
      handle: (call) => addTag(call.scope, ref(call), parse(tagName, nameIn(call), "A tag's name")),
    }),
    route({
      method: "DELETE",
      path: `${all}/*`,
      action: "Remove a tag",
      locate,
      handle: (call) => removeTag(call.scope, ref(call), nameIn(call)),
    }),
  ];
}

export const metadataRoutes = (place: Place) => [
  ...attributeRoutes(place),
  ...labelRoutes(place, false),
  ...labelRoutes(place, true),
  ...tagRoutes(place),
];
