// Searches the audit trail by words. An entry matches only by what its reader is shown of it, so that a search can
// confirm nothing that is hidden. The database merely narrows down the entries that are looked at.

import { type SqlBool, sql } from "kysely";
import { refang } from "../../values/indicators/normalise.ts";
import type { Page, Paged } from "../../values/items.ts";
import type { Change } from "../../values/terms/changes.ts";
import { fold } from "../../values/text.ts";
import type { Stamp } from "../../values/time.ts";
import { FORMER_MEMBER } from "../access/anonymity.ts";
import type { Condition } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";

interface Searchable {
  stamp: Stamp;
  action: string;
  detail: string | null;
  user?: string;
  items: { type: string; name: string }[];
  changes?: Change[];
}

/** A search counts its matches up to here, since each must be read to know that it is one. */
const MOST_COUNTED = 1000;
const AT_ONCE = 500;

/** Each word, as it was typed and refanged. */
export const wordsIn = (text = "") =>
  (text.match(/\S+/g) ?? []).map((word) => [...new Set([fold(word), fold(refang(word))])]);
type Words = ReturnType<typeof wordsIn>;

function mayHold({ directory }: Scope, spelling: string): Condition {
  // Both engines change the case of ASCII alone, and none of these characters means anything to LIKE or to JSON.
  const [run] = (spelling.match(/[a-z\d.:@-]+/g) ?? []).sort((one, other) => other.length - one.length);
  const disguises = [FORMER_MEMBER, ...[...directory.accounts.values()].map(({ pseudonym }) => pseudonym)];
  if (!run || disguises.some((name) => fold(name).includes(spelling))) return sql`true`;
  const holds = (text: ReturnType<typeof sql>) => sql`lower(${text}) like ${`%${run}%`}`;
  const ids = sql`(audit.item_id, audit.other_id)`;
  return sql`${holds(sql`audit.action || ' ' || audit.user_name || ' ' || coalesce(audit.detail, '') || coalesce(audit.changes, '')`)}
    or exists (select 1 from item where item.id in ${ids} and ${holds(sql`item.type || ' ' || item.name`)})
    or exists (select 1 from tombstone where tombstone.item_id in ${ids} and ${holds(sql`tombstone.type || ' ' || tombstone.name`)})
    or exists (select 1 from history
      where history.item_id in ${ids} and history.write_stamp + 0 = audit.stamp and ${holds(sql`history.changes`)})`;
}

/** Conditions that every entry with these words meets. They do not know the changes that bulk writes made. */
export const mayHoldAll = (scope: Scope, words: Words): Condition[] =>
  words.map(
    (spellings) =>
      sql<SqlBool>`${sql.join(
        spellings.map((spelling) => mayHold(scope, spelling)),
        sql` or `,
      )}`,
  );

function holdsAll({ action, detail, user, items, changes = [] }: Searchable, words: Words): boolean {
  const named = items.flatMap(({ type, name }) => [type, name]);
  const changed = changes.flatMap(({ of, field, from, to }) => [of, field, from, to]);
  const text = fold([action, detail, user, ...named, ...changed].join("\n"));
  return words.every((spellings) => spellings.some((spelling) => text.includes(spelling)));
}

/** `read` gives the next entries before a stamp, newest first. The total is left out if it is too high to count. */
export async function searchEntries<Entry extends Searchable>(
  words: Words,
  { start, limit }: Page,
  read: (before: Stamp, limit: number) => Promise<Entry[]>,
): Promise<Paged<Entry>> {
  const wanted = start === 0 ? Math.max(limit, MOST_COUNTED) : start + limit;
  const rows: Entry[] = [];
  let found = 0;
  for (let before: Stamp | undefined = Number.MAX_SAFE_INTEGER; before !== undefined && found <= wanted; ) {
    const entries: Entry[] = await read(before, AT_ONCE);
    for (const entry of entries)
      if (holdsAll(entry, words) && found++ >= start && rows.length < limit) rows.push(entry);
    before = entries[AT_ONCE - 1]?.stamp;
  }
  return { total: start === 0 && found <= wanted ? found : undefined, rows };
}
