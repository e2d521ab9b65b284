// What is wrong with a form, by field and in the words that the form itself uses.
import { type Field, isEmpty, type Value, type Values } from "./field.ts";
import { writeSize } from "./numbers.ts";

/** A message for each field that has one, by its name. */
export type Problems = Record<string, string>;

/** For a form's own checks, which know the field that is at fault. */
export class FieldError extends Error {
  constructor(
    readonly field: string,
    message: string,
  ) {
    super(message);
  }
}

const CHOSEN: readonly Field["kind"][] = ["select", "selectMany", "label", "people"];

function problemOf({ kind, required, min, max }: Field, value: Value): string | undefined {
  if (isEmpty(value)) return required ? (CHOSEN.includes(kind) ? "Choose one." : "Fill this in.") : undefined;
  if (kind === "bytes" && typeof value !== "number") return "Enter a size, such as 500 KB or 20 MB.";
  if (kind !== "number") return undefined;
  if (typeof value === "number" && value >= (min ?? value) && value <= (max ?? value)) return undefined;
  if (min === undefined) return max === undefined ? "Enter a number." : `Enter a number up to ${max}.`;
  return max === undefined ? `Enter a number, ${min} or more.` : `Enter a number from ${min} to ${max}.`;
}

/** What can be seen to be wrong without asking the server. */
export function checkFields(fields: readonly Field[], values: Values): Problems {
  return Object.fromEntries(
    fields.flatMap((field) => {
      const problem = problemOf(field, values[field.name]);
      return problem ? [[field.name, problem]] : [];
    }),
  );
}

/** The server puts what the user typed in double quotes. Each pattern matches that first, so that it is left alone. */
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const SENTENCE = new RegExp(String.raw`(?:${QUOTED}|[^])+?(?:\.(?= )|$)`, "g");
const API_NAME = new RegExp(String.raw`${QUOTED}|\b[a-z]+[A-Z]\w*\b`, "g");
/** The start of a sentence about one field of a request, or about a part of one: "tags[2] must be". */
const SUBJECT = /^(\w[\w ]*?)(?:[.[]\S*)? (?=must |is |needs |cannot |has )/;

const withLabels = (sentence: string, fields: readonly Field[]) =>
  sentence.replace(API_NAME, (word) => {
    const field = fields.find(({ name }) => name === word);
    return field ? `“${field.label}”` : word;
  });

/** Beside its field, a message need not repeat what was typed, or rule out what nobody can type. */
const shortened = (sentence: string) =>
  sentence.replace(/, without (NUL|control characters)/, "").replace(/; got ("[\s\S]*"|[\w .-]+)\.$/, ".");

/** The server counts a size in bytes, and the field shows it with a unit. */
const withUnits = (sentence: string) =>
  sentence.replace("a whole number", "a size").replace(/\d+/g, (count) => writeSize(Number(count)));

/** The one field whose label or value a sentence quotes. */
function fieldQuotedIn(sentence: string, fields: readonly Field[], values: Values): Field | undefined {
  const text = sentence.toLowerCase();
  const isQuoted = (value: Value) =>
    typeof value === "string" && text.includes(JSON.stringify(value.trim().toLowerCase()));
  const byValue = fields.filter(({ name }) => [values[name]].flat().some((one) => !isEmpty(one) && isQuoted(one)));
  const typed = byValue.filter(({ kind }) => !CHOSEN.includes(kind));
  const found = [typed, byValue, fields.filter(({ label }) => sentence.startsWith(`“${label}`))];
  return found.find(({ length }) => length === 1)?.[0];
}

/** Puts each sentence of a refusal beside the field that it is about. `rest` is what belongs to none. */
export function placeError(
  error: Error,
  fields: readonly Field[],
  values: Values,
): { problems: Problems; rest: string } {
  if (error instanceof FieldError && fields.some(({ name }) => name === error.field)) {
    return { problems: { [error.field]: error.message }, rest: "" };
  }
  const problems: Problems = {};
  const rest: string[] = [];
  let field: Field | undefined;
  for (const part of error.message.match(SENTENCE) ?? []) {
    const sentence = part.trim();
    const [start = "", subject] = SUBJECT.exec(sentence) ?? [];
    const named = fields.find(({ name }) => name === subject);
    // A sentence that names no field goes on from the one before it, as advice does.
    field = named ?? fieldQuotedIn(sentence, fields, values) ?? field;
    if (!field) rest.push(withLabels(sentence, fields));
    else {
      const worded = shortened(withLabels(named ? `This ${sentence.slice(start.length)}` : sentence, fields));
      const message = named?.kind === "bytes" ? withUnits(worded) : worded;
      problems[field.name] = [problems[field.name], message].filter(Boolean).join(" ");
    }
  }
  return { problems, rest: rest.join(" ") };
}
