// Reads the passages of a report in order, keeping track of its headings and tables.
import { oneLine } from "../../io/text.ts";
import { Asn, File, Host, type IndicatorType, Mutex, Url, UserAgent } from "../../values/indicators/indicator-types.ts";
import {
  hasShape,
  isDefanged,
  type Recognised,
  recognise,
  whyUnrecognised,
} from "../../values/indicators/recognise.ts";
import { withContext } from "../reading/context.ts";
import { isBlank } from "../reading/details.ts";
import { OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { labelsIn, strictestOf } from "../reading/marking.ts";
import { claimOf, OTHER } from "../reading/type-names.ts";
import { closeUpMarks, mergeHashes, rangeIn, valuesIn } from "../reading/values.ts";
import { CALLED_HARMLESS } from "../reading/verdict-words.ts";
import { roleOf } from "../table/column-names.ts";
import { findLayout, type Layout, MAX_COLUMNS } from "../table/layout.ts";
import { readDetails } from "../table/row-details.ts";
import { rowDescribesOtherDigest } from "../table/rows.ts";
import { type Defanging, judge, standsAlone } from "./accusation.ts";
import { citesWriteUp, Outline } from "./headings.ts";
import { LabelledBlocks, PROPERTY } from "./labelled-blocks.ts";
import { cellsOf, isBoldLine, isSentence, isTableRule, linksIn, withoutMarkup } from "./markdown.ts";
import { type Mention, mentionsIn } from "./prose-words.ts";
import { lineAt, type Passage, sentenceAround, sentenceText } from "./sentences.ts";

const ALGORITHM = /\b(md5|sha-?(1|256))\b/i;

/** A value that the text does not merely refer to. */
interface Taken {
  value: Recognised;
  at: number;
  /** Left out if the value has its line or cell to itself. */
  sentence?: string;
  isHarmless?: boolean;
}

function isHeading(text: string, followsGap: boolean): boolean {
  if (/^\s*[#=]/.test(text) || text.trimEnd().endsWith(":") || isBoldLine(text)) return true;
  const words = text.length > 80 ? [] : (text.match(/[\p{L}\d_]+/gu) ?? []);
  return (
    words.length > 0 && (words.length <= 3 || (followsGap && words.length <= 8 && !/[.,;!?]\s*$|^\s*[-•]/.test(text)))
  );
}

/** In a sentence, two hashes may well be of two files. With hardly a word between them, they are of one. */
function isOneRecord(text: string): boolean {
  const words = text.replace(/\b([\da-f]{32,64}|md5|sha-?\d*|hash)\b/gi, " ").match(/(?<!\S)\p{L}+(?!\S)/gu) ?? [];
  return words.length < 2 || /[|\t]/.test(text);
}

export class ProseReader {
  readonly #outline = new Outline();
  #mutexCount = 0;
  #followsGap = true;
  /** Whether the paragraph so far points to a write-up. */
  #isCiting = false;
  #links = new Set<string>();
  #table?: { names: string[]; layout: Layout; nextCell: number };
  /** The row just read. It is a header if a rule follows it. */
  #possibleHeader?: string[];
  readonly #blocks: LabelledBlocks;
  /** What the line before gave. */
  #previous: Taken[] = [];

  /** With `trustsHeadings`, a plain name is taken if it has a line to itself under a heading such as "Domains". */
  constructor(
    private readonly found: Findings,
    private readonly defanging: Defanging,
    private readonly trustsHeadings: boolean,
  ) {
    this.#blocks = new LabelledBlocks(found);
  }

  read(passage: Passage): void {
    const text = closeUpMarks(withoutMarkup(passage.text));
    const [line, followsGap, header] = [lineAt(passage, 0), this.#followsGap, this.#possibleHeader];
    this.#followsGap = !/[\p{L}\d]/u.test(text);
    this.#possibleHeader = undefined;
    this.#links = linksIn(passage.text);
    if (isTableRule(text)) {
      // Such a rule opens or closes an AsciiDoc table. Markdown's stands below the header.
      if (text.startsWith("|==")) this.#table = undefined;
      else if (header?.some(roleOf)) this.#startTable(header);
      return;
    }
    const cells = text.includes("|")
      ? cellsOf(text)
      : /\S\t/.test(text)
        ? text.split("\t").map((cell) => cell.trim())
        : undefined;
    if (cells && this.#readTableRow(line, cells)) return;
    if (text.trim()) this.#table = undefined;
    if (this.#outline.section.holds === "mutexes" && this.#readMutex(line, text.trim())) return;
    if (!this.#readLoneValue(line, text)) this.#readText(passage, text, followsGap);
  }

  flush(): void {
    this.#blocks.endBlock();
  }

  #readText(passage: Passage, text: string, followsGap: boolean) {
    const mentions = mentionsIn(text);
    const followsCitation = this.#isCiting && /^\s*[\w"<]/.test(text);
    const taken = this.#judge(passage, mentions, text, { followsCitation });
    this.#isCiting = citesWriteUp(text) || followsCitation;
    const followsValue = this.#previous.length > 0;
    this.#previous = taken;
    const [first] = taken;
    const property = text.length < 500 && !/^\s*#/.test(text) ? PROPERTY.exec(text) : null;
    if (property && this.#readProperty(lineAt(passage, 0), property, taken.length > 0)) return;
    if (first?.value.type === File && taken.length === 1 && ALGORITHM.test(text)) {
      // "SHA-256: …" says no more than the hash itself does.
      const saysMore = /\p{L}{2}/u.test(
        first.sentence?.replace(/\b([\da-f]{32,64}|md5|sha-?\d*|hash|file)\b/gi, "") ?? "",
      );
      this.#blocks.addHash(
        lineAt(passage, first.at),
        first.value,
        this.#detailsOf(saysMore ? first : { ...first, sentence: undefined }),
      );
      return;
    }
    if (first && taken.length === 1 && !first.sentence) {
      this.#blocks.addValue(lineAt(passage, first.at), first.value, this.#detailsOf(first));
      return;
    }
    this.#blocks.endBlock();
    if (mentions.every(({ isAmbiguous }) => isAmbiguous) && isHeading(text, followsGap)) {
      const isDoubtful =
        (/[/\\]/.test(text) || (followsValue && /^\s*[a-z\d]|\w\.\w/.test(text))) && !/^\s*#|:\s*$/.test(text);
      this.#outline.open(text, isDoubtful);
      this.#mutexCount = 0;
    }
    const files = taken.length > 1 && isOneRecord(text) ? taken.filter(({ value }) => value.type === File) : [];
    const joined =
      files.length > 1 && files.length <= 3 && mergeHashes(files.map(({ value }) => value)).length === 1 ? files : [];
    for (const each of taken) {
      if (joined.indexOf(each) > 0) continue;
      const values = each === joined[0] ? joined.map(({ value }) => value) : [each.value];
      this.found.add(lineAt(passage, each.at), values, this.#detailsOf(each));
    }
  }

  /** A range or an AS number counts only where it has a line to itself. Returns whether it took the line. */
  #readLoneValue(line: number, text: string): boolean {
    const bare = text.length < 100 ? text.trim().replace(/^[-*•] +/, "") : "";
    const isBadAddress = /^(\d{1,3}\.){3}\d{1,3}(\/\d+)?$/.test(bare) && !recognise(bare);
    if (isBadAddress) this.found.reject(line, bare, whyUnrecognised(bare));
    const values = /^ASN?\d+$/.test(bare) ? [recognise(bare, Asn) ?? []].flat() : (rangeIn(bare) ?? []);
    const [value] = values;
    if (!value) return isBadAddress;
    this.flush();
    this.found.add(
      line,
      values,
      this.#detailsOf({ value, at: 0, isHarmless: this.#outline.section.holds === "harmless" }),
    );
    return true;
  }

  /** The sentence describes the value. Where there is none, the heading above does. */
  #detailsOf({ value, sentence, isHarmless }: Taken, known: Details = {}): Details {
    const { title } = this.#outline.section;
    const description = known.description ?? sentence ?? (title && oneLine(title, 300));
    const details: Details = description ? { ...known, description } : { ...known };
    const marking = labelsIn(`${title ?? ""} ${sentence ?? ""}`, this.found);
    if (marking) details.labels = strictestOf(marking, known.labels, this.found.labels);
    if (isHarmless) {
      details.verdict = "context";
      this.found.note(CALLED_HARMLESS, value.value.summary);
    }
    return title && (known.description ?? sentence) ? withContext(details, `Heading: ${title}`) : details;
  }

  /** A mutex has no shape, so only the first block of lines below the heading counts. Returns whether it took the line. */
  #readMutex(line: number, text: string): boolean {
    const isGap = !/[\p{L}\d]/u.test(text);
    if (isGap && this.#mutexCount === 0) return true;
    const name = text.replace(/^[-*•] +/, "").replace(/^`(.*)`$/, "$1");
    const isName =
      /^(Global|Local)\\|^[^\s#=|]\S*(?<!:)$/.test(name) && !mentionsIn(name).some(({ word }) => isDefanged(word));
    if (isGap || !isName) {
      this.#outline.forgetKind();
      return false;
    }
    this.#mutexCount++;
    this.#addDeclared(line, name, Mutex);
    return true;
  }

  /** Returns whether it took the line. */
  #readProperty(line: number, [, label = "", text = ""]: string[], holdsValue: boolean): boolean {
    const type = /^(mutex|mutant)( name)?$/i.test(label) ? Mutex : /^user.?agent$/i.test(label) ? UserAgent : undefined;
    if (type && !isBlank(text) && (type === UserAgent || !isSentence(text))) {
      this.#addDeclared(line, text.trim().replace(/^([`"])(.*)\1$/, "$2"), type);
      return true;
    }
    if (holdsValue) return false;
    // A line such as "Campaign: Lantern", with a gap on each side, still heads what follows.
    if (/^(campaign|malware|family|actor|title)$/i.test(label)) this.#outline.open(`${label}: ${text}`);
    else this.#blocks.addProperty(label, text);
    return true;
  }

  #addDeclared(line: number, text: string, type: IndicatorType) {
    for (const value of this.found.read(line, text, type))
      this.found.add(line, [value], this.#detailsOf({ value, at: 0 }));
  }

  #startTable(names: string[]) {
    this.#table = { names, layout: findLayout(names, [], this.found.options), nextCell: 0 };
    this.#isCiting = false;
    const namesValues = this.#table.layout.values.length > 0;
    if (namesValues && this.#outline.section.holds === "references") this.#outline.forgetKind();
  }

  /** Returns whether the line was part of a table. */
  #readTableRow(line: number, written: string[]): boolean {
    // AsciiDoc may give each cell of a row its own line.
    const open = written.length === 1 ? this.#table : undefined;
    const cells = open
      ? [...Array<string>(open.nextCell++ % Math.min(open.names.length, MAX_COLUMNS)).fill(""), ...written]
      : written;
    const mentions = cells.map(mentionsIn);
    if (!open && mentions.every(({ length }) => length === 0)) {
      const isTypedRow = this.#table?.layout.values.some(({ typeIndex }) => typeIndex !== undefined);
      const hasRole = (holds: string) => cells.some((cell) => roleOf(cell)?.holds === holds);
      if (hasRole("values") && (!isTypedRow || hasRole("types"))) {
        this.#startTable(cells);
        return true;
      }
      this.#possibleHeader = cells;
    }
    // The header of a table whose names say nothing is not a heading.
    if (!this.#table) return this.#possibleHeader !== undefined && cells.filter(Boolean).length > 1;
    this.flush();
    if (!open) this.#table.nextCell = 0;
    const { names, layout } = this.#table;
    const taken = cells.flatMap((_, index) =>
      this.#readCell(line, cells, index, mentions[index] ?? [], names[index] ?? "", layout),
    );
    const [first] = taken;
    if (!first) return true;
    // A cell that is just the value is not context as well.
    const hasRemark = (index: number) =>
      taken.some(({ at }) => at === index) && valuesIn(cells[index] ?? "").remark !== undefined;
    const own = new Set(taken.filter(({ sentence }) => !sentence).map(({ at }) => at));
    const others = cells.map((cell, index) =>
      own.has(index) && !layout.details.some((detail) => detail.index === index) ? "" : cell,
    );
    const remarks = layout.values.flatMap(({ index }) =>
      own.has(index) || !hasRemark(index) ? [] : (cells[index] ?? ""),
    );
    const details = readDetails(this.found, layout, others, undefined, remarks);
    for (const isHarmless of [false, true]) {
      const values = taken.filter((each) => !!each.isHarmless === isHarmless).map(({ value }) => value);
      if (values[0]) this.found.add(line, values, this.#detailsOf({ value: values[0], at: 0, isHarmless }, details));
    }
    return true;
  }

  /** In what it returns, `at` is the index of the cell. */
  #readCell(line: number, cells: string[], index: number, mentions: Mention[], name: string, layout: Layout): Taken[] {
    const cell = cells[index] ?? "";
    const column = layout.values.find((known) => known.index === index);
    const typeName = column?.typeIndex === undefined ? "" : (cells[column.typeIndex] ?? "");
    const claim = column?.type ?? claimOf(typeName);
    if (claim && claim !== OTHER && (!hasShape(claim) || claim === Asn)) {
      return isBlank(cell) ? [] : this.found.read(line, cell, claim).map((value) => ({ value, at: index }));
    }
    const describes = claim === OTHER || (!column && roleOf(name) !== undefined);
    const candidates = mentions.flatMap((mention): Mention | [] => {
      if (describes && !isDefanged(mention.word)) {
        if (claim === OTHER) this.found.skipType(typeName, mention.word);
        else if (mention.found) this.found.note("Skipped values in columns that only describe the indicators.", name);
        return [];
      }
      if (mention.found?.type === File && !column?.namesFiles && rowDescribesOtherDigest(layout, cells))
        return { ...mention, isOtherDigest: true };
      return claim ? { ...mention, isAmbiguous: false } : mention;
    });
    const passage = { text: cell, starts: [{ at: 0, number: line }] };
    return this.#judge(passage, candidates, cell, { isValueColumn: column !== undefined && !describes }).map(
      (each) => ({ ...each, at: index }),
    );
  }

  #judge(
    passage: Passage,
    mentions: Mention[],
    text: string,
    { followsCitation = false, isValueColumn = false },
  ): Taken[] {
    const { found, defanging } = this;
    const { section } = this.#outline;
    return mentions.flatMap(({ word, at, found: value, isAmbiguous, isOtherDigest }): Taken | [] => {
      const around = sentenceAround(text, at, at + word.length);
      const isAlone = standsAlone(around);
      const isUnderHeading = this.trustsHeadings && section.holds === "indicators" && value?.type !== Url;
      // In a run of hosts, `name.pl` and `name.app` are hosts too.
      const continuesHosts = this.#previous[0]?.value.type === Host && !this.#previous[0].sentence;
      const isHostByPlace =
        isAlone && (isUnderHeading || continuesHosts) && !/\.(py|zip|md|sh|java|cab|mov)$/.test(word);
      const isListed = isAlone && (isValueColumn || isUnderHeading);
      if (isOtherDigest) found.note(OTHER_DIGEST, word);
      else if (isAmbiguous && !isHostByPlace)
        found.note("Skipped names that may be a file's or a host's. To import one as a host, defang it.", word);
      else if (!value) found.reject(lineAt(passage, at), word, whyUnrecognised(word));
      else {
        const linksToItself =
          value.type === Host &&
          /^\]? \(https?:\/\/(?:www\.)?([^/)]+)/.exec(around.after)?.[1] === word.replace(/^www\./, "");
        const isLink = linksToItself || this.#links.has(word);
        const judgement = judge(word, value, { ...around, section, defanging, isLink, followsCitation, isListed });
        if (typeof judgement === "string") {
          return {
            value,
            at,
            sentence: isAlone ? undefined : sentenceText(around, word),
            isHarmless: judgement === "harmless",
          };
        }
        found.note(judgement.skipped, word);
      }
      return [];
    });
  }
}
