// One line on the terminal that says how far a hunt is.
import type { HuntTotals } from "../../formats/logs/hunt.ts";
import type { LogFile } from "../../io/logs/files.ts";
import { counted } from "../../values/text.ts";
import { megabytes } from "./report.ts";

const SHOW_EVERY = 250;
const ERASE_LINE = "\r\x1b[K";

/** Makes room for a message, if progress may be showing. */
export const eraseProgress = () => process.stderr.isTTY && process.stderr.write(ERASE_LINE);

export class Progress {
  readonly #size?: number;
  #read = 0;
  #shownAt = Date.now();

  constructor(
    files: readonly LogFile[],
    readonly totals: Pick<HuntTotals, "lines">,
    readonly verb = "Hunting",
  ) {
    // A pipe has no size.
    this.#size = files.reduce((sum, { size = Number.NaN }) => sum + size, 0) || undefined;
  }

  readonly advance = (bytes: number): void => {
    this.#read += bytes;
    if (!process.stderr.isTTY || Date.now() - this.#shownAt < SHOW_EVERY) return;
    this.#shownAt = Date.now();
    const share = this.#size && Math.min(100, Math.floor((100 * this.#read) / this.#size));
    const done = this.#size ? `${share}% of ${megabytes(this.#size)}` : megabytes(this.#read);
    process.stderr.write(`${ERASE_LINE}${this.verb}: ${done}, ${counted(this.totals.lines, "line")}`);
  };

  clear = eraseProgress;
}
