import type { Store } from "./store.ts";

/** Forgets its oldest entry when it is full. */
export class BoundedMap<V> extends Map<string, V> {
  constructor(private readonly capacity: number) {
    super();
  }

  override set(key: string, value: V): this {
    this.delete(key);
    if (this.size >= this.capacity) this.delete(this.keys().next().value ?? "");
    return super.set(key, value);
  }
}

const CAPACITY = 1000;

/** What a node has worked out and could work out again. */
export class Memory<T> {
  readonly #byStore = new WeakMap<Store, BoundedMap<T>>();

  get(store: Store, key: string): T | undefined {
    return this.#byStore.get(store)?.get(key);
  }

  set(store: Store, key: string, value: T | undefined): void {
    const entries = this.#byStore.get(store) ?? new BoundedMap<T>(CAPACITY);
    this.#byStore.set(store, entries);
    if (value === undefined) entries.delete(key);
    else entries.set(key, value);
  }
}
