import { canSee, note, raiseRights, write } from "../../core/access/index.ts";
import { undoChunk } from "../../core/claims/index.ts";
import { creatorScope, type JobContext, jobKind, saveProgress } from "../../core/jobs/index.ts";
import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { abandonUndo, recordUndone, UNDO } from "./imports.ts";

/** Each chunk removes the claims that it dealt with, so a job that is cut off needs no saved position to go on. */
async function undoImport(context: JobContext<unknown, null>, importId: number): Promise<void> {
  for (let isComplete = false; !isComplete; ) {
    context.signal.throwIfAborted();
    const scope = await creatorScope(context, "Undo an import");
    const count = (items: ItemRow[], kind: ItemRow["kind"]) =>
      items.filter((item) => item.kind === kind && canSee(scope, item)).length;
    const reason =
      "An undo also reaches items that have been hidden since the import. It counts only those that the caller can see.";
    isComplete = await write(raiseRights(scope, { clearance: HIGHEST_LEVEL, privateTo: "all" }, reason), async (tx) => {
      const { deleted, kept, isComplete: isLast } = await undoChunk(tx, importId);

      await recordUndone(tx, importId, {
        deleted: count(deleted, "indicator"),
        kept: count(kept, "indicator"),
        deletedGroups: count(deleted, "group"),
        isComplete: isLast,
      });
      await saveProgress(tx, context.job, null);
      note(tx, `import ${importId}`);
      return isLast;
    });
  }
}

export const undoJob = jobKind({
  type: UNDO,
  async run(context) {
    const { importId } = context.job.input;
    try {
      await undoImport(context, importId);
    } catch (error) {
      if (error instanceof Refusal) await abandonUndo(context.store, importId);
      throw error;
    }
  },
});
