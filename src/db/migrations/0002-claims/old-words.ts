// Works out who said what of one item of format 1, such that deriving it from the new claims shows what was stored.
// The few rules of deriving that it needs are repeated here, since a migration must not change when they do.
import { groupBy } from "../../../values/items.ts";
import type { ClaimRow, Flag } from "../../tables.ts";

type Value = string | number | null;
type Field = "rating" | "confidence" | "description" | "source";

export interface OldSource {
  id: number;
  kind: string;
  series: string | null;
}

export interface OldItem {
  id: number;
  owner_id: number;
  kind: string;
  type: string;
  name: string;
  fields: string | null;
  rating: number | null;
  confidence: number | null;
  worked_on: Flag;
  date_added: number;
}

interface OldClaim extends Pick<ClaimRow, "source_id" | "run_id" | "live" | "first_seen" | "last_seen" | "expires_at"> {
  /** For each field that it set: `[what it replaced, what it set]`. And `at`, the write in which it first did. */
  said: string | null;
}

type OnItem<Row> = (Row & { item_id: number })[];

export interface OldRecords {
  claims: OnItem<OldClaim>;
  tags: OnItem<{ name: string; name_key: string; source_id: number }>;
  labels: OnItem<{ label_id: number; source_id: number }>;
  attributes: OnItem<{
    id: number;
    type: string;
    value: string;
    displayed: Flag;
    by_user: Flag;
    apart: number;
    source: string | null;
    xid: string | null;
  }>;
  credits: OnItem<{ attribute_id: number; source_id: number }>;
  marks: OnItem<{ attribute_id: number; label_id: number }>;
  occurrences: OnItem<{ id: number; file_name: string | null; path: string | null; date: number | null }>;
}

export interface Surroundings {
  sources: ReadonlyMap<number, OldSource>;
  now: number;
  lastId: number;
  contextTag: string;
}

interface Text {
  id?: number;
  type: string;
  value: string;
  source?: string;
  xid?: string;
  labels?: number[];
  apart?: number;
}

interface Statement {
  rating?: number;
  confidence?: number;
  name?: string;
  fields?: object;
  description?: Text;
  source?: Text;
  tags?: string[];
  labels?: number[];
  attributes?: Text[];
  occurrences?: object[];
  marks?: Text[];
  removed?: string[];
  saidAt?: number;
  at?: Record<string, number>;
  preservedUpTo?: number;
}

interface Voice {
  old: OldClaim;
  source?: OldSource;
  wrote: { at: number } & Partial<Record<Field, [Value, Value]>>;
  said: Statement;
  isContext?: boolean;
}

type List = "tags" | "labels" | "attributes" | "marks" | "removed";
function add<L extends List>(said: Statement, list: L, thing: NonNullable<Statement[L]>[number]): void {
  const things: unknown[] = said[list] ?? [];
  if (typeof thing === "object" || !things.includes(thing)) things.push(thing);
  Object.assign(said, { [list]: things });
}

/** The newest import of each series, and of those the live claims if there are any. */
function speaking(voices: readonly Voice[]): Voice[] {
  const newest = new Map(voices.map(({ source }) => [source?.series, source?.id]));
  const current = voices.filter(({ source }) => !source?.series || newest.get(source.series) === source.id);
  return current.some(({ old }) => old.live) ? current.filter(({ old }) => old.live) : current;
}

const wordOf = ({ said }: Voice, field: Field) =>
  field === "rating" || field === "confidence" ? said[field] : said[field]?.value;

/** What the sources alone would now give. They are all equally reliable. */
function bySources(voices: readonly Voice[], field: Field): Value | undefined {
  const isBetter = (one: Voice, other: Voice) => {
    const [value = "", rival = ""] = [wordOf(one, field), wordOf(other, field)];
    if (typeof value === "number") return value > Number(rival);
    const lead = (one.said.confidence ?? -1) - (other.said.confidence ?? -1);
    return lead > 0 || (lead === 0 && value < rival);
  };
  const [first, ...others] = speaking(voices).filter((voice) => wordOf(voice, field) !== undefined);
  return (
    first &&
    wordOf(
      others.reduce((best, voice) => (isBetter(voice, best) ? voice : best), first),
      field,
    )
  );
}

/**
 * Gives the person's word: the stored value if no source said it, or else what a source replaced and no earlier one
 * had set. Where the rules would not give the stored value, the source that set it is made to overrule.
 */
function personsWord(voices: readonly Voice[], field: Field, stored: Value, isTheirs: boolean, lastId: number): Value {
  const inOrder = voices.toSorted((one, other) => one.wrote.at - other.wrote.at);
  const setter = inOrder.findLast((voice) => wordOf(voice, field) === stored);
  if (!setter) return stored;
  const setSoFar = new Set<Value | undefined>([null, undefined]);
  let word: Value = null;
  for (const { wrote } of inOrder) {
    const [replaced, set] = wrote[field] ?? [];
    if (!setSoFar.has(replaced)) word = replaced ?? null;
    setSoFar.add(set);
  }
  if (isTheirs) word ??= stored;
  if ((word ?? bySources(voices, field)) !== stored) {
    Object.assign(setter.said, {
      at: { ...setter.said.at, [field]: Math.max(setter.wrote.at, 2) },
      preservedUpTo: lastId,
    });
  }
  return word;
}

const DISPLAYED = [
  ["description", "Description"],
  ["source", "Source"],
] as const;

/** Equal texts of sources now become one attribute. Those that were stored as two are kept apart, and are given back. */
export function keepTwinsApart({ attributes }: OldRecords) {
  const twins = [...groupBy(attributes, ({ type, value }) => `${type}\n${value}`).values()].filter(
    ({ length }) => length > 1,
  );
  return twins.flatMap((rows) =>
    rows
      .filter(({ by_user, displayed }) => !by_user || displayed)
      .map((row, index) => Object.assign(row, { apart: index + 1 })),
  );
}

/** Gives the further statements that are needed where an item displayed two texts of a type, one of them hidden. */
function placeTexts(
  voices: Voice[],
  person: Statement,
  { attributes, credits, marks }: OldRecords,
  lastId: number,
): Statement[] {
  type Row = OldRecords["attributes"][number];
  function textOf({ id, type, value, source, xid, apart }: Row): Text {
    const labels = marks.filter(({ attribute_id }) => attribute_id === id).map(({ label_id }) => label_id);
    return {
      type,
      value,
      source: source ?? undefined,
      xid: xid ?? undefined,
      apart: apart || undefined,
      labels: labels.length > 0 ? labels : undefined,
    };
  }
  const givers = ({ id }: Row) =>
    voices.filter(({ old }) => credits.some((one) => one.attribute_id === id && one.source_id === old.source_id));
  for (const row of attributes.filter(({ displayed }) => !displayed)) {
    if (row.by_user || givers(row).length === 0) add(person, "attributes", { ...textOf(row), id: row.id });
    for (const { said } of givers(row)) add(said, "attributes", textOf(row));
  }
  return DISPLAYED.flatMap(([field, type]) => {
    const displayed = attributes.filter((row) => row.displayed && row.type === type);
    const row = displayed.pop();
    const shown = row && textOf(row);
    // A label covered the attribute whatever its words were, so the words that were replaced keep it too.
    const worded = (value: Value): Text =>
      value === shown?.value ? shown : { type, value: String(value), labels: shown?.labels };
    for (const voice of voices) {
      const value = voice.wrote[field]?.[1] ?? (row && givers(row).includes(voice) ? row.value : undefined);
      if (value === undefined) continue;
      voice.said[field] = worded(value);
      if (!row) add(voice.said, "removed", `text 0 ${type}\n${value}`);
    }
    // Putting a label on an attribute also set `by_user`, and that is no word of the person.
    const word = row && personsWord(voices, field, row.value, row.by_user === 1 && !shown?.labels, lastId);
    if (row && word) person[field] = { ...worded(word), id: row.id };
    if (shown?.labels && row?.by_user) add(person, "marks", shown);
    return displayed.map((other): Statement => ({ [field]: { ...textOf(other), id: other.id }, saidAt: 0 }));
  });
}

export function claimsOfItem(item: OldItem, records: OldRecords, { sources, now, lastId, contextTag }: Surroundings) {
  const voices = records.claims.map(
    (old): Voice => ({ old, source: sources.get(old.source_id), wrote: JSON.parse(old.said ?? '{"at":0}'), said: {} }),
  );
  const users = voices.filter(({ source }) => source?.kind === "user");
  const person: Statement = {};
  const voiceOf = (sourceId: number) => voices.find(({ old }) => old.source_id === sourceId);

  for (const { name, name_key, source_id } of records.tags) {
    const voice = voiceOf(source_id);
    add(voice?.said ?? person, "tags", name);
    if (voice && name_key === contextTag && item.kind === "indicator") voice.isContext = true;
  }
  for (const { label_id, source_id } of records.labels) add(voiceOf(source_id)?.said ?? person, "labels", label_id);
  for (const field of ["rating", "confidence"] as const) {
    for (const { said, wrote } of voices) said[field] = (wrote[field]?.[1] as number | null) ?? undefined;
    const word = personsWord(voices, field, item[field], false, lastId);
    if (word !== null) person[field] = Number(word);
  }
  const furtherEdits = placeTexts(voices, person, records, lastId);
  if (records.occurrences.length > 0) {
    person.occurrences = records.occurrences.map(({ id, file_name, path, date }) => ({
      id,
      fileName: file_name ?? undefined,
      path: path ?? undefined,
      date: date ?? undefined,
    }));
  }

  // Hashes, and the fields of a type, have no recorded source. They are a person's if one had a hand in the item.
  const { parts: _identity, ...fields } = JSON.parse(item.fields ?? "{}");
  if (item.kind === "group" && item.type === "Signature") fields.fileText = true;
  const kept: Statement = {};
  const holder = users.length > 0 || item.worked_on ? person : kept;
  if (Object.keys(fields).length > 0) holder.fields = fields;
  if (item.kind === "group") holder.name = item.name;

  const [author] = users.length === 1 && !item.worked_on ? users : [];
  if (author) Object.assign(author.said, person);
  for (const { said } of users) said.saidAt = 1;
  const unlisted = (
    part: number,
    role: ClaimRow["role"],
    said: Statement,
    verdict: ClaimRow["verdict"] = null,
  ): ClaimRow => ({
    ...{ item_id: item.id, source_id: 0, part, role, hashes: 0, live: 0, withdrawn: 0, outdated: 0, run_id: null },
    ...{ first_seen: item.date_added, last_seen: item.date_added, valid_from: null, expires_at: null, due_at: null },
    ...{ reliability: null, verdict, origin: null, version: null, said: JSON.stringify(said) },
  });
  const edits = [...(author || Object.keys(person).length === 0 ? [] : [{ ...person, saidAt: 1 }]), ...furtherEdits];
  const claims = edits.map((said, part) => unlisted(part, "edit", said));
  const isOrphan = voices.length === 0 && item.kind === "indicator";
  if (isOrphan || Object.keys(kept).length > 0 || (item.kind === "indicator" && item.type === "File")) {
    claims.push(unlisted(claims.length, "kept", kept, isOrphan ? "malicious" : null));
  }
  for (const { old, said, isContext } of voices) {
    const { source_id, run_id, live, first_seen, last_seen, expires_at } = old;
    const withdrawn = !live && (expires_at === null || expires_at > now) ? 1 : 0;
    const row = unlisted(0, null, said, isContext ? "context" : null);
    claims.push({
      ...row,
      source_id,
      run_id,
      live,
      withdrawn,
      first_seen,
      last_seen,
      expires_at,
      due_at: live ? expires_at : null,
    });
  }
  return { claims, isContext: voices.length > 0 && speaking(voices).every(({ isContext }) => isContext) };
}
