// The little of Markdown and AsciiDoc that changes what a line means.
import type { Line } from "../../io/text.ts";
import { isComment } from "../reading/comments.ts";

/** The line below a table's header, such as `|---|:--:|`, or around an AsciiDoc table. */
export const isTableRule = (text: string) =>
  /^[\s|:=+-]+$/.test(text) && text.includes("|") && /--|==|-:|:-/.test(text);

export const cellsOf = (text: string) =>
  text
    .trim()
    .replace(/^\|/, "")
    .split(/(?<!\\)\|/)
    .map((cell) =>
      cell
        .replace(/<br ?\/?>/gi, " ")
        .replace(/`|\*\*/g, "")
        .trim(),
    );

/** Undoes escapes such as `\[.\]`, and opens `[text](link)` and `link[hash]` into two words. */
export const withoutMarkup = (text: string) =>
  text
    .replace(/^\[(cols|options|source|%)[^\]]*\]$/, "")
    .replace(/\\([[\]_])/g, "$1")
    .replace(/(?<=[\w/])\[([\da-f]{32,64})\]/gi, " $1")
    .replace(/\]\((?=\w+:\/\/)/g, " (")
    .replace(/<br ?\/?>/gi, " ");

/** The addresses that a line links to, in Markdown's two ways and in AsciiDoc's. */
export function linksIn(text: string): Set<string> {
  const links = text.includes("://")
    ? text.matchAll(
        /\]\((https?:[^\s)]+)|(?:^\[[^\]]{1,50}\]:? +<?|<|(?:src|href)=")(https?:[^\s<>"]+)|\b(https?:[^\s[]{1,500})\[(?![.:]\]|\d)/g,
      )
    : [];
  return new Set([...links].map(([, inline, footnote, asciiDoc]) => inline ?? footnote ?? asciiDoc ?? ""));
}

/** A line in bold, which many authors use for a heading. */
export const isBoldLine = (text: string) => /^\s{0,8}([-*] )?(\*\*|__)[^*_]{1,100}\2:?\s{0,8}$/.test(text);

export const isSentence = (text: string) => /(\p{L}+,? ){4}/u.test(text.slice(0, 200));

/** Lists have comments that look like Markdown's headings, but they have no links or sentences outside their comments. */
export function isMarkdown(lines: Line[]): boolean {
  const body = lines.filter(({ text }) => !isComment(text)).map(({ text }) => text.slice(0, 1000));
  if (body.some((text) => isTableRule(text) || isBoldLine(text) || /\]\((https?:|#)|^[-*] `|^={2,4} [^=]+$/.test(text)))
    return true;
  const hasSubheading = lines.some(({ text }) => /^#{2,4} \w/.test(text));
  return hasSubheading && body.some((text) => /^\p{Lu}[^,;|\t]{30}/u.test(text) && isSentence(text));
}
