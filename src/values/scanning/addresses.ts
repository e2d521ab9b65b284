// Addresses, read from bytes without making a string.
import { classAt, code, HEX } from "./characters.ts";

const [ZERO, PERIOD, COLON] = [code("0"), code("."), code(":")];

/** The address that fills the range, or -1. A leading zero makes it none, since programs disagree on what it means. */
export function readIpv4(bytes: Uint8Array, start: number, end: number): number {
  let address = 0;
  let octet = -1;
  let dots = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at] as number;
    if (byte === PERIOD) {
      if (octet < 0 || ++dots > 3) return -1;
      address = (address << 8) | octet;
      octet = -1;
    } else {
      const digit = byte - ZERO;
      if (digit < 0 || digit > 9 || octet === 0) return -1;
      octet = octet < 0 ? digit : octet * 10 + digit;
      if (octet > 255) return -1;
    }
  }
  return dots === 3 && octet >= 0 ? address * 256 + octet : -1;
}

const groups = new Uint16Array(8);

/** Reads the address that fills the range into four words of `into`, and tells whether there was one. */
export function readIpv6(bytes: Uint8Array, start: number, end: number, into: Int32Array): boolean {
  let count = 0;
  let gap = -1;
  let at = start;
  if (bytes[at] === COLON) {
    if (bytes[at + 1] !== COLON || at + 2 > end) return false;
    gap = 0;
    at += 2;
  }
  while (at < end) {
    const first = at;
    let group = 0;
    for (; classAt(bytes, at, end) & HEX; at++) {
      const byte = bytes[at] as number;
      group = (group << 4) | ((byte & 15) + (byte >> 6) * 9);
    }
    if (at < end && bytes[at] === PERIOD) {
      const tail = count > 6 ? -1 : readIpv4(bytes, first, end);
      if (tail < 0) return false;
      groups[count++] = tail >>> 16;
      groups[count++] = tail;
      break;
    }
    if (at === first || at - first > 4 || count === 8) return false;
    groups[count++] = group;
    if (at === end) break;
    if (bytes[at] !== COLON || ++at === end) return false;
    if (bytes[at] === COLON) {
      if (gap >= 0) return false;
      gap = count;
      at++;
    }
  }
  if (gap < 0 ? count < 8 : count > 7) return false;
  if (gap >= 0) groups.copyWithin(8 - count + gap, gap, count).fill(0, gap, 8 - count + gap);
  for (let word = 0; word < 4; word++)
    into[word] = ((groups[2 * word] as number) << 16) | (groups[2 * word + 1] as number);
  return true;
}

/** Whether the four words are an IPv4 address in the dress of IPv6. */
export const isMapped = (words: Int32Array) => words[0] === 0 && words[1] === 0 && words[2] === 0xffff;
