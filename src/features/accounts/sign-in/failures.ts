// The audit rows of failed sign-ins. Anyone can cause these without limit, so a flood is recorded as a count.
import { type Actor, note, writeInstance } from "../../../core/access/index.ts";
import type { Store } from "../../../core/storage/index.ts";
import { FAILED_SIGN_IN } from "../../../values/access.ts";
import { MINUTE } from "../../../values/time.ts";

/** Where a request comes from. */
export interface Visit {
  address: string;
  userAgent?: string;
  requestId?: string;
}

const ROWS_A_MINUTE = 20;
const ADDRESSES_NAMED = 5;

interface Minute {
  rows: number;
  unlisted: number;
  /** The first few that the unlisted attempts came from. */
  addresses: Set<string>;
  end: NodeJS.Timeout;
}

const minutes = new WeakMap<Store, Minute>();

function thisMinute(store: Store): Minute {
  const minute = minutes.get(store) ?? {
    rows: 0,
    unlisted: 0,
    addresses: new Set(),
    end: setTimeout(() => auditCountedFailures(store), MINUTE).unref(),
  };
  minutes.set(store, minute);
  return minute;
}

/** For an attempt that gets no row of its own. */
export function countFailure(store: Store, address: string): void {
  const minute = thisMinute(store);
  minute.unlisted++;
  if (minute.addresses.size <= ADDRESSES_NAMED) minute.addresses.add(address);
}

/** A failure of a known user always gets its row. The throttle limits how many of those there can be. */
export async function auditFailure(actor: Actor, address: string, detail: string): Promise<void> {
  if (!actor.account && ++thisMinute(actor.store).rows > ROWS_A_MINUTE) return countFailure(actor.store, address);
  await writeInstance(actor, async (tx) => note(tx, detail));
}

/** Writes the row for the attempts that were only counted. It runs at the end of their minute, and when a node stops. */
export async function auditCountedFailures(store: Store): Promise<void> {
  const minute = minutes.get(store);
  minutes.delete(store);
  clearTimeout(minute?.end);
  if (!minute?.unlisted) return;
  const { unlisted, addresses } = minute;
  const named = [...addresses].slice(0, ADDRESSES_NAMED).join(", ");
  const detail = `${unlisted} more in the last minute, from ${named}${addresses.size > ADDRESSES_NAMED ? " and others" : ""}`;
  try {
    const actor = { store, directory: await store.directory(), action: FAILED_SIGN_IN };
    await writeInstance(actor, async (tx) => note(tx, detail));
  } catch {
    // The database is out of reach, so the count waits for the next minute.
    const next = thisMinute(store);
    next.unlisted += unlisted;
    for (const address of addresses) next.addresses.add(address);
  }
}
