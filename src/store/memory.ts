import type { Store } from "./store.ts";

const CAPACITY = 1000;

/** What a node has worked out and could work out again. The oldest entry makes room for a new one. */
export class Memory<T> {
  readonly #byStore = new WeakMap<Store, Map<string, T>>();

  get(store: Store, key: string): T | undefined {
    return this.#byStore.get(store)?.get(key);
  }

  set(store: Store, key: string, value: T | undefined): void {
    const entries = this.#byStore.get(store) ?? new Map<string, T>();
    this.#byStore.set(store, entries);
    entries.delete(key);
    if (value !== undefined) entries.set(key, value);
    if (entries.size > CAPACITY) entries.delete(entries.keys().next().value ?? key);
  }
}
