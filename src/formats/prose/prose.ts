// Reports, advisories and notes: indicators among sentences, bullets and Markdown tables.

import type { Line } from "../../io/text.ts";
import { Address, Cidr, File, Mutex, RegistryKey } from "../../values/indicators/indicator-types.ts";
import {
  hasShape,
  isDefanged,
  type Recognised,
  recognise,
  whyUnrecognised,
} from "../../values/indicators/recognise.ts";
import { valueOfLine } from "../list/list.ts";
import { withoutComment } from "../reading/comments.ts";
import { isBlank } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { markingAbove } from "../reading/marking.ts";
import { claimOf, OTHER } from "../reading/type-names.ts";
import { closeUpMarks, mergeHashes } from "../reading/values.ts";
import { roleOf } from "../table/column-names.ts";
import { findLayout, type Layout, MAX_COLUMNS } from "../table/layout.ts";
import { readDetails } from "../table/rows.ts";
import { citesWriteUp, headsMutexes, headsOtherDigests, isBenignHeading } from "./headings.ts";
import { cellsOf, isTableRule, withoutMarkup } from "./markdown.ts";
import { type Mention, mentionsIn } from "./prose-words.ts";

/** What the author took care to defang. Whatever of that sort is left plain is not accused. */
export interface Defanging {
  names: boolean;
  addresses: boolean;
}

async function findDefanging(lines: AsyncIterable<Line[]>): Promise<Defanging> {
  const defanging = { names: false, addresses: false };
  for await (const group of lines) {
    for (const { text } of group.filter((line) => isDefanged(withoutMarkup(line.text)))) {
      defanging.names = true;
      defanging.addresses ||= /\d\\?\[\.\\?\]\d/.test(text);
    }
    if (defanging.addresses) break;
  }
  return defanging;
}

const ALGORITHM = /\b(md5|sha-?(1|256))\b/i;
/** What stands between the hashes in the description of one file. */
const FILE_PROPERTY = /^\W*(file ?)?(size|type|ssdeep|tlsh|imphash|sha-?512|compil\w+( \w+)?|timestamp)\W*:/i;
/** Such as `192.0.2.1/gate`, which no author gives as further reading. */
const isPathOnAddress = (word: string) => /^(\w+:\/\/)?\d+(\.\d+){3}[:/]/.test(word);
const isFile = ({ type }: Recognised) => type === File;

class ProseReader {
  #section?: "benign" | "digests" | "mutexes";
  #mutexCount = 0;
  /** Whether the paragraph so far points to a write-up. */
  #isCiting = false;
  #table?: { names: string[]; layout: Layout; nextCell: number };
  /** Hashes on neighbouring lines, each named by its algorithm: a file's, unless an algorithm comes in a run. */
  #hashes: { line: number; files: Recognised[]; isRun?: boolean } = { line: 0, files: [] };

  constructor(
    private readonly found: Findings,
    private readonly defanging: Defanging,
  ) {}

  read({ number, text: written }: Line): void {
    const text = withoutMarkup(written);
    if (isTableRule(text)) {
      // Such a rule opens or closes an AsciiDoc table. Markdown's stands below the header.
      if (text.startsWith("|==")) this.#table = undefined;
      return;
    }
    if (text.includes("|") && this.#readTableRow(number, cellsOf(text))) return;
    if (text.trim()) this.#table = undefined;
    if (this.#section === "mutexes" && this.#readMutex(number, text.trim())) return;
    this.#isCiting = citesWriteUp(text) || (this.#isCiting && /^\s*[\w"<]/.test(text));
    const mentions = mentionsIn(text);
    if (mentions.length === 0 && FILE_PROPERTY.test(text)) return;
    if (
      mentions.length === 0 &&
      /^\s*[#=]|:\s*$|^\W*(\w+\W*){1,3}$/.test(text.length > 200 ? "" : text.replace(/\w+/g, "w"))
    ) {
      this.#startSection(text.trim());
    }
    const values = this.#accept(number, mentions, text);
    const [file, ...others] = values;
    if (file && isFile(file) && others.length === 0 && ALGORITHM.test(text)) {
      this.#holdHash(number, file);
      return;
    }
    this.flush();
    // In a sentence, two hashes may well be of two files.
    const words = text.replace(/\b([\da-f]{32,64}|md5|sha-?\d*|hash)\b/gi, " ").match(/(?<!\S)\p{L}+(?!\S)/gu) ?? [];
    if (words.length < 2 || /[|\t]/.test(text)) this.found.add(number, values);
    else for (const value of values) this.found.add(number, [value]);
  }

  flush(): void {
    this.found.add(this.#hashes.line, this.#hashes.files);
    this.#hashes = { line: 0, files: [] };
  }

  #startSection(heading: string) {
    this.#mutexCount = 0;
    this.#isCiting = citesWriteUp(heading);
    if (isBenignHeading(heading)) this.#section = "benign";
    else if (headsMutexes(heading)) this.#section = "mutexes";
    else this.#section = headsOtherDigests(heading) ? "digests" : undefined;
  }

  /** A mutex has no shape, so only the first block of lines below the heading counts. Says whether it took the line. */
  #readMutex(line: number, text: string): boolean {
    const isGap = !/[\p{L}\d]/u.test(text);
    if (isGap && this.#mutexCount === 0) return true;
    const name = text.replace(/^[-*•] +/, "").replace(/^`(.*)`$/, "$1");
    if (
      isGap ||
      !/^(Global|Local)\\|^[^\s#=|]\S*(?<!:)$/.test(name) ||
      mentionsIn(name).some(({ word }) => isDefanged(word))
    ) {
      this.#section = undefined;
      return false;
    }
    this.#mutexCount++;
    this.found.add(line, this.found.read(line, name, Mutex));
    return true;
  }

  #holdHash(line: number, file: Recognised) {
    const { files, isRun } = this.#hashes;
    if (files.length > 0 && !isRun && mergeHashes([...files, file]).length === 1) {
      files.push(file);
      return;
    }
    this.flush();
    this.#hashes = { line, files: [file], isRun: isRun || files.length === 1 };
  }

  /** Says whether the line was part of a table. */
  #readTableRow(line: number, written: string[]): boolean {
    // AsciiDoc may give each cell of a row its own line.
    const table = written.length === 1 ? this.#table : undefined;
    const cells = table
      ? [...Array<string>(table.nextCell++ % Math.min(table.names.length, MAX_COLUMNS)).fill(""), ...written]
      : written;
    const mentions = cells.map(mentionsIn);
    const isHeader = !table && mentions.flat().length === 0 && cells.some((cell) => roleOf(cell)?.holds === "values");
    const isTypedRow = this.#table?.layout.values.some(({ typeIndex }) => typeIndex !== undefined);
    if (isHeader && (!isTypedRow || cells.some((cell) => roleOf(cell)?.holds === "types"))) {
      this.#table = { names: cells, layout: findLayout(cells, [], this.found.options), nextCell: 0 };
      this.#section = undefined;
      this.#isCiting = false;
      return true;
    }
    if (!this.#table) return false;
    this.flush();
    if (!table) this.#table.nextCell = 0;
    const { names, layout } = this.#table;
    const values = cells.flatMap((cell, index) => {
      const column = layout.values.find((known) => known.index === index);
      const claim =
        column?.type ?? (column?.typeIndex === undefined ? undefined : claimOf(cells[column.typeIndex] ?? ""));
      if (claim && claim !== OTHER && !hasShape(claim)) return isBlank(cell) ? [] : this.found.read(line, cell, claim);
      const describes = claim === OTHER || (!column && roleOf(names[index] ?? "") !== undefined);
      const inCell = (mentions[index] ?? []).filter(({ word }) => !describes || isDefanged(word));
      return this.#accept(
        line,
        column?.type || claim ? inCell.map(({ word, found }) => ({ word, found })) : inCell,
        cell,
        column !== undefined && !describes,
      );
    });
    if (values.length > 0) this.found.add(line, values, readDetails(this.found, layout, cells));
    return true;
  }

  /** In a column of indicators, a value that has its cell to itself needs no defanging. */
  #accept(line: number, mentions: Mention[], text: string, isValueColumn = false): Recognised[] {
    return mentions.flatMap(({ word, found, isAmbiguous }) => {
      if (isAmbiguous) {
        this.found.note("Skipped names that may be a file's or a host's. To import one as a host, defang it.", word);
        return [];
      }
      if (!found) {
        this.found.reject(line, word, whyUnrecognised(word));
        return [];
      }
      if (isFile(found) && this.#section === "digests") {
        this.found.note("Skipped keys and fingerprints, which are not hashes of files.", word);
        return [];
      }
      if (isDefanged(word) || found.type === File || found.type === RegistryKey) return found;
      const standsAlone = !/[\p{L}\d]/u.test(text.replace(word, ""));
      if (isValueColumn && standsAlone) return found;
      const isAddress = found.type === Address || found.type === Cidr || (standsAlone && isPathOnAddress(word));
      if (isAddress ? this.defanging.addresses && !standsAlone : this.defanging.names) {
        this.found.note("Skipped values that are not defanged where others are, taking them for references.", word);
      } else if (
        this.#section === "benign" ||
        (this.#isCiting && /^https?:/.test(word) && !isPathOnAddress(word)) ||
        /^\W*(references?|sources?|author|contact)\W*:/i.test(text) ||
        text.includes(`${word}[`) ||
        (text.includes(` (${word})`) && text.includes("["))
      ) {
        this.found.note("Skipped links and values that the text gives as references.", word);
      } else return found;
      return [];
    });
  }
}

export async function* readProse(lines: () => AsyncIterable<Line[]>, found: Findings, defanging?: Defanging) {
  const reader = new ProseReader(found, defanging ?? (await findDefanging(lines())));
  yield* stepThrough(lines(), (line) => reader.read(line));
  reader.flush();
}

export const prose: ImportFormat = {
  name: "prose",
  /** A list starts its lines with its values. Prose has them further in. */
  matches({ head, headLines, options }) {
    if (options.type && !hasShape(options.type)) return false;
    if (headLines.some(({ text }) => isTableRule(text))) return true;
    const lines = headLines
      .slice(0, 500)
      .map(({ text }) => valueOfLine(withoutComment(text)))
      .filter(Boolean);
    const others = lines.filter(
      (text) =>
        /^(md5|sha-?\d+) ?[:=]/i.test(text) ||
        (!recognise(text) && !recognise(closeUpMarks(text).split(/[\s,;|]/)[0] ?? "")),
    );
    const embedding = others.filter(
      (text) =>
        /\s/.test(text) &&
        !/^[\w.]*\d\.\d|^\w{28}/.test(text) &&
        mentionsIn(text).some(({ found, isAmbiguous }) => found && !isAmbiguous),
    );
    const leading = lines.length - others.length;
    const hasSentences = others.filter((text) => /(\p{L}+ ){4}/u.test(text.slice(0, 200))).length > 1;
    if (isDefanged(head) && (embedding.length > 0 || hasSentences)) return true;
    return embedding.length > leading / 10 && (embedding.length > 1 || leading < 2);
  },
  read(file, found) {
    found.labels = markingAbove(file.headLines);
    return readProse(file.lines, found);
  },
};
