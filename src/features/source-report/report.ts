// The source report: what each source brings, how early, and whether it ever caught anything.
import { inSnapshot, type Scope } from "../../core/access/index.ts";
import { namesOfSources } from "../../core/claims/index.ts";
import { judgedClaims, loneClaims, sharedClaims } from "../../core/query/index.ts";
import type { Millis } from "../../values/time.ts";
import type { SourceScore } from "./schema.ts";
import { Tally } from "./tally.ts";
import { warnedIds } from "./warned.ts";

export async function sourceReport(reader: Scope, since: Millis): Promise<SourceScore[]> {
  const [tally, warned] = [new Tally(), await warnedIds(reader)];
  await inSnapshot(reader, async (scope) => {
    async function name(claims: readonly { sourceId: number }[]) {
      const ids = tally.unnamed(claims.map(({ sourceId }) => sourceId)).sort((one, other) => one - other);
      const names = ids.length > 0 ? await namesOfSources(scope, ids) : undefined;
      for (const id of ids) tally.name(id, names?.get(id) ?? "(not recorded)");
    }
    const lone = await loneClaims(scope, since);
    await name(lone);
    for (const { sourceId, liveCount } of lone) tally.addLone(sourceId, liveCount);
    for await (const items of sharedClaims(scope, since)) {
      await name(items.flat());
      for (const shares of items) tally.addShared(shares);
    }
    for await (const items of judgedClaims(scope, since, warned)) for (const item of items) tally.addJudged(item);
  });
  return tally.scores;
}
