// What leaves an owner over TAXII, as a publication or in the bulk report.
import type { ItemKind } from "../../values/items.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Flag } from "./columns.ts";

/** How far an owner's indicators have been reviewed for TAXII. See `core/feed-times/review.ts`. */
export interface ReviewRow {
  owner_id: number;
  /** Counts the saved steps, so that two nodes cannot both save the same one. */
  step: number;
  /** The directory's revision, and a digest of the rules, by which the review was made. */
  revision: number;
  basis: string;
  reviewed_until: Stamp;
  /** No reader has been given a later feed time, or an item with a higher id. */
  sent_until: Stamp;
  sent_id: number;
  /** No live indicator has a feed time up to this one. */
  refreshed_until: Stamp;
}

/** What the review found. An indicator that goes out just as it is stored has no note. */
export interface ReviewNoteRow {
  item_id: number;
  /** It is excluded or not malicious. `ended` if a reader may have it from before, and otherwise `unsent`. */
  withheld: "ended" | "unsent" | null;
  /** What remains of a block, separated by commas. */
  pieces: string | null;
  /** Their names, as JSON. */
  warning_lists: string | null;
}

export interface SharingTables {
  review: ReviewRow;
  review_note: ReviewNoteRow;
  /** One with a target is `complete` once its copies are there. */
  publication: {
    id: number;
    item_id: number;
    /** The community's name at the time, and its id. */
    target_owner: string | null;
    target_id: number | null;
    /** The organization whose claims the copies are. It is null for a file, and for the copies of stored format 1. */
    source_id: number | null;
    /** Its `PublishRules`, as JSON. */
    rules: string;
    state: "published" | "replaced" | "withdrawn";
    complete: Flag;
    created_at: Millis;
  };
  /** An item as it was published. `snapshot` is the `Snapshot` of `core/publishing/snapshots.ts` as JSON. */
  publication_member: {
    publication_id: number;
    position: number;
    member_id: number;
    kind: ItemKind;
    level: number;
    snapshot: string;
    /** The item that it became in the community. */
    copy_id: number | null;
  };
  /** The report holds the indicators with an id below `next_id`. */
  bulk_report: { owner_id: number; run_at: Millis; next_id: number };
}
