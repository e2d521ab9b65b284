// The router sees a tidied path in which nothing is decoded. Parameters are decoded afterwards,
// each exactly once, when the signature has been checked over the target as it was sent.

import type { Params } from "../../core/routes/index.ts";
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";

/** Stands in for "%" while routing. No request target can hold it. */
const ESCAPE = "\u0001";
const API_PATH = /^\/+(?:api\/+)?(?=(?:v2|taxii2?)(?:\/|$))|^\/+(?=console\/+api(?:\/|$))/i;

/** Most targets need no tidying. */
const TIDY = /^\/v2(?:\/[^/%?]+)+(?:\?|$)/;

const pathOf = (target: string) => target.split("?", 1)[0] ?? "";

/** Drops the /api prefix and empty segments from the API's paths. */
export function tidyTarget(target: string): string {
  if (TIDY.test(target)) return target;
  const path = pathOf(target);
  const prefix = API_PATH.exec(path)?.[0];
  if (prefix === undefined) return target;
  const segments = path.slice(prefix.length).split("/").filter(Boolean);
  return `/${segments.join("/").replaceAll("%", ESCAPE)}${target.slice(path.length)}`;
}

export function decodeSegment(escaped: string): string {
  try {
    const text = escaped.includes("%") ? decodeURIComponent(escaped) : escaped;
    if (!text.includes("\0")) return text;
  } catch {
    throw invalid(`The path holds ${quote(escaped)}, which is not percent-encoded UTF-8.`);
  }
  throw invalid("The path holds a NUL character.");
}

/** The last `count` segments as they were sent, since a name with bare slashes may hold two in a row. */
function lastSegments(target: string, count: number): string {
  const segments = pathOf(target).split("/");
  const filled = segments.flatMap((segment, index) => (segment ? index : []));
  return segments.slice(filled.at(-count), (filled.at(-1) ?? 0) + 1).join("/");
}

export function decodeParams(routed: Params, target: string): Params {
  const params: Record<string, string> = {};
  for (const name in routed) {
    const value = routed[name] ?? "";
    if (name === "*") params[name] = decodeSegment(lastSegments(target, value.split("/").length));
    else params[name] = decodeSegment(value.includes(ESCAPE) ? value.replaceAll(ESCAPE, "%") : value);
  }
  return params;
}

/** Drops empty parameters. A parameter that is repeated with the same value counts as given once. */
export function tidyQuery(parsed: Record<string, string | string[]>): Record<string, string | string[]> {
  const query: Record<string, string | string[]> = Object.create(null);
  for (const name in parsed) {
    const values = [parsed[name] ?? ""].flat().filter(Boolean);
    if (values.some((value) => value.includes("\0")))
      throw invalid(`The parameter ${quote(name)} holds a NUL character.`);
    if (values[0]) query[name] = values.every((value) => value === values[0]) ? values[0] : values;
  }
  return query;
}
