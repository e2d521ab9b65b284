// What an administrator may call a custom indicator type, and what a custom attribute type may hold.

import { invalid } from "../errors.ts";
import { flag, integer, line, listOf, object, oneOf, scalar, text } from "../fields.ts";
import { fold, quote } from "../text.ts";
import { MAX_ATTRIBUTE_LENGTH } from "../types/attribute-length.ts";
import { specifiedGroupTypes } from "../types/group-types.ts";
import { builtInTypes, type IndicatorType } from "./indicator-types.ts";
import { type CustomTypeDefinition, customType } from "./type-catalog.ts";

const WORD = "^[A-Za-z][A-Za-z0-9_-]{0,49}$";

/** A branch or entity key is used in paths and as a JSON key, so it may have only characters that need no escaping. */
const word = scalar("a letter and up to 49 more letters, digits, _ or -", { type: "string", pattern: WORD }, (input) =>
  typeof input === "string" && new RegExp(WORD).test(input) ? input : undefined,
);

export const indicatorTypeFields = {
  name: line(100),
  branch: word,
  entity: word,
  labels: listOf(line(100), 3).min(1, "a list of one to three labels"),
  casePreference: oneOf(["upper", "lower", "sensitive"]),
  regex: text(2000).meta({
    description: "A pattern in RE2 syntax that the whole first value must match. Empty text means no pattern.",
  }),
};

export const attributeTypeFields = {
  name: line(100),
  description: text(2000),
  allowMarkdown: flag,
  maxLength: integer(1, MAX_ATTRIBUTE_LENGTH),
  validationRule: object({ name: line(100), type: oneOf(["Regex", "SelectOne"]), text: text(10_000) }).meta({
    description: "An empty text means no rule.",
  }),
};

/** Words that paths and answers already use in the places where a type's branch or entity key would go. */
const FIXED_WORDS = [
  ...["bulk", "deleted", "observed", "indicator", "indicators", "group", "groups", "resultCount"],
  ...specifiedGroupTypes.map(({ name }) => name),
];

/** The fields that indicators already have in requests, answers and batch records. */
const INDICATOR_FIELDS = `id owner ownerName type summary dateAdded lastModified rating confidence webLink description
  source threatAssessRating threatAssessConfidence threatAssessScore observationCount lastObserved falsePositiveCount
  falsePositiveLastReported privateFlag active activeLocked verdict tag attribute securityLabel size dnsActive whoisActive xid
  action flag1 flag2 intValue1 fileOccurrence associatedGroup associatedGroups associatedGroupXid associatedIndicators`;

// The SDKs recognise a built-in type by the name of its value field, so those names are reserved too.
const VALUE_FIELDS = builtInTypes.filter((type) => !type.casePreference).flatMap(({ slots }) => slots);
const RESERVED_LABELS = new Set(
  [...INDICATOR_FIELDS.split(/\s+/), ...VALUE_FIELDS.map(({ field }) => field)].map(fold),
);

/** The SDKs turn type names into class names by dropping the spaces, so names are compared without them. */
const squeezed = (name: string) => fold(name).replaceAll(" ", "");
const namesOf = ({ name, entity, branches }: IndicatorType) => [name, entity, ...branches].map(squeezed);

/** Refuses a definition with a bad pattern, or one that could be taken for something else. */
export function checkTypeDefinition(definition: CustomTypeDefinition, others: readonly IndicatorType[]): void {
  customType(definition);
  if (definition.name.includes(","))
    throw invalid("A type's name must not contain a comma, because commas separate the types in a list.");
  for (const field of ["name", "branch", "entity"] as const) {
    const wanted = definition[field];
    const holder = others.find((type) => namesOf(type).includes(squeezed(wanted)));
    if (holder) throw invalid(`The ${field} ${quote(wanted)} is taken by the type ${holder.name}.`);
    if (FIXED_WORDS.map(squeezed).includes(squeezed(wanted))) {
      throw invalid(`The ${field} ${quote(wanted)} already has a meaning in the API. Choose another.`);
    }
  }
  for (const label of definition.labels) {
    if (RESERVED_LABELS.has(fold(label)) || label in Object.prototype) {
      throw invalid(`The label ${quote(label)} is the name of another field of indicators. Choose another.`);
    }
  }
  if (new Set(definition.labels.map(fold)).size < definition.labels.length)
    throw invalid("The labels must differ from each other.");
}
