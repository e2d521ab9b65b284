// Tells a file's format from its content, and reads it. A new format is one file and one row here.

import type { ByteSource } from "../io/bytes.ts";
import { detectEncoding, readHead, readText, splitLines } from "../io/text.ts";
import { isZip, magicOf, unpack, zipEntries } from "../io/unpack.ts";
import { invalid } from "../values/errors.ts";
import { option } from "../values/options.ts";
import { quote } from "../values/text.ts";
import { batch } from "./batch/read-batch.ts";
import { json } from "./json/json.ts";
import { hosts, list } from "./list/list.ts";
import { mispWarningList } from "./misp/misp-warning-list.ts";
import { misp } from "./misp/read-misp.ts";
import { openIoc } from "./openioc/openioc.ts";
import { html } from "./prose/html.ts";
import { prose } from "./prose/prose.ts";
import { withoutWrapping } from "./reading/comments.ts";
import { type Batch, Findings } from "./reading/findings.ts";
import type { ImportFile, ImportFormat, ReadOptions } from "./reading/format.ts";
import { UnreadableCount } from "./reading/unreadable.ts";
import { snort } from "./rules/snort.ts";
import { yara } from "./rules/yara.ts";
import { stix1 } from "./stix/read-stix1.ts";
import { stix2 } from "./stix/read-stix2.ts";
import { csv } from "./table/read-csv.ts";
import { xlsx } from "./table/xlsx.ts";
import { zeek } from "./table/zeek.ts";

/** The first that matches reads the file, so the more particular come first. */
const FORMATS: readonly ImportFormat[] = [
  xlsx,
  misp,
  mispWarningList,
  stix2,
  batch,
  json,
  openIoc,
  stix1,
  html,
  zeek,
  yara,
  snort,
  hosts,
  csv,
  prose,
  list,
];

export function formatNamed(name: string): ImportFormat {
  const format = FORMATS.find((known) => known.name === name.toLowerCase());
  if (format) return format;
  throw invalid(`format must be one of: ${FORMATS.map((known) => known.name).join(", ")}; got ${quote(name)}.`);
}

const HEAD_LENGTH = 128 * 1024;

/** Files that people try, and what to do about each. */
const UNREADABLE: [RegExp, string][] = [
  [/^%PDF-/, "The file is a PDF. Copy its text into a text file, and import that."],
  [/^\{\\rtf/, "The file is an RTF document. Save it as text."],
  [/^ÐÏ.à/, "The file is an old or password-protected Office document. Save it as .xlsx or CSV."],
  [/^(BZh\d1AY|ý7zXZ|7z¼¯|Rar!)/, "The file is packed in a way that cannot be read. Unpack it, or use gzip or zip."],
];

async function openFile(packed: ByteSource, options: ReadOptions, unreadable: UnreadableCount): Promise<ImportFile> {
  const source = await unpack(packed, options.maxBytes);
  const magic = await magicOf(source);
  const advice = UNREADABLE.find(([start]) => start.test(magic.toString("latin1")))?.[1];
  if (advice) throw invalid(advice);
  const encoding = isZip(magic) ? undefined : (options.encoding ?? (await detectEncoding(source.read())));
  const text = () => withoutWrapping(unreadable.watch(readText(source, encoding)));
  const file = { source, options, encoding, text, lines: () => splitLines(text()) };
  if (isZip(magic)) return { ...file, head: "", headLines: [], archive: await zipEntries(source, options.maxBytes) };

  const head = await readHead(text(), HEAD_LENGTH);
  const start = head.slice(0, 4096);
  if ((start.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > Math.max(2, start.length / 50)) {
    throw invalid(
      `The file is not text, a workbook, gzip or zip. If it is UTF-16 with no byte-order mark, name its encoding with ${option("encoding")}.`,
    );
  }

  const lines = head.split("\n").slice(0, head.length < HEAD_LENGTH ? undefined : -1);
  return { ...file, head, headLines: lines.slice(0, 5000).map((line, index) => ({ number: index + 1, text: line })) };
}

function formatOf(file: ImportFile): ImportFormat {
  const { format: name } = file.options;
  if (file.archive && !xlsx.matches(file)) {
    throw invalid(
      "The zip is not an Excel workbook, and does not hold exactly one file. Unpack it, and import its files.",
    );
  }
  if (name) return formatNamed(name);
  const format = FORMATS.find((each) => each.matches(file)) ?? list;
  if (format === list && /^\s*<\?xml|^\s*<\w+( [^>]*)?>\s*</.test(file.head)) {
    throw invalid(
      `The XML is not STIX, OpenIOC or MISP. To look for indicators in its text, use ${option("format", "prose")}.`,
    );
  }
  return format;
}

export interface OpenedImport {
  format: string;
  encoding?: string;
  isEmpty: boolean;
  /** Reads the file from its start. Each reading gives the same entries in the same order. */
  read(): AsyncGenerator<Batch>;
}

export async function openImport(packed: ByteSource, options: ReadOptions): Promise<OpenedImport> {
  const unreadable = new UnreadableCount();
  const file = await openFile(packed, options, unreadable);
  const isEmpty = !file.archive && file.head.length < HEAD_LENGTH && !file.head.trim();
  const format = isEmpty ? list : formatOf(file);
  return {
    format: format.name,
    encoding: file.encoding,
    isEmpty,
    async *read() {
      const found = new Findings(options);
      for await (const _ of format.read(file, found)) yield found.take();
      yield { ...found.take(), notes: [...found.notes, ...unreadable.notes(found.unreadableRejected)] };
    },
  };
}
