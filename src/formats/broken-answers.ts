// Signs that a download is not the list that was asked for, or not the whole of it.

import { type ByteSource, collect } from "../io/bytes.ts";
import { splitJson } from "../io/json-stream.ts";
import { oneLine, readText } from "../io/text.ts";
import { Refusal } from "../values/errors.ts";
import { isDefanged, recogniseUnannounced } from "../values/indicators/recognise.ts";
import { option } from "../values/options.ts";
import { UUID_PATTERN } from "../values/uuid.ts";
import { isComment } from "./reading/comments.ts";

const GLIMPSE_BYTES = 4096;
const SHORT_ANSWER = 2048;

/** The start and the end of an answer, each in whole lines where it has several. */
export interface Glimpse {
  head: string;
  end: string;
  size: number;
}

export async function glimpseOf(source: ByteSource): Promise<Glimpse> {
  const { size } = source;
  const text = async (start: number) =>
    new TextDecoder().decode(await collect(source.read(start, Math.min(size, start + GLIMPSE_BYTES))));
  const head = await text(0);
  if (size <= GLIMPSE_BYTES) return { head, end: head, size };
  const end = await text(size - GLIMPSE_BYTES);
  return { head: head.slice(0, head.lastIndexOf("\n") + 1) || head, end: end.replace(/^[^\n]*\n(?=.)/, ""), size };
}

/** Whole words only, since a host may be called error.example. */
const anyOf = (words: string) => new RegExp(`(?<![\\w./-])(${words})(?![\\w/-]|\\.\\w)`, "i");

const ERROR_WORDS = anyOf(
  "fatal|error|\\w*exception|traceback|warning:|failed|failure|aborted|terminated|truncated|timed out|time-?out|" +
    "unavailable|denied|exceeded|too many|try again|connection (lost|reset|refused|closed)|bad gateway",
);
const EXCUSE_WORDS = anyOf(
  "(api|auth|licen[sc]e|access)[ _-]?(key|token)|unauthori[sz]ed|forbidden|not (found|valid|allowed)|invalid|expired|" +
    "rate[ -]?limit(ed)?|quota|subscription|maintenance|deprecated|discontinued|(has|have) moved|(sign|log)[ -]?(in|up)",
);
/** What a JSON answer says when all is well. */
const NO_ERROR = /"errors?"\s*:\s*(null|false|0|""|\[\])/gi;

const linesIn = (text: string) => text.split(/[\r\n]+/).filter((line) => line.trim());

/** A row of a list starts with a value, or has one in a cell of its own. */
const isRow = (line: string) =>
  [...line.trim().split(/\s/, 2), ...line.split(/[,;|\t"]/)].some(
    (cell) => !/\s/.test(cell.trim()) && recogniseUnannounced(cell),
  );

function isErrorLine(line: string): boolean {
  if (isComment(line)) return /^\W*(fatal|error)\b(?![.-]\w)/i.test(line);
  if (/^\W*(fatal )?error:/i.test(line)) return true;
  return !isRow(line) && ERROR_WORDS.test(line.replace(NO_ERROR, "").replace(/<[^<>]*>/g, ""));
}

/** A script that fails halfway has already sent the status 200, so all that it can do is print its error. */
export function errorAtEnd({ end }: Glimpse): string | undefined {
  for (const line of linesIn(end).toReversed()) {
    if (isErrorLine(line)) return oneLine(line, 200);
    // A bracket closes a JSON document, whose fields may say anything.
    if ((!isComment(line) && isRow(line)) || /^[\]}]/.test(line)) break;
  }
  return undefined;
}

/** A JSON or XML document that was cut off cannot be read at all. Lines of text give no such sign. */
export function showsItsEnd({ head }: Glimpse): boolean {
  const [first = "", second = ""] = linesIn(head.trim());
  const isJsonLines = /^\{.*\}\s*$/.test(first) && second.startsWith("{");
  return /^(<|\{|\[\s*([{"]|$))/.test(first) && !isJsonLines;
}

export const endsWithLine = ({ end }: Glimpse) => /[\r\n]\0?$/.test(end);

/**
 * The text of a short answer that only says why there is no list. The links in it are the publisher's own, and must
 * not be taken for indicators. A real report would have defanged its values.
 */
export function excuseIn({ head, size }: Glimpse, isProse: boolean): string | undefined {
  if (size > SHORT_ANSWER || isDefanged(head)) return undefined;
  const said = head.replace(NO_ERROR, "");
  const saysNo = (text: string) => ERROR_WORDS.test(text) || EXCUSE_WORDS.test(text);
  const lines = linesIn(head).filter((line) => !isComment(line));
  // In JSON, an excuse is a message with no list beside it.
  const isExcuse = head.trimStart().startsWith("{")
    ? /^[^[]*"(error|message|detail)\w*"\s*:/i.test(said) && !head.includes("[") && saysNo(said)
    : (isProse && lines.length <= 3) ||
      (lines.filter(isRow).length < 2 && lines.some((line) => !isRow(line) && saysNo(line)));
  return isExcuse ? oneLine(head, 200) : undefined;
}

const MISP_HASHES = new RegExp(`^([\\da-f]{32},${UUID_PATTERN}\\s*)+$`, "i");
const MISP_MANIFEST = new RegExp(`^\\s*\\{\\s*"${UUID_PATTERN}"\\s*:\\s*\\{[^]*"(Orgc|info|threat_level_id)"`, "i");
const TAXII_1_WITH_MORE = /<(\w+:)?Poll_Response\s[^>]*\bmore\s*=\s*["'](true|1)["']/;

/** `more` may stand after the objects, so the whole envelope has to be walked. */
async function hasMorePages(source: ByteSource): Promise<boolean> {
  const found = { more: false, objects: false };
  try {
    for await (const pieces of splitJson(readText(source, "utf-8"), { enter: (path) => path.length < 2 })) {
      for (const { path, value } of pieces) {
        found.more ||= path[0] === "more" && value === true;
        found.objects ||= path[0] === "objects";
      }
    }
  } catch (error) {
    // The file's own reader says what is wrong with it.
    if (!(error instanceof Refusal)) throw error;
  }
  return found.more && found.objects;
}

/** Says so if the answer is only a page of a larger whole, or an index of it. */
export async function whyOnlyPart(source: ByteSource, { head, end }: Glimpse): Promise<string | undefined> {
  if (MISP_HASHES.test(head)) {
    return "This is a MISP feed's hashes.csv. It holds hashes of the feed's values, which are not hashes of files.";
  }
  if (MISP_MANIFEST.test(head))
    return `This is a MISP feed's manifest, which has none of its values. Use ${option("format", "misp-feed")} with the address of its folder.`;
  const saysMore = /^\s*\{/.test(head) && /"more"\s*:\s*true/.test(head + end);
  if (TAXII_1_WITH_MORE.test(head) || (saysMore && (await hasMorePages(source)))) {
    return `This is one page of a TAXII collection, and more pages follow. For TAXII 2.1, use ${option("format", "taxii")}.`;
  }
  return undefined;
}
