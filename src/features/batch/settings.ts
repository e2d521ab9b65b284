// A batch job's settings, and what is known about it as it runs.

import type { z } from "zod";
import type { BatchSurvey } from "../../formats/batch/batch-file.ts";
import { allOptional, flag, line, object, oneOf } from "../../values/fields.ts";
import { LENIENT, type Leniency, STRICT } from "../../values/leniency.ts";

const ATTRIBUTE_WRITE_TYPES = ["Append", "Replace", "Singleton", "Static"] as const;

export const batchSettings = object(
  allOptional({
    owner: line(),
    action: oneOf(["Create", "Delete"]),
    haltOnError: flag,
    version: oneOf(["V1", "V2"]),
    attributeWriteType: oneOf(ATTRIBUTE_WRITE_TYPES),
    tagWriteType: oneOf(["Append", "Replace"]),
    // The tcex SDK copies attributeWriteType into this setting, so any word other than Replace means Append.
    securityLabelWriteType: line(),
    fileMergeMode: oneOf(["Merge", "Distribute"]),
    hashCollisionMode: oneOf(["FavorIncoming", "FavorExisting", "IgnoreIncoming", "Split"]),
  }),
);

export type BatchSettings = z.output<typeof batchSettings>;

export interface BatchInput {
  settings: BatchSettings;
  /** The leniencies of the request that created the job. Read them with `leniencyOfBatch`. */
  leniency?: Leniency;
  /** Release 0.1 stored this in place of `leniency`. */
  dialect?: string;
  /** Absent until the file is uploaded. */
  survey?: BatchSurvey;
}

export const leniencyOfBatch = ({ leniency, dialect }: BatchInput) => leniency ?? (dialect === "TC" ? LENIENT : STRICT);

export interface BatchProgress {
  successGroupCount: number;
  errorGroupCount: number;
  successIndicatorCount: number;
  errorIndicatorCount: number;
}

export const noProgress = (): BatchProgress => ({
  successGroupCount: 0,
  errorGroupCount: 0,
  successIndicatorCount: 0,
  errorIndicatorCount: 0,
});

export const successCount = (progress: BatchProgress) => progress.successGroupCount + progress.successIndicatorCount;
export const errorCount = (progress: BatchProgress) => progress.errorGroupCount + progress.errorIndicatorCount;
