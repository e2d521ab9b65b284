// What every kind of document is turned into, so that one reader finds the indicators in all of them.
import type { Millis } from "../../values/time.ts";

/** A heading, a paragraph or a table's row. In a PDF, `line` is the number of the page. */
export type Block =
  { kind: "heading" | "paragraph"; line: number; text: string } | { kind: "row"; line: number; cells: string[] };

export interface Document {
  blocks: Block[];
  /** The title and date in the file's properties. */
  title?: string;
  date?: Millis;
  /** Headers, footers and a mail's subject. They may hold a marking, and give no indicators. */
  margins: string[];
  /** The addresses of those who wrote or received it. Their domains are not what it warns of. */
  parties?: string[];
  /** Words that a line break may have cut, where the layout does not settle it. */
  doubtfulWords?: string[];
}

export const textOf = (block: Block) => (block.kind === "row" ? block.cells.join(" ") : block.text);

/** Typography that nobody sees in a value, and that would hide it: soft hyphens, special hyphens and spaces. */
export const plainText = (text: string) =>
  text
    .replace(/[\u00ad\u200b\u2060\ufeff]/g, "")
    .replace(/-?[\u2010\u2011]/g, "-")
    .replace(/[\u00a0\u2007\u202f]/g, " ");
