// The lines of a list that are in no rule syntax: values, remarks after them, and headings between them.
import { type Line, oneLine } from "../../io/text.ts";
import { File, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { hasShape, isDefanged, type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { citesWriteUp, isAnalysisLink, kindOf, namesOnlyTypes, Outline } from "../prose/headings.ts";
import { openingOf } from "../reading/about-file.ts";
import { isComment, withoutComment } from "../reading/comments.ts";
import { withContext } from "../reading/context.ts";
import { describesOtherDigest, isNamedForOtherDigests, namesOtherDigests, OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { labelsIn, strictestOf } from "../reading/marking.ts";
import { valuesIn } from "../reading/values.ts";
import { CALLED_HARMLESS, callsHarmless } from "../reading/verdict-words.ts";
import { roleOf } from "../table/column-names.ts";

/** Words with nothing in them that could be meant as a value. */
export const isWords = (text: string) => !/\d\.\d|\w[.@\\/]\w|\w{28}/.test(text) && !isDefanged(text);

const withoutMarks = (comment: string) => comment.replace(/^[\s#;!/*=-]+/, "");

/** The line of a lone link above hashes or defanged values, which is where vendors put that of their write-up. */
function lineOfWriteUp(headLines: Line[]): number | undefined {
  const lines = headLines.slice(0, 200).map(({ number, text }) => ({ number, text: withoutComment(text) }));
  const [first, ...others] = lines.filter(({ text }) => !isWords(text));
  if (!first || !/^https:\/\/[^\s[]+\/([\w-]*|[\w-]+\.(html?|pdf))$/.test(first.text) || others.length < 3)
    return undefined;
  const isAccused = ({ text }: Line) => isDefanged(text) || /^[\da-f]{32}/i.test(text);
  return others.slice(0, 3).every(isAccused) && !others.some(({ text }) => /^https?:[^[]*$/.test(text))
    ? first.number
    : undefined;
}

/** Such as "# Title: Shopping allowlist". */
const isTitleOfAllowList = (text: string, index: number) =>
  (index === 0 || /title:/i.test(text)) &&
  /\b(allow|white) ?list\)?\s*$/i.test(text) &&
  !/\b(with(out)?|no|after|minus)\b|block|black/i.test(text);

const FILE_NAME = /^[\w .()-]{1,80}\.[a-z\d]{2,5}$/i;

export class ValueLineReader {
  readonly #outline = new Outline();
  /** The type that the heading above names. */
  #type?: IndicatorType;
  /** How many lines of values the heading has so far. It is unset where there is no heading. */
  #linesBelowHeading?: number;
  /** The comment above the current run of lines. */
  #comment = { text: "", namesOtherDigests: false };
  /** The comment is the heading of a list of exceptions. */
  #isAllowing = false;
  #hasStarted = false;
  #followsGap = false;
  #followsHash = false;
  #followsCitation = false;
  readonly #listsOtherDigests: boolean;
  readonly #isAllowList: boolean;
  readonly #writeUpLine?: number;

  constructor(
    private readonly found: Findings,
    headLines: Line[],
    private readonly add: (line: number, values: Recognised[], details?: Details) => void,
  ) {
    const title = openingOf(headLines).slice(0, 5);
    this.#listsOtherDigests =
      isNamedForOtherDigests(found.options) || title.some(({ text }) => isComment(text) && namesOtherDigests(text));
    this.#isAllowList = title.some(({ text }, index) => text.length < 200 && isTitleOfAllowList(text, index));
    this.#writeUpLine = lineOfWriteUp(headLines);
  }

  /** Takes a bare value at once, where nothing above it changes its meaning. Returns whether it did. */
  readBare(line: number, text: string): boolean {
    const isUnderHeading = this.#linesBelowHeading !== undefined || this.#isAllowing || this.#followsCitation;
    const value = isUnderHeading || this.#isAllowList || this.found.options.type ? undefined : recognise(text);
    if (!value || (value.type === Url && (line === this.#writeUpLine || isAnalysisLink(text)))) return false;
    this.#hasStarted = true;
    this.#followsGap = false;
    this.#followsHash = value.type === File;
    if (this.#followsHash) this.#addWithContext(line, [value], "");
    else this.add(line, [value]);
    return true;
  }

  /** An empty line or a comment. */
  readGap(text: string): void {
    const comment = withoutMarks(text.slice(0, 300));
    this.#followsGap = true;
    if (this.#linesBelowHeading) {
      this.#outline.close();
      this.#type = this.#linesBelowHeading = undefined;
    }
    if (!/\p{L}/u.test(comment) || /^((references?|sources?|see)\W+)?https?:/i.test(comment)) return;
    this.#comment = { text: namesOnlyTypes(comment) ? "" : comment, namesOtherDigests: describesOtherDigest(comment) };
    this.#isAllowing = this.#hasStarted && /^((white|allow).?list(ed)?|exceptions|false.positives)\W*$/i.test(comment);
    // Most comments are not headings, but these few words can be nothing else.
    const kind = this.#hasStarted && comment.length < 30 ? kindOf(comment.replace(/\W+$/, "")) : undefined;
    if (kind === "names" || kind === "mutexes") this.#openHeading(comment);
  }

  read(line: number, written: string): void {
    const text = written.startsWith("Mozilla/") ? written : withoutComment(written);
    if (!/[\p{L}\d]/u.test(text)) {
      this.readGap("");
      return;
    }
    const { found } = this;
    const expected = found.options.type ?? this.#type;
    const shaped = valuesIn(text, expected && hasShape(expected) ? expected : undefined);
    const isCited =
      line === this.#writeUpLine ||
      isAnalysisLink(text) ||
      (this.#followsCitation && /^<?https?:/.test(text) && !isDefanged(text));
    const followsGap = this.#followsGap;
    this.#followsGap = false;
    this.#followsCitation = shaped.values.length === 0 && citesWriteUp(text) && !text.includes("://");
    const mayBeHeading = shaped.values.length === 0 || (text.startsWith("==") && !isDefanged(text));
    if (mayBeHeading && this.#readHeading(text, followsGap)) return;
    this.#hasStarted = true;
    this.#followsHash = shaped.values[0]?.type === File;
    if (this.#linesBelowHeading !== undefined) this.#linesBelowHeading++;

    const { holds } = this.#outline.section;
    const isAside = holds === "references" || holds === "names" || holds === "harmless";
    const isReference = holds === "references" && shaped.values[0]?.type === Url;
    if (this.#isAllowing || isReference || (isAside && !isDefanged(text) && !/^\w+$/.test(text))) {
      found.note("Skipped lines under a heading such as References, File names or Allow list.", text);
    } else if (isCited) {
      found.note("Skipped links and values that the text gives as references.", text);
    } else {
      const values = shaped.unread.length === 0 ? shaped.values : found.read(line, text, expected);
      const remark = [shaped.remark, withoutMarks(written.slice(text.length))].filter(Boolean).join(" ");
      this.#addWithContext(line, values, remark);
    }
  }

  #addWithContext(line: number, all: Recognised[], remark: string) {
    const { found } = this;
    const { title, holds } = this.#outline.section;
    const hasFile = all.some(({ type }) => type === File);
    // Above names and addresses, a comment is most often about the list. Above hashes, it says what they are.
    const heading = title ?? (hasFile ? this.#comment.text : "");
    const isOtherDigest =
      hasFile &&
      !found.options.type &&
      (this.#listsOtherDigests ||
        holds === "digests" ||
        (remark !== "" && describesOtherDigest(remark)) ||
        (!title && this.#comment.namesOtherDigests));
    const values = isOtherDigest ? all.filter(({ type }) => type !== File) : all;
    for (const { value } of isOtherDigest ? all.filter(({ type }) => type === File) : [])
      found.note(OTHER_DIGEST, value.summary);
    const isHarmless = this.#isAllowList || holds === "harmless" || callsHarmless(remark);
    if (!remark && !heading && !isHarmless) return this.add(line, values);

    const isDescription = /\p{L}/u.test(remark);
    const description = oneLine(isDescription ? remark : heading, 1000);
    const details: Details = description ? { description } : {};
    const marking = labelsIn(`${heading} ${remark}`, found);
    if (marking) details.labels = strictestOf(marking, found.labels);
    if (values[0] && isHarmless) {
      details.verdict = "context";
      found.note(CALLED_HARMLESS, values[0].value.summary);
    }
    const other = isDescription ? heading && `Heading: ${heading}` : remark;
    this.add(line, values, other ? withContext(details, other) : details);
  }

  /** Returns whether the line is a heading, or a label between hashes. */
  #readHeading(text: string, followsGap: boolean): boolean {
    const isNamed = roleOf(text)?.holds === "values" || /^(file ?(name|path)s?|references?)$/i.test(text);
    const isTitle = this.#hasStarted ? followsGap && /^\p{Lu}/u.test(text) : !this.#type && /\s|^\p{Lu}/u.test(text);
    const isMarked = /^\[.*\]$|^[*-]{2}|^\d{2,4}-\d\d-\d\d$/.test(text) || (!this.#type && describesOtherDigest(text));
    const isHeading = /^==|\p{L}\)?:$/u.test(text) || (isWords(text) && (isNamed || isTitle || isMarked));
    const isLabel = this.#followsHash && (FILE_NAME.test(text) || (isWords(text) && /^\p{L}+ \p{L}/u.test(text)));
    if (!isHeading && !isLabel) return false;
    // A label is about the hash below it only if the list started with one. Otherwise it may be about the one above.
    if (isHeading || this.#linesBelowHeading !== undefined) this.#openHeading(text);
    if (!isNamed) this.found.note("Skipped titles and headings.", text);
    this.#followsHash = false;
    return true;
  }

  #openHeading(text: string) {
    const role = roleOf(text);
    this.#outline.open(text);
    this.#type = role?.holds === "values" && this.#outline.section.holds !== "digests" ? role.type : undefined;
    this.#linesBelowHeading = 0;
    this.#comment = { text: "", namesOtherDigests: false };
    this.#isAllowing = false;
  }
}
