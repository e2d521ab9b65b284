// Parses the `filters` parameter: expressions such as `rating>3`, separated by commas.
import { invalid } from "./errors.ts";
import { decimal, flag, integer, parse, text, time } from "./fields.ts";
import { quote, sameName } from "./text.ts";

export type Operator = "=" | "<" | ">" | "^" | "!";

const valueSchemas = {
  text: text(),
  time,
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
}

export interface Filter<F extends FilterField = FilterField> {
  name: string;
  field: F;
  operator: Operator;
  value: FilterValues[keyof FilterValues];
}

/** tcex may put a prefix on a filter's name, as in `host.dnsActive`. */
const PREFIX = String.raw`(?:(?:indicator|address|host|group|document)\.)?`;

/** A comma ends an expression only where another begins, so most values need no escape. `\,` is always a comma. */
const BETWEEN_EXPRESSIONS = new RegExp(String.raw`(?<!\\),(?= ?${PREFIX}[A-Za-z]{1,40} ?[=<>^!])`);
const EXPRESSION = new RegExp(`^ ?${PREFIX}([A-Za-z]+) ?([=<>^!])(.*)$`, "s");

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
    const plain = (operator === "!" ? value.replace(/^=/, "") : value).replaceAll("\\,", ",");
    return {
      name,
      field,
      operator: operator as Operator,
      value: parse(valueSchemas[field.type], plain, `The filter ${name}`),
    };
  });
}
