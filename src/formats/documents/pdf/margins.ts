// Tells the headers and footers of a PDF from its body, and makes one long page of the body.
import { isDefanged } from "../../../values/indicators/recognise.ts";
import type { Page, Run } from "./runs.ts";

/** Shares of a page's height: where headers and footers may stand, and where browsers print theirs. */
const MARGIN = 0.12;
const OUTER_MARGIN = 0.04;
const LINE_HEIGHT = 1.3;

const fromEdge = ({ y }: Run, { height }: Page) => Math.min(y, height - y) / height;
/** The same on every page, whatever the page's number. */
const keyOf = ({ text, y }: Run) => `${Math.round(y / 4)} ${text.replace(/(?<![\w.\]])\d{1,3}(?![\w.[])/g, "#")}`;

export function splitMargins(pages: Page[]): { body: Run[]; margins: string[] } {
  const counts = new Map<string, number>();
  for (const page of pages) {
    for (const run of page.runs)
      if (fromEdge(run, page) < MARGIN) counts.set(keyOf(run), (counts.get(keyOf(run)) ?? 0) + 1);
  }
  function isMargin(run: Run, page: Page): boolean {
    if (fromEdge(run, page) >= MARGIN || isDefanged(run.text) || /[\da-f]{20}/i.test(run.text)) return false;
    const repeats = (counts.get(keyOf(run)) ?? 0) >= Math.max(2, pages.length / 3);
    return repeats || (fromEdge(run, page) < OUTER_MARGIN && run.size < 9) || /^\W*TLP\W+[\w+ ]+\W*$/i.test(run.text);
  }

  const [body, margins] = [[] as Run[], new Set<string>()];
  let end = 0;
  for (const page of pages) {
    const runs: Run[] = [];
    for (const run of page.runs) {
      if (isMargin(run, page)) margins.add(run.text);
      else runs.push(run);
    }
    const [top, ...others] = runs.toSorted((one, other) => one.y - other.y);
    if (!top) continue;
    // The first line of a page follows the last of the page before, as a value may be broken between them.
    const shift = end + LINE_HEIGHT * top.size - top.y;
    for (const run of runs) body.push({ ...run, y: run.y + shift });
    end = (others.at(-1) ?? top).y + shift;
  }
  return { body, margins: [...margins] };
}
