// Sources, and what each of them says about items and links.
import type { Millis } from "../../values/time.ts";
import type { Reliability, Verdict } from "../../values/verdicts.ts";
import type { Flag } from "./columns.ts";
import type { ItemRow } from "./items.ts";

/** A person's edit, or what an item keeps of its own. Neither is listed among the sources, or keeps an item active. */
export type ClaimRole = "edit" | "kept";

/** The `Claim` of `core/claims/rules/claim.ts`, which explains the columns. */
export interface ClaimRow {
  item_id: number;
  source_id: number;
  /** Tells apart the claims of one source on one item. */
  part: number;
  role: ClaimRole | null;
  /** 0 on a File stands for all of its hashes. */
  hashes: number;
  live: Flag;
  withdrawn: Flag;
  outdated: Flag;
  run_id: number | null;
  first_seen: Millis;
  last_seen: Millis;
  valid_from: Millis | null;
  expires_at: Millis | null;
  due_at: Millis | null;
  /** Null stands for C. */
  reliability: Reliability | null;
  verdict: Verdict | null;
  origin: string | null;
  version: Millis | null;
  /** The rest of its `Statement` as JSON. It is null for an indicator's only claim, which the item's rows hold. */
  said: string | null;
}

export interface LinkRow {
  from_id: number;
  to_id: number;
  /**
   * The branch of its type, ">" and the type of a relationship, or "". Only a file action and a relationship have a
   * direction. Any other link starts at the lower id.
   */
  association: string;
  /** The import, feed or organization that gave it, or `NOBODY` for a person. Each has a row of its own. */
  source_id: number;
  /** The hashes by which each end was named, if it is a File. For a group, the `slot` of the piece that was named. */
  from_hashes: number;
  to_hashes: number;
  /** The STIX object that it follows from, or 0. */
  original_id: number;
  /** Only a relationship has an id, and a TLP level of its own. */
  id: number | null;
  level: number;
  /** For a source's link: the end whose claim gave it, and the run that last did. */
  given_by: number | null;
  run_id: number | null;
  /** A person removed it while the source gave it. */
  removed: Flag;
}

export interface FeedRow {
  /** This is also the id of its `source`. */
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  /** Its URL and headers as JSON, encrypted. */
  request: string;
  /** Its import options, as JSON. */
  options: string;
  every: number;
  paused: Flag;
  next_run_at: Millis;
  /** The number of failed runs in a row. */
  failures: number;
  /** The `GoodRun` of `features/feeds/feeds.ts`, as JSON. */
  last_good: string | null;
}

/** What is written through MISP's API is the word of its event. */
export type SourceKind = "user" | "import" | "feed" | "organization" | "event";

/** The `source_id` of what people said, where it is not recorded which of them did. */
export const NOBODY = 0;

export interface ClaimTables {
  /** The source of a user or an organization has that one's id, and no owner. Imports given one name share a `series`. */
  source: {
    id: number;
    owner_id: number | null;
    kind: SourceKind;
    name: string;
    name_key: string;
    series: string | null;
    created_at: Millis;
  };
  /** The newest version of a record that an import brought or retracted, with what its sender was able to see. */
  origin: {
    owner_id: number;
    origin: string;
    source_id: number;
    version: Millis;
    retracted: Flag;
    clearance: number;
    private_to: number;
  };
  /** A File as it was before it gained a hash, or was joined to another. */
  file_piece: Pick<ItemRow, "date_added" | "private_to" | "worked_on" | "active_locked" | "deactivated"> & {
    item_id: number;
    piece_id: number;
    hashes: number;
  };
  ageing: { owner_id: number; type: string; lifetime: number };
  claim: ClaimRow;
  feed: FeedRow;
  /** `state` is the `Cursor` of `features/feeds/peers/copy.ts`, as JSON. */
  peer_cursor: { feed_id: number; state: string };
  /** A STIX object or a MISP event, as a feed's peer last gave it. `run_id` is the last run that met it. */
  peer_record: {
    feed_id: number;
    key: string;
    version: number;
    run_id: number;
    digest: string;
    size: number;
    json: string;
  };
  link: LinkRow;
}
