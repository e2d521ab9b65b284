// What comes in by import and feed, and what goes out by lookup, changes and block list.
import { z } from "zod";
import { CLEARANCES } from "../../../values/access.ts";
import { all, boolean, dateTime, type Entity, int, keyed, number, shape, string } from "./entity.ts";
import { indicatorShape } from "./item-entities.ts";

const strings = z.array(string);
const scores = { rating: number, confidence: int };
const rejections = z.array(shape({ line: int, text: string, reason: string }));

const importSettings = {
  ...scores,
  ...all(string, "source", "label", "expires", "type", "format", "encoding", "dateOrder"),
  ...all(strings, "tag", "column"),
  group: int,
};

const job = {
  ...all(int, "id", "created", "updated", "unchanged", "groups", "rejectedCount"),
  status: z.enum(["queued", "running", "completed", "failed", "undoing", "undone"]),
  ownerName: string,
  dateAdded: dateTime,
  counts: z.record(string, int),
  notes: z.array(shape({ text: string, count: int, examples: strings })),
};
const jobSometimes = {
  ...all(string, "failure", "userName", "format", "encoding"),
  dateFinished: dateTime,
  progress: shape({ phase: string, done: int }, { total: int }),
  rejected: rejections,
};

const sample = shape(
  { line: int, type: string, summary: string },
  { ...scores, description: string, ...all(strings, "tags", "labels") },
);

const FeedRun = keyed(
  "run",
  { ...job, withdrawn: int, ...all(boolean, "notModified", "force", "scheduled") },
  jobSometimes,
);

const Source = keyed(
  "source",
  {
    id: int,
    kind: z.enum(["user", "import", "feed"]),
    name: string,
    live: boolean,
    ...all(dateTime, "firstSeen", "lastSeen"),
  },
  { expires: dateTime },
);

const match = shape(
  { id: int, ...all(string, "type", "summary", "ownerName"), via: z.enum(["exact", "cidr", "parentDomain", "host"]) },
  { ...scores, active: boolean },
);

export const intakeEntities: Record<string, Entity> = {
  Import: keyed(
    "import",
    { ...job, dryRun: boolean },
    {
      ...jobSometimes,
      ...importSettings,
      fileName: string,
      sample: z.array(sample),
      undo: shape(all(int, "deleted", "kept", "deletedGroups")),
    },
  ),
  FeedRun,
  Feed: keyed(
    "feed",
    {
      ...all(int, "id", "failures"),
      ...all(string, "name", "ownerName", "url", "every"),
      paused: boolean,
      health: z.enum(["new", "healthy", "failing", "paused"]),
    },
    {
      ...importSettings,
      ...all(dateTime, "lastSuccess", "nextRun"),
      headerNames: strings,
      indicatorCount: int,
      lastRun: FeedRun.schema,
    },
  ),
  Source,
  Lookup: keyed(
    "lookup",
    { value: z.unknown(), matches: z.array(match), warnings: strings },
    all(string, "type", "summary"),
  ),
  Change: {
    keys: ["change"],
    beside: { cursor: string, more: boolean },
    schema: z.union([
      indicatorShape.extend({ action: z.literal("upsert") }),
      shape({ action: z.literal("delete"), id: int }),
    ]),
  },
  WarningList: {
    ...keyed("warningList", {
      ...all(string, "name", "description", "type"),
      count: int,
      builtIn: boolean,
      ...all(dateTime, "dateAdded", "lastModified"),
    }),
    beside: { replaced: boolean, rejected: rejections, rejectedCount: int },
  },
  WarningListEntry: { keys: ["entry"], schema: z.string() },
  BlockList: keyed(
    "list",
    {
      id: int,
      ...all(string, "name", "ownerName", "filters", "format"),
      ...all(strings, "types", "tags"),
      clearance: z.enum(CLEARANCES),
      ...all(dateTime, "dateAdded", "lastModified"),
    },
    { ...all(int, "max", "size"), url: string },
  ),
  Explanation: keyed(
    "explanation",
    {
      ...all(string, "list", "value"),
      listed: boolean,
      reasons: z.array(shape(all(string, "code", "text"))),
      sources: z.array(Source.schema),
    },
    { id: int, type: string },
  ),
};
