// What blocking some values would cut off, as the previews of a list and of an import tell it.
import { z } from "zod";
import { all, int, shape, string } from "../entities.ts";

/** `value` is the indicator. `count` is the number of times that `clientCount` of our clients contacted what it blocks. */
const cutOff = shape({ value: string, ...all(int, "count", "clientCount") });
export type CutOff = z.output<typeof cutOff>;

/** These are given only to those who may see traffic. `traffic` has the first 100 of `trafficCount`. */
export const rehearsalFields = { traffic: z.array(cutOff), trafficCount: int };

export class Rehearsal {
  #worst: CutOff[] = [];
  #count = 0;

  add(value: string, { count, clientCount }: Omit<CutOff, "value">): void {
    this.#count++;
    if (this.#worst.push({ value, count, clientCount }) > 10_000) this.#worst = this.result.traffic;
  }

  /** Most clients first. */
  get result() {
    this.#worst.sort(
      (one, other) =>
        other.clientCount - one.clientCount || other.count - one.count || (one.value < other.value ? -1 : 1),
    );
    return { traffic: this.#worst.slice(0, 100), trafficCount: this.#count };
  }
}
