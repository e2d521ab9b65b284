// The few words of a text that show why a search found it.
import { type Phrase, placesOf, type Range } from "./query.ts";
import { foldForSearch, placedTermsOf, slicesOf } from "./terms.ts";

export interface Snippet {
  text: string;
  /** The parts of `text` that match. */
  highlights: Range[];
  /** How many of the phrases stand in it or near it. */
  score: number;
}

const [LENGTH, LEAD] = [200, 50];
/** A long text is looked through in slices, which overlap so that none cuts the only match. */
const [SLICE, OVERLAP] = [1500, 300];
/** Of the slices that may hold a match, only so many are taken apart into terms once one match is known. */
const SLICES_TO_COMPARE = 8;

interface Hit {
  range: Range;
  phrase: number;
}

const countPhrases = (hits: readonly Hit[]) => new Set(hits.map(({ phrase }) => phrase)).size;

function hitsIn(text: string, offset: number, phrases: readonly Phrase[]): Hit[] {
  const placed = placedTermsOf(text);
  return phrases
    .flatMap((one, phrase) =>
      placesOf(one, placed).map(([start, end]): Hit => ({ phrase, range: [offset + start, offset + end] })),
    )
    .sort((one, other) => one.range[0] - other.range[0]);
}

/** The hits in the first slice that has the most phrases. */
function bestHits(text: string, phrases: readonly Phrase[]): Hit[] {
  let [best, compared]: [Hit[], number] = [[], 0];
  for (const { start, text: own } of slicesOf(text, SLICE)) {
    const [following] = slicesOf(text.slice(start + own.length), OVERLAP);
    const slice = own + (following?.text ?? "");
    const folded = foldForSearch(slice);
    const possible = phrases.filter(({ terms }) => terms.every((term) => folded.includes(term)));
    if (possible.length <= countPhrases(best)) continue;
    const hits = hitsIn(slice, start, phrases);
    if (countPhrases(hits) > countPhrases(best)) best = hits;
    if (countPhrases(best) === phrases.length || (best.length > 0 && ++compared >= SLICES_TO_COMPARE)) break;
  }
  return best;
}

/** The part of the text to show: where the most phrases stand together, between whole words. */
function windowOf(text: string, hits: readonly Hit[]): Range {
  let best = { from: 0, count: 0 };
  for (const [index, { range }] of hits.entries()) {
    const near = hits.slice(index, index + 40).filter((hit) => hit.range[1] <= range[0] + LENGTH - LEAD);
    const count = Math.max(1, countPhrases(near));
    if (count > best.count) best = { from: range[0], count };
  }
  let start = Math.max(0, Math.min(best.from - LEAD, text.length - LENGTH));
  let end = Math.min(text.length, start + LENGTH);
  if (start > 0) start += text.slice(start, Math.min(best.from, start + 20)).search(/\s/) + 1;
  if (end < text.length) end += Math.max(0, text.slice(end, end + 20).search(/\s/));
  return [start, end];
}

const inOneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, " ").toWellFormed();

/** With no match, it is the start of the text. */
export function snippetOf(text: string, phrases: readonly Phrase[]): Snippet {
  const hits = bestHits(text, phrases);
  const [start, end] = windowOf(text, hits);
  const highlights: Range[] = [];
  let [shown, at] = [start > 0 ? "…" : "", start];
  for (const { range } of hits) {
    if (range[0] < at || range[0] >= end) continue;
    shown = (shown + inOneLine(text.slice(at, range[0]))).trimStart();
    at = Math.min(range[1], end);
    const match = inOneLine(text.slice(range[0], at));
    highlights.push([shown.length, shown.length + match.length]);
    shown += match;
  }
  shown = (shown + inOneLine(text.slice(at, end))).trim() + (end < text.length ? "…" : "");
  return { text: shown, highlights, score: countPhrases(hits) };
}
