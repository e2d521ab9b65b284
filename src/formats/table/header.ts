// Finds a table's header, below any title, and inside a comment too.

import { namesOtherDigests } from "../reading/digests.ts";
import type { ReadOptions } from "../reading/format.ts";
import { roleOf } from "./column-names.ts";
import { isTypeName, leadingValue } from "./value-columns.ts";

export interface Row {
  line: number;
  /** Trimmed. */
  cells: string[];
  isComment?: boolean;
}

const filledCells = ({ cells }: Row) => cells.filter(Boolean).length;
const holdsValue = ({ cells }: Row) => cells.some(leadingValue);

export function usualWidth(rows: Row[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of rows) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].sort(([oneWidth, one], [otherWidth, other]) => other - one || otherWidth - oneWidth)[0]?.[0] ?? 0;
}

/** How much a row reads like a header: from 2 up, it may be one. */
export function headerScore(row: Row, below: Row[], options: ReadOptions): number {
  if (holdsValue(row)) return 0;
  const scores = row.cells.map((cell, index): number => {
    // A column of fingerprints has no indicators, but only its name can show that.
    if (/^[\da-f]{32,64}$/i.test(below[0]?.cells[index] ?? "") && namesOtherDigests(cell)) return 2;
    const role = cell ? roleOf(cell) : undefined;
    if (role?.holds !== "values") return role && role.holds !== "context" && role.holds !== "verdicts" ? 1 : 0;
    // In "mutex,Global\x" the first cell is a type, like those below it.
    const isType = role.type && below.slice(0, 3).some(({ cells }) => isTypeName(cells[index] ?? "", options));
    return isType ? 0 : 2;
  });
  return scores.reduce((sum, score) => sum + score, 0);
}

export function findHeader(rows: Row[], options: ReadOptions): Row | undefined {
  const data = rows.filter((row) => !row.isComment);
  const width = usualWidth(data);
  const firstValue = data.find(holdsValue);
  const above: Row[] = [];
  let best: { row: Row; score: number } | undefined;
  for (const row of rows) {
    const below = data.filter(({ line }) => line > row.line);
    // A title may hold a link, but it is narrower than the table.
    const isBelowData = above.length > 3 || above.some((earlier) => filledCells(earlier) >= filledCells(row));
    const fits = !isBelowData && (!row.isComment || row.cells.length === width) && (width < 2 || row.cells.length > 1);
    const score = fits ? headerScore(row, below, options) : 0;
    if (score >= 2 && (!best || (above.length === 0 && score >= best.score))) best = { row, score };
    if (!row.isComment && holdsValue(row) && above.push(row) > 3) break;
  }
  if (best) return best.row;
  // Names that mean nothing here, such as those of another language.
  const last = firstValue ? data[data.indexOf(firstValue) - 1] : data[0];
  // In a table with no header, the first row names a type as those below it do.
  const isTypeOfRow = (cell: string, index: number) =>
    isTypeName(cell, options) && !leadingValue(firstValue?.cells[index] ?? "");
  const isWords = last?.cells.every(
    (cell, index) => !/\d{4}|\d\.\d|^\d+$|[\\@]/.test(cell) && !isTypeOfRow(cell, index),
  );
  const isWanted = options.columns?.some((name) => !/^\d+$/.test(name));
  return last && (isWanted || ((firstValue || !options.columns) && isWords && filledCells(last) >= Math.min(2, width)))
    ? last
    : undefined;
}
