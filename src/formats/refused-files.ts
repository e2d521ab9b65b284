// Files that people try and that cannot be read, each with what to do about it.
import type { ByteSource } from "../io/bytes.ts";
import { invalid, type Refusal } from "../values/errors.ts";

/** By their first bytes, read as Latin-1. */
const BY_MAGIC: [RegExp, string][] = [
  [/^\{\\rtf/, "The file is an RTF document. Save it as .docx or as text."],
  [
    /^(BZh\d1AY|ý7zXZ|7z¼¯|Rar!|\(µ\/ý)/,
    "The file is packed in a way that cannot be read. Unpack it, or use gzip or zip.",
  ],
  [/^(\x89PNG|ÿØÿ|GIF8[79]a)/, "The file is a picture, not text. Run it through OCR, and import the result."],
];

const OLD_OFFICE_MAGIC = /^ÐÏ.à/;
/** Office's older container holds streams, whose names tell what it is. */
const BY_STREAM: [string, string][] = [
  ["EncryptedPackage", "The file is an Office document with a password. Save a copy without the password."],
  ["__substg1.0_", "The file is an Outlook message (.msg). Save it as .eml."],
  ["WordDocument", "The file is in Word's old format (.doc). Save it as .docx or PDF."],
  ["Workbook", "The file is in Excel's old format (.xls). Save it as .xlsx or CSV."],
];

async function oldOfficeAdvice(source: ByteSource): Promise<string> {
  const seen = new Set<string>();
  for await (const part of source.read()) {
    for (const [stream] of BY_STREAM) if (part.includes(stream, 0, "utf16le")) seen.add(stream);
  }
  const known = BY_STREAM.find(([stream]) => seen.has(stream))?.[1];
  return known ?? "The file is an old Office document, such as .doc or .xls. Save it as .docx, .xlsx, PDF or CSV.";
}

export async function refusalByMagic(source: ByteSource, magic: string): Promise<Refusal | undefined> {
  if (OLD_OFFICE_MAGIC.test(magic)) return invalid(await oldOfficeAdvice(source));
  const advice = BY_MAGIC.find(([start]) => start.test(magic))?.[1];
  return advice ? invalid(advice) : undefined;
}

/** Zips that are one document or program, so that their parts must not be read as files of their own. */
const BY_PART: [string, string][] = [
  ["META-INF/manifest.xml", "The file is an OpenDocument file. Save it as .docx, .xlsx or PDF."],
  ["ppt/presentation.xml", "The file is a PowerPoint presentation. Save it as PDF."],
  [
    "[Content_Types].xml",
    "The file is an Office document of a kind that cannot be read. Save it as .docx, .xlsx or PDF.",
  ],
  ["META-INF/MANIFEST.MF", "The file is a Java or Android program, not an archive of indicators."],
];

export function refusalByParts(parts: ReadonlyMap<string, unknown>): Refusal | undefined {
  const advice = BY_PART.find(([path]) => parts.has(path))?.[1];
  return advice ? invalid(advice) : undefined;
}
