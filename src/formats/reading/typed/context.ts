// What a file says about a value that has no field of its own here: a port, a category, the name of a file.
import type { AttributeDraft } from "../../../values/drafts.ts";
import { MAX_FACTS, withContext } from "../context.ts";
import type { Details, Findings } from "../findings.ts";

export type Fact = [name: string, text: string];

/** One attribute, with a line for each fact. */
export function contextOf(found: Findings, facts: Fact[]): AttributeDraft[] | undefined {
  const given = facts.filter(([, text]) => text.trim());
  if (given.length > MAX_FACTS) {
    found.note(`Left out the details beyond the first ${MAX_FACTS} of a record.`, given[MAX_FACTS]?.[0]);
  }
  return withContext<Details>({}, ...given.slice(0, MAX_FACTS).map((fact) => fact.join(": "))).attributes;
}
