import { canSee, note, raiseRights, write } from "../../core/access/index.ts";
import { undoChunk } from "../../core/claims/index.ts";
import { creatorScope, type JobContext, jobKind, saveProgress } from "../../core/jobs/index.ts";
import type { ItemRow } from "../../db/tables.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { UNDO } from "./imports.ts";
import { abandonUndo, recordUndone } from "./undo.ts";

const WHY_RAISED =
  "An undo also reaches items that have been hidden since the import. It counts only those that the caller can see.";

/** Each chunk removes the claims that it dealt with, so a job that is cut off needs no saved position to go on. */
async function undoNextChunk(context: JobContext<{ importId: number }, { chunks: number }>, chunks: number) {
  const { importId } = context.job.input;
  const scope = await creatorScope(context, "Undo an import");
  const count = (items: ItemRow[], kind: ItemRow["kind"]) =>
    items.filter((item) => item.kind === kind && canSee(scope, item)).length;
  return write(raiseRights(scope, { clearance: HIGHEST_LEVEL, privateTo: "all" }, WHY_RAISED), async (tx) => {
    const { deleted, kept, isComplete } = await undoChunk(tx, importId);
    await recordUndone(tx, importId, {
      deleted: count(deleted, "indicator"),
      kept: count(kept, "indicator"),
      deletedGroups: count(deleted, "group"),
      isComplete,
    });
    await saveProgress(tx, context.job, { chunks: isComplete ? chunks : chunks + 1 });
    note(tx, `import ${importId}`);
    return isComplete;
  });
}

export const undoJob = jobKind({
  type: UNDO,
  async run(context) {
    let chunks = context.job.progress?.chunks ?? 0;
    while (!(await context.inTurn(() => undoNextChunk(context, chunks)))) chunks++;
  },
  onFailure: ({ store, job }, { message }) => abandonUndo(store, job.input.importId, message),
});
