// PDF reports. A line number is the number of the page.
import { collect } from "../../../io/bytes.ts";
import { invalid, messageOf } from "../../../values/errors.ts";
import type { ImportFormat } from "../../reading/format.ts";
import type { Document } from "../document.ts";
import { readDocument } from "../read-document.ts";
import { blocksOf } from "./layout.ts";
import { splitMargins } from "./margins.ts";
import { mendBrokenValues } from "./mend.ts";
import { type Page, runsOf } from "./runs.ts";

interface PdfContent extends Pick<Document, "title" | "date"> {
  pages: Page[];
}

async function extract({ getDocumentProxy, getMeta }: typeof import("unpdf"), bytes: Buffer): Promise<PdfContent> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    const pages: Page[] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      // The viewport counts from the top left corner, also of a page that is turned on its side.
      const viewport = page.getViewport({ scale: 1 });
      const pieces = (await page.getTextContent()).items.flatMap((item) => {
        if (!("str" in item)) return [];
        const [, , c, d, left, bottom] = item.transform;
        const [x, y] = viewport.convertToViewportPoint(left, bottom);
        return { str: item.str, x, y, width: item.width, fontSize: Math.hypot(c, d) || 1 };
      });
      pages.push({ width: viewport.width, height: viewport.height, runs: runsOf(pieces, number) });
      page.cleanup();
    }
    const { info } = await getMeta(pdf, { parseDates: true });
    return { pages, title: info.Title, date: info.CreationDate?.getTime() };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

function refusalOf(error: unknown) {
  return error instanceof Error && error.name === "PasswordException"
    ? invalid("The PDF is encrypted with a password. Open it, save a copy without the password, and import that.")
    : invalid(`The PDF is damaged or cut short: ${messageOf(error).replace(/\.$/, "")}.`);
}

export const isPdf = (magic: string) => magic.trimStart().startsWith("%PDF-");

export const pdf: ImportFormat = {
  name: "pdf",
  isDocument: true,
  matches: ({ magic }) => isPdf(magic),
  async *read({ source }, found) {
    const unpdf = await import("unpdf");
    // Here, so that a library that fails to load is not taken for a damaged file.
    await unpdf.getResolvedPDFJS();
    const { pages, title, date } = await extract(unpdf, await collect(source.read())).catch((error) => {
      throw refusalOf(error);
    });
    const { body, margins } = splitMargins(pages);
    if (body.length === 0) {
      throw invalid(
        "The PDF has no text, only pictures, as a scanned one has. Run it through OCR, and import the result.",
      );
    }
    const pagesWithText = new Set(body.map(({ page }) => page));
    for (let page = 1; page <= pages.length; page++) {
      if (!pagesWithText.has(page))
        found.note("Skipped pages that have no text, such as scanned ones.", `Page ${page}`);
    }
    const { doubtfulWords } = mendBrokenValues(body, (page) => pages[page - 1]?.width ?? 0);
    yield* readDocument({ blocks: blocksOf(body), margins, title, date, doubtfulWords }, found);
  },
};
