import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import * as imports from "../imports/schema.ts";

export const CONNECTORS = ["taxii", "misp-feed", "misp-server"] as const;

export const FeedRun = entity(
  "FeedRun",
  "run",
  shape({ ...imports.intakeJob.shape, withdrawn: int, ...all(boolean, "notModified", "force", "scheduled") }),
);
export type FeedRun = TypeOf<typeof FeedRun>;

export const Feed = entity(
  "Feed",
  "feed",
  shape(
    {
      id: int,
      ...all(string, "name", "ownerName", "every"),
      /** The address, without the parts that may hold a key. */
      url: string,
      paused: boolean,
      health: z.enum(["new", "healthy", "failing", "stale", "paused"]),
      /** How many runs in a row have failed. */
      failures: int,
    },
    {
      ...imports.importSettings,
      ...all(dateTime, "lastSuccess", "nextRun"),
      headerNames: strings,
      /** How it is pulled, if it is not one file. */
      connector: z.enum(CONNECTORS),
      indicatorCount: int,
      lastRun: FeedRun.schema,
    },
  ),
);
export type Feed = TypeOf<typeof Feed>;

export const TaxiiCollection = entity(
  "TaxiiCollection",
  "collection",
  shape({ ...all(string, "title", "url"), canRead: boolean }, { description: string }),
);
export type TaxiiCollection = TypeOf<typeof TaxiiCollection>;
