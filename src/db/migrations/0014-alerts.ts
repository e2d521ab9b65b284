// Alerts, the watches that raise some of them, and the channels that they are sent to.
// No foreign key refers to `item`, so that deleting items costs no more than before. A row whose item is gone is unseen.

export const alertsMigration = `
create table alert (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  kind text not null,
  key text,
  raised_at integer not null,
  level smallint not null,
  subject text,
  note text,
  proof text
);
create index alert_by_owner on alert (owner_id, id);
create unique index alert_by_key on alert (key, kind, owner_id) where key is not null;
create table alert_item (
  alert_id integer not null references alert (id) on delete cascade,
  item_id integer not null,
  dismissed smallint not null,
  client_count integer not null,
  traffic text,
  primary key (alert_id, item_id)
) without rowid;
create table alert_client (
  alert_id integer not null references alert (id) on delete cascade,
  item_id integer not null,
  client text not null,
  last_seen integer not null,
  primary key (alert_id, item_id, client)
) without rowid;
create table arrival_cursor (
  owner_id integer not null references owner (id) on delete cascade,
  follower text not null,
  stamp integer not null,
  primary key (owner_id, follower)
);
create table watch (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  level smallint not null,
  filters text,
  words text,
  created_at integer not null,
  problem text,
  unique (owner_id, name_key)
);
create table watch_match (
  watch_id integer not null references watch (id) on delete cascade,
  item_id integer not null,
  primary key (watch_id, item_id)
) without rowid;
create table channel (
  id integer primary key,
  owner_id integer not null references owner (id) on delete cascade,
  name text not null,
  name_key text not null,
  format text not null,
  level smallint not null,
  kinds text not null,
  sealed text not null,
  paused smallint not null,
  failures integer not null,
  next_try_at integer not null,
  last_failure text,
  last_success_at integer,
  unique (owner_id, name_key)
);
create table delivery (
  channel_id integer not null references channel (id) on delete cascade,
  alert_id integer not null references alert (id) on delete cascade,
  message_id text,
  sent_at integer,
  revision integer not null,
  primary key (channel_id, alert_id)
);
create index delivery_waiting on delivery (channel_id, alert_id) where sent_at is null;
create index delivery_by_alert on delivery (alert_id);
`;
