// The lines of a list that are in no rule syntax: values, remarks after them, and headings between them.
import { type Line, oneLine } from "../../io/text.ts";
import { File, type IndicatorType, Url } from "../../values/indicators/indicator-types.ts";
import { hasShape, isDefanged, type Recognised, recognise } from "../../values/indicators/recognise.ts";
import { citesWriteUp, Outline } from "../prose/headings.ts";
import { openingOf } from "../reading/about-file.ts";
import { isComment, withoutComment } from "../reading/comments.ts";
import { withContext } from "../reading/context.ts";
import { describesOtherDigest, namesOtherDigests, OTHER_DIGEST } from "../reading/digests.ts";
import type { Details, Findings } from "../reading/findings.ts";
import { markingIn, strictest } from "../reading/marking.ts";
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

export class ValueLineReader {
  readonly #outline = new Outline();
  /** The type that the heading above names. */
  #type?: IndicatorType;
  /** How many lines of values the heading has so far. Nothing, where there is no heading. */
  #linesBelowHeading?: number;
  /** The comment above the current run of lines. */
  #comment = "";
  /** The comment is the heading of a list of exceptions. */
  #isAllowing = false;
  #hasStarted = false;
  #followsGap = false;
  #followsCitation = false;
  readonly #listsOtherDigests: boolean;
  readonly #writeUpLine?: number;

  constructor(
    private readonly found: Findings,
    headLines: Line[],
    private readonly add: (line: number, values: Recognised[], details?: Details) => void,
  ) {
    const title = openingOf(headLines).slice(0, 5);
    this.#listsOtherDigests = title.some(({ text }) => isComment(text) && namesOtherDigests(text));
    this.#writeUpLine = lineOfWriteUp(headLines);
  }

  /** Takes a bare name or address at once, where nothing above it changes its meaning. Most lines are such. */
  readBare(line: number, text: string): boolean {
    const isUnderHeading = this.#linesBelowHeading !== undefined || this.#isAllowing || this.#followsCitation;
    const value = isUnderHeading || this.found.options.type ? undefined : recognise(text);
    if (!value) return false;
    this.#hasStarted = true;
    this.#followsGap = false;
    this.add(line, [value]);
    return true;
  }

  /** An empty line or a comment. */
  readGap(text: string): void {
    const comment = withoutMarks(text.slice(0, 300));
    if (/\p{L}/u.test(comment)) {
      const isLink = /^((references?|sources?|see)\W+)?https?:/i.test(comment);
      if (!isLink) this.#comment = comment;
      this.#isAllowing =
        this.#hasStarted && /^((white|allow).?list(ed)?|exceptions|false.positives)\W*$/i.test(comment);
    }
    this.#followsGap = true;
    if (!this.#linesBelowHeading) return;
    this.#outline.close();
    this.#type = this.#linesBelowHeading = undefined;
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
      line === this.#writeUpLine || (this.#followsCitation && /^<?https?:/.test(text) && !isDefanged(text));
    const followsGap = this.#followsGap;
    this.#followsGap = false;
    this.#followsCitation = shaped.values.length === 0 && citesWriteUp(text) && !text.includes("://");
    if (shaped.values.length === 0 && this.#readHeading(text, followsGap)) return;
    this.#hasStarted = true;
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
    const heading = title ?? (hasFile ? this.#comment : "");
    const isOtherDigest =
      hasFile &&
      !found.options.type &&
      (this.#listsOtherDigests ||
        holds === "digests" ||
        describesOtherDigest(remark) ||
        (!title && this.#commentNamesDigests()));
    const values = isOtherDigest ? all.filter(({ type }) => type !== File) : all;
    for (const { value } of isOtherDigest ? all.filter(({ type }) => type === File) : [])
      found.note(OTHER_DIGEST, value.summary);
    if (!remark && !heading && holds !== "harmless") return this.add(line, values);

    const isDescription = /\p{L}/u.test(remark);
    const description = oneLine(isDescription ? remark : heading, 1000);
    const details: Details = description ? { description } : {};
    const marking = markingIn(`${heading} ${remark}`, found);
    if (marking) details.labels = strictest(marking, found.labels);
    if (values[0] && (holds === "harmless" || callsHarmless(remark))) {
      details.verdict = "context";
      found.note(CALLED_HARMLESS, values[0].value.summary);
    }
    const other = isDescription ? heading && `Heading: ${heading}` : remark;
    this.add(line, values, other ? withContext(details, other) : details);
  }

  #judgedComment = { text: "", namesDigests: false };

  #commentNamesDigests(): boolean {
    const text = this.#comment;
    if (this.#judgedComment.text !== text) this.#judgedComment = { text, namesDigests: describesOtherDigest(text) };
    return this.#judgedComment.namesDigests;
  }

  #readHeading(text: string, followsGap: boolean): boolean {
    const role = roleOf(text);
    const isTitle = this.#hasStarted ? followsGap && /^\p{Lu}/u.test(text) : !this.#type && /\s|^\p{Lu}/u.test(text);
    const isNamed = role?.holds === "values" || /^(file ?(name|path)s?|references?)$/i.test(text);
    const isMarked = /:$|^\[.*\]$|^[=*-]{2}/.test(text) || (!this.#type && describesOtherDigest(text));
    if (!isWords(text) || !(isNamed || isTitle || isMarked)) return false;
    this.#outline.open(text);
    this.#type = role?.holds === "values" && this.#outline.section.holds !== "digests" ? role.type : undefined;
    this.#linesBelowHeading = 0;
    this.#comment = "";
    this.#isAllowing = false;
    if (!isNamed) this.found.note("Skipped titles and headings.", text);
    return true;
  }
}
