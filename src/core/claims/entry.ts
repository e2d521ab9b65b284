// An item as a write holds it in memory. Its claims are changed here, its rows are derived from them again, and the
// differences are written at the end.
import type { AttributeRow, ClaimRow, ItemRow, LabelRow, Tables, TagRow } from "../../db/tables.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { keyOf } from "../../values/indicators/indicator-value.ts";
import { fold } from "../../values/text.ts";
import { otherNamesOf } from "../../values/types/group-types.ts";
import type { Claim } from "./rules/claim.ts";

export interface AttributeEntry {
  row: AttributeRow;
  labels: LabelRow[];
}

/** The rows that readers see. They are the cached result of `deriveItem`. */
export interface Shown {
  tags: TagRow[];
  labels: LabelRow[];
  attributes: AttributeEntry[];
  occurrences: Tables["occurrence"][];
}

export const NOTHING_SHOWN: Shown = Object.freeze({ tags: [], labels: [], attributes: [], occurrences: [] });

export interface Stored {
  row: ItemRow;
  keys: string[];
  claims: ClaimRow[];
  shown: Shown;
  pieces: Tables["file_piece"][];
  /** The text that a source gave a signature. */
  content?: unknown;
}

export interface Entry {
  row: ItemRow;
  keys: string[];
  /** The `type` of its rows in `item_key`. */
  keyType: string;
  /** Undefined for an item that is only linked to, whose claims are not loaded. */
  claims?: Claim[];
  /** Until the item is derived again, these are the rows whose ids and dates it can take over. */
  shown: Shown;
  /** What a File was made of, so that it can be split into the same Files again. */
  pieces: Tables["file_piece"][];
  /** For a group that is made of several: those groups, as they are stored. */
  groupPieces?: Tables["group_piece"][];
  /** As it was loaded. Absent for a new item, whose id stays 0 until it is written. */
  stored?: Stored;
  /** Its claims have changed, so it must be derived again. */
  revised: boolean;
  /** It gets a new stamp even if its row stays the same. */
  changed: boolean;
  /** A claim has ended or gone, so a person's earlier `active: true` no longer holds. */
  lostClaim?: boolean;
  /** A signature's text, to be kept as the item's file. */
  content?: string;
  mergedInto?: Entry;
  /** Nobody claims it any more, so it is deleted. */
  gone?: boolean;
}

/** An entry whose claims are loaded. */
export type Claimed = Entry & { claims: Claim[] };

/** The `item_key.type` of a group's XID. No indicator type can have this name. */
export const XID_KEY = "#xid";
export const xidKey = (xid: string) => keyOf(xid, true);

/** The keys of a group in the table `alias`. */
export function aliasKeysOf(row: Pick<ItemRow, "fields">): string[] {
  const { aliases = [], externalId } = otherNamesOf(row);
  return [...new Set([...aliases, ...(externalId ? [externalId] : [])].map(fold))];
}

/** The `xid` of a claim that is made under this XID. */
export const pieceNamed = ({ row }: Entry, xid: string) => (xid === row.xid ? undefined : xid);

/** The `slot` of a link that is made under this XID. */
export const slotOf = ({ groupPieces }: Entry, xid: string) =>
  groupPieces?.find((piece) => piece.xid === xid)?.slot ?? 0;

export const survivorOf = (entry: Entry): Entry => (entry.mergedInto ? survivorOf(entry.mergedInto) : entry);

export const isFile = ({ kind, type }: Pick<ItemRow, "kind" | "type">) => kind === "indicator" && type === File.name;

/** Only indicators and groups have sources. All that is on a task or a victim is people's. */
export const hasSources = ({ kind }: Pick<ItemRow, "kind">) => kind === "indicator" || kind === "group";
