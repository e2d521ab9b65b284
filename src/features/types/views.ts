// The catalogs give their flags as strings, which is how the SDKs compare them.

import { asText } from "../../values/entities.ts";
import { builtInTypes, type IndicatorType, isCustom } from "../../values/indicators/indicator-types.ts";
import { associationTypes } from "../../values/types/association-types.ts";
import type { AttributeType } from "../../values/types/attribute-types.ts";
import { groupTypes } from "../../values/types/group-types.ts";
import type * as schema from "./schema.ts";

export function indicatorTypeView(type: IndicatorType, additional: boolean): schema.IndicatorType {
  const view: schema.IndicatorType & Record<string, unknown> = {
    name: type.name,
    custom: asText(isCustom(type)),
    parsable: asText(type.parsable),
    apiBranch: type.branches[0],
    apiEntity: type.entity,
    casePreference: type.casePreference,
  };
  const labelled = isCustom(type) || type.anySlotIdentifies ? type.slots : [];
  for (const [index, { field, label = field, choices }] of labelled.entries()) {
    view[`value${index + 1}Label`] = label;
    view[`value${index + 1}Type`] = choices ? "selectone" : "text";
    view[`value${index + 1}Option`] = choices?.join(";");
  }
  if (!additional) return view;
  const valueFields = type.slots.map(({ field }) => field);
  return { ...view, regexes: type.regexes && [...type.regexes], valueFields, builtIn: builtInTypes.includes(type) };
}

export const attributeTypeView = (
  { validationRule, ...type }: AttributeType,
  withRule: boolean,
): schema.AttributeType => ({
  ...type,
  validationRule: withRule ? validationRule : undefined,
});

const entry = (name: string, custom: boolean, fileAction: boolean, apiBranch: string): schema.AssociationType => ({
  name,
  custom: asText(custom),
  fileAction: asText(fileAction),
  apiBranch,
});

export const associationTypeViews = [
  ...groupTypes.map(({ name, branch }) => entry(name, false, false, branch)),
  ...associationTypes.map(({ name, fileAction, branch }) => entry(name, true, fileAction, branch)),
];
