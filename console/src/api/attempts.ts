// Gives the requests of a form or a button their idempotency keys, so that trying again never does the work twice.

/** All the tries at one action. The nth request to an address has the same key in each of them. */
export class Attempts {
  readonly #keys = new Map<string, string>();
  #sent = new Map<string, number>();

  async run<T>(work: () => Promise<T>): Promise<T> {
    this.#sent = new Map();
    running.add(this);
    try {
      return await work();
    } finally {
      running.delete(this);
    }
  }

  keyFor(url: string): string {
    const [address = ""] = url.split("?");
    const nth = (this.#sent.get(address) ?? 0) + 1;
    this.#sent.set(address, nth);
    const key = this.#keys.get(`${nth} ${address}`) ?? crypto.randomUUID();
    this.#keys.set(`${nth} ${address}`, key);
    return key;
  }
}

const running = new Set<Attempts>();

/** Undefined outside an action: a POST that a page makes by itself only reads. */
export const idempotencyKeyFor = (url: string) => [...running].at(-1)?.keyFor(url);
