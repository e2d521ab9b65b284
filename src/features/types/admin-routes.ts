// The types that administrators add. The catalogs under /types show them beside the built-in ones.

import {
  type Call,
  clearedIn,
  clearing,
  created,
  listedFrom,
  pageFields,
  param,
  route,
} from "../../core/routes/index.ts";
import { allOptional, flag, object, optional } from "../../values/fields.ts";
import { builtInTypes, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { attributeTypeFields, indicatorTypeFields } from "../../values/indicators/type-definitions.ts";
import { MAX_ATTRIBUTE_LENGTH } from "../../values/types/attribute-length.ts";
import type { AttributeType } from "../../values/types/attribute-types.ts";
import { addAttributeType, changeAttributeType, removeAttributeType } from "./attribute-types.ts";
import { addIndicatorType, changeIndicatorType, removeIndicatorType } from "./indicator-types.ts";
import * as schema from "./schema.ts";
import { attributeTypeView, indicatorTypeView } from "./views.ts";

const nameIn = ({ params }: Call) => param(params, "typeName");
const indicatorView = (type: IndicatorType) => indicatorTypeView(type, true);
const attributeView = (type: AttributeType) => attributeTypeView(type, true);

const { casePreference, regex, ...required } = indicatorTypeFields;

/** The catalogs under /types have the built-in types too, but do not answer while the API is switched off. */
const listQuery = object({ ...pageFields, includeBuiltIn: optional(flag) });

export const typeAdminRoutes = [
  route({
    method: "GET",
    path: "/admin/indicatorTypes",
    summary: "List the added indicator types",
    query: listQuery,
    returns: schema.IndicatorType.list,
    handle: ({ scope, query }) =>
      listedFrom(
        "indicatorType",
        scope.directory.types.all.slice(query.includeBuiltIn ? 0 : builtInTypes.length),
        query,
        indicatorView,
      ),
  }),
  route({
    method: "POST",
    path: "/admin/indicatorTypes",
    action: "Add an indicator type",
    body: object({ ...required, ...allOptional({ casePreference, regex }) }),
    returns: schema.IndicatorType,
    async handle({ scope, body }) {
      const type = await addIndicatorType(scope, { ...body, casePreference: body.casePreference ?? "sensitive" });
      return created({ indicatorType: indicatorView(type) });
    },
  }),
  route({
    method: "PUT",
    path: "/admin/indicatorTypes/:typeName",
    action: "Change an indicator type",
    body: object(allOptional(indicatorTypeFields)),
    returns: schema.IndicatorType,
    handle: async (call) => ({
      indicatorType: indicatorView(await changeIndicatorType(call.scope, nameIn(call), call.body)),
    }),
  }),
  route({
    method: "DELETE",
    path: "/admin/indicatorTypes/:typeName",
    action: "Remove an indicator type",
    handle: (call) => removeIndicatorType(call.scope, nameIn(call)),
  }),
  route({
    method: "GET",
    path: "/admin/attributeTypes",
    summary: "List the added attribute types",
    query: listQuery,
    returns: schema.AttributeType.list,
    handle({ scope, query }) {
      const added = scope.directory.attributeTypes.all.filter(({ system }) => query.includeBuiltIn || !system);
      return listedFrom("attributeType", added, query, attributeView);
    },
  }),
  route({
    method: "POST",
    path: "/admin/attributeTypes",
    action: "Add an attribute type",
    body: object({ ...allOptional(attributeTypeFields), name: attributeTypeFields.name }),
    returns: schema.AttributeType,
    handle: async ({ scope, body }) => created({ attributeType: attributeView(await addAttributeType(scope, body)) }),
  }),
  route({
    method: "PUT",
    path: "/admin/attributeTypes/:typeName",
    action: "Change an attribute type",
    body: clearing(["maxLength"], object(allOptional(attributeTypeFields))),
    returns: schema.AttributeType,
    async handle(call) {
      const maxLength = clearedIn(call.sent, ["maxLength"]).length > 0 ? MAX_ATTRIBUTE_LENGTH : call.body.maxLength;
      return {
        attributeType: attributeView(await changeAttributeType(call.scope, nameIn(call), { ...call.body, maxLength })),
      };
    },
  }),
  route({
    method: "DELETE",
    path: "/admin/attributeTypes/:typeName",
    action: "Remove an attribute type",
    handle: (call) => removeAttributeType(call.scope, nameIn(call)),
  }),
];
