// Tables with commas, semicolons, tabs or bars between the cells.

import type { Line } from "../../io/text.ts";
import { isDefanged, recognise } from "../../values/indicators/recognise.ts";
import { isMarkdown, isTableRule } from "../prose/markdown.ts";
import { mentionsIn } from "../prose/prose-words.ts";
import { readAboutFile } from "../reading/about-file.ts";
import { withoutComment } from "../reading/comments.ts";
import { type ImportFile, type ImportFormat, stepThrough } from "../reading/format.ts";
import { RowSplitter } from "./delimited.ts";
import { findHeader, headerScore, type Row, usualWidth } from "./header.ts";
import { findLayout, isHeading, MAX_COLUMNS } from "./layout.ts";
import { SAMPLE_ROWS, TableReader } from "./table-reader.ts";
import { leadingValue } from "./value-columns.ts";

const DELIMITERS = ["\t", ",", ";", "|"];

/** Excel's first line, which names the delimiter. */
const declaredDelimiter = (line?: Line) => (line?.number === 1 ? /^"?sep=(.)"?\W*$/i.exec(line.text)?.[1] : undefined);

function sampleRows(lines: Line[], delimiter: string): Row[] {
  const rows: Row[] = [];
  const splitter = new RowSplitter(delimiter, (row) => row.cells.some(Boolean) && rows.push(row));
  for (const line of lines) {
    if (rows.length >= SAMPLE_ROWS && rows.every(({ isComment }) => isComment)) rows.splice(0, SAMPLE_ROWS / 2);
    if (rows.length < SAMPLE_ROWS) splitter.push(line);
  }
  if (rows.length < SAMPLE_ROWS) splitter.end();
  return rows;
}

/** How well the lines read as a table with this delimiter. At 0 they are not a table. */
function fitOf({ headLines, options }: ImportFile, delimiter: string): number {
  if (!headLines.some(({ text }) => text.includes(delimiter))) return 0;
  const rows = sampleRows(headLines, delimiter);
  if (usualWidth(rows) > MAX_COLUMNS) return 0;
  const header = findHeader(rows, options);
  const body = rows.filter(({ line, isComment }) => !isComment && line > (header?.line ?? 0));
  const names = header?.cells ?? [];
  const cells = body.map((row) => row.cells);
  const { values, details } = findLayout(names, cells, { ...options, columns: undefined });
  const split = body.filter((row) => row.cells.length > 1).length / body.length;
  if (names.length > 1 && (values.length > 0 || details.length > 0) && !(split < (values.length > 0 ? 0.5 : 0.9))) {
    return 2 + (split || 0) + (values.length + details.length) / 100;
  }
  // With no header, the delimiter must not be part of a comment or of a URL.
  const bare = headLines
    .slice(0, 5 * SAMPLE_ROWS)
    .map(({ text }) => withoutComment(text))
    .filter(Boolean);
  const width = usualWidth(body);
  const isPadded = delimiter === ";" && width > 2;
  if (!isPadded && bare.filter((text) => text.includes(delimiter)).length < bare.length / 2) return 0;
  const isOneUrl = (text: string) =>
    !/\s/.test(text) && recognise(text) && (bare.length === 1 || /[,;|][\w-]+=[^,;|]*$/.test(text));
  if (width < 2 || bare.every(isOneUrl)) return 0;
  const even = body.filter((row) => row.cells.length === width).length / body.length;
  // A table with no indicators in it is better refused as one than rejected line by line.
  if (values.length === 0)
    return even === 1 && body.length > 1 && !bare.some((text) => mentionsIn(text).length) ? 0.1 : 0;
  return even >= 0.6 && split >= 0.75 ? even : 0;
}

const delimiterFits = new WeakMap<ImportFile, number[]>();

function findDelimiter(file: ImportFile): string | undefined {
  const fits = delimiterFits.get(file) ?? DELIMITERS.map((delimiter) => fitOf(file, delimiter));
  delimiterFits.set(file, fits);
  const best = Math.max(...fits);
  return declaredDelimiter(file.headLines[0]) ?? (best > 0 ? DELIMITERS[fits.indexOf(best)] : undefined);
}

function commonestDelimiter({ head }: ImportFile): string {
  const counts = DELIMITERS.map((delimiter) => head.split(delimiter, 10_000).length);
  return DELIMITERS[counts.indexOf(Math.max(...counts))] ?? ",";
}

/** A header that names a column of indicators is strong evidence, so such a table needs to explain only half of the text. */
const NAMED_FIT = 2;

/** How well each line reads as a row of the table that the file starts with. */
export function tableFit(file: ImportFile): (line: Line) => number {
  const { headLines, options } = file;
  if (declaredDelimiter(headLines[0])) return () => 10;
  const delimiter = findDelimiter(file) ?? ",";
  const sample = sampleRows(headLines, delimiter);
  const header = findHeader(sample, options);
  const body = sample.filter(({ line, isComment }) => !isComment && line > (header?.line ?? 0));
  const { values } = findLayout(
    header?.cells ?? [],
    body.map(({ cells }) => cells),
    options,
  );
  const isNamed = header !== undefined && headerScore(header, [], options) >= 2;
  const width = usualWidth(body);

  function fitOfRow({ line, cells }: Row): number {
    if (line <= (header?.line ?? 0) || isHeading(cells)) return line === header?.line && isNamed ? NAMED_FIT : 0.9;
    if (cells.length < 2) return 0;
    const fillsColumn = values.some(
      ({ index, typeIndex }) => typeIndex !== undefined || leadingValue(cells[index] ?? ""),
    );
    // A cell that has a value among its words may well be part of a sentence that has commas.
    const embedded = cells.filter((cell) => !leadingValue(cell)).flatMap((cell) => mentionsIn(cell.slice(0, 500)));
    const isSentence = embedded.length > 0 && cells.some((cell) => /^(and|or|which|but|then|while) /.test(cell));
    if (isNamed) return isSentence || (!fillsColumn && cells.length !== header?.cells.length) ? 0 : NAMED_FIT;
    const startsWithWords = !leadingValue(cells[0] ?? "") && mentionsIn(cells[0]?.slice(0, 500) ?? "").length > 0;
    if (isSentence || (startsWithWords && cells[0]?.includes(" "))) return 0.5;
    if (embedded.some(({ word }) => isDefanged(word))) return body.length > 2 && cells.length === width ? 0.96 : 0.5;
    return fillsColumn || values.length === 0 ? 1 : 0.5;
  }

  // A row may run over several lines, which then all fit as well as it does.
  const fits = new Map<number, number>();
  const splitter = new RowSplitter(
    delimiter,
    (row) => fits.size < 1000 && fits.set(row.line, row.isComment ? 0 : fitOfRow(row)),
  );
  for (const line of headLines) if (fits.size < 1000) splitter.push(line);
  splitter.end();
  let latest = 0;
  return ({ number }) => {
    latest = fits.get(number) ?? latest;
    return latest;
  };
}

export const csv: ImportFormat = {
  name: "csv",
  matches(file) {
    if (file.options.columns) return true;
    const delimiter = findDelimiter(file);
    return delimiter !== undefined && !(delimiter === "|" && isMarkdown(file.headLines));
  },
  async *read(file, found) {
    await readAboutFile(file, found);
    const table = new TableReader(found);
    const splitter = new RowSplitter(findDelimiter(file) ?? commonestDelimiter(file), (row) => table.push(row));
    yield* stepThrough(file.lines(), (line) => {
      if (!declaredDelimiter(line) && !isTableRule(line.text)) splitter.push(line);
    });
    splitter.end();
    table.end();
    if (!table.hasValues) throw table.refusal();
    found.refuseIfMostlyRejected("table");
  },
};
