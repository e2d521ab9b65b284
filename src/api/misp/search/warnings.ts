// What `enforceWarninglist` leaves out: the values on a warning list, and those that an administrator has excluded.
import type { Actor } from "../../../core/access/index.ts";
import type { AttributeHit } from "../../../core/misp-events/index.ts";
import { knownGoodTest } from "../../../features/warning-lists/index.ts";
import { halvesOfValue } from "../../../formats/misp/writing/write-events.ts";
import { Mutex } from "../../../values/indicators/indicator-types.ts";
import { trySummary, valueFrom } from "../../../values/indicators/indicator-value.ts";
import { type Recognised, recognise } from "../../../values/indicators/recognise.ts";
import type { TypeCatalog } from "../../../values/indicators/type-catalog.ts";

/** Text of no known shape is matched as it stands, as in a lookup. */
export const readValue = (text: string): Recognised =>
  recognise(text) ?? { type: Mutex, value: valueFrom(Mutex, [text]) };

export const indicatorsIn = ({ indicators }: AttributeHit, types: TypeCatalog): Recognised[] =>
  indicators.flatMap(({ type: name, summary }) => {
    const type = types.find(name);
    const value = type && trySummary(type, summary);
    return type && value ? { type, value } : [];
  });

/** An attribute that is not stored as an indicator, perhaps because it is excluded, is judged by its text. */
export async function unlistedTest(actor: Actor): Promise<(hit: AttributeHit) => boolean> {
  const [isListed, { types }] = [await knownGoodTest(actor), actor.directory];
  return (hit) => {
    const halves = halvesOfValue(hit.attribute);
    if (indicatorsIn(hit, types).some(isListed)) return false;
    return hit.indicators.length >= halves.length || !halves.map(readValue).some(isListed);
  };
}
