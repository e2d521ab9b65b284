// A feed's copy of the TAXII collection or the MISP events that it pulls, and how far it has come.

export const peersMigration = `
create table peer_cursor (
  feed_id integer primary key references feed (id) on delete cascade,
  state text not null
);
create table peer_record (
  feed_id integer not null references peer_cursor (feed_id) on delete cascade,
  key text not null,
  version integer not null,
  run_id integer not null,
  digest text not null,
  size integer not null,
  json text not null,
  primary key (feed_id, key)
);
`;
