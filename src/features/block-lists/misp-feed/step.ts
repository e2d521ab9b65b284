// One step of a MISP feed's update, as the rows that it writes and the events that it changes. It touches no database.
import type { FeedChanges } from "../../../core/kept-lists/index.ts";
import type { ListFeedEntryRow } from "../../../db/tables.ts";
import type { Stamp } from "../../../values/time.ts";

/** The most indicators in one event, withdrawn ones included. */
const EVENT_SIZE = 1000;

/** The TLP level of an event and of all that is in it, or null for what has no marking. */
export type Marking = number | null;

export interface FeedEvent {
  marking: Marking;
  size: number;
  /** In seconds. It rises with each change, and no two events share one. */
  timestamp: number;
}

export interface FeedState {
  /** The rows reflect the list up to this stamp of its own. */
  newsUntil: Stamp;
  /** What every event says of the list and its owner. */
  heading: string;
  /** An event's number is its place here. */
  events: FeedEvent[];
}

export interface FeedValue {
  type: string;
  value: string;
  deleted?: true;
}

export interface EntryContent {
  /** A value keeps its place for good, since its attribute's UUID is made from that place. */
  values: FeedValue[];
  comment?: string;
  tags?: string[];
}

/** What a listed indicator should now say. */
export interface Wanted extends EntryContent {
  marking: Marking;
}

export const contentOf = (row: ListFeedEntryRow): EntryContent => JSON.parse(row.content);

/** The values that were sent and are no longer wanted stay, marked as deleted: MISP removes nothing that is left out. */
function succeeding(sent: readonly FeedValue[], wanted: readonly FeedValue[]): FeedValue[] {
  const unsent = new Map(wanted.map(({ type, value }) => [value, { type, value }]));
  const kept = sent.map(
    ({ type, value }): FeedValue => (unsent.delete(value) ? { type, value } : { type, value, deleted: true }),
  );
  return [...kept, ...unsent.values()];
}

export class FeedStep implements FeedChanges {
  readonly written: ListFeedEntryRow[] = [];
  readonly dropped: ListFeedEntryRow[] = [];
  readonly #changedEvents = new Set<FeedEvent>();
  /** By marking, the first event that may have room. */
  readonly #firstWithRoom = new Map<Marking, number>();

  /** It changes `state`. */
  constructor(
    private readonly listId: number,
    private readonly state: FeedState,
  ) {}

  #takePlace(marking: Marking): number {
    const { events } = this.state;
    for (let number = this.#firstWithRoom.get(marking) ?? 0; ; number++) {
      const event = events[number] ?? { marking, size: 0, timestamp: 0 };
      events[number] = event;
      if (event.marking !== marking || event.size >= EVENT_SIZE) continue;
      this.#firstWithRoom.set(marking, number);
      event.size++;
      return number;
    }
  }

  #eventOf = ({ event }: Pick<ListFeedEntryRow, "event">) => this.state.events[event] as FeedEvent;

  #write(event: number, item_id: number, old: ListFeedEntryRow | undefined, wanted?: Wanted): void {
    const values = succeeding(old ? contentOf(old).values : [], wanted?.values ?? []);
    const content = JSON.stringify({ values, comment: wanted?.comment, tags: wanted?.tags } satisfies EntryContent);
    if (content === old?.content) return;
    this.written.push({ list_id: this.listId, event, item_id, withdrawn: wanted ? 0 : 1, timestamp: 0, content });
    this.#changedEvents.add(this.#eventOf({ event }));
  }

  /** An indicator whose marking has changed is withdrawn from its event, and joins one that has the new marking. */
  apply(itemId: number, rows: readonly ListFeedEntryRow[], wanted: Wanted | undefined): void {
    const home = wanted && rows.find((row) => this.#eventOf(row).marking === wanted.marking);
    for (const row of rows) if (row !== home) this.#write(row.event, itemId, row);
    if (wanted) this.#write(home?.event ?? this.#takePlace(wanted.marking), itemId, home, wanted);
  }

  /** Makes room for a newcomer. No reader need hear of it. */
  forget(row: ListFeedEntryRow): void {
    this.dropped.push(row);
    this.#eventOf(row).size--;
  }

  setHeading(heading: string): void {
    if (heading !== this.state.heading) for (const event of this.state.events) this.#changedEvents.add(event);
    this.state.heading = heading;
  }

  /** Dates the changes. Timestamps are whole seconds, so after many changes they are a little ahead of `seconds`. */
  finish(seconds: number): void {
    let next = this.state.events.reduce((latest, { timestamp }) => Math.max(latest, timestamp + 1), seconds);
    for (const event of this.#changedEvents) event.timestamp = next++;
    for (const row of this.written) row.timestamp = this.#eventOf(row).timestamp;
  }
}
