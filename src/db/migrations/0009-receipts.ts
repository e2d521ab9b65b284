// The requests that carried an Idempotency-Key and changed something.

export const receiptsMigration = `
create table receipt (
  key_digest text primary key,
  request_id text not null,
  created_at integer not null,
  sealed text
);
create index receipt_by_age on receipt (created_at);
`;
