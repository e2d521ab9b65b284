// How a route of any feature refers to items.

import { attempt, notFound, Refusal } from "../../values/errors.ts";
import { Url } from "../../values/indicators/indicator-types.ts";
import { readSummary, valueFrom } from "../../values/indicators/indicator-value.ts";
import { otherSpellingOf } from "../../values/indicators/normalise.ts";
import type { ItemRef } from "../../values/items.ts";
import { groupTypeAtBranch } from "../../values/types/group-types.ts";
import type { Condition } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { scopeHolding } from "../items/items.ts";
import { type Call, idParam, type Locate, param } from "./route.ts";

/** The path of one indicator. A route below it reads the indicator with `indicatorIn`. */
export const INDICATOR_PATH = "/indicators/:indicatorType/:indicator";

/** The indicator that two segments of a path name, such as "hosts" and "example.com". */
export function indicatorAt({ directory }: Scope, branch: string, written: string): ItemRef {
  const indicatorType = directory.types.atBranch(branch);
  // The length is not limited, so that a stored value can still be reached after the limit is lowered.
  const value = attempt(() => readSummary(indicatorType, written, "the value in the path", Number.POSITIVE_INFINITY));
  if (value instanceof Refusal) throw notFound(value.message);
  const otherSpelling = indicatorType === Url ? otherSpellingOf(value.summary) : undefined;
  return {
    kind: "indicator",
    indicatorType,
    value,
    fallback: otherSpelling ? valueFrom(Url, [otherSpelling]) : undefined,
  };
}

export const indicatorIn = ({ scope, params }: Call) =>
  indicatorAt(scope, param(params, "indicatorType"), param(params, "indicator"));

/** The path of one group. A route below it reads the group with `groupIn`. */
export const GROUP_PATH = "/groups/:groupType/:groupId";

export const groupIn = ({ params }: Call): ItemRef & { id: number } => ({
  kind: "group",
  type: groupTypeAtBranch(param(params, "groupType")).name,
  id: idParam(params, "groupId"),
});

/** For a path with `:itemId`, which may be the id of any kind of item. */
export const locateItem: Locate = (caller, params) => scopeHolding(caller, { id: idParam(params, "itemId") });

/** Narrows a list of items to those that belong to something, such as "the indicators that the feed has listed". */
export interface Narrowing {
  /** The path of what they belong to. The path of the items follows it. */
  path: string;
  /** Completes the sentence "List the indicators …". */
  words: string;
  locate?: Locate;
  within(call: Call): Promise<Condition>;
}

/** Stands among a feature's routes for the reads of a narrowed list: all of it, one type, and one item. */
export interface NarrowedList extends Narrowing {
  lists: "indicator" | "group" | "task" | "victim";
}

export const narrowedList = (definition: NarrowedList) => definition;
