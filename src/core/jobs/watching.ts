// The queue of all owners, as the server's health and metrics see it.
import { sql } from "kysely";
import type { Millis } from "../../values/time.ts";
import { engineOf } from "../storage/database.ts";
import type { Store } from "../storage/store.ts";
import type { JobType } from "./job.ts";
import { PENDING } from "./queue.ts";

/** One failure may be bad luck, and the job is tried again within seconds. */
const FAILURES_IN_A_ROW = 3;

const pending = (store: Store) => engineOf(store).reads.selectFrom("job").where(PENDING);

/** The jobs that users started and that have not ended. */
export const pendingJobs = (store: Store) =>
  pending(store)
    .select(["kind", "state", sql<number>`count(*)`.as("total"), sql<Millis>`min(created_at)`.as("oldest")])
    .where("owner_id", "is not", null)
    .groupBy(["kind", "state"])
    .execute();

const LAST_ACTIVE = sql<Millis>`coalesce(active_at, created_at)`;
/** A recurring job is not expected to do anything before it is due. */
const QUIET_SINCE = sql<Millis>`case when owner_id is null and run_at > ${LAST_ACTIVE} then run_at else ${LAST_ACTIVE} end`;

/** The jobs that have shown no progress since `before`, and the recurring jobs that keep failing. */
export async function troubledJobs(store: Store, before: Millis) {
  const overdue = pending(store)
    .select(["id", "owner_id", "kind", "state", QUIET_SINCE.as("since")])
    .where(QUIET_SINCE, "<", before);
  const failing = pending(store).select(["kind", "attempts", "failure"]).where("owner_id", "is", null);
  return {
    overdue: await overdue.orderBy("since").execute(),
    failing: await failing.where("attempts", ">=", FAILURES_IN_A_ROW).execute(),
  };
}

export async function recurringProgress<P>(store: Store, type: JobType<null, P>): Promise<P | undefined> {
  const row = await pending(store).selectAll().where("lane", "=", type.name).executeTakeFirst();
  return row && type.read(row).progress;
}
