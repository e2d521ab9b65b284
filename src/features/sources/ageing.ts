// An owner's ageing rules: how long a file's or a feed's claim lasts after the value was last seen.

import type { Scope } from "../../core/access/index.ts";
import { note, noteChanges, requireRole, write } from "../../core/access/index.ts";
import { ageChunk, lifetimesOf, setLifetime } from "../../core/claims/index.ts";
import { awaitJob, enqueue, jobKind, jobType, saveProgress, serverScope, writeChunk } from "../../core/jobs/index.ts";
import { HIGHEST_LEVEL } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { Address, Cidr, File, Host, Url } from "../../values/indicators/indicator-types.ts";
import { quote } from "../../values/text.ts";
import { DAY, formatDuration } from "../../values/time.ts";

export const DEFAULT_LIFETIMES = new Map([
  [Address.name, 30 * DAY],
  [Cidr.name, 30 * DAY],
  [Url.name, 30 * DAY],
  [Host.name, 180 * DAY],
  [File.name, 365 * DAY],
]);

const AGEING = jobType<{ type: string }, { afterId: number }>("ageing");

/** A lifetime of undefined makes the type stop ageing. A job then applies the change to what is stored. */
export async function setLifetimes(scope: Scope, lifetimes: ReadonlyMap<string, number | undefined>): Promise<void> {
  requireRole(scope, "admin");
  // Ageing ends claims on every indicator of a type, whatever its labels are.
  if (scope.clearance < HIGHEST_LEVEL)
    throw new Refusal("roleTooLow", `Changing ageing needs red clearance in ${quote(scope.owner.name)}.`);
  const lastJobId = await write(scope, async (tx) => {
    let jobId = 0;
    const before = await lifetimesOf(tx);
    const inWords = (lifetime?: number) => ({ lifetime: lifetime ? formatDuration(lifetime) : "never" });
    for (const [type, lifetime] of lifetimes) {
      noteChanges(tx, type, inWords(before.get(type)), inWords(lifetime));
      await setLifetime(tx, type, lifetime);
      jobId = await enqueue(tx, AGEING, { type }, { lane: `ageing ${tx.owner.id}` });
    }
    note(
      tx,
      [...lifetimes].map(([type, lifetime]) => `${type} ${lifetime ? formatDuration(lifetime) : "never"}`).join(", "),
    );
    return jobId;
  });
  await awaitJob(scope, lastJobId);
}

export const ageingJob = jobKind({
  type: AGEING,
  async run(context) {
    const { store, job } = context;
    const scope = () => serverScope(store, job.owner_id ?? 0, "Age claims");
    for (let afterId: number | undefined = job.progress?.afterId ?? 0; afterId !== undefined; ) {
      const from: number = afterId;
      afterId = await writeChunk(context, scope, async (tx) => {
        const next = await ageChunk(tx, job.input.type, from);
        await saveProgress(tx, job, { afterId: next ?? from });
        return next;
      });
    }
  },
});
