// The one reading of an upload. It touches no database, so it can run in a process of its own.
import { readFiles } from "../../../formats/files.ts";
import type { OpenedImport } from "../../../formats/readers.ts";
import { DistinctValues } from "../../../formats/reading/distinct.ts";
import type { Batch } from "../../../formats/reading/findings.ts";
import type { Note } from "../../../formats/reading/report.ts";
import type { ByteSource } from "../../../io/bytes.ts";
import type { IndicatorDraft, LabelDraft, MispRecord } from "../../../values/drafts.ts";
import { keyOf } from "../../../values/indicators/indicator-value.ts";
import { recognise } from "../../../values/indicators/recognise.ts";
import { TypeCatalog } from "../../../values/indicators/type-catalog.ts";
import { shorten } from "../../../values/text.ts";
import { SECOND } from "../../../values/time.ts";
import { AttributeCatalog } from "../../../values/types/attribute-types.ts";
import { MAX_REJECTED } from "../limits.ts";
import type { FileSummary, ReadingEvent, ReadingRequest } from "./messages.ts";
import { joinPacked, packEntry } from "./packing.ts";
import { SortedRuns } from "./sorted-runs.ts";

const PART_LENGTH = 256 * 1024;

const noteOf = (text: string): Note => ({ text, count: 0, examples: [] });

function count(note: Note, { value }: IndicatorDraft) {
  if (++note.count <= 5) note.examples.push(shorten(value.summary, 100));
}

/** By each key that a value may have, the text that named it. A File is named by any of its hashes. */
const keysOf = (texts: string[]) =>
  new Map(
    texts.flatMap((text) =>
      (recognise(text)?.value.keys ?? [keyOf(text), keyOf(text, true)]).map((key) => [key, text]),
    ),
  );

/** Takes the batches of one file, and keeps their entries packed until there are enough for a part. */
class FileTally {
  readonly summary: FileSummary = {
    ...{ indicators: 0, groups: 0, rejectedCount: 0, distinct: 0 },
    ...{ rejected: [], notes: [], labels: [], leftOut: [] },
  };
  readonly #expired = noteOf("These had expired before the import, so it does not make them active.");
  readonly #leftOut = noteOf("Left out as asked.");
  #packed: string[] = [];
  #length = 0;
  #sentAt = Date.now();

  constructor(
    private readonly unwanted: Map<string, string>,
    private readonly runs: SortedRuns,
    private readonly distinct?: DistinctValues,
  ) {}

  *add({ entries, rejected, notes, cover, labels, text }: Batch): Generator<ReadingEvent> {
    const { summary } = this;
    for (const entry of entries) {
      if (entry.draft.kind === "group") summary.groups++;
      if (entry.draft.kind === "retraction") summary.retractions = (summary.retractions ?? 0) + 1;
      if (entry.draft.kind === "original") summary.keepsObjects = true;
      if (entry.draft.kind === "indicator" && !this.#takes(entry.draft)) continue;
      if (entry.draft.kind === "misp" && this.#namesUnwanted(entry.draft)) continue;
      const ready = this.runs.add(entry.draft, packEntry(entry));
      if (ready) yield* this.#gather(ready);
    }
    if (notes) yield* this.#gather(this.runs.end());
    summary.rejectedCount += rejected.length;
    summary.rejected.push(...rejected.slice(0, MAX_REJECTED - summary.rejected.length));
    if (notes) summary.notes = [...notes, ...[this.#expired, this.#leftOut].filter((note) => note.count > 0)];
    Object.assign(summary, { cover, text, labels: labels ?? [] });
    if (Date.now() - this.#sentAt > SECOND || (notes && this.#length > 0)) yield this.#part(notes !== undefined);
  }

  *#gather(entries: readonly string[]): Generator<ReadingEvent> {
    for (const packed of entries) {
      this.#packed.push(packed);
      this.#length += packed.length;
      if (this.#length >= PART_LENGTH) yield this.#part(false);
    }
  }

  #part(isLast: boolean): ReadingEvent {
    const packed = this.#packed;
    [this.#packed, this.#length, this.#sentAt] = [[], 0, Date.now()];
    return { kind: "part", bytes: joinPacked(packed), count: packed.length, waiting: this.runs.waiting, isLast };
  }

  #namesUnwanted({ gives = [], keys = [] }: MispRecord): boolean {
    return gives.some(([, key]) => this.unwanted.has(key)) || keys.some((key) => this.unwanted.has(key));
  }

  #takes(draft: IndicatorDraft): boolean {
    const { summary, unwanted } = this;
    const asked = unwanted.size > 0 ? draft.value.keys.flatMap((key) => unwanted.get(key) ?? []) : undefined;
    if (asked?.length) {
      count(this.#leftOut, draft);
      summary.leftOut = [...new Set([...summary.leftOut, ...asked])];
      return false;
    }
    summary.indicators++;
    if (this.distinct?.add(draft)) summary.distinct++;
    if (draft.expiresAt !== undefined && draft.expiresAt <= this.#sentAt) count(this.#expired, draft);
    return true;
  }
}

export async function* readUpload(source: ByteSource, request: ReadingRequest): AsyncGenerator<ReadingEvent> {
  const types = new TypeCatalog(request.options.types);
  const options = {
    ...request.options,
    types,
    attributeTypes: new AttributeCatalog(request.options.attributeTypes),
    type: request.options.type ? types.named(request.options.type) : undefined,
  };
  const [unwanted, distinct] = [
    keysOf(request.leaveOut ?? []),
    request.countsDistinct ? new DistinctValues() : undefined,
  ];
  const newTally = () => new FileTally(unwanted, new SortedRuns(request.sortedBytes ?? 0), distinct);
  let tally = newTally();
  let opened: OpenedImport | undefined;
  for await (const event of readFiles({ name: options.fileName ?? "upload", source }, options, request.after)) {
    if (event.kind === "opened") {
      [opened, tally] = [event.file, newTally()];
      const { format, encoding, isEmpty, isDocument, files } = opened;
      yield { kind: "opened", format, encoding, isEmpty, isDocument, isArchive: files !== undefined };
    } else if (event.kind === "batch") {
      yield* tally.add(event.batch);
    } else if (event.kind === "read") {
      const written: LabelDraft[] = (request.findsMarkings && (await opened?.markings())) || [];
      yield { kind: "read", summary: { ...tally.summary, labels: [...tally.summary.labels, ...written] } };
    } else {
      yield event;
    }
  }
}
