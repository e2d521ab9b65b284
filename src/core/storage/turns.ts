import type { Store } from "./store.ts";

/** The last work that this node has begun under each key. */
const queues = new WeakMap<Store, Map<string, Promise<unknown>>>();

/** Runs `work` when all earlier work with the same key has ended on this node, whether it succeeded or not. */
export function inTurn<T>(store: Store, key: string, work: () => Promise<T>): Promise<T> {
  const queue = queues.get(store) ?? new Map<string, Promise<unknown>>();
  queues.set(store, queue);
  const done = (queue.get(key) ?? Promise.resolve()).then(work);
  const turn: Promise<unknown> = done.catch(() => {}).then(() => queue.get(key) === turn && queue.delete(key));
  queue.set(key, turn);
  return done;
}
