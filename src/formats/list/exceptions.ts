// The rules of one file that cancel its blocks. They are gathered first, so that the blocks need not be held.
import { RE2JS } from "re2js";
import { Refusal } from "../../values/errors.ts";
import { Address, Cidr, Host, Url } from "../../values/indicators/indicator-types.ts";
import { parentsOf } from "../../values/indicators/network.ts";
import { hostOfUrl } from "../../values/indicators/normalise.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { valuesIn } from "../reading/values.ts";
import { Holes } from "./holes.ts";
import type { Block, Exception, Skip } from "./syntaxes/syntax.ts";

const MAX_EXCEPTIONS = 500_000;
/** Each of these is tried on every block. */
const MAX_WILDCARDS = 1000;
const MAX_REGEXES = 100;
const MAX_REGEX_LENGTH = 300;

/** A piece of a string keeps the whole of it alive, and these pieces outlive their part of the file. */
const copy = (text: string) => Buffer.from(text).toString();

/** `parts` is a pattern, split at each `*`. */
function matchesWildcard(name: string, parts: string[]): boolean {
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (!name.startsWith(first) || !name.endsWith(last)) return false;
  let at = first.length;
  for (const part of parts.slice(1, -1)) {
    const start = name.indexOf(part, at);
    if (start < 0) return false;
    at = start + part.length;
  }
  return at <= name.length - last.length;
}

/** This engine never backtracks, so it lacks look-arounds. An expression that it cannot read cancels nothing. */
function compile(regex: string): RE2JS | undefined {
  try {
    return regex.length > MAX_REGEX_LENGTH ? undefined : RE2JS.compile(copy(regex), RE2JS.CASE_INSENSITIVE);
  } catch {
    return undefined;
  }
}

type Reach = Omit<Exception, "text">;

export class Exceptions {
  readonly #byValue = new Map<string, Reach[]>();
  readonly #wildcards: { parts: string[]; reach: Reach }[] = [];
  readonly #regexes: { regex: RE2JS; reach: Reach }[] = [];
  readonly holes = new Holes();
  /** For each domain, one allowed name below it. */
  readonly #allowedBelow = new Map<string, string>();
  readonly #disabled = new Set<string>();
  #count = 0;

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  add({ cancels, disables }: Skip): void {
    if (!cancels && !disables) return;
    if (
      ++this.#count > MAX_EXCEPTIONS ||
      this.#wildcards.length > MAX_WILDCARDS ||
      this.#regexes.length > MAX_REGEXES
    ) {
      const limit = `${MAX_EXCEPTIONS}, or ${MAX_WILDCARDS} with wildcards, or ${MAX_REGEXES} regular expressions`;
      throw new Refusal("tooLarge", `The list has more rules that allow or cancel than the limit of ${limit}.`);
    }
    if (disables) this.#disabled.add(copy(disables));
    if (!cancels) return;
    const { text, id, coversSubdomains, isImportant } = cancels;
    const reach = { id: id && copy(id), coversSubdomains, isImportant };
    if (cancels.isRegex) {
      const regex = compile(text);
      if (regex) this.#regexes.push({ regex, reach });
      return;
    }
    if (text.includes("*")) {
      this.#wildcards.push({ parts: copy(text.toLowerCase()).split("*"), reach });
      return;
    }
    const { values } = valuesIn(text, Host);
    for (const { type, value } of values) {
      if (type === Address || type === Cidr) this.holes.add(value.summary);
      if (type !== Host) continue;
      const name = copy(value.summary);
      // Few blocks are deeper than this, and a name may have a hundred parents.
      for (const parent of parentsOf(name).slice(-4)) this.#allowedBelow.set(parent, name);
    }
    // A top-level domain is not a value, but an exception for it covers the names below it.
    for (const key of values.length > 0 ? values.map(({ value }) => value.summary) : [text.toLowerCase()]) {
      const known = this.#byValue.get(key) ?? [];
      // A few suffice, however often a file repeats itself.
      if (known.length < 16) this.#byValue.set(copy(key), [...known, reach]);
    }
  }

  /** A name that the file allows below a host that it blocks. */
  allowedBelow({ type, value }: Recognised): string | undefined {
    return type === Host ? this.#allowedBelow.get(value.summary) : undefined;
  }

  cancel({ type, value: { summary } }: Recognised, rule?: Block): boolean {
    if (rule?.id && this.#disabled.has(rule.id)) return true;
    const host = type === Host ? summary : type === Url ? hostOfUrl(summary) : undefined;
    const names = host ? [summary, ...(host === summary ? [] : [host]), ...parentsOf(host)] : [summary];
    return names.some((name) => {
      const applies = ({ id, coversSubdomains, isImportant }: Reach) =>
        (name === summary || coversSubdomains) &&
        (isImportant || !rule?.isImportant) &&
        !(id && this.#disabled.has(id));
      return (
        this.#byValue.get(name)?.some(applies) ||
        this.#wildcards.some(({ parts, reach }) => matchesWildcard(name, parts) && applies(reach)) ||
        (name === summary && this.#regexes.some(({ regex, reach }) => applies(reach) && regex.matcher(name).find()))
      );
    });
  }
}
