// Notices when the clock steps, and mends what a clock that was ahead has done.
import { lastWrite, write } from "../../core/access/index.ts";
import { refreshChanged } from "../../core/claims/index.ts";
import {
  enqueue,
  jobKind,
  jobType,
  recurringProgress,
  saveProgress,
  serverScope,
  serverScopes,
  writeChunk,
} from "../../core/jobs/index.ts";
import { bookkeep, databaseTime, type Store } from "../../core/storage/index.ts";
import { DAY, MINUTE, type Millis, SECOND, type Stamp, stampToMillis } from "../../values/time.ts";

/** A smaller step or difference does no harm. */
export const WRONG_BY = MINUTE;

export interface ClockRecord {
  seenAt: Millis;
  /** The last step that was noticed. It is negative for a step back. */
  step?: { by: number; at: Millis };
}

export const CLOCK = jobType<null, ClockRecord>("clock");
const CLOCK_REPAIR = jobType<{ after: Stamp; until: Stamp }, Stamp>("clock repair");

/** How far the clock was ahead of this process's own timer, which never steps, when this node last looked. */
const offsets = new WeakMap<Store, number>();

/** While no server runs, only a step back can be told from the passing of time. */
function stepSinceLastLook(store: Store, now: Millis, seenAt = now): number {
  const [before, offset] = [offsets.get(store), now - performance.now()];
  return now < seenAt - WRONG_BY || before === undefined ? Math.min(0, now - seenAt) : offset - before;
}

/**
 * The present, less a step ahead that the clock took within the last day. What cannot be taken back, such as deleting
 * old records, goes by this, so that a wrong clock can still be put right.
 */
export async function cautiousNow(store: Store): Promise<Millis> {
  // The step may be so recent that the clock's job has not recorded it yet.
  const before = offsets.get(store);
  const { step } = (await recurringProgress(store, CLOCK)) ?? {};
  const now = await databaseTime(store);
  const unrecorded = before === undefined ? 0 : now - performance.now() - before;
  const lead = Math.max(unrecorded, step && now - step.at < DAY ? step.by : 0);
  return Date.now() - (lead > WRONG_BY ? Math.round(lead) : 0);
}

export const clockJob = jobKind({
  type: CLOCK,
  every: 10 * SECOND,
  async run(context) {
    const { store, job, log } = context;
    const now = await databaseTime(store);
    const [by, offset] = [Math.round(stepSinceLastLook(store, now, job.progress?.seenAt)), now - performance.now()];
    const hasStepped = Math.abs(by) > WRONG_BY;
    if (hasStepped) log.warn({ seconds: Math.round(by / SECOND) }, "the clock has stepped");
    const ownerIds = by < -WRONG_BY ? [...(await store.directory()).owners.keys()] : [];
    for await (const scope of serverScopes(context, ownerIds, "Notice a step of the clock")) {
      const until = await lastWrite(scope);
      if (stampToMillis(until) > now)
        await write(scope, (tx) => enqueue(tx, CLOCK_REPAIR, { after: now * 1000, until }));
    }
    const step = hasStepped ? { by, at: now } : job.progress?.step;
    await bookkeep(store, (tx) => saveProgress(tx, job, { seenAt: now, step }));
    offsets.set(store, offset);
  },
});

/** Derives again the items that changed while the clock was ahead, so that claims that ended too early are live again. */
export const clockRepairJob = jobKind({
  type: CLOCK_REPAIR,
  async run(context) {
    const { store, job } = context;
    const scope = () => serverScope(store, job.owner_id ?? 0, "Check claims after a step of the clock");
    for (let after: Stamp | undefined = job.progress ?? job.input.after; after !== undefined; ) {
      const from: Stamp = after;
      after = await writeChunk(context, scope, async (tx) => {
        const next = await refreshChanged(tx, from, job.input.until);
        await saveProgress(tx, job, next ?? from);
        return next;
      });
    }
  },
});
