// Single sign-on, second factors, the details of sessions, and what is remembered of users who left or lost rights.

export const signInMigration = `
alter table session add column used_at integer not null default 0;
alter table session add column address text;
alter table session add column user_agent text;
update session set used_at = created_at;
create table second_factor (
  account_id integer primary key references account (id) on delete cascade,
  secret text not null,
  last_step integer not null,
  failures integer not null,
  next_try_at integer not null,
  recovery_codes text not null
);
create table identity_provider (
  id integer primary key,
  name text not null,
  name_key text not null unique,
  issuer text not null unique,
  client_secret text,
  settings text not null
);
create table group_mapping (
  provider_id integer not null references identity_provider (id) on delete cascade,
  position integer not null,
  group_name text not null,
  owner_id integer references owner (id) on delete cascade,
  role text not null,
  clearance smallint not null,
  primary key (provider_id, position)
);
create table account_identity (
  account_id integer primary key references account (id) on delete cascade,
  issuer text not null,
  subject text not null,
  group_names text,
  unique (issuer, subject)
);
create table spent_sign_on (
  state_hash text primary key,
  expires_at integer not null
);
create table former_admin (
  account_id integer not null references account (id) on delete cascade,
  owner_id integer not null,
  clearance smallint not null,
  ended_at integer not null,
  primary key (account_id, owner_id, clearance)
);
create table former_user (
  id integer primary key,
  user_name text not null,
  organization_id integer
);
insert into former_user (id, user_name)
  select id, name from source where kind = 'user' and id not in (select id from account);
`;
