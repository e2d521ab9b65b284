// What it takes to fit a watch: filters on indicators, or words in a value or in the text of a group, task or victim.
import type { Condition, Scope } from "../../../core/access/index.ts";
import type { Arrived } from "../../../core/alerts/index.ts";
import {
  allOf,
  anyOf,
  columnChunks,
  hasIdAmong,
  indicatorFilters,
  isActive,
  isOfKind,
  readFilters,
  toConditions,
  type ValueTest,
} from "../../../core/query/index.ts";
import { idsWithWords, indexSomeItems, ownersWithDueText } from "../../../core/search/index.ts";
import type { WatchRow } from "../../../db/tables.ts";
import { invalid } from "../../../values/errors.ts";
import { quote } from "../../../values/text.ts";
import { type Phrase, parseQuery, placesOf } from "../../../values/words/query.ts";
import { foldForSearch, placedTermsOf } from "../../../values/words/terms.ts";

export type Criteria = Pick<WatchRow, "filters" | "words">;

const filtersOf = (scope: Scope, text: string) =>
  readFilters(scope, indicatorFilters(scope.directory.types.all), { filters: [text] });

/** As in a list, only active indicators fit, unless a filter asks for others. */
const unlessAsked = (filters: readonly { name: string }[]) =>
  filters.some(({ name }) => name === "active") ? [] : [isActive];

/** The filters in the form that is quickest for a few items at a time. */
export async function filterTests(scope: Scope, text: string) {
  const filters = filtersOf(scope, text);
  const [conditions, valueTests]: [Condition[], ValueTest[]] = [unlessAsked(filters), []];
  for (const { field, operator, value } of filters) {
    if (field.valueTest) valueTests.push(await field.valueTest(scope, value as never));
    else conditions.push(await (field.itemCondition ?? field.condition)(scope, operator, value as never));
  }
  function passes({ type, name }: Arrived): boolean {
    const known = scope.directory.types.find(type);
    return valueTests.every((test) => known && test(known, name));
  }
  return { conditions, passes, isUnstamped: filters.some(({ field }) => field.isUnstamped) };
}

/** The ids of all the indicators that fit the filters and meet the `others`. */
export async function idsFitting(scope: Scope, text: string, others: readonly Condition[] = []): Promise<number[]> {
  const filters = filtersOf(scope, text);
  if (filters.length === 0) throw invalid('filters must have an expression, such as "rating>3".');
  const conditions = [...unlessAsked(filters), ...(await toConditions(scope, filters)), ...others];
  const ids: number[] = [];
  for await (const rows of columnChunks(scope, { kind: "indicator", conditions }, []))
    for (const { id } of rows) ids.push(id);
  return ids;
}

export function phrasesOf(words: string): Phrase[] {
  const phrases = parseQuery(words);
  if (phrases.length === 0) throw invalid(`words must have a letter or a digit; got ${quote(words)}.`);
  return phrases;
}

export function hasWords(value: string, phrases: readonly Phrase[]): boolean {
  // Cutting a value into terms is slow, and nearly every value lacks the letters anyway.
  const folded = foldForSearch(value);
  if (!phrases.every(({ terms }) => terms.every((term) => folded.includes(term)))) return false;
  const terms = placedTermsOf(value);
  return phrases.every((phrase) => placesOf(phrase, terms).length > 0);
}

/** A long backlog, as after a restore, is left to the job that keeps the index. */
const MOST_INDEXING_STEPS = 5;

/** The groups, tasks and victims that have the words in a text that the scope can see. */
export async function textsWithWords(scope: Scope, words: string): Promise<number[]> {
  const { store, owner } = scope;
  if ((await ownersWithDueText(store)).includes(owner.id)) {
    // If nothing can be written, as on a full disk, the answer comes from what is indexed. That job reports the fault.
    const indexSome = () => indexSomeItems(store, owner.id).catch(() => false);
    for (let step = 0; step < MOST_INDEXING_STEPS && (await indexSome()); step++);
  }
  return idsWithWords(scope, phrasesOf(words));
}

/** The items that fit already when a watch begins. They raise no alert. */
export const matchesNow = (scope: Scope, { filters, words }: Criteria) =>
  words === null ? idsFitting(scope, filters ?? "") : textsWithWords(scope, words);

/** These filters go through groups and relationships, which have labels of their own. */
const THROUGH_GROUPS = ["group", "profile"];

const groupFilters = (scope: Scope, text: string) =>
  filtersOf(scope, text).filter(({ name }) => THROUGH_GROUPS.includes(name));

/** Defined if the reason why an item fits may be hidden from somebody who can see the item. */
export function proofOf(scope: Scope, { filters, words }: Criteria): string | undefined {
  if (words !== null) return JSON.stringify({ words });
  const expressions = groupFilters(scope, filters ?? "").map(({ name, value }) => `${name}=${value}`);
  return expressions.length > 0 ? JSON.stringify({ filters: expressions.join() }) : undefined;
}

export async function conditionOfProof(scope: Scope, proof: string): Promise<Condition> {
  const { filters = "", words }: { filters?: string; words?: string } = JSON.parse(proof);
  if (words === undefined) return allOf(await toConditions(scope, groupFilters(scope, filters)));
  return anyOf([isOfKind("indicator"), hasIdAmong(scope, await textsWithWords(scope, words))]);
}
