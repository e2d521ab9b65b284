// Decides which requests a node takes on now. Every protocol asks here, once it knows who is calling.
import type { ServerResponse } from "node:http";
import { TryLater } from "../../values/errors.ts";
import type { Account, Directory } from "../access/directory.ts";
import { settings } from "../access/settings.ts";
import { Budget } from "./budget.ts";
import { RequestRates } from "./request-rates.ts";
import { type Patience, Ticket } from "./ticket.ts";

export class Admission {
  readonly budget = new Budget(settings.maxHeavyRequestBytes.fallback);
  readonly #rates = new RequestRates();

  ticket(directory: Directory, response: ServerResponse, caller: string, patience?: Patience): Ticket {
    return new Ticket(this.budget, directory, response, caller, patience);
  }

  /** Refuses a request that is over the account's allowance. */
  countRequest(directory: Directory, account: Account): void {
    const limit = directory.setting("maxRequestsPerMinute");
    const seconds = limit > 0 ? this.#rates.take(account.id, limit) : 0;
    if (seconds === 0) return;
    throw new TryLater(
      "tooOften",
      `This account has passed the limit of ${limit} requests a minute (the setting maxRequestsPerMinute). Try again in ${seconds} s.`,
      seconds,
    );
  }
}
