import { trim } from "../../model/text.ts";

/** The marks of shell, zone, C and ad-block files. */
export const COMMENT_START = /^\s*(#|;|\/\/|!)/;

/** After a value, a mark needs a space before it, since URLs hold them too. */
const INLINE_COMMENT = /\s(#|;|\/\/)/;

/** The line without its comment, trimmed. */
export function withoutComment(line: string): string {
  if (COMMENT_START.test(line)) return "";
  const start = line.search(line.includes("/") || line.includes("@") ? INLINE_COMMENT : /#|\s;/);
  return trim(start < 0 ? line : line.slice(0, start));
}
