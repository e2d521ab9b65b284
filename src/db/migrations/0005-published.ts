// What the readers of TAXII have been told. An owner has no review at first. Its readers may already have all that is
// stored, so the first review gives a new feed time to whatever now goes out differently.

export const publishedMigration = `
alter table item add column valid_until integer;
update item set valid_until = (select max(due_at) from claim where item_id = item.id and live = 1)
  where id in (select item_id from claim where due_at is not null and live = 1)
    and kind = 'indicator' and active = 1 and active_locked = 0
    and not exists (select 1 from claim where item_id = item.id and live = 1 and due_at is null);
create table review (
  owner_id integer primary key references owner (id) on delete cascade,
  step integer not null,
  revision integer not null,
  basis text not null,
  reviewed_until integer not null,
  sent_until integer not null,
  sent_id integer not null,
  refreshed_until integer not null
);
insert into review (owner_id, step, revision, basis, reviewed_until, sent_until, sent_id, refreshed_until)
  select id, 0, 0, '', 0, last_write, (select coalesce(max(id), 0) from item), 0 from owner;
create table review_note (
  item_id integer primary key references item (id) on delete cascade,
  withheld text,
  pieces text,
  warning_lists text
);
`;
