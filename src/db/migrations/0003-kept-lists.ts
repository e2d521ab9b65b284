// Block lists keep their members as rows, and an exclusion may cover the names below it.
// A list has no state at first, so its members are worked out when it is next used.

export const keptListsMigration = `
alter table exclusion add column subdomains smallint not null default 0;
create table list_state (
  list_id integer primary key,
  step integer not null,
  basis text not null,
  reworking text,
  reworked_at integer not null,
  items_until integer not null,
  deletions_until integer not null,
  settled smallint not null,
  clock integer not null,
  serial integer not null,
  size integer not null,
  forgotten_until integer not null
);
create table list_member (
  list_id integer not null,
  went_at integer not null,
  rank integer not null,
  item_id integer not null,
  came_at integer not null,
  stamp integer,
  standing text not null,
  came_why text,
  went_why text,
  went_text text,
  item_stamp integer not null,
  type text not null,
  name text not null,
  fields text,
  pieces text,
  rating real,
  confidence smallint,
  date_added integer not null,
  last_modified integer not null,
  primary key (list_id, went_at, rank, item_id)
) without rowid;
create index list_member_by_item on list_member (list_id, item_id);
create index list_member_by_stamp on list_member (list_id, stamp) where stamp is not null;
create index list_member_by_arrival on list_member (list_id, came_at) where came_why is not null;
`;
