// Text with no structure of its own is a table, a list or prose: whichever reading accounts for the most of it.
import type { Line } from "../io/text.ts";
import { hosts, list, listFit } from "./list/list.ts";
import { prose, proseFit } from "./prose/prose.ts";
import { isComment } from "./reading/comments.ts";
import type { ImportFile, ImportFormat } from "./reading/format.ts";
import { csv, tableFit } from "./table/read-csv.ts";

/** Of readings that fit equally well, the first is taken. */
const READINGS = [
  { format: csv, fitOf: tableFit },
  { format: list, fitOf: listFit },
  { format: prose, fitOf: proseFit },
];

const SAMPLE_LINES = 500;
/** A long line counts for more than a short one, but one very long line does not decide alone. */
const weightOf = ({ text }: Line) => Math.min(text.length, 200);

function bestReading(file: ImportFile): ImportFormat {
  if (file.options.columns) return csv;
  const lines = file.headLines.filter(({ text }) => /[\p{L}\d]/u.test(text) && !isComment(text)).slice(0, SAMPLE_LINES);
  const scores = READINGS.map(({ format, fitOf }) => {
    if (!format.matches(file)) return -1;
    const fitOfLine = fitOf(file);
    return lines.reduce(
      (sum, line) => sum + weightOf(line) * fitOfLine({ ...line, text: line.text.slice(0, 5000) }),
      0,
    );
  });
  const best = READINGS[scores.indexOf(Math.max(...scores))]?.format ?? list;
  return best === list && hosts.matches(file) ? hosts : best;
}

const chosen = new WeakMap<ImportFile, ImportFormat>();

/** Exactly one of these matches any text. */
export const PLAIN_TEXT_FORMATS: readonly ImportFormat[] = [hosts, csv, prose, list].map((format) => ({
  ...format,
  matches(file) {
    if (!chosen.has(file)) chosen.set(file, bestReading(file));
    return chosen.get(file) === format;
  },
}));
