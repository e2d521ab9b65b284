// Turns text into terms, the units that a search compares. It is done here and not by the database, so that both
// engines find the same things. After a change to these rules, a migration must make every item due for indexing.

/** Scripts that put no spaces between words. Korean has spaces, but joins particles to its nouns. */
const UNSPACED = "\\p{scx=Han}\\p{scx=Hira}\\p{scx=Kana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmr}\\p{sc=Mymr}";
const LETTER = "[\\p{L}\\p{N}]";
/** Marks, and the soft hyphens and joiners that may stand inside a word. */
const TRIMMING = "[\\p{M}\\u00ad\\u200c\\u200d\\u2060]";
const SPACED_LETTER = `(?![${UNSPACED}])${LETTER}`;

/** A word, or a single character of a script that does not show where its words end. */
const TERM = new RegExp(
  `${SPACED_LETTER}(?:[a-z0-9]|${SPACED_LETTER}|${TRIMMING}){0,4000}|${LETTER}(?:[\\uff9e\\uff9f]|${TRIMMING}){0,8}`,
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const NOT_ASCII = /[^\0-\x7f]/;

/** Accents, the optional vowel points of Hebrew and Arabic, and invisible marks. Other scripts spell with their marks. */
const IGNORED =
  // biome-ignore lint/suspicious/noMisleadingCharacterClass: each mark is meant by itself.
  /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\u00ad\u200c\u200d\u2060\p{VS}]/gu;

/** Letters that Unicode does not take apart into a plain letter and an accent. */
const PLAIN_LETTERS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i" },
  ...{ ς: "σ", ی: "ي", ک: "ك" },
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

/** Only this much of a long word is compared, since PostgreSQL limits the length of a term. */
const LONGEST_TERM = 64;

/** The text without letter case, accents and variants of width. */
export function foldForSearch(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");
}

const cut = (term: string) => (term.length > LONGEST_TERM ? [...term].slice(0, LONGEST_TERM).join("") : term);

/** One written word may give several terms, as "½" does, or none. */
const termsOfWord = (word: string): string[] =>
  NOT_ASCII.test(word) ? (foldForSearch(word).match(TERM) ?? []).map(cut) : [cut(word.toLowerCase())];

export function termsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return (text.toLowerCase().match(/[a-z0-9]+/g) ?? []).map(cut);
  return (text.match(TERM) ?? []).flatMap(termsOfWord);
}

export interface PlacedTerm {
  term: string;
  start: number;
  end: number;
}

/** As `termsOf`, with the place of each term in the text. */
export const placedTermsOf = (text: string): PlacedTerm[] =>
  [...text.matchAll(TERM)].flatMap(({ 0: word, index }) =>
    termsOfWord(word).map((term) => ({ term, start: index, end: index + word.length })),
  );

export const isUnspaced = (term: string) => term.charCodeAt(0) > 0x7f && STARTS_UNSPACED.test(term);

/** Cuts a long text into slices of about `length`, after a space if one is near, so that words stay whole. */
export function* slicesOf(text: string, length: number): Generator<{ start: number; text: string }> {
  for (let start = 0; start < text.length; ) {
    const toBreak = text.slice(start + length, start + length + 200).search(/[\s,;"。、，]/);
    const end = start + length + toBreak + 1;
    yield { start, text: text.slice(start, end) };
    start = end;
  }
}
