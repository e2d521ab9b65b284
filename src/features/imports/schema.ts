import { z } from "zod";
import {
  all,
  boolean,
  dateTime,
  entity,
  int,
  number,
  shape,
  string,
  strings,
  type TypeOf,
} from "../../values/entities.ts";
import { rehearsalFields } from "../../values/traffic/rehearsal.ts";
import { RELIABILITIES, STATED_VERDICTS } from "../../values/verdicts.ts";

const scores = { rating: number, confidence: int };

export const rejection = shape({ line: int, text: string, reason: string });

/** The options that an import or a feed was given. */
export const importSettings = {
  ...scores,
  ...all(string, "source", "label", "expires", "type", "format", "encoding", "dateOrder"),
  ...all(strings, "tag", "column"),
  group: int,
  verdict: z.enum(STATED_VERDICTS),
  reliability: z.enum(RELIABILITIES),
};

/** What a document says of itself. `label` is its TLP marking. */
const cover = { ...all(string, "title", "label"), date: dateTime };

const fileResult = shape(
  { name: string, status: z.enum(["read", "skipped", "failed"]) },
  { ...all(string, "reason", "format"), ...all(int, "indicators", "groups", "rejectedCount"), ...cover },
);

/** What an import and a run of a feed both report. */
export const intakeJob = shape(
  {
    ...all(int, "id", "created", "updated", "unchanged", "groups", "rejectedCount"),
    status: z.enum(["queued", "running", "completed", "failed", "undoing", "undone", "cancelled"]),
    ownerName: string,
    dateAdded: dateTime,
    /** The number of distinct indicators of each type. */
    counts: z.record(string, int),
    notes: z.array(shape({ text: string, count: int, examples: strings })),
  },
  {
    ...all(string, "failure", "userName", "format", "encoding"),
    dateFinished: dateTime,
    /** Given until the job has finished. */
    progress: shape({ phase: z.enum(["downloading", "reading", "writing", "withdrawing"]), done: int }, { total: int }),
    /** The first 1,000 rejected records. Lists of jobs leave them out. */
    rejected: z.array(rejection),
    /** Given if the upload is a document. */
    document: shape({}, cover),
    /** Given if the upload has several files. Lists of jobs leave out `files`, which has at most 2,000. */
    ...all(int, "fileCount", "failedFileCount"),
    files: z.array(fileResult),
  },
);
export type IntakeJob = z.output<typeof intakeJob>;

const sampleIndicator = shape(
  { line: int, type: string, summary: string },
  { ...scores, ...all(string, "file", "verdict", "description"), ...all(strings, "tags", "labels") },
);

export const Import = entity(
  "Import",
  "import",
  shape(
    { ...intakeJob.shape, dryRun: boolean },
    {
      ...importSettings,
      overrule: boolean,
      fileName: string,
      leaveOut: strings,
      /** The Report that keeps the original. */
      reportId: int,
      /** These five are given for a dry run. */
      sample: z.array(sampleIndicator),
      /** The number of distinct indicators with each verdict. */
      verdicts: z.record(string, int),
      /** The number of records with each security label. */
      markings: z.record(string, int),
      /** The stored Files that would become one, and the File that they would become. The first 100 are listed. */
      joins: z.array(shape({ summary: string, stored: strings })),
      joinCount: int,
      /** In a dry run, what blocking its malicious values would cut off. */
      ...rehearsalFields,
      /** Set while the kept Report exists. It is true once a person has worked on that Report. */
      reportOutlivesUndo: boolean,
      /** Why the last undo stopped before its end. */
      undoFailure: string,
      undo: shape(all(int, "deleted", "kept", "deletedGroups")),
    },
  ),
);
export type Import = TypeOf<typeof Import>;
