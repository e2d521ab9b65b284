// TLP markings in text. The strictest one counts, and one that cannot be read counts as TLP:RED.
import type { Line } from "../../io/text.ts";
import type { LabelDraft } from "../../values/drafts.ts";
import { recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { isBlank, tlpLabel } from "./details.ts";
import type { Findings } from "./findings.ts";
import type { ImportFile } from "./format.ts";
import { markingIn, strictest, unreadableMarking } from "./typed/markings.ts";

const ANY_WORD = /(?<![\w/.-])TLP ?[:：][ *]{0,3}(?!https?:)([\p{L}\d\uFFFD][\p{L}\d\uFFFD/]{0,30})/giu;

/** A line with nothing but a marking, such as a page's footer or the heading of an annex. */
export const MARKING_LINE =
  /^[^\p{L}\d\n]{0,20}(?:(?:classification|marking|sharing)\W{1,4})?TLP[:： _-][^\n.,;|]{1,20}[^\p{L}\d\n]{0,20}$/gimu;

/** The strictest of the labels, as the list that a draft takes. */
export function strictestOf(...lists: (LabelDraft[] | undefined)[]): LabelDraft[] | undefined {
  const label = lists.flatMap((labels) => labels ?? []).reduce<LabelDraft | undefined>(strictest, undefined);
  return label && [label];
}

export function labelsIn(text: string, found?: Findings): LabelDraft[] | undefined {
  if (!/tlp|traffic light/i.test(text)) return undefined;
  const namesNoColour = ([, word = ""]: string[]) => !tlpLabel(word) && (!isBlank(word) || /unknown/i.test(word));
  const unreadable = [...text.matchAll(ANY_WORD)].find(namesNoColour);
  if (unreadable) return [found ? unreadableMarking(found, unreadable[0]) : { name: "TLP:RED" }];
  const label = markingIn(text);
  return label && [label];
}

/** The marking in a text's title or opening comment. On a line with a value, a marking is about that line only. */
export function markingAbove(lines: Line[], found: Findings): LabelDraft[] | undefined {
  const markings = lines.map(({ text: whole }, index) => {
    const text = whole.slice(0, 2000);
    if (!/tlp|traffic light/i.test(text)) return undefined;
    if (/^\s*(#|;|!|\/\/)/.test(text)) return labelsIn(text, found);
    return index >= 30 || text.split(/[\s,;|]+/).some(recogniseUnannounced) ? undefined : labelsIn(text, found);
  });
  return strictestOf(...markings);
}

const COLOUR_CELL = /(?<=^|[,;\t|"]) *(green|amber(?:\W{1,3}strict)?|red) *(?=$|[,;\t|"])/gi;

/** The strictest marking on any line of a text. Where the text has a TLP column, a bare colour is one too. */
export async function markingsAnywhere({ head, lines }: ImportFile): Promise<LabelDraft[]> {
  const hasColumn = /(^|[,;\t|"]) *tlp\b[^:]/im.test(head);
  let labels: LabelDraft[] | undefined;
  for await (const group of lines()) {
    for (const { text } of group) {
      const cells = hasColumn
        ? [...text.matchAll(COLOUR_CELL)].flatMap(([, colour = ""]) => tlpLabel(colour) ?? [])
        : [];
      labels = strictestOf(labels, labelsIn(text), cells);
    }
  }
  return labels ?? [];
}
