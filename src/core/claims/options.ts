import type { SourceKind } from "../../db/tables.ts";
import type { Refusal } from "../../values/errors.ts";
import type { Millis } from "../../values/time.ts";
import type { Caller } from "../access/scope.ts";
import { tuning } from "../storage/tuning.ts";

export interface ClaimSource {
  id: number;
  kind: SourceKind;
  /** The job that is writing. */
  runId?: number;
  /** For drafts that give no expiry, or a later one. */
  expiresAt?: Millis;
}

export const userSource = ({ account }: Pick<Caller, "account">): ClaimSource => ({ id: account.id, kind: "user" });

export interface WriteOptions {
  /** Absent for an edit, which leaves no claim. */
  source?: ClaimSource;
  /** An import or feed never adds an attribute equal to a stored one, whatever this says. */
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
  id: number;
  created: boolean;
  /** Those who pull changes will get it. */
  changed: boolean;
  /** No earlier draft of the same `runId` named this item. */
  firstInRun: boolean;
}

export type Outcome = Applied | Refusal;

/** How many drafts go into one transaction. */
export const CHUNK_SIZE = tuning.chunkSize;
