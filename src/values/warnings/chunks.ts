// A warning list is stored as chunks of text, each with entries of one kind.
import { invalid } from "../errors.ts";
import { shorten } from "../text.ts";
import { type EntryChunk, type EntryKind, linesOf } from "./matcher.ts";

export interface StoredChunk extends EntryChunk {
  size: number;
  /** A line for each entry. Null if none of them has a comment. */
  comments: string | null;
}

export interface WarningEntry {
  kind: EntryKind;
  entry: string;
  comment?: string;
}

const CHUNK_LENGTH = 64 * 1024;
const MAX_COMMENT_LENGTH = 200;
/** Every node holds every entry in memory, and each pattern and substring is tried on every value. */
const MAX_ENTRIES: Record<EntryKind, number> = {
  block: 2_000_000,
  domain: 10_000_000,
  site: 10_000_000,
  exact: 10_000_000,
  substring: 100_000,
  regex: 2000,
};

const asLines = (texts: string[]) => [...texts, ""].join("\n");
const onOneLine = (comment: string) =>
  shorten(comment, MAX_COMMENT_LENGTH)
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();

export const sizeOf = (chunks: readonly StoredChunk[]) => chunks.reduce((sum, { size }) => sum + size, 0);

export function entriesOf({ kind, entries, comments }: StoredChunk): WarningEntry[] {
  const commentLines = linesOf(comments ?? "");
  return linesOf(entries).map((entry, index) => ({ kind, entry, comment: commentLines[index] || undefined }));
}

export class ChunkWriter {
  readonly #closed: StoredChunk[] = [];
  readonly #open = new Map<EntryKind, { entries: string[]; comments: string[]; length: number }>();
  readonly #counts: Partial<Record<EntryKind, number>> = {};

  add({ kind, entry, comment = "" }: WarningEntry): void {
    const count = (this.#counts[kind] ?? 0) + 1;
    if (count > MAX_ENTRIES[kind]) throw invalid(`The list is over the limit of ${MAX_ENTRIES[kind]} ${kind} entries.`);
    this.#counts[kind] = count;
    const chunk = this.#open.get(kind) ?? { entries: [], comments: [], length: 0 };
    this.#open.set(kind, chunk);
    chunk.entries.push(entry);
    chunk.comments.push(comment && onOneLine(comment).toWellFormed());
    chunk.length += entry.length + 1;
    if (chunk.length >= CHUNK_LENGTH) this.#close(kind);
  }

  finish(): StoredChunk[] {
    for (const kind of [...this.#open.keys()]) this.#close(kind);
    return this.#closed;
  }

  #close(kind: EntryKind): void {
    const { entries = [], comments = [] } = this.#open.get(kind) ?? {};
    const size = entries.length;
    this.#closed.push({
      kind,
      size,
      entries: asLines(entries),
      comments: comments.some(Boolean) ? asLines(comments) : null,
    });
    this.#open.delete(kind);
  }
}
