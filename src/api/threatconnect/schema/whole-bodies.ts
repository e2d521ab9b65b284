// The answers that do not have the usual envelope.
import { z } from "zod";
import { User } from "../../../features/accounts/schema.ts";
import {
  all,
  boolean,
  dateTime,
  int,
  shape,
  string,
  succeeded,
  type TypeOf,
  wholeBody,
} from "../../../values/entities.ts";
import { Indicator } from "./items.ts";

const person = User.schema.pick({ userName: true, firstName: true, lastName: true, role: true, clearance: true });

export const Members = wholeBody(
  "Members",
  z.union([
    shape({ ...succeeded, data: shape({ user: z.array(person) }, { resultCount: int }) }),
    shape(
      { ...succeeded, anonymous: z.literal(true), members: z.array(shape({ pseudonym: string })) },
      { resultCount: int },
    ),
  ]),
);
export type Members = TypeOf<typeof Members>;

const bulkStatus = shape({
  ...all(string, "name", "status"),
  ...all(boolean, "csvEnabled", "jsonEnabled"),
  ...all(dateTime, "nextRun", "lastRun"),
});

export const BulkStatus = wholeBody("BulkStatus", shape({ ...succeeded, bulkStatus, data: shape({ bulkStatus }) }));
export type BulkStatus = TypeOf<typeof BulkStatus>;

export const BulkReport = wholeBody("BulkReport", shape({ indicator: z.array(Indicator.schema) }));
export type BulkReport = TypeOf<typeof BulkReport>;

const BATCH_STATES = ["Created", "Queued", "Running", "Completed"] as const;
const batchCounts = all(int, "successCount", "errorCount", "unprocessCount", "unprocessedCount");
const batchStatus = shape({
  id: int,
  status: z.enum(BATCH_STATES),
  ...batchCounts,
  ...all(int, "successGroupCount", "errorGroupCount", "successIndicatorCount", "errorIndicatorCount"),
});

export const BatchStatus = wholeBody(
  "BatchStatus",
  shape({
    status: z.enum([...BATCH_STATES, "Success"]).meta({ description: "Always Success under the scheme word TC." }),
    batchId: int,
    ...batchCounts,
    data: shape({ batchId: int, batchStatus }),
  }),
);
export type BatchStatus = TypeOf<typeof BatchStatus>;

/** One entry of the file of a batch job's errors. */
const batchError = shape(all(string, "errorReason", "errorSource"));
export type BatchError = z.output<typeof batchError>;
