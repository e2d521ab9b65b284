// The little of Markdown and AsciiDoc that changes what a line means.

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

/** Undoes escapes such as `\[.\]`, and opens `[text](link)` into two words. */
export const withoutMarkup = (text: string) =>
  text
    .replace(/\\([[\]_])/g, "$1")
    .replace(/\]\((?=\w+:\/\/)/g, " (")
    .replace(/<br ?\/?>/gi, " ");

/** The addresses that a line links to, in Markdown's two ways and in AsciiDoc's. */
export function linksIn(text: string): Set<string> {
  const links = text.includes("://")
    ? text.matchAll(
        /\]\((https?:[^\s)]+)|^\[[^\]]{1,50}\]:? +<?(https?:[^\s>]+)|\b(https?:[^\s[]{1,500})\[(?![.:]\]|\d)/g,
      )
    : [];
  return new Set([...links].map(([, inline, footnote, asciiDoc]) => inline ?? footnote ?? asciiDoc ?? ""));
}
