// STIX and MISP give each record an id and a version. A file may hold several versions of a record, in any order.
import { oneLine } from "../../../io/text.ts";
import type { Origin } from "../../../values/drafts.ts";
import type { Millis } from "../../../values/time.ts";
import { readDate } from "../dates.ts";
import { DistinctValues } from "../distinct.ts";
import type { Findings } from "../findings.ts";
import { textOf } from "../json-values.ts";

/** A time that a program wrote. Programs write 0, or the year 1, when they have none. */
export function timeOf(input: unknown): Millis | undefined {
  const text = textOf(input).trim();
  const time = text ? readDate(text) : undefined;
  return typeof time === "number" && time > 0 ? time : undefined;
}

export function originOf(id: unknown, changedAt: unknown): Origin | undefined {
  const name = oneLine(textOf(id), 255).toLowerCase();
  return name ? { id: name, version: timeOf(changedAt) ?? 0 } : undefined;
}

/** At the same version, a retraction wins. */
const rankOf = ({ version }: Origin, isRetracted: boolean) => 2 * version + Number(isRetracted);

/** Finds the newest version of each record. Only the ids that repeat are kept whole. */
export class Versions {
  readonly #seen = new DistinctValues();
  readonly #newestRank = new Map<string, number>();

  /** Call it for every record in a first reading of the file. */
  survey(origin: Origin | undefined, isRetracted: boolean): void {
    if (!origin || this.#seen.addText(origin.id)) return;
    this.#newestRank.set(origin.id, Math.max(rankOf(origin, isRetracted), this.#newestRank.get(origin.id) ?? 0));
  }

  /** Whether the survey met a record with this id. */
  holds(id: string): boolean {
    return this.#seen.hasText(id);
  }

  /** Call it in the file's order, in any later reading: the survey did not keep the rank of an id's first record. */
  isNewest(origin: Origin | undefined, isRetracted: boolean): boolean {
    const newest = origin && this.#newestRank.get(origin.id);
    if (!origin || newest === undefined) return true;
    const rank = rankOf(origin, isRetracted);
    if (rank > newest) this.#newestRank.set(origin.id, rank);
    return rank >= newest;
  }
}

export const noteOlderVersion = (found: Findings, example: string) =>
  found.note("Skipped older versions of records that the file holds more than once.", example);
