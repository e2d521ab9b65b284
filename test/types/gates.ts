// Each way round the gates must fail to compile. `npm run check` compiles this file, and nothing runs it.
import { findItem, type Scope, write } from "../../src/core/access/index.ts";
import { enqueue, type Job, jobType, saveProgress } from "../../src/core/jobs/index.ts";
import { attributesOf, labelsOf, tagsOf } from "../../src/core/metadata/index.ts";
import { peopleOf, resolutionsOf } from "../../src/core/records/index.ts";
import { tables } from "../../src/core/storage/index.ts";

export async function aScopeGivesNoRawDatabase(scope: Scope) {
  tables(scope).selectFrom("feed");
  // @ts-expect-error A scope has no connection.
  scope.db;
  // @ts-expect-error Nor does it have the engine.
  scope.engine;
  // @ts-expect-error Nor does the store give its engine.
  scope.store.engine;
  // @ts-expect-error The items are not among a feature's tables.
  tables(scope).selectFrom("item");
  // @ts-expect-error They cannot be joined either.
  tables(scope).selectFrom("feed").crossJoin("attribute");
  // @ts-expect-error Nothing is changed outside a write.
  tables(scope).deleteFrom("feed");
  await write(scope, async (tx) => {
    tables(tx).deleteFrom("feed");
    // @ts-expect-error A write has no connection.
    tx.db;
    // @ts-expect-error Nor can it change the core's tables.
    tables(tx).deleteFrom("claim");
  });
}

export async function metadataNeedsAnItemFromTheGate(scope: Scope) {
  await tagsOf(scope, [await findItem(scope, { id: 1 })]);
  // @ts-expect-error A bare id may be that of a hidden item.
  await tagsOf(scope, [1]);
  // @ts-expect-error So may one that is dressed as a row.
  await labelsOf(scope, [{ id: 1 }]);
  // @ts-expect-error The same holds for attributes,
  await attributesOf(scope, [{ id: 1 }]);
  // @ts-expect-error for a task's people,
  await peopleOf(scope, [{ id: 1 }]);
  // @ts-expect-error and for a Host's resolutions.
  await resolutionsOf(scope, { id: 1 }, { start: 0, limit: 1 });
}

export async function rightsCannotBeRaisedQuietly(scope: Scope) {
  // @ts-expect-error A copy of a scope is not a scope.
  await findItem({ ...scope, clearance: 4 }, { id: 1 });
  // @ts-expect-error Its rights cannot be changed in place.
  scope.clearance = 4;
}

const COUNTING = jobType<{ upTo: number }, { done: number }>("counting");

export const aJobIsTyped = (scope: Scope, job: Job<{ upTo: number }, { done: number }>) =>
  write(scope, async (tx) => {
    await enqueue(tx, COUNTING, { upTo: 3 });
    await saveProgress(tx, job, { done: 1 });
    // @ts-expect-error The input has another shape.
    await enqueue(tx, COUNTING, { upTo: "three" });
    // @ts-expect-error So has the progress.
    await saveProgress(tx, job, { finished: 1 });
  });
