// Breaks text into lines, and each line into runs of one font and one direction, in the order they are drawn.
import bidiModule, { type Bidi } from "bidi-js";
import type { Font } from "fontkit";
import { LineBreaker } from "linebreak";
import type { Typeface } from "./fonts.ts";

// Its types describe a module with a default export, but Node loads a CommonJS build that is the function itself.
const bidi = (bidiModule as unknown as () => Bidi)();

export interface Run {
  font: Font;
  /** The text to draw. */
  text: string;
  /** The text that a reader should get by copying, where it cannot be worked out from the glyphs. */
  actualText?: string;
}

const CLUSTER = /[^\p{M}\u200c\u200d][\p{M}\u200c\u200d]{0,30}|./gsu;
const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;
/** Text whose glyphs depend on their neighbours, so that a glyph no longer stands for one character. */
const SHAPED = /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Devanagari}\p{Script=Thai}\p{M}\u200c\u200d]/u;
const LONGEST_WORD = 200;

const clustersOf = (text: string) => text.match(CLUSTER) ?? [];
const codePointOf = (text: string) => text.codePointAt(0) ?? 0;
const reversed = (text: string) => [...text].reverse().join("");

/**
 * Control characters are spelled out. So are direction overrides, which a file's name can use to hide its extension.
 */
const printable = (line: string) =>
  line
    .toWellFormed()
    .replaceAll("\t", "    ")
    .replace(/[\p{Cc}\u202d\u202e]/gu, (mark) => `[U+${codePointOf(mark).toString(16).toUpperCase().padStart(4, "0")}]`)
    .replace(/[\p{Bidi_Control}\u00ad\u200b\u2060\ufeff]/gu, "");

export class TextStyle {
  readonly #advances = new Map<string, number>();

  constructor(
    private readonly typeface: Typeface,
    readonly size: number,
    readonly color: string,
  ) {}

  get lineHeight(): number {
    return this.size * 1.5;
  }

  widthOfRun({ font, text }: Run): number {
    return (font.layout(text).advanceWidth * this.size) / font.unitsPerEm;
  }

  widthOf(text: string): number {
    if (SHAPED.test(text)) return this.runsOf(text).reduce((sum, run) => sum + this.widthOfRun(run), 0);
    let width = 0;
    for (const character of text) width += this.#advanceOf(character);
    return width;
  }

  #advanceOf(character: string): number {
    const advance =
      this.#advances.get(character) ?? this.widthOfRun({ font: this.#fontOf(character), text: character });
    this.#advances.set(character, advance);
    return advance;
  }

  #fontOf(cluster: string): Font {
    return this.typeface.fontFor(codePointOf(cluster)) ?? this.typeface.basic;
  }

  /** The lines of `text` at this width. Its own line ends are kept. */
  *wrap(text: string, width: number): Generator<string, void> {
    for (const paragraph of text.trimEnd().split(/\r\n|[\n\r\u2028\u2029]/)) {
      let [line, used] = ["", 0];
      for (const piece of this.#unbreakable(printable(paragraph), width)) {
        if (line && used + this.widthOf(piece.trimEnd()) > width) {
          yield line.trimEnd();
          [line, used] = ["", 0];
        }
        line += piece;
        used += this.widthOf(piece);
      }
      yield line.trimEnd();
    }
  }

  /** Words, or the characters of a word that is wider than a line, such as a hash in a narrow column. */
  *#unbreakable(paragraph: string, width: number): Generator<string> {
    // A value that fits on a line stays whole, although a line could end at its slashes and hyphens.
    for (const [token] of paragraph.matchAll(/[^ ]+ *| +/g)) {
      const fits = (text: string) => text.length <= LONGEST_WORD && this.widthOf(text.trimEnd()) <= width;
      if (fits(token)) {
        yield token;
        continue;
      }
      for (const { substring: word } of new LineBreaker(token)) {
        if (fits(word)) yield word;
        else for (const [cluster] of word.matchAll(CLUSTER)) yield cluster;
      }
    }
  }

  /** The runs of a line, from left to right. */
  runsOf(line: string): Run[] {
    const embedding = RIGHT_TO_LEFT.test(line) ? bidi.getEmbeddingLevels(line) : undefined;
    const spans: Span[] = [];
    let start = 0;
    for (const cluster of clustersOf(line)) {
      const font = this.typeface.fontFor(codePointOf(cluster));
      const level = embedding?.levels[start] ?? 0;
      const last = spans.at(-1);
      if (last && last.font === font && last.level === level) last.text += cluster;
      else spans.push({ font, level, start, text: cluster });
      start += cluster.length;
    }
    if (embedding) {
      const places = new Map(bidi.getReorderedIndices(line, embedding).map((index, place) => [index, place]));
      spans.sort((one, other) => (places.get(one.start) ?? 0) - (places.get(other.start) ?? 0));
    }
    return spans.map((span) => this.#runOf(span));
  }

  #runOf({ font, level, text }: Span): Run {
    const leftward = level % 2 === 1;
    const mirrored = leftward ? [...text].map((one) => bidi.getMirroredCharacter(one) ?? one).join("") : text;
    // fontkit reverses a run according to its script, whatever its direction here. So it reverses Arabic digits, but
    // not brackets.
    const turned = RIGHT_TO_LEFT.test(text) === leftward ? mirrored : reversed(mirrored);
    // Readers expect the text of a page from left to right, and put it back in reading order themselves.
    const actualText = leftward ? reversed(text) : text;
    const needsActualText = !font || leftward || SHAPED.test(text);
    return { font: font ?? this.typeface.basic, text: turned, actualText: needsActualText ? actualText : undefined };
  }
}

interface Span {
  font: Font | undefined;
  /** Its bidirectional level, which is odd where the text runs from right to left. */
  level: number;
  start: number;
  text: string;
}
