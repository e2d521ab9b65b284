// Ends the claims that expire or age out, and begins those that become valid.

import { write } from "../../core/access/index.ts";
import { dueItems, refreshItems } from "../../core/claims/index.ts";
import { jobKind, jobType, serverScope } from "../../core/jobs/index.ts";
import { groupBy } from "../../values/items.ts";
import { SECOND } from "../../values/time.ts";

export const expiryJob = jobKind({
  type: jobType("expiry"),
  every: 3 * SECOND,
  async run({ store, signal }) {
    // The database's clock may be behind this node's, and what was not yet due for it waits for the next look.
    for (let last = ""; ; ) {
      signal.throwIfAborted();
      const due = await dueItems(store);
      const ids = due.map(({ item_id }) => item_id).join();
      if (due.length === 0 || ids === last) return;
      last = ids;
      for (const [ownerId, own] of groupBy(due, ({ owner_id }) => owner_id)) {
        await write(await serverScope(store, ownerId, "Expire claims"), (tx) =>
          refreshItems(
            tx,
            own.map(({ item_id }) => item_id),
          ),
        );
      }
    }
  },
});
