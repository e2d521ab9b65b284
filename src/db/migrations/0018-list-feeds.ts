// What a block list that is a MISP feed has told its readers.

export const listFeedsMigration = `
create table list_feed (
  list_id integer primary key references block_list (id) on delete cascade,
  step integer not null,
  state text not null
);
create table list_feed_entry (
  list_id integer not null references block_list (id) on delete cascade,
  event integer not null,
  item_id integer not null,
  withdrawn smallint not null,
  timestamp integer not null,
  content text not null,
  primary key (list_id, event, item_id)
);
create index list_feed_entry_by_item on list_feed_entry (item_id, list_id);
create index list_feed_entry_withdrawn on list_feed_entry (list_id, timestamp) where withdrawn = 1;
`;
