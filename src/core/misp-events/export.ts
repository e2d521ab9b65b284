// The events of an export: all of them, or those that hold what was chosen.
import type { CallerScope } from "../access/scope.ts";
import { type ExportChoice, selectForExport } from "../exporting/selection.ts";
import type { AttributeHit, Extras, FoundEvent, MispSearch } from "./model.ts";
import { loadEvents } from "./reading/headers.ts";
import type { Hit } from "./reading/hit.ts";
import { keptAttributes } from "./reading/kept-attributes.ts";
import { ownAttributes } from "./reading/own-attributes.ts";
import { type View, viewIn } from "./reading/view.ts";
import { contentsOf } from "./searching/contents.ts";
import { listEvents, withHeaders } from "./searching/event-list.ts";
import { Order } from "./searching/paging.ts";
import { wholeHeaders } from "./searching/search-events.ts";
import { recordsGiving } from "./searching/walk.ts";

interface Chosen {
  /** Undefined for all. */
  eventIds?: number[];
  isWhole(groupId: number): boolean;
  isChosen(itemId: number): boolean;
}

/** An event that is chosen goes out whole. Of any other, only the attributes of the chosen indicators do. */
async function choose(view: View, choice: ExportChoice): Promise<Chosen> {
  const { groupId, items } = choice;
  if (groupId === undefined && !items) return { isWhole: () => true, isChosen: () => true };
  const { isChosen, itemIds } = await selectForExport(view.scope, choice);
  const isWhole = (id: number) => items?.kind !== "indicator" && isChosen(id);
  if (groupId !== undefined && (await loadEvents(view, [groupId])).size > 0)
    return { eventIds: [groupId], isWhole, isChosen };
  const eventIds = new Set<number>();
  for await (const ids of itemIds()) {
    const kept = await keptAttributes(
      view,
      (await recordsGiving(view, ids)).map(({ id }) => id),
    );
    for (const { eventId } of [...kept, ...(await ownAttributes(view, ids))]) eventIds.add(eventId);
    for (const id of (await loadEvents(view, ids.filter(isWhole))).keys()) eventIds.add(id);
  }
  return { eventIds: [...eventIds], isWhole, isChosen };
}

export interface ExportedEvents {
  /** Deleted attributes are among them. Those whose indicator a person deleted are only with `withErased`. */
  events(extras: Extras & { withErased?: boolean }): AsyncGenerator<FoundEvent>;
}

/** It refuses a group that the reader cannot see, so call it before the answer has begun. */
export async function selectEvents(scope: CallerScope, choice: ExportChoice): Promise<ExportedEvents> {
  const view = viewIn(scope, true);
  const { eventIds, isWhole, isChosen } = await choose(view, choice);
  const listed = new Order({}, false).sorted(await listEvents(view, eventIds));
  return {
    async *events({ withErased, ...extras }) {
      for await (const events of withHeaders(listed, 20)) {
        await wholeHeaders(events, {});
        for (const { id, facts, mayHaveOwn } of events) {
          const goesWhole = eventIds === undefined || isWhole(facts.group?.id ?? 0);
          const keeps = (hit: AttributeHit) =>
            (withErased || !(hit as Hit).record?.isErased) &&
            (goesWhole || hit.indicators.some(({ id }) => isChosen(id)));
          const trim: MispSearch = { deleted: "both", keeps };
          const contents = contentsOf(view, id, trim, extras, mayHaveOwn);
          yield goesWhole
            ? { header: facts.header, contents }
            : {
                header: { ...facts.header, attribute_count: undefined },
                contents: { ...contents, EventReport: undefined },
              };
        }
      }
    },
  };
}
