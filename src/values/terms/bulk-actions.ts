// What can be done to many items at once, in words that the server, the command and the console share.

import type { ItemKind } from "../items.ts";
import { counted } from "../text.ts";

export const SELECTABLE_KINDS = ["indicator", "group", "task", "victim"] as const;
export type SelectableKind = (typeof SELECTABLE_KINDS)[number];

interface Definition {
  /** What the audit trail calls each of its writes. */
  audited: string;
  /** The verb in the past tense. */
  done: string;
  /** The field of the request that says what is added or removed. */
  takes?: "tags" | "securityLabel" | "itemId";
  only?: ItemKind;
}

const definitions = {
  tag: { audited: "Tag a selection", done: "Tagged", takes: "tags" },
  untag: { audited: "Take a tag off a selection", done: "Untagged", takes: "tags" },
  label: { audited: "Label a selection", done: "Labelled", takes: "securityLabel" },
  unlabel: { audited: "Take a label off a selection", done: "Unlabelled", takes: "securityLabel" },
  link: { audited: "Link a selection", done: "Linked", takes: "itemId" },
  unlink: { audited: "Unlink a selection", done: "Unlinked", takes: "itemId" },
  activate: { audited: "Activate a selection", done: "Activated", only: "indicator" },
  deactivate: { audited: "Deactivate a selection", done: "Deactivated", only: "indicator" },
  complete: { audited: "Complete a selection of tasks", done: "Completed", only: "task" },
  delete: { audited: "Delete a selection", done: "Deleted" },
} satisfies Record<string, Definition>;

export type ActionName = keyof typeof definitions;
export const BULK_ACTIONS: Record<ActionName, Definition> = definitions;
export const ACTION_NAMES = Object.keys(definitions) as ActionName[];

/** An action with what it adds or removes. */
export interface Deed {
  action: ActionName;
  tags?: string[];
  securityLabel?: string;
  /** The item to link to, or to unlink from. */
  itemId?: number;
}

/** The items of one kind that meet every condition given. */
export interface ItemSelection {
  kind: SelectableKind;
  type?: string;
  ids?: number[];
  /** As in a list of that kind. Without `ids` or a filter on `active`, only active indicators are selected. */
  filters?: string[];
  orParams?: boolean;
  tag?: string;
  securityLabel?: string;
  importId?: number;
  feed?: string;
  /** It must be true if nothing else narrows the selection. */
  all?: boolean;
}

interface Effects {
  hiddenCount: number;
  hidesFromYou: boolean;
  revealedCount: number;
  publishedCount: number;
  blockLists: { list: string; count: number; isCertain: boolean }[];
}

export const departuresInWords = (blockLists: Effects["blockLists"]) =>
  blockLists.map(
    ({ list, count, isCertain }) =>
      `${counted(count, "indicator")} ${isCertain ? "will" : "may"} leave the block list ${list}.`,
  );

/** A sentence for each effect that reaches beyond the selected items. */
export function warningsOf(kind: string, effects: Effects): string[] {
  const { hiddenCount, hidesFromYou, revealedCount, publishedCount, blockLists } = effects;
  const you = hidesFromYou ? " You are not cleared for it either, so you cannot take it off again." : "";
  return [
    hiddenCount > 0 &&
      `${counted(hiddenCount, kind)} will be hidden from all who are not cleared for this label.${you}`,
    revealedCount > 0 &&
      `${counted(revealedCount, kind)} may become visible to members and block lists with a lower clearance.`,
    publishedCount > 0 &&
      `The copies of ${counted(publishedCount, "published group")} will stay in their communities, and can then no longer be withdrawn.`,
    ...departuresInWords(blockLists),
  ].filter((sentence) => sentence !== false);
}

interface Outcome extends Record<"total" | "done" | "changed" | "gone" | "failedCount", number> {
  action: ActionName;
  kind: string;
}

/** What an action that has ended did. */
export function outcomeInWords({ action, kind, total, done, changed, gone, failedCount }: Outcome): string {
  return [
    `${BULK_ACTIONS[action].done} ${counted(changed, kind)}.`,
    gone > 0 && `It skipped ${counted(gone, kind)} that had been deleted or hidden meanwhile.`,
    failedCount > 0 && `It could not change ${counted(failedCount, kind)}.`,
    done < total && `It stopped before it reached the other ${counted(total - done, kind)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
