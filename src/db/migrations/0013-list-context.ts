// The groups and relationships that a block list's TAXII collection has beside its indicators.

export const listContextMigration = `
create table list_context (
  list_id integer not null references block_list (id) on delete cascade,
  ref text not null,
  type text not null,
  stamp integer not null,
  version integer not null,
  digest text not null,
  json text not null,
  primary key (list_id, ref)
);
create index list_context_by_stamp on list_context (list_id, stamp);
`;
