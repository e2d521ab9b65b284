// The server's messages name an option by its name in the API. The console shows the label of its field instead.
import { type Wording, wordMessage } from "../../../src/values/options.ts";

export const OPTION_LABELS = {
  type: "Type of the values",
  format: "Format",
  column: "Columns to read",
  encoding: "Encoding",
  dateOrder: "Order in dates",
  key: "Your key",
  force: "Force a run",
};

export const DATE_ORDER_CHOICES = [
  { value: "dmy", label: "Day first" },
  { value: "mdy", label: "Month first" },
];

const labels = new Map(Object.entries(OPTION_LABELS));

export const asField: Wording = (name, value) => {
  const label = labels.get(name);
  if (label === undefined) return undefined;
  const choice = name === "dateOrder" ? DATE_ORDER_CHOICES.find((one) => one.value === value)?.label : value;
  return choice === undefined ? `“${label}”` : `“${label}: ${choice}”`;
};

/** A refusal without the words that are there for programs. */
export function inPlainWords(message: string): string {
  const bare = message
    .replace(/^Bad Request: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/^The requested resource was not found: /, "Not found: ");
  return wordMessage(bare, asField);
}
