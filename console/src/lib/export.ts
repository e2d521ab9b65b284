import { type CsvCell, csvLine } from "../../../src/formats/table/write-csv.ts";

export type Cell = CsvCell;

export const toCsv = (rows: Cell[][]) => rows.map((row) => csvLine(row, "\r\n")).join("");

export function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
