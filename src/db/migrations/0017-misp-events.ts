// MISP's events and all that they hold, as each source sent them, and the sightings that MISP's clients report.

export const mispEventsMigration = `
create table misp_record (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  part text not null,
  uuid text not null,
  number integer not null,
  event_id integer not null,
  object_uuid text,
  source_id integer not null,
  run_id integer not null,
  organization_id integer not null,
  clearance smallint not null,
  version integer not null,
  written_at integer not null,
  dated_at integer not null,
  is_current smallint not null,
  deleted smallint not null,
  ended text,
  restricted smallint not null,
  level smallint not null,
  own_level smallint not null,
  attribute_type text,
  origin text,
  json text not null,
  data text
);
create index misp_record_by_uuid on misp_record (uuid);
create index misp_record_by_event on misp_record (event_id, part, number);
create index misp_record_by_number on misp_record (owner_id, part, number);
create index misp_record_by_date on misp_record (owner_id, part, dated_at, number);
create index misp_record_by_object on misp_record (object_uuid) where object_uuid is not null;
create index misp_record_by_source on misp_record (source_id);
create table misp_key (
  record_id integer not null references misp_record (id) on delete cascade,
  key text not null,
  type text not null,
  owner_id integer not null,
  primary key (record_id, key, type)
) without rowid;
create index misp_key_by_key on misp_key (owner_id, key);
create table misp_bookmark (name text primary key, position text not null, until integer not null);
create table misp_sighting (
  item_id integer not null references item (id) on delete cascade,
  id integer not null,
  attribute_id integer not null,
  event_id integer not null,
  account_id integer not null,
  organization_id integer not null,
  type text not null,
  source text not null,
  seen_at integer not null,
  primary key (item_id, id)
) without rowid;
`;
