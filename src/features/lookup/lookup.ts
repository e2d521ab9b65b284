// Many values against many owners: one indexed query for each slice of values and each owner.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor, Owner, Scope } from "../../core/access/index.ts";
import { type Behind, tracer } from "../../core/profiles/index.ts";
import { blockShapes, hostLengths, indicatorTotals, itemsWithKeys, type KeyedItem } from "../../core/query/index.ts";
import { Cidr, Host, Mutex } from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { groupBy } from "../../values/items.ts";
import { hasControlCharacter, trim } from "../../values/text.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { currentWarnings, type Warning, type Warnings } from "../warning-lists/index.ts";
import { type BlockHints, type Holdings, NO_HINTS, probesFor, type Question, toQuestion, type Via } from "./probes.ts";

export interface Match {
  /** The position of its question among those that were asked together. */
  question: number;
  item: KeyedItem;
  owner: Owner;
  via: Via;
  behind?: Behind;
}

export interface LookupResult {
  recognised?: Recognised;
  matches: Match[];
  /** Names of warning lists. */
  warnings: string[];
}

/** Other requests run between slices, and one slice is read while the database answers another. */
const [SLICE, SLICES_AT_ONCE] = [500, 3];
/** In characters. A name of many labels is looked up under each of its parents. */
const SLICE_LENGTH = 30_000;
/** Of a value and an owner. */
export const PAIRS_IN_SLICE = 20_000;
/** A query for few keys is answered on this thread, so other requests run only if the lookup pauses. */
const OWNERS_IN_TURN = 16;

const isTimeToPause = (owner: number) => owner > 0 && owner % OWNERS_IN_TURN === 0;

const SHAPE_LENGTH = 5;
/** How a block starts, and its prefix: "192.0/24". */
const shapeOf = (key: string) => key.slice(0, SHAPE_LENGTH) + key.slice(key.indexOf("/"));

async function blockHints(scope: Scope): Promise<BlockHints> {
  const shapes = await blockShapes(scope, SHAPE_LENGTH);
  const held = { 32: new Set<number>(), 128: new Set<number>() };
  for (const one of shapes) held[one.includes(":") ? 128 : 32].add(Number(one.slice(one.lastIndexOf("/") + 1)));
  const prefixes = (bits: 32 | 128) => NO_HINTS.prefixes[bits].filter((prefix) => held[bits].has(prefix));
  return { prefixes: { 32: prefixes(32), 128: prefixes(128) }, mayHold: (key) => shapes.has(shapeOf(key)) };
}

const USUAL_LABELS = 8;
const unusualLabelsIn = (text: string) =>
  text.length > 40 ? Math.max(0, text.slice(0, 300).split(".").length - USUAL_LABELS) : 0;

/** `addresses` is about how many will be looked up, and `labels` how many more parents than names usually have. */
async function holdingsOf(scope: Scope, addresses: number, labels: number): Promise<Holdings> {
  const totals = await indicatorTotals(scope);
  const blocks = totals.get(Cidr.name) ?? 0;
  // Reading the owner's blocks pays only if there are fewer of them than the probes that it spares.
  const hintsPay = addresses > 10 && blocks > 0 && blocks < addresses * 100;
  return {
    types: new Set([...totals.keys()].flatMap((type) => scope.directory.types.find(type) ?? [])),
    blocks: hintsPay ? await blockHints(scope) : NO_HINTS,
    hostLengths: labels > 1000 + (totals.get(Host.name) ?? 0) / 10 ? await hostLengths(scope) : undefined,
  };
}

/** The matches in one owner, in the order of the questions, and for each question the closest first. */
export async function findMatches(
  scope: Scope,
  holdings: Holdings,
  questions: readonly Question[],
  includeInactive: boolean,
): Promise<Match[]> {
  const probes = probesFor(questions, holdings);
  if (probes.length === 0) return [];
  const rows = await itemsWithKeys(scope, [...new Set(probes.map(({ key }) => key))]);
  const byKey = groupBy(includeInactive ? rows : rows.filter(({ active }) => active), ({ key }) => key);
  const matches: Match[] = [];
  /** By an item's id, the last question that it matched. Two probes may find the same item, such as a File. */
  const matched = new Map<number, number>();
  for (const { question, key, type, via } of probes) {
    const item = byKey.get(key)?.find((row) => row.type === type.name);
    if (!item || matched.get(item.id) === question) continue;
    matched.set(item.id, question);
    matches.push({ question, item, owner: scope.owner, via });
  }
  return matches;
}

/** Text of no known shape may be a mutex or the like, and is matched as it stands. */
function warningsAbout({ text, recognised }: Question, warnings: Warnings): Warning[] {
  const summary = trim(text);
  if (!summary || hasControlCharacter(summary)) return [];
  return warnings.about(checkedValueOf(recognised?.type ?? Mutex, recognised?.value ?? { summary, parts: [summary] }));
}

/** How many actors, and how many reports, a match names. */
const MOST_BEHIND = 10;

type Tracer = ReturnType<typeof tracer>;

async function addBehind(matches: readonly Match[], trace: Tracer): Promise<void> {
  const found = await trace(matches.map(({ item }) => item));
  if (found.size > 0) for (const match of matches) match.behind = found.get(match.item.id);
}

const MAY_HOLD_ADDRESS = /\d\W{1,3}\d+\W{1,3}\d|:.*:/;

/** Cuts the texts where a slice would be too much work at once, or could give too many matches. */
function slicesOf(texts: readonly string[], owners: number): string[][] {
  const most = Math.max(1, Math.min(SLICE, Math.floor(PAIRS_IN_SLICE / owners)));
  const slices: string[][] = [];
  let length = 0;
  for (const text of texts) {
    const last = slices.at(-1);
    length += text.length;
    if (last && last.length < most && length <= SLICE_LENGTH) last.push(text);
    else {
      slices.push([text]);
      length = text.length;
    }
  }
  return slices;
}

export interface Lookup {
  /** The whole answer is small. */
  isOneSlice: boolean;
  /** One finding for each text, in order. */
  slices: AsyncIterable<LookupResult[]>;
}

export async function lookUp(
  actor: Actor,
  scopes: readonly Scope[],
  texts: readonly string[],
  includeInactive = false,
): Promise<Lookup> {
  const warnings = await currentWarnings(actor);
  const addresses = texts.filter((text) => MAY_HOLD_ADDRESS.test(text.slice(0, 80))).length;
  const labels = texts.reduce((sum, text) => sum + unusualLabelsIn(text), 0);
  const owners: { scope: Scope; holdings: Holdings; trace: Tracer }[] = [];
  for (const [index, scope] of scopes.entries()) {
    if (isTimeToPause(index)) await nextTurn();
    const holdings = await holdingsOf(scope, addresses, labels);
    if (holdings.types.size > 0) owners.push({ scope, holdings, trace: tracer(scope, MOST_BEHIND) });
  }

  async function answer(slice: readonly string[]): Promise<LookupResult[]> {
    const questions = slice.map(toQuestion);
    const findings = questions.map(
      (question): LookupResult => ({
        recognised: question.recognised,
        matches: [],
        warnings: warningsAbout(question, warnings).map(({ list }) => list),
      }),
    );
    for (const [place, { scope, holdings, trace }] of owners.entries()) {
      if (isTimeToPause(place)) await nextTurn();
      const matches = await findMatches(scope, holdings, questions, includeInactive);
      await addBehind(matches, trace);
      for (const match of matches) findings[match.question]?.matches.push(match);
    }
    return findings;
  }

  const waiting = slicesOf(texts, owners.length);
  async function* slices(): AsyncGenerator<LookupResult[]> {
    const atOnce = owners.length > OWNERS_IN_TURN ? 1 : SLICES_AT_ONCE;
    const begun: Promise<LookupResult[]>[] = [];
    for (const [index, slice] of waiting.entries()) {
      if (index > 0) await nextTurn();
      const findings = answer(slice);
      // A failure is thrown when its slice's turn comes, and not at all if the client has left by then.
      findings.catch(() => {});
      begun.push(findings);
      if (begun.length >= atOnce) yield* begun.splice(0, 1);
    }
    yield* begun;
  }
  return { isOneSlice: waiting.length <= 1, slices: slices() };
}
