// A draft describes an item that is to be written. REST calls, batch records, imported files and feeds all become
// drafts, and one write path applies them. If a draft leaves a field out, the stored value is not changed.

import type { IndicatorType } from "./indicators/indicator-types.ts";
import type { IndicatorValue } from "./indicators/indicator-value.ts";
import type { Millis } from "./time.ts";
import type { GroupType } from "./types/group-types.ts";
import type { StatedVerdict } from "./verdicts.ts";
import type { Via } from "./via.ts";

export interface LabelDraft {
  name: string;
  /** If the label does not exist, it is created, provided that the draft gives it a description or a colour. */
  description?: string;
  color?: string;
}

export interface AttributeDraft {
  type: string;
  value: string;
  displayed?: boolean;
  source?: string;
  xid?: string;
  labels?: LabelDraft[];
}

export interface OccurrenceDraft {
  fileName?: string;
  path?: string;
  date?: Millis;
}

export type KeyedTarget = { xid: string } | { type: IndicatorType; value: IndicatorValue };

export type LinkTarget = { groupId: number } | KeyedTarget;

export type LinkDraft = LinkTarget & {
  /** If the link's target is not stored, the link is dropped and the rest of the record is still applied. */
  optional?: boolean;
};

/** The id that a source gives one of its records, such as a STIX id or a MISP attribute's UUID. */
export interface Origin {
  id: string;
  /** When the source last changed the record. Of several versions, only the newest counts. */
  version: Millis;
}

/** A source takes back a record: a revoked STIX object, or a deleted MISP attribute. */
export interface Retraction {
  kind: "retraction";
  origin: Origin;
}

/** A STIX object as it was sent, so that it can be exported whole. It comes after the drafts that it gave. */
export interface Original {
  kind: "original";
  origin: Origin;
  json: string;
  revoked?: boolean;
  /** The level of its own markings. `labels` also has what it inherits, and what its import adds. */
  ownLevel?: number;
  labels?: LabelDraft[];
  /** The items that it gave. */
  gives?: KeyedTarget[];
  /** The next three name other objects by their STIX ids. Those may arrive later, from any source. */
  relationship?: { type: string; from: string; to: string };
  /** What a report or a grouping holds, where no draft makes that link. */
  members?: string[];
  /** What it makes no sense without, such as the subject of a note. */
  about?: string[];
}

export type MispPart = "event" | "attribute" | "object" | "report";

/** An event's header, or one thing that the event holds, as it was sent. It comes after the draft of the event's group. */
export interface MispRecord {
  kind: "misp";
  part: MispPart;
  event: { uuid: string; xid: string };
  uuid: string;
  /** Of the object that holds an attribute. */
  objectUuid?: string;
  version: Millis;
  timestamp?: Millis;
  json: string;
  /** The level of its markings, with those that it inherits. `labels` are those that its import adds. */
  level: number;
  labels?: LabelDraft[];
  isRestricted?: boolean;
  isDeleted?: boolean;
  /** The rest is for attributes. `data` is an attachment, in base64. */
  attributeType?: string;
  data?: string;
  /** The indicators that it gave, and the id of the origin that they were claimed under. */
  gives?: [type: string, key: string][];
  claimedAs?: string;
  /** The other keys of its value. */
  keys?: string[];
}

interface DraftMetadata {
  origin?: Origin;
  /** The owners that passed it on to the feed. */
  via?: Via;
  dateAdded?: Millis;
  /** The displayed Description attribute. */
  description?: string;
  /** The displayed Source attribute. */
  source?: string;
  /** Each is one trimmed line of at most 128 characters. */
  tags?: string[];
  labels?: LabelDraft[];
  attributes?: AttributeDraft[];
  links?: LinkDraft[];
  /** The fields that a person's edit empties: `rating`, `confidence`, or those of the item's type. */
  cleared?: string[];
}

export interface IndicatorDraft extends DraftMetadata {
  kind: "indicator";
  type: IndicatorType;
  value: IndicatorValue;
  /** If this is left out, the source calls the value malicious. */
  verdict?: StatedVerdict;
  /** 0 to 5. */
  rating?: number;
  /** A whole number, 0 to 100. */
  confidence?: number;
  active?: boolean;
  activeLocked?: boolean;
  privateFlag?: boolean;
  fields?: { size?: number; dnsActive?: boolean; whoisActive?: boolean };
  occurrences?: OccurrenceDraft[];
  /** When the source first saw it, last saw it, and stops vouching for it. These dates are stored with the claim. */
  firstSeen?: Millis;
  lastSeen?: Millis;
  expiresAt?: Millis;
  /** The claim is not live before this time. */
  validFrom?: Millis;
}

export interface GroupDraft extends DraftMetadata {
  kind: "group";
  type: GroupType;
  /** Unique in its owner: a draft with a stored XID updates that group. */
  xid: string;
  name: string;
  /** An edit that gives no name. `name` is then the stored one, and does not become the editor's word. */
  keepsName?: boolean;
  /** A source adds these. A person's list replaces all that the group had. */
  aliases?: string[];
  /** Its `externalId`, and the type's own fields, as their schemas read them. */
  fields: Record<string, string | number | boolean | undefined>;
}

export type Draft = IndicatorDraft | GroupDraft;

/** Anything that a file can ask to be written. */
export type FileRecord = Draft | Retraction | Original | MispRecord;

export const isDraft = (record: FileRecord): record is Draft => record.kind === "indicator" || record.kind === "group";
