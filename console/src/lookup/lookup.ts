// From pasted text to what is known of each value in it.
import type { Lookup } from "../../../src/client/lists.ts";
import { inRequests, LONGEST_TEXT } from "../../../src/values/scanning/values-in-text.ts";
import { request } from "../api/http.ts";

export interface Findings {
  values: Lookup[];
  /** The lines in which nothing was recognised. */
  unread: string[];
}

/** A line that is too long for the server to look into is sent in parts. */
const PARTS = new RegExp(`.{1,${LONGEST_TEXT}}(?:$|(?<=[\\s",]))|.{1,${LONGEST_TEXT}}`, "gm");

/** A line may be one value, as a user agent is, or a sentence or a log line with several, which the server finds. */
export async function lookUp(text: string, valuesAtOnce: number): Promise<Findings> {
  const lines = [...new Set(text.match(PARTS)?.map((line) => line.trim()))].filter(Boolean);
  const values = new Map<string, Lookup>();
  const unread: string[] = [];
  for (const some of inRequests(lines, valuesAtOnce)) {
    const body = { values: some, includeInactive: true };
    for (const whole of (await request<{ lookup: Lookup[] }>("POST", "/console/api/lookup", body)).lookup) {
      const found = whole.found ?? (whole.type || whole.matches.length > 0 ? [whole] : []);
      if (found.length === 0) unread.push(whole.value);
      for (const entry of found) values.set(entry.summary ?? entry.value, entry);
    }
  }
  return { values: [...values.values()], unread };
}
