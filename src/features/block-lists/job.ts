import { lastWrite, type Scope } from "../../core/access/index.ts";
import { jobKind, jobType, serverScopes } from "../../core/jobs/index.ts";
import { listState } from "../../core/kept-lists/index.ts";
import { tables } from "../../core/storage/index.ts";
import { HOUR, MINUTE, SECOND, stampToMillis } from "../../values/time.ts";
import { allLists, type BlockList } from "./definitions.ts";
import { tryUpdate } from "./update.ts";

/** While an owner is being written to, its lists wait, so that they do not slow an import. They wait only so long. */
export async function isPutOff(scope: Scope, list: BlockList, { quiet = 10 * SECOND, longest = HOUR } = {}) {
  const isBusy = Math.abs(Date.now() - stampToMillis(await lastWrite(scope))) < quiet;
  return isBusy && Date.now() - stampToMillis((await listState(scope, list.id))?.items_until ?? 0) <= longest;
}

/** Keeps the history of a list close to the truth although nobody fetches it, and spares the next reader the work. */
export const listUpdateJob = jobKind({
  type: jobType("list updates"),
  every: MINUTE,
  async run(context) {
    const owners = await tables(context.store).selectFrom("block_list").select("owner_id").distinct().execute();
    const ownerIds = owners.map(({ owner_id }) => owner_id);
    for await (const scope of serverScopes(context, ownerIds, this.type.name)) {
      for (const list of await allLists(scope)) {
        if (!(await isPutOff(scope, list))) await tryUpdate(scope, list, context.signal);
      }
    }
  },
});
