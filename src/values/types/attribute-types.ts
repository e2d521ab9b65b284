import { invalid } from "../errors.ts";
import { wholeMatcher } from "../indicators/type-catalog.ts";
import { fold, quote, sameName } from "../text.ts";
import { MAX_ATTRIBUTE_LENGTH } from "./attribute-length.ts";

export interface ValidationRule {
  name: string;
  type: "Regex" | "SelectOne";
  /** A pattern for the whole value, or the choices joined by ";". */
  text: string;
}

export interface AttributeType {
  id: number;
  name: string;
  description: string;
  /** Built in, rather than added by an administrator. */
  system: boolean;
  allowMarkdown: boolean;
  maxLength: number;
  validationRule?: ValidationRule;
}

export const DESCRIPTION = "Description";
export const SOURCE = "Source";

const prose = { allowMarkdown: true, maxLength: MAX_ATTRIBUTE_LENGTH };
const short = (maxLength: number) => ({ allowMarkdown: false, maxLength });
const ruled = (name: string, text: string) => ({
  ...short(255),
  validationRule: { name, type: "Regex", text } as const,
});
const date = ruled("Date", String.raw`\d{4}-\d\d?-\d\d?([T ]\d\d?:\d\d(:\d\d(\.\d+)?)? ?(Z|UTC|[-+]\d\d(:?\d\d)?)?)?`);
const percentage = ruled("Percentage", String.raw`(100(\.0+)?|\d\d?(\.\d+)?) ?%?`);

const builtIn: readonly AttributeType[] = [
  { name: DESCRIPTION, description: "What the item is.", ...prose },
  { name: SOURCE, description: "Where the information came from.", ...prose },
  { name: "Additional Analysis and Context", description: "Findings beyond the description.", ...prose },
  { name: "Aliases", description: "Other names for it.", ...short(2000) },
  { name: "Adversary Type", description: "The kind of adversary behind it.", ...short(255) },
  { name: "First Seen", description: "When it was first seen.", ...date },
  { name: "Last Seen", description: "When it was last seen.", ...date },
  { name: "Detection Percentage", description: "The share of scanners that detect it.", ...percentage },
  { name: "Phishing Open Rate", description: "The share of recipients who opened it.", ...percentage },
  { name: "ssdeep Hash", description: "Its fuzzy hash.", ...ruled("ssdeep", String.raw`\d+:[\w/+]*:[\w/+]*(,.*)?`) },
  { name: "External ID", description: "Its id in another system.", ...short(500) },
  { name: "Course of Action Taken", description: "What was done about it.", ...prose },
].map((type, index) => ({ id: index + 1, system: true, ...type }));

/** Added to a custom type's id, so that it cannot collide with the id of a built-in type. */
export const CUSTOM_ATTRIBUTE_TYPE_IDS = 1000;

export function ruleMatcher({ type, text }: ValidationRule): (value: string) => boolean {
  if (type === "Regex") return wholeMatcher(text);
  const choices = text.split(";").map((choice) => choice.trim());
  return (value) => choices.some((choice) => sameName(choice, value));
}

export class AttributeCatalog {
  readonly all: readonly AttributeType[];
  readonly #byName = new Map<string, AttributeType>();
  readonly #matchers = new Map<AttributeType, (value: string) => boolean>();

  constructor(custom: readonly AttributeType[] = []) {
    this.all = [...builtIn, ...custom];
    for (const type of this.all) this.#byName.set(fold(type.name), type);
  }

  find(name: string): AttributeType | undefined {
    return this.#byName.get(fold(name));
  }

  /**
   * Refuses an unknown type, or a value that breaks its type's rules. Returns the type's name as the catalog spells it.
   */
  check(name: string, value: string): string {
    const type = this.find(name);
    if (!type) {
      throw invalid(
        `An attribute's type must be one of: ${this.all.map((known) => known.name).join(", ")}; got ${quote(name)}.`,
      );
    }
    if (!value.trim()) throw invalid(`The value of the ${type.name} attribute must not be empty.`);
    if (value.length > type.maxLength) {
      throw invalid(
        `The value of the ${type.name} attribute is longer than its limit of ${type.maxLength} characters.`,
      );
    }
    const rule = type.validationRule;
    if (rule && !this.#matcher(type, rule)(value)) {
      const expected = rule.type === "Regex" ? `match the rule ${rule.name}` : "be one of";
      throw invalid(`The value of the ${type.name} attribute must ${expected}: ${rule.text}; got ${quote(value)}.`);
    }
    return type.name;
  }

  #matcher(type: AttributeType, rule: ValidationRule) {
    const matcher = this.#matchers.get(type) ?? ruleMatcher(rule);
    this.#matchers.set(type, matcher);
    return matcher;
  }
}
