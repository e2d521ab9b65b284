// Does an action to the items that were selected when it was started. Their ids are the job's file, so the action
// cannot change which items it reaches, and a job that is cut off goes on at the same place.

import { findItem, itemsWithIds, note, type Tx, type VisibleItem } from "../../core/access/index.ts";
import { CHUNK_SIZE } from "../../core/claims/index.ts";
import {
  deleteMany,
  type Skipped,
  setActiveOfMany,
  setLabelOfMany,
  setLinkOfMany,
  setTagsOfMany,
} from "../../core/items/index.ts";
import { creatorScope, jobFile, jobKind, jobType, saveProgress, writeChunk } from "../../core/jobs/index.ts";
import { findLabel } from "../../core/metadata/index.ts";
import { blobSource } from "../../core/storage/index.ts";
import { collect } from "../../io/bytes.ts";
import { BULK_ACTIONS, type Deed, type SelectableKind } from "../../values/terms/bulk-actions.ts";
import { completeTasks } from "../tasks/index.ts";
import { readersOf } from "./selection.ts";

export interface BulkInput extends Deed {
  kind: SelectableKind;
  total: number;
  isCancelled?: boolean;
}

interface Progress extends Record<"done" | "changed" | "gone" | "failedCount", number> {
  failed: Skipped[];
}

export const BULK_ACTION = jobType<BulkInput, Progress>("bulk action");
export const NOT_BEGUN: Progress = { done: 0, changed: 0, gone: 0, failedCount: 0, failed: [] };

export const AT_ONCE = Math.min(CHUNK_SIZE, 1000);
const MOST_FAILURES_KEPT = 100;
const ID_BYTES = 8;

export function packIds(ids: readonly number[]): Buffer {
  const bytes = Buffer.alloc(ids.length * ID_BYTES);
  for (const [index, id] of ids.entries()) bytes.writeDoubleLE(id, index * ID_BYTES);
  return bytes;
}

const unpackIds = (bytes: Buffer) =>
  Array.from({ length: bytes.length / ID_BYTES }, (_, index) => bytes.readDoubleLE(index * ID_BYTES));

async function apply(tx: Tx, items: VisibleItem[], { action, tags = [], securityLabel, itemId }: Deed) {
  switch (action) {
    case "tag":
    case "untag":
      note(tx, tags.join(", "));
      return setTagsOfMany(tx, items, tags, action === "tag");
    case "label":
    case "unlabel": {
      const label = await findLabel(tx, securityLabel ?? "");
      note(tx, label.name, label.level);
      return setLabelOfMany(tx, items, label, action === "label");
    }
    case "link":
    case "unlink":
      return setLinkOfMany(tx, items, await findItem(tx, { id: itemId ?? 0 }), action === "link");
    case "activate":
    case "deactivate":
      return setActiveOfMany(tx, items, action === "activate");
    case "complete":
      return completeTasks(tx, items).then((): Skipped[] => []);
    case "delete":
      return deleteMany(tx, items);
  }
}

/**
 * Changes the first of these items, up to one that other readers can see. An audit entry is hidden if any of its items
 * is, so a write to a mixture would be missing from the History of the open ones.
 */
async function step(tx: Tx, ids: number[], deed: Deed, before: Progress): Promise<Progress> {
  const found = new Map((await itemsWithIds(tx, ids)).map((item) => [item.id, item]));
  const present = ids.flatMap((id) => found.get(id) ?? []);
  const stranger = present.find((item) => readersOf(item) !== readersOf(present[0] ?? item));
  const items = stranger ? present.slice(0, present.indexOf(stranger)) : present;
  const reached = stranger ? ids.indexOf(stranger.id) : ids.length;
  const skipped = items.length > 0 ? await apply(tx, items, deed) : [];
  return {
    done: before.done + reached,
    changed: before.changed + items.length - skipped.length,
    gone: before.gone + reached - items.length,
    failedCount: before.failedCount + skipped.length,
    failed: [...before.failed, ...skipped].slice(0, MOST_FAILURES_KEPT),
  };
}

export const bulkActionJob = jobKind({
  type: BULK_ACTION,
  async run(context) {
    const { store, job } = context;
    const { total, action } = job.input;
    const file = await jobFile(store, job);
    const scope = () => creatorScope(context, BULK_ACTIONS[action].audited);
    for (let progress = job.progress ?? NOT_BEGUN; progress.done < total; ) {
      if (!file) throw new Error("The ids of the selection are missing.");
      const [before, end] = [progress, Math.min(progress.done + AT_ONCE, total)];
      const ids = unpackIds(await collect(blobSource(store, file).read(before.done * ID_BYTES, end * ID_BYTES)));
      progress = await writeChunk(context, scope, async (tx) => {
        const after = await step(tx, ids, job.input, before);
        await saveProgress(tx, job, after);
        return after;
      });
    }
  },
});
