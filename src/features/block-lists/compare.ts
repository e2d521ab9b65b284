// What a list would hold under other rules, beside what it holds now. Nothing is written.
import { inSnapshot, lastWrite } from "../../core/access/index.ts";
import { changedIndicators, currentMembers } from "../../core/kept-lists/index.ts";
import type { Network } from "../../core/traffic/index.ts";
import type { ListMemberRow } from "../../db/tables.ts";
import { type ListFormatName, matchingOf } from "../../formats/block-lists/index.ts";
import { Host } from "../../values/indicators/indicator-types.ts";
import type { CutOff } from "../../values/traffic/rehearsal.ts";
import { applyHolds, type Judged, trafficOf } from "./rules/holds.ts";
import { CUT_ANEW, HELD, overLimit, type Reason } from "./rules/reasons.ts";
import { isHeld, judge, type Rules, rankOf, type StoredRule, storedRulesOf } from "./rules/rules.ts";
import { Room } from "./text/list-writer.ts";
import { STEP_SIZE } from "./update.ts";

/** `changed` is for a block that stays, with other parts cut out of it. */
type Action = "added" | "removed" | "changed";

const EXAMPLES_EACH = 10;

export class Comparison {
  readonly counts: Record<Action, number> = { added: 0, removed: 0, changed: 0 };
  readonly examples: { action: Action; itemId: number; reason?: Reason }[] = [];
  size = 0;
  /** How many would wait for approval. */
  held = 0;
  /** By the item's id, what each newcomer would cut off, where that is anything and has been asked for. */
  readonly cutOff = new Map<number, CutOff>();

  note(itemId: number, wasListed: boolean, outcome: { objection?: Reason; isCutAnew?: boolean }): void {
    const { objection, isCutAnew } = outcome;
    if (!objection) this.size++;
    if (objection === HELD) this.held++;
    if (objection?.code === "overLimit") this.cutOff.delete(itemId);
    const action = objection ? wasListed && "removed" : wasListed ? isCutAnew && "changed" : "added";
    if (!action || ++this.counts[action] > EXAMPLES_EACH) return;
    this.examples.push({ action, itemId, reason: action === "changed" ? CUT_ANEW : objection });
  }
}

/** Those that compete for the room under `max`. There may be millions, so they are kept as columns of numbers. */
class Candidates {
  readonly #ranks: number[] = [];
  readonly #ids: number[] = [];
  readonly #pieceCounts: number[] = [];
  readonly #before: ("absent" | "listed" | "cutOtherwise")[] = [];

  add(rank: number, id: number, pieces: string[] | undefined, listedRow: ListMemberRow | undefined): void {
    this.#ranks.push(rank);
    this.#ids.push(id);
    this.#pieceCounts.push(pieces?.length ?? 1);
    this.#before.push(!listedRow ? "absent" : isCutAnew(listedRow, pieces) ? "cutOtherwise" : "listed");
  }

  settle(max: number, comparison: Comparison): void {
    const [room, full] = [new Room(max), overLimit(max)];
    const falling = (column: number[], one: number, other: number) => (column[other] ?? 0) - (column[one] ?? 0);
    const order = Uint32Array.from(this.#ids.keys());
    order.sort((one, other) => falling(this.#ranks, one, other) || falling(this.#ids, one, other));
    for (const at of order) {
      comparison.note(this.#ids[at] ?? 0, this.#before[at] !== "absent", {
        objection: room.admits(this.#pieceCounts[at]) ? undefined : full,
        isCutAnew: this.#before[at] === "cutOtherwise",
      });
    }
  }
}

const isCutAnew = (row: ListMemberRow, pieces: string[] | undefined) => row.pieces !== (pieces?.join() ?? null);

/** Asks a comparison to count what the change would cut off in this network. `format` is the list's present one. */
interface Rehearsing {
  network: Network;
  format: ListFormatName;
}

/** What is listed already can cut off more only if the new format matches it more widely, as a domain. */
async function rehearse(rules: Rules, { network, format }: Rehearsing, judged: Judged[], { cutOff }: Comparison) {
  const isWidened = matchingOf(rules.list.format, Host) === "domain" && matchingOf(format, Host) !== "domain";
  const newcomers = judged.filter(
    ({ item, member, judgement: { objections, unfit } }) =>
      objections.length === 0 && !unfit && (member?.standing !== "listed" || (isWidened && item.type === Host.name)),
  );
  const traffic = await trafficOf(rules, network, newcomers);
  for (const [index, { item }] of newcomers.entries()) {
    const found = traffic[index];
    if (found) cutOff.set(item.id, { value: item.name, count: found.count, clientCount: found.clientCount });
  }
}

/** The list must be up to date. An indicator that changes during the comparison is left out of it. */
export async function compare(
  rules: Rules,
  furtherRules: readonly StoredRule[] = [],
  rehearsing?: Rehearsing,
): Promise<Comparison> {
  const { scope, list, types } = rules;
  const [comparison, candidates] = [new Comparison(), new Candidates()];
  const [until, stored] = [await lastWrite(scope), [...(await storedRulesOf(rules)), ...furtherRules]];
  const wanted = {
    limit: STEP_SIZE,
    types: types.map(({ name }) => name),
    orMembersOf: list.id,
    conditions: stored.map(({ passes }) => passes),
  };
  for (let after = 0; after < until; ) {
    const items = await inSnapshot(scope, (snapshot) => changedIndicators(snapshot, { ...wanted, after }));
    const members = await currentMembers(
      scope,
      list.id,
      items.map(({ id }) => id),
    );
    const judged = items
      .filter(({ changed_at }) => changed_at <= until)
      .map((item) => ({ item, member: members.get(item.id), judgement: judge(rules, stored, item) }));
    await applyHolds(rules, scope, judged);
    if (rehearsing) await rehearse(rules, rehearsing, judged, comparison);
    for (const { item, member, judgement } of judged) {
      const { objections, unfit, pieces } = judgement;
      const objection = objections[0] ?? (isHeld(judgement) ? HELD : unfit);
      const row = member?.standing === "listed" ? member : undefined;
      if (!objection && list.max > 0) candidates.add(rankOf(item), item.id, pieces, row);
      else comparison.note(item.id, row !== undefined, { objection, isCutAnew: row && isCutAnew(row, pieces) });
    }
    after = items[STEP_SIZE - 1]?.changed_at ?? until;
  }
  candidates.settle(list.max, comparison);
  return comparison;
}
