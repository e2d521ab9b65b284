// The index is an FTS5 table that stores no text. Its `ascii` tokenizer splits our terms at the spaces and nowhere else.
import { sql } from "kysely";
import type { Phrase } from "../../values/words/query.ts";
import type { FullText, TextMatch } from "../full-text.ts";

const quoted = ({ terms, isPrefix }: Phrase) => `"${terms.join(" ")}"${isPrefix ? "*" : ""}`;

const queryOf = ({ all, any }: TextMatch) =>
  [...all.map(quoted), ...(any ? [`(${any.map(quoted).join(" OR ")})`] : [])].join(" AND ");

export const sqliteFullText: FullText = {
  async add(db, entries) {
    if (entries.length === 0) return;
    const rows = entries.map(({ terms: _terms, keys: _keys, ...row }) => row);
    const texts = JSON.stringify(entries.map(({ id, terms, keys }) => [id, `${terms} ${keys}`]));
    await sql`insert into search_entry
      select value ->> 'id', value ->> 'item_id', value ->> 'owner_id', value ->> 'type', value ->> 'date_added',
        value ->> 'lowest_clearance', value ->> 'highest_clearance'
      from jsonb_each(${JSON.stringify(rows)})`.execute(db);
    await sql`insert into search_terms (rowid, terms) select value ->> 0, value ->> 1 from jsonb_each(${texts})`.execute(
      db,
    );
  },
  prepare: async () => {},
  async find(db, match, condition) {
    // A cross join keeps the order of its tables, so the query starts from the terms.
    const { rows } = await sql<{ ids: string }>`select json_group_array(item_id) as ids
      from search_terms cross join search_entry on search_entry.id = search_terms.rowid
      where search_terms match ${queryOf(match)} and ${condition}`.execute(db);
    return JSON.parse(rows[0]?.ids ?? "[]");
  },
};
