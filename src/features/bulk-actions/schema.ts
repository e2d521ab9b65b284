import { z } from "zod";
import { all, boolean, dateTime, entity, int, shape, string, strings, type TypeOf } from "../../values/entities.ts";
import { ACTION_NAMES, SELECTABLE_KINDS } from "../../values/terms/bulk-actions.ts";

const item = { id: int, ...all(string, "type", "name") };

export const BulkAction = entity(
  "BulkAction",
  "bulkAction",
  shape(
    {
      id: int,
      action: z.enum(ACTION_NAMES),
      kind: z.enum(SELECTABLE_KINDS),
      status: z.enum(["queued", "running", "completed", "failed", "cancelled"]),
      ownerName: string,
      dateAdded: dateTime,
      /** It has reached `done` of the `total` items. Each of those is changed, gone or failed. */
      ...all(int, "total", "done", "changed", "gone", "failedCount"),
      /** The first 100. A list of actions leaves them out. */
      failed: z.array(shape({ ...item, reason: string })),
    },
    { tags: strings, securityLabel: string, itemId: int, failure: string },
  ),
);
export type BulkAction = TypeOf<typeof BulkAction>;

export const BulkActionPreview = entity(
  "BulkActionPreview",
  "preview",
  shape({
    /** Sent with the action, it makes sure that the action touches these items and no others. */
    fingerprint: string,
    count: int,
    countsByType: z.record(string, int),
    /** The first ten. */
    examples: z.array(shape(item)),
    /** How many a label would hide from more readers, and how many could be seen by more without it. */
    ...all(int, "hiddenCount", "revealedCount"),
    hidesFromYou: boolean,
    /** How many of the groups that would be deleted have copies in a community. */
    publishedCount: int,
    /** How many would leave each list. It is not certain where that depends on their other tags. */
    blockLists: z.array(shape({ list: string, count: int, isCertain: boolean })),
  }),
);
export type BulkActionPreview = TypeOf<typeof BulkActionPreview>;
