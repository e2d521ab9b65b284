// A MISP feed's reader looks only at timestamps, and removes only what is marked as deleted. So the feed keeps what it
// has said of each indicator, and follows the list's news as a TAXII reader would. It does that when it is fetched.
import type { Scope } from "../../../core/access/index.ts";
import {
  entriesOfEvent,
  entriesOfItems,
  entriesWithdrawnBefore,
  listFeed,
  memberNews,
  saveFeedStep,
} from "../../../core/kept-lists/index.ts";
import { inTurn } from "../../../core/storage/index.ts";
import { groupBy } from "../../../values/items.ts";
import { DAY, SECOND } from "../../../values/time.ts";
import type { BlockList } from "../definitions.ts";
import type { Rules } from "../rules/rules.ts";
import { bringUpToDate, type CurrentList, STEP_SIZE } from "../update.ts";
import { type FeedState, FeedStep } from "./step.ts";
import { wantedEntries } from "./wanted.ts";

/** A reader who stays away for longer may miss a withdrawal. */
const WITHDRAWALS_KEPT = 90 * DAY;

export interface CurrentFeed {
  rules: Rules;
  state: FeedState;
}

/** Undefined means that another node took a step meanwhile. */
async function follow({ rules, state: members }: CurrentList): Promise<FeedState | undefined> {
  const { scope, list } = rules;
  const [saved, heading] = [await listFeed(scope, list.id), JSON.stringify([list.name, scope.owner.name])];
  const state: FeedState = saved ? JSON.parse(saved.state) : { newsUntil: 0, heading, events: [] };
  let stepNumber = saved?.step ?? 0;

  async function takeStep(itemIds: readonly number[]): Promise<boolean> {
    const step = new FeedStep(list.id, state);
    const rows = groupBy(await entriesOfItems(scope, list.id, itemIds), ({ item_id }) => item_id);
    const longAgo = Math.floor((Date.now() - WITHDRAWALS_KEPT) / SECOND);
    for (const row of await entriesWithdrawnBefore(scope, list.id, longAgo, STEP_SIZE))
      if (!rows.has(row.item_id)) step.forget(row);
    const wanted = await wantedEntries(rules, itemIds);
    for (const id of new Set(itemIds)) step.apply(id, rows.get(id) ?? [], wanted.get(id));
    step.setHeading(heading);
    step.finish(Math.floor(Date.now() / SECOND));
    return saveFeedStep(scope, { list_id: list.id, step: ++stepNumber, state: JSON.stringify(state) }, step);
  }

  // The list has forgotten some of its departures since the last fetch, so each entry is looked at.
  for (const event of state.newsUntil < members.forgotten_until ? [...state.events.keys()] : []) {
    const itemIds = (await entriesOfEvent(scope, list.id, event)).map(({ item_id }) => item_id);
    if (!(await takeStep(itemIds))) return undefined;
  }
  while (state.newsUntil < members.clock || state.heading !== heading) {
    const news = await memberNews(scope, list.id, { after: state.newsUntil }, STEP_SIZE);
    state.newsUntil = news[STEP_SIZE - 1]?.stamp ?? Math.max(state.newsUntil, members.clock);
    if (!(await takeStep(news.map(({ itemId }) => itemId)))) return undefined;
  }
  return state;
}

/** As `bringUpToDate`. It fails if nothing can be saved, since a withdrawal that is not kept could be lost. */
export async function bringFeedUpToDate(reader: Scope, list: BlockList): Promise<CurrentFeed> {
  for (;;) {
    const current = await bringUpToDate(reader, list);
    const state = await inTurn(reader.store, `list feed ${list.id}`, () => follow(current));
    if (state) return { rules: current.rules, state };
  }
}
