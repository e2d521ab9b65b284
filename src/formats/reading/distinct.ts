// Tells repeats from new values in bounded memory, by keeping a 52-bit fingerprint of each.
import type { IndicatorDraft } from "../../values/drafts.ts";

/** 32 MB, which hold three million values. */
const MAX_SLOTS = 2 ** 22;
const MAX_LOAD = 0.75;

function fingerprint(text: string): number {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x85ebca6b);
    low ^= low >>> 15;
    high = Math.imul(high ^ text.charCodeAt(at), 0xc2b2ae35);
    high ^= high >>> 13;
  }
  // Zero marks an empty slot.
  return (high >>> 12) * 2 ** 32 + (low >>> 0) || 1;
}

export class DistinctValues {
  /** Once the set is full, later values are no longer remembered, so their repeats pass for new. */
  isFull = false;
  #slots = new Float64Array(1024);
  #size = 0;

  /** True if none of the indicator's keys was added before. */
  add({ type, value }: IndicatorDraft): boolean {
    let isNew = true;
    for (const key of value.keys) isNew = this.#add(fingerprint(`${type.name} ${key}`)) && isNew;
    return isNew;
  }

  /** True if the text was not added before. */
  addText(text: string): boolean {
    return this.#add(fingerprint(text));
  }

  hasText(text: string): boolean {
    return this.#slots[this.#slotOf(fingerprint(text))] !== 0;
  }

  /** The slot that holds the fingerprint, or else the empty one where it belongs. */
  #slotOf(print: number): number {
    const slots = this.#slots;
    let at = print & (slots.length - 1);
    while (slots[at] && slots[at] !== print) at = (at + 1) & (slots.length - 1);
    return at;
  }

  #add(print: number): boolean {
    const [slots, at] = [this.#slots, this.#slotOf(print)];
    if (slots[at]) return false;
    if (this.isFull) return true;
    slots[at] = print;
    if (++this.#size > slots.length * MAX_LOAD) this.#grow();
    return true;
  }

  #grow() {
    const old = this.#slots;
    this.isFull = old.length === MAX_SLOTS;
    if (this.isFull) return;
    [this.#slots, this.#size] = [new Float64Array(Math.min(MAX_SLOTS, old.length * 4)), 0];
    for (const print of old) if (print) this.#add(print);
  }
}
