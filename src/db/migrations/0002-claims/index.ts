// Claims come to hold all that their source says, and an item's rows become what is derived from them.
import type { Migration } from "../migration.ts";
import { convertItems, describeSources } from "./convert.ts";

const newTables = `
alter table item add column verdict text;
create index item_by_verdict on item (owner_id, verdict, id) where verdict is not null;
alter table source add column name_key text not null default '';
alter table source add column series text;
alter table observation add column hashes smallint not null default 0;
alter table false_positive add column hashes smallint not null default 0;
alter table attribute add column apart smallint not null default 0;
drop index claim_by_source;
drop index claim_by_expiry;
drop index item_tag_by_tag;
drop index item_label_by_label;
drop index link_by_target;
alter table claim rename to old_claim;
alter table item_tag rename to old_item_tag;
alter table item_label rename to old_item_label;
alter table link rename to old_link;
create table claim (
  item_id integer not null references item (id) on delete cascade,
  source_id integer not null,
  part integer not null,
  role text,
  hashes smallint not null,
  live smallint not null,
  withdrawn smallint not null,
  outdated smallint not null,
  run_id integer,
  first_seen integer not null,
  last_seen integer not null,
  valid_from integer,
  expires_at integer,
  due_at integer,
  reliability text,
  verdict text,
  origin text,
  version integer,
  said text,
  primary key (item_id, source_id, part)
) without rowid;
create table item_tag (
  item_id integer not null references item (id) on delete cascade,
  tag_id integer not null,
  primary key (item_id, tag_id)
) without rowid;
create table item_label (
  item_id integer not null references item (id) on delete cascade,
  label_id integer not null,
  primary key (item_id, label_id)
) without rowid;
create table link (
  from_id integer not null references item (id) on delete cascade,
  to_id integer not null references item (id) on delete cascade,
  association text not null,
  source_id integer not null,
  from_hashes smallint not null,
  to_hashes smallint not null,
  given_by integer,
  run_id integer,
  removed smallint not null,
  primary key (from_id, to_id, association, source_id, from_hashes, to_hashes)
) without rowid;
create table origin (
  owner_id integer not null references owner (id) on delete cascade,
  origin text not null,
  source_id integer not null,
  version integer not null,
  retracted smallint not null,
  clearance smallint not null,
  private_to integer not null,
  primary key (owner_id, origin, source_id)
) without rowid;
create index origin_by_source on origin (source_id);
create table file_piece (
  item_id integer not null references item (id) on delete cascade,
  piece_id integer not null,
  hashes smallint not null,
  date_added integer not null,
  private_to integer not null,
  worked_on smallint not null,
  active_locked smallint not null,
  deactivated smallint not null,
  primary key (item_id, piece_id)
) without rowid;
create table history (
  item_id integer not null references item (id) on delete cascade,
  changed_at integer not null,
  write_stamp integer not null,
  level smallint not null,
  changes text not null,
  primary key (item_id, changed_at)
) without rowid;
create index history_by_write on history (write_stamp);
create table ageing (
  owner_id integer not null references owner (id) on delete cascade,
  type text not null,
  lifetime integer not null,
  primary key (owner_id, type)
);
`;

const copies = `
insert into item_tag select distinct item_id, tag_id from old_item_tag;
insert into item_label select distinct item_id, label_id from old_item_label;
insert into link (from_id, to_id, association, source_id, from_hashes, to_hashes, removed)
  select from_id, to_id, association, 0, 0, 0, 0 from old_link;
`;

const tidying = `
drop table old_claim;
drop table old_item_tag;
drop table old_item_label;
drop table old_link;
drop table attribute_source;
alter table attribute drop column by_user;
create index claim_by_source on claim (source_id, item_id);
create index claim_by_due on claim (due_at) where due_at is not null;
create index claim_by_origin on claim (origin) where origin is not null;
create index item_tag_by_tag on item_tag (tag_id, item_id);
create index item_label_by_label on item_label (label_id, item_id);
create index link_by_target on link (to_id, from_id, removed);
create index link_by_source on link (source_id) where source_id <> 0;
`;

export const claimsMigration: Migration = [newTables, describeSources, convertItems, copies, tidying];
