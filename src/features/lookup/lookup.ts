// Many values against many owners: one indexed query for each slice of values and each owner.

import { setImmediate as nextTurn } from "node:timers/promises";
import type { Actor, Owner, Scope } from "../../core/access/index.ts";
import { blockShapes, indicatorTotals, itemsWithKeys, type KeyedItem } from "../../core/query/index.ts";
import { Cidr, Mutex } from "../../values/indicators/indicator-types.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { groupBy } from "../../values/items.ts";
import { hasControlCharacter, trim } from "../../values/text.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { currentWarnings, type Warning, type Warnings } from "../warning-lists/index.ts";
import { type BlockHints, type Holdings, NO_HINTS, probesFor, type Question, toQuestion, type Via } from "./probes.ts";

export interface Match {
  item: KeyedItem;
  owner: Owner;
  via: Via;
}

export interface LookupResult {
  recognised?: Recognised;
  matches: Match[];
  /** Names of warning lists. */
  warnings: string[];
}

/** Other requests run between slices, and one slice is read while the database answers another. */
const [SLICE, SLICES_AT_ONCE] = [500, 3];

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

/** `addresses` is about how many will be looked up. */
async function holdingsOf(scope: Scope, addresses: number): Promise<Holdings> {
  const totals = await indicatorTotals(scope);
  const blocks = totals.get(Cidr.name) ?? 0;
  // Reading the owner's blocks pays only if there are fewer of them than the probes that it spares.
  const hintsPay = addresses > 10 && blocks > 0 && blocks < addresses * 100;
  return {
    types: new Set([...totals.keys()].flatMap((type) => scope.directory.types.find(type) ?? [])),
    blocks: hintsPay ? await blockHints(scope) : NO_HINTS,
  };
}

/** The matches of each question in one owner, closest first. */
export async function findMatches(
  scope: Scope,
  holdings: Holdings,
  questions: readonly Question[],
  includeInactive: boolean,
): Promise<Match[][]> {
  const probes = questions.map((question) => probesFor(question, holdings));
  const keys = new Set<string>();
  for (const ofQuestion of probes) for (const { key } of ofQuestion) keys.add(key);
  if (keys.size === 0) return [];
  const rows = await itemsWithKeys(scope, [...keys]);
  const byKey = groupBy(includeInactive ? rows : rows.filter(({ active }) => active), ({ key }) => key);
  return probes.map((ofQuestion) => {
    const matches: Match[] = [];
    for (const { key, type, via } of ofQuestion) {
      const item = byKey.get(key)?.find((row) => row.type === type.name);
      if (item && !matches.some((match) => match.item.id === item.id)) matches.push({ item, owner: scope.owner, via });
    }
    return matches;
  });
}

/** Text of no known shape may be a mutex or the like, and is matched as it stands. */
function warningsAbout({ text, recognised }: Question, warnings: Warnings): Warning[] {
  const summary = trim(text);
  if (!summary || hasControlCharacter(summary)) return [];
  return warnings.about(checkedValueOf(recognised?.type ?? Mutex, recognised?.value ?? { summary, parts: [summary] }));
}

const MAY_HOLD_ADDRESS = /\d\W{1,3}\d+\W{1,3}\d|:.*:/;

/** One finding for each text, in order. */
export async function lookUp(
  actor: Actor,
  scopes: readonly Scope[],
  texts: readonly string[],
  includeInactive = false,
): Promise<LookupResult[]> {
  const warnings = await currentWarnings(actor);
  const addresses = texts.filter((text) => MAY_HOLD_ADDRESS.test(text.slice(0, 80))).length;
  const owners: { scope: Scope; holdings: Holdings }[] = [];
  for (const scope of scopes) owners.push({ scope, holdings: await holdingsOf(scope, addresses) });

  async function answer(slice: readonly string[]): Promise<LookupResult[]> {
    const questions = slice.map(toQuestion);
    const findings = questions.map(
      (question): LookupResult => ({
        recognised: question.recognised,
        matches: [],
        warnings: warningsAbout(question, warnings).map(({ list }) => list),
      }),
    );
    for (const { scope, holdings } of owners) {
      if (holdings.types.size === 0) continue;
      const matches = await findMatches(scope, holdings, questions, includeInactive);
      for (const [index, found] of matches.entries()) findings[index]?.matches.push(...found);
    }
    return findings;
  }

  const answers: LookupResult[][] = [];
  let next = 0;
  async function work() {
    for (let index = next++; index * SLICE < texts.length; index = next++) {
      if (index > 0) await nextTurn();
      answers[index] = await answer(texts.slice(index * SLICE, (index + 1) * SLICE));
    }
  }
  await Promise.all(Array.from({ length: SLICES_AT_ONCE }, work));
  return answers.flat();
}
