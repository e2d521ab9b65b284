// A document as plain data, and its PDF. The libraries and fonts are loaded by the first PDF, not at start.

export type PdfRows = Iterable<readonly string[]> | AsyncIterable<readonly string[]>;

export type PdfBlock =
  | { kind: "paragraph"; text: string }
  | { kind: "fields"; rows: readonly (readonly [label: string, value: string])[] }
  /** A column's `width` is its share of the page, 1 unless given. The headings repeat on each page. */
  | { kind: "table"; columns: readonly { heading: string; width?: number }[]; rows: PdfRows };

export interface PdfSection {
  heading: string;
  blocks: readonly PdfBlock[];
}

export interface PdfDocument {
  title: string;
  subtitle?: string;
  /** Printed at the top and the bottom of every page. A TLP label gets its colour. */
  marking?: string;
  /** Printed beside the number of every page. */
  footer?: string;
  /** One with nothing in it is left out. */
  sections: readonly PdfSection[];
}

/** Streams the PDF a page at a time. Rows are read only as fast as the pages are taken. */
export async function* writePdf(document: PdfDocument): AsyncGenerator<Buffer> {
  const { PageWriter } = await import("./pages.ts");
  yield* new PageWriter(document).write();
}
