// Traffic is summed where the logs are, and only the sum is uploaded.
import { type ClientKey, Contacts, canonicalClient, clientKey, NO_CLIENT } from "./contacts.ts";
import { canonicalContact, trafficKey } from "./keys.ts";
import { areMarks, type LogPart } from "./marks.ts";
import { damagedSummary, Packer, Unpacker } from "./packing.ts";

const FORMAT = "threatkeep traffic 1";

/** These bound the sender's memory, and how long an upload holds the owner's lock. */
const [MOST_VALUES, MOST_PAIRS, MOST_CHARACTERS] = [100_000, 400_000, 4_000_000];
export const MOST_SUM_BYTES = 24 * 1024 * 1024;

export interface SumOrigin {
  /** Sums with the same run, such as a random UUID, raise one alert together. */
  run?: string;
  /** The lines that were summed, if they are never to be counted again. */
  log?: LogPart;
}

/** A part of a longer text keeps all of that text in memory, unless it is copied. */
const copyOf = (text: string) => Buffer.from(text).toString();

export class TrafficSum {
  readonly #byValue = new Map<string, Contacts>();
  readonly #clients = new Map<string, ClientKey>();
  #pairs = 0;
  #characters = 0;

  #keyOf(client: string): ClientKey {
    let key = this.#clients.get(client);
    if (key === undefined) {
      const copy = copyOf(client);
      key = clientKey(canonicalClient(copy) ?? NO_CLIENT);
      this.#clients.set(copy, key);
    }
    return key;
  }

  /** Counts one contact, at a time in milliseconds. It is false if `value` is neither a host name nor an address. */
  add(value: string, time: number, client = NO_CLIENT): boolean {
    let contacts = this.#byValue.get(value);
    if (!contacts) {
      const canonical = canonicalContact(value);
      if (!canonical) return false;
      contacts = this.#byValue.get(canonical) ?? new Contacts();
      this.#byValue.set(copyOf(canonical), contacts);
      this.#characters += canonical.length;
    }
    const [key, { size }] = [this.#keyOf(client), contacts.byClient];
    contacts.add(key, Math.max(0, Math.floor(time / 1000)));
    const more = contacts.byClient.size - size;
    this.#pairs += more;
    if (more > 0 && typeof key === "string") this.#characters += key.length;
    return true;
  }

  get values(): IterableIterator<string> {
    return this.#byValue.keys();
  }

  get isEmpty(): boolean {
    return this.#byValue.size === 0;
  }

  /** Send a sum once it is full, and begin another. */
  get isFull(): boolean {
    const pairs = Math.max(this.#pairs, this.#clients.size);
    return this.#byValue.size >= MOST_VALUES || pairs >= MOST_PAIRS || this.#characters >= MOST_CHARACTERS;
  }

  /** The values are in the order of the server's memory, so that it rewrites each of its pages once. */
  pack({ run, log }: SumOrigin = {}): Buffer {
    const byKey = new Map([...this.#byValue].map((entry) => [trafficKey(entry[0]), entry]));
    const packer = new Packer().text(FORMAT).text(run ?? "");
    packer
      .text(log?.head ?? "")
      .number(log?.part ?? 0)
      .text(log?.marks ?? "");
    packer.number(byKey.size);
    for (const key of [...byKey.keys()].sort()) {
      const [value, contacts] = byKey.get(key) as [string, Contacts];
      packer.text(value).contacts(contacts);
    }
    return packer.packed;
  }
}

function* valuesIn(unpacker: Unpacker): Generator<{ value: string; contacts: Contacts }> {
  const checked = new Set<ClientKey>([NO_CLIENT]);
  for (let left = unpacker.number(); left > 0; left--) {
    const [value, contacts] = [unpacker.text(), unpacker.contacts(2 ** 32)];
    if (canonicalContact(value) !== value) throw damagedSummary();
    for (const client of contacts.byClient.keys()) {
      if (typeof client === "number" || checked.has(client)) continue;
      // In any other spelling, a client could not be forgotten.
      if (clientKey(canonicalClient(client) ?? NO_CLIENT) !== client) throw damagedSummary();
      checked.add(client);
    }
    yield { value, contacts };
  }
  if (!unpacker.isAtEnd) throw damagedSummary();
}

/** It throws, and so does `values`, on coming to anything that `TrafficSum` would not have written. */
export function unpackSum(packed: Buffer) {
  const unpacker = new Unpacker(packed);
  if (unpacker.text() !== FORMAT) throw damagedSummary();
  const [run, log] = [unpacker.text(), { head: unpacker.text(), part: unpacker.number(), marks: unpacker.text() }];
  const isToken = (text: string) => /^[\w-]{0,64}$/.test(text);
  if (!isToken(run) || !isToken(log.head) || (log.head && !areMarks(log.marks))) throw damagedSummary();
  return { run: run || undefined, log: log.head ? log : undefined, values: valuesIn(unpacker) };
}
