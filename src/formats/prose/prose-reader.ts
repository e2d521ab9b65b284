import { Asn, File, type IndicatorType, Mutex, UserAgent } from "../../values/indicators/indicator-types.ts";
import { isDefanged, recognise, whyUnrecognised } from "../../values/indicators/recognise.ts";
import { isBlank } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { closeUpMarks, mergeHashes, rangeIn } from "../reading/values.ts";
import { citesWriteUp } from "./headings.ts";
import { LabelledBlocks, PROPERTY } from "./labelled-blocks.ts";
import { isBoldLine, isSentence, linksIn, withoutMarkup } from "./markdown.ts";
import type { MentionJudge } from "./mention-judge.ts";
import { ProseTables } from "./prose-tables.ts";
import { mentionsIn } from "./prose-words.ts";
import { lineAt, type Passage } from "./sentences.ts";

const ALGORITHM = /\b(md5|sha-?(1|256))\b/i;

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
  #mutexCount = 0;
  #followsGap = true;
  /** Whether the paragraph so far points to a write-up. */
  #isCiting = false;
  readonly #blocks: LabelledBlocks;
  readonly #tables: ProseTables;

  constructor(
    private readonly found: Findings,
    private readonly judge: MentionJudge,
  ) {
    this.#blocks = new LabelledBlocks(found);
    this.#tables = new ProseTables(found, judge, () => this.flush());
  }

  read(passage: Passage): void {
    const text = closeUpMarks(withoutMarkup(passage.text));
    const [line, followsGap] = [lineAt(passage, 0), this.#followsGap];
    this.#followsGap = !/[\p{L}\d]/u.test(text);
    this.judge.links = linksIn(passage.text);
    if (this.#tables.read(line, text)) {
      this.#isCiting = false;
      return;
    }
    if (this.judge.outline.section.holds === "mutexes" && this.#readMutex(line, text.trim())) return;
    if (!this.#readLoneValue(line, text)) this.#readText(passage, text, followsGap);
  }

  flush(): void {
    this.#blocks.endBlock();
  }

  #readText(passage: Passage, text: string, followsGap: boolean) {
    const mentions = mentionsIn(text);
    const followsCitation = this.#isCiting && /^\s*[\w"<]/.test(text);
    const taken = this.judge.take(passage, mentions, text, { followsCitation });
    this.#isCiting = citesWriteUp(text) || followsCitation;
    const followsValue = this.judge.previous.length > 0;
    this.judge.previous = taken;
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
        this.judge.detailsOf(saysMore ? first : { ...first, sentence: undefined }),
      );
      return;
    }
    if (first && taken.length === 1 && !first.sentence) {
      this.#blocks.addValue(lineAt(passage, first.at), first.value, this.judge.detailsOf(first));
      return;
    }
    this.#blocks.endBlock();
    if (mentions.every(({ isAmbiguous }) => isAmbiguous) && isHeading(text, followsGap)) {
      const isDoubtful =
        (/[/\\]/.test(text) || (followsValue && /^\s*[a-z\d]|\w\.\w/.test(text))) && !/^\s*#|:\s*$/.test(text);
      this.judge.outline.open(text, isDoubtful);
      this.#mutexCount = 0;
    }
    const files = taken.length > 1 && isOneRecord(text) ? taken.filter(({ value }) => value.type === File) : [];
    const joined =
      files.length > 1 && files.length <= 3 && mergeHashes(files.map(({ value }) => value)).length === 1 ? files : [];
    for (const each of taken) {
      if (joined.indexOf(each) > 0) continue;
      const values = each === joined[0] ? joined.map(({ value }) => value) : [each.value];
      this.found.add(lineAt(passage, each.at), values, this.judge.detailsOf(each));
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
      this.judge.detailsOf({ value, at: 0, isHarmless: this.judge.outline.section.holds === "harmless" }),
    );
    return true;
  }

  /** A mutex has no shape, so only the first block of lines below the heading counts. Returns whether it took the line. */
  #readMutex(line: number, text: string): boolean {
    const isGap = !/[\p{L}\d]/u.test(text);
    if (isGap && this.#mutexCount === 0) return true;
    const name = text.replace(/^[-*•] +/, "").replace(/^`(.*)`$/, "$1");
    const isName =
      /^(Global|Local)\\|^[^\s#=|]\S*(?<!:)$/.test(name) && !mentionsIn(name).some(({ word }) => isDefanged(word));
    if (isGap || !isName) {
      this.judge.outline.forgetKind();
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
    // A line such as "Campaign: Lantern" heads what follows.
    if (/^(campaign|malware|family|actor|title)$/i.test(label)) this.judge.outline.open(`${label}: ${text}`);
    else this.#blocks.addProperty(label, text);
    return true;
  }

  #addDeclared(line: number, text: string, type: IndicatorType) {
    for (const value of this.found.read(line, text, type))
      this.found.add(line, [value], this.judge.detailsOf({ value, at: 0 }));
  }
}
