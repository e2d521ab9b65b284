// MISP's `matching_attributes`, which say what types of value a warning list is about.
import { Address, Cidr, type IndicatorType } from "../../values/indicators/indicator-types.ts";
import { hasShape } from "../../values/indicators/recognise.ts";
import { fold } from "../../values/text.ts";
import { typeOfAttribute } from "../misp/attribute-types.ts";

/** The names that MISP has for mail addresses beyond those that hold indicators. */
const isMailField = (name: string) => name === "target-email";

const builtInTypesOf = (attribute: string) =>
  attribute.split("|").flatMap((half) => typeOfAttribute(isMailField(half) ? "email" : half) ?? []);

/**
 * Nearly every list names `domain|ip`, even one of mail services, since that type has two halves. So it counts only if
 * the list names no type of its own.
 */
function builtInTypes(attributes: readonly string[]): Set<IndicatorType> {
  const named = attributes.map((attribute) => builtInTypesOf(fold(attribute)));
  const single = named.filter((types) => types.length === 1);
  const types = new Set((single.length > 0 ? single : named).flat());
  return types.has(Address) ? types.add(Cidr) : types;
}

const isAboutAll = (attributes: readonly string[]) => attributes.length === 0 || attributes.includes("ALL");

/** An administrator's own type is found by its name, such as `phone-number`. */
export function appliesTo(attributes: readonly string[]): (type: IndicatorType) => boolean {
  if (isAboutAll(attributes)) return () => true;
  const [types, names] = [builtInTypes(attributes), new Set(attributes.map(fold))];
  return (type) => types.has(type) || names.has(fold(type.name));
}

/** In such a list, an entry that has none of the known shapes can never match. */
export function isAboutShapedTypesOnly(attributes: readonly string[]): boolean {
  const types = isAboutAll(attributes) ? [] : [...builtInTypes(attributes)];
  return types.length > 0 && types.every(hasShape);
}
