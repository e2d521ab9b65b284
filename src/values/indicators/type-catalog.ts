import { RE2JS } from "re2js";
import { invalid, messageOf, notFound } from "../errors.ts";
import { fold, quote } from "../text.ts";
import { builtInTypes, type IndicatorType, type Slot } from "./indicator-types.ts";

/** A type that an administrator added. */
export interface CustomTypeDefinition {
  name: string;
  branch: string;
  entity: string;
  labels: string[];
  casePreference: "upper" | "lower" | "sensitive";
  /** The whole of the first value must match this pattern. */
  regex?: string;
}

/** Compiles a user's pattern with an engine that never backtracks. The pattern must match the whole text. */
export function wholeMatcher(regex: string): (text: string) => boolean {
  try {
    const pattern = RE2JS.compile(regex);
    return (text) => pattern.matches(text);
  } catch (error) {
    throw invalid(`${quote(regex)} is not a regular expression in RE2 syntax: ${messageOf(error)}.`);
  }
}

export function customType({
  name,
  branch,
  entity,
  labels,
  casePreference,
  regex,
}: CustomTypeDefinition): IndicatorType {
  const matches = regex === undefined ? () => true : wholeMatcher(regex);
  const recase = (text: string) =>
    casePreference === "upper" ? text.toUpperCase() : casePreference === "lower" ? text.toLowerCase() : text;
  const [first = "Value", ...others] = labels;
  const main: Slot = {
    field: first,
    expected: regex === undefined ? "one line of text" : `text that matches ${regex}`,
    // The pattern may have been written for the text either before or after its case is converted, so try both.
    normalise: (text) => (matches(text) || matches(recase(text)) ? recase(text) : undefined),
  };
  return {
    name,
    branches: [branch],
    entity,
    slots: [main, ...others.map((field) => ({ field, expected: "one line of text", normalise: recase, fallback: "" }))],
    caseMatters: casePreference === "sensitive",
    casePreference,
    parsable: false,
    regexes: regex === undefined ? [] : [regex],
  };
}

/** The indicator types of an installation. */
export class TypeCatalog {
  readonly all: readonly IndicatorType[];
  readonly #byName = new Map<string, IndicatorType>();
  readonly #byBranch = new Map<string, IndicatorType>();

  constructor(readonly definitions: readonly CustomTypeDefinition[] = []) {
    this.all = [...builtInTypes, ...definitions.map(customType)];
    for (const type of this.all) {
      for (const name of [type.name, fold(type.name), fold(type.entity)]) this.#byName.set(name, type);
      for (const branch of type.branches) this.#byBranch.set(fold(branch), type);
    }
  }

  /** By name, entity key or branch, in any letter case. */
  find(name: string): IndicatorType | undefined {
    return this.#byName.get(name) ?? this.#byName.get(fold(name)) ?? this.#byBranch.get(fold(name));
  }

  /** Finds the type that a request or a record names, or refuses the name. */
  named(name: string): IndicatorType {
    const type = this.find(name);
    if (type) return type;
    throw invalid(`type must be one of: ${this.all.map((known) => known.name).join(", ")}; got ${quote(name)}.`);
  }

  /** Finds the type of a stored row. A tombstone can outlive its type, and its value is then read as plain text. */
  stored(name: string): IndicatorType {
    const type = this.#byName.get(name);
    if (type?.name === name) return type;
    return customType({ name, branch: name, entity: name, labels: ["Value"], casePreference: "sensitive" });
  }

  /** Finds the type that a word in a path stands for. */
  atBranch(branch: string): IndicatorType {
    const type = this.#byBranch.get(fold(branch));
    if (type) return type;
    const branches = this.all.map((known) => known.branches[0]).join(", ");
    throw notFound(`no indicator type has the path ${quote(branch)}. The paths are: ${branches}.`);
  }
}
