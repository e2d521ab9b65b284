// What the syntaxes of filters, resolvers and firewalls have in common: each line is some rules.
import type { IndicatorType } from "../../../values/indicators/indicator-types.ts";

export interface Block {
  does: "block";
  /** The value, or a range of addresses. */
  text: string;
  type?: IndicatorType;
  description?: string;
  /** What a rule that disables this one calls it. */
  id?: string;
  /** Only an exception that is important too can cancel it. */
  isImportant?: boolean;
}

export interface Exception {
  /** A value, or a host name with `*` in it. */
  text: string;
  /** The text is a regular expression instead. */
  isRegex?: boolean;
  /** It also cancels the blocks of names below that host. */
  coversSubdomains?: boolean;
  id?: string;
  isImportant?: boolean;
}

export interface Skip {
  does: "skip";
  /** The text of the note. */
  why: string;
  /** The blocks that it cancels, wherever in the file they stand. */
  cancels?: Exception;
  /** The id of the rule that it disables. */
  disables?: string;
}

export type Rule = Block | Skip | { does: "reject"; why: string };

/** Gives no rules for a line of mere structure, and `undefined` for one that is not in its syntax. */
export type LineParser = (line: string, isIndented: boolean) => Rule[] | undefined;

export interface Syntax {
  /** A line that can be in no other syntax. Such a line is read as one in any list. */
  sign: RegExp;
  /** A line near the top that shows that the whole file is in this syntax. */
  header?: RegExp;
  /** Other lines that are usual in such a file. */
  filler?: RegExp;
  /** Part of every file that cancels a block. A file without it needs no search for what cancels. */
  cancelling?: RegExp;
  /** The plainest way to block a host, which it captures. Long lists are nearly all such lines, and they skip the parser. */
  usualBlock?: RegExp;
  /** A parser for one file. If the whole file is in this syntax, it also gets the lines that have no sign. */
  parser(): LineParser;
}

export const ALLOWS = "Skipped rules that allow a value or cancel another rule. They cancel blocks only in this file.";
export const FORWARDS = "Skipped rules that forward a name to another resolver.";
export const REWRITES = "Skipped rules that answer a name with another name or a real address, and so do not block it.";
export const NARROWS = "Skipped rules that block only some requests, clients, ports or record types.";
export const PATTERN = "Skipped patterns that name no exact value.";
export const WILDCARD = "Skipped wildcards that block the names below a domain, but not the domain itself.";
export const SETTING = "Skipped settings and records that block nothing.";

export const block = (text: string, type?: IndicatorType): Block => ({ does: "block", text, type });
export const skip = (why: string, cancelled?: string): Skip => ({
  does: "skip",
  why,
  cancels: cancelled === undefined ? undefined : { text: cancelled },
});

/** An address that leads nowhere, so that answering with it is a block. */
export const SINK = String.raw`0|0\.0\.0\.0|127\.\d+\.\d+\.\d+|255\.255\.255\.255|0?::[01]?|(?:0{1,4}:){7}0{0,3}[01]`;
const WHOLE_SINK = new RegExp(`^(?:${SINK})$`);
export const isSink = (address: string) => WHOLE_SINK.test(address);

/** The machine's own names, and the zones that a resolver keeps to its own network. */
export const isLocalName = (name: string) =>
  /^(localhost\d?(\.localdomain\d?)?|local(domain)?|lan|broadcasthost|ip6-\w+|0\.0\.0\.0)\.?$|\.arpa\.?$/i.test(name);

/** The line up to a comment that starts with white space and one of the marks. */
export function before(comment: RegExp, line: string): string {
  const start = line.search(comment);
  return start < 0 ? line : line.slice(0, start).trimEnd();
}
