// Reads a list of known-good values: MISP's warning-list JSON, or text with one value on each line.

import type { ByteSource } from "../../io/bytes.ts";
import { splitJson } from "../../io/json-stream.ts";
import { oneLine, readHead, readText, splitLines, storable } from "../../io/text.ts";
import { unpack } from "../../io/unpack.ts";
import { invalid } from "../../values/errors.ts";
import { trim } from "../../values/text.ts";
import { withoutComment, withoutWrapping } from "../reading/comments.ts";

export interface WarningListEntry {
  line: number;
  /** The entry as the list has it, trimmed. How it is matched depends on the list's type. */
  text: string;
}

export interface WarningListFile {
  name?: string;
  description?: string;
  /** MISP's word for how entries match: cidr, hostname, string, substring or regex. A plain list has none. */
  type?: string;
  /** Reads the entries from the start, each time it is called. */
  entries(): AsyncGenerator<WarningListEntry[]>;
}

const textOf = (source: ByteSource) => withoutWrapping(readText(source));
const pieces = (source: ByteSource) => splitJson(textOf(source), { enter: (path) => path.length < 2 });

async function* jsonEntries(source: ByteSource): AsyncGenerator<WarningListEntry[]> {
  for await (const group of pieces(source)) {
    yield group
      .filter(({ path, value }) => (path[0] === "list" || typeof path[0] === "number") && typeof value !== "object")
      .map(({ line, value }) => ({ line, text: trim(storable(String(value))) }))
      .filter(({ text }) => text);
  }
}

async function* lineEntries(source: ByteSource): AsyncGenerator<WarningListEntry[]> {
  for await (const lines of splitLines(textOf(source))) {
    yield lines
      .map(({ number, text }) => ({ line: number, text: withoutComment(storable(text)) }))
      .filter(({ text }) => text);
  }
}

/** `maxBytes` is the largest size that a compressed file may have once it is unpacked. */
export async function readWarningList(packed: ByteSource, maxBytes: number): Promise<WarningListFile> {
  const source = await unpack(packed, maxBytes);
  const head = await readHead(textOf(source), 1000);
  if (head.includes("\0") || /^\s*</.test(head)) {
    throw invalid("The file is not a warning list. Give MISP's warning-list JSON, or text with a value on each line.");
  }
  if (!/^\s*(\{|\[\s*")/.test(head)) return { entries: () => lineEntries(source) };

  const about: Omit<WarningListFile, "entries"> = {};
  let hasList = false;
  for await (const group of pieces(source)) {
    for (const { path, value } of group) {
      const [key] = path;
      hasList ||= key === "list" || typeof key === "number";
      if (typeof value !== "string") continue;
      if (key === "name") about[key] = oneLine(value, 200);
      if (key === "type") about[key] = oneLine(value, 200).toLowerCase();
      if (key === "description") about[key] = oneLine(value, 2000);
    }
  }
  if (!hasList) throw invalid('The JSON is not a MISP warning list: it has no "list" of values.');
  return { ...about, entries: () => jsonEntries(source) };
}
