// A saved mail. Its body is read as a report, and its attachments as files of their own. Its headers give
// no indicators: they name the people who passed the warning on.
import type { Attachment, Email } from "postal-mime";
import { bufferSource, collect } from "../../io/bytes.ts";
import { invalid, messageOf } from "../../values/errors.ts";
import { parseTime } from "../../values/time.ts";
import { ONLY_DEFANGED } from "../prose/prose.ts";
import type { ImportFile, ImportFormat } from "../reading/format.ts";
import { type Block, type Document, plainText, textOf } from "./document.ts";
import { documentOfHtml, numberedByBlock } from "./html-blocks.ts";
import { readDocument } from "./read-document.ts";

const MAIL_HEADER = /^(from|to|subject|date|received|message-id|mime-version|return-path|delivered-to):/i;

/** The file opens with a block of headers, among which are at least three that only mails have. */
function isMail({ headLines }: ImportFile): boolean {
  const end = headLines.findIndex(({ text }) => text === "");
  const headers = headLines.slice(0, end < 0 ? undefined : end).map(({ text }) => text);
  const names = new Set(headers.flatMap((text) => MAIL_HEADER.exec(text)?.[1]?.toLowerCase() ?? []));
  return /^(From |[\w-]+:)/.test(headers[0] ?? "") && names.has("from") && names.size >= 3;
}

async function parse({ source }: ImportFile): Promise<Email> {
  const { default: PostalMime } = await import("postal-mime");
  const saved = await collect(source.read());
  // A file whose lines end in CR alone would be taken for one long header.
  const bytes = saved.includes("\n") ? saved : saved.map((byte) => (byte === 0x0d ? 0x0a : byte));
  try {
    // Otherwise the headers of an attached mail would be written into the body.
    return await PostalMime.parse(bytes, { forceRfc822Attachments: true });
  } catch (error) {
    throw invalid(`The mail cannot be read: ${messageOf(error)}.`);
  }
}

/** The headers that a mail program writes into the body when it forwards or answers. */
const QUOTED_HEADER = /^\W*(from|to|b?cc|reply-to|von|an|de|à|para)\W{0,3}:.*@|^On .{5,200}@.{1,100} wrote:$/i;
const ADDRESS = /[\w.+-]{1,64}@[\w.-]{1,255}\w/g;

async function bodyOf({ html, text = "" }: Email): Promise<Block[]> {
  if (html) return numberedByBlock((await documentOfHtml([html])).blocks);
  const lines = plainText(text).split(/\r?\n/);
  return lines.map((line, index) => ({ kind: "paragraph", line: index + 1, text: line.replace(/^(> ?)+/, "") }));
}

async function documentOf(mail: Email): Promise<Document> {
  const body = await bodyOf(mail);
  const quotedHeaders = new Set(body.filter((block) => QUOTED_HEADER.test(textOf(block))));
  const people = [mail.from, mail.sender, mail.replyTo, mail.to, mail.cc].flat();
  const addresses = people.flatMap((party) => party?.group ?? party ?? []).map(({ address }) => address ?? "");
  return {
    blocks: body,
    title: mail.subject,
    date: parseTime(mail.date ?? ""),
    margins: mail.headers.filter(({ key }) => /^(x-)?tlp$/.test(key)).map(({ value }) => `TLP:${value}`),
    parties: [...addresses, ...[...quotedHeaders].flatMap((block) => textOf(block).match(ADDRESS) ?? [])],
  };
}

/** Logos, signatures, visiting cards and invitations come with a mail without being what it is about. */
const isTrimming = ({ related, mimeType }: Attachment) =>
  related || /signature$|^text\/(calendar|(x-)?vcard|rfc822-headers)$|^message\/delivery-status$/.test(mimeType);

export const mail: ImportFormat = {
  name: "eml",
  isDocument: true,
  matches: isMail,
  async *read(file, found) {
    const parsed = await parse(file);
    // A browser saves a page in one file (.mhtml) as a mail, with the page's styles and pictures attached.
    const isSavedPage = parsed.headers.some(({ key }) => key === "snapshot-content-location");
    for (const [index, attachment] of isSavedPage ? [] : parsed.attachments.entries()) {
      const name = attachment.filename ?? `attachment ${index + 1}`;
      if (isTrimming(attachment)) found.note("Skipped the mail's pictures, signatures, cards and invitations.", name);
      else found.attachments.push({ name, source: bufferSource(Buffer.from(attachment.content as ArrayBuffer)) });
    }
    yield* readDocument(await documentOf(parsed), found, isSavedPage ? ONLY_DEFANGED : undefined);
  },
};
