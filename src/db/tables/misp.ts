// MISP's records as sources sent them, and the sightings that MISP's clients report.
import type { MispPart } from "../../values/drafts.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

/** An event's header, or one of its attributes, objects or reports, as one source sent it. */
export interface MispRecordRow {
  id: number;
  owner_id: number;
  part: MispPart;
  uuid: string;
  /** The id that MISP's clients know it by. All its versions share it. An event's is the id of its group. */
  number: number;
  event_id: number;
  /** Of the object that holds an attribute. */
  object_uuid: string | null;
  source_id: number;
  run_id: number;
  /** Whose it is: the owner or, in a community, the member that sent it. */
  organization_id: number;
  /** That of its sender. */
  clearance: number;
  version: Millis;
  written_at: Stamp;
  /** Its timestamp as it goes out, in microseconds. It is later than its source's once it has ended or come back. */
  dated_at: Stamp;
  /** Of the rows for one record of one event, this is the one that goes out. */
  is_current: Flag;
  /** Its source marked it as deleted. */
  deleted: Flag;
  /** It has left its feed, or a person has deleted its indicator. */
  ended: "withdrawn" | "erased" | null;
  /** It is for one organization or one sharing group, or what holds it is. */
  restricted: Flag;
  /** Counting the label of its import, whereas `own_level` is what the event's own markings say. */
  level: number;
  own_level: number;
  /** In lower case. */
  attribute_type: string | null;
  /** That of the claims that it made. The hashes in an object are claimed under the object's UUID. */
  origin: string | null;
  json: string;
  /** An attachment, in base64. */
  data: string | null;
}

export interface MispTables {
  misp_record: MispRecordRow;
  /** With a `type`, the key in `item_key` of an indicator that the attribute gives. With "", a key of its text. */
  misp_key: { record_id: number; key: string; type: string; owner_id: number };
  /** Where the next page of a search starts, for servers that share a database. */
  misp_bookmark: { name: string; position: string; until: Millis };
  /** `item_id` is the attribute's indicator or, if it has none, the group of its event. */
  misp_sighting: {
    item_id: number;
    id: number;
    attribute_id: number;
    event_id: number;
    account_id: number;
    organization_id: number;
    type: string;
    source: string;
    seen_at: Millis;
  };
}
