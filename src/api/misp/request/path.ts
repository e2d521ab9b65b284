// MISP's paths: a controller, an action, arguments in order, and parameters by name, as in `/events/view/7/deleted:1`.
import { decodeSegment } from "../../http/paths.ts";

export interface MispPath {
  /** In lower case and without underscores, since MISP takes both `eventReports` and `event_reports`. */
  controller: string;
  /** The same, or empty. */
  action: string;
  /** Every segment after the controller, named or not, still percent-encoded. */
  segments: string[];
}

export interface Arguments {
  positional: string[];
  named: Record<string, string | string[]>;
}

export const routeWord = (word: string) => word.toLowerCase().replaceAll("_", "");

/** A value may end in ".json" itself. Anywhere else, that ending only asks for JSON. */
const withoutSuffix = (segment: string) => (/^value\b/.test(segment) ? segment : segment.replace(/\.json$/i, ""));

export function splitPath(target: string): MispPath {
  const words = (target.split("?", 1)[0] ?? "").split("/").filter(Boolean);
  // The public address may end in /api.
  if (words[0]?.toLowerCase() === "api") words.shift();
  words.push(withoutSuffix(words.pop() ?? ""));
  const [controller = "", ...segments] = words;
  return { controller: routeWord(controller), action: routeWord(segments[0] ?? ""), segments };
}

const NAMED = /^([a-z]\w*)((?:\[|%5B)\d*(?:\]|%5D))?(?::|%3A)(.*)$/is;

/** In a named segment, a bare ";" stands for ":". A name that is repeated, or ends in "[]", makes a list. */
export function readArguments(segments: readonly string[]): Arguments {
  const read: Arguments = { positional: [], named: Object.create(null) };
  for (const segment of segments) {
    const [, name, brackets, written = ""] = NAMED.exec(segment) ?? [];
    if (name === undefined) {
      read.positional.push(decodeSegment(segment));
      continue;
    }
    // Scripts put a pattern's "%" into the path as it is.
    const value = decodeSegment(written.replaceAll(";", ":").replace(/%(?![\da-f]{2})/gi, "%25"));
    const earlier = read.named[name];
    read.named[name] = brackets || earlier !== undefined ? [earlier ?? [], value].flat() : value;
  }
  return read;
}
