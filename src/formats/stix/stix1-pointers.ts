// An indicator or a composition may only point at an observable, which can stand anywhere in the file.
import type { Details } from "../reading/details.ts";
import { strictest } from "../reading/typed/markings.ts";

/** How a condition uses an observable, from the use that blocks most to the one that blocks least. */
const USES = ["plain", "narrowed", "negated"] as const;
export type Use = (typeof USES)[number];

export const weakest = (one: Use, other: Use) => (USES.indexOf(one) > USES.indexOf(other) ? one : other);

/** What the indicators that point at an observable say of it. */
export interface Pointer {
  details: Details;
  use: Use;
}

/** It is blocked if any of them would block it, and is as restricted as the most restricted of them. */
function merged(known: Pointer, added: Pointer): Pointer {
  const better = weakest(known.use, added.use) === added.use ? known : added;
  const label = strictest(known.details.labels?.[0], added.details.labels?.[0]);
  return label === better.details.labels?.[0]
    ? better
    : { ...better, details: { ...better.details, labels: label && [label] } };
}

export const MAX_POINTERS = 1_000_000;

export class Pointers {
  readonly #byTarget = new Map<string, Pointer>();
  /** From an observable's id to those that it points at in turn. */
  readonly #onward = new Map<string, { target: string; use: Use }[]>();
  #count = 0;

  get isOverLimit(): boolean {
    return this.#count > MAX_POINTERS;
  }

  fromIndicator(target: string, pointer: Pointer): void {
    this.#count++;
    this.#set(target, pointer);
  }

  fromObservable(id: string, target: string, use: Use): void {
    this.#count++;
    const targets = this.#onward.get(id) ?? [];
    targets.push({ target, use });
    this.#onward.set(id, targets);
  }

  /** Passes what indicators say on through compositions. Call it once, after the last pointer. */
  resolve(): void {
    const targets = new Set([...this.#onward.values()].flatMap((onward) => onward.map(({ target }) => target)));
    const unclaimed = [...this.#onward.keys()].filter((id) => !targets.has(id));
    const waiting = [...unclaimed, ...this.#byTarget.keys()];
    for (let id = waiting.pop(); id !== undefined; id = waiting.pop()) {
      const { details, use } = this.#byTarget.get(id) ?? { details: {}, use: "plain" };
      for (const onward of this.#onward.get(id) ?? []) {
        if (this.#set(onward.target, { details, use: weakest(use, onward.use) })) waiting.push(onward.target);
      }
    }
  }

  at(id: string | undefined): Pointer | undefined {
    return id === undefined ? undefined : this.#byTarget.get(id);
  }

  /** True if that changed anything. */
  #set(target: string, pointer: Pointer): boolean {
    const known = this.#byTarget.get(target);
    const now = known ? merged(known, pointer) : pointer;
    this.#byTarget.set(target, now);
    return now !== known;
  }
}
