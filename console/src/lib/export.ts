export type Cell = string | number | boolean | undefined;

/** A leading apostrophe keeps a spreadsheet from running the cell as a formula. The import takes it off again. */
function csvCell(cell: Cell): string {
  const text = typeof cell === "string" ? cell.replace(/^(?='*[=+\-@\t\r])/, "'") : String(cell ?? "");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const toCsv = (rows: Cell[][]) => rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");

export function saveFile(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
