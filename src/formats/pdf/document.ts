// A document as plain data, ready to be written as a PDF.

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
  /** A section with nothing in it is left out. */
  sections: readonly PdfSection[];
}
