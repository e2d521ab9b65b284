// From pasted text to what is known of each value in it.
import type { Lookup } from "../../../src/client/lists.ts";
import { request } from "../api/http.ts";

const MAY_BE_A_VALUE = /\w[\])}]?[.:@]|[[({](\.|dot|@|at|:)|^[\da-f]{32,64}$|^ASN?\d+$|^::/i;

/** The words of a line that could be indicators, without the punctuation of their sentence. */
function wordsOf(line: string): string[] {
  return line
    .replace(/ ([[({](?:\.|dot|@|at)[\])}]) /gi, "$1")
    .split(/[\s"“”<>|]+/)
    .flatMap((word) => (/:\]?\/\//.test(word) ? word : word.split(/[,;]/)))
    .map((word) => word.replace(/^[('‘`*]{1,4}|[.,;:!?)'’`*]{1,4}$/g, ""))
    .filter((word) => MAY_BE_A_VALUE.test(word));
}

export interface Findings {
  values: Lookup[];
  /** The lines in which nothing was recognised. */
  unread: string[];
}

const isUnderstood = (entry?: Lookup): entry is Lookup => Boolean(entry && (entry.type || entry.matches.length > 0));

/** A line may be one value, as a user agent is, or a sentence with several, so the server is asked about both. */
export async function lookUp(text: string, valuesAtOnce: number): Promise<Findings> {
  const lines = [...new Set(text.split(/[\r\n]+/).map((line) => line.trim()))]
    .filter(Boolean)
    .map((line) => ({ line, words: wordsOf(line) }));
  const asked = [...new Set(lines.flatMap(({ line, words }) => [line, ...words]))];
  const answers = new Map<string, Lookup>();
  for (let start = 0; start < asked.length; start += valuesAtOnce) {
    const body = { values: asked.slice(start, start + valuesAtOnce), includeInactive: true };
    const { lookup } = await request<{ lookup: Lookup[] }>("POST", "/console/api/lookup", body);
    for (const entry of lookup) answers.set(entry.value, entry);
  }
  const values = new Map<string, Lookup>();
  const unread: string[] = [];
  for (const { line, words } of lines) {
    const whole = answers.get(line);
    // Otherwise a sentence that starts with a URL would be read as one long URL.
    const isSentence = whole?.type === "URL" && /\s/.test(line) && !whole.matches.some(({ via }) => via === "exact");
    const found =
      isUnderstood(whole) && !isSentence ? [whole] : words.map((word) => answers.get(word)).filter(isUnderstood);
    if (found.length === 0) unread.push(line);
    for (const entry of found) values.set(entry.summary ?? entry.value, entry);
  }
  return { values: [...values.values()], unread };
}
