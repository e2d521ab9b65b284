// Ends the claims that expire or age out, and begins those that become valid.

import { write } from "../../core/access/index.ts";
import { dueItems, refreshItems } from "../../core/claims/index.ts";
import { jobKind, jobType, saveProgress, serverScope } from "../../core/jobs/index.ts";
import { groupBy } from "../../values/items.ts";
import { type Millis, SECOND } from "../../values/time.ts";

export const expiryJob = jobKind({
  type: jobType<null, Millis>("expiry"),
  every: 3 * SECOND,
  async run({ store, job, inTurn }) {
    const failures = new Map<number, unknown>();
    for (let last = ""; ; ) {
      const due = await dueItems(store, [...failures.keys()]);
      const ids = due.map(({ item_id }) => item_id).join();
      if (due.length === 0 || ids === last) break;
      last = ids;
      for (const [ownerId, own] of groupBy(due, ({ owner_id }) => owner_id)) {
        const itemIds = own.map(({ item_id }) => item_id);
        const expire = async () =>
          write(await serverScope(store, ownerId, "Expire claims"), async (tx) => {
            await refreshItems(tx, itemIds);
            await saveProgress(tx, job, tx.now);
          });
        // A fault in one owner's items must not keep the claims of the others from ending.
        await inTurn(() => expire().catch((error) => failures.set(ownerId, error)), ownerId);
      }
    }
    if (failures.size > 0) throw failures.values().next().value;
  },
});
