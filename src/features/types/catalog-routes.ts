// The catalogs of indicator, attribute and association types.

import { type CallerScope, scopeIn } from "../../core/access/index.ts";
import {
  filterFields,
  includeFields,
  includesFrom,
  itemQuery,
  listedFrom,
  pageFields,
  pageQuery,
  param,
  route,
} from "../../core/routes/index.ts";
import { notFound } from "../../values/errors.ts";
import { allOptional, flag, integer, object, repeated, text } from "../../values/fields.ts";
import { type Filter, type FilterField, parseFilters } from "../../values/filters.ts";
import { quote, sameName } from "../../values/text.ts";
import type { AttributeType } from "../../values/types/attribute-types.ts";
import { attributeTypeNamed } from "./attribute-types.ts";
import { indicatorTypeNamed } from "./indicator-types.ts";
import * as schema from "./schema.ts";
import { associationTypeViews, attributeTypeView, indicatorTypeView } from "./views.ts";

const attributeTypeFilters: Record<string, FilterField> = {
  owner: { type: "text", operators: "=" },
  system: { type: "flag", operators: "=" },
  allowMarkdown: { type: "flag", operators: "=" },
  maxLength: { type: "integer", operators: "=<>" },
};
/** The filters may also be given as parameters of their own. */
const plainFilters = allOptional({ system: flag, allowMarkdown: flag, maxLength: integer() });
const ruleFields = allOptional({
  includes: repeated(text(100)).meta({ description: "validationRule adds the rule." }),
});

function passes(scope: CallerScope, type: AttributeType, { name, operator, value }: Filter): boolean {
  // Every owner has the same types, so this filter only checks that the caller can reach the owner.
  if (name === "owner") return Boolean(scopeIn(scope, String(value)));
  const own = type[name as keyof typeof plainFilters];
  return operator === "=" ? own === value : operator === "<" ? own < value : own > value;
}

const wantsRule = ({ includes = [] }: { includes?: string[] }) =>
  includes.some((name) => sameName(name.trim(), "validationRule"));

export const catalogRoutes = [
  route({
    method: "GET",
    path: "/types/indicatorTypes",
    summary: "List the indicator types",
    query: object({ ...pageFields, ...includeFields }),
    returns: schema.IndicatorType.list,
    handle({ scope: { directory }, query }) {
      const { additional = false } = includesFrom(query);
      return listedFrom("indicatorType", directory.types.all, query, (type) => indicatorTypeView(type, additional));
    },
  }),
  route({
    method: "GET",
    path: "/types/indicatorTypes/:typeName",
    summary: "Read one indicator type",
    query: itemQuery,
    returns: schema.IndicatorType,
    handle({ scope, params, query }) {
      const type = indicatorTypeNamed(scope.directory, param(params, "typeName"));
      return { indicatorType: indicatorTypeView(type, includesFrom(query).additional ?? false) };
    },
  }),
  route({
    method: "GET",
    path: "/types/attributeTypes",
    summary: "List the attribute types",
    query: object({ ...pageFields, ...filterFields, ...plainFilters, ...ruleFields }),
    returns: schema.AttributeType.list,
    handle({ scope, query }) {
      const { directory } = scope;
      const filters = parseFilters(
        query.filters ?? [],
        attributeTypeFilters,
        directory.setting("maxFilterExpressions"),
      );
      const names = Object.keys(plainFilters) as (keyof typeof plainFilters)[];
      const combine = query.orParams && filters.length > 0 ? "some" : "every";
      const types = directory.attributeTypes.all
        .filter((type) => filters[combine]((one) => passes(scope, type, one)))
        .filter((type) => names.every((name) => (query[name] ?? type[name]) === type[name]));
      return listedFrom("attributeType", types, query, (type) => attributeTypeView(type, wantsRule(query)));
    },
  }),
  route({
    method: "GET",
    path: "/types/attributeTypes/:typeName",
    summary: "Read one attribute type",
    query: object(ruleFields),
    returns: schema.AttributeType,
    handle({ scope, params, query }) {
      const type = attributeTypeNamed(scope.directory, param(params, "typeName"));
      return { attributeType: attributeTypeView(type, wantsRule(query)) };
    },
  }),
  route({
    method: "GET",
    path: "/types/associationTypes",
    summary: "List the association types",
    query: pageQuery,
    returns: schema.AssociationType.list,
    handle: ({ query }) => listedFrom("associationType", associationTypeViews, query, (view) => view),
  }),
  route({
    method: "GET",
    path: "/types/associationTypes/:typeName",
    summary: "Read one association type",
    returns: schema.AssociationType,
    handle({ params }) {
      const wanted = param(params, "typeName");
      const associationType = associationTypeViews.find(
        ({ name, apiBranch }) => sameName(name, wanted) || sameName(apiBranch, wanted),
      );
      if (!associationType) throw notFound(`there is no association type ${quote(wanted)}.`);
      return { associationType };
    },
  }),
];
