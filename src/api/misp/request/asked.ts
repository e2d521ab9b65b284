// The parameters of one request. MISP ignores those that it does not know. Here a filter that is ignored would
// give more than was asked for, perhaps to a firewall, so whatever no reader has taken is refused by its name.

import type { JsonObject } from "../../../formats/reading/json-values.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import type { Millis } from "../../../values/time.ts";
import type { MispCall } from "../route.ts";
import {
  fieldsIn,
  isUnset,
  optionalText,
  readCount,
  readFlag,
  readFlagFilter,
  readPeriod,
  readTerms,
  readUntil,
} from "./parameters.ts";

const isOff = (value: unknown) => isUnset(value) || value === false || value === 0 || value === "0";

export class Asked {
  /** By the name in lower case. */
  readonly #given = new Map<string, { name: string; value: unknown }>();
  readonly #taken = new Set<string>();

  /** Where two of the sources give one parameter, the later one wins. */
  constructor(
    sources: readonly JsonObject[],
    private readonly now: Millis = Date.now(),
  ) {
    for (const source of sources) {
      for (const [name, value] of Object.entries(source)) {
        if (!isUnset(value)) this.#given.set(name.toLowerCase(), { name, value });
      }
    }
  }

  /** The query comes last in rank, since Elastic keeps an outdated `timestamp` there beside the one in the body. */
  static in({ request, named, body }: MispCall, ...between: JsonObject[]): Asked {
    return new Asked([request.query as JsonObject, ...between, named, fieldsIn(body)]);
  }

  get isEmpty(): boolean {
    return this.#given.size === 0;
  }

  /** `names` are the spellings of one parameter. If several are given, the others are left to be refused. */
  #read<T>(names: string[], read: (name: string, value: unknown, now: Millis) => T): T | undefined {
    for (const name of names) {
      const found = this.#given.get(name.toLowerCase());
      if (!found) continue;
      this.#taken.add(name.toLowerCase());
      return read(found.name, found.value, this.now);
    }
    return undefined;
  }

  raw(...names: string[]) {
    return this.#read(names, (_name, value) => value);
  }
  text(...names: string[]) {
    return this.#read(names, optionalText);
  }
  count(...names: string[]) {
    return this.#read(names, readCount);
  }
  flag(...names: string[]) {
    return this.#read(names, readFlag);
  }
  flagFilter(...names: string[]) {
    return this.#read(names, readFlagFilter);
  }
  terms(...names: string[]) {
    return this.#read(names, (name, value) => readTerms(name, value));
  }
  /** As the index takes them, where one bar parts two values. */
  barredTerms(...names: string[]) {
    return this.#read(names, (name, value) => readTerms(name, value, /\|+/));
  }
  period(...names: string[]) {
    return this.#read(names, readPeriod);
  }
  until(...names: string[]) {
    return this.#read(names, readUntil);
  }

  /** The same text for each page of one search. */
  pagingKey(): string {
    return JSON.stringify([...this.#given].filter(([name]) => name !== "page"));
  }

  /** `harmless` are the flags that change nothing here. A switch that is off asks for nothing either. */
  refuseOthers(harmless: ReadonlySet<string>, zeroIsFilter: ReadonlySet<string> = NO_NAMES): void {
    const others: string[] = [];
    for (const [key, { name, value }] of this.#given) {
      if (this.#taken.has(key) || harmless.has(key)) continue;
      if (!isOff(value) || (zeroIsFilter.has(key) && value !== false)) others.push(quote(name));
    }
    if (others.length === 0) return;
    const listed = others.slice(0, 10).join(", ");
    throw invalid(`threatkeep does not apply ${listed} here, and will not answer as if it had. Leave it out.`);
  }
}

export const namesIn = (words: string): ReadonlySet<string> => new Set(words.toLowerCase().split(/\s+/));
const NO_NAMES: ReadonlySet<string> = new Set();
