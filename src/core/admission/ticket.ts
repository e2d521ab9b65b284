// One request's standing with the memory budget of its node. A light request never touches the budget.
import type { ServerResponse } from "node:http";
import { Refusal, TryLater } from "../../values/errors.ts";
import { SECOND } from "../../values/time.ts";
import type { Directory } from "../access/directory.ts";
import type { Budget, Portion } from "./budget.ts";
import { HEAVY, LARGE_ANSWER } from "./costs.ts";

/**
 * `limited` gives up after the setting maxWaitSeconds. `endless` is for a client that would not try again, such as a
 * browser that saves a file. `urgent` is endless too, and goes first.
 */
export type Patience = "limited" | "endless" | "urgent";

/** Each waiting request holds a connection and the start of its body. */
const MOST_WAITING = 200;
const RETRY_SECONDS = 2;

const busy = () =>
  new TryLater(
    "unavailable",
    "The server is busy with other large requests, and has done nothing with this one. Try again in a few seconds, or ask for less at a time.",
    RETRY_SECONDS,
  );

export class Ticket {
  #portion?: Portion;
  #bytes = 0;
  #isAnswered = false;

  constructor(
    private readonly budget: Budget,
    private readonly directory: Directory,
    private readonly response: ServerResponse,
    private readonly caller: string,
    private readonly patience: Patience = "limited",
  ) {}

  /** Runs the work of a request. What it reserved is kept until the work has ended, even if the client has left. */
  async during<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } finally {
      this.#isAnswered = true;
      if (this.#portion && this.response.closed) this.#portion.release();
    }
  }

  /** Call this before work that needs about this much memory in all, and before anything is changed: it may refuse. */
  reserve(bytes: number): Promise<void> | undefined {
    if (bytes <= this.#bytes || bytes < HEAVY) return undefined;
    this.#bytes = bytes;
    return this.#waitFor(bytes);
  }

  /**
   * The answer is built, and is all that the request holds until the client has read it. A read that seemed light
   * and turned out large is refused if there is no room for it, because it would wait with its answer in memory.
   */
  holdAnswer(bytes: number): void {
    if (!this.#portion && bytes >= LARGE_ANSWER && this.response.req.method === "GET") {
      let isGranted = false;
      const portion = this.#request(bytes, () => {
        isGranted = true;
      });
      if (!isGranted) {
        portion.release();
        throw busy();
      }
    }
    this.#portion?.resize(bytes);
  }

  #request(bytes: number, onGranted: () => void): Portion {
    const { budget, caller, response } = this;
    budget.capacity = this.directory.setting("maxHeavyRequestBytes");
    const smaller = this.#portion;
    const portion = budget.request(
      { caller, bytes, isUrgent: this.patience === "urgent", isResumed: !!smaller },
      onGranted,
    );
    // A request that waits holds nothing, so that two cannot wait for each other.
    smaller?.release();
    this.#portion = portion;
    response.once("close", () => this.#isAnswered && portion.release());
    return portion;
  }

  async #waitFor(bytes: number): Promise<void> {
    const { response, patience } = this;
    if (patience !== "urgent" && this.budget.waiting(this.caller) >= MOST_WAITING) throw busy();
    let timer: NodeJS.Timeout | undefined;
    try {
      await new Promise<void>((resolve, reject) => {
        const left = () => reject(new Refusal("unavailable", "The client left while its request was waiting."));
        if (response.closed) return left();
        response.once("close", left);
        if (patience === "limited")
          timer = setTimeout(() => reject(busy()), this.directory.setting("maxWaitSeconds") * SECOND);
        this.#request(bytes, resolve);
      });
    } catch (error) {
      this.#portion?.release();
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}
