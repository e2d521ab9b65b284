// What a publication needs in order to be updated and withdrawn, and the old values in the audit trail. A publication
// that is stored already gets no `source_id`, since its copies were written as people's own entries.

export const takingBackMigration = `
alter table publication add column target_id integer;
alter table publication add column source_id integer;
alter table publication add column rules text not null default '{}';
alter table publication add column state text not null default 'published';
update publication set target_id = (select id from owner where owner.name = publication.target_owner);
update publication set state = 'replaced' where exists (select 1 from publication as later
  where later.item_id = publication.item_id and later.target_id = publication.target_id
    and later.id > publication.id and later.complete = 1);
alter table publication_member add column copy_id integer;
create index publication_member_by_copy on publication_member (copy_id) where copy_id is not null;
alter table audit add column changes text;
`;
