// How a write of drafts is to be done, and what came of each.
import type { Refusal } from "../../../values/errors.ts";
import type { Millis } from "../../../values/time.ts";
import type { Reliability } from "../../../values/verdicts.ts";
import type { Caller } from "../../access/scope.ts";
import { tuning } from "../../storage/tuning.ts";
import type { Speaker } from "../rules/claim.ts";

export interface ClaimSource extends Speaker {
  /** The job or publication that is writing. What a feed says in a new run replaces what it said before. */
  runId?: number;
  /** For drafts that give no expiry, or a later one. */
  expiresAt?: Millis;
  reliability?: Reliability;
  /** Its rating and confidence count as a person's word. */
  overrules?: boolean;
}

export const userSource = ({ account }: Pick<Caller, "account">): ClaimSource => ({ id: account.id, kind: "user" });

export interface WriteOptions {
  /** Absent for a person's edit, which is not listed among the sources and does not keep the item active. */
  source?: ClaimSource;
  /** These three apply to a person's word. A source only ever replaces its own. */
  attributes: "Append" | "Replace" | "Singleton" | "Static";
  tags: "Append" | "Replace";
  labels: "Append" | "Replace";
  /** When a draft's hashes match several Files. */
  fileMerge: "Merge" | "Distribute" | "Refuse";
  /** When a draft's hash contradicts a stored one. */
  hashCollision: "FavorIncoming" | "FavorExisting" | "IgnoreIncoming" | "Split" | "Refuse";
  haltOnError: boolean;
}

export const defaultWriteOptions: WriteOptions = {
  attributes: "Append",
  tags: "Append",
  labels: "Append",
  fileMerge: "Merge",
  hashCollision: "Refuse",
  haltOnError: false,
};

export interface Applied {
  /** 0 for a retraction or an original, which is not an item. */
  id: number;
  created: boolean;
  /** The item, or what the source says of it, is not as it was. */
  changed: boolean;
  /** No earlier draft of the same `runId` named this item. */
  firstInRun: boolean;
}

export type Outcome = Applied | Refusal;

/** How many drafts go into one transaction. */
export const CHUNK_SIZE = tuning.chunkSize;
