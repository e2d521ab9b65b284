// Who contacted one value, how often and when. The sender, the stored memory and every question use this one sum.
import { isIPv4 } from "node:net";
import { canonicalAddress } from "../indicators/network.ts";
import { fold, hasControlCharacter } from "../text.ts";

/** An IPv4 address is a signed 32-bit number, which is far smaller and quicker than its text. Any other client is text. */
export type ClientKey = number | string;

/** Stands for the lines that name no client, and for the clients that a sample leaves out. */
export const NO_CLIENT = "";

export const LONGEST_CLIENT = 255;

/** The stored spelling of a client's address or name, or undefined if the text can be neither. */
export function canonicalClient(text: string): string | undefined {
  const client = canonicalAddress(text) ?? fold(text.trim());
  return client && client.length <= LONGEST_CLIENT && !hasControlCharacter(client) ? client : undefined;
}

export const clientKey = (client: string): ClientKey =>
  isIPv4(client) ? client.split(".").reduce((sum, octet) => (sum << 8) | Number(octet), 0) : client;

const clientText = (key: ClientKey) =>
  typeof key === "string" ? key : `${key >>> 24}.${(key >>> 16) & 255}.${(key >>> 8) & 255}.${key & 255}`;

/** The times are whole seconds since 1970. */
export interface Seen {
  first: number;
  last: number;
  count: number;
}

/** Up to this many clients of a value are all kept. Of more, a sample of 256 to 512 is, so counts are off by about 6%. */
export const MOST_CLIENTS = 512;
/** A sample that has shrunk below this says nothing about those that it left out. */
const SMALLEST_SAMPLE = 8;

/** How many halvings of a sample the client stays in. It depends on the client alone, so two samples can be joined. */
export function depthOf(client: ClientKey): number {
  let hash = typeof client === "number" ? client : 0x811c9dc5;
  if (typeof client === "string") {
    for (let at = 0; at < client.length; at++) hash = Math.imul(hash ^ client.charCodeAt(at), 0x01000193);
  }
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return Math.clz32(hash ^ (hash >>> 16));
}

export class Contacts {
  readonly byClient = new Map<ClientKey, Seen>();

  /** One client in 2 ** `halvings` is kept. */
  constructor(public halvings = 0) {}

  #sum(client: ClientKey, first: number, last: number, count: number): void {
    const seen = this.byClient.get(client);
    if (!seen) {
      this.byClient.set(client, { first, last, count });
      return;
    }
    if (first < seen.first) seen.first = first;
    if (last > seen.last) seen.last = last;
    seen.count += count;
  }

  #thinTo(halvings: number): void {
    this.halvings = halvings;
    for (const [client, { first, last, count }] of this.byClient) {
      if (client === NO_CLIENT || depthOf(client) >= halvings) continue;
      this.byClient.delete(client);
      this.#sum(NO_CLIENT, first, last, count);
    }
  }

  get #named(): number {
    return this.byClient.size - Number(this.byClient.has(NO_CLIENT));
  }

  add(client: ClientKey, first: number, last = first, count = 1): void {
    const isKept = this.halvings === 0 || depthOf(client) >= this.halvings;
    this.#sum(isKept ? client : NO_CLIENT, first, last, count);
    while (this.byClient.size > MOST_CLIENTS && this.#named > MOST_CLIENTS) this.#thinTo(this.halvings + 1);
  }

  /** A client of both counts once. */
  join(other: Contacts): this {
    if (other.halvings > this.halvings) this.#thinTo(other.halvings);
    for (const [client, { first, last, count }] of other.byClient) this.add(client, first, last, count);
    return this;
  }

  /** Takes out the clients that fit, with their lines. It says whether there were any. */
  remove(fits: (client: ClientKey, seen: Seen) => boolean): boolean {
    const { size } = this.byClient;
    for (const [client, seen] of this.byClient) if (fits(client, seen)) this.byClient.delete(client);
    if (this.byClient.size === size) return false;
    if (this.#named < SMALLEST_SAMPLE) this.halvings = 0;
    return true;
  }

  get isEmpty(): boolean {
    return this.byClient.size === 0;
  }

  /** It is an estimate if there are more than `MOST_CLIENTS`. */
  get clientCount(): number {
    return this.#named * 2 ** this.halvings;
  }

  get total(): Seen {
    const total = { first: Number.POSITIVE_INFINITY, last: 0, count: 0 };
    for (const { first, last, count } of this.byClient.values()) {
      total.first = Math.min(total.first, first);
      total.last = Math.max(total.last, last);
      total.count += count;
    }
    return total;
  }

  /** The earliest time at which a client was last seen, and so the next to be forgotten. */
  get oldest(): number {
    let oldest = Number.POSITIVE_INFINITY;
    for (const { last } of this.byClient.values()) oldest = Math.min(oldest, last);
    return oldest;
  }

  /** The latest first. */
  latestClients(most: number): (Seen & { client: string })[] {
    return (most > 0 ? [...this.byClient] : [])
      .filter(([client]) => client !== NO_CLIENT)
      .sort(([, one], [, other]) => other.last - one.last)
      .slice(0, most)
      .map(([client, seen]) => ({ client: clientText(client), ...seen }));
  }
}
