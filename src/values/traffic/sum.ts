// Traffic is summed where the logs are, and only the sum is uploaded.
import { type ClientKey, Contacts, canonicalClient, clientKey, NO_CLIENT } from "./contacts.ts";
import { canonicalContact, trafficKey } from "./keys.ts";
import { areMarks, type LogPart } from "./marks.ts";
import { damagedSummary, Packer, Unpacker } from "./packing.ts";
import { PairTable } from "./pair-table.ts";

const FORMAT = "threatkeep traffic 1";

/** These bound the sender's memory, and how long an upload holds the owner's lock. */
const [MOST_VALUES, MOST_PAIRS, MOST_CHARACTERS] = [100_000, 750_000, 6_000_000];
export const MOST_SUM_BYTES = 32 * 1024 * 1024;

export interface SumOrigin {
  /** Sums with the same run, such as a random UUID, raise one alert together. */
  run?: string;
  /** The lines that were summed, if they are never to be counted again. */
  log?: LogPart;
}

/** A part of a longer text keeps all of that text in memory, unless it is copied. */
const copyOf = (text: string) => Buffer.from(text).toString();

/** Gives each text a number. Spellings with the same canonical form share one. */
class Numbering {
  readonly texts: string[] = [];
  readonly #numbers = new Map<string, number>();
  characters = 0;

  constructor(private readonly canonicalOf: (text: string) => string | undefined) {}

  numberOf(text: string): number | undefined {
    const known = this.#numbers.get(text);
    if (known !== undefined) return known;
    const found = this.canonicalOf(text);
    if (found === undefined) return undefined;
    const other = found === text ? undefined : this.#numbers.get(found);
    if (other !== undefined) return other;
    const canonical = copyOf(found);
    this.characters += canonical.length;
    this.#numbers.set(canonical, this.texts.length);
    return this.texts.push(canonical) - 1;
  }
}

export class TrafficSum {
  readonly #values = new Numbering(canonicalContact);
  readonly #clients = new Numbering((text) => canonicalClient(text) ?? NO_CLIENT);
  readonly #clientKeys: ClientKey[] = [];
  readonly #pairs = new PairTable();
  /** Of the clients that are packed as text, once for each of their values. */
  #characters = 0;

  /** Counts one contact, at a time in milliseconds. It is false if `value` is neither a host name nor an address. */
  add(value: string, time: number, client = NO_CLIENT): boolean {
    const valueNumber = this.#values.numberOf(value);
    if (valueNumber === undefined) return false;
    const clientNumber = this.#clients.numberOf(client) as number;
    this.#clientKeys[clientNumber] ??= clientKey(this.#clients.texts[clientNumber] as string);
    const key = this.#clientKeys[clientNumber];
    const seconds = Math.min(Math.max(0, Math.floor(time / 1000)), 2 ** 32 - 1);
    if (this.#pairs.add(valueNumber, clientNumber, seconds) && typeof key === "string") this.#characters += key.length;
    return true;
  }

  get values(): readonly string[] {
    return this.#values.texts;
  }

  get isEmpty(): boolean {
    return this.values.length === 0;
  }

  /** Send a sum once it is full, and begin another. */
  get isFull(): boolean {
    const texts = Math.max(this.values.length, this.#clientKeys.length);
    const characters = this.#values.characters + this.#characters;
    return texts >= MOST_VALUES || this.#pairs.size >= MOST_PAIRS || characters >= MOST_CHARACTERS;
  }

  /** The values are in the order of the server's memory, so that it rewrites each of its pages once. */
  pack({ run = "", log }: SumOrigin = {}): Buffer {
    const { head = "", part = 0, marks = "" } = log ?? {};
    const packer = new Packer().text(FORMAT).text(run).text(head).number(part).text(marks).number(this.values.length);
    // Each key carries its value's number, since a sort without a function to compare by is several times quicker.
    for (const entry of this.values.map((value, number) => `${trafficKey(value)} ${number}`).sort()) {
      const [number, contacts] = [Number(entry.slice(entry.lastIndexOf(" ") + 1)), new Contacts()];
      this.#pairs.forEachClient(number, (client, first, last, count) =>
        contacts.add(this.#clientKeys[client] as ClientKey, first, last, count),
      );
      packer.text(this.values[number] as string).contacts(contacts);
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
