import PdfKit from "pdfkit";
import type { TextStyle } from "./lines.ts";

/** A pdfkit document that draws a line of text in as many fonts as it needs. */
export class Canvas extends PdfKit {
  private actualText: string | undefined;

  constructor(title: string) {
    const info = { Title: title, Creator: "threatkeep" };
    // pdfkit's cache is turned off, because it would keep the layout of every word until the last page.
    super({ size: "A4", margin: 0, font: "", fontLayoutCache: false, autoFirstPage: false, displayTitle: true, info });
  }

  /** Draws one line, with its top left corner at `x` and `y`. */
  line(text: string, style: TextStyle, x: number, y: number): void {
    const options = { lineBreak: false, baseline: "alphabetic" } as const;
    let left = x;
    this.fillColor(style.color);
    for (const run of style.runsOf(text)) {
      this.actualText = run.actualText;
      // pdfkit takes an open font, although its types do not say so.
      this.font(run.font as never, style.size).text(run.text, left, y + style.size * 1.1, options);
      left = this.x;
    }
  }

  box(x: number, y: number, width: number, height: number, color: string): void {
    this.rect(x, y, width, height).fill(color);
  }

  /** The actual text must be marked inside the text object: poppler misplaces what is marked around one. */
  override addContent(operator: string): this {
    if (operator === "ET" && this.actualText) this.endMarkedContent();
    super.addContent(operator);
    if (operator === "BT" && this.actualText) this.markContent("Span", { actual: this.actualText });
    return this;
  }

  /** The bytes that are ready. */
  *drain(): Generator<Buffer> {
    for (let bytes = this.read(); bytes !== null; bytes = this.read()) yield bytes as Buffer;
  }
}
