// One step of a list's update, as the rows that it ends and starts. It touches no database.
import type { ChangedIndicator, MemberChanges } from "../../core/kept-lists/index.ts";
import type { ListMemberRow, ListStateRow } from "../../db/tables.ts";
import type { Stamp } from "../../values/time.ts";
import type { ListDefinition } from "./definitions.ts";
import { type Cause, CUT_ANEW, HELD, overLimit, type Reason } from "./rules/reasons.ts";
import { isHeld, type Judgement, rankOf } from "./rules/rules.ts";

/** What a row says of its indicator. */
type Content = Omit<ListMemberRow, "went_at" | "came_at" | "stamp" | "came_why" | "went_why" | "went_text">;

export class Step implements MemberChanges {
  readonly state: ListStateRow;
  readonly replaced: number[] = [];
  readonly rows: ListMemberRow[] = [];
  readonly #now = Date.now() * 1000;

  constructor(
    before: ListStateRow,
    private readonly list: Pick<ListDefinition, "max" | "taxii" | "format">,
  ) {
    this.state = { ...before, step: before.step + 1 };
  }

  /** These readers get more than the value, such as its tags and its marking. */
  get #tellsEveryChange(): boolean {
    return this.list.taxii || this.list.format === "misp-feed";
  }

  #nextStamp(): Stamp {
    this.state.clock = Math.max(this.state.clock + 1, this.#now);
    return this.state.clock;
  }

  /** With a reason, a listed member leaves the list. Without one, another row takes over from this one. */
  end(row: ListMemberRow, reason?: Reason): void {
    const [went_at, why] = [this.#nextStamp(), row.standing === "listed" ? reason : undefined];
    if (row.standing === "listed") this.state.size--;
    this.replaced.push(row.item_id);
    const stamp = why ? went_at : null;
    this.rows.push({ ...row, went_at, stamp, went_why: why?.code ?? null, went_text: why?.text ?? null });
  }

  /** With a cause, a listed member joins the list. */
  #start(content: Content, cause?: Cause): void {
    const isListed = content.standing === "listed";
    // A row that takes over starts at the very stamp at which the last one ended, so that no version lacks the member.
    const came_at = cause ? this.#nextStamp() : this.state.clock;
    if (isListed) this.state.size++;
    const [stamp, came_why] = isListed ? [came_at, cause ?? null] : [null, null];
    this.rows.push({ ...content, went_at: 0, came_at, stamp, came_why, went_why: null, went_text: null });
  }

  /** Gives a member a place on the list, or takes it away, as `max` demands. */
  setListed(row: ListMemberRow, isListed: boolean): void {
    this.end(row, overLimit(this.list.max));
    this.#start({ ...row, standing: isListed ? "listed" : "overLimit" }, "room");
  }

  /** Brings one indicator's row into line with what the rules now say of it. */
  apply(item: ChangedIndicator, old: ListMemberRow | undefined, judgement: Judgement, cause: Cause): void {
    const { objections, unfit } = judgement;
    if (objections.length > 0) {
      if (old) this.end(old, objections[0]);
      return;
    }
    const [wasListed, wasHeld] = [old?.standing === "listed", old?.standing === "held"];
    // Under a limit, a newcomer waits until all the members have been compared.
    const place = wasListed || this.list.max === 0 ? "listed" : "overLimit";
    const { id: item_id, changed_at: item_stamp, type, name, fields, rating, confidence } = item;
    const content: Content = {
      list_id: this.state.list_id,
      rank: rankOf(item),
      item_id,
      standing: isHeld(judgement) ? "held" : unfit ? "unfit" : place,
      held_clients: judgement.hold?.clientCount ?? null,
      item_stamp,
      type,
      name,
      fields,
      pieces: judgement.pieces?.join() ?? null,
      rating,
      confidence,
      date_added: item.date_added,
      last_modified: item.last_modified,
    };
    if (!old) this.#start(content, cause);
    else if (wasHeld && isHeld(judgement)) {
      // It keeps the stamp at which it was held, so that it raises no second alert.
      this.replaced.push(item_id);
      this.rows.push({ ...old, ...content });
    } else if (old.standing !== content.standing || old.pieces !== content.pieces) {
      this.end(old, isHeld(judgement) ? HELD : (unfit ?? CUT_ANEW));
      this.#start(content, wasHeld ? "approved" : cause);
    } else if (old.rank !== content.rank || old.name !== name) {
      this.end(old);
      this.#start(content);
    } else if (
      old.held_clients !== content.held_clients ||
      old.last_modified !== item.last_modified ||
      (this.#tellsEveryChange && old.item_stamp !== item_stamp)
    ) {
      this.replaced.push(item_id);
      this.rows.push({ ...old, ...content, stamp: wasListed ? this.#nextStamp() : null });
    }
  }
}
