// The API's entities as they travel. Times are ISO 8601, and a field that is unset is left out.

export interface Owner {
  id: number;
  name: string;
  type: "Organization" | "Community";
}

export interface User {
  userName: string;
  firstName: string;
  lastName: string;
  pseudonym?: string;
  role?: string;
}

export interface Tag {
  name: string;
  webLink: string;
  description?: string;
}

export interface SecurityLabel {
  name: string;
  description: string;
  color?: string;
  dateAdded: string;
}

export interface AttributeInput {
  type: string;
  value: string;
  displayed?: boolean;
  source?: string;
}

export interface Attribute extends AttributeInput {
  id: number;
  dateAdded: string;
  lastModified: string;
}

export interface Item {
  id: number;
  webLink: string;
  /** In a single read. */
  owner?: Owner;
  /** In a list. */
  ownerName?: string;
  tag?: Tag[];
  attribute?: Attribute[];
  securityLabel?: SecurityLabel[];
  /** The fields of its own type, such as `hostName` or `eventDate`. */
  [field: string]: unknown;
}

export interface IndicatorInput {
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

export interface Indicator extends Item, IndicatorInput {
  type: string;
  /** In a list of mixed types. */
  summary?: string;
  dateAdded: string;
  lastModified: string;
  threatAssessRating: number;
  threatAssessConfidence: number;
  threatAssessScore: number;
}

export interface NamedInput {
  name: string;
  [field: string]: unknown;
}

export interface Group extends Item {
  type: string;
  name: string;
  dateAdded: string;
}

export interface Task extends Item {
  name: string;
  status: string;
  overdue: boolean;
  reminded: boolean;
  escalated: boolean;
  dueDate?: string;
  assignee?: User[];
  escalatee?: User[];
}

export interface Victim extends Item {
  name: string;
  org?: string;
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

export interface BatchStatus {
  id: number;
  status: "Created" | "Queued" | "Running" | "Completed";
  successCount: number;
  errorCount: number;
  unprocessCount: number;
}

export interface BatchError {
  errorReason: string;
  errorSource: string;
}
