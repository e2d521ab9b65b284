import { z } from "zod";
import { all, boolean, entity, flagAsText, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";

const slotFields = ([1, 2, 3] as const).flatMap((slot) =>
  (["Label", "Type", "Option"] as const).map((part) => `value${slot}${part}` as const),
);

export const IndicatorType = entity(
  "IndicatorType",
  "indicatorType",
  shape(
    { ...all(string, "name", "apiBranch", "apiEntity"), ...all(flagAsText, "custom", "parsable") },
    {
      casePreference: z.enum(["upper", "lower", "sensitive"]),
      ...all(string, ...slotFields),
      ...all(strings, "regexes", "valueFields"),
      builtIn: boolean,
    },
  ),
);
export type IndicatorType = TypeOf<typeof IndicatorType>;

export const AttributeType = entity(
  "AttributeType",
  "attributeType",
  shape(
    {
      ...all(int, "id", "maxLength"),
      ...all(string, "name", "description"),
      ...all(boolean, "system", "allowMarkdown"),
    },
    { validationRule: shape({ name: string, type: z.enum(["Regex", "SelectOne"]), text: string }) },
  ),
);
export type AttributeType = TypeOf<typeof AttributeType>;

export const AssociationType = entity(
  "AssociationType",
  "associationType",
  shape({ ...all(string, "name", "apiBranch"), ...all(flagAsText, "custom", "fileAction") }),
);
export type AssociationType = TypeOf<typeof AssociationType>;
