// Joins the values that a PDF breaks across lines, by moving the rest of each up to where it began.
import { isBeneath, letterWidth, overlap, type Run } from "./runs.ts";
import { piecesOfHash, readSeam } from "./seams.ts";

/** How far, in the order of drawing, the other cells of a row and the next line of a cell may be. */
const NEARBY = 24;
const MAX_PIECES = 40;

const lastWord = ({ text }: Run) => text.slice(text.lastIndexOf(" ") + 1);
const firstWord = ({ text }: Run) => text.split(" ", 1)[0] ?? "";

class Mender {
  readonly doubtfulWords: string[] = [];
  /** The runs as they were drawn, since `runs` lose and gain words. */
  readonly #drawn: Run[];
  readonly #textEdges = new Map<number, number>();

  constructor(
    readonly runs: Run[],
    pageWidth: (page: number) => number,
  ) {
    this.#drawn = runs.map((run) => ({ ...run }));
    const margins = new Map<number, number>();
    for (const { page, left, right } of runs) {
      margins.set(page, Math.min(left, margins.get(page) ?? left));
      this.#textEdges.set(page, Math.max(right, this.#textEdges.get(page) ?? right));
    }
    // On a page of short lines, the left margin tells where the right one is.
    for (const [page, edge] of this.#textEdges) {
      this.#textEdges.set(page, Math.max(edge, pageWidth(page) - (margins.get(page) ?? 0) - 12));
    }
  }

  mend(): void {
    let algorithms: { run: Run; isSha256: boolean }[] = [];
    for (const [index, run] of this.runs.entries()) {
      const named = /\b(md5|sha-?(1|256))\b(?!.*\b(md5|sha-?(1|256))\b)/i.exec(run.text)?.[0];
      if (named) algorithms = [...algorithms.slice(-5), { run, isSha256: named.endsWith("256") }];
      if (!run.text) continue;
      // The name that counts is on the same line, or else above the same column, or else the last one.
      const label =
        algorithms.findLast((each) => Math.abs(each.run.y - run.y) < run.size) ??
        algorithms.findLast((each) => overlap(each.run, run) > 0) ??
        algorithms.at(-1);
      if (!this.#mendHash(index, label?.isSha256 ?? false)) this.#mendWord(index);
    }
  }

  #nearby(index: number): Run[] {
    return this.#drawn.slice(Math.max(0, index - NEARBY), index + NEARBY);
  }

  #below(index: number): number | undefined {
    const upper = this.#drawn[index] as Run;
    const offset = this.#drawn.slice(index + 1, index + NEARBY).findIndex((run) => isBeneath(upper, run));
    return offset < 0 ? undefined : index + 1 + offset;
  }

  #moveUp(from: number, to: Run, length: number) {
    const run = this.runs[from] as Run;
    to.text += run.text.slice(0, length);
    run.text = run.text.slice(length).trimStart();
  }

  #mendHash(index: number, expectsSha256: boolean): boolean {
    const run = this.runs[index] as Run;
    const start = /(?<![\w/.-])[\da-f]{2,127}$/i.exec(lastWord(run))?.[0];
    if (!start) return false;
    const pieces = [{ at: index, digits: start }];
    for (let upper = index, at = this.#below(upper); at !== undefined; upper = at, at = this.#below(at)) {
      const [above, lower] = [this.#drawn[upper], this.#drawn[at]] as [Run, Run];
      const [, digits, after] = /^([\da-f]+)(\W*)$/i.exec(firstWord(this.runs[at] as Run)) ?? [];
      // A line that ends well short of the next one was not broken for want of room.
      if (!digits || above.right < lower.right - 3 * letterWidth(above) || pieces.length > 16) break;
      pieces.push({ at, digits });
      const isShort = lower.right < above.right - 3 * letterWidth(above);
      if (after || lower.text.includes(" ") || isShort) break;
    }
    const lengths = pieces.map(({ digits }) => digits.length);
    const rest = pieces.slice(1, piecesOfHash(lengths, expectsSha256));
    // A date or a size below a whole MD5 would make it as long as a SHA-1.
    const isFollowedByNumber = start.length === 32 && /^\d+$/.test(rest.map(({ digits }) => digits).join(""));
    if (isFollowedByNumber || rest.length === 0) return false;
    for (const { at } of rest) this.#moveUp(at, run, firstWord(this.runs[at] as Run).length);
    return true;
  }

  /** Where the column of this run ends: surely, and as far as the lines above and below it show. */
  #edges(index: number): { sure: number; seen: number } {
    const run = this.#drawn[index] as Run;
    let [sure, seen] = [this.#textEdges.get(run.page) ?? run.right, run.right];
    for (const other of this.#nearby(index)) {
      const isClose = Math.abs(other.y - run.y) < 3 * run.size;
      if (isClose && other.left >= run.right) sure = Math.min(sure, other.left - run.size);
    }
    for (const step of [-1, 1]) {
      for (let at = index; Math.abs(at - index) < NEARBY; at += step) {
        const [here, next] = [this.#drawn[at] as Run, this.#drawn[at + step]];
        if (!next || !(step > 0 ? isBeneath(here, next) : isBeneath(next, here))) break;
        if (next.right <= sure + run.size) seen = Math.max(seen, next.right);
      }
    }
    return { sure, seen };
  }

  #mendWord(index: number) {
    const run = this.runs[index] as Run;
    // Only the line that is drawn next can go on with a word. One that is drawn later starts another row.
    for (let upper = index; upper < index + MAX_PIECES && this.#below(upper) === upper + 1; upper++) {
      const [above, lower] = [this.#drawn[upper], this.runs[upper + 1]] as [Run, Run];
      const [tail, head] = [lastWord(run), firstWord(lower)];
      if (!head || /^[\p{L}\d]*[,;:]?$/u.test(above.text.includes(" ") ? tail + head : "-")) return;
      const [{ sure, seen }, letter] = [this.#edges(upper), letterWidth(above)];
      const isOneWord = !above.text.includes(" ");
      // A cell or a paragraph ends where only its own lines show. That is believed of a link, which a list would not go on with.
      const isWrapping = (other: Run) =>
        Math.abs(other.y - above.y) < 3 * above.size &&
        (other.right <= above.left || (other.text.includes(" ") && other.right > seen - 8 * letter));
      const fillsBlock =
        tail.includes("/") &&
        above.right >= seen - 2 * letter &&
        (upper > index || this.#nearby(upper).some(isWrapping));
      const reading = readSeam({
        tail,
        head,
        isWrapped: above.right + (head.length + 1) * 1.2 * letter > seen,
        fillsLine: isOneWord && (above.right >= sure - 2 * letter || fillsBlock),
        endsThere: lower.text === head,
      });
      if (reading === "perhapsTwo") this.doubtfulWords.push(tail, head);
      if (reading === "two" || reading === "perhapsTwo") return;
      this.#moveUp(upper + 1, run, head.length);
      if (reading === "perhapsOne") this.doubtfulWords.push(lastWord(run));
      if (lower.text) return;
    }
  }
}

/** A run whose whole text moved up is left empty, so that it still shows how tall its cell is. */
export function mendBrokenValues(runs: Run[], pageWidth: (page: number) => number): { doubtfulWords: string[] } {
  const mender = new Mender(runs, pageWidth);
  mender.mend();
  return { doubtfulWords: mender.doubtfulWords };
}
