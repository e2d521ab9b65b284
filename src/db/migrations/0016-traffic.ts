// The memory of traffic, observations that come from hunts, and the values that a block list holds back.

export const trafficMigration = `
create table traffic_page (
  owner_id integer not null references owner (id) on delete cascade,
  last_key text not null,
  oldest integer not null,
  keys text not null,
  contacts blob not null,
  primary key (owner_id, last_key)
);
create table traffic_log (
  owner_id integer not null references owner (id) on delete cascade,
  head text not null,
  part integer not null,
  marks text not null,
  sent_at integer not null,
  primary key (owner_id, head, part)
);
create table traffic_news (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  run text not null,
  sent_at integer not null,
  since integer not null,
  contacted text not null
);
create table traffic_match (
  owner_id integer not null references owner (id) on delete cascade,
  item_id integer not null,
  primary key (owner_id, item_id)
) without rowid;
alter table observation add column network_id integer;
alter table observation add column client text;
alter table observation add column sensor text;
alter table observation add column line_mark text;
create index observation_by_line on observation (line_mark) where line_mark is not null;
create index observation_with_client on observation (network_id, observed_at) where client is not null;
alter table list_member add column held_clients integer;
create index list_member_held on list_member (list_id, came_at) where standing = 'held' and went_at = 0;
alter table list_state add column told_until integer not null default 0;
`;
