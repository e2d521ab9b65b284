// MISP's records as they go out. Ids, enumerations and times are strings, and flags are booleans. A record that a
// source sent also has whatever other fields it came with.
import type { JsonObject } from "../../reading/json-values.ts";

export interface MispTag extends JsonObject {
  id: string;
  name: string;
  colour: string;
}

export interface MispOrganisation extends JsonObject {
  id: string;
  name: string;
  uuid: string;
}

export interface MispSighting extends JsonObject {
  id: string;
  uuid: string;
  attribute_id: string;
  event_id: string;
  org_id: string;
  date_sighting: string;
  source: string;
  /** "0" for a sighting, "1" for a false positive and "2" for an expiry. */
  type: string;
}

export interface MispAttribute extends JsonObject {
  id: string;
  uuid: string;
  event_id: string;
  object_id: string;
  object_relation: string | null;
  type: string;
  category: string;
  value: string;
  to_ids: boolean;
  comment: string;
  timestamp: string;
  distribution: string;
  deleted: boolean;
  /** Absent if it has none. */
  Tag?: MispTag[];
  Sighting?: MispSighting[];
  /** The attached file, in base64. */
  data?: string;
}

export interface MispObject extends JsonObject {
  id: string;
  uuid: string;
  event_id: string;
  name: string;
  timestamp: string;
  distribution: string;
  deleted: boolean;
  ObjectReference: JsonObject[];
  Attribute: MispAttribute[];
}

/** An event without its attributes, objects and reports. */
export interface MispEventHeader extends JsonObject {
  id: string;
  uuid: string;
  info: string;
  date: string;
  threat_level_id: string;
  analysis: string;
  distribution: string;
  published: boolean;
  timestamp: string;
  publish_timestamp: string;
  attribute_count?: string;
  org_id: string;
  orgc_id: string;
  Org: MispOrganisation;
  Orgc: MispOrganisation;
  Tag: MispTag[];
}

/** What an event holds, each a chunk at a time. */
export interface EventContents {
  Attribute: AsyncIterable<MispAttribute[]> | Iterable<MispAttribute[]>;
  Object?: AsyncIterable<MispObject[]>;
  EventReport?: AsyncIterable<JsonObject[]>;
}
