import { Refusal } from "../../values/errors.ts";
import { formatStamp, type Stamp } from "../../values/time.ts";
import type { Scope } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";

/** The stamp of the newest deletion that retention has removed, or 0. A reader who starts from there misses nothing. */
export async function deletionsKeptAfter(scope: Scope): Promise<Stamp> {
  const { db, owner } = unseal(scope);
  const row = await db.selectFrom("owner").select("forgotten_until").where("id", "=", owner.id).executeTakeFirst();
  return row?.forgotten_until ?? 0;
}

/**
 * Refuses a reader who needs the deletions after `since`, if retention has removed some. Call it after reading them,
 * since retention may run in between.
 */
export async function requireDeletionsKept(scope: Scope, since: Stamp, what: string, remedy: string): Promise<void> {
  const keptAfter = await deletionsKeptAfter(scope);
  if (since >= keptAfter) return;
  throw new Refusal(
    "tooOld",
    `${what} is too old: the deletions up to ${formatStamp(keptAfter)} are no longer kept (the setting tombstoneRetention). ${remedy}`,
  );
}
