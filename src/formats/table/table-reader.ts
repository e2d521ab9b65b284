// Takes the rows of a table one by one, finds its header and its columns, and reads them.
import { invalid } from "../../values/errors.ts";
import { hasShape, recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import { isBlank } from "../reading/details.ts";
import { describesOtherDigest, isNamedForOtherDigests, namesOtherDigests } from "../reading/digests.ts";
import type { Findings } from "../reading/findings.ts";
import { findHeader, headerScore, type Row } from "./header.ts";
import { findLayout, isHeading, type Layout, MAX_COLUMNS } from "./layout.ts";
import { noteUnreadColumns, readRow } from "./rows.ts";
import { leadingValue } from "./value-columns.ts";

/** Also a mistyped address or hash. */
const isMeantAsValue = (text: string) =>
  /^(\d+(\[?\.\]?\d+){3}|[\da-f]{30,})$/i.test(text.slice(0, 70)) || recogniseUnannounced(text) !== undefined;

export const SAMPLE_ROWS = 100;
/** Each new header costs a new sample. */
const MAX_HEADERS = 200;

/** Takes the rows of one table. It holds back the first of them until they show what the columns are. */
export class TableReader {
  /** Whether any column held indicators. */
  hasValues = false;
  #sample: Row[] = [];
  #layout?: Layout;
  #names: string[] = [];
  #headers = 0;
  #hasRows = false;
  /** The heading inside the table that the current row is below. */
  #heading?: string;
  /** The title above the table calls its hashes something else than files. */
  #listsOtherDigests = false;

  constructor(private readonly found: Findings) {}

  push(row: Row): void {
    if (row.cells.length > MAX_COLUMNS && row.cells.slice(MAX_COLUMNS).some(Boolean)) {
      this.found.reject(
        row.line,
        row.cells.slice(0, 50).join(),
        `The row has more than the limit of ${MAX_COLUMNS} cells.`,
      );
      return;
    }
    if (!row.cells.some(Boolean)) return;
    if (this.#layout) {
      this.#read(row, this.#layout);
      return;
    }
    // Of a long opening comment, only the end can be the header.
    if (row.isComment && this.#sample.length >= SAMPLE_ROWS / 2) {
      if (this.#sample.every(({ isComment }) => isComment)) this.#sample.shift();
      else return;
    }
    if (this.#sample.push(row) >= SAMPLE_ROWS) this.#decide();
  }

  end(): void {
    while (this.#sample.length > 0) this.#decide();
  }

  /** For a file in which no table had a column of indicators. */
  refusal() {
    const known = this.#names.length > 0 ? ` The columns are: ${this.#names.slice(0, 20).map(quote).join(", ")}.` : "";
    const { columns } = this.found.options;
    if (columns) return invalid(`The table has no column ${columns.map(quote).join(" or ")}.${known}`);
    return invalid(
      `No column of the table holds indicators. Name one with ${option("column")}, and its type with ${option("type")}.${known}`,
    );
  }

  #decide() {
    const [rows, { options }] = [this.#sample, this.found];
    this.#sample = [];
    const header = findHeader(rows, options);
    const start = header ? rows.indexOf(header) + 1 : 0;
    for (const { cells, isComment } of rows.slice(0, start)) {
      if (!isComment && cells.some(leadingValue)) this.found.note("Skipped rows above the header.", cells.join(" "));
    }
    const titles = rows.slice(0, 5).filter((row, index) => row !== header && (index < start || row.isComment));
    this.#listsOtherDigests =
      isNamedForOtherDigests(options) || titles.some(({ cells }) => namesOtherDigests(cells.join(" ")));
    this.#heading = undefined;
    const body = rows.slice(start).filter(({ isComment }) => !isComment);
    const next = body.findIndex((row) => this.#isHeader(row));
    const sample = (next > 0 ? body.slice(0, next) : body).map(({ cells }) => cells);
    this.#names = header?.cells.slice(0, MAX_COLUMNS) ?? [];
    this.#layout = findLayout(this.#names, sample, options);
    this.hasValues ||= this.#layout.values.length > 0;
    noteUnreadColumns(this.found, this.#layout);
    for (const [index, row] of body.entries()) {
      // The first row is always read, or a file of headers would never end.
      if (index === 0 && !header) this.#readValues(row, this.#layout);
      else this.push(row);
    }
  }

  /** Files that were joined repeat their header, and reports put one table below another. */
  #isHeader(row: Row): boolean {
    if (row.cells.some((cell) => /\d\.|\d{4}|[.\\]\w/.test(cell))) return false;
    const isRepeat = this.#names.length > 0 && this.#names.every((name, index) => name === (row.cells[index] ?? ""));
    const isTyped = this.#layout?.values.some(({ typeIndex }) => typeIndex !== undefined) ?? true;
    return isRepeat || headerScore(row, [], this.found.options) >= (isTyped ? 4 : 3);
  }

  #read(row: Row, layout: Layout) {
    if (row.isComment) return;
    if (!this.#isHeader(row)) return this.#readValues(row, layout);
    if (row.cells.join() === this.#names.join()) return;
    if (++this.#headers > MAX_HEADERS)
      throw invalid(`The table has more than the limit of ${MAX_HEADERS} different headers.`);
    this.#layout = undefined;
    this.#sample = [row];
  }

  #readValues(row: Row, layout: Layout) {
    if (layout.values.length === 0) {
      this.found.note("Skipped the rows of a table that has no column of indicators.", row.cells.join(" "));
      return;
    }
    const areShaped = layout.values.every(({ type = this.found.options.type }) => !type || hasShape(type));
    const heading = this.#heading;
    const listsOtherDigests = this.#listsOtherDigests || (heading !== undefined && describesOtherDigest(heading));
    if (!(areShaped && isHeading(row.cells)) && readRow(this.found, layout, row, { heading, listsOtherDigests })) {
      this.#hasRows = true;
      return;
    }
    const filled = row.cells.filter((cell) => !isBlank(cell));
    const isStrayValue = this.#hasRows && filled.length === 1 && isMeantAsValue(filled[0] ?? "");
    if (isStrayValue || (filled.length > 1 && !isHeading(row.cells)))
      this.found.reject(row.line, filled.join(", "), "The row has nothing in a column of indicators.");
    else if (filled[0]) {
      this.found.note("Skipped titles and headings.", filled[0]);
      // Above a table with no header, it is the title of the file.
      if (this.#names.length > 0 || this.#hasRows) this.#heading = filled[0].slice(0, 200);
    }
  }
}
