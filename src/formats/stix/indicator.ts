// An indicator as both versions of STIX publish it.
import { findTlpLabel } from "../../values/access.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import type { Via } from "../../values/via.ts";

export interface PublishedIndicator {
  uuid: string;
  type: IndicatorType;
  summary: string;
  parts: string[];
  /** For a block that has had addresses cut out of it, the blocks that remain. */
  pieces?: string[];
  /** `ended` is for whatever a reader must stop using, but may be given again. */
  state: "live" | "ended" | "deleted";
  /** When a live indicator will end, if that is known. */
  validUntil?: Millis;
  dateAdded: Millis;
  /** Its feed time. */
  changedAt: Stamp;
  /** Of its highest TLP label, or 0 if it has none. */
  level: number;
  rating?: number;
  confidence?: number;
  description?: string;
  tags: string[];
  labels: string[];
  /** The names of the warning lists that it is on. */
  warningLists?: string[];
  /** The owners that it came through, the one that publishes it included. */
  via?: Via;
}

/** One that a reader was given and may no longer see. All that they are told is that it has ended. */
export type HiddenIndicator = Pick<PublishedIndicator, "uuid" | "dateAdded" | "changedAt"> & { state: "hidden" };

/** The values that a consumer should match, each as its parts. */
export const valuesOf = ({ parts, pieces }: PublishedIndicator) => pieces?.map((piece) => [piece]) ?? [parts];

/** By level. STIX knows four colours, and AMBER+STRICT takes the stricter neighbour so that no marking is loosened. */
const COLORS = ["WHITE", "GREEN", "AMBER", "RED", "RED"] as const;
export type TlpColor = (typeof COLORS)[number];

export const colorAt = (level: number): TlpColor => COLORS[level] ?? "RED";

export const tlpColorOf = ({ level, labels }: PublishedIndicator): TlpColor | undefined =>
  level > 0 || labels.some(findTlpLabel) ? COLORS[level] : undefined;

const ID_DIGITS = 12;

/** A row's lasting UUID: the installation's random one, ending in the row's id. It needs no column and no index. */
export const uuidOf = (base: string, id: number) =>
  base.slice(0, -ID_DIGITS) + id.toString(16).padStart(ID_DIGITS, "0");

/** The reverse of `uuidOf`. Undefined for any UUID that it did not make. */
export function idIn(base: string, uuid: string): number | undefined {
  const id = Number.parseInt(uuid.slice(-ID_DIGITS), 16);
  return id > 0 && uuidOf(base, id) === uuid.toLowerCase() ? id : undefined;
}

/** A UUID of version 4 that is made of a digest, so that it is the same each time. */
export const uuidFromHex = (hex: string) =>
  `${hex.slice(0, 8)}-${hex.slice(8, 12)}-4${hex.slice(13, 16)}-8${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
