// Reports describe a value in a block of labelled lines: "MD5: …", "Size: …", "SHA-256: …".

import { File } from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { MAX_FACTS, withContext } from "../reading/context.ts";
import { describesOtherDigest, OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { mergeHashes } from "../reading/values.ts";

/** Such as "File name: a.exe". */
export const PROPERTY = /^[\s*•-]*(\p{L}[\p{L}\d _()-]{1,30})\*{0,2}:\*{0,2}\s+(\S.*)$/u;

/** What may stand between the hashes of one file. Any other line, such as a name, may start the next file. */
const BETWEEN_HASHES = /^(file ?)?(size|type|ssdeep|tlsh|imphash|sha-?512|compil\w+( \w+)?|timestamp)\b/i;

const SAYS_WHAT_IT_IS = /(?:^|; )(?:description|type|note|comment): ([^;]+)/i;

interface HeldRecord {
  line: number;
  values: Recognised[];
  details: Details;
  properties: string[];
  /** It takes no further hash. */
  isComplete: boolean;
}

export class LabelledBlocks {
  #held?: HeldRecord;
  /** Properties that came before their value. */
  #waiting: string[] = [];
  /** Whether this block gives the labelled lines after their value, or before it. Its first line shows which. */
  #startsWithValue?: boolean;
  /** One algorithm came twice in a row, so nothing shows which hashes belong together. */
  #isRun = false;

  constructor(private readonly found: Findings) {}

  addHash(line: number, hash: Recognised, details: Details): void {
    this.#startsWithValue ??= true;
    const held = this.#held;
    if (held && !held.isComplete && !this.#isRun && mergeHashes([...held.values, hash]).length === 1) {
      held.values.push(hash);
      return;
    }
    this.#isRun ||= held?.values.length === 1 && !held.isComplete;
    this.#flush();
    this.#held = { line, values: [hash], details, properties: this.#waiting, isComplete: false };
    this.#waiting = [];
  }

  /** A value that has its line to itself, and that the labelled lines around it describe. */
  addValue(line: number, value: Recognised, details: Details): void {
    this.#startsWithValue ??= true;
    this.#flush();
    this.#held = { line, values: [value], details, properties: this.#waiting, isComplete: true };
    this.#waiting = [];
  }

  addProperty(label: string, text: string): void {
    this.#startsWithValue ??= false;
    const held = this.#held;
    if (held && !BETWEEN_HASHES.test(label)) {
      held.isComplete = true;
      this.#isRun = false;
    }
    const properties = held && (this.#startsWithValue || !held.isComplete) ? held.properties : this.#waiting;
    if (properties.length < MAX_FACTS) properties.push(`${label}: ${text}`);
  }

  endBlock(): void {
    // What is still waiting had no value after it, and so is about the last one.
    this.#held?.properties.push(...this.#waiting);
    this.#flush();
    this.#waiting = [];
    this.#startsWithValue = undefined;
    this.#isRun = false;
  }

  #flush() {
    const held = this.#held;
    this.#held = undefined;
    if (!held) return;
    const isOtherDigest = held.properties.some((property) =>
      describesOtherDigest(SAYS_WHAT_IT_IS.exec(property)?.[1] ?? ""),
    );
    const [first] = held.values;
    if (isOtherDigest && first?.type === File) this.found.note(OTHER_DIGEST, first.value.summary);
    else this.found.add(held.line, held.values, withContext(held.details, ...held.properties));
  }
}
