// A stored list keeps applying to every type, since its file's `matching_attributes` were never stored.

export const warningListsMigration = `
alter table warning_list add column matching_attributes text not null default '[]';
alter table warning_chunk add column comments text;
create table warning_source (
  list_id integer primary key references warning_list (id) on delete cascade,
  request text not null,
  chosen_type text,
  every integer not null,
  next_run_at integer not null,
  fetched_at integer not null,
  validators text not null,
  digest text not null,
  failures integer not null,
  failure text
);
`;
