// The query parameters that filter a list, or ask for more of each entry.
import type { z } from "zod";
import { allOptional, flag, object, repeated, several, text } from "../../values/fields.ts";

export const filterFields = allOptional({ filters: several(text(131_072)), orParams: flag });

export const includeFields = allOptional({
  includeTags: flag,
  includeAttributes: flag,
  includeAdditional: flag,
  includes: repeated(text(100)).meta({ description: "Any of additional, tags, attributes, labels." }),
});

export const itemQuery = object(includeFields);
export type ItemQuery = z.output<typeof itemQuery>;

export type Includes = Partial<Record<"tags" | "attributes" | "labels" | "additional", boolean>>;

export function includesFrom(query: ItemQuery): Includes {
  const named = query.includes?.map((name) => name.trim().toLowerCase()) ?? [];
  return {
    tags: query.includeTags || named.includes("tags"),
    attributes: query.includeAttributes || named.includes("attributes"),
    labels: named.includes("labels"),
    additional: query.includeAdditional || named.includes("additional"),
  };
}
