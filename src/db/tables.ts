import type { Role } from "../values/access.ts";
import type { DataType, Interval, Sample } from "../values/aggregation.ts";
import type { ItemKind } from "../values/items.ts";
import type { Millis, Stamp } from "../values/time.ts";
import type { Reliability, Verdict } from "../values/verdicts.ts";
import type { StoredChunk } from "../values/warnings/chunks.ts";
import type { WarningListType } from "../values/warnings/list-types.ts";

export type Flag = 0 | 1;
export const toFlag = (value: unknown): Flag => (value ? 1 : 0);

/** The columns that the read gate asks about. */
export interface Guarded {
  owner_id: number;
  /** The highest TLP level among the labels. */
  level: number;
  /** The one organization that may see it, or 0. */
  private_to: number;
}

export interface ItemRow extends Guarded {
  id: number;
  kind: ItemKind;
  type: string;
  active: Flag;
  changed_at: Stamp;
  date_added: Millis;
  last_modified: Millis;
  rating: number | null;
  confidence: number | null;
  /** Null stands for `malicious`. */
  verdict: Exclude<Verdict, "malicious"> | null;
  assessed_rating: number | null;
  assessed_confidence: number | null;
  active_locked: Flag;
  /** A user set it inactive, so no claim revives it. */
  deactivated: Flag;
  /** A user edited it, so no undo deletes it. */
  worked_on: Flag;
  observations: number;
  last_observed: Millis | null;
  false_positives: number;
  last_false_positive: Millis | null;
  /** The victim or adversary of an asset. */
  parent_id: number | null;
  /** When a job must next process it, such as for a task's deadline. */
  wake_at: Millis | null;
  /** The end of an active indicator that its readers are told. After a renewal, its claims may last longer. */
  valid_until: Millis | null;
  /** An indicator's summary, or any other item's name. */
  name: string;
  /** The folded name. Indicators have theirs in `item_key`. */
  name_key: string | null;
  xid: string | null;
  /** The fields of its type, as JSON. */
  fields: string | null;
}

export interface TombstoneRow extends Guarded, Pick<ItemRow, "kind" | "type" | "date_added" | "name" | "fields"> {
  changed_at: Stamp;
  item_id: number;
  /**
   * `hidden` marks an item that still exists, but that some who could see it no longer can. `joined` marks a File that
   * became part of another, and that comes back if the two are split again.
   */
  reason: "deleted" | "hidden" | "joined";
  key1: string | null;
  key2: string | null;
  key3: string | null;
}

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
  /** The branch of its type, or "". Only a file action has a direction. Any other link starts at the lower id. */
  association: string;
  /** The import, feed or organization that gave it, or `NOBODY` for a person. Each has a row of its own. */
  source_id: number;
  /** The hashes by which each end was named, if it is a File. */
  from_hashes: number;
  to_hashes: number;
  /** For a source's link: the end whose claim gave it, and the run that last did. */
  given_by: number | null;
  run_id: number | null;
  /** A person removed it while the source gave it. */
  removed: Flag;
}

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

export interface TagRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  description: string | null;
  /** A user created or described it explicitly, so it is visible even to those who see no item that carries it. */
  declared: Flag;
}

export interface LabelRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  description: string;
  color: string | null;
  level: number;
  date_added: Millis;
}

export interface AttributeRow {
  item_id: number;
  id: number;
  type: string;
  /** 0 if it is not displayed. Of the displayed attributes that a reader may see, the highest stands in for the field. */
  displayed: number;
  level: number;
  /** See `Text` in `core/claims/rules/claim.ts`. */
  apart: number;
  date_added: Millis;
  last_modified: Millis;
  source: string | null;
  xid: string | null;
  value: string;
}

export interface JobRow {
  id: number;
  kind: string;
  owner_id: number | null;
  account_id: number | null;
  /** The jobs of a lane run one at a time, by `position`. */
  lane: string;
  position: number;
  state: "created" | "queued" | "running" | "completed" | "failed";
  run_at: Millis;
  lease: string | null;
  lease_until: Millis | null;
  /** How often it was started since it last made progress. */
  attempts: number;
  input: string;
  progress: string | null;
  failure: string | null;
  created_at: Millis;
  finished_at: Millis | null;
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

export interface BlockListRow {
  id: number;
  owner_id: number;
  name: string;
  name_key: string;
  /** Its clearance. */
  level: number;
  /** The `ListDefinition` of `features/block-lists/definitions.ts`, as JSON. */
  definition: string;
  /** Encrypted, so that an admin can see the address again. */
  token: string;
  token_hash: string;
  created_at: Millis;
  changed_at: Millis;
}

/** How far a block list's members have been brought up to date. It outlives its list until upkeep has removed them. */
export interface ListStateRow {
  list_id: number;
  /** Rises with each save, so that two nodes never save the same step. */
  step: number;
  /** What the members depend on apart from the items: the `Basis` of `features/block-lists/basis.ts`, as JSON. */
  basis: string;
  /** While the list is being worked out anew, the cause of that. */
  reworking: string | null;
  reworked_at: Millis;
  /** The members reflect the changes and the deletions of the owner's items up to these stamps. */
  items_until: Stamp;
  deletions_until: Stamp;
  /** No update is half done, so the members as of `clock` may be served. */
  settled: Flag;
  /** The last stamp that the list gave out. A list has stamps of its own. */
  clock: Stamp;
  /** Rises whenever the list's text may have changed. */
  serial: number;
  /** The number of listed members. */
  size: number;
  /** The history before this stamp has been removed. */
  forgotten_until: Stamp;
}

/**
 * An indicator that passed a list's rules from `came_at` until `went_at`. A change of its place or value ends the row
 * and starts another, so that a slow reader can still read the list as it was when they began.
 */
export interface ListMemberRow
  extends Pick<ItemRow, "type" | "name" | "fields" | "rating" | "confidence" | "date_added" | "last_modified"> {
  list_id: number;
  /** 0 while the row is current. */
  went_at: Stamp;
  /** The higher it is, the earlier the member is served. */
  rank: number;
  item_id: number;
  came_at: Stamp;
  /** When a follower of the list last had news of it. It is set on listed members and on departures. */
  stamp: Stamp | null;
  /** A member is not listed if the list's own format cannot hold it, or if `max` leaves no room for it. */
  standing: "listed" | "unfit" | "overLimit";
  /** These codes are set only where the indicator joined or left the list, and not where one row follows another. */
  came_why: string | null;
  went_why: string | null;
  went_text: string | null;
  /** The item's `changed_at` when the row was written. */
  item_stamp: Stamp;
  /** For a block with parts cut out of it, the blocks that remain, between commas. */
  pieces: string | null;
}

export interface WarningListRow {
  id: number;
  name: string;
  name_key: string;
  description: string;
  type: WarningListType;
  size: number;
  /** A new id for each set of entries. */
  version: number;
  /** MISP's names for the types that it applies to, as JSON. An empty list stands for all types. */
  matching_attributes: string;
  created_at: Millis;
  changed_at: Millis;
}

/** Where a warning list is fetched from. */
export interface WarningSourceRow {
  list_id: number;
  /** Its URL and headers as JSON, encrypted. */
  request: string;
  /** The type that the administrator chose, which overrules the file's. */
  chosen_type: WarningListType | null;
  every: number;
  next_run_at: Millis;
  /** When the last good answer came. */
  fetched_at: Millis;
  /** That answer's `Validators`, as JSON. */
  validators: string;
  /** A hash of the entries that it gave. */
  digest: string;
  /** The number of failed refreshes in a row, and the cause of the last. */
  failures: number;
  failure: string | null;
}

export type OwnerType = "Organization" | "Community";
export type CredentialKind = "api" | "taxii" | "console";
export type SourceKind = "user" | "import" | "feed" | "organization";

/** The `source_id` of what people said, where it is not recorded which of them did. */
export const NOBODY = 0;
export type Duty = "assignee" | "escalatee";

/** The `owner_id` of a setting or audit row that belongs to the whole installation. */
export const INSTANCE = 0;

export interface Tables {
  installation: {
    id: 1;
    /** Rises with every change to what `core/access/directory.ts` caches. */
    revision: number;
    last_write: Stamp;
    key_check: string;
    indicator_uuid: string;
    collection_uuid: string;
    created_at: Millis;
  };
  owner: {
    id: number;
    name: string;
    name_key: string;
    type: OwnerType;
    last_write: Stamp;
    /** The newest tombstone that retention has removed, or 0. */
    forgotten_until: Stamp;
    created_at: Millis;
  };
  account: {
    id: number;
    user_name: string;
    name_key: string;
    organization_id: number;
    first_name: string;
    last_name: string;
    pseudonym: string;
    instance_admin: Flag;
    counts_observations: Flag;
    disabled: Flag;
    created_at: Millis;
  };
  membership: { account_id: number; owner_id: number; role: Role; clearance: number };
  /** `secret` is an encrypted key for `api`, and a password's hash otherwise. */
  credential: { account_id: number; kind: CredentialKind; access_id: string | null; secret: string };
  /**
   * A console session, or a link that sets a first password. It is valid while `password_mark` matches the password.
   */
  session: {
    token_hash: string;
    purpose: "session" | "link";
    account_id: number;
    password_mark: string;
    created_at: Millis;
    expires_at: Millis;
  };
  setting: { owner_id: number; key: string; value: string };
  exclusion: { id: number; type: string; summary: string; subdomains: Flag; created_at: Millis };
  indicator_type: { id: number; definition: string };
  attribute_type: { id: number; definition: string };
  audit: Guarded & {
    stamp: Stamp;
    user_name: string;
    action: string;
    detail: string | null;
    /** Set when the write was about one item or two. */
    item_id: number | null;
    /** The second item, or the attribute that was written. */
    other_id: number | null;
    item_count: number;
    request_id: string | null;
  };

  item: ItemRow;
  item_key: { owner_id: number; key: string; type: string; item_id: number };
  counter: Guarded & Pick<ItemRow, "kind" | "type" | "active"> & { total: number };
  tombstone: TombstoneRow;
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
  /** What the write with that stamp in the audit trail changed: `FieldChange`s as JSON, and their highest level. */
  history: { item_id: number; changed_at: Stamp; write_stamp: Stamp; level: number; changes: string };
  ageing: { owner_id: number; type: string; lifetime: number };
  claim: ClaimRow;
  review: ReviewRow;
  review_note: ReviewNoteRow;
  feed: FeedRow;
  block_list: BlockListRow;
  list_state: ListStateRow;
  list_member: ListMemberRow;
  warning_list: WarningListRow;
  /** `size` entries of one kind, a line each. `position` is the number of entries before them. */
  warning_chunk: StoredChunk & { list_id: number; position: number };
  warning_source: WarningSourceRow;

  tag: TagRow;
  item_tag: { item_id: number; tag_id: number };
  label: LabelRow;
  item_label: { item_id: number; label_id: number };
  attribute: AttributeRow;
  attribute_label: { item_id: number; attribute_id: number; label_id: number };
  link: LinkRow;
  /** One with a target is `complete` once its copies are there. */
  publication: { id: number; item_id: number; target_owner: string | null; complete: Flag; created_at: Millis };
  /** An item as it was published. `snapshot` is the `Snapshot` of `core/publishing/snapshots.ts` as JSON. */
  publication_member: {
    publication_id: number;
    position: number;
    member_id: number;
    kind: ItemKind;
    level: number;
    snapshot: string;
  };
  task_person: { item_id: number; duty: Duty; account_id: number };

  observation: {
    item_id: number;
    id: number;
    owner_id: number;
    account_id: number;
    organization_id: number;
    observed_at: Millis;
    count: number;
    /** The hash by which a File was named, as in a claim. It is 0 for any other indicator. */
    hashes: number;
  };
  false_positive: { item_id: number; account_id: number; day: Millis; reported_at: Millis; hashes: number };
  occurrence: { item_id: number; id: number; file_name: string | null; path: string | null; date: Millis | null };
  resolution: { item_id: number; resolved_at: Millis; address: string };
  dns_watch: { item_id: number; due_at: Millis };

  /** The report holds the indicators with an id below `next_id`. */
  bulk_report: { owner_id: number; run_at: Millis; next_id: number };
  /** A past day's `Figures` as JSON, as readers with that clearance and organization saw them. */
  owner_metric: { owner_id: number; day: Millis; clearance: number; private_to: number; figures: string };
  custom_metric: {
    id: number;
    owner_id: number;
    name: string;
    name_key: string;
    data_type: DataType;
    span: Interval;
    keyed: Flag;
    description: string;
  };
  /** `key` is "" in a metric without keys. */
  metric_value: Sample & { metric_id: number; period_start: Millis; key: string };

  job: JobRow;
  job_error: { job_id: number; position: number; line: number | null; text: string; reason: string };
  /** A blob with neither an item nor a job is still being uploaded, or was abandoned. */
  blob: { id: number; size: number; item_id: number | null; job_id: number | null; touched_at: Millis };
  blob_chunk: { blob_id: number; position: number; bytes: Buffer };
}

/** The tables that hold neither items nor anything about them. Features query these, and only the core the others. */
export type FeatureTables = Pick<
  Tables,
  | "installation"
  | "owner"
  | "account"
  | "membership"
  | "credential"
  | "session"
  | "setting"
  | "exclusion"
  | "indicator_type"
  | "attribute_type"
  | "feed"
  | "block_list"
  | "warning_list"
  | "warning_chunk"
  | "warning_source"
  | "bulk_report"
  | "owner_metric"
  | "custom_metric"
  | "metric_value"
  | "job"
>;
