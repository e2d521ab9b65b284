// Why a value is on a list, or is not. It reads as the asker, so what is hidden from them is unknown.

import { findItem, itemsWithIds, type Scope, type VisibleItem } from "../../../core/access/index.ts";
import { type SourceWord, type WhoSays, whoSays } from "../../../core/claims/index.ts";
import { currentMembers } from "../../../core/kept-lists/index.ts";
import { columnChunks, meetsEach, selectIndicators } from "../../../core/query/index.ts";
import { tryNetwork } from "../../../core/traffic/index.ts";
import type { ItemRow } from "../../../db/tables.ts";
import type { ListEntry } from "../../../formats/block-lists/format.ts";
import { listFormats } from "../../../formats/block-lists/index.ts";
import { writeFilter } from "../../../values/filters.ts";
import { Host, Url } from "../../../values/indicators/indicator-types.ts";
import { hasShape } from "../../../values/indicators/recognise.ts";
import type { ItemRef } from "../../../values/items.ts";
import { quote } from "../../../values/text.ts";
import { findMatches, NO_HINTS, type Question, toQuestion, type Via } from "../../lookup/index.ts";
import { allLists, type BlockList, isClearedFor } from "../definitions.ts";
import { readSavedList } from "../unsaved.ts";
import { coveringPart } from "./covering.ts";
import { HELD, overLimit, type Reason } from "./reasons.ts";
import { judgeValue, type Rules, rulesOf, storedRulesOf, toEntry } from "./rules.ts";

/** An entry of the list that blocks the value, although it is not the value itself. */
export interface Cover {
  id: number;
  type: string;
  /** For a cut block, the piece that holds the value. */
  value: string;
  via: Exclude<Via, "exact"> | "url";
}

export interface Explanation {
  list: BlockList;
  /** The indicator that the value names, if the asker can see one. */
  item?: ItemRow;
  listed: boolean;
  reasons: Reason[];
  /** What is listed of a block that has parts cut out of it. */
  pieces?: string[];
  coveredBy: Cover[];
  sources: SourceWord[];
}

type OwnPart = Omit<Explanation, "list" | "coveredBy">;

/** The rules as the asker may be told them, once the list's rows are up to date. */
const currentRules = async (asker: Scope, list: BlockList) =>
  rulesOf(asker, (await readSavedList(asker, list)).rules.list);

/** Says whose word gave the indicator a verdict that is not `malicious`. */
function verdictText({ verdict }: ItemRow, { sources, overrides }: WhoSays): string {
  const override = overrides.find(({ field }) => field === "verdict");
  const deciders = sources
    .filter(({ decides }) => decides.includes("verdict"))
    .map((source) => `${quote(source.name)} (reliability ${source.reliability}) says ${source.verdict}`);
  const setBy = override && `${override.by ? quote(override.by) : "A person"} set it, which overrules the sources`;
  const decision = setBy ?? deciders.join(", and ");
  return `Its verdict is ${verdict}, and only what is malicious is blocked.${decision && ` ${decision}.`}`;
}

function heldReason(asker: Scope, list: BlockList, clientCount: number | null): Reason {
  if (!tryNetwork(asker, list.holdFor) || !isClearedFor(asker, list)) return HELD;
  const text = `It would cut off ${clientCount} of our own clients. Above ${list.holdAbove}, a value waits for approval.`;
  return { ...HELD, text };
}

async function explainItem(asker: Scope, rules: Rules, item: VisibleItem): Promise<OwnPart> {
  const stored = await storedRulesOf(rules);
  const passed = await meetsEach(
    asker,
    item,
    stored.map(({ passes }) => passes),
  );
  const { objections, unfit, pieces } = judgeValue(rules, toEntry(asker, item.id, item));
  const words = await whoSays(asker, { kind: "indicator", id: item.id });
  const failed = stored
    .filter((_, index) => !passed[index])
    .map(({ code, text }) => ({ code, text: code === "verdict" ? verdictText(item, words) : text }));
  // A filter is applied partly here and partly by the database, and may fail in both.
  const byText = new Map([...(unfit ? [unfit] : []), ...objections, ...failed].map((one) => [one.text, one]));
  const reasons: Reason[] = [...byText.values()];
  const member = (await currentMembers(rules.scope, rules.list.id, [item.id])).get(item.id);
  if (member?.standing === "held") reasons.push(heldReason(asker, rules.list, member.held_clients));
  if (reasons.length === 0 && member?.standing === "overLimit") reasons.push(overLimit(rules.list.max));

  const { sources } = words;
  if (reasons.length > 0) return { item, listed: false, reasons, sources };
  const cut = pieces ? " The parts of it that are excluded or on a warning list are cut out." : "";
  const text = `It is an active ${item.type} that passes every rule of the list.${cut}`;
  return { item, listed: true, reasons: [{ code: "listed", text }], pieces, sources };
}

/** The ids of the visible URLs on the value's host. A format that compares only part of a URL may match it by them. */
async function* urlsBeside(asker: Scope, { list }: Rules, { recognised, host }: Question) {
  const name = recognised?.type === Host ? recognised.value.summary : host;
  for (const scheme of name && listFormats[list.format].urlKey ? ["http", "https"] : []) {
    const filters = [writeFilter("summary", "^", `${scheme}://${name}`)];
    for await (const rows of columnChunks(asker, await selectIndicators(asker, Url, { filters }), [])) {
      yield rows.map(({ id }) => id);
    }
  }
}

/** The visible indicators that are the value itself, and the listed ones that block it from further out. */
async function matchesOf(asker: Scope, rules: Rules, question: Question) {
  const holdings = { types: new Set(asker.directory.types.all), blocks: NO_HINTS };
  const matches = await findMatches(asker, holdings, [question], true);
  const idsBy = (wanted: Via) => matches.filter(({ via }) => via === wanted).map(({ item }) => item.id);
  const exactIds = idsBy("exact");
  const coveredBy: Cover[] = [];
  async function addCovers(via: Cover["via"], ids: number[]) {
    const members = await currentMembers(rules.scope, rules.list.id, ids);
    for (const id of ids) {
      const member = members.get(id);
      if (member?.standing !== "listed" || exactIds.includes(id)) continue;
      const entry = toEntry(asker, id, member, member.pieces?.split(","));
      const value = coveringPart(rules.list.format, rules.exclusions, entry, question);
      if (value) coveredBy.push({ id, type: member.type, value, via });
    }
  }
  for await (const ids of urlsBeside(asker, rules, question)) await addCovers("url", ids);
  for (const via of ["host", "parentDomain", "cidr"] as const) await addCovers(via, idsBy(via));
  return { exact: await itemsWithIds(asker, exactIds), coveredBy };
}

const COVERS: Record<Cover["via"], string> = {
  cidr: "a block that holds it",
  parentDomain: "a domain above it",
  host: "its host",
  url: "a URL that matches it in the list's format",
};

/** What would keep the value off the list even if it were added. */
function objectionsToUnknown(rules: Rules, { recognised }: Question): Reason[] {
  if (!recognised) return [];
  const { type, value } = recognised;
  const entry: ListEntry = { id: 0, type, ...value, rating: null, confidence: null, dateAdded: 0, lastModified: 0 };
  return judgeValue(rules, entry).objections.filter(({ code }) => code === "excluded" || code === "warningList");
}

export async function explainValue(asker: Scope, named: BlockList, text: string): Promise<Explanation> {
  const [rules, question] = [await currentRules(asker, named), toQuestion(text)];
  const [{ list }, { exact, coveredBy }] = [rules, await matchesOf(asker, rules, question)];
  const explained: OwnPart[] = [];
  for (const item of exact) explained.push(await explainItem(asker, rules, item));
  // One text can name indicators of several types, such as a host and a mutex.
  const isOfListedType = ({ item }: OwnPart) => list.types.includes(item?.type ?? "");
  const best = explained.find(({ listed }) => listed) ?? explained.find(isOfListedType) ?? explained[0];
  if (best) return { ...best, list, coveredBy };

  const [nearest] = coveredBy;
  const covering = nearest ? ` But the list has ${quote(nearest.value)}, ${COVERS[nearest.via]}.` : "";
  const unknown = `You can see no indicator with this value in ${quote(asker.owner.name)}.${covering}`;
  const reasons: Reason[] = [{ code: "unknown", text: unknown }, ...objectionsToUnknown(rules, question)];
  return { list, listed: false, reasons, coveredBy, sources: [] };
}

/** One explanation for each of the owner's lists. */
export async function explainEverywhere(asker: Scope, ref: ItemRef): Promise<Explanation[]> {
  const item = await findItem(asker, ref);
  const question = toQuestion(item.name);
  // A mutex may look like a host, and is not blocked by the domain above that.
  const mayBeCovered = question.recognised !== undefined && hasShape(asker.directory.types.stored(item.type));
  const explanations: Explanation[] = [];
  for (const list of await allLists(asker)) {
    const rules = await currentRules(asker, list);
    const covers = mayBeCovered ? (await matchesOf(asker, rules, question)).coveredBy : [];
    const coveredBy = covers.filter(({ id }) => id !== item.id);
    explanations.push({ ...(await explainItem(asker, rules, item)), list: rules.list, coveredBy });
  }
  return explanations;
}
