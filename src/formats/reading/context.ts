// What a file says about a value and no field of an indicator holds: a port, another column, a heading.
import { oneLine } from "../../io/text.ts";
import type { AttributeDraft } from "../../values/drafts.ts";

export const CONTEXT = "Additional Analysis and Context";
export const MAX_FACTS = 50;
export const MAX_FACT_LENGTH = 1000;

/** Adds the facts to a record's one attribute of context, each on a line. */
export function withContext<T extends { attributes?: AttributeDraft[] }>(details: T, ...facts: string[]): T {
  const { attributes = [] } = details;
  const held = attributes.find(({ type }) => type === CONTEXT);
  const lines = new Set([...(held?.value.split("\n") ?? []), ...facts.map((fact) => oneLine(fact, MAX_FACT_LENGTH))]);
  lines.delete("");
  if (lines.size === 0) return details;
  const value = [...lines]
    .slice(0, MAX_FACTS)
    .join("\n")
    .slice(0, MAX_FACTS * MAX_FACT_LENGTH)
    .toWellFormed();
  return {
    ...details,
    attributes: [...attributes.filter((other) => other !== held), { ...held, type: CONTEXT, value }],
  };
}
