// Rows to indicators, for every format that is a table.

import { invalid } from "../../values/errors.ts";
import { Url } from "../../values/indicators/indicator-types.ts";
import { hasShape, isDefanged, type Recognised, recogniseUnannounced } from "../../values/indicators/recognise.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import { DetailReader, type Details, isBlank } from "../reading/details.ts";
import type { Findings } from "../reading/findings.ts";
import { readTypedValue } from "../reading/typed-value.ts";
import { rangeOf } from "../reading/values.ts";
import { findHeader, headerScore, type Row } from "./header.ts";
import { findLayout, isHeading, type Layout, leadingValue, MAX_COLUMNS, type ValueColumn } from "./layout.ts";

export const SAMPLE_ROWS = 100;
/** Each new header costs a new sample. */
const MAX_HEADERS = 200;

function readColumn(found: Findings, { line, cells }: Row, column: ValueColumn): Recognised[] {
  const text = cells[column.index] ?? "";
  const range = column.endIndex === undefined ? [] : rangeOf(text, cells[column.endIndex] ?? "");
  if (range.length > 0) return range;
  const typeName = column.typeIndex === undefined ? "" : (cells[column.typeIndex] ?? "");
  if (!isBlank(typeName)) return readTypedValue(found, line, typeName, text);
  return found.read(line, text, column.type ?? found.options.type);
}

export function readDetails(
  found: Findings,
  layout: Layout,
  cells: string[],
  inherited?: Details,
): Details | undefined {
  if (layout.details.length === 0) return inherited;
  const reader = new DetailReader(found, inherited);
  for (const { index, field, spelling } of layout.details) {
    const cell = cells[index] ?? "";
    if (field === "tags")
      reader.addTags(
        cell
          .replace(/^\[(.*)\]$/, "$1")
          .split(/[,;|\n]/, 200)
          .map(unquote),
      );
    else reader.set(field, cell, spelling);
  }
  return reader.details;
}

const unquote = (text: string) => text.trim().replace(/^(["'])(.*)\1$/, "$2");

/** Says whether the row had anything in its value columns. */
export function readRow(found: Findings, layout: Layout, row: Row, inherited?: Details): boolean {
  const filled = layout.values.filter(({ index }) => !isBlank(row.cells[index] ?? ""));
  const records = new Map<string | undefined, Recognised[]>();
  for (const column of filled) {
    const values = readColumn(found, row, column);
    if (values.length > 0) records.set(column.subject, records.get(column.subject)?.concat(values) ?? values);
  }
  for (const index of layout.unseen) {
    const text = row.cells[index];
    const value = text ? recogniseUnannounced(text) : undefined;
    // A plain link may well lead to a write-up.
    if (text && value && (value.type !== Url || isDefanged(text))) records.set(`column ${index}`, [value]);
  }
  const details = records.size > 0 ? readDetails(found, layout, row.cells, inherited) : undefined;
  for (const values of records.values()) found.add(row.line, values, details);
  return filled.length > 0;
}

export function notePassedOver(found: Findings, { passedOver }: Layout): void {
  for (const name of passedOver) {
    found.note(`Skipped columns that describe the indicators. To read one, name it with ${option("column")}.`, name);
  }
}

/** Takes the rows of one table. It holds back the first of them until they show what the columns are. */
export class TableReader {
  /** Whether any column held indicators. */
  hasValues = false;
  #sample: Row[] = [];
  #layout?: Layout;
  #names: string[] = [];
  #headers = 0;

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
    const body = rows.slice(start).filter(({ isComment }) => !isComment);
    const next = body.findIndex((row) => this.#isHeader(row));
    const sample = (next > 0 ? body.slice(0, next) : body).map(({ cells }) => cells);
    this.#names = header?.cells.slice(0, MAX_COLUMNS) ?? [];
    this.#layout = findLayout(this.#names, sample, options);
    this.hasValues ||= this.#layout.values.length > 0;
    notePassedOver(this.found, this.#layout);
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
    if (layout.values.length === 0) return;
    const areShaped = layout.values.every(({ type = this.found.options.type }) => !type || hasShape(type));
    if (!(areShaped && isHeading(row.cells)) && readRow(this.found, layout, row)) return;
    const filled = row.cells.filter((cell) => !isBlank(cell));
    if (filled.length > 1)
      this.found.reject(row.line, filled.join(", "), "The row has nothing in a column of indicators.");
    else if (filled[0]) this.found.note("Skipped titles and headings.", filled[0]);
  }
}
