// Why a value is on a list, or is not. It reads as the asker, so what is hidden from them is unknown.

import { findItem, itemsWithIds, type Scope, type VisibleItem } from "../../core/access/index.ts";
import { type Claim, claimsOn } from "../../core/claims/index.ts";
import { meetsEach } from "../../core/query/index.ts";
import type { ItemRow } from "../../db/tables.ts";
import type { ListEntry } from "../../formats/block-lists/format.ts";
import type { ItemRef } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import { findMatches, NO_HINTS, type Question, toQuestion, type Via } from "../lookup/index.ts";
import { extentOf } from "./build.ts";
import { allLists, type BlockList } from "./definitions.ts";
import { makesCut, objectionsTo, type Reason, type Rules, rulesOf, toEntry } from "./rules.ts";
import { versionOf } from "./version.ts";

export interface Explanation {
  list: BlockList;
  /** The indicator that the value names, if the asker can see one. */
  item?: ItemRow;
  listed: boolean;
  reasons: Reason[];
  sources: Claim[];
}

async function objectionsToItem(asker: Scope, rules: Rules, item: VisibleItem): Promise<Reason[]> {
  const passed = await meetsEach(
    asker,
    item,
    rules.stored.map(({ passes }) => passes),
  );
  const entry = toEntry(asker, item);
  const failed = rules.stored.filter((_, index) => !passed[index]).map(({ code, text }) => ({ code, text }));
  const reasons = [...objectionsTo(rules, entry), ...failed];
  const { max } = rules.list;
  if (reasons.length > 0 || max === 0) return reasons;
  if (makesCut(entry, (await extentOf(rules, await versionOf(rules))).cutoff)) return [];
  return [{ code: "overLimit", text: `The list is full: it keeps the ${max} with the highest rating and confidence.` }];
}

async function explainItem(asker: Scope, rules: Rules, item: VisibleItem): Promise<Explanation> {
  const objections = await objectionsToItem(asker, rules, item);
  const listed = objections.length === 0;
  const text = `It is an active ${item.type} that passes every rule of the list.`;
  const sources = await claimsOn(asker, { kind: "indicator", id: item.id });
  return { list: rules.list, item, listed, reasons: listed ? [{ code: "listed", text }] : objections, sources };
}

const COVERS: Record<Exclude<Via, "exact">, string> = {
  cidr: "a block that holds it",
  parentDomain: "a domain above it",
  host: "its host",
};

/** What would keep the value off the list even if it were added. */
function objectionsToUnknown(rules: Rules, { recognised }: Question): Reason[] {
  if (!recognised) return [];
  const { type, value } = recognised;
  const entry: ListEntry = { id: 0, type, ...value, rating: null, confidence: null, dateAdded: 0, lastModified: 0 };
  return objectionsTo(rules, entry).filter(({ code }) => code !== "type");
}

export async function explainValue(asker: Scope, list: BlockList, text: string): Promise<Explanation> {
  const [rules, question] = [await rulesOf(asker, list), toQuestion(text)];
  const holdings = { types: new Set(asker.directory.types.all), blocks: NO_HINTS };
  const [matches = []] = await findMatches(asker, holdings, [question], true);
  const exact: Explanation[] = [];
  let covering = "";
  for (const { item: match, via } of matches) {
    const [item] = await itemsWithIds(asker, [match.id]);
    if (item && via === "exact") exact.push(await explainItem(asker, rules, item));
    else if (item && via !== "exact" && !covering && (await objectionsToItem(asker, rules, item)).length === 0) {
      covering = ` But the list has ${quote(item.name)}, ${COVERS[via]}.`;
    }
  }
  // One text can name indicators of several types, such as a host and a mutex.
  const isOfListedType = ({ item }: Explanation) => list.types.includes(item?.type ?? "");
  const best = exact.find(({ listed }) => listed) ?? exact.find(isOfListedType) ?? exact[0];
  if (best) return best;
  const unknown = `You can see no indicator with this value in ${quote(asker.owner.name)}.${covering}`;
  const reasons: Reason[] = [{ code: "unknown", text: unknown }, ...objectionsToUnknown(rules, question)];
  return { list, listed: false, reasons, sources: [] };
}

/** One explanation for each of the owner's lists. */
export async function explainEverywhere(asker: Scope, ref: ItemRef): Promise<Explanation[]> {
  const item = await findItem(asker, ref);
  const explanations: Explanation[] = [];
  for (const list of await allLists(asker))
    explanations.push(await explainItem(asker, await rulesOf(asker, list), item));
  return explanations;
}
