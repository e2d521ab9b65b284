// Runs of text to paragraphs and tables. Runs that are drawn one below the other are a stack: a paragraph or a
// cell. Stacks that are drawn side by side are a row.
import type { Block } from "../document.ts";
import { isBeneath, letterWidth, overlap, type Run } from "./runs.ts";

class Stack {
  left = Number.POSITIVE_INFINITY;
  right = Number.NEGATIVE_INFINITY;
  readonly runs: Run[] = [];

  constructor(runs: Run[]) {
    for (const run of runs) this.add(run);
  }

  add(run: Run): void {
    this.runs.push(run);
    [this.left, this.right] = [Math.min(this.left, run.left), Math.max(this.right, run.right)];
  }

  get first(): Run {
    return this.runs[0] as Run;
  }

  get last(): Run {
    return this.runs.at(-1) as Run;
  }

  /** The lines that were wrapped are joined again. Those that their author ended stay apart. */
  get lines(): { page: number; text: string }[] {
    const lines: { page: number; text: string }[] = [];
    for (const [index, run] of this.runs.entries()) {
      const [above, line] = [this.runs[index - 1], lines.at(-1)];
      if (above && line && this.#wrapsInto(above, run, line.text)) line.text = `${line.text} ${run.text}`.trim();
      else if (run.text) lines.push({ page: run.page, text: run.text });
    }
    return lines;
  }

  #wrapsInto(above: Run, run: Run, textSoFar: string): boolean {
    const nextWord = (run.text.split(" ", 1)[0] ?? "").length + 1;
    const isFull = above.right + 1.3 * nextWord * Math.min(letterWidth(above), 0.6 * above.size) > this.right;
    const isSentence = /\p{L}{2} \p{L}+ \p{L}/u.test(textSoFar.slice(-200)) || /^\p{Ll}+( |$)/u.test(run.text);
    const startsItem = /^([-–•*·▪\uf0b7]|\d{1,3}[.)] |[\w -]{1,20}: )/.test(run.text);
    return isFull && isSentence && !startsItem && !textSoFar.endsWith(":") && run.y - above.y < 1.75 * run.size;
  }
}

/** The text just below a table is drawn after its last cell, and starts far to the left of it. */
const leavesCell = (upper: Run, lower: Run) =>
  lower.left < upper.left - 6 * upper.size &&
  Math.abs(lower.left + lower.right - upper.left - upper.right) > 2 * upper.size;

function stacksOf(runs: Run[]): Stack[] {
  const stacks: Stack[] = [];
  for (const run of runs) {
    const stack = stacks.at(-1);
    if (stack && isBeneath(stack.last, run) && !leavesCell(stack.last, run)) stack.add(run);
    else stacks.push(new Stack([run]));
  }
  return stacks;
}

/** The text just above a table is drawn above its first cell, and so passes for part of it. Gives that text. */
function takeTextAbove(row: Stack[], next: Stack): Stack | undefined {
  const [stack] = row;
  if (!stack || row.length > 1) return undefined;
  const isCentred = Math.abs(stack.first.y + stack.last.y - next.first.y - next.last.y) < stack.first.size;
  let cut = isCentred ? 0 : stack.runs.findIndex(({ y, size }) => y > next.first.y - size / 2);
  // A line that was emptied belongs with the one that took its text.
  while (cut > 0 && !stack.runs[cut]?.text) cut--;
  if (cut <= 0) return undefined;
  row[0] = new Stack(stack.runs.slice(cut));
  return new Stack(stack.runs.slice(0, cut));
}

/** Two columns of running text also stand side by side, but no cell is so tall. */
const MAX_CELL_LINES = 25;

function rowsOf(stacks: Stack[]): Stack[][] {
  const rows: Stack[][] = [];
  for (const stack of stacks) {
    const row = rows.at(-1) ?? [];
    const before = row.at(-1);
    const slack = stack.first.size / 2;
    const isLevel = row.some(({ first, last }) => stack.first.y < last.y + slack && stack.last.y > first.y - slack);
    if (!before || !isLevel || stack.first.left < before.last.right - slack || stack.runs.length > MAX_CELL_LINES) {
      rows.push([stack]);
      continue;
    }
    const above = takeTextAbove(row, stack);
    if (above) rows.splice(-1, 0, [above]);
    row.push(stack);
  }
  return rows;
}

const cellText = (stack: Stack) => stack.lines.map(({ text }) => text).join("\n");

/** An empty cell draws nothing, so a short row's cells are put below the columns that they stand under, if they do. */
function cellsUnder(columns: Stack[], row: Stack[]): string[] | undefined {
  if (row.length >= columns.length) return undefined;
  const cells = columns.map(() => "");
  for (const stack of row) {
    const fits = columns.map((column) => overlap(column, stack));
    const index = fits.indexOf(Math.max(...fits));
    if (cells[index]) return undefined;
    cells[index] = cellText(stack);
  }
  return cells;
}

function usualSize(runs: Run[]): number {
  const letters = new Map<number, number>();
  for (const { size, text } of runs) letters.set(Math.round(size), (letters.get(Math.round(size)) ?? 0) + text.length);
  return [...letters].sort(([, one], [, other]) => other - one)[0]?.[0] ?? 0;
}

const isBullet = (stack?: Stack) =>
  stack?.runs.length === 1 && /^([^\p{L}\d]|o|\d{1,3}[.)]|\[\d+\])$/u.test(stack.first.text);

export function blocksOf(runs: Run[]): Block[] {
  const [blocks, bodySize] = [[] as Block[], usualSize(runs)];
  let columns: Stack[] = [];
  for (const stacks of rowsOf(stacksOf(runs))) {
    const row = stacks.length === 2 && isBullet(stacks[0]) ? stacks.slice(1) : stacks;
    const [stack] = row as [Stack];
    if (row.length > 1) {
      const cells = cellsUnder(columns, row);
      if (!cells) columns = row;
      blocks.push({ kind: "row", line: stack.first.page, cells: cells ?? row.map(cellText) });
      continue;
    }
    const lines = stack.lines;
    if (lines.length > 0) columns = [];
    if (stack.first.size > 1.15 * bodySize && stack.runs.length <= 3 && lines.length > 0) {
      blocks.push({ kind: "heading", line: stack.first.page, text: lines.map(({ text }) => text).join(" ") });
    } else {
      for (const { page, text } of lines) blocks.push({ kind: "paragraph", line: page, text });
    }
  }
  return blocks;
}
