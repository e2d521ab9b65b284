// The index is a `tsvector` without positions, made from our terms and not by PostgreSQL's parser. A `tsvector` keeps
// no position past 16,383 and only 255 for each term, so a phrase is checked against the terms in their order instead.
import { sql } from "kysely";
import type { Phrase } from "../../values/words/query.ts";
import type { FullText, TextMatch } from "../full-text.ts";

const lexemes = ({ terms, isPrefix }: Phrase) => terms.map((term) => `'${term}'`).join(" & ") + (isPrefix ? ":*" : "");

const queryOf = ({ all, any }: TextMatch) =>
  [...all.map(lexemes), ...(any ? [`(${any.map(lexemes).join(" | ")})`] : [])].join(" & ");

const inOrder = ({ terms, isPrefix }: Phrase) => sql`strpos(terms, ${` ${terms.join(" ")}${isPrefix ? "" : " "}`}) > 0`;

export const postgresFullText: FullText = {
  async add(db, entries) {
    if (entries.length === 0) return;
    await sql`insert into search_entry
      select id, item_id, owner_id, type, date_added, lowest_clearance, highest_clearance, ' ' || terms || ' ',
        array_to_tsvector(array_remove(string_to_array(terms || ' ' || keys, ' '), ''))
      from json_to_recordset(${JSON.stringify(entries)}::json) as entry (id bigint, item_id bigint, owner_id bigint,
        type text, date_added bigint, lowest_clearance smallint, highest_clearance smallint, terms text, keys text)`.execute(
      db,
    );
  },
  async prepare(db) {
    // For a common word the planner would read the table, and unpack every vector. So would a bitmap that is short of memory.
    await sql`select set_config('enable_seqscan', 'off', true), set_config('work_mem', '32MB', true)`.execute(db);
  },
  async find(db, match, condition) {
    const phrases = match.all.filter(({ terms }) => terms.length > 1).map(inOrder);
    const { rows } = await sql<{ ids: number[] | null }>`select array_to_json(array_agg(item_id)) as ids
      from search_entry
      where vector @@ ${queryOf(match)}::tsquery and ${sql.join([condition, ...phrases], sql` and `)}`.execute(db);
    return rows[0]?.ids ?? [];
  },
};
