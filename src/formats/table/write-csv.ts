// CSV that a spreadsheet shows as text and never runs. The importer undoes the guard.

export type CsvCell = string | number | boolean | null | undefined;

// Text that already has apostrophes before such a character gets one more, so that removing one restores it.
const FORMULA = /^'*[=+\-@\t\r]/;
// Spreadsheets in many locales split at a semicolon or a tab, which would start a new cell.
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** The text with an apostrophe before it, if a spreadsheet would take it for a formula. */
export const withFormulaGuard = (text: string) => (FORMULA.test(text) ? `'${text}` : text);

/** A number is written as it is, and what is unset as an empty cell. */
function csvCell(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = withFormulaGuard(cell);
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** One record, with its line break. */
export function csvLine(cells: readonly CsvCell[], lineBreak = "\n"): string {
  let line: string | undefined;
  for (const cell of cells) line = line === undefined ? csvCell(cell) : `${line},${csvCell(cell)}`;
  return (line ?? "") + lineBreak;
}

/** The text of a cell as it was before `csvLine` guarded it. */
export const withoutFormulaGuard = (cell: string) =>
  cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
