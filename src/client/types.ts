// What the client sends and receives. The types of answers come from the server's schemas. In an answer, times
// are ISO 8601, and a field that has no value is left out.

import type * as api from "../api/threatconnect/schema/index.ts";
import type { Widened } from "./widened.ts";

export type { BatchError, Owner, SecurityLabel, Tag } from "../api/threatconnect/schema/index.ts";

export type User = Widened<api.User, { role?: string }>;
export type Attribute = Widened<api.Attribute, { displayed?: boolean }>;

export interface Item extends Widened<api.Item, { attribute?: Attribute[] }> {
  /** The fields of the item's own type, such as `hostName` or `eventDate`. */
  [field: string]: unknown;
}

type OwnFields<Answer> = Omit<Answer, keyof api.Item>;

export interface Indicator extends Item, OwnFields<api.Indicator> {}
export interface Group extends Item, OwnFields<api.Group> {}
export interface Task
  extends Item,
    Widened<OwnFields<api.Task>, { status: string; dateAdded?: string; assignee?: User[]; escalatee?: User[] }> {}
export interface Victim extends Item, OwnFields<api.Victim> {}

type BatchState = api.BatchStatus["data"]["batchStatus"];
export type BatchStatus = Partial<BatchState> &
  Pick<BatchState, "id" | "status" | "successCount" | "errorCount" | "unprocessCount">;

export interface AttributeInput {
  type: string;
  value: string;
  displayed?: boolean;
  source?: string;
}

export interface IndicatorInput {
  /** "malicious", "benign" or "context", unless a custom type has a value field of this name. */
  verdict?: string | number;
  rating?: number;
  confidence?: number;
  description?: string;
  source?: string;
  active?: boolean;
  activeLocked?: boolean;
  privateFlag?: boolean;
  /** The value fields of its type, such as `ip`, `hostName` or `md5`. */
  [field: string]: unknown;
}

export interface NamedInput {
  name: string;
  [field: string]: unknown;
}

export type ReadOptions = {
  owner?: string;
  includes?: readonly ("additional" | "tags" | "attributes" | "labels")[];
};

export type ListOptions = ReadOptions & {
  /** Such as "rating>3,summary^mail". */
  filters?: string;
  orParams?: boolean;
  modifiedSince?: string;
};

export interface BatchRecord extends IndicatorInput {
  type: string;
  summary?: string;
  tag?: { name: string }[];
  attribute?: AttributeInput[];
  securityLabel?: { name: string; description?: string; color?: string }[];
  associatedGroup?: number[];
}

export type BatchFile =
  BatchRecord[] | { indicator?: BatchRecord[]; group?: (NamedInput & { xid: string; type: string })[] };

export interface BatchSettings {
  owner?: string;
  action?: "Create" | "Delete";
  haltOnError?: boolean;
  attributeWriteType?: "Append" | "Replace" | "Singleton" | "Static";
  tagWriteType?: "Append" | "Replace";
  securityLabelWriteType?: "Append" | "Replace";
  fileMergeMode?: "Merge" | "Distribute";
  hashCollisionMode?: "FavorIncoming" | "FavorExisting" | "IgnoreIncoming" | "Split";
}
