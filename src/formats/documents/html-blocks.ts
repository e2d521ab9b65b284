// HTML to the headings, paragraphs and rows that a reader sees. Saved pages, mails and Word files all come this way.
import { parseTime } from "../../values/time.ts";
import { type Block, type Document, plainText } from "./document.ts";

const tags = (names: string) => new Set(names.split(" "));
const UNSEEN = tags("script style template noscript svg title select");
const PREFORMATTED = tags("pre textarea");
const ENDS_PARAGRAPH = tags(
  "address article aside blockquote br caption dd details div dl dt figcaption figure footer form h1 h2 h3 h4 h5 h6 " +
    "header hr li main nav ol p pre section summary table td textarea th tr ul",
);
const DATE_PROPERTY = /^(article:published_time|date|datepublished|dc\.date(\.issued)?|dcterms\.(date|issued))$/i;
/** A span is only believed this far, so that a few bytes cannot make a huge table. */
const MAX_SPAN = 50;

interface Cell {
  blocks: Block[];
  columns: number;
  rows: number;
}

interface Table {
  /** Those of the open row. */
  cells: Cell[];
  /** By column: the cells of earlier rows that reach further down. */
  spanning: (Cell | undefined)[];
}

const spanOf = (text?: string) => Math.min(MAX_SPAN, Math.max(1, Number.parseInt(text ?? "", 10) || 1));
const cellText = (cell?: Cell) =>
  cell?.blocks.map((block) => (block.kind === "row" ? "" : block.text)).join("\n") ?? "";

/** A cell that spans rows is repeated in each, since it is said of each. */
function endRow(table: Table): Block[] {
  const own = table.cells.splice(0);
  const blocks = own.flatMap((cell) => cell.blocks);
  const placed: (Cell | undefined)[] = [];
  const fillFromAbove = () => {
    for (let above = table.spanning[placed.length]; above; above = table.spanning[placed.length]) placed.push(above);
  };
  for (const cell of own) {
    fillFromAbove();
    placed.push(cell, ...Array<undefined>(cell.columns - 1));
  }
  fillFromAbove();
  table.spanning = placed.map((cell) => (cell && --cell.rows > 0 ? cell : undefined));

  // Mails and old pages use tables to lay out their text.
  const isLayout =
    placed.filter(Boolean).length < 2 ||
    blocks.some(({ kind }) => kind === "row") ||
    own.some((cell) => cell.blocks.length > 1 && cell.blocks.some(({ kind }) => kind === "heading"));
  return isLayout || !blocks[0] ? blocks : [{ kind: "row", line: blocks[0].line, cells: placed.map(cellText) }];
}

class BlockCollector {
  readonly document: Document = { blocks: [], margins: [] };
  /** The line of the file that the parser is on. */
  line = 1;
  readonly #tables: Table[] = [];
  #paragraph = { line: 1, text: "" };
  #unseen: string[] = [];
  #preformatted = 0;
  #isHeading = false;

  onopentag(name: string, attributes: Record<string, string>): void {
    if (UNSEEN.has(name)) this.#unseen.push(name);
    if (this.#unseen.length > 0) return;
    if (ENDS_PARAGRAPH.has(name)) this.#endParagraph();
    if (PREFORMATTED.has(name)) this.#preformatted++;
    if (/^h\d$/.test(name)) this.#isHeading = true;
    // A footnote's number would become part of the value before it.
    else if (name === "sup") this.ontext(" ");
    else if (name === "table") this.#tables.push({ cells: [], spanning: [] });
    else if (name === "td" || name === "th") {
      this.#tables
        .at(-1)
        ?.cells.push({ blocks: [], columns: spanOf(attributes.colspan), rows: spanOf(attributes.rowspan) });
    } else if (
      name === "meta" &&
      DATE_PROPERTY.test(attributes.property ?? attributes.name ?? attributes.itemprop ?? "")
    ) {
      this.document.date ??= parseTime(attributes.content ?? "");
    }
  }

  onclosetag(name: string): void {
    if (this.#unseen.length > 0) {
      if (UNSEEN.has(name)) this.#unseen.pop();
      return;
    }
    if (ENDS_PARAGRAPH.has(name)) this.#endParagraph();
    if (PREFORMATTED.has(name)) this.#preformatted--;
    if (/^h\d$/.test(name)) this.#isHeading = false;
    const table = name === "tr" || name === "table" ? this.#tables.at(-1) : undefined;
    if (!table) return;
    const blocks = endRow(table);
    if (name === "table") this.#tables.pop();
    for (const block of blocks) this.#add(block);
  }

  ontext(text: string): void {
    if (this.#unseen.join() === "title") this.document.title = (this.document.title ?? "") + text;
    if (this.#unseen.length > 0) return;
    if (!this.#paragraph.text.trim()) this.#paragraph.line = this.line;
    this.#paragraph.text += this.#preformatted > 0 ? text : text.replace(/\s+/g, " ");
  }

  onend(): void {
    this.#endParagraph();
  }

  #endParagraph() {
    const { line, text } = this.#paragraph;
    this.#paragraph = { line: this.line, text: "" };
    for (const [index, part] of plainText(text).trim().split("\n").entries()) {
      const kind = this.#isHeading ? "heading" : "paragraph";
      if (part || index > 0) this.#add({ kind, line: line + index, text: part.trim() });
    }
  }

  #add(block: Block) {
    const cell = this.#tables.findLast(({ cells }) => cells.length > 0)?.cells.at(-1);
    (cell ?? this.document).blocks.push(block);
  }
}

export async function documentOfHtml(texts: AsyncIterable<string> | Iterable<string>): Promise<Document> {
  const { Parser } = await import("htmlparser2");
  const collector = new BlockCollector();
  const parser = new Parser(collector);
  for await (const text of texts) {
    // The parser does not count lines, so it is given one at a time.
    for (const line of text.split(/(?<=\n)/)) {
      parser.write(line);
      if (line.endsWith("\n")) collector.line++;
    }
  }
  parser.end();
  return collector.document;
}

/** For HTML that a library made, whose lines mean nothing to the sender: each block counts as a line. */
export const numberedByBlock = (blocks: Block[]): Block[] =>
  blocks.map((block, index) => ({ ...block, line: index + 1 }));
