// What an import or a feed is told, and what it reports.

import type { z } from "zod";
import { DATE_ORDERS } from "../../formats/reading/dates.ts";
import type { Note } from "../../formats/reading/report.ts";

import { allOptional, duration, integer, line, object, oneOf, several } from "../../values/fields.ts";
import { confidence, labelName, rating, tagName } from "../../values/records.ts";

export const importFields = allOptional({
  source: line(200),
  tag: several(tagName, 100),
  label: labelName,
  rating,
  confidence,
  expires: duration,
  group: integer(1),
  type: line(),
  column: several(line(200), 100),
  format: line(50),
  encoding: line(50),
  dateOrder: oneOf(DATE_ORDERS),
});
const importOptions = object(importFields);
export type ImportOptions = z.output<typeof importOptions>;

export const MAX_REJECTED = 1000;

export interface SampleIndicator {
  line: number;
  type: string;
  summary: string;
  rating?: number;
  confidence?: number;
  description?: string;
  tags?: string[];
  labels?: string[];
}

export interface ImportReport {
  format?: string;
  /** The encoding that the text was read in. */
  encoding?: string;
  /** `total` is of the records to write, repeats included, and is known once the file has been read. */
  progress: { phase: "downloading" | "reading" | "writing" | "withdrawing"; done: number; total?: number };
  /** Distinct indicators by type. Each was created, updated or left unchanged. */
  counts: Record<string, number>;
  created: number;
  updated: number;
  unchanged: number;
  groups: number;
  rejectedCount: number;
  notes: Note[];
  /** In a dry run: the first few of each type. */
  sample?: SampleIndicator[];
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
