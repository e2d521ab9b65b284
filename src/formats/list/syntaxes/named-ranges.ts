// Ranges with the name of their holder: PeerGuardian's `name:first-last`, and eMule's `first - last , level , name`.
import { ALLOWS, block, type Rule, type Syntax, skip } from "./syntax.ts";

const ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
const NAME_FIRST = new RegExp(`:(${ADDRESS}) ?- ?(${ADDRESS})$`);
const NAME_LAST = new RegExp(`^(${ADDRESS}) ?- ?(${ADDRESS}) ?, ?(\\d{1,3}) ?,(.*)$`);
/** eMule lets a range through from this level up. */
const ALLOWED_LEVEL = 127;

/** These formats pad numbers with zeros, which here never mean octal. */
const rangeText = (first = "", last = "") => `${first}-${last}`.replace(/\b0+(?=\d)/g, "");

function parse(line: string): Rule[] | undefined {
  const named = NAME_FIRST.exec(line);
  if (named) return [{ ...block(rangeText(named[1], named[2])), description: line.slice(0, named.index) }];
  const [, first, last, level, description] = NAME_LAST.exec(line) ?? [];
  if (!first) return undefined;
  return [Number(level) >= ALLOWED_LEVEL ? skip(ALLOWS) : { ...block(rangeText(first, last)), description }];
}

export const namedRanges: Syntax = {
  sign: new RegExp(`${NAME_FIRST.source}|${NAME_LAST.source}`),
  parser: () => parse,
};
