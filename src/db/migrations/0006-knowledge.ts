// Aliases, groups that are made of several, relationships, and the STIX objects that sources sent. A relationship is a
// link, and the key of a link gains a column, so that table is made anew. The groups that are stored already keep their
// ids, so a claim on each holds them apart from one another.

export const knowledgeMigration = `
drop index link_by_target;
drop index link_by_source;
alter table link rename to plain_link;
create table link (
  from_id integer not null references item (id) on delete cascade,
  to_id integer not null references item (id) on delete cascade,
  association text not null,
  source_id integer not null,
  from_hashes smallint not null,
  to_hashes smallint not null,
  original_id integer not null,
  id integer,
  level smallint not null,
  given_by integer,
  run_id integer,
  removed smallint not null,
  primary key (from_id, to_id, association, source_id, from_hashes, to_hashes, original_id)
) without rowid;
insert into link select from_id, to_id, association, source_id, from_hashes, to_hashes, 0, null, 0, given_by, run_id, removed
  from plain_link;
drop table plain_link;
create index link_by_target on link (to_id, from_id, removed, level);
create index link_by_source on link (source_id) where source_id <> 0;
create index link_by_original on link (original_id) where original_id <> 0;
create table alias (
  item_id integer not null references item (id) on delete cascade,
  key text not null,
  owner_id integer not null,
  primary key (item_id, key)
) without rowid;
create index alias_by_key on alias (owner_id, key);
create table group_piece (
  item_id integer not null references item (id) on delete cascade,
  slot smallint not null,
  piece_id integer not null,
  xid text not null,
  type text not null,
  date_added integer not null,
  joined_at integer not null,
  worked_on smallint not null,
  assets text,
  primary key (item_id, slot)
) without rowid;
create index group_piece_by_id on group_piece (piece_id);
create table original (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  ref text not null,
  source_id integer not null,
  run_id integer not null,
  version integer not null,
  revoked smallint not null,
  level smallint not null,
  own_level smallint not null,
  clearance smallint not null,
  relationship text,
  json text
);
create unique index original_by_ref on original (owner_id, ref, source_id);
create index original_by_source on original (source_id);
create table original_tie (
  original_id integer not null references original (id) on delete cascade,
  role text not null,
  key text not null,
  type text not null,
  owner_id integer not null,
  primary key (original_id, role, key, type)
) without rowid;
create index original_tie_by_key on original_tie (owner_id, key);
insert into claim (item_id, source_id, part, role, hashes, live, withdrawn, outdated, first_seen, last_seen, said)
  select id, 0, (select count(*) from claim where item_id = item.id), 'kept', 0, 0, 0, 0, date_added, date_added,
    '{"keptApart":0}'
  from item where kind = 'group' and type in ('Adversary', 'Campaign', 'Intrusion Set');
`;
