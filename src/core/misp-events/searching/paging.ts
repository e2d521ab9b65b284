// The order of a search, and the cutting of its page.
import { createHash } from "node:crypto";
import { insertRows } from "../../../db/rows.ts";
import { MINUTE, type Stamp } from "../../../values/time.ts";
import { awaitLongCommit, lastWrite } from "../../access/read-gate.ts";
import { safeMoment } from "../../access/write-gate.ts";
import { bookkeep, engineOf, unseal } from "../../storage/database.ts";
import { Memory } from "../../storage/memory.ts";
import type { MispSearch } from "../model.ts";
import type { View } from "../reading/view.ts";

/** A timestamp, or 0 in the order of ids; an id; and the id of an attribute's event. */
export type Position = readonly [at: Stamp, id: number, eventId: number];

export class Order {
  readonly isByTime: boolean;
  readonly sign: 1 | -1;

  /** Those who ask what has changed since some time take the last timestamp for their cursor, so it must be the latest. */
  constructor({ order }: MispSearch, asksForChanges: boolean) {
    this.isByTime = order ? order.by === "timestamp" : asksForChanges;
    this.sign = order?.descending ? -1 : 1;
  }

  of({ at, id, eventId = 0 }: { at: Stamp; id: number; eventId?: number }): Position {
    return [this.isByTime ? at : 0, id, eventId];
  }

  compare(one: Position, other: Position): number {
    return this.sign * (one[0] - other[0] || one[1] - other[1] || one[2] - other[2]);
  }

  sorted<T extends Parameters<Order["of"]>[0]>(records: readonly T[]): T[] {
    const placed = records.map((record) => ({ record, position: this.of(record) }));
    return placed.sort((one, other) => this.compare(one.position, other.position)).map(({ record }) => record);
  }
}

/**
 * A walk in the order of time leaves out what is written after it began, or it could pass one change and give a later
 * one. Only the writes of one owner commit in the order of their stamps, so with several it waits for those under way.
 */
export async function horizonOf(views: readonly View[]): Promise<Stamp> {
  const stamps: Stamp[] = [];
  for (const { scope } of views) {
    await awaitLongCommit(scope);
    stamps.push(await (views.length > 1 ? safeMoment(scope) : lastWrite(scope)));
  }
  return Math.min(...stamps);
}

const BOOKMARK_LIFETIME = 30 * MINUTE;
const bookmarks = new Memory<{ position: Position; until: number }>();

/** Takes the records of one page from all that a search finds in order. */
export class Page {
  /** What lies at or before this position belongs to earlier pages. */
  after?: Position;
  #toSkip: number;
  #toTake: number;
  #last?: Position;

  private constructor(
    private readonly views: readonly View[],
    private readonly search: MispSearch,
    private readonly order: Order,
    private readonly subject: string,
  ) {
    this.#toTake = search.limit ?? Number.POSITIVE_INFINITY;
    this.#toSkip = search.limit ? ((search.page ?? 1) - 1) * search.limit : 0;
  }

  static async of(views: readonly View[], search: MispSearch, order: Order, subject: string): Promise<Page> {
    const page = new Page(views, search, order, subject);
    if (page.#toSkip > 0) page.after = await page.#readBookmark();
    if (page.after) page.#toSkip = 0;
    return page;
  }

  /** How many more records it needs to see. */
  get wanted(): number {
    return this.#toSkip + this.#toTake;
  }

  /** Call it for each record that meets the search, in order. */
  takes(record: Parameters<Order["of"]>[0]): boolean {
    const position = this.order.of(record);
    if (this.#toTake <= 0 || (this.after && this.order.compare(position, this.after) <= 0)) return false;
    this.#last = position;
    if (this.#toSkip > 0) this.#toSkip--;
    else return this.#toTake-- > 0;
    return false;
  }

  #nameOf(page: number): string {
    const { views, search, subject } = this;
    const reader = [views[0]?.scope.account.id, views.map(({ key }) => key)];
    return createHash("sha256")
      .update(JSON.stringify([subject, reader, search.pagingKey, search.limit, page]))
      .digest("base64");
  }

  /** Where several servers share the database, the next page of changes may be asked of another. */
  get #isShared(): boolean {
    return this.order.isByTime && this.views.some(({ scope }) => engineOf(scope.store).shared);
  }

  async #readBookmark(): Promise<Position | undefined> {
    const [store, name] = [this.views[0]?.scope.store, this.#nameOf(this.search.page ?? 1)];
    if (!store || this.search.pagingKey === undefined) return undefined;
    if (!this.#isShared) {
      const known = bookmarks.get(store, name);
      return known && known.until > Date.now() ? known.position : undefined;
    }
    const stored = engineOf(store).reads.selectFrom("misp_bookmark").select("position").where("name", "=", name);
    const row = await stored.where("until", ">", Date.now()).executeTakeFirst();
    return row && JSON.parse(row.position);
  }

  /** Notes where the next page starts. Call it before the last of this page is sent. */
  async end(): Promise<void> {
    const [store, { pagingKey, limit, page = 1 }] = [this.views[0]?.scope.store, this.search];
    const position = this.#last ?? this.after;
    if (!store || !limit || pagingKey === undefined) return;
    const [name, until] = [this.#nameOf(page + 1), Date.now() + BOOKMARK_LIFETIME];
    if (!this.#isShared) return bookmarks.set(store, name, position && { position, until });
    await bookkeep(store, async (tx) => {
      const { db } = unseal(tx);
      await db
        .deleteFrom("misp_bookmark")
        .where((eb) => eb.or([eb("name", "=", name), eb("until", "<", Date.now())]))
        .execute();
      if (position)
        await insertRows(unseal(tx), "misp_bookmark", [{ name, position: JSON.stringify(position), until }], "nothing");
    });
  }
}
