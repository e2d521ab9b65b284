// Tells from the first lines of a warning list whether it is a table, and which columns hold its values.

import type { Line } from "../../io/text.ts";
import { withoutComment } from "../reading/comments.ts";
import { roleOf } from "../table/column-names.ts";
import { RowSplitter } from "../table/delimited.ts";
import type { Row } from "../table/header.ts";
import { leadingValues } from "./values.ts";

export interface Layout {
  /** A plain list has none. */
  delimiter?: string;
  /** The number of the header's line, or 0. What stands above a header is a title. */
  headerLine: number;
  /** The columns that hold values. If none is known, any cell may. */
  valueColumns: number[];
  /** The columns with the first and the last address of a range. */
  range?: [number, number];
  /** The list numbers sites by their popularity. */
  isRanking: boolean;
}

const DELIMITERS = ["\t", ",", ";", "|"];
const SAMPLE_LINES = 50;

async function sampleOf(lines: AsyncIterable<Line[]>): Promise<Line[]> {
  const sample: Line[] = [];
  for await (const batch of lines) {
    sample.push(...batch.filter(({ text }) => withoutComment(text)));
    if (sample.length >= SAMPLE_LINES) break;
  }
  return sample.slice(0, SAMPLE_LINES);
}

const isOneUrl = (text: string) => /^\w+:\/\/\S+$/.test(text);

/** The delimiter that most lines have, if at least half of them do. A comma inside a URL proves nothing. */
function findDelimiter(sample: Line[]): string | undefined {
  const texts = sample.map(({ text }) => withoutComment(text));
  const counts = DELIMITERS.map((delimiter) => {
    const holders = texts.filter((text) => text.includes(delimiter));
    return holders.every(isOneUrl) ? 0 : holders.length;
  });
  const most = Math.max(...counts);
  return most > 0 && most >= texts.length / 2 ? DELIMITERS[counts.indexOf(most)] : undefined;
}

function rowsOf(sample: Line[], delimiter?: string): Row[] {
  if (!delimiter) return sample.map(({ number, text }) => ({ line: number, cells: [withoutComment(text)] }));
  const rows: Row[] = [];
  const splitter = new RowSplitter(delimiter, (row) => row.cells.some(Boolean) && rows.push(row));
  for (const line of sample) splitter.push(line);
  splitter.end();
  return rows;
}

const namesValues = (cell: string) => roleOf(cell)?.holds === "values";
const holdsValue = (cell: string) => leadingValues(cell).values.length > 0;

function findHeader(rows: Row[]): Row | undefined {
  const firstData = rows.findIndex(({ cells }) => cells.some(holdsValue));
  if (firstData < 0) return rows.find(({ cells }) => cells.some(namesValues));
  const last = rows[firstData - 1];
  // The names may mean nothing here, as in another language.
  const isWords = last && last.cells.filter(Boolean).length > 1 && !last.cells.some((cell) => /\d|\w\.\w/.test(cell));
  return isWords ? last : rows.slice(0, firstData).findLast(({ cells }) => cells.some(namesValues));
}

/** The column whose name is one of the words, with or without "ip" or "address" beside it. */
const columnCalled = (names: string[], words: RegExp) =>
  names.findIndex((name) => words.test(name.toLowerCase().replace(/ip|addr(ess)?|range|[\W_]/g, "")));

/** As in "1,example.com". A spreadsheet may have written the rank as 1.0 or 1E+00. */
function isRanked({ cells }: Row): boolean {
  const [rank = "", site = "", ...rest] = cells.filter(Boolean);
  return (
    /^\d/.test(rank) && Number.isInteger(Number(rank)) && /^[^\s/:]*[a-z][^\s/:]*$/i.test(site) && rest.length === 0
  );
}

export async function findLayout(lines: AsyncIterable<Line[]>): Promise<Layout> {
  const sample = await sampleOf(lines);
  const delimiter = findDelimiter(sample);
  const rows = rowsOf(sample, delimiter);
  const header = findHeader(rows);
  if (!header) {
    const ranked = rows.filter(isRanked);
    const isRanking = ranked.length > rows.length / 2;
    const valueColumns = isRanking ? [ranked[0]?.cells.findLastIndex(Boolean) ?? 1] : [];
    // Excel's first line may name the delimiter.
    return {
      delimiter,
      headerLine: /^"?sep=/i.test(sample[0]?.text ?? "") ? (sample[0]?.number ?? 0) : 0,
      valueColumns,
      isRanking,
    };
  }
  const names = header.cells;
  const [first, last] = [columnCalled(names, /^(start|first|from|begin)$/), columnCalled(names, /^(end|last|to)$/)];
  const holdsAddresses = (column: number) => rows.some(({ cells }) => holdsValue(cells[column] ?? ""));
  return {
    delimiter,
    headerLine: header.line,
    valueColumns: delimiter ? [...names.keys()].filter((column) => namesValues(names[column] ?? "")) : [],
    range: holdsAddresses(first) && holdsAddresses(last) ? [first, last] : undefined,
    isRanking: names.some((name) => /^\w*[ _]?rank(ing)?$/i.test(name)),
  };
}
