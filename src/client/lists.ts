// The answers of lookups, changes, warning lists and block lists.
import type { Clearance } from "../values/access.ts";
import type { Source } from "./intake.ts";
import type { Indicator } from "./types.ts";

export interface LookupMatch {
  id: number;
  type: string;
  summary: string;
  ownerName: string;
  rating?: number;
  confidence?: number;
  /** Given only with `includeInactive`. */
  active?: boolean;
  via: "exact" | "cidr" | "parentDomain" | "host";
}

export interface Lookup {
  /** As it was sent. */
  value: string;
  /** What its shape says it is, if anything. */
  type?: string;
  summary?: string;
  matches: LookupMatch[];
  /** The names of the warning lists that it is on. */
  warnings: string[];
}

export type Change = ({ action: "upsert" } & Indicator) | { action: "delete"; id: number };

export interface ChangePage {
  change: Change[];
  cursor: string;
  more: boolean;
}

export interface WarningList {
  name: string;
  description: string;
  type: string;
  count: number;
  builtIn: boolean;
  dateAdded: string;
  lastModified: string;
}

export interface BlockList {
  id: number;
  name: string;
  ownerName: string;
  types: string[];
  filters: string;
  tags: string[];
  clearance: Clearance;
  format: string;
  max?: number;
  /** Only for the owner's admins. */
  url?: string;
  size?: number;
  dateAdded: string;
  lastModified: string;
}

export interface Explanation {
  list: string;
  value: string;
  /** Those of the indicator, if the value names one. */
  id?: number;
  type?: string;
  listed: boolean;
  reasons: { code: string; text: string }[];
  sources: Source[];
}
