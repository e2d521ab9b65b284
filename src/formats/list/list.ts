// A value or a rule on each line, with comments.
import { type Line, oneLine } from "../../io/text.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import { hasShape, isPublicSuffix, type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { trim } from "../../values/text.ts";
import { PROPERTY } from "../prose/labelled-blocks.ts";
import { readAboutFile } from "../reading/about-file.ts";
import { isComment, withoutComment } from "../reading/comments.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { valuesIn } from "../reading/values.ts";
import { roleOf } from "../table/column-names.ts";
import { Exceptions } from "./exceptions.ts";
import { CANCELLING, RuleReader, syntaxOf } from "./rules.ts";
import { hostsFile } from "./syntaxes/hosts.ts";
import { type Block, isLocalName, PATTERN, type Rule, type Syntax } from "./syntaxes/syntax.ts";
import { isWords, ValueLineReader } from "./value-lines.ts";

/** An address, block, name, hash or URL with nothing around it. Most lines of most lists are such. */
const BARE_VALUE =
  /^(?:[\d.]{7,15}(?:\/\d+)?|https?:\/\/[\w.:-]+\/[\w./?=&%~+-]*|[\da-fA-F]{32,64}|[a-z\d][a-z\d._-]{0,252}\.[a-z]{2,63})$/;

const isIndented = (written: string) => written.startsWith(" ") || written.startsWith("\t");

async function findExceptions(file: ImportFile, syntax?: Syntax): Promise<Exceptions> {
  const [exceptions, rules] = [new Exceptions(), new RuleReader(syntax)];
  for await (const lines of file.lines()) {
    for (const { text: written } of lines) {
      const text = trim(written);
      if (!text || isComment(text) || BARE_VALUE.test(text)) continue;
      for (const rule of rules.read(text, isIndented(written)) ?? []) if (rule.does === "skip") exceptions.add(rule);
    }
  }
  return exceptions;
}

class ListReader {
  readonly #rules: RuleReader;
  readonly #valueLines: ValueLineReader;

  constructor(
    private readonly found: Findings,
    headLines: Line[],
    private readonly syntax: Syntax | undefined,
    private readonly exceptions: Exceptions,
  ) {
    this.#rules = new RuleReader(syntax);
    this.#valueLines = new ValueLineReader(found, headLines, (line, values, details) =>
      this.#add(line, values, details),
    );
  }

  read({ number, text: written }: Line): void {
    if (!this.syntax && BARE_VALUE.test(written) && this.#valueLines.readBare(number, written)) return;
    const usual = this.exceptions.isEmpty ? this.syntax?.usualBlock?.exec(written)?.[1] : undefined;
    const host = usual && !isPublicSuffix(usual) && !isLocalName(usual) ? recognise(usual) : undefined;
    if (host) {
      this.found.add(number, [host]);
      return;
    }
    const text = trim(written);
    if (!text || isComment(text)) {
      this.#valueLines.readGap(text);
      return;
    }
    const rules = this.#rules.read(text, isIndented(written));
    if (!rules) this.#valueLines.read(number, text);
    else for (const rule of rules) this.#apply(number, text, rule);
  }

  #apply(line: number, text: string, rule: Rule) {
    if (rule.does === "skip") this.found.note(rule.why, text);
    else if (rule.does === "reject") this.found.reject(line, text, rule.why);
    else if (/.\*/.test(rule.text)) this.found.note(PATTERN, text);
    else {
      const description = rule.description && oneLine(rule.description, 1000);
      this.#add(line, this.found.read(line, rule.text, rule.type), description ? { description } : undefined, rule);
    }
  }

  #add(line: number, values: Recognised[], details?: Details, rule?: Block) {
    this.found.add(
      line,
      this.exceptions.isEmpty ? values : values.flatMap((value) => this.#inForce(value, rule)),
      details,
    );
  }

  /** What the file's exceptions leave of a block. */
  #inForce(value: Recognised, rule?: Block): Recognised[] {
    const [{ found, exceptions }, { summary }] = [this, value.value];
    if (exceptions.cancel(value, rule)) {
      found.note("Skipped blocks that another rule of this file cancels.", summary);
      return [];
    }
    const allowed = exceptions.allowedBelow(value);
    if (allowed)
      found.note(
        "The file allows these names, but blocks a domain above them. To keep them reachable, add exclusions.",
        allowed,
      );
    const rest = exceptions.holes.cut(value);
    if (rest) found.note("Split networks around the addresses that this file allows.", summary);
    return rest ?? [value];
  }
}

/** A mutex or a user agent may hold any mark, so only a whole line is a comment. */
function freeTextReader(found: Findings, type: IndicatorType) {
  let hasStarted = false;
  return ({ number, text: written }: Line) => {
    const text = trim(written);
    if (!text || /^#(\s|#|$)/.test(text)) return;
    const isHeader = !hasStarted && roleOf(text)?.holds === "values";
    hasStarted = true;
    if (!isHeader) found.add(number, found.read(number, text, type));
  };
}

async function* readList(file: ImportFile, found: Findings, syntax?: Syntax) {
  const mayCancel = await readAboutFile(file, found, CANCELLING);
  const { type } = found.options;
  if (type && !hasShape(type)) {
    yield* stepThrough(file.lines(), freeTextReader(found, type));
    return;
  }
  const exceptions = mayCancel ? await findExceptions(file, syntax) : new Exceptions();
  const reader = new ListReader(found, file.headLines, syntax, exceptions);
  yield* stepThrough(file.lines(), (line) => reader.read(line));
  found.refuseIfMostlyRejected("list");
}

/** How well each line reads as one of a list, from 0 to 1. */
export function listFit({ headLines }: ImportFile): (line: Line) => number {
  const syntax = syntaxOf(headLines);
  const rules = new RuleReader(syntax);
  return ({ text: written }) => {
    const parsed = rules.read(trim(written), isIndented(written));
    // A file in one of the syntaxes is never a table, whatever commas and bars its rules have.
    if (parsed) return parsed[0]?.does === "reject" ? 0 : syntax ? 3 : 1;
    const text = withoutComment(written);
    if (isWords(text) && PROPERTY.test(text)) return 0.3;
    if (isWords(text) && text.split(" ").length <= 8) return 0.9;
    const { values, remark, isEmbedded } = valuesIn(text);
    if (values.length === 0 || isEmbedded) return 0;
    return remark ? 0.95 : 1;
  };
}

export const list: ImportFormat = {
  name: "list",
  matches: () => true,
  read: (file, found) => readList(file, found, syntaxOf(file.headLines)),
};

export const hosts: ImportFormat = {
  name: "hosts",
  matches: ({ headLines }) => syntaxOf(headLines) === hostsFile,
  read: (file, found) => readList(file, found, hostsFile),
};
