const INVISIBLE = /[\s\u200b-\u200f\u2060]/;

const isVisibleAscii = (code: number) => code > 32 && code < 127;

/** Trims white space and the invisible marks that come along when a value is copied. */
export function trim(text: string): string {
  if (isVisibleAscii(text.charCodeAt(0)) && isVisibleAscii(text.charCodeAt(text.length - 1))) return text;
  let [start, end] = [0, text.length];
  while (start < end && INVISIBLE.test(text.charAt(start))) start++;
  while (end > start && INVISIBLE.test(text.charAt(end - 1))) end--;
  return text.slice(start, end);
}

export const hasControlCharacter = (text: string) => /\p{Cc}/u.test(text);

/** The form in which names are compared. It is computed here, because SQLite and PostgreSQL fold case differently. */
export function fold(text: string): string {
  // A Greek sigma has another lower case at the end of a word, which would break matching by prefix.
  const lower = text.toLowerCase();
  return lower.includes("ς") ? lower.replaceAll("ς", "σ") : lower;
}

export const sameName = (one: string, other: string) => fold(one) === fold(other);

export function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** A user's text as it appears inside a message: short, on one line, in quotes. */
export const quote = (text: string) => JSON.stringify(shorten(text, 120));

/** A number as people read it, such as "12,500". */
export const formatCount = (count: number) => count.toLocaleString("en");

/** Such as "1 file" or "12,500 files". */
export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${formatCount(count)} ${count === 1 ? noun : plural}`;
