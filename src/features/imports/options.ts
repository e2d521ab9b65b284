// The options of an import or a feed, and the report that it gives.

import type { z } from "zod";
import { DATE_ORDERS } from "../../formats/reading/dates.ts";
import type { Cover, Note } from "../../formats/reading/report.ts";
import { allOptional, duration, flag, integer, line, object, oneOf, optional, several } from "../../values/fields.ts";
import { confidence, labelName, rating, tagName } from "../../values/records.ts";
import type { CutOff } from "../../values/traffic/rehearsal.ts";
import type { StatedVerdict } from "../../values/verdicts.ts";
import { RELIABILITIES, STATED_VERDICTS } from "../../values/verdicts.ts";

export const importFields = allOptional({
  source: line(200),
  tag: several(tagName, 100),
  label: labelName,
  rating,
  confidence,
  verdict: oneOf(STATED_VERDICTS),
  reliability: oneOf(RELIABILITIES),
  expires: duration,
  group: integer(1),
  type: line(),
  column: several(line(200), 100),
  format: line(50),
  encoding: line(50),
  dateOrder: oneOf(DATE_ORDERS),
});
/** Only an import can overrule what people have said. A feed would overrule them again at every run. */
export const overrule = optional(flag);
const importOptions = object({ ...importFields, overrule });
export type ImportOptions = z.output<typeof importOptions> & {
  /** For a feed: the tags that were renamed since it was added, as the folded old name and the present one. */
  renamedTags?: [string, string][];
};

export interface SampleIndicator {
  line: number;
  /** If the upload has several files. */
  file?: string;
  type: string;
  summary: string;
  verdict: StatedVerdict;
  rating?: number;
  confidence?: number;
  description?: string;
  tags?: string[];
  labels?: string[];
}

export interface FileResult extends Cover {
  name: string;
  status: "read" | "skipped" | "failed";
  /** Why it was skipped, or failed. */
  reason?: string;
  format?: string;
  /** The records that it gave, repeats included. */
  indicators?: number;
  groups?: number;
  rejectedCount?: number;
}

export interface FileJoin {
  /** The summary of the File that the stored ones would become. */
  summary: string;
  stored: string[];
}

export interface ImportReport {
  format?: string;
  /** The encoding that the text was read in. */
  encoding?: string;
  /** `total` is the number of records to write, repeats included. It is known once the file has been read. */
  progress: { phase: "downloading" | "reading" | "writing" | "withdrawing"; done: number; total?: number };
  /** How the records were sorted for writing. `progress.done` counts in that order. */
  sortedBytes?: number;
  /** Distinct indicators by type. Each was created, updated or left unchanged. */
  counts: Record<string, number>;
  created: number;
  updated: number;
  unchanged: number;
  groups: number;
  rejectedCount: number;
  /** How many of the rejected lines the write refused. */
  refused?: number;
  notes: Note[];
  /** What the upload says of itself, if it is a document. */
  document?: Cover;
  /** If the upload has several files. */
  files?: FileResult[];
  fileCount?: number;
  failedFileCount?: number;
  /** The Report that keeps the original. */
  reportId?: number;
  /** In a dry run: the first few of each type. */
  sample?: SampleIndicator[];
  /** In a dry run: distinct indicators by their verdict, and records by each of their labels. */
  verdicts?: Record<string, number>;
  markings?: Record<string, number>;
  /** In a dry run: the stored Files that would become one. */
  joins?: FileJoin[];
  joinCount?: number;
  /** In a dry run: what blocking its values would cut off in the network of this organization. */
  rehearsal?: { networkId: number; traffic: CutOff[]; trafficCount: number };
  /** In a feed's run. */
  withdrawn?: number;
  notModified?: boolean;
  /** Once an undo has begun. */
  undo?: { deleted: number; kept: number; deletedGroups: number; isComplete: boolean };
}

export const emptyReport = (phase: ImportReport["progress"]["phase"]): ImportReport => ({
  progress: { phase, done: 0 },
  counts: {},
  created: 0,
  updated: 0,
  unchanged: 0,
  groups: 0,
  rejectedCount: 0,
  notes: [],
});

export const totalOf = (counts: Record<string, number>) => Object.values(counts).reduce((sum, count) => sum + count, 0);
