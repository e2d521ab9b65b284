// Block lists, and the exclusions that hold in all of them.

import type { Exclusion } from "../features/exclusions/schema.ts";
import type { BlockList, HeldValue, ListEvent, ListMember, ListPreview, ListRemoval } from "./lists.ts";
import { path, type Query, type Transport } from "./transport.ts";

export interface ListSettings {
  name?: string;
  types?: string[];
  filters?: string;
  tags?: string[];
  clearance?: string;
  format?: string;
  max?: number | string;
  carve?: boolean;
  ignoreWarnings?: string[];
  taxii?: boolean;
  withContext?: boolean;
  /** A new value that would cut off more clients than this waits for approval. False ends the hold. */
  holdAbove?: number | string | false;
}

/** Each method takes the owner last. Without it, the owner is your organization. */
export class BlockLists {
  constructor(private readonly transport: Transport) {}

  async #one(method: string, target: string, owner?: string, body?: object): Promise<BlockList> {
    return (await this.transport.data<{ list: BlockList }>(method, target, { query: { owner }, body })).list;
  }

  async *#pages<T>(target: string, key: string, query: Query): AsyncGenerator<T> {
    let cursor: string | undefined;
    do {
      const page = await this.transport.data<Record<string, T[]> & { cursor?: string }>("GET", target, {
        query: { ...query, cursor, resultLimit: 10_000 },
      });
      yield* page[key] ?? [];
      cursor = page.cursor;
    } while (cursor);
  }

  all(owner?: string): Promise<BlockList[]> {
    return this.transport.all("/v2/lists", { owner, includeSize: true });
  }

  get(name: string, owner?: string): Promise<BlockList> {
    return this.#one("GET", path`/v2/lists/${name}`, owner);
  }

  add(settings: ListSettings & { name: string }, owner?: string): Promise<BlockList> {
    return this.#one("POST", "/v2/lists", owner, settings);
  }

  change(name: string, changes: ListSettings, owner?: string): Promise<BlockList> {
    return this.#one("PUT", path`/v2/lists/${name}`, owner, changes);
  }

  /** What `change` would do. Nothing changes. */
  async preview(name: string, changes: ListSettings, owner?: string): Promise<ListPreview> {
    const options = { query: { owner }, body: changes };
    return (await this.transport.data<{ preview: ListPreview }>("POST", path`/v2/lists/${name}/preview`, options))
      .preview;
  }

  /** Gives the list a new address. The old one stops working at once. */
  rotate(name: string, owner?: string): Promise<BlockList> {
    return this.#one("POST", path`/v2/lists/${name}/rotate`, owner);
  }

  async remove(name: string, owner?: string): Promise<void> {
    await this.transport.request("DELETE", path`/v2/lists/${name}`, { query: { owner } });
  }

  /** No warning list then keeps this value off this list. */
  allow(name: string, value: string, owner?: string): Promise<BlockList> {
    return this.#one("POST", path`/v2/lists/${name}/allowed`, owner, { value });
  }

  disallow(name: string, value: string, owner?: string): Promise<BlockList> {
    return this.#one("DELETE", path`/v2/lists/${name}/allowed/${value}`, owner);
  }

  /** The values that wait for approval, in the order in which they were held. */
  held(name: string, owner?: string): Promise<HeldValue[]> {
    return this.transport.all(path`/v2/lists/${name}/held`, { owner });
  }

  /** The value is then listed however many clients it cuts off. */
  approve(name: string, value: string, owner?: string): Promise<BlockList> {
    return this.#one("POST", path`/v2/lists/${name}/approved`, owner, { value });
  }

  unapprove(name: string, value: string, owner?: string): Promise<BlockList> {
    return this.#one("DELETE", path`/v2/lists/${name}/approved/${value}`, owner);
  }

  /** What joined and left the list, oldest first. */
  history(name: string, query: { value?: string; since?: string } = {}, owner?: string): AsyncGenerator<ListEvent> {
    return this.#pages(path`/v2/lists/${name}/history`, "event", { ...query, owner });
  }

  /** What the list holds, or held at an earlier time, best first. */
  members(name: string, query: { at?: string } = {}, owner?: string): AsyncGenerator<ListMember> {
    return this.#pages(path`/v2/lists/${name}/members`, "member", { ...query, owner });
  }

  /** What deleting a tag or removing a feed would take off the lists. Nothing changes. */
  async forecast(removed: { tag: string } | { feed: string }, owner?: string): Promise<ListRemoval[]> {
    const target = "tag" in removed ? path`/v2/tags/${removed.tag}` : path`/v2/feeds/${removed.feed}`;
    type Forecast = { removedFromLists: ListRemoval[] };
    return (await this.transport.data<Forecast>("GET", `${target}/removalForecast`, { query: { owner } }))
      .removedFromLists;
  }
}

/** These need an instance administrator. */
export class Exclusions {
  constructor(private readonly transport: Transport) {}

  all(): Promise<Exclusion[]> {
    return this.transport.all("/v2/admin/exclusions");
  }

  /** It also changes `subdomains` on a host that is excluded already. With `dryRun`, nothing changes. */
  add(type: string, value: string, { subdomains, dryRun }: { subdomains?: boolean; dryRun?: boolean } = {}) {
    return this.transport.data<{ exclusion: Exclusion; removedFromLists: ListRemoval[] }>(
      "POST",
      "/v2/admin/exclusions",
      {
        query: { dryRun },
        body: { type, value, subdomains },
      },
    );
  }

  async remove(type: string, value: string): Promise<void> {
    await this.transport.request("DELETE", path`/v2/admin/exclusions/${type}/${value}`);
  }
}
