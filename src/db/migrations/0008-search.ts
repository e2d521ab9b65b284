// The full-text index. Its tables are created by code, which keeps them out of backups. Every item starts as due, and
// the server indexes them once it runs.
import { sql } from "kysely";
import type { Migrating } from "./migration.ts";

const ITEM = "references item (id) on delete cascade";

const entryColumns = `item_id bigint not null ${ITEM}, owner_id bigint not null, type text not null,
  date_added bigint not null, lowest_clearance smallint not null, highest_clearance smallint not null`;

const byEngine = {
  sqlite: [
    `create table search_entry (id integer primary key, ${entryColumns})`,
    "create virtual table search_terms using fts5 (terms, content = '', contentless_delete = 1, tokenize = 'ascii')",
    `create trigger search_entry_deleted after delete on search_entry
      begin delete from search_terms where rowid = old.id; end`,
  ],
  postgres: [
    `create table search_entry (id bigint primary key, ${entryColumns},
      terms text collate "C" not null, vector tsvector not null)`,
    "create index search_entry_by_term on search_entry using gin (vector)",
    // Queries always start from the index, so nothing needs statistics that are slow to gather.
    "alter table search_entry alter terms set statistics 0, alter vector set statistics 0",
  ],
};

const common = [
  "create index search_entry_by_item on search_entry (item_id)",
  `create table search_due (item_id bigint primary key ${ITEM}, owner_id bigint not null, needs_file smallint not null,
    version bigint not null, changed_at bigint not null)`,
  "create index search_due_by_owner on search_due (owner_id, needs_file, changed_at)",
  `create table search_file (item_id bigint primary key ${ITEM}, blob_id bigint not null, content text not null)`,
  "insert into search_due select id, owner_id, 0, 0, 0 from item where kind in ('group', 'task', 'victim')",
];

export const searchMigration = [
  async ({ engine, db }: Migrating) => {
    for (const statement of [...byEngine[engine.name], ...common]) await sql.raw(statement).execute(db);
  },
];
