// A PDF holds no lines, paragraphs or tables: only pieces of text, each with its place on a page.
import type { StructuredTextItem } from "unpdf";
import { plainText } from "../document.ts";

/** Text on one line with no wide gap in it: a line of a paragraph, or of one cell. Lengths are in points. */
export interface Run {
  text: string;
  page: number;
  left: number;
  right: number;
  /** Of its baseline, counted down from the top. */
  y: number;
  /** Of its letters. */
  size: number;
}

export interface Page {
  width: number;
  height: number;
  /** In the order in which they were drawn, which is nearly always the order of reading. */
  runs: Run[];
}

/** Gaps, as shares of the letters' size. */
const WORD_GAP = 0.15;
const CELL_GAP = 1;

export type Piece = Pick<StructuredTextItem, "str" | "x" | "y" | "width" | "fontSize">;

export function runsOf(pieces: Piece[], page: number): Run[] {
  const runs: Run[] = [];
  for (const { str, x, y, width, fontSize: size } of pieces) {
    // A soft hyphen that ends a piece was drawn, since the line broke there.
    const text = plainText(str.replace(/(?<=\w)\u00ad$/, "-"));
    if (!text.trim()) continue;
    const run = runs.at(-1);
    const em = Math.max(size, run?.size ?? 0);
    const gap = run ? (x - run.right) / em : 0;
    if (!run || Math.abs(y - run.y) > 0.5 * em || gap > CELL_GAP || gap < -CELL_GAP) {
      runs.push({ text, page, left: x, right: x + width, y, size });
      continue;
    }
    const isFootnoteMark = size < 0.85 * run.size && run.y - y > 0.2 * em;
    run.text += gap > WORD_GAP || isFootnoteMark ? ` ${text}` : text;
    run.right = Math.max(run.right, x + width);
    if (size > run.size) Object.assign(run, { size, y });
  }
  return runs.map((run) => ({ ...run, text: run.text.replace(/\s+/g, " ").trim() }));
}

export const overlap = (one: Pick<Run, "left" | "right">, other: Pick<Run, "left" | "right">) =>
  Math.min(one.right, other.right) - Math.max(one.left, other.left);

/** The lower run is on the next line, with no more space between them than a paragraph or cell may have. */
export function isBeneath(upper: Run, lower: Run): boolean {
  const drop = (lower.y - upper.y) / upper.size;
  return drop > 0.6 && drop < 2.1 && overlap(upper, lower) > 0 && Math.abs(upper.size - lower.size) < 0.2 * upper.size;
}

export const letterWidth = ({ left, right, text }: Run) => (right - left) / Math.max(1, text.length);
