// Keys that arrive at random dirty a page of the index each, while sorted keys share their pages. So a long run of plain
// indicators is written in the order of its keys. Records of one value keep their order, and nothing else is moved.
import type { FileRecord, LabelDraft } from "../../../values/drafts.ts";

/** A shorter run would gain little, so it keeps the order of its file. */
const LEAST_SORTED = 10_000;
/** The bytes that a string in a list takes beside its characters. */
const OVERHEAD = 40;

const definesOne = (labels?: LabelDraft[]) =>
  labels?.some(({ description, color }) => description !== undefined || color !== undefined);

/** Undefined for a record whose place matters: one that joins hashes, links, has versions or defines a label. */
function sortKeyOf(record: FileRecord): string | undefined {
  if (record.kind !== "indicator" || record.value.keys.length !== 1) return undefined;
  if (record.origin || record.links?.length || definesOne(record.labels)) return undefined;
  return record.attributes?.some(({ labels }) => definesOne(labels)) ? undefined : record.value.keys[0];
}

/** The order depends only on the records and on `maxBytes`, so a job that reads its file again finds its place. */
export class SortedRuns {
  /** Each is one new string, which sorts quickly and keeps no part of the file's text alive. */
  #run: string[] = [];
  #bytes = 0;

  constructor(private readonly maxBytes: number) {}

  /** How many records it holds back. */
  get waiting(): number {
    return this.#run.length;
  }

  /** Takes a record and its packed form. Gives the packed records that can now go on, if there are any. */
  add(record: FileRecord, packed: string): string[] | undefined {
    const key = this.maxBytes > 0 ? sortKeyOf(record) : undefined;
    if (key === undefined) return this.end().concat(packed);
    // Neither a key nor JSON holds a NUL.
    const held = [key, this.#run.length.toString(36).padStart(5), packed].join("\0");
    this.#run.push(held);
    this.#bytes += held.length + OVERHEAD;
    return this.#bytes >= this.maxBytes ? this.end() : undefined;
  }

  end(): string[] {
    const run = this.#run;
    [this.#run, this.#bytes] = [[], 0];
    if (run.length >= LEAST_SORTED) run.sort();
    for (const [index, held] of run.entries()) run[index] = held.slice(held.indexOf("\0", held.indexOf("\0") + 1) + 1);
    return run;
  }
}
