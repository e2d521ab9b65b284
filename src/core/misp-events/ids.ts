// The ids and UUIDs of the records that this server makes up: stand-in events, and the attributes made of indicators.
// They are worked out from other ids, so they need no rows, and they lie far above the ids that rows have.
import type { MispOrganisation } from "../../formats/misp/writing/shapes.ts";
import { isUuid } from "../../values/uuid.ts";
import type { Directory, Owner } from "../access/directory.ts";

/** A stand-in event holds the indicators of one source whose ids lie in one such span. */
export const SPAN = 10_000;

const FIRST_OWN_ATTRIBUTE = 1e14;
const FIRST_STAND_IN = 1e15;
const SPANS_OF_A_SOURCE = 1e6;
/** Marks the UUID of a stand-in event. */
const STAND_IN_MARK = 2e14;

export const spanOf = (itemId: number) => Math.floor(itemId / SPAN);

export const ownAttributeId = (itemId: number, slot: number) => FIRST_OWN_ATTRIBUTE + itemId * 10 + slot;

/** Zero or less for the id of an attribute that a source sent. */
export const itemOfAttribute = (id: number) => Math.floor((id - FIRST_OWN_ATTRIBUTE) / 10);

export const standInId = (sourceId: number, span: number) => FIRST_STAND_IN + sourceId * SPANS_OF_A_SOURCE + span;

export const isStandIn = (eventId: number) => eventId >= FIRST_STAND_IN;

export const partsOfStandIn = (eventId: number) => ({
  sourceId: Math.floor((eventId - FIRST_STAND_IN) / SPANS_OF_A_SOURCE),
  span: eventId % SPANS_OF_A_SOURCE,
});

const LIMIT = 2 ** 48;
const HALF = 2 ** 24;
const sixDigits = (number: number) => (number | 0).toString(16).padStart(6, "0");
/** In two halves, since V8 is much slower to write a number that needs more than 31 bits. */
const hex = (number: number) => sixDigits(number / HALF) + sixDigits(number % HALF);
const highOf = (uuid: string) => Number.parseInt(uuid.slice(0, 8) + uuid.slice(9, 13), 16);

/** The installation's UUID, with `low` as its end and `high` added to its start. */
function ownUuid({ installation }: Directory, low: number, high = 0): string {
  const base = installation.indicator_uuid;
  const start = hex((highOf(base) + high) % LIMIT);
  return `${start.slice(0, 8)}-${start.slice(8)}${base.slice(13, 24)}${hex(low)}`;
}

function partsOfUuid({ installation }: Directory, uuid: string) {
  const base = installation.indicator_uuid;
  if (!isUuid(uuid) || uuid.slice(13, 24).toLowerCase() !== base.slice(13, 24)) return undefined;
  return { low: Number.parseInt(uuid.slice(24), 16), high: (highOf(uuid) - highOf(base) + LIMIT) % LIMIT };
}

/** An indicator that is linked to several events has one id, and a UUID in each of them. */
export const ownAttributeUuid = (directory: Directory, id: number, eventId: number) =>
  ownUuid(directory, id, isStandIn(eventId) ? 0 : eventId);

export function ownEventUuid(directory: Directory, eventId: number): string {
  if (!isStandIn(eventId)) return ownUuid(directory, eventId);
  const { sourceId, span } = partsOfStandIn(eventId);
  return ownUuid(directory, STAND_IN_MARK + span, sourceId);
}

/** What a UUID of this server's making names. */
export function namedByOwnUuid(directory: Directory, uuid: string): { eventId?: number; attributeId?: number } {
  const { low = 0, high = 0 } = partsOfUuid(directory, uuid) ?? {};
  if (low === 0 || high > 8e9) return {};
  if (low >= STAND_IN_MARK)
    return low - STAND_IN_MARK < SPANS_OF_A_SOURCE ? { eventId: standInId(high, low - STAND_IN_MARK) } : {};
  if (low >= FIRST_OWN_ATTRIBUTE) return { attributeId: low };
  return high === 0 ? { eventId: low } : {};
}

export function integerIn(id: string): number | undefined {
  const number = /^\d{1,16}$/.test(id) ? Number(id) : 0;
  return number > 0 && Number.isSafeInteger(number) ? number : undefined;
}

/** How an owner appears as `Org`. */
export const organisationOf = (directory: Directory, { id, name }: Owner): MispOrganisation => ({
  id: String(id),
  name,
  uuid: ownUuid(directory, id),
  local: true,
});
