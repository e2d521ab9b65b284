// Tells a file's format from its content, and reads it. A new format is one file and one row here.

import type { ByteSource, NamedFile } from "../io/bytes.ts";
import { isTar, tarFiles } from "../io/tar.ts";
import { detectEncoding, readHead, readText, splitLines } from "../io/text.ts";
import { isZip, magicOf, unpack, zipEntries } from "../io/unpack.ts";
import type { LabelDraft } from "../values/drafts.ts";
import { invalid } from "../values/errors.ts";
import { option } from "../values/options.ts";
import { quote } from "../values/text.ts";
import { batch } from "./batch/read-batch.ts";
import { html } from "./documents/html.ts";
import { mail } from "./documents/mail.ts";
import { isMailbox, mailsOf } from "./documents/mailbox.ts";
import { isPdf, pdf } from "./documents/pdf/pdf.ts";
import { word } from "./documents/word.ts";
import { json } from "./json/json.ts";
import { list } from "./list/list.ts";
import { mispWarningList } from "./misp/misp-warning-list.ts";
import { misp } from "./misp/read-misp.ts";
import { openIoc } from "./openioc/read-openioc.ts";
import { PLAIN_TEXT_FORMATS } from "./plain-text.ts";
import { withoutWrapping } from "./reading/comments.ts";
import { type Batch, Findings } from "./reading/findings.ts";
import type { ImportFile, ImportFormat, ReadOptions } from "./reading/format.ts";
import { markingsAnywhere } from "./reading/marking.ts";
import { UnreadableCount } from "./reading/unreadable.ts";
import { refusalByMagic, refusalByParts } from "./refused-files.ts";
import { snort } from "./rules/snort.ts";
import { yara } from "./rules/yara.ts";
import { stix1 } from "./stix/read-stix1.ts";
import { stix2 } from "./stix/read-stix2.ts";
import { xlsx } from "./table/xlsx.ts";
import { zeek } from "./table/zeek.ts";

const BINARY_FORMATS: readonly ImportFormat[] = [xlsx, word, pdf];

/** The first that matches reads the file, so the more particular come first. */
const FORMATS: readonly ImportFormat[] = [
  ...BINARY_FORMATS,
  mail,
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
  ...PLAIN_TEXT_FORMATS,
];

export function formatNamed(name: string): ImportFormat {
  const format = FORMATS.find((known) => known.name === name.toLowerCase());
  if (format) return format;
  throw invalid(`format must be one of: ${FORMATS.map((known) => known.name).join(", ")}; got ${quote(name)}.`);
}

const HEAD_LENGTH = 128 * 1024;

async function openFile(source: ByteSource, options: ReadOptions, unreadable: UnreadableCount): Promise<ImportFile> {
  const start = await magicOf(source);
  const magic = start.toString("latin1");
  const refusal = await refusalByMagic(source, magic);
  if (refusal) throw refusal;
  const isText = !isZip(start) && !isPdf(magic);
  const encoding = isText ? (options.encoding ?? (await detectEncoding(source.read()))) : undefined;
  const text = () => withoutWrapping(unreadable.watch(readText(source, encoding)));
  const file = { source, options, magic, encoding, text, lines: () => splitLines(text()) };
  const archive = isZip(start) ? await zipEntries(source, options.maxBytes) : undefined;
  if (!isText) return { ...file, head: "", headLines: [], archive };

  const head = await readHead(text(), HEAD_LENGTH);
  const sample = head.slice(0, 4096);
  if ((sample.match(/[^\P{Cc}\s]/gu)?.length ?? 0) > Math.max(2, sample.length / 50)) {
    throw invalid(
      `The file is not text, a document, a workbook or an archive. If it is UTF-16 with no byte-order mark, name its encoding with ${option("encoding")}.`,
    );
  }

  const lines = head.split("\n").slice(0, head.length < HEAD_LENGTH ? undefined : -1);
  return { ...file, head, headLines: lines.slice(0, 5000).map((line, index) => ({ number: index + 1, text: line })) };
}

/** Stands in for every format of text when only the text is wanted. */
const wholeText: ImportFormat = {
  name: "text",
  matches: () => true,
  async *read(file, found) {
    found.text = await readHead(file.text(), file.options.textLength ?? 0);
    yield;
  },
};

const binaryFormatOf = (file: ImportFile) => BINARY_FORMATS.find((each) => each.matches(file));

function formatOf(file: ImportFile): ImportFormat {
  const { format: name } = file.options;
  const binary = binaryFormatOf(file);
  if (binary) return binary;
  if (name) return formatNamed(name);
  const format = FORMATS.find((each) => each.matches(file)) ?? list;
  if (file.options.textLength && !format.isDocument) return wholeText;
  if (format.name === list.name && /^\s*<\?xml|^\s*<\w+( [^>]*)?>\s*</.test(file.head)) {
    throw invalid(
      `The XML is not STIX, OpenIOC or MISP. To look for indicators in its text, use ${option("format", "prose")}.`,
    );
  }
  return format;
}

export interface OpenedImport {
  format: string;
  encoding?: string;
  /** Once it is unpacked. */
  size: number;
  isEmpty: boolean;
  isDocument: boolean;
  /** Reads the file from its start. Each reading gives the same entries in the same order. */
  read(): AsyncGenerator<Batch>;
  /** The TLP markings that are written anywhere in a text, also on lines that give nothing. */
  markings(): Promise<LabelDraft[]>;
  /** An archive has these, and nothing to read itself. */
  files?(): AsyncIterable<NamedFile> | NamedFile[];
}

const archiveOf = (format: string, { size }: ByteSource, files: OpenedImport["files"]): OpenedImport => ({
  ...{ format, size, files, isEmpty: false, isDocument: false },
  async *read() {},
  markings: async () => [],
});

export async function openImport(packed: ByteSource, options: ReadOptions): Promise<OpenedImport> {
  const source = await unpack(packed, options.maxBytes);
  if (await isTar(source)) return archiveOf("tar", source, () => tarFiles(source));
  const unreadable = new UnreadableCount();
  const file = await openFile(source, options, unreadable);
  const { archive } = file;
  if (archive && !binaryFormatOf(file)) {
    const refusal = refusalByParts(archive);
    if (refusal) throw refusal;
    return archiveOf("zip", source, () => [...archive].map(([name, source]) => ({ name, source })));
  }
  const isEmpty = file.encoding !== undefined && file.head.length < HEAD_LENGTH && !file.head.trim();
  const format = isEmpty ? list : formatOf(file);
  if (format === mail && isMailbox(file)) return archiveOf("mbox", source, () => mailsOf(source));
  const { isDocument = false } = format;
  return {
    ...{ format: format.name, encoding: file.encoding, size: source.size, isEmpty, isDocument },
    async *read() {
      const found = new Findings(options);
      for await (const _ of format.read(file, found)) yield found.take();
      const notes = [...found.notes, ...unreadable.notes(found.unreadableRejected)];
      const { cover, attachments, labelsMet: labels } = found;
      yield { ...found.take(), notes, cover, attachments, labels, text: found.text?.slice(0, options.textLength) };
    },
    // A document has its cover, and a STIX bundle defines markings that it may never use.
    markings: async () => (file.encoding && !isDocument && format !== stix2 ? markingsAnywhere(file) : []),
  };
}
