// Shares an amount of memory among those who ask for some. It only keeps the accounts, and knows nothing of HTTP.

export interface Demand {
  /** Who asks. Callers take turns, and none gets more than half of the budget. */
  caller: string;
  bytes: number;
  /** It goes first, and may use a reserve that no other can fill. */
  isUrgent?: boolean;
  /** It is for work that has begun, so it goes before its caller's other demands. */
  isResumed?: boolean;
}

export interface Portion {
  /** Changes it to what is really in use. That never waits. */
  resize(bytes: number): void;
  /** Gives it back, or leaves the queue if it was not granted yet. */
  release(): void;
}

interface Entry extends Demand {
  grant(): void;
}

const [CALLERS_SHARE, URGENT_RESERVE] = [1 / 2, 1 / 4];

export class Budget {
  used = 0;
  #usedUrgently = 0;
  readonly #held = new Map<string, number>();
  /** The waiting demands of each caller, oldest first. The caller that was served last is at the end. */
  readonly #queues = new Map<string, Set<Entry>>();

  constructor(public capacity: number) {}

  waiting(caller?: string): number {
    if (caller !== undefined) return this.#queues.get(caller)?.size ?? 0;
    return [...this.#queues.values()].reduce((sum, { size }) => sum + size, 0);
  }

  /** Calls `onGranted` when there is room, which may be at once. */
  request(demand: Demand, onGranted: () => void): Portion {
    const { caller } = demand;
    let held: number | undefined;
    const hold = (bytes: number) => {
      const more = bytes - (held ?? 0);
      this.#add(caller, more);
      if (demand.isUrgent) this.#usedUrgently += more;
      held = bytes;
    };
    const entry: Entry = {
      ...demand,
      // What is larger than a caller's share could never be granted, so it counts as the whole share.
      bytes: Math.min(demand.bytes, Math.floor(this.capacity * CALLERS_SHARE)),
      grant() {
        hold(entry.bytes);
        onGranted();
      },
    };
    const queue = this.#queues.get(caller) ?? new Set();
    this.#queues.set(caller, demand.isResumed ? new Set([entry, ...queue]) : queue.add(entry));
    this.#serve();
    return {
      resize: (bytes) => {
        if (held === undefined) return;
        hold(bytes);
        this.#serve();
      },
      release: () => {
        if (held === undefined) this.#leave(entry);
        else hold(0);
        held = undefined;
        this.#serve();
      },
    };
  }

  #add(caller: string, bytes: number): void {
    const total = this.#heldBy(caller) + bytes;
    this.used += bytes;
    if (total > 0) this.#held.set(caller, total);
    else this.#held.delete(caller);
  }

  #heldBy(caller: string): number {
    return this.#held.get(caller) ?? 0;
  }

  #leave(entry: Entry): void {
    const queue = this.#queues.get(entry.caller);
    if (queue?.delete(entry) && queue.size === 0) this.#queues.delete(entry.caller);
  }

  /** The urgent first, and otherwise the caller that was served longest ago. One at its share is passed over. */
  #next(): Entry | undefined {
    let next: Entry | undefined;
    for (const [entry] of this.#queues.values()) {
      if (!entry) continue;
      const held = this.#heldBy(entry.caller);
      if (held > 0 && held + entry.bytes > this.capacity * CALLERS_SHARE) continue;
      if (entry.isUrgent) return entry;
      next ??= entry;
    }
    return next;
  }

  #fits({ bytes, isUrgent }: Entry): boolean {
    const fitsReserve = this.#usedUrgently === 0 || this.#usedUrgently + bytes <= this.capacity * URGENT_RESERVE;
    return (isUrgent && fitsReserve) || this.used === 0 || this.used + bytes <= this.capacity;
  }

  #serve(): void {
    for (let entry = this.#next(); entry; entry = this.#next()) {
      // Nothing passes a demand that does not fit yet, or smaller ones could keep it out for ever.
      if (!this.#fits(entry)) return;
      this.#leave(entry);
      const others = this.#queues.get(entry.caller);
      if (others && this.#queues.delete(entry.caller)) this.#queues.set(entry.caller, others);
      entry.grant();
    }
  }
}
