// Excel workbooks. Every sheet is a table; a line number is the number of the row.

import type { ByteSource } from "../../io/bytes.ts";
import { readText } from "../../io/text.ts";
import { child, splitXml, type XmlNode } from "../../io/xml-stream.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { trim } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { dateAbove } from "../reading/about-file.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { markingAbove, strictestOf } from "../reading/marking.ts";
import { MAX_COLUMNS } from "./layout.ts";
import { TableReader } from "./table-reader.ts";

/** Cells point into one list of texts, which must be held in memory. */
const MAX_SHARED_LENGTH = 64_000_000;

const elements = (part: ByteSource, name: string) => splitXml(readText(part, "utf-8"), (node) => node.name === name);

/** A text may come in runs of different styles. Control characters are written as `_x000D_`. */
function textIn(node: XmlNode | undefined): string {
  const runs = node?.children.map((each) =>
    each.name === "r" ? child(each, "t") : each.name === "t" ? each : undefined,
  );
  const text = runs?.map((run) => run?.text ?? "").join("") ?? "";
  return text.replace(/_x([\dA-F]{4})_/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
}

async function readSharedTexts(part?: ByteSource): Promise<string[]> {
  const texts: string[] = [];
  let length = 0;
  for await (const nodes of part ? elements(part, "si") : []) {
    for (const text of nodes.map(textIn)) {
      length += text.length + 16;
      // A copy, since a piece of a string keeps the whole of it alive.
      texts.push(Buffer.from(text).toString());
    }
    if (length > MAX_SHARED_LENGTH) {
      throw new Refusal(
        "tooLarge",
        `The workbook has more text than the limit of ${MAX_SHARED_LENGTH} characters. Save it as CSV.`,
      );
    }
  }
  return texts;
}

/** Workbooks that began on a Mac count their days from 1904. */
async function epochOf(workbook?: ByteSource): Promise<Millis | undefined> {
  for await (const [settings] of workbook ? elements(workbook, "workbookPr") : []) {
    if (/^(1|true)$/.test(settings?.attributes.get("date1904") ?? "")) return Date.UTC(1904, 0, 1);
  }
  return undefined;
}

function cellsOf(row: XmlNode, shared: string[]): string[] {
  const cells: string[] = [];
  for (const cell of row.children) {
    const letters = /^[A-Z]{1,3}/.exec(cell.attributes.get("r") ?? "")?.[0] ?? "";
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) || cells.length + 1;
    const [kind, value = ""] = [cell.attributes.get("t"), child(cell, "v")?.text];
    const text =
      kind === "s" ? shared[Number.parseInt(value, 10)] : kind === "inlineStr" ? textIn(child(cell, "is")) : value;
    if (column <= MAX_COLUMNS) cells[column - 1] = trim(kind === "e" ? "" : (text ?? ""));
  }
  return Array.from(cells, (cell) => cell ?? "");
}

async function textOf(sheets: [string, ByteSource][], shared: string[], length: number): Promise<string> {
  let text = "";
  for (const [, sheet] of sheets) {
    for await (const rows of elements(sheet, "row")) {
      for (const cell of rows.flatMap((row) => cellsOf(row, shared))) {
        if (text.length >= length) return text;
        if (cell) text += `${cell}\n`;
      }
    }
  }
  return text;
}

export const xlsx: ImportFormat = {
  name: "xlsx",
  matches: ({ archive }) => archive?.has("xl/workbook.xml") ?? false,
  async *read({ archive }, found) {
    if (!archive) throw invalid("The file is not an Excel workbook.");
    found.epoch = await epochOf(archive.get("xl/workbook.xml"));
    const shared = await readSharedTexts([...archive].find(([path]) => /^xl\/sharedStrings\.xml$/i.test(path))?.[1]);
    const sheets = [...archive]
      .filter(([path]) => /^xl\/worksheets\/[^/]+\.xml$/.test(path))
      .sort(([one], [other]) => one.localeCompare(other, "en", { numeric: true }));
    if (found.options.textLength) {
      found.text = await textOf(sheets, shared, found.options.textLength);
      return;
    }
    const tables: TableReader[] = [];
    for (const [, sheet] of sheets) {
      const table = new TableReader(found);
      let line = 0;
      yield* stepThrough(elements(sheet, "row"), (row) => {
        const cells = cellsOf(row, shared);
        line = Number(row.attributes.get("r")) || line + 1;
        if (line <= 10) {
          const title = [{ number: line, text: cells.filter(Boolean).join(" ") }];
          const isTitle = cells.filter(Boolean).length <= 2;
          if (isTitle || !found.labels) found.labels = strictestOf(found.labels, markingAbove(title, found));
          if (isTitle) found.lastSeen ??= dateAbove(title, found);
        }
        table.push({ line, cells });
      });
      table.end();
      if (line > 0 && !table.hasValues)
        found.note("Skipped sheets with no column of indicators.", `Sheet ${tables.length + 1}`);
      tables.push(table);
    }
    if (!tables.some(({ hasValues }) => hasValues)) throw (tables[0] ?? new TableReader(found)).refusal();
    found.refuseIfMostlyRejected("table");
  },
};
