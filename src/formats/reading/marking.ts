// TLP markings in text. The strictest one counts, and one that cannot be read counts as TLP:RED.
import type { Line } from "../../io/text.ts";
import { findTlpLabel } from "../../values/access.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { isBlank, tlpLabel } from "./details.ts";
import type { Findings } from "./findings.ts";
import type { ImportFile } from "./format.ts";

const COLOUR = /(?<![\w/.-])TLP\)?[\s:：=_*–-]{1,6}(CLEAR|WHITE|GREEN|AMBER(?:[ +_-]{1,3}STRICT)?|RED)(?![a-z])/gi;
const ANY_WORD = /(?<![\w/.-])TLP ?[:：][ *]{0,3}(?!https?:)([\p{L}\d\uFFFD][\p{L}\d\uFFFD/]{0,30})/giu;

/** A line with nothing but a marking, such as a page's footer or the heading of an annex. */
export const MARKING_LINE =
  /^[^\p{L}\d\n]{0,20}(?:(?:classification|marking|sharing)\W{1,4})?TLP[:： _-][^\n.,;|]{1,20}[^\p{L}\d\n]{0,20}$/gimu;

const levelOf = ({ name }: LabelDraft) => findTlpLabel(name)?.level ?? 0;

export function strictest(...lists: (LabelDraft[] | undefined)[]): LabelDraft[] | undefined {
  const [label] = lists.flatMap((labels) => labels ?? []).sort((one, other) => levelOf(other) - levelOf(one));
  return label && [label];
}

export function markingIn(text: string, found?: Findings): LabelDraft[] | undefined {
  if (!/tlp/i.test(text)) return undefined;
  const labels = [...text.matchAll(COLOUR)].flatMap(([, colour = ""]) => tlpLabel(colour) ?? []);
  for (const [marking, word = ""] of text.matchAll(ANY_WORD)) {
    if (tlpLabel(word) || (isBlank(word) && !/unknown/i.test(word))) continue;
    found?.note("Labelled TLP:RED what has a marking that is not a TLP colour.", marking);
    labels.push({ name: "TLP:RED" });
  }
  return strictest(labels);
}

/** The marking in a text's title or opening comment. On a line with a value, a marking is about that line only. */
export function markingAbove(lines: Line[], found?: Findings): LabelDraft[] | undefined {
  const markings = lines.map(({ text: whole }, index) => {
    const text = whole.slice(0, 2000);
    if (!/tlp/i.test(text)) return undefined;
    if (/^\s*(#|;|!|\/\/)/.test(text)) return markingIn(text, found);
    return index >= 30 || text.split(/[\s,;|]+/).some(recogniseUnannounced) ? undefined : markingIn(text, found);
  });
  return strictest(...markings);
}

const COLOUR_CELL = /(?<=^|[,;\t|"])\s*(green|amber(?:\W{1,3}strict)?|red)\s*(?=$|[,;\t|"])/gi;

/** The strictest marking on any line of a text. Where the text has a TLP column, a bare colour is one too. */
export async function markingsAnywhere({ head, lines }: ImportFile): Promise<LabelDraft[]> {
  const hasColumn = /(^|[,;\t|"])\s*tlp\b[^:]/im.test(head);
  let labels: LabelDraft[] | undefined;
  for await (const group of lines()) {
    for (const { text } of group) {
      const cells = hasColumn
        ? [...text.matchAll(COLOUR_CELL)].flatMap(([, colour = ""]) => tlpLabel(colour) ?? [])
        : [];
      labels = strictest(labels, markingIn(text), cells);
    }
  }
  return labels ?? [];
}
