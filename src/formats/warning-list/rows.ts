// Splits each line of a warning list into its values and its comment.

import { type Line, storable } from "../../io/text.ts";
import { recognise } from "../../values/indicators/recognise.ts";
import { trim } from "../../values/text.ts";
import { withoutComment } from "../reading/comments.ts";
import { RowSplitter } from "../table/delimited.ts";
import type { Row } from "../table/header.ts";
import type { Layout } from "./layout.ts";
import { leadingValues } from "./values.ts";

export interface WarningRow {
  line: number;
  /** The row as the list has it, trimmed. */
  text: string;
  /** How they are matched depends on the list's type. A range is written as "first-last". */
  values: string[];
  comment?: string;
}

/** A cell such as #N/A is empty, and does not start a comment. */
const SPREADSHEET_ERRORS = /(?<=^|[,;\t|])#(N\/A|[A-Z/0]{3,5}[!?])(?=[,;\t|]|$)/g;

/** The text before a comment's mark, and the text after it. */
function splitComment(text: string): [content: string, comment: string] {
  const content = withoutComment(text);
  const comment = trim(text).slice(content.length);
  return [content, comment.replace(/^[\s#;/!]+/, "")];
}

/** For patterns and substrings, in which a comma or a space means itself. */
export async function* literalRows(lines: AsyncIterable<Line[]>): AsyncGenerator<WarningRow[]> {
  for await (const batch of lines) {
    yield batch.flatMap(({ number, text: written }) => {
      const [text, comment] = splitComment(storable(written));
      return text ? { line: number, text, values: [text], comment } : [];
    });
  }
}

/** The cells before a comment starts, and the comment, which runs to the end of the line. */
function cellsBeforeComment(cells: string[]): [cells: string[], comment: string] {
  for (const [column, cell] of cells.entries()) {
    const [content, comment] = /[#;/!]/.test(cell) ? splitComment(cell) : [cell, ""];
    if (content === trim(cell)) continue;
    return [[...cells.slice(0, column), content], [comment, ...cells.slice(column + 1)].filter(Boolean).join(", ")];
  }
  return [cells, ""];
}

/** `takesAnyText` is for a list whose values may have no shape, such as the names of mutexes. */
function readRow({ line, cells: written }: Row, layout: Layout, takesAnyText: boolean): WarningRow {
  const { delimiter, valueColumns, range, isRanking } = layout;
  const [cells, comment] = cellsBeforeComment(written);
  const [values, remarks]: [string[], string[]] = [[], []];
  const [first, last] = range?.map((column) => cells[column]) ?? [];
  if (first) values.push(last ? `${first}-${last}` : first);
  const mainColumn = valueColumns.length > 0 || range ? -1 : cells.findIndex((cell) => !/^\d*$/.test(cell));
  for (const [column, cell] of cells.entries()) {
    if (!cell || range?.includes(column)) continue;
    const isNamed = valueColumns.includes(column);
    if (!isNamed && mainColumn < 0) {
      remarks.push(cell);
      continue;
    }
    const found = readCell(cell, isNamed, takesAnyText);
    // Without a header, a later cell such as "vendor.example is ours" is a remark, though it starts with a value.
    const isRemark = !isNamed && column !== mainColumn && found.remark !== "" && values.length > 0;
    if (!isRemark) values.push(...found.values);
    remarks.push(isRemark ? cell : found.remark);
  }
  const text = trim(written.join(delimiter));
  if (values.length === 0 && mainColumn >= 0) {
    // Nothing looks like a value for certain, so the list's type decides about the first cell.
    const [cell = "", ...others] = cells.slice(mainColumn);
    const found = readCell(cell, true, takesAnyText);
    return { line, text, values: found.values, comment: joined([found.remark, ...others, comment]) };
  }
  return { line, text, values, comment: isRanking ? "" : joined([...remarks, comment]) };
}

const joined = (remarks: string[]) => remarks.filter((remark) => !/^\d*$/.test(remark)).join(", ");

function readCell(cell: string, isAnnounced: boolean, takesAnyText: boolean): ReturnType<typeof leadingValues> {
  const whole = { values: [cell], remark: "" };
  if (isAnnounced && !/[\s,;|-]/.test(cell)) return whole;
  // Some values have spaces of their own, such as a registry key, or a file's several hashes.
  const recognised = /\s/.test(cell) && !cell.includes("://") && recognise(cell);
  if (recognised && (isAnnounced || !cell.includes("/"))) return whole;
  const found = leadingValues(cell);
  if (found.values.length > 0 || !isAnnounced) return found;
  return takesAnyText ? whole : leadingValues(cell, true);
}

export async function* valueRows(
  lines: AsyncIterable<Line[]>,
  layout: Layout,
  takesAnyText: boolean,
): AsyncGenerator<WarningRow[]> {
  const rows: WarningRow[] = [];
  function take(row: Row) {
    if (row.line <= layout.headerLine || row.isComment || !withoutComment(row.cells.join(" "))) return;
    rows.push(readRow(row, layout, takesAnyText));
  }
  const splitter = layout.delimiter ? new RowSplitter(layout.delimiter, take) : undefined;
  for await (const batch of lines) {
    for (const { number, text: written } of batch) {
      const text = storable(written);
      if (splitter) splitter.push({ number, text: text.replace(SPREADSHEET_ERRORS, "") });
      // Most lines of a large list are one bare value.
      else if (number > layout.headerLine && /^(\w[\w.:/]*|[a-z][\w.-]*)$/i.test(text)) {
        rows.push({ line: number, text, values: [text] });
      } else take({ line: number, cells: [trim(text)] });
    }
    yield rows.splice(0);
  }
  splitter?.end();
  yield rows;
}
