// The window of a TAXII 1.1 poll, and its parts. The result's id holds all of it, so that nothing is stored,
// nothing expires, and any node can serve the next part.
import { createHmac, timingSafeEqual } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DAY, formatStamp, MINUTE, type Stamp } from "../../values/time.ts";
import { badMessage } from "./protocol.ts";

const LONGEST_WINDOW = DAY * 1000;
const HARMLESS_LEAD = MINUTE * 1000;
const ABOUT_THE_PRESENT = 15 * MINUTE * 1000;

/** The changes after `begin`, up to and including `end`. */
export interface PollWindow {
  begin: Stamp;
  end: Stamp;
  /** Tells the client how the window differs from the one that it asked for. */
  message?: string;
}

/**
 * The window never goes past `now`, because only up to that stamp is it certain that no more writes will appear.
 * Stamps stay ahead of a `clock` that has stepped back. A client that goes by its own clock would get nothing new until
 * that has caught up, so an end at about the present then stands for `now`.
 */
export function windowOf({ begin, end }: Partial<PollWindow>, now: Stamp, clock = now): PollWindow {
  const meansNow = end === undefined || (now - clock > HARMLESS_LEAD && Math.abs(end - clock) < ABOUT_THE_PRESENT);
  if (begin !== undefined && end !== undefined) {
    if (begin > (meansNow ? Math.max(end, now) : end))
      throw badMessage("Exclusive_Begin_Timestamp is later than Inclusive_End_Timestamp.");
    if (end - begin > LONGEST_WINDOW) {
      throw badMessage("The two timestamps are more than 24 hours apart. Poll a day at a time.");
    }
  }
  const last = meansNow ? now : Math.min(end, now);
  const lastByClock = meansNow && now - clock > HARMLESS_LEAD ? clock : last;
  if (begin === undefined) return { begin: lastByClock - LONGEST_WINDOW, end: last };
  if (end !== undefined || lastByClock - begin <= LONGEST_WINDOW) return { begin: Math.min(begin, last), end: last };
  const cut = begin + LONGEST_WINDOW;
  return { begin, end: cut, message: `A poll covers at most 24 hours. Poll again from ${formatStamp(cut)}.` };
}

export interface PollResult extends PollWindow {
  count: number;
  /** The clearance that it was counted with. */
  level: number;
  /** The last feed time of each part. */
  partEnds: Stamp[];
}

const SIGNATURE_BYTES = 16;
const sign = (payload: Buffer, key: string) =>
  createHmac("sha256", key).update(payload).digest().subarray(0, SIGNATURE_BYTES);

/** Encodes a result as its id, which can be decoded only with the same `key`. */
export function writeResultId({ begin, end, count, level, partEnds }: PollResult, key: string): string {
  // The gaps between stamps are small and repeat, so a million indicators take a few kilobytes at most.
  const distances = partEnds.map((stamp, index) => stamp - (partEnds[index - 1] ?? begin));
  const payload = deflateRawSync([begin, end, count, level, ...distances].join());
  return Buffer.concat([sign(payload, key), payload]).toString("base64url");
}

export function readResultId(id: string, key: string): PollResult | undefined {
  const bytes = Buffer.from(id, "base64url");
  const [signature, payload] = [bytes.subarray(0, SIGNATURE_BYTES), bytes.subarray(SIGNATURE_BYTES)];
  if (payload.length === 0 || !timingSafeEqual(signature, sign(payload, key))) return undefined;
  const [begin = 0, end = 0, count = 0, level = 0, ...distances] = String(inflateRawSync(payload))
    .split(",")
    .map(Number);
  const partEnds: Stamp[] = [];
  for (const distance of distances) partEnds.push((partEnds.at(-1) ?? begin) + distance);
  return { begin, end, count, level, partEnds };
}
