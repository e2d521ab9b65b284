// Splits lines into cells. A CSV library would stop at a stray quote, or swallow the rest of the
// file into one cell; here it costs nothing, and every row keeps its line number.

import type { Line } from "../../io/text.ts";
import { trim } from "../../values/text.ts";
import type { Row } from "./header.ts";
import { withoutFormulaGuard } from "./write-csv.ts";

/** A quote that is still open after this much was a stray one. */
const MAX_CELL_LINES = 1000;
const MAX_CELL_LENGTH = 200_000;
const MAX_LONG_CELLS = 20;

/** Our own CSV puts an apostrophe before what a spreadsheet would run, and Excel users write ="text". */
const tidy = (cell: string) =>
  /^\w(.*\w)?$/.test(cell) ? cell : withoutFormulaGuard(trim(cell).replace(/^="(.*)"$/, "$1"));

function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/** Returns undefined if a quoted cell goes on past the end of the text. A quote that ends no cell is text. */
function splitQuoted(text: string, delimiter: string): string[] | undefined {
  const cells: string[] = [];
  for (let at = 0; at <= text.length; ) {
    while (text[at] === " ") at++;
    const isQuoted = text[at] === '"';
    const close = isQuoted ? closingQuote(text, at + 1) : at;
    if (close < 0) return undefined;
    const next = text.indexOf(delimiter, close);
    const end = next < 0 ? text.length : next;
    const endsAtQuote = isQuoted && text.slice(close + 1, end).trim() === "";
    if (isQuoted && !endsAtQuote && text.slice(at, close).includes("\n")) return [];
    cells.push(tidy(endsAtQuote ? text.slice(at + 1, close).replaceAll('""', '"') : text.slice(at, end)));
    at = end + 1;
  }
  return cells;
}

export class RowSplitter {
  /** The lines of a row whose quoted cell is still open. */
  #open: Line[] = [];
  #openLength = 0;
  #longCells = 0;
  readonly #comment: RegExp;

  constructor(
    private readonly delimiter: string,
    private readonly emit: (row: Row) => void,
  ) {
    this.#comment = delimiter === ";" ? /^ *(#+|\/\/)/ : /^ *(#+|\/\/|;)/;
  }

  push(line: Line): void {
    if (this.#open.length > 0) {
      this.#continueRow(line);
      return;
    }
    // A Zeek file that was saved as CSV has this word before its header.
    const written = line.text.startsWith(`#fields${this.delimiter}`) ? line.text.slice("#fields,".length) : line.text;
    const isComment = this.#comment.test(written);
    const text = isComment ? written.replace(this.#comment, "") : written;
    const cells = text.includes('"') ? splitQuoted(text, this.delimiter) : text.split(this.delimiter).map(tidy);
    if (cells) this.emit({ line: line.number, cells, isComment });
    else if (!isComment) [this.#open, this.#openLength, this.#longCells] = [[line], 0, 0];
  }

  end(): void {
    while (this.#open.length > 0) this.#giveUp();
  }

  #continueRow(line: Line) {
    const open = this.#open;
    open.push(line);
    this.#openLength += line.text.length;
    const mayClose = closingQuote(line.text, 0) >= 0;
    const cells = mayClose ? splitQuoted(open.map(({ text }) => text).join("\n"), this.delimiter) : undefined;
    if (cells?.length) {
      this.#open = [];
      this.emit({ line: open[0]?.number ?? line.number, cells });
    } else if (
      cells ||
      (mayClose && ++this.#longCells > MAX_LONG_CELLS) ||
      open.length > MAX_CELL_LINES ||
      this.#openLength > MAX_CELL_LENGTH
    ) {
      this.#giveUp();
    }
  }

  /** Reads the first of the open lines as if it had no quotes, and the others anew. */
  #giveUp() {
    const [first, ...others] = this.#open;
    this.#open = [];
    if (!first) return;
    const cells = first.text.split(this.delimiter).map((cell) => tidy(cell.replace(/^ *"|" *$/g, "")));
    this.emit({ line: first.number, cells });
    for (const line of others) this.push(line);
  }
}
