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

const scores = { rating: number, confidence: int };

export const rejection = shape({ line: int, text: string, reason: string });

/** The options that an import or a feed was given. */
export const importSettings = {
  ...scores,
  ...all(string, "source", "label", "expires", "type", "format", "encoding", "dateOrder"),
  ...all(strings, "tag", "column"),
  group: int,
};

/** What an import and a run of a feed both report. */
export const intakeJob = shape(
  {
    ...all(int, "id", "created", "updated", "unchanged", "groups", "rejectedCount"),
    status: z.enum(["queued", "running", "completed", "failed", "undoing", "undone"]),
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
  },
);
export type IntakeJob = z.output<typeof intakeJob>;

const sampleIndicator = shape(
  { line: int, type: string, summary: string },
  { ...scores, description: string, ...all(strings, "tags", "labels") },
);

export const Import = entity(
  "Import",
  "import",
  shape(
    { ...intakeJob.shape, dryRun: boolean },
    {
      ...importSettings,
      fileName: string,
      sample: z.array(sampleIndicator),
      undo: shape(all(int, "deleted", "kept", "deletedGroups")),
    },
  ),
);
export type Import = TypeOf<typeof Import>;

export const Source = entity(
  "Source",
  "source",
  shape(
    {
      id: int,
      kind: z.enum(["user", "import", "feed"]),
      name: string,
      live: boolean,
      ...all(dateTime, "firstSeen", "lastSeen"),
    },
    { expires: dateTime },
  ),
);
export type Source = TypeOf<typeof Source>;
