// Reads the memory. Most questions find nothing, so the keys are read first, and contacts only for what is there.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Writer } from "../../db/rows.ts";
import type { TrafficPageRow } from "../../db/tables.ts";
import { Contacts, type Seen } from "../../values/traffic/contacts.ts";
import { type KeyRange, valueOfKey } from "../../values/traffic/keys.ts";
import { scanning } from "../access/scope.ts";
import { unseal } from "../storage/database.ts";
import { type Network, rememberedSince } from "./access.ts";
import { contactsOf, entriesOf, firstFrom, pagesAt, pagesIn } from "./pages.ts";

const [RANGES_AT_ONCE, PAGES_AT_ONCE] = [2500, 200];

export interface TrafficQuestion {
  /** They must not overlap. */
  ranges: readonly KeyRange[];
  /** A value in those ranges that is not to be counted. */
  spares?(value: string): boolean;
  /** In seconds. Only the clients that have been seen since then are counted. */
  since?: number;
}

/** The sum of all the values that a question covers. */
export interface Recalled extends Seen {
  clientCount: number;
  /** Those that were seen last, the latest first. */
  clients: (Seen & { client: string })[];
  valueCount: number;
  values: (Seen & { value: string; clientCount: number })[];
}

class Gathering {
  readonly #contacts = new Contacts();
  readonly #values: Recalled["values"] = [];
  #valueCount = 0;

  constructor(
    readonly question: number,
    private readonly listed: number,
  ) {}

  add(value: string, contacts: Contacts): void {
    const [{ total, clientCount }, values] = [contacts, this.#values];
    this.#contacts.join(contacts);
    this.#valueCount++;
    values.splice(values.findLastIndex(({ last }) => last >= total.last) + 1, 0, { value, ...total, clientCount });
    values.length = Math.min(values.length, this.listed);
  }

  get result(): Recalled {
    const { total, clientCount } = this.#contacts;
    const clients = this.#contacts.latestClients(this.listed);
    return { ...total, clientCount, clients, valueCount: this.#valueCount, values: this.#values };
  }
}

type Part = KeyRange & { question: number };

const lastKeyOf = ({ last_key }: { last_key: string }) => last_key;

/** Those of the ranges that hold a key. */
async function occupied(reader: Writer, ownerId: number, parts: readonly Part[]): Promise<Part[]> {
  const starts = parts.map(({ from }) => from).sort();
  const pages = await pagesAt(reader, ownerId, starts).select(["last_key", "keys"]).execute();
  const keysOfPages: string[][] = [];
  return parts.filter(({ from, to }) => {
    const at = firstFrom(pages, from, lastKeyOf);
    const page = pages[at];
    if (!page) return false;
    // The keys in a range start as both of its ends do, and a search of the text is much quicker than splitting it.
    if (to.startsWith(from) && !page.keys.includes(from)) return false;
    keysOfPages[at] ??= page.keys.split("\n");
    const keys = keysOfPages[at];
    return (keys[firstFrom(keys, from, String)] as string) <= to;
  });
}

/** The first page of a range, and then the others that hold a part of it. */
async function* pagesFrom(reader: Writer, ownerId: number, first: TrafficPageRow | undefined, { to }: KeyRange) {
  for (let [pages, most] = [first ? [first] : [], 2]; pages.length > 0; most = Math.min(most * 4, PAGES_AT_ONCE)) {
    yield pages;
    const after = pages.at(-1)?.last_key ?? to;
    if (after >= to) return;
    const next = pagesIn(reader, ownerId).where("last_key", ">", after);
    pages = await next.selectAll().orderBy("last_key").limit(most).execute();
  }
}

export const remembersTraffic = async (network: Network) =>
  (await pagesIn(unseal(network), network.owner.id).select("last_key").limit(1).executeTakeFirst()) !== undefined;

/**
 * What the network has contacted of each question, or undefined where that is nothing. `listed` is how many clients
 * and values each answer names.
 */
export async function recall(network: Network, questions: readonly TrafficQuestion[], listed = 0) {
  const [reader, ownerId] = [unseal(scanning(network)), network.owner.id];
  const answers: (Recalled | undefined)[] = questions.map(() => undefined);
  const all = questions.flatMap(({ ranges }, question) => ranges.map(({ from, to }) => ({ from, to, question })));
  if (all.length === 0 || !(await remembersTraffic(network))) return answers;
  const remembered = rememberedSince(network);
  // The ranges of a question come together, so only one question's clients are in memory at a time.
  let gathering: Gathering | undefined;
  function finish(): void {
    if (gathering) answers[gathering.question] = gathering.result;
  }

  function count(page: TrafficPageRow, { from, to, question }: Part): void {
    const { spares, since = 0 } = questions[question] as TrafficQuestion;
    for (const entry of entriesOf(page)) {
      if (entry.key < from || entry.key > to) continue;
      const [value, contacts] = [valueOfKey(entry.key), contactsOf(entry)];
      contacts.remove((_, { last }) => last < Math.max(since, remembered));
      if (contacts.isEmpty || spares?.(value)) continue;
      if (gathering?.question !== question) {
        finish();
        gathering = new Gathering(question, listed);
      }
      gathering.add(value, contacts);
    }
  }

  while (all.length > 0) {
    const parts = await occupied(reader, ownerId, all.splice(0, RANGES_AT_ONCE));
    while (parts.length > 0) {
      const some = parts.splice(0, PAGES_AT_ONCE);
      const starts = some.map(({ from }) => from);
      const firstPages = await pagesAt(reader, ownerId, starts).selectAll().execute();
      for (const part of some) {
        const first = firstPages[firstFrom(firstPages, part.from, lastKeyOf)];
        for await (const pages of pagesFrom(reader, ownerId, first, part)) for (const page of pages) count(page, part);
      }
      await nextTurn();
    }
  }
  finish();
  return answers;
}
