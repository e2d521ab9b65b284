/**
 * Names an option inside a message, by its name in the API: `dateOrder`, or `format=html` with a value.
 * Each front end puts that in its own words, so only the command line knows that it is a flag.
 */
export const option = (name: string, value?: string) => `\`${value === undefined ? name : `${name}=${value}`}\``;

/** A front end's words for an option, or undefined if it does not offer that option. */
export type Wording = (name: string, value?: string) => string | undefined;

/** Users' text is in double quotes (see `quote`). It is matched first, so that nothing inside it counts as an option. */
const QUOTED_TEXT_OR_OPTION = /"(?:[^"\\]|\\.)*"|`([a-z][A-Za-z]*)(?:=([^`]+))?`/g;

export const wordMessage = (message: string, wording: Wording) =>
  message.replace(QUOTED_TEXT_OR_OPTION, (match, name?: string, value?: string) =>
    name === undefined ? match : (wording(name, value) ?? match),
  );

/** The field that holds the message, in each of a report's lists. */
const MESSAGE_FIELDS = new Map([
  ["notes", "text"],
  ["rejected", "reason"],
]);

/** Words the failures, notes and rejections of the jobs in a parsed answer, in place. Other fields are users' text. */
export function wordReports<T>(answer: T, wording: Wording, key = ""): T {
  if (Array.isArray(answer)) {
    for (const entry of answer) wordReports(entry, wording, key);
  } else if (typeof answer === "object" && answer !== null) {
    const fields = answer as Record<string, unknown>;
    // A user may define an indicator type with a field called "failure", but an indicator has no rejected lines.
    const messageField = "rejectedCount" in fields ? "failure" : MESSAGE_FIELDS.get(key);
    for (const [field, value] of Object.entries(fields)) {
      if (typeof value !== "string") wordReports(value, wording, field);
      else if (field === messageField) fields[field] = wordMessage(value, wording);
    }
  }
  return answer;
}
