// The size of a job that is already queued is not known. It moves to the right track once it has read its file.

export const fairJobsMigration = `
alter table job add column track text not null default 'medium';
alter table job add column active_at integer;
alter table job add column place text;
alter table job add column crashes text;
alter table audit add column dated_at integer;
update job set attempts = 0 where state in ('queued', 'running');
`;
