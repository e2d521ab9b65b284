// The values that wait for approval, and the alerts about them.
import { note, type Scope, write } from "../../core/access/index.ts";
import { raiseAlert } from "../../core/alerts/index.ts";
import { jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { heldAfter, heldMembers, listState, saveTold } from "../../core/kept-lists/index.ts";
import { tables } from "../../core/storage/index.ts";
import { tryNetwork } from "../../core/traffic/index.ts";
import type { Page } from "../../values/items.ts";
import { formatSeconds, SECOND, stampToMillis } from "../../values/time.ts";
import { type BlockList, fromRow, requireClearance } from "./definitions.ts";
import { isPutOff } from "./job.ts";
import type * as schema from "./schema.ts";
import { readSavedList } from "./unsaved.ts";
import { STEP_SIZE, tryUpdate } from "./update.ts";

export async function heldOn(reader: Scope, named: BlockList, page: Page) {
  const { list } = (await readSavedList(reader, named)).rules;
  requireClearance(reader, list);
  const [{ total, rows }, seesTraffic] = [await heldMembers(reader, list.id, page), tryNetwork(reader, list.holdFor)];
  const held = rows.map(
    ({ item_id, type, name, came_at, held_clients }): schema.HeldValue => ({
      id: item_id,
      type,
      value: name,
      since: formatSeconds(stampToMillis(came_at)),
      clientCount: (seesTraffic && held_clients) ?? undefined,
    }),
  );
  return { resultCount: total, held };
}

/** Raises one alert for all that the list has held since its last alert. */
async function tellOfHolds(scope: Scope, list: BlockList): Promise<void> {
  const told = (await listState(scope, list.id))?.told_until ?? 0;
  for (let after = told; ; ) {
    const rows = await heldAfter(scope, list.id, after, STEP_SIZE);
    if (rows.length === 0) return;
    after = rows.at(-1)?.came_at ?? after;
    await write(scope, async (tx) => {
      await raiseAlert(tx, {
        kind: "held",
        key: `${list.id} ${told}`,
        subject: list.name,
        level: list.level,
        items: rows.map(({ item_id }) => ({ id: item_id })),
      });
      await saveTold(tx, list.id, after);
      note(tx, "held", list.level);
    });
  }
}

/** A hold is found when its list is brought up to date, so such a list must not wait for its next reader. */
export const holdJob = jobKind({
  type: jobType("holds"),
  every: 5 * SECOND,
  async run(context) {
    const rows = await tables(context.store).selectFrom("block_list").selectAll().execute();
    for (const list of rows.map(fromRow).filter(({ holdAbove }) => holdAbove !== false)) {
      for await (const scope of serverScopes(context, [list.owner_id], "Raise an alert")) {
        if (await isPutOff(scope, list, { quiet: 2 * SECOND, longest: 60 * SECOND })) continue;
        if (await tryUpdate(scope, list, context.signal)) await tellOfHolds(scope, list);
      }
    }
  },
});
