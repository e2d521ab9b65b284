// Written in SQLite's words; the PostgreSQL engine translates the types. Times are milliseconds,
// stamps are microseconds, and flags are 0 or 1. Every id comes from one sequence.

const directory = `
create table installation (
  id integer primary key check (id = 1),
  revision integer not null,
  last_write integer not null,
  key_check text not null,
  indicator_uuid text not null,
  collection_uuid text not null,
  created_at integer not null
);
create table owner (
  id integer primary key,
  name text not null,
  name_key text not null unique,
  type text not null,
  last_write integer not null,
  forgotten_until integer not null,
  created_at integer not null
);
create table account (
  id integer primary key,
  user_name text not null,
  name_key text not null unique,
  organization_id integer not null references owner (id),
  first_name text not null,
  last_name text not null,
  pseudonym text not null,
  instance_admin smallint not null,
  counts_observations smallint not null,
  disabled smallint not null,
  created_at integer not null
);
create table membership (
  account_id integer not null references account (id) on delete cascade,
  owner_id integer not null references owner (id) on delete cascade,
  role text not null,
  clearance smallint not null,
  primary key (account_id, owner_id)
);
create table credential (
  account_id integer not null references account (id) on delete cascade,
  kind text not null,
  access_id text unique,
  secret text not null,
  primary key (account_id, kind)
);
create table session (
  token_hash text primary key,
  purpose text not null,
  account_id integer not null references account (id) on delete cascade,
  password_mark text not null,
  created_at integer not null,
  expires_at integer not null
);
create table setting (
  owner_id integer not null,
  key text not null,
  value text not null,
  primary key (owner_id, key)
);
create table exclusion (
  id integer primary key,
  type text not null,
  summary text not null,
  created_at integer not null
);
create table indicator_type (id integer primary key, definition text not null);
create table attribute_type (id integer primary key, definition text not null);
create table audit (
  owner_id integer not null,
  stamp integer not null,
  user_name text not null,
  action text not null,
  detail text,
  item_id integer,
  other_id integer,
  item_count integer not null,
  level smallint not null,
  private_to integer not null,
  request_id text,
  primary key (owner_id, stamp)
) without rowid;
create index audit_by_item on audit (item_id) where item_id is not null;
create index audit_by_other on audit (other_id) where other_id is not null;
`;

// The two listing indexes hold all that the read gate asks, so that skipping to a page reads no row.
const items = `
create table item (
  id integer primary key,
  owner_id integer not null,
  kind text not null,
  type text not null,
  level smallint not null,
  private_to integer not null,
  active smallint not null,
  changed_at integer not null,
  date_added integer not null,
  last_modified integer not null,
  rating real,
  confidence smallint,
  assessed_rating real,
  assessed_confidence real,
  active_locked smallint not null,
  deactivated smallint not null,
  worked_on smallint not null,
  observations integer not null,
  last_observed integer,
  false_positives integer not null,
  last_false_positive integer,
  parent_id integer references item (id),
  wake_at integer,
  name text not null,
  name_key text,
  xid text,
  fields text
);
create index item_by_kind on item (owner_id, kind, id, level, private_to, active);
create index item_by_type on item (owner_id, kind, type, id, level, private_to, active);
create index item_by_change on item (owner_id, changed_at);
create index item_by_name on item (owner_id, kind, name_key) where name_key is not null;
create index item_by_parent on item (parent_id) where parent_id is not null;
create index item_by_wake on item (wake_at) where wake_at is not null;
create table item_key (
  owner_id integer not null,
  key text not null,
  type text not null,
  item_id integer not null references item (id) on delete cascade,
  primary key (owner_id, key, type)
) without rowid;
create index item_key_by_item on item_key (item_id);
create table counter (
  owner_id integer not null references owner (id) on delete cascade,
  kind text not null,
  type text not null,
  level smallint not null,
  private_to integer not null,
  active smallint not null,
  total integer not null,
  primary key (owner_id, kind, type, level, private_to, active)
) without rowid;
create table tombstone (
  owner_id integer not null,
  changed_at integer not null,
  item_id integer not null,
  reason text not null,
  kind text not null,
  type text not null,
  level smallint not null,
  private_to integer not null,
  date_added integer not null,
  name text not null,
  fields text,
  key1 text,
  key2 text,
  key3 text,
  primary key (owner_id, changed_at)
);
create index tombstone_by_item on tombstone (item_id);
create index tombstone_by_key on tombstone (owner_id, key1) where key1 is not null;
create table source (
  id integer primary key,
  owner_id integer references owner (id) on delete cascade,
  kind text not null,
  name text not null,
  created_at integer not null
);
create table claim (
  item_id integer not null references item (id) on delete cascade,
  source_id integer not null,
  run_id integer,
  live smallint not null,
  first_seen integer not null,
  last_seen integer not null,
  expires_at integer,
  said text,
  primary key (item_id, source_id)
) without rowid;
create index claim_by_source on claim (source_id, item_id);
create index claim_by_expiry on claim (expires_at) where expires_at is not null and live = 1;
`;

const metadata = `
create table tag (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  description text,
  declared smallint not null,
  unique (owner_id, name_key)
);
create table item_tag (
  item_id integer not null references item (id) on delete cascade,
  tag_id integer not null,
  source_id integer not null,
  primary key (item_id, tag_id, source_id)
) without rowid;
create index item_tag_by_tag on item_tag (tag_id, item_id);
create table label (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  description text not null,
  color text,
  level smallint not null,
  date_added integer not null,
  unique (owner_id, name_key)
);
create table item_label (
  item_id integer not null references item (id) on delete cascade,
  label_id integer not null,
  source_id integer not null,
  primary key (item_id, label_id, source_id)
) without rowid;
create index item_label_by_label on item_label (label_id, item_id);
create table attribute (
  item_id integer not null references item (id) on delete cascade,
  id integer not null,
  type text not null,
  displayed smallint not null,
  level smallint not null,
  by_user smallint not null,
  date_added integer not null,
  last_modified integer not null,
  source text,
  xid text,
  value text not null,
  primary key (item_id, id)
) without rowid;
create table attribute_label (
  item_id integer not null,
  attribute_id integer not null,
  label_id integer not null,
  primary key (item_id, attribute_id, label_id),
  foreign key (item_id, attribute_id) references attribute (item_id, id) on delete cascade
) without rowid;
create index attribute_label_by_label on attribute_label (label_id);
create table attribute_source (
  item_id integer not null,
  attribute_id integer not null,
  source_id integer not null,
  primary key (item_id, attribute_id, source_id),
  foreign key (item_id, attribute_id) references attribute (item_id, id) on delete cascade
) without rowid;
create table link (
  from_id integer not null references item (id) on delete cascade,
  to_id integer not null references item (id) on delete cascade,
  association text not null,
  primary key (from_id, to_id, association)
) without rowid;
create index link_by_target on link (to_id, from_id);
create table publication (
  id integer primary key,
  item_id integer not null references item (id) on delete cascade,
  target_owner text,
  complete smallint not null,
  created_at integer not null
);
create index publication_by_item on publication (item_id);
create table publication_member (
  publication_id integer not null references publication (id) on delete cascade,
  position integer not null,
  member_id integer not null,
  kind text not null,
  level smallint not null,
  snapshot text not null,
  primary key (publication_id, position)
);
create table task_person (
  item_id integer not null references item (id) on delete cascade,
  duty text not null,
  account_id integer not null references account (id) on delete cascade,
  primary key (item_id, duty, account_id)
) without rowid;
`;

const sightings = `
create table observation (
  item_id integer not null references item (id) on delete cascade,
  id integer not null,
  owner_id integer not null,
  account_id integer not null,
  organization_id integer not null,
  observed_at integer not null,
  count integer not null,
  primary key (item_id, id)
) without rowid;
create index observation_by_time on observation (owner_id, observed_at);
create table false_positive (
  item_id integer not null references item (id) on delete cascade,
  account_id integer not null,
  day integer not null,
  reported_at integer not null,
  primary key (item_id, account_id, day)
) without rowid;
create table occurrence (
  item_id integer not null references item (id) on delete cascade,
  id integer not null,
  file_name text,
  path text,
  date integer,
  primary key (item_id, id)
) without rowid;
create table resolution (
  item_id integer not null references item (id) on delete cascade,
  resolved_at integer not null,
  address text not null,
  primary key (item_id, resolved_at, address)
) without rowid;
create index resolution_by_address on resolution (address);
create table dns_watch (
  item_id integer primary key references item (id) on delete cascade,
  due_at integer not null
);
create index dns_watch_by_time on dns_watch (due_at);
`;

const reports = `
create table bulk_report (
  owner_id integer primary key references owner (id) on delete cascade,
  run_at integer not null,
  next_id integer not null
);
create table owner_metric (
  owner_id integer not null references owner (id) on delete cascade,
  day integer not null,
  clearance smallint not null,
  private_to integer not null,
  figures text not null,
  primary key (owner_id, day, clearance, private_to)
);
create table custom_metric (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  data_type text not null,
  span text not null,
  keyed smallint not null,
  description text not null,
  unique (owner_id, name_key)
);
create table metric_value (
  metric_id integer not null references custom_metric (id) on delete cascade,
  period_start integer not null,
  key text not null,
  value real not null,
  weight real not null,
  sampled_at integer not null,
  primary key (metric_id, period_start, key)
) without rowid;
`;

const jobs = `
create table job (
  id integer primary key,
  kind text not null,
  owner_id integer references owner (id) on delete cascade,
  account_id integer,
  lane text not null,
  position integer not null,
  state text not null,
  run_at integer not null,
  lease text,
  lease_until integer,
  attempts integer not null,
  input text not null,
  progress text,
  failure text,
  created_at integer not null,
  finished_at integer
);
create index job_pending on job (lane, position) where state in ('queued', 'running');
create index job_by_owner on job (owner_id, kind, id);
create table job_error (
  job_id integer not null references job (id) on delete cascade,
  position integer not null,
  line integer,
  text text not null,
  reason text not null,
  primary key (job_id, position)
) without rowid;
create table blob (
  id integer primary key,
  size integer not null,
  item_id integer references item (id) on delete cascade,
  job_id integer references job (id) on delete cascade,
  touched_at integer not null
);
create index blob_by_item on blob (item_id) where item_id is not null;
create index blob_by_job on blob (job_id) where job_id is not null;
create table blob_chunk (
  blob_id integer not null references blob (id) on delete cascade,
  position integer not null,
  bytes blob not null,
  primary key (blob_id, position)
);
`;

const feeds = `
create table feed (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  request text not null,
  options text not null,
  every integer not null,
  paused smallint not null,
  next_run_at integer not null,
  failures integer not null,
  last_good text,
  unique (owner_id, name_key)
);
`;

const lists = `
create table block_list (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  level smallint not null,
  definition text not null,
  token text not null,
  token_hash text not null unique,
  created_at integer not null,
  changed_at integer not null,
  unique (owner_id, name_key)
);
create table warning_list (
  id integer primary key,
  name text not null,
  name_key text not null unique,
  description text not null,
  type text not null,
  size integer not null,
  version integer not null,
  created_at integer not null,
  changed_at integer not null
);
create table warning_chunk (
  list_id integer not null references warning_list (id) on delete cascade,
  position integer not null,
  size integer not null,
  kind text not null,
  entries text not null,
  primary key (list_id, position)
);
`;

export const firstMigration = [directory, items, metadata, sightings, reports, jobs, feeds, lists].join("");
