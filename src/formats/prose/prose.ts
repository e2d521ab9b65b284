// Reports, advisories and notes: indicators among sentences, bullets and Markdown tables.
import type { Line } from "../../io/text.ts";
import { hasShape, isDefanged, recognise } from "../../values/indicators/recognise.ts";
import { dateAbove } from "../reading/about-file.ts";
import { withoutComment } from "../reading/comments.ts";
import type { Findings } from "../reading/findings.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { labelsIn, MARKING_LINE, markingAbove, strictestOf } from "../reading/marking.ts";
import { closeUpMarks } from "../reading/values.ts";
import type { Defanging } from "./accusation.ts";
import { PROPERTY } from "./labelled-blocks.ts";
import { isMarkdown, isSentence, withoutMarkup } from "./markdown.ts";
import { MentionJudge } from "./mention-judge.ts";
import { ProseReader } from "./prose-reader.ts";
import { mentionsIn } from "./prose-words.ts";
import { PassageJoiner } from "./sentences.ts";

export type { Defanging };

const STATES_MARKING = /\b(this|these|the following)( \w+){0,3} (is|are)( \w+){0,3}\W{1,3}TLP\b/i;

/** The first reading. It finds what the author defangs, and gives `found` any marking of the text as a whole. */
async function survey(lines: AsyncIterable<Line[]>, found: Findings): Promise<Defanging> {
  const defanging: Defanging = { names: false, addresses: false };
  for await (const group of lines) {
    defanging.isMarkedUp ??= isMarkdown(group);
    for (const { text } of group) {
      if (/tlp/i.test(text) && (text.match(MARKING_LINE) || STATES_MARKING.test(text)))
        found.labels = strictestOf(found.labels, labelsIn(text, found));
      if (defanging.addresses || !isDefanged(withoutMarkup(text))) continue;
      defanging.names = true;
      defanging.addresses = /\d\\?\[\.\\?\]\d{1,3}(?![\w-]|\\?\[\.\\?\][a-z]|\.[a-z])/i.test(text);
    }
  }
  return defanging;
}

/** For a text in which plain links are the rule. */
export const ONLY_DEFANGED: Defanging = { names: true, addresses: true };

/** `defanging` is for text in which only defanged values count, whatever its author did. */
export async function* readProse(lines: () => AsyncIterable<Line[]>, found: Findings, defanging?: Defanging) {
  const shown = await survey(lines(), found);
  const reader = new ProseReader(found, new MentionJudge(found, defanging ?? shown, !defanging));
  const passages = new PassageJoiner((passage) => reader.read(passage));
  yield* stepThrough(lines(), (line) => passages.push(line));
  passages.end();
  reader.flush();
}

const startsWithValue = (text: string) =>
  !/^(md5|sha-?\d+) ?[:=]/i.test(text) &&
  (recognise(text) ?? recognise(closeUpMarks(text).split(/[\s,;|]/)[0] ?? "")) !== undefined;

const embedsValue = (text: string) =>
  /\s|^\w+[:=]/.test(text) &&
  !/^[\w.]*\d\.\d|^\w{28}/.test(text) &&
  !startsWithValue(text) &&
  mentionsIn(text).some(({ found, isAmbiguous, isOtherDigest }) => isOtherDigest || (found && !isAmbiguous));

const sampleOf = ({ headLines }: ImportFile) =>
  headLines
    .map(({ text }) => withoutComment(text.slice(0, 5000)))
    .filter(Boolean)
    .slice(0, 500);

/**
 * How well each line reads as prose. Prose can read any line, but less strictly than a list or a table does,
 * so one of those wins if it explains nine tenths of the text.
 */
export function proseFit(file: ImportFile): (line: Line) => number {
  // A list would lose the values that these texts have among their words, however few they are.
  const needsProse =
    isMarkdown(file.headLines) ||
    sampleOf(file).some((text) => isDefanged(text) && isSentence(text) && embedsValue(text));
  return ({ text }) => {
    if (/^\W{0,4}(md5|sha-?\d+) ?[:=]/i.test(text)) return 1.1;
    if (PROPERTY.test(text) && !startsWithValue(text)) return 1;
    if (!/\p{L}{2}/u.test(text) && mentionsIn(text).length === 0) return 0;
    return needsProse ? 1 : 0.9;
  };
}

export const prose: ImportFormat = {
  name: "prose",
  /** A list starts its lines with its values. Prose has some further in, or has sentences around them. */
  matches(file) {
    const { head, options } = file;
    if (options.type && !hasShape(options.type)) return false;
    const lines = sampleOf(file);
    const sentences = lines.filter((text) => isSentence(text) && !startsWithValue(text)).length;
    const labelled = lines.filter((text) => PROPERTY.test(text) && !startsWithValue(text)).length;
    if (isMarkdown(file.headLines) || lines.some(embedsValue) || (labelled > 1 && labelled > lines.length / 4))
      return true;
    return sentences > (isDefanged(head) ? 0 : 5);
  },
  read(file, found) {
    found.labels = markingAbove(file.headLines.slice(0, 30), found);
    found.lastSeen ??= dateAbove(file.headLines, found);
    return readProse(file.lines, found, file.options.onlyDefanged ? ONLY_DEFANGED : undefined);
  },
};
