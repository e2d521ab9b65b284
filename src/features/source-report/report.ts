// The source report: what each source brings, how early, and whether it ever caught anything.
import { inSnapshot, type Scope } from "../../core/access/index.ts";
import { namesOfSources } from "../../core/claims/index.ts";
import { claimSets, judgedClaims } from "../../core/query/index.ts";
import type { Millis } from "../../values/time.ts";
import type { SourceScore } from "./schema.ts";
import { Tally } from "./tally.ts";
import { warnedIds } from "./warned.ts";

export async function sourceReport(reader: Scope, since: Millis): Promise<SourceScore[]> {
  const [tally, warned] = [new Tally(), await warnedIds(reader)];
  await inSnapshot(reader, async (scope) => {
    for await (const sets of claimSets(scope, since)) {
      const ids = tally.unnamed(sets.flatMap(({ shares }) => shares.map(({ sourceId }) => sourceId)));
      const names = ids.length > 0 ? await namesOfSources(scope, ids) : undefined;
      for (const id of ids) tally.name(id, names?.get(id) ?? "(not recorded)");
      for (const { shares, count } of sets) tally.add(shares, count);
    }
    for await (const items of judgedClaims(scope, since, warned)) for (const item of items) tally.addJudged(item);
  });
  return tally.scores;
}
