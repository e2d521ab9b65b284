// A value that is new to a list, and would cut off too many of our own clients, waits for approval.
import type { Scope } from "../../../core/access/index.ts";
import type { ChangedIndicator } from "../../../core/kept-lists/index.ts";
import { type Network, recall, serversNetwork, type TrafficQuestion } from "../../../core/traffic/index.ts";
import type { ListMemberRow } from "../../../db/tables.ts";
import { type ListFormatName, matchingOf } from "../../../formats/block-lists/index.ts";
import type { Exclusions } from "../../../values/indicators/exclusions.ts";
import { Host, type IndicatorType } from "../../../values/indicators/indicator-types.ts";
import { blockRange, domainRange, exactRange, rangesBlockedBy } from "../../../values/traffic/keys.ts";
import { isPassedThrough } from "./covering.ts";
import type { Judgement, Rules } from "./rules.ts";

/** The names and addresses that the consumer of a format would block for one entry. */
function cutOffBy(
  format: ListFormatName,
  exclusions: Exclusions,
  { type, summary, pieces }: { type: IndicatorType; summary: string; pieces?: string[] },
): TrafficQuestion {
  if (pieces) return { ranges: pieces.map(blockRange) };
  if (type !== Host) return { ranges: rangesBlockedBy(type, summary) };
  if (matchingOf(format, Host) !== "domain") return { ranges: [exactRange(summary)] };
  return { ranges: [domainRange(summary)], spares: (name) => isPassedThrough(format, exclusions, summary, name) };
}

export interface Judged {
  item: Pick<ChangedIndicator, "id" | "type" | "name">;
  member?: ListMemberRow;
  judgement: Judgement;
}

/** What each would cut off in the list's format, where that is anything. */
export function trafficOf({ list, exclusions, scope }: Rules, network: Network, judged: readonly Judged[]) {
  const questions = judged.map(({ item, judgement: { pieces } }) =>
    cutOffBy(list.format, exclusions, { type: scope.directory.types.stored(item.type), summary: item.name, pieces }),
  );
  return recall(network, questions);
}

/**
 * Adds the hold to each judgement that has no objection. A value stays held although its traffic is forgotten, since only
 * a person may let it go. In a snapshot, `scope` must be on it.
 */
export async function applyHolds(rules: Rules, scope: Scope, all: readonly Judged[]): Promise<void> {
  const { holdAbove, holdFor } = rules.list;
  if (holdAbove === false) return;
  const judged = all.filter(({ judgement }) => judgement.objections.length === 0);
  const newcomers = judged.filter(({ member }) => member?.standing !== "listed");
  const network = serversNetwork(
    scope,
    holdFor,
    "Whoever set the hold may see traffic. Others learn only that it applies.",
  );
  const traffic = network ? await trafficOf(rules, network, newcomers) : [];
  const counts = new Map(newcomers.map(({ item }, index) => [item.id, traffic[index]?.clientCount]));
  for (const { item, member, judgement } of judged) {
    const clientCount = Math.max(member?.held_clients ?? 0, counts.get(item.id) ?? 0);
    if (clientCount > holdAbove) judgement.hold = { clientCount, isApproved: rules.approved.has(item.name) };
  }
}
