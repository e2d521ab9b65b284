import { scalar } from "../fields.ts";

/** The types that STIX defines between groups and indicators. Any other word of the same form is a type too. */
export const COMMON_RELATIONSHIP_TYPES = [
  ...["uses", "indicates", "attributed-to", "targets", "mitigates", "exploits", "delivers", "drops", "downloads"],
  ...["variant-of", "authored-by", "communicates-with", "consists-of", "controls", "hosts", "owns", "compromises"],
  ...["impersonates", "located-at", "originates-from", "related-to"],
];

/** STIX spells a type with small letters, digits and hyphens. "Attributed To" is read as "attributed-to". */
export function readRelationshipType(text: string): string | undefined {
  const type = text.trim().toLowerCase().replace(/[ _]/g, "-");
  return /^[a-z\d-]{1,100}$/.test(type) ? type : undefined;
}

export const relationshipType = scalar(
  "a word of letters, digits and hyphens, such as uses or attributed-to",
  { type: "string", examples: COMMON_RELATIONSHIP_TYPES },
  (input) => (typeof input === "string" ? readRelationshipType(input) : undefined),
);
