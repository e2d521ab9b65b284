// Puts the lines of a wrapped paragraph together again, and finds the sentence around a word.
import { type Line, oneLine } from "../../io/text.ts";

/** One line, or several that one sentence runs over. */
export interface Passage {
  text: string;
  /** Where each line starts in the text. */
  starts: { at: number; number: number }[];
}

const MAX_PASSAGE_LENGTH = 4000;
const OPEN_END =
  /(?:,| (?:a|an|the|to|of|at|on|in|from|with|by|as|and|or|is|was|are|were|that|via|domain|address|hash))$/;

/** Whether a sentence goes on in the next line. Rows, items of lists and values on their own lines never do. */
function continues(text: string, next: string): boolean {
  const end = text.slice(-120).trimEnd();
  if (end.length < 40 || /[.:!?|]$|\t/.test(end) || /^\s*#/.test(text) || !/(?:\p{L}+,? ){3}/u.test(end)) return false;
  if (/^\s*(?:$|[-*•#|>]|\d+[.)] |[\w -]{1,20}: )|[|\t]/.test(next)) return false;
  return OPEN_END.test(end) || /^\s*\p{Ll}+[ ,]/u.test(next);
}

export class PassageJoiner {
  #open?: Passage;

  constructor(private readonly emit: (passage: Passage) => void) {}

  push({ number, text }: Line): void {
    const open = this.#open;
    if (open && open.text.length < MAX_PASSAGE_LENGTH && continues(open.text, text)) {
      open.text = `${open.text.trimEnd()} `;
      open.starts.push({ at: open.text.length, number });
      open.text += text.trimStart();
      return;
    }
    this.end();
    this.#open = { text, starts: [{ at: 0, number }] };
  }

  end(): void {
    if (this.#open) this.emit(this.#open);
    this.#open = undefined;
  }
}

export const lineAt = ({ starts }: Passage, at: number) => starts.findLast((start) => start.at <= at)?.number ?? 0;

/** How much of a sentence is kept on each side of a value. */
const REACH = 300;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|[A-Z]))[.!?]["”)]?(?:\[\d+\])?\s+(?=[\p{Lu}"“(])|[。！？]/gu;

export interface Sentence {
  /** The parts before and after the word. */
  before: string;
  after: string;
}

export function sentenceAround(text: string, start: number, end: number): Sentence {
  // The word's first letter may be what shows that a sentence starts with it.
  const lead = text.slice(Math.max(0, start - REACH), start + 1);
  const last = [...lead.matchAll(SENTENCE_END)].at(-1);
  const tail = text.slice(end, end + REACH);
  const stop = tail.search(SENTENCE_END);
  return {
    before: (last ? "" : start > REACH ? "…" : "") + lead.slice(last ? last.index + last[0].length : 0, -1),
    after: stop >= 0 ? tail.slice(0, stop + 1) : tail + (end + REACH < text.length ? "…" : ""),
  };
}

export const sentenceText = ({ before, after }: Sentence, word: string) =>
  oneLine(`${before.replace(/^[\s>*•|-]+/, "")}${word}${after}`, 1000);
