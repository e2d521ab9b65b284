// Parses the `filters` parameter: expressions such as `rating>3`, separated by commas.

import { invalid } from "./errors.ts";
import { decimal, flag, integer, parse, scalar, text } from "./fields.ts";
import { quote, sameName } from "./text.ts";
import { parseDuration, parseTime, wholeSeconds } from "./time.ts";

export type Operator = "=" | "<" | ">" | "^" | "!";

const valueSchemas = {
  text: text(),
  time: scalar("an ISO 8601 date or time such as 2026-03-01T10:00:00Z, or an age such as -30d", {}, (input) =>
    parseTime(String(input)),
  ),
  decimal: decimal(-1e15, 1e15),
  integer: integer(-1e15, 1e15),
  flag,
};

export interface FilterValues {
  text: string;
  time: number;
  decimal: number;
  integer: number;
  flag: boolean;
}

export interface FilterField {
  type: keyof FilterValues;
  /** The operators that it takes, written together, such as "=^". */
  operators: string;
  /** What it selects can change although no item gets a new stamp. */
  isUnstamped?: boolean;
}

export interface Filter<F extends FilterField = FilterField> {
  name: string;
  field: F;
  operator: Operator;
  value: FilterValues[keyof FilterValues];
  /** The same filter may select something else later, even if nothing is written meanwhile. */
  changesWithTime: boolean;
}

/** tcex may put a prefix on a filter's name, as in `host.dnsActive`. */
const PREFIX = String.raw`(?:(?:indicator|address|host|group|document)\.)?`;

/** A comma ends an expression only where another begins, so most values need no escape. `\,` is always a comma. */
const BETWEEN_EXPRESSIONS = new RegExp(String.raw`(?<!\\),(?= ?${PREFIX}[A-Za-z]{1,40} ?[=<>^!])`);
const EXPRESSION = new RegExp(`^ ?${PREFIX}([A-Za-z]+) ?([=<>^!])(.*)$`, "s");

const plainValue = (operator: string, written: string) =>
  (operator === "!" ? written.replace(/^=/, "") : written).replaceAll("\\,", ",");

export function parseFilters<F extends FilterField>(
  texts: readonly string[],
  fields: Readonly<Record<string, F>>,
  maxExpressions: number,
): Filter<F>[] {
  const expressions = texts.flatMap((one) => one.split(BETWEEN_EXPRESSIONS)).filter((one) => one.trim());
  if (expressions.length > maxExpressions) {
    throw invalid(`filters has ${expressions.length} expressions, which is over the limit of ${maxExpressions}.`);
  }
  return expressions.map((expression) => {
    const [, written = "", operator, value = ""] = EXPRESSION.exec(expression) ?? [];
    if (!operator)
      throw invalid(
        `A filter must be a name, then one of the operators = < > ^ !, then a value; got ${quote(expression)}.`,
      );
    const [name, field] = Object.entries(fields).find(([known]) => sameName(known, written)) ?? [];
    if (!name || !field) {
      throw invalid(`There is no filter ${quote(written)} here. The filters are: ${Object.keys(fields).join(", ")}.`);
    }
    if (!field.operators.includes(operator)) {
      throw invalid(`The filter ${name} takes the operators ${[...field.operators].join(" ")}; got ${operator}.`);
    }
    if ("<>".includes(operator) && value.startsWith("=")) {
      const edge = operator === ">" ? "below the least" : "above the most";
      throw invalid(
        `There is no operator ${operator}=. Write ${name}${operator} and a value just ${edge} that you want.`,
      );
    }
    const plain = plainValue(operator, value);
    const age =
      field.type === "time" && plain.trim().startsWith("-") ? parseDuration(plain.trim().slice(1)) : undefined;
    return {
      name,
      field,
      operator: operator as Operator,
      value:
        age === undefined
          ? parse(valueSchemas[field.type], plain, `The filter ${name}`)
          : wholeSeconds(Date.now()) - age,
      changesWithTime: age !== undefined || field.isUnstamped === true,
    };
  });
}

export function writeFilter(name: string, operator: Operator, value: string): string {
  // "!" may be written "!=", so a value that starts with "=" needs that form.
  return `${name}${operator === "!" && value.startsWith("=") ? "!=" : operator}${value.replaceAll(",", "\\,")}`;
}

/** The expression's operator, if it compares the filter `name` with `value`. */
function operatorIn(expression: string, name: string, value: string): Operator | undefined {
  const [, written = "", operator = "", operand = ""] = EXPRESSION.exec(expression) ?? [];
  const isMatch = sameName(written, name) && sameName(plainValue(operator, operand).trim(), value);
  return isMatch ? (operator as Operator) : undefined;
}

/** The operators by which the expressions compare the filter `name` with `value`. */
export const operatorsWith = (text: string, name: string, value: string) =>
  text.split(BETWEEN_EXPRESSIONS).flatMap((expression) => operatorIn(expression, name, value) ?? []);

/** Puts other expressions in the place of each one that compares the filter `name` with `value`. */
export function rewriteFilters(text: string, name: string, value: string, replace: (operator: Operator) => string[]) {
  const expressions = text.split(BETWEEN_EXPRESSIONS).flatMap((expression) => {
    const operator = operatorIn(expression, name, value);
    return operator ? replace(operator) : expression;
  });
  return expressions.join();
}
