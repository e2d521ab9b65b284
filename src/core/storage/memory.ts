import { LRUCache } from "lru-cache";
import type { Store } from "./store.ts";

const CAPACITY = 1000;

/** A cache of results that this process could work out again. Each store has its own entries. */
export class Memory<T extends NonNullable<unknown>> {
  readonly #byStore = new WeakMap<Store, LRUCache<string, T>>();

  get(store: Store, key: string): T | undefined {
    return this.#byStore.get(store)?.get(key);
  }

  set(store: Store, key: string, value: T | undefined): void {
    const entries = this.#byStore.get(store) ?? new LRUCache<string, T>({ max: CAPACITY });
    this.#byStore.set(store, entries);
    if (value === undefined) entries.delete(key);
    else entries.set(key, value);
  }
}
