// All that one write can touch, held in memory.
import type { ItemRow, LabelRow, Tables, TagRow } from "../../db/tables.ts";
import type { KeyedTarget, LabelDraft } from "../../values/drafts.ts";
import { fold } from "../../values/text.ts";
import { canSee } from "../access/read-gate.ts";
import type { CoreTx } from "../access/write-gate.ts";
import type { WriteOptions } from "./drafts/options.ts";
import { type Claimed, type Entry, NOTHING_SHOWN, survivorOf, XID_KEY, xidKey } from "./entry.ts";

export interface Keys {
  keyType: string;
  keys: string[];
}

export type Target = KeyedTarget;

export const keysOf = (target: Target): Keys =>
  "xid" in target
    ? { keyType: XID_KEY, keys: [xidKey(target.xid)] }
    : { keyType: target.type.name, keys: target.value.keys };

/** One end of a link, with the hashes by which it was named if it is a File, or the slot of a group's piece. */
export type LinkEnd = [entry: Entry, hashes: number];

const NO_PIECES: Entry["pieces"] = [];

/** What a write has learnt of its owner. The slices of one write share it, so that each thing is read once. */
export class OwnerFacts {
  /** By folded name. One with the id 0 is new. */
  readonly tags = new Map<string, TagRow>();
  readonly labels = new Map<string, LabelRow>();
  labelsRead?: Promise<void>;
  /** The stored rows that loaded items refer to. */
  readonly byId = { tag: new Map<number, TagRow>(), source: new Map<number, Tables["source"]>() };
  /** By indicator type: how long a claim lasts after the value was last seen. */
  lifetimes?: ReadonlyMap<string, number>;
  /** By feed: when its run came due, if that run has not ended yet. */
  awaitedRuns?: ReadonlyMap<number, number>;
}

export class WorkingSet {
  /** Stored and new, in the order in which they were met. */
  readonly entries: Entry[] = [];
  readonly byId = new Map<number, Entry>();
  /** The first end is the item whose draft gave the link. */
  readonly links: [LinkEnd, LinkEnd][] = [];
  /** The Files that were split, each with its parts. */
  readonly splits = new Map<Entry, LinkEnd[]>();
  readonly #byKey = new Map<string, Map<string, Entry>>();

  constructor(
    readonly tx: CoreTx,
    readonly options: WriteOptions,
    readonly facts = new OwnerFacts(),
  ) {}

  get tags() {
    return this.facts.tags;
  }

  get labels() {
    return this.facts.labels;
  }

  #keysOfType(keyType: string): Map<string, Entry> {
    const known = this.#byKey.get(keyType);
    if (known) return known;
    const fresh = new Map<string, Entry>();
    this.#byKey.set(keyType, fresh);
    return fresh;
  }

  /** The distinct items that have one of the keys, hidden ones included. */
  find({ keyType, keys }: Keys): Entry[] {
    const byKey = this.#keysOfType(keyType);
    const found: Entry[] = [];
    for (const key of keys) {
      const entry = byKey.get(key);
      if (entry && !found.includes(survivorOf(entry))) found.push(survivorOf(entry));
    }
    return found;
  }

  /** What this write itself has labelled or made private stays within its reach. */
  isVisible({ stored }: Entry): boolean {
    return !stored || canSee(this.tx, stored.row);
  }

  /** The entries whose claims are loaded, and that are still items of their own. */
  get claimed(): Claimed[] {
    return this.entries.filter(
      (entry): entry is Claimed => entry.claims !== undefined && !entry.mergedInto && !entry.gone,
    );
  }

  add(row: ItemRow, { keyType, keys }: Keys): Claimed {
    const entry: Claimed = {
      row,
      keyType,
      keys: [],
      claims: [],
      shown: NOTHING_SHOWN,
      pieces: NO_PIECES,
      stored: undefined,
      revised: false,
      changed: false,
    };
    this.entries.push(entry);
    this.setKeys(entry, keys);
    return entry;
  }

  setKeys(entry: Entry, keys: string[]): void {
    const byKey = this.#keysOfType(entry.keyType);
    for (const key of entry.keys) if (byKey.get(key) === entry) byKey.delete(key);
    for (const key of keys) byKey.set(key, entry);
    entry.keys = keys;
  }

  /** A tag that the owner lacks is made. */
  tagNamed(name: string): TagRow {
    const name_key = fold(name);
    const known = this.tags.get(name_key);
    if (known) return known;
    const tag: TagRow = { id: 0, owner_id: this.tx.owner.id, name, name_key, description: null, declared: 0 };
    this.tags.set(name_key, tag);
    return tag;
  }

  /** The labels without repeats. One that the owner lacks is made. */
  labelsFrom(drafts: readonly LabelDraft[]): LabelRow[] {
    const { owner, now } = this.tx;
    const labels = drafts.map(({ name, description = "", color = null }) => {
      const name_key = fold(name);
      const label = this.labels.get(name_key) ?? {
        id: 0,
        owner_id: owner.id,
        name,
        name_key,
        description,
        color,
        level: 0,
        date_added: now,
      };
      this.labels.set(name_key, label);
      return label;
    });
    return [...new Set(labels)];
  }
}
