// A saved web page. Only its hashes, its defanged values and its tables of indicators count, since the
// rest of a page is full of harmless links.
import { ONLY_DEFANGED } from "../prose/prose.ts";
import type { ImportFormat } from "../reading/format.ts";
import { documentOfHtml } from "./html-blocks.ts";
import { readDocument } from "./read-document.ts";

export const html: ImportFormat = {
  name: "html",
  isDocument: true,
  matches: ({ head }) =>
    /^\s*</.test(head) &&
    /<(!doctype html|html|head|body|title|h1|script|meta|div|table)[\s>]/.test(head.slice(0, 2000).toLowerCase()),
  async *read(file, found) {
    yield* readDocument(await documentOfHtml(file.text()), found, ONLY_DEFANGED);
  },
};
