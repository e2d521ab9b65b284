import type { Actor } from "../../core/access/index.ts";
import type { Recognised } from "../../values/indicators/recognise.ts";
import { checkedValueOf } from "../../values/warnings/checked-value.ts";
import { currentWarnings } from "./warnings.ts";

/** Makes a test of whether a value is excluded or on a warning list. Do not call it inside a write or a snapshot. */
export async function knownGoodTest(actor: Actor): Promise<(found: Recognised) => boolean> {
  const [warnings, { exclusions }] = [await currentWarnings(actor), actor.directory];
  return ({ type, value }) =>
    exclusions.find(type, value) !== undefined || warnings.about(checkedValueOf(type, value)).length > 0;
}
