// What the server asks of a reading, and what it hears back. All of it is plain data, which can go to another process.
import type { Place } from "../../../formats/files.ts";
import type { ReadOptions } from "../../../formats/reading/format.ts";
import type { Cover, Note, Rejection } from "../../../formats/reading/report.ts";
import type { LabelDraft } from "../../../values/drafts.ts";
import type { CustomTypeDefinition } from "../../../values/indicators/type-catalog.ts";
import type { AttributeType } from "../../../values/types/attribute-types.ts";

export interface ReadingRequest {
  options: Omit<ReadOptions, "types" | "type" | "attributeTypes"> & {
    types: readonly CustomTypeDefinition[];
    type?: string;
    attributeTypes?: readonly AttributeType[];
  };
  /** Values that the analyst does not want. */
  leaveOut?: string[];
  /** A feed wants to know how many different indicators there are before it writes any. */
  countsDistinct?: boolean;
  /** A kept report wants to know every marking in its file, also on lines that gave nothing. */
  findsMarkings?: boolean;
  /** The memory for sorting a run of indicators. Without it, the entries come in the order of the file. */
  sortedBytes?: number;
  /** The file at which an earlier process was stopped. */
  after?: Place;
}

/** What is known of a file once it has been read to its end. */
export interface FileSummary {
  indicators: number;
  groups: number;
  /** The records that it revokes or deletes. */
  retractions?: number;
  /** It has STIX objects, which are kept even if they give no item. */
  keepsObjects?: boolean;
  /** The first few. */
  rejected: Rejection[];
  rejectedCount: number;
  notes: Note[];
  cover?: Cover;
  labels: LabelDraft[];
  /** Those of the request's `leaveOut` that the file had. */
  leftOut: string[];
  /** The indicators that neither this file nor an earlier one had before, if they were counted. */
  distinct: number;
  /** Its plain text, if the options asked for that. */
  text?: string;
}

export type ReadingEvent =
  | { kind: "begun"; place: Place; name: string }
  | { kind: "opened"; format: string; encoding?: string; isEmpty: boolean; isDocument: boolean; isArchive: boolean }
  /** An empty part only shows that the reading goes on. `waiting` more entries are read, but not yet sorted. */
  | { kind: "part"; bytes: Buffer; count: number; waiting: number; isLast: boolean }
  | { kind: "read"; summary: FileSummary }
  | { kind: "skipped"; reason: string }
  | { kind: "failed"; reason: string; fault?: string };

/** The upload is being read again from its start, so all that was heard of it so far is void. */
export type Restart = { kind: "restart" };

/** `upload` tells the uploads of one process apart, since a block may arrive after its reading has ended. */
export type ToWorker =
  | { kind: "start"; upload: number; size: number; request: ReadingRequest }
  | { kind: "next" }
  | { kind: "block"; upload: number; index: number; bytes: Buffer };

export type FromWorker =
  | { kind: "wantsBlock"; upload: number; index: number }
  | { kind: "events"; events: ReadingEvent[] }
  | { kind: "finished"; events: ReadingEvent[]; memory: number }
  | { kind: "refused"; reason: string };

/** The worker asks for the upload in blocks of this size. */
export const BLOCK_BYTES = 1024 * 1024;
