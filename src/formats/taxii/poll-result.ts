// The window of a TAXII 1.1 poll, and its parts. The result's id holds all of it, so that nothing is stored,
// nothing expires, and any node can serve the next part.
import { createHmac, timingSafeEqual } from "node:crypto";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { DAY, formatStamp, type Stamp } from "../../values/time.ts";
import { badMessage } from "./protocol.ts";

const LONGEST_WINDOW = DAY * 1000;

/** The changes after `begin`, up to and including `end`. */
export interface PollWindow {
  begin: Stamp;
  end: Stamp;
  /** Tells the client how the window differs from the one that it asked for. */
  message?: string;
}

/** The window never goes past `now`, because only up to that stamp is it certain that no more writes will appear. */
export function windowOf({ begin, end }: Partial<PollWindow>, now: Stamp): PollWindow {
  if (begin !== undefined && end !== undefined) {
    if (begin > end) throw badMessage("Exclusive_Begin_Timestamp is later than Inclusive_End_Timestamp.");
    if (end - begin > LONGEST_WINDOW) {
      throw badMessage("The two timestamps are more than 24 hours apart. Poll a day at a time.");
    }
  }
  const last = Math.min(end ?? now, now);
  if (begin === undefined) return { begin: last - LONGEST_WINDOW, end: last };
  if (last - begin <= LONGEST_WINDOW) return { begin: Math.min(begin, last), end: last };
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
