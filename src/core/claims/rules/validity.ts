// Which end of an indicator its readers are told. A feed that renews a million values every hour must not make them
// all be sent again every hour, and yet no reader may drop a value that is still live.
import { MINUTE, type Millis } from "../../../values/time.ts";

/** Null stands for no known end. */
type End = Millis | null;

export interface Announcement {
  validUntil: End;
  /** Set if a later end is being held back. It must be announced at this time. */
  dueAt?: Millis;
}

/** A later end waits until half of the validity last sent has passed. Any other change is announced at once. */
export function announcedEnd(end: End, sent: { at: Millis; validUntil: End }, now: Millis): Announcement {
  if (end === null || sent.validUntil === null || end <= sent.validUntil) return { validUntil: end };
  const halfway = Math.ceil((sent.at + sent.validUntil) / 2);
  // What was sent before the clock stepped back has no halfway that the clock would reach in time.
  return now >= halfway || sent.at > now + MINUTE
    ? { validUntil: end }
    : { validUntil: sent.validUntil, dueAt: halfway };
}
