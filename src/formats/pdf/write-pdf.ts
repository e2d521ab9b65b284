import type { PdfDocument } from "./document.ts";

/** Streams the PDF a page at a time. Rows are read only as fast as the pages are taken. */
export async function* writePdf(document: PdfDocument): AsyncGenerator<Buffer> {
  // The libraries and fonts are loaded for the first PDF, so that the server starts quickly.
  const { PageWriter } = await import("./pages.ts");
  yield* new PageWriter(document).write();
}
