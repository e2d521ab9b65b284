// What an export is made of. The core reads these records, and the files beside this one write them as STIX 2.1.
import type { Millis, Stamp } from "../../../values/time.ts";
import type { Verdict } from "../../../values/verdicts.ts";
import type { PublishedIndicator } from "../indicator.ts";

export interface ExportedAttribute {
  type: string;
  value: string;
}

export interface ListChange {
  added: string[];
  removed: string[];
}

/** How an object differs here from what its source sent. Null takes a value away. */
export interface Edits {
  name?: string;
  /** A Signature's rule. */
  pattern?: string;
  externalId?: string | null;
  description?: string | null;
  confidence?: number | null;
  rating?: number | null;
  verdict?: Verdict;
  /** The indicator must no longer be used, though its own dates do not say so. */
  hasEnded?: true;
  /** A person removed the relationship. */
  isRevoked?: true;
  /** The TLP level that people gave it, where that is above its own. */
  level?: number;
  /** The names of the security labels that people gave it. */
  labels?: string[];
  fields?: Record<string, unknown>;
  /** Those that people added. */
  attributes?: ExportedAttribute[];
  /** The values of its own attributes that were removed here, or that the reader may not see. */
  droppedTexts?: string[];
  /** A reader may hold a version with an edit that was since taken back, so even an unchanged object is newer. */
  wasEdited?: true;
  aliases?: ListChange;
  tags?: ListChange;
  /** The tags that its source's claim has. Those that the object lacks were added by the import. */
  claimedTags?: string[];
  /** Each added member with all of its ids, since the object may name it already. The first id is the one to add. */
  members?: { added: string[][]; removed: string[] };
}

/** An object that a source sent. */
export interface KeptObject {
  kind: "kept";
  json: string;
  /** Set if its file or its import restricted it further than its own markings do. */
  inheritedLevel?: number;
  edits: Edits;
  changedAt: Stamp;
  /** The ids in it that the reader must not learn, in small letters. */
  withheld: ReadonlySet<string>;
}

export interface OwnIndicator extends PublishedIndicator {
  kind: "indicator";
  verdict: Verdict;
  attributes: ExportedAttribute[];
}

interface OwnObject {
  id: string;
  dateAdded: Millis;
  changedAt: Stamp;
  level: number;
}

export interface OwnGroup extends OwnObject {
  kind: "group";
  type: string;
  name: string;
  description?: string;
  aliases?: string[];
  externalId?: string;
  /** Those of its type, as the API shows them. */
  fields: Record<string, unknown>;
  isRevoked: boolean;
  /** A Signature's rule. */
  text?: string;
  tags: string[];
  labels: string[];
  attributes: ExportedAttribute[];
  members: string[];
}

export interface OwnRelationship extends OwnObject {
  kind: "relationship";
  type: string;
  /** The kind of association, if it is one that has a name, such as a file action. */
  association?: string;
  sourceId: string;
  targetId: string;
}

export type ExportRecord = KeptObject | OwnIndicator | OwnGroup | OwnRelationship;
