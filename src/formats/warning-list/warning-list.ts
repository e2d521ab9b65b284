// Reads a list of known-good values: MISP's warning-list JSON, a table, or text with one value on each line.

import type { ByteSource } from "../../io/bytes.ts";
import { type JsonPiece, splitJson } from "../../io/json-stream.ts";
import { oneLine, readHead, readText, splitLines, storable } from "../../io/text.ts";
import { unpack } from "../../io/unpack.ts";
import { invalid } from "../../values/errors.ts";
import { trim } from "../../values/text.ts";
import type { WarningListType } from "../../values/warnings/list-types.ts";
import { withoutWrapping } from "../reading/comments.ts";
import { findLayout } from "./layout.ts";
import { literalRows, valueRows, type WarningRow } from "./rows.ts";

export interface WarningListFile {
  name?: string;
  description?: string;
  /** How the file says that its entries match. Most plain lists do not say. */
  type?: string;
  /** MISP's names for the types of attribute that the list is about. If there are none, it is about all types. */
  matchingAttributes: string[];
  /** Reads the rows from the start, each time it is called. */
  rows(type?: WarningListType): AsyncGenerator<WarningRow[]>;
}

const textOf = (source: ByteSource) => withoutWrapping(readText(source));
const pieces = (source: ByteSource) => splitJson(textOf(source), { enter: (path) => path.length < 2 });

const isInList = ([key]: JsonPiece["path"]) => key === "list" || typeof key === "number";

/** `list` is an array of entries, or an object whose keys are the entries and whose values are comments. */
function jsonRow({ path, value, line }: JsonPiece): WarningRow {
  const isKeyed = path[0] === "list" && typeof path[1] === "string";
  const written = isKeyed ? path[1] : value;
  const isValue = typeof written !== "object";
  const text = trim(storable(isValue ? String(written) : JSON.stringify(written)));
  return { line, text, values: isValue ? [text] : [], comment: isKeyed && typeof value === "string" ? value : "" };
}

async function* jsonRows(source: ByteSource): AsyncGenerator<WarningRow[]> {
  for await (const group of pieces(source)) {
    yield group
      .filter(({ path }) => isInList(path))
      .map(jsonRow)
      .filter(({ text }) => text);
  }
}

/** MISP gives some rankings the type `hostname`, which would protect everything under a shared host that is popular. */
const RANKING_NAME = /^top [\d, ]+[km]? .*(sites?|domains)\b/i;
const MAX_ATTRIBUTES = 500;

async function readJson(source: ByteSource): Promise<WarningListFile> {
  const file: WarningListFile = { matchingAttributes: [], rows: () => jsonRows(source) };
  let hasList = false;
  for await (const group of pieces(source)) {
    for (const { path, value } of group) {
      const [key] = path;
      hasList ||= isInList(path);
      if (typeof value !== "string") continue;
      if (key === "name") file.name = oneLine(value, 200);
      if (key === "type") file.type ??= oneLine(value, 200).toLowerCase();
      if (key === "description") file.description = oneLine(value, 2000);
      if (key === "matching_attributes" && file.matchingAttributes.push(oneLine(value, 200)) > MAX_ATTRIBUTES) {
        throw invalid(`matching_attributes is over the limit of ${MAX_ATTRIBUTES} entries.`);
      }
    }
  }
  if (!hasList) throw invalid('The JSON is not a MISP warning list: it has no "list" of values.');
  const isRanking = RANKING_NAME.test(file.name ?? "") && (file.type === "hostname" || file.type === "string");
  return isRanking ? { ...file, type: "ranking" } : file;
}

/** `text` gives the text from its start, each time it is called. */
export async function readWarningText(text: () => AsyncIterable<string>): Promise<WarningListFile> {
  const layout = await findLayout(splitLines(text()));
  return {
    type: layout.isRanking ? "ranking" : undefined,
    matchingAttributes: [],
    rows: (type) =>
      type === "substring" || type === "regex"
        ? literalRows(splitLines(text()))
        : valueRows(splitLines(text()), layout, type === "string"),
  };
}

/** `maxBytes` is the largest size that a compressed file may have once it is unpacked. */
export async function readWarningList(packed: ByteSource, maxBytes: number): Promise<WarningListFile> {
  const source = await unpack(packed, maxBytes);
  const head = await readHead(textOf(source), 1000);
  if (head.includes("\0") || /^\s*</.test(head)) {
    throw invalid(
      "The file is not a warning list. Give MISP's warning-list JSON, a CSV file, or text with a value on each line.",
    );
  }
  return /^\s*(\{|\[\s*")/.test(head) ? readJson(source) : readWarningText(() => textOf(source));
}
