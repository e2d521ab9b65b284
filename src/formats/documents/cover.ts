// What a document says of itself: its title, its date and its marking.
import { oneLine } from "../../io/text.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { DAY, type Millis } from "../../values/time.ts";
import { mentionsIn } from "../prose/prose-words.ts";
import { readDate } from "../reading/dates.ts";
import type { Findings } from "../reading/findings.ts";
import type { ReadOptions } from "../reading/format.ts";
import { labelsIn, strictestOf } from "../reading/marking.ts";
import type { Cover } from "../reading/report.ts";
import { type Document, textOf } from "./document.ts";

/** A title, a date and a marking are looked for among this many blocks at the start. */
const OPENING_BLOCKS = 20;

const MARKING = /\bTLP\s*[:_ -]\s*(CLEAR|WHITE|GREEN|AMBER(?:\s*[+-]?\s*STRICT)?|RED)\b/gi;
const STATES_MARKING = /\bth(is|e) (\w+ )?(document|report|advisory|message|e?mail|information) is\b/i;

const holdsValue = (text: string) => mentionsIn(text.slice(0, 2000)).some(({ found }) => found);

/** The strictest marking in the margins, in the opening, or on a line that only states one. */
function markingOf({ blocks, margins, title = "" }: Document, found: Findings): LabelDraft | undefined {
  const statements = blocks.flatMap((block, index) => {
    const text = textOf(block);
    if (!/tlp/i.test(text) || (block.kind === "row" && holdsValue(text))) return [];
    const standsAlone = text.replace(MARKING, "").trim().length < 30 && !holdsValue(text);
    return index < OPENING_BLOCKS || standsAlone || STATES_MARKING.test(text) ? text : [];
  });
  return strictestOf(...[title, ...margins, ...statements].map((text) => labelsIn(text, found)))?.[0];
}

const DATE =
  /\b(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d\d?(st|nd|rd|th)? [a-z]{3,9},? \d{4}|[a-z]{3,9}\.? \d\d?(st|nd|rd|th)?,? \d{4})\b/i;
const DATE_LABEL = /\b(date|published|posted|released?|issued|updated|revised)\b[^.]{0,20}$/i;

/** A date that stands by itself in the opening, or after a word such as "Published". One in a sentence is of an event. */
function statedDate({ blocks }: Document, { dateOrder }: ReadOptions): Millis | undefined {
  for (const text of blocks.slice(0, OPENING_BLOCKS).map(textOf)) {
    const match = text.length <= 100 ? DATE.exec(text) : null;
    if (!match || holdsValue(text)) continue;
    const rest = text.replace(match[0], "").replace(MARKING, "");
    const date = readDate(match[0], dateOrder);
    const isOfDocument = DATE_LABEL.test(text.slice(0, match.index)) || !/\b[a-z]+ [a-z]+\b/.test(rest);
    if (isOfDocument && typeof date === "number") return date;
  }
  return undefined;
}

/** Programs fill in a title such as "Microsoft Word - draft3.docx" by themselves. */
const isPlaceholder = (title: string) =>
  /^(untitled|document ?\d*$|about:blank|microsoft \w+ - )|\.\w{3,4}$/i.test(title);

function titleOf({ title, blocks }: Document): string | undefined {
  if (title?.trim() && !isPlaceholder(title.trim())) return title;
  const opening = blocks
    .slice(0, OPENING_BLOCKS)
    .filter((block) => block.kind !== "row" && /\p{L}{2}/u.test(block.text.replace(MARKING, "")));
  const first = opening.find((block) => block.kind === "heading" && block.text.includes(" ")) ?? opening[0];
  return first && textOf(first);
}

export function coverOf(document: Document, found: Findings): Cover {
  const title = titleOf(document);
  const dates = [statedDate(document, found.options), document.date];
  return {
    title: title && oneLine(title, 200),
    date: dates.find((date) => date !== undefined && date > 0 && date < Date.now() + DAY),
    label: markingOf(document, found)?.name,
  };
}
