// What a file says about a value that has no field of its own here: a port, a category, the name of a file.
import { oneLine } from "../../../io/text.ts";
import type { AttributeDraft } from "../../../values/drafts.ts";
import type { Findings } from "../findings.ts";

export type Fact = [name: string, text: string];

const MAX_FACTS = 30;
const MAX_FACT_LENGTH = 1000;

/** One attribute, with a line for each fact. */
export function contextOf(found: Findings, facts: Fact[]): AttributeDraft[] | undefined {
  const given = facts.filter(([, text]) => text.trim());
  if (given.length > MAX_FACTS) {
    found.note(`Left out the details beyond the first ${MAX_FACTS} of a record.`, given[MAX_FACTS]?.[0]);
  }
  const lines = new Set(given.slice(0, MAX_FACTS).map((fact) => oneLine(fact.join(": "), MAX_FACT_LENGTH)));
  return lines.size > 0 ? [{ type: "Additional Analysis and Context", value: [...lines].join("\n") }] : undefined;
}
