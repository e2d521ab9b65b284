// What a list would hold under other rules, beside what it holds now. Nothing is written.
import { inSnapshot, lastWrite } from "../../core/access/index.ts";
import { changedIndicators, currentMembers } from "../../core/kept-lists/index.ts";
import type { ListMemberRow } from "../../db/tables.ts";
import { CUT_ANEW, overLimit, type Reason } from "./rules/reasons.ts";
import { judge, type Rules, rankOf, type StoredRule, storedRulesOf } from "./rules/rules.ts";
import { Room } from "./text/list-writer.ts";
import { STEP_SIZE } from "./update.ts";

/** `changed` is for a block that stays, with other parts cut out of it. */
type Action = "added" | "removed" | "changed";

const EXAMPLES_EACH = 10;

export class Comparison {
  readonly counts: Record<Action, number> = { added: 0, removed: 0, changed: 0 };
  readonly examples: { action: Action; itemId: number; reason?: Reason }[] = [];
  size = 0;

  note(itemId: number, wasListed: boolean, outcome: { objection?: Reason; isCutAnew?: boolean }): void {
    const { objection, isCutAnew } = outcome;
    if (!objection) this.size++;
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

/** The list must be up to date. An indicator that changes during the comparison is left out of it. */
export async function compare(rules: Rules, furtherRules: readonly StoredRule[] = []): Promise<Comparison> {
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
    for (const item of items.filter(({ changed_at }) => changed_at <= until)) {
      const { objections, unfit, pieces } = judge(rules, stored, item);
      const [objection, member] = [objections[0] ?? unfit, members.get(item.id)];
      const row = member?.standing === "listed" ? member : undefined;
      if (!objection && list.max > 0) candidates.add(rankOf(item), item.id, pieces, row);
      else comparison.note(item.id, row !== undefined, { objection, isCutAnew: row && isCutAnew(row, pieces) });
    }
    after = items[STEP_SIZE - 1]?.changed_at ?? until;
  }
  candidates.settle(list.max, comparison);
  return comparison;
}
