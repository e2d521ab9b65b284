// Conditions in SQL that spare a search the rows which cannot meet it. They may let too much through, but never too little.
import { sql } from "kysely";
import { mispTypesOf } from "../../../formats/misp/writing/indicator-values.ts";
import { storable } from "../../../io/text.ts";
import { fold } from "../../../values/text.ts";
import { unseal } from "../../storage/database.ts";
import type { Choice, MispSearch } from "../model.ts";
import { SIDES, type Sql, some } from "../reading/conditions.ts";
import type { View } from "../reading/view.ts";
import { patternOf } from "./filters.ts";

/** A longer list would make a statement that costs more than it spares. */
const MAX_TERMS = 50;

/** Terms of which a match has at least one. */
export const neededOf = (choice?: Choice) => (choice?.any?.length ? choice.any : choice?.all?.slice(0, 1)) ?? [];

const anyOf = (conditions: Sql[]) => sql`(${sql.join(conditions, sql` or `)})`;

/** The terms as patterns for `like`, which find them anywhere. Undefined if the engines could miss one by its case. */
function likePatterns(terms: readonly string[], spelt = (text: string) => text): string[] | undefined {
  if (terms.length === 0 || terms.length > MAX_TERMS || terms.some((term) => /[^ -~]/.test(term) || term.length > 500))
    return undefined;
  return terms.map((term) => `%${spelt(patternOf(term)?.text ?? fold(term)).replaceAll("\\", "_")}%`);
}

const likeAny = (text: Sql, patterns: string[]) =>
  anyOf(patterns.map((pattern) => sql`lower(${text}) like ${pattern}`));
const asInJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** Tags by id, and TLP tags, which a label may have given, are left to the exact test. */
export function wantedTags({ tags }: MispSearch): readonly string[] {
  const names = neededOf(tags);
  return names.some((name) => /^\d+$|^%|tlp/i.test(name) || "tlp:".startsWith(patternOf(name)?.text ?? "-"))
    ? []
    : names;
}

/** Only wildcards are narrowed here. An exact value is found by its key. */
const wantedValues = ({ value }: MispSearch) => (neededOf(value).every(patternOf) ? neededOf(value) : []);

const wantedTypes = ({ type }: MispSearch) =>
  neededOf(type).some(patternOf) ? [] : neededOf(type).map((name) => storable(fold(name)));

const carries = (itemId: Sql, patterns: string[]) =>
  anyOf(
    (["tag", "label"] as const).map((table) =>
      some(sql`from ${sql.id(`item_${table}`)} as held cross join ${sql.id(table)} as name
        where held.item_id = ${itemId} and name.id = ${sql.id("held", `${table}_id`)} and ${likeAny(sql`name.name_key`, patterns)}`),
    ),
  );

/** For `record`. `taggedEvents` are those whose own tags may meet the search. */
export function recordConditions({ scope }: View, search: MispSearch, taggedEvents: readonly number[]): Sql[] {
  const { engine } = unseal(scope);
  const [types, conditions] = [wantedTypes(search), [] as Sql[]];
  if (types.length > 0) conditions.push(sql`${engine.among("record.attribute_type", types)}`);
  if ((search.deleted ?? "live") === "live") conditions.push(sql`record.deleted = 0 and record.ended is null`);
  const [values, keys] = [likePatterns(wantedValues(search), asInJson), likePatterns(wantedValues(search))];
  if (values && keys) {
    const hasKey = some(
      sql`from misp_key where misp_key.record_id = record.id and ${likeAny(sql`misp_key.key`, keys)}`,
    );
    conditions.push(anyOf([likeAny(sql`record.json`, values), hasKey]));
  }
  const [tags, names] = [likePatterns(wantedTags(search), asInJson), likePatterns(wantedTags(search))];
  if (tags && names) {
    const givesTagged =
      some(sql`from misp_key cross join item_key where misp_key.record_id = record.id and item_key.owner_id = misp_key.owner_id
      and item_key.key = misp_key.key and item_key.type = misp_key.type and ${carries(sql`item_key.item_id`, names)}`);
    const inTagged = taggedEvents.length > 0 ? [sql`${engine.among("record.event_id", taggedEvents)}`] : [];
    conditions.push(anyOf([...inTagged, likeAny(sql`record.json`, tags), givesTagged]));
  }
  return conditions;
}

/** The values of these types are not written in MISP as they are stored. */
const SPELT_AS_STORED = ["Address", "CIDR", "Host", "URL", "EmailAddress", "File", "Mutex", "User Agent"];

/** For `item`, as far as it makes attributes of its own. */
export function itemConditions({ scope }: View, search: MispSearch, taggedEvents: readonly number[]): Sql[] {
  const [types, conditions] = [wantedTypes(search), [] as Sql[]];
  if (types.length > 0) {
    const fitting = scope.directory.types.all.filter((type) =>
      mispTypesOf(type).some((name) => types.includes(fold(name))),
    );
    conditions.push(
      fitting.length > 0 ? sql`item.type || '' in (${sql.join(fitting.map(({ name }) => name))})` : sql`false`,
    );
  }
  if (search.toIds !== undefined)
    conditions.push(sql`${sql.raw(search.toIds ? "" : "not")} (item.active = 1 and item.verdict is null)`);
  const values = likePatterns(wantedValues(search));
  if (values)
    conditions.push(anyOf([likeAny(sql`item.name`, values), sql`item.type not in (${sql.join(SPELT_AS_STORED)})`]));
  const tags = likePatterns(wantedTags(search));
  if (tags) {
    const isLinked = SIDES.map(([near]) => some(sql`from link where ${near} = item.id`));
    conditions.push(anyOf([carries(sql`item.id`, tags), ...(taggedEvents.length > 0 ? isLinked : [])]));
  }
  return conditions;
}

export const allConditions = (conditions: Sql[]) =>
  conditions.length > 0 ? sql.join(conditions, sql` and `) : sql`true`;
