import { createHash } from "node:crypto";

/** Seeded choices. Each actor has its own stream, so its choices do not depend on the pace of the others. */
export class Random {
  #drawn = 0;

  constructor(seed, name) {
    this.prefix = `${seed} ${name}`;
  }

  /** Both ends are included. */
  between(least, most) {
    const bits = createHash("sha256")
      .update(`${this.prefix} ${this.#drawn++}`)
      .digest()
      .readUInt32BE();
    return least + (bits % (most - least + 1));
  }

  oneIn(count) {
    return this.between(1, count) === 1;
  }

  pick(choices) {
    return choices[this.between(0, choices.length - 1)];
  }
}
