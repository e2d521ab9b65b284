// Whether an attribute or an event meets a search. These tests decide; the SQL beside them only spares rows.
import { canonicalValue } from "../../../formats/misp/value-keys.ts";
import type { MispEventHeader, MispTag } from "../../../formats/misp/writing/shapes.ts";
import { halvesOfValue } from "../../../formats/misp/writing/write-events.ts";
import { fold } from "../../../values/text.ts";
import type { AttributeHit, Choice, MispSearch, Range } from "../model.ts";

export interface Pattern {
  text: string;
  openStart: boolean;
  openEnd: boolean;
}

/** A `%` is a wildcard only at either end, so that `a%20b` is a value. Then those in between are wildcards too. */
export function patternOf(term: string): Pattern | undefined {
  const [openStart, openEnd] = [term.startsWith("%"), term.endsWith("%")];
  return openStart || openEnd ? { text: fold(term.replace(/^%+|(?<!%)%+$/g, "")), openStart, openEnd } : undefined;
}

function fits({ text, openStart, openEnd }: Pattern, candidate: string): boolean {
  const pieces = text.split("%");
  const [first = "", last = ""] = [pieces[0], pieces.at(-1)];
  if ((!openStart && !candidate.startsWith(first)) || (!openEnd && !candidate.endsWith(last))) return false;
  let from = 0;
  for (const piece of pieces) {
    const at = candidate.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return true;
}

type Spellings = (term: string) => string[];

/** Whether some folded candidate is one of the terms. */
function anyOf(terms: readonly string[], spellings: Spellings) {
  const [exact, patterns] = [new Set<string>(), [] as Pattern[]];
  for (const term of terms) {
    const pattern = patternOf(term);
    if (pattern) patterns.push(pattern);
    else for (const spelling of spellings(term)) exact.add(fold(spelling));
  }
  return (candidates: string[]) =>
    candidates.some((one) => exact.has(one) || patterns.some((pattern) => fits(pattern, one)));
}

type Test<T> = (subject: T) => boolean;

function byChoice<T>(
  choice: Choice | undefined,
  candidatesOf: (subject: T) => string[],
  spellings: Spellings = (term) => [term],
): Test<T>[] {
  const { any = [], all = [], none = [] } = choice ?? {};
  if (any.length + all.length + none.length === 0) return [];
  const needed = [...(any.length > 0 ? [any] : []), ...all.map((term) => [term])].map((terms) =>
    anyOf(terms, spellings),
  );
  const isExcluded = anyOf(none, spellings);
  return [
    (subject) => {
      const candidates = candidatesOf(subject).map(fold);
      return needed.every((test) => test(candidates)) && !isExcluded(candidates);
    },
  ];
}

export const isWithin = <T>({ from, to }: Range<T> = {}, value: T) =>
  (from === undefined || from === null || value >= from) && (to === undefined || to === null || value <= to);

const byRange = <T, V>(range: Range<V> | undefined, read: (subject: T) => V): Test<T>[] =>
  range ? [(subject) => isWithin(range, read(subject))] : [];

const tagTexts = (tags: readonly MispTag[] = []) => tags.flatMap(({ id, name }) => [id, name]);

export const tagTest = (choice: Choice) => allOf(byChoice<readonly MispTag[]>(choice, tagTexts));

const allOf =
  <T>(tests: Test<T>[]): Test<T> =>
  (subject) =>
    tests.every((test) => test(subject));

/** The filters that read only the header. An attribute's event is tested by `eventId` when it is looked for. */
export function eventTests(search: MispSearch): Test<MispEventHeader>[] {
  type Header = MispEventHeader;
  const { published } = search;
  return [
    ...byChoice(search.eventId, ({ id, uuid }: Header) => [id, uuid]),
    ...byChoice(search.org, ({ Orgc }: Header) => [Orgc.id, Orgc.name, Orgc.uuid]),
    ...byChoice(search.eventTags, ({ Tag }: Header) => tagTexts(Tag)),
    ...byChoice(search.info, ({ info }: Header) => [info]),
    ...byChoice(search.threatLevel, ({ threat_level_id }: Header) => [threat_level_id]),
    ...byChoice(search.analysis, ({ analysis }: Header) => [analysis]),
    ...byChoice(search.distribution, ({ distribution }: Header) => [distribution]),
    ...byRange(search.eventTimestamp, ({ timestamp }: Header) => Number(timestamp)),
    ...byRange(search.publishTimestamp, ({ publish_timestamp }: Header) => Number(publish_timestamp)),
    ...byRange(search.date, ({ date }: Header) => date),
    ...(published === undefined ? [] : [(header: Header) => header.published === published]),
  ];
}

export const eventTest = (search: MispSearch) => allOf(eventTests(search));

/** A File's summary has all of its hashes, of which an attribute is only one. */
const valuesOf = ({ attribute, indicators }: AttributeHit) => [
  attribute.value,
  ...halvesOfValue(attribute),
  ...indicators.flatMap(({ type, summary }) => (type === "File" ? [] : summary)),
];

const valueSpellings: Spellings = (term) => [term.trim(), canonicalValue(term.trim())?.value.summary ?? term];

export const holdsText = (text: string, texts: string[]) => {
  const pattern = { text: patternOf(text)?.text ?? fold(text), openStart: true, openEnd: true };
  return texts.some((one) => fits(pattern, fold(one)));
};

export function attributeTest(search: MispSearch): Test<AttributeHit> {
  type Found = AttributeHit;
  const { toIds, deleted = "live", text, excludeDecayed, keeps } = search;
  const tagsOf = ({ attribute, event }: Found) => [...(attribute.Tag ?? []), ...event.Tag];
  const textsOf = (hit: Found) => [
    hit.attribute.value,
    hit.attribute.comment,
    hit.event.info,
    ...tagsOf(hit).map(({ name }) => name),
  ];
  const optional: (Test<Found> | false)[] = [
    deleted !== "both" && (({ attribute }) => attribute.deleted === (deleted === "only")),
    toIds !== undefined && (({ attribute }) => attribute.to_ids === toIds),
    text !== undefined && ((hit) => holdsText(text, textsOf(hit))),
    excludeDecayed === true && (({ indicators }) => indicators.every(({ active }) => active)),
  ];
  const isInEvent = eventTest(search);
  return allOf([
    ...optional.filter((test) => test !== false),
    ...byChoice(search.value, valuesOf, valueSpellings),
    ...byChoice(search.type, ({ attribute }: Found) => [attribute.type]),
    ...byChoice(search.category, ({ attribute }: Found) => [attribute.category]),
    ...byChoice(search.objectRelation, ({ attribute }: Found) => [attribute.object_relation ?? ""]),
    ...byChoice(search.uuid, ({ attribute, event }: Found) => [attribute.uuid, event.uuid]),
    ...byChoice(search.tags, (hit: Found) => tagTexts(tagsOf(hit))),
    ...byRange(search.attributeTimestamp, ({ attribute }: Found) => Number(attribute.timestamp)),
    ({ event }) => isInEvent(event),
    ...(keeps ? [keeps] : []),
  ]);
}

/** The part of a search that trims the contents of an event. */
export const trimOf = ({ toIds, deleted, tags, excludeDecayed, keeps }: MispSearch): MispSearch => ({
  ...{ toIds, deleted, excludeDecayed, keeps },
  tags: { none: tags?.none },
});
