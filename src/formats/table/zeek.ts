// Zeek's intelligence files: tabs, no quotes, and the names of the columns after "#fields".
import { readAboutFile } from "../reading/about-file.ts";
import { type ImportFormat, stepThrough } from "../reading/format.ts";
import { findLayout, type Layout } from "./layout.ts";
import { readRow } from "./rows.ts";

const unescaped = (cell: string) =>
  cell.replace(/\\x([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))).trim();

export const zeek: ImportFormat = {
  name: "zeek",
  matches: ({ head }) => /^#fields\t.*\bindicator_type\b/m.test(head.slice(0, 20_000)),
  async *read(file, found) {
    const { lines, options } = file;
    await readAboutFile(file, found);
    let layout: Layout = findLayout(["indicator", "indicator_type"], [], options);
    yield* stepThrough(lines(), ({ number, text }) => {
      const cells = text.split("\t").map(unescaped);
      if (cells[0] === "#fields") layout = findLayout(cells.slice(1), [], options);
      else if (!text.startsWith("#")) readRow(found, layout, { line: number, cells });
    });
  },
};
