// Contacts as bytes, for uploads and for the stored memory. A number takes seven bits of each byte, so a value with one
// client needs about 14 bytes, and each further client about 6.
import { invalid } from "../errors.ts";
import { type ClientKey, Contacts, MOST_CLIENTS, type Seen } from "./contacts.ts";

export class Packer {
  #bytes = Buffer.allocUnsafe(256);
  length = 0;

  #makeRoom(more: number): void {
    if (this.length + more <= this.#bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.length + more));
    this.#bytes.copy(larger, 0, 0, this.length);
    this.#bytes = larger;
  }

  number(value: number): this {
    this.#makeRoom(8);
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.#bytes[this.length++] = (rest % 128) + 128;
    this.#bytes[this.length++] = rest;
    return this;
  }

  bytes(bytes: Uint8Array): this {
    this.number(bytes.length).#makeRoom(bytes.length);
    this.#bytes.set(bytes, this.length);
    this.length += bytes.length;
    return this;
  }

  text(text: string): this {
    const length = Buffer.byteLength(text);
    this.number(length).#makeRoom(length);
    this.length += this.#bytes.write(text, this.length);
    return this;
  }

  /** Each IPv4 client is written as its distance from the one before, and each time as its distance from the latest. */
  contacts(contacts: Contacts): this {
    const { byClient, halvings, total } = contacts;
    const addresses: number[] = [];
    const times = ({ first, last, count }: Seen) => {
      this.number(total.last - last).number(count);
      if (count > 1) this.number(last - first);
    };
    this.number(halvings).number(byClient.size).number(total.last);
    for (const [client, seen] of byClient) {
      if (typeof client === "number") addresses.push(client >>> 0);
      else {
        this.number(0).text(client);
        times(seen);
      }
    }
    let previous = -1;
    for (const address of addresses.length > 1 ? Uint32Array.from(addresses).sort() : addresses) {
      this.number(address - previous);
      times(byClient.get(address | 0) as Seen);
      previous = address;
    }
    return this;
  }

  get packed(): Buffer {
    return this.#bytes.subarray(0, this.length);
  }
}

export const damagedSummary = () =>
  invalid("This is not a whole summary of traffic, as the client's TrafficSum makes.");

/** It checks what it reads, since an upload may hold anything. */
export class Unpacker {
  #at = 0;

  constructor(private readonly packed: Buffer) {}

  get isAtEnd(): boolean {
    return this.#at >= this.packed.length;
  }

  number(most = 2 ** 48): number {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.packed[this.#at++];
      if (byte === undefined || weight > 2 ** 48) throw damagedSummary();
      value += (byte & 127) * weight;
      if (value > most) throw damagedSummary();
      if (byte < 128) return value;
    }
  }

  bytes(): Buffer {
    const length = this.number();
    this.#at += length;
    if (this.#at > this.packed.length) throw damagedSummary();
    return this.packed.subarray(this.#at - length, this.#at);
  }

  text(): string {
    return this.bytes().toString();
  }

  contacts(mostCount?: number): Contacts {
    const contacts = new Contacts(this.number(32));
    const [size, latest] = [this.number(MOST_CLIENTS + 1), this.number(2 ** 38)];
    for (let index = 0, address = -1; index < size; index++) {
      const distance = this.number(2 ** 32 - 1 - address);
      address += distance;
      const client: ClientKey = distance > 0 ? address | 0 : this.text();
      const [last, count] = [latest - this.number(latest), this.number(mostCount)];
      if (count === 0) throw damagedSummary();
      contacts.add(client, count > 1 ? last - this.number(last) : last, last, count);
    }
    return contacts;
  }
}
