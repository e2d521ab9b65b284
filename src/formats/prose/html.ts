// A saved web page. Its text is prose in which only hashes and defanged values count, since
// the rest of a page is full of harmless links.

import type { Line } from "../../io/text.ts";
import type { ImportFormat } from "../reading/format.ts";
import { readProse } from "./prose.ts";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', lbrack: "[", rbrack: "]" };

function decodeEntities(text: string): string {
  return text.replace(/&(#x[\da-f]{1,5}|#\d{1,6}|\w{2,8});/gi, (_, name: string) =>
    name.startsWith("#") ? String.fromCodePoint(Number(name.replace("#", "0"))) : (ENTITIES[name] ?? " "),
  );
}

/** The visible text, with a line for each block of it under the number of the line that it was on. */
async function* visibleLines(lines: AsyncIterable<Line[]>): AsyncGenerator<Line[]> {
  /** What ends the tag, comment or script that is open. */
  let closer: RegExp | undefined;
  const visible = (html: string) => {
    let text = "";
    for (const part of html.split(/(?=<)|(?<=>)/)) {
      if (!closer && /^<[a-z!/?]/i.test(part)) {
        closer = part.startsWith("<!--") ? /-->$/ : /^<(script|style)\b/i.test(part) ? /^<\/(script|style)/i : />$/;
        text += /^<\/?(p|div|li|tr|br|h\d|pre|table)\b/i.test(part) ? "\n" : /^<\/t[dh]\b/i.test(part) ? "\t" : "";
      }
      if (!closer) text += part;
      else if (closer.test(part)) closer = undefined;
    }
    return decodeEntities(text).split("\n");
  };
  for await (const group of lines) {
    yield group.flatMap(({ number, text }) =>
      visible(text)
        .filter(Boolean)
        .map((block) => ({ number, text: block })),
    );
  }
}

export const html: ImportFormat = {
  name: "html",
  matches: ({ head }) =>
    /^\s*</.test(head) &&
    /<(!doctype html|html|head|body|title|h1|script|meta|div|table)[\s>]/.test(head.slice(0, 2000).toLowerCase()),
  read: (file, found) => readProse(() => visibleLines(file.lines()), found, { names: true, addresses: true }),
};
