import { crc32, deflateRawSync } from "node:zlib";
import { openImport } from "../../src/formats/readers.ts";
import { bufferSource } from "../../src/io/bytes.ts";
import { TypeCatalog } from "../../src/values/indicators/type-catalog.ts";

export const [MD5, SHA1, SHA256] = ["A1".repeat(16), "B2".repeat(20), "C3".repeat(32)];
export const [OTHER_MD5, OTHER_SHA1, OTHER_SHA256] = ["D4".repeat(16), "E5".repeat(20), "F6".repeat(32)];

export const lines = (...texts) => `${texts.join("\n")}\n`;

/** Reads a whole file. `values` holds each indicator as "Type summary", and `of` finds the draft of one. */
export async function read(content, options = {}) {
  const bytes = typeof content === "object" && !Buffer.isBuffer(content) ? JSON.stringify(content, null, 1) : content;
  const source = options.source ?? bufferSource(Buffer.from(bytes));
  const file = await openImport(source, { types: new TypeCatalog(), maxBytes: 10_000_000, ...options });
  const batches = [];
  for await (const batch of file.read()) batches.push(batch);
  const [entries, rejected, notes] = ["entries", "rejected", "notes"].map((part) =>
    batches.flatMap((batch) => batch[part] ?? []),
  );
  const drafts = entries.map(({ draft }) => draft);
  const indicators = drafts.filter(({ kind }) => kind === "indicator");
  const withVerdict = (verdict) =>
    indicators.filter((draft) => draft.verdict === verdict).map(({ value }) => value.summary);
  return {
    format: file.format,
    encoding: file.encoding,
    cover: batches.at(-1).cover,
    entries: entries.filter(({ draft }) => draft.kind !== "original" && draft.kind !== "misp"),
    mispRecords: drafts.filter(({ kind }) => kind === "misp"),
    originals: drafts.filter(({ kind }) => kind === "original"),
    rejected,
    notes: notes.map(({ text, examples }) => `${text} ${examples.join(" ")}`).join("\n"),
    malicious: withVerdict(undefined),
    context: withVerdict("context"),
    retracted: drafts.filter(({ kind }) => kind === "retraction").map(({ origin }) => origin),
    groups: drafts.filter(({ kind }) => kind === "group"),
    values: indicators.map(({ type, value }) => `${type.name} ${value.summary}`),
    of: (text) => indicators.find(({ value }) => value.parts.includes(text)),
  };
}

export function zip(files) {
  const [parts, directory] = [[], []];
  for (const [path, content] of Object.entries(files)) {
    const [name, data, packed] = [Buffer.from(path), Buffer.from(content), deflateRawSync(content)];
    const common = Buffer.alloc(26);
    common.writeUInt16LE(20, 0);
    common.writeUInt16LE(8, 4);
    common.writeUInt32LE(crc32(data), 10);
    common.writeUInt32LE(packed.length, 14);
    common.writeUInt32LE(data.length, 18);
    common.writeUInt16LE(name.length, 22);
    const place = Buffer.alloc(14);
    place.writeUInt32LE(Buffer.concat(parts).length, 10);
    directory.push(Buffer.from("PK\x01\x02\x14\0"), common, place, name);
    parts.push(Buffer.from("PK\x03\x04"), common, name, packed);
  }
  const end = Buffer.alloc(22);
  end.write("PK\x05\x06");
  end.writeUInt16LE(directory.length / 4, 8);
  end.writeUInt16LE(directory.length / 4, 10);
  end.writeUInt32LE(Buffer.concat(directory).length, 12);
  end.writeUInt32LE(Buffer.concat(parts).length, 16);
  return Buffer.concat([...parts, ...directory, end]);
}

/** The lines of a draft's attribute of context. */
export const contextOf = ({ attributes = [] }) => attributes.flatMap(({ value }) => value.split("\n"));
