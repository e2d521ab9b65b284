import { trim } from "../../values/text.ts";

/** The marks of shell, zone, C and ad-block files. */
const COMMENT_START = /^\s*(#|;|\/\/|!)/;

export const isComment = (line: string) => COMMENT_START.test(line);

/** After a value, a mark needs a space before it, since URLs hold them too. */
const INLINE_COMMENT = /\s(#|;|\/\/)/;

/** The line without its comment, trimmed. */
export function withoutComment(line: string): string {
  if (isComment(line)) return "";
  const start = line.search(line.includes("/") || line.includes("@") ? INLINE_COMMENT : /#|\s;/);
  return trim(start < 0 ? line : line.slice(0, start));
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one.
const FENCE_OR_COLOUR = /(?<=^|\n)[ \t]{0,8}```\w*[ \t]{0,8}(?=\n|$)|\x1b\[[\d;]{0,20}m/g;
const COMMENT_ABOVE_DOCUMENT = /^(?:(?:#.*|\/\/.*)?\n)+(?=\{\s*"|\[\s*[{"]|<[?\w])/;

/** Drops what comes along when a file is copied from a chat or a terminal. Every line keeps its number. */
export async function* withoutWrapping(texts: AsyncIterable<string>): AsyncGenerator<string> {
  let isFirst = true;
  for await (const slice of texts) {
    const text = slice.includes("```") || slice.includes("\x1b") ? slice.replace(FENCE_OR_COLOUR, "") : slice;
    yield isFirst ? text.replace(COMMENT_ABOVE_DOCUMENT, (comment) => comment.replace(/.+/g, "")) : text;
    isFirst = false;
  }
}
