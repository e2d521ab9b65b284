// Flows a document down A4 pages. Everything is a row of cells, and a row may run over any number of pages.
import { setImmediate as nextTurn } from "node:timers/promises";
import { findTlpLabel } from "../../values/access.ts";
import { Canvas } from "./canvas.ts";
import type { PdfBlock, PdfDocument } from "./document.ts";
import { Typeface } from "./fonts.ts";
import { TextStyle } from "./lines.ts";

// In points.
const [LEFT, WIDTH, TOP, BOTTOM] = [50, 495, 62, 780];
const [HEADER_Y, FOOTER_Y] = [28, 800];
const [GUTTER, PADDING, LABEL_WIDTH] = [10, 3, 130];
/** A heading is not left alone at the foot of a page. */
const ROOM_FOR_HEADING = 100;
/** A row of up to this many lines moves to the next page rather than break. */
const LINES_KEPT_TOGETHER = 6;

const [INK, MUTED, ACCENT, RULE] = ["#1a2230", "#5b6575", "#1d4e89", "#d9dee6"];

interface Cell {
  text: string;
  style: TextStyle;
  width: number;
}

type Table = Extract<PdfBlock, { kind: "table" }>;
type Output = AsyncGenerator<Buffer>;

/** The first line of every cell, then the second, and so on. */
function* linesAcross(cells: Cell[]): Generator<string[], void> {
  const wrapped = cells.map(({ text, style, width }) => style.wrap(text, width - GUTTER));
  for (;;) {
    const next = wrapped.map((lines) => lines.next());
    if (next.every(({ done }) => done)) return;
    yield next.map(({ value }) => value ?? "");
  }
}

/** Takes the first `count` of `items`, and leaves the iterator open for the rest. */
const take = <T>(items: Iterator<T, void>, count: number) =>
  Array.from({ length: count }, () => items.next()).flatMap((next) => (next.done ? [] : [next.value]));

export class PageWriter {
  readonly #canvas: Canvas;
  readonly #regular = new Typeface(400);
  readonly #bold = new Typeface(650);
  readonly #styles = {
    title: new TextStyle(this.#bold, 20, INK),
    subtitle: new TextStyle(this.#regular, 11, MUTED),
    heading: new TextStyle(this.#bold, 12, ACCENT),
    column: new TextStyle(this.#bold, 8.5, MUTED),
    label: new TextStyle(this.#regular, 9, MUTED),
    body: new TextStyle(this.#regular, 9, INK),
    footer: new TextStyle(this.#regular, 8, MUTED),
  };
  #y = TOP;
  #pageNumber = 0;
  /** A heading is held back until its section's first row comes, so that an empty section prints nothing. */
  #pendingHeading: string | undefined;
  /** The headings of the table that is being written. */
  #repeatedRow: Cell[] | undefined;

  constructor(private readonly document: PdfDocument) {
    this.#canvas = new Canvas(document.title);
  }

  async *write(): Output {
    const { title, subtitle, sections } = this.document;
    yield* this.#newPage();
    yield* this.#paragraph(title, this.#styles.title);
    if (subtitle) yield* this.#paragraph(subtitle, this.#styles.subtitle);
    for (const { heading, blocks } of sections) {
      this.#pendingHeading = heading;
      for (const block of blocks) yield* this.#block(block);
    }
    this.#canvas.end();
    for await (const bytes of this.#canvas) yield bytes as Buffer;
  }

  async *#block(block: PdfBlock): Output {
    const { label, body } = this.#styles;
    if (block.kind === "table") {
      yield* this.#table(block);
    } else if (block.kind === "fields") {
      for (const [name, value] of block.rows) {
        yield* this.#heading();
        yield* this.#ruledRow([
          { text: name, style: label, width: LABEL_WIDTH },
          { text: value, style: body, width: WIDTH - LABEL_WIDTH },
        ]);
      }
    } else if (block.text.trim()) {
      yield* this.#heading();
      yield* this.#paragraph(block.text, body);
    }
  }

  async *#table({ columns, rows }: Table): Output {
    const shares = columns.reduce((sum, { width = 1 }) => sum + width, 0);
    const cellsOf = (texts: readonly string[], style: TextStyle) =>
      columns.map(({ width = 1 }, index) => ({ text: texts[index] ?? "", style, width: (WIDTH * width) / shares }));
    const headings = columns.map(({ heading }) => heading);
    for await (const row of rows) {
      if (!this.#repeatedRow) {
        yield* this.#heading();
        yield* this.#makeRoom(ROOM_FOR_HEADING / 2);
        yield* this.#ruledRow(cellsOf(headings, this.#styles.column));
        this.#repeatedRow = cellsOf(headings, this.#styles.column);
      }
      yield* this.#ruledRow(cellsOf(row, this.#styles.body));
    }
    this.#repeatedRow = undefined;
  }

  async *#heading(): Output {
    const heading = this.#pendingHeading;
    if (heading === undefined) return;
    this.#pendingHeading = undefined;
    this.#y += 16;
    yield* this.#makeRoom(ROOM_FOR_HEADING);
    yield* this.#paragraph(heading, this.#styles.heading);
    this.#canvas.box(LEFT, this.#y, WIDTH, 1, ACCENT);
    this.#y += 2;
  }

  #paragraph(text: string, style: TextStyle): Output {
    return this.#row([{ text, style, width: WIDTH }]);
  }

  async *#ruledRow(cells: Cell[]): Output {
    yield* this.#row(cells);
    this.#canvas.box(LEFT, this.#y, WIDTH, 0.5, RULE);
  }

  async *#row(cells: Cell[]): Output {
    const height = Math.max(...cells.map(({ style }) => style.lineHeight));
    const lines = linesAcross(cells);
    const first = take(lines, LINES_KEPT_TOGETHER);
    yield* this.#makeRoom(first.length * height + PADDING);
    this.#y += PADDING;
    for (const part of [first, lines]) {
      for (const texts of part) {
        yield* this.#makeRoom(height);
        this.#drawAcross(cells, texts);
        this.#y += height;
        await nextTurn();
      }
    }
    this.#y += PADDING;
  }

  #drawAcross(cells: Cell[], texts: string[]): void {
    let x = LEFT;
    for (const [index, { style, width }] of cells.entries()) {
      this.#canvas.line(texts[index] ?? "", style, x, this.#y);
      x += width;
    }
  }

  async *#makeRoom(height: number): Output {
    if (this.#y + height > BOTTOM) yield* this.#newPage();
  }

  async *#newPage(): Output {
    this.#canvas.addPage();
    this.#pageNumber++;
    this.#y = TOP;
    this.#drawMargins();
    yield* this.#canvas.drain();
    if (this.#repeatedRow) yield* this.#ruledRow(this.#repeatedRow);
  }

  #drawMargins(): void {
    const { marking, footer } = this.document;
    const page = `Page ${this.#pageNumber}${footer ? `  ·  ${footer}` : ""}`;
    const [line = ""] = this.#styles.footer.wrap(page, WIDTH * 0.6);
    this.#canvas.line(line, this.#styles.footer, LEFT, FOOTER_Y);
    if (!marking) return;
    // The TLP standard asks for its colours on black, at the right of the header and the footer.
    const style = new TextStyle(this.#bold, 10, `#${findTlpLabel(marking)?.color ?? "FFFFFF"}`);
    const [text = ""] = style.wrap(marking, WIDTH * 0.35);
    const width = style.widthOf(text) + GUTTER;
    for (const y of [HEADER_Y, FOOTER_Y - 2]) {
      this.#canvas.box(LEFT + WIDTH - width, y, width, style.lineHeight, "#000000");
      this.#canvas.line(text, style, LEFT + WIDTH - width + GUTTER / 2, y);
    }
  }
}
