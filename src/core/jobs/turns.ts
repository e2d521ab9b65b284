// The jobs that are under way take turns to write their chunks. Writing is what takes time and memory, and a request
// that writes waits behind every chunk that has begun.

const AT_ONCE = 2;

interface Waiter {
  job: object;
  ownerId: number;
  begin(): void;
}

/** The owner that was served longest ago goes next, and of its jobs, the one that was served longest ago or never. */
export class Turns {
  readonly #waiting = new Set<Waiter>();
  /** An owner has one turn at a time, since a second would only wait for the owner's lock. */
  readonly #writing = new Set<number>();
  readonly #lastOfOwner = new Map<number, number>();
  readonly #lastOfJob = new WeakMap<object, number>();
  #count = 0;

  get isAwaited(): boolean {
    return this.#waiting.size > 0;
  }

  async take<T>(job: object, ownerId: number, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((begin) => {
      this.#waiting.add({ job, ownerId, begin });
      this.#serve();
    });
    try {
      return await work();
    } finally {
      this.#writing.delete(ownerId);
      this.#serve();
    }
  }

  #serve(): void {
    const ofOwner = ({ ownerId }: Waiter) => this.#lastOfOwner.get(ownerId) ?? 0;
    const ofJob = ({ job }: Waiter) => this.#lastOfJob.get(job) ?? 0;
    const inOrder = [...this.#waiting].sort((one, other) => ofOwner(one) - ofOwner(other) || ofJob(one) - ofJob(other));
    for (const waiter of inOrder) {
      if (this.#writing.size >= AT_ONCE || this.#writing.has(waiter.ownerId)) continue;
      this.#waiting.delete(waiter);
      this.#writing.add(waiter.ownerId);
      this.#lastOfOwner.set(waiter.ownerId, ++this.#count);
      this.#lastOfJob.set(waiter.job, this.#count);
      waiter.begin();
    }
  }
}
