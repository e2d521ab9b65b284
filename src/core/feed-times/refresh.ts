// Some readers drop an indicator that has not changed for a while: Elastic does so after 90 days. So a live indicator
// is sent again before that.
import { unlessUnwritable } from "../../db/outage.ts";
import { DAY, SECOND } from "../../values/time.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { serverScope } from "../jobs/server-scope.ts";
import { unseal } from "../storage/database.ts";
import { inTurn } from "../storage/turns.ts";
import { nextIndicators, progressOf, STEP_SIZE, type Step, saveStep } from "./progress.ts";

const OLDEST_FEED_TIME = 60 * DAY;
/** One request works this long. What it has refreshed makes the reader ask for more pages, and those do the rest. */
const TIME_PER_REQUEST = 2 * SECOND;

async function nextStep(scope: Scope): Promise<Step | undefined> {
  const { engine, db } = unseal(scope);
  await engine.preferIndexOrder(db);
  const progress = await progressOf(unseal(scope), scope.owner.id);
  const items = await nextIndicators(scope, progress.refreshed_until)
    .where("changed_at", "<", (Date.now() - OLDEST_FEED_TIME) * 1000)
    .select(["id", "changed_at", "active", "verdict"])
    .execute();
  const resend = items.filter(({ active, verdict }) => active && verdict === null);
  if (resend.length === 0 && items.length < STEP_SIZE) return undefined;
  return { progress: { ...progress, refreshed_until: items.at(-1)?.changed_at ?? 0 }, resend };
}

/** Gives a new feed time to the live indicators whose last one is too old. Do not call it inside a write or a snapshot. */
export function refreshOldIndicators({ store, owner }: Scope): Promise<void> {
  const deadline = performance.now() + TIME_PER_REQUEST;
  return inTurn(store, `review ${owner.id}`, async () => {
    const scope = await serverScope(store, owner.id, "Send again over TAXII");
    try {
      do {
        const step = await inSnapshot(scope, nextStep);
        if (!step) return;
        await saveStep(scope, step);
      } while (performance.now() < deadline);
    } catch (error) {
      // It can wait until there is room, and the reader should not.
      unlessUnwritable(error);
    }
  });
}
