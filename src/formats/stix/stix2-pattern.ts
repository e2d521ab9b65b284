// Parses the STIX 2 pattern language. It keeps its own stack and reads each character once, so no pattern is too long or deep.
import { invalid } from "../../values/errors.ts";
import { quote } from "../../values/text.ts";
import { allOf, anyOf, type Condition, narrowed, single, type TestSummary } from "../reading/typed/conditions.ts";

export interface Comparison {
  /** Without quotes and indexes, in lower case, such as `file:hashes.sha-256`. */
  path: string;
  operator: string;
  value: string;
  /** It holds for exactly this value or block. */
  isExact: boolean;
}

interface Token {
  kind: "path" | "text" | "word" | "end";
  text: string;
}

const SPACE = /\s*/y;
const WORD = /[\w.+-]+|[!<>=]=|<>|\S/y;
const PATH_STEP = /[\w.-]+|\[[*\d-]+\]|'[^']*'|"[^"]*"/y;
const QUOTE_OR_ESCAPE = /['\\]/g;

class Tokens {
  #at = 0;
  next: Token;

  constructor(private readonly pattern: string) {
    this.next = this.#read();
  }

  take(): Token {
    const token = this.next;
    this.next = this.#read();
    return token;
  }

  /** Takes the next token if it is this keyword or sign. */
  skip(word: string): boolean {
    const fits = this.next.kind === "word" && this.next.text.toUpperCase() === word;
    if (fits) this.take();
    return fits;
  }

  unexpected(wanted: string) {
    const found = this.next.kind === "end" ? "it ends" : `it has ${quote(this.next.text)}`;
    return invalid(`This is not a valid STIX pattern: ${found} where ${wanted} should be.`);
  }

  #match(sticky: RegExp): string {
    sticky.lastIndex = this.#at;
    const text = sticky.exec(this.pattern)?.[0] ?? "";
    this.#at += text.length;
    return text;
  }

  #read(): Token {
    this.#match(SPACE);
    const word = this.#match(WORD);
    if (word === "'") return this.#readText();
    // A letter before a quote marks a time or bytes.
    if (/^[thb]$/.test(word) && this.#match(/'/y)) return this.#readText();
    if (!/^\w/.test(word) || !this.#match(/:/y)) return { kind: word ? "word" : "end", text: word };
    let path = `${word}:`;
    for (let step = this.#match(PATH_STEP); step; step = this.#match(PATH_STEP)) {
      if (!step.startsWith("[")) path += step.replace(/['"]/g, "");
    }
    return { kind: "path", text: path.toLowerCase() };
  }

  #readText(): Token {
    const start = this.#at;
    QUOTE_OR_ESCAPE.lastIndex = start;
    for (let mark = QUOTE_OR_ESCAPE.exec(this.pattern); mark; mark = QUOTE_OR_ESCAPE.exec(this.pattern)) {
      if (mark[0] === "'") {
        this.#at = mark.index + 1;
        return { kind: "text", text: this.pattern.slice(start, mark.index).replace(/\\(['\\])/g, "$1") };
      }
      QUOTE_OR_ESCAPE.lastIndex++;
    }
    throw invalid("This is not a valid STIX pattern: a quote is never closed.");
  }
}

const OPERATORS = ["=", "==", "IN", "!=", "<>", "<", ">", "<=", ">=", "LIKE", "MATCHES", "ISSUBSET", "ISSUPERSET"];
const EXACT_OPERATORS = new Set(["=", "==", "IN", "ISSUBSET"]);

function readLiteral(tokens: Tokens): string {
  const { kind, text } = tokens.next;
  if (kind === "text" || (kind === "word" && /^([-+]?[\d.]+|true|false)$/i.test(text))) return tokens.take().text;
  throw tokens.unexpected("a value in single quotes");
}

/** `IN` gives one comparison for each value of its list. */
function readComparisons(tokens: Tokens): Comparison[] {
  const startsNegated = tokens.skip("NOT");
  const asksExistence = tokens.skip("EXISTS");
  if (tokens.next.kind !== "path") throw tokens.unexpected("a path such as domain-name:value");
  const path = tokens.take().text;
  if (asksExistence) return [{ path, operator: "EXISTS", value: "", isExact: false }];
  const isNegated = tokens.skip("NOT") || startsNegated;
  const operator = OPERATORS.find((each) => tokens.skip(each));
  if (!operator) throw tokens.unexpected("an operator such as =");
  const isList = operator === "IN" && tokens.skip("(");
  const values = [readLiteral(tokens)];
  while (isList && tokens.skip(",")) values.push(readLiteral(tokens));
  if (isList && !tokens.skip(")")) throw tokens.unexpected('")"');
  const shared = { path, operator: isNegated ? `NOT ${operator}` : operator };
  return values.map((value) => ({ ...shared, value, isExact: !isNegated && EXACT_OPERATORS.has(operator) }));
}

/** Reads what follows an observation, and tells whether seeing it once, at any time, is no longer enough. */
function qualifiersNarrow(tokens: Tokens): boolean {
  for (let narrows = false; ; ) {
    if (tokens.skip("START") || tokens.skip("STOP")) {
      readLiteral(tokens);
      narrows = true;
    } else if (tokens.skip("REPEATS")) {
      if (readLiteral(tokens) !== "1") narrows = true;
      tokens.skip("TIMES");
    } else if (tokens.skip("WITHIN")) {
      readLiteral(tokens);
      tokens.skip("SECONDS");
    } else {
      return narrows;
    }
  }
}

type Expression = Condition<Comparison>;

/** What stands between one pair of brackets. AND binds more tightly than OR, and OR than FOLLOWEDBY. */
class Group {
  readonly #alternatives: Expression[] = [];
  terms: Expression[] = [];
  isSequence = false;

  constructor(
    readonly closer: "]" | ")" | "",
    readonly isInObservation: boolean,
    private readonly andOnlyLists: boolean,
  ) {}

  endAlternative(): void {
    // Two observations that must both be made are of two things.
    const areSeveralEvents = !this.isInObservation && this.terms.length > 1;
    this.#alternatives.push(areSeveralEvents ? narrowed(this.terms) : allOf(this.terms, this.andOnlyLists));
    this.terms = [];
  }

  end(): Expression {
    this.endAlternative();
    return this.isSequence ? narrowed(this.#alternatives) : anyOf(this.#alternatives, true);
  }
}

export interface PatternRules {
  summarise(comparison: Comparison): TestSummary;
  /** The writer is known to use AND only to list the fields of one record, as MISP does. */
  andOnlyLists: boolean;
}

/** Some writers leave out the first bracket, or both. Nothing else can be meant. */
function withBrackets(pattern: string): string {
  if (!/^\s*[\w-]+:/.test(pattern)) return pattern;
  return `[${pattern}${pattern.trimEnd().endsWith("]") ? "" : "]"}`;
}

/** Refuses a pattern that is not valid: nothing says what the rest of it would have meant. */
export function parsePattern(pattern: string, { summarise, andOnlyLists }: PatternRules): Expression {
  const [tokens, outer]: [Tokens, Group[]] = [new Tokens(withBrackets(pattern)), []];
  let group = new Group("", false, andOnlyLists);
  for (;;) {
    const closer = tokens.skip("(") ? ")" : !group.isInObservation && tokens.skip("[") ? "]" : undefined;
    if (closer) {
      outer.push(group);
      group = new Group(closer, group.isInObservation || closer === "]", andOnlyLists);
      continue;
    }
    if (!group.isInObservation) throw tokens.unexpected('"["');
    group.terms.push(anyOf(readComparisons(tokens).map((each) => single(each, summarise(each)))));
    for (let parent = outer.at(-1); parent && tokens.skip(group.closer); parent = outer.at(-1)) {
      const closed = group.end();
      parent.terms.push(!parent.isInObservation && qualifiersNarrow(tokens) ? narrowed([closed]) : closed);
      group = parent;
      outer.pop();
    }
    if (tokens.skip("AND")) continue;
    if (tokens.next.kind === "end" && outer.length === 0) return group.end();
    if (!group.isInObservation && tokens.skip("FOLLOWEDBY")) group.isSequence = true;
    else if (!tokens.skip("OR")) throw tokens.unexpected(group.closer ? `AND, OR or "${group.closer}"` : "AND or OR");
    group.endAlternative();
  }
}
