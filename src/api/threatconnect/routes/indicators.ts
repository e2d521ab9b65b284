import { createIndicator, ownersHolding, removeHash, updateIndicator } from "../../../core/items/index.ts";
import {
  type Call,
  clearedIn,
  clearing,
  createLinked,
  createQuery,
  itemQuery,
  listedFrom,
  pageQuery,
  param,
  route,
  saved,
} from "../../../core/routes/index.ts";
import { object } from "../../../values/fields.ts";
import type { IndicatorType } from "../../../values/indicators/indicator-types.ts";
import { hasValueField, readValueFields, valueFrom } from "../../../values/indicators/indicator-value.ts";
import { indicatorDraft, indicatorFields } from "../../../values/records.ts";
import { deleteRoute, placeOf, readRoutes } from "../families/family.ts";
import { indicatorData, indicators } from "../families/indicators.ts";
import * as schema from "../schema/index.ts";

const place = placeOf(indicators);
const body = object(indicatorFields).meta({
  additionalProperties: { type: "string" },
  description:
    "With the value fields of the type, such as ip, hostName, text or md5. /v2/types/indicatorTypes lists the types.",
});

const CLEARABLE = ["rating", "confidence", "size"];

const typeIn = ({ scope, params }: Call) => scope.directory.types.atBranch(param(params, "indicatorType"));

/** An update never changes a value, except to add a File's missing hash. */
function editedValue(type: IndicatorType, stored: string[], sent: Record<string, unknown>) {
  if (!type.anySlotIdentifies || !hasValueField(type, sent)) return valueFrom(type, stored);
  return valueFrom(
    type,
    readValueFields(type, sent).parts.map((part, index) => part || (stored[index] ?? "")),
  );
}

export const indicatorRoutes = [
  ...readRoutes(place),
  route({
    method: "POST",
    path: "/indicators/:indicatorType",
    action: "Create an indicator",
    query: createQuery,
    body,
    returns: schema.Indicator,
    async handle(call) {
      const { scope } = call;
      const type = typeIn(call);
      const value = readValueFields(type, call.sent, scope.directory.setting("maxValueLength"));
      const draft = indicatorDraft(type, value, call.body, call.leniency);
      const { created, item } = await createLinked(
        call,
        (scope) => createIndicator(scope, draft),
        () => ({ kind: "indicator", indicatorType: type, value }),
      );
      return saved(created, await indicatorData(call, item));
    },
  }),
  route({
    method: "PUT",
    path: place.paths.one,
    action: "Change the indicator",
    query: itemQuery,
    body: clearing(CLEARABLE, body),
    returns: schema.Indicator,
    async handle(call) {
      const type = typeIn(call);
      const draftFor = (stored: string[]) => ({
        ...indicatorDraft(type, editedValue(type, stored, call.sent), call.body, call.leniency),
        cleared: clearedIn(call.sent, CLEARABLE),
      });
      return await indicatorData(call, await updateIndicator(call.scope, place.ref(call), draftFor));
    },
  }),
  deleteRoute(place),
  route({
    method: "DELETE",
    path: `${place.paths.one}/hashes/:hashName`,
    action: "Take a wrong hash off the File",
    query: itemQuery,
    returns: schema.Indicator,
    handle: async (call) =>
      indicatorData(call, await removeHash(call.scope, place.ref(call), param(call.params, "hashName"))),
  }),
  route({
    method: "GET",
    path: `${place.paths.one}/owners`,
    summary: "List the owners that hold the indicator",
    query: pageQuery,
    returns: schema.Owner.list,
    async handle(call) {
      return listedFrom("owner", await ownersHolding(call.scope, place.ref(call)), call.query, (owner) => owner);
    },
  }),
];
