import { type CallerScope, itemsWithIds, requireRole, tryScope } from "../../core/access/index.ts";
import { networkOwner, recordHits } from "../../core/traffic/index.ts";
import { roleCovers } from "../../values/access.ts";
import { Refusal } from "../../values/errors.ts";
import { groupBy } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import type { Millis } from "../../values/time.ts";
import { canonicalClient } from "../../values/traffic/contacts.ts";
import type * as schema from "./schema.ts";

interface Hit {
  indicatorId: number;
  ownerName?: string;
  line: string;
  sameAs?: string;
  time?: Millis;
  client?: string;
}

/** Keeps each hit as an observation in its indicator's owner, where the caller must be an editor. */
export async function recordHunt(caller: CallerScope, sensor: string | undefined, hits: readonly Hit[]) {
  const [{ directory, account }, network] = [caller, networkOwner(caller)];
  requireRole(caller, "editor");
  if (!account.countsObservations) {
    const who = quote(account.userName);
    throw new Refusal(
      "switchedOff",
      `The observations of ${who} are set not to count, so their hits cannot be recorded.`,
    );
  }
  const result: schema.HitsRecorded = { recorded: 0, repeated: 0, refused: hits.length };
  for (const [owner, its] of groupBy(hits, (hit) => directory.ownerNamed(hit.ownerName ?? caller.owner.name))) {
    const scope = owner && tryScope(caller, owner);
    if (!scope || !roleCovers(scope.role, "editor")) continue;
    const items = await itemsWithIds(scope, [...new Set(its.map(({ indicatorId }) => indicatorId))]);
    const ids = new Set(items.filter(({ kind }) => kind === "indicator").map(({ id }) => id));
    const taken = its
      .filter(({ indicatorId }) => ids.has(indicatorId))
      .map(({ indicatorId, line, sameAs, time, client }) => ({
        itemId: indicatorId,
        mark: line,
        sameAs,
        time,
        client: client && canonicalClient(client),
      }));
    const recorded = taken.length > 0 ? await recordHits(scope, network, sensor, taken) : 0;
    result.recorded += recorded;
    result.repeated += taken.length - recorded;
    result.refused -= taken.length;
  }
  return result;
}
