// Some exports have no line feed between their records. Each record is read as a line of its own all the same.

/** Turns a byte between each two records into a line feed, in place, so that no offset changes. */
export type Breaker = (bytes: Uint8Array) => void;

/** The first byte of `between` is looked for, and the one at `place` in it is replaced. */
function breakerAt(between: string, place: number): Breaker {
  const wanted = new TextEncoder().encode(between);
  const first = between.charCodeAt(0);
  return (bytes) => {
    for (let at = bytes.indexOf(first); at >= 0; at = bytes.indexOf(first, at + 1)) {
      let same = 1;
      while (same < wanted.length && bytes[at + same] === wanted[same]) same++;
      if (same === wanted.length) bytes[at + place] = 10;
    }
  };
}

/** A list of JSON objects, by itself or as CloudTrail wraps it. Each object starts with the same field. */
const JSON_LIST = /^(?:\{"Records": ?)?\[(\{"[^"\n]{1,60}":)( ?)/;
const WINDOWS_EVENTS = /^(?:<\?xml[^>]*>\s*)?(?:<Events>)?<Event xmlns/;

export function breakerFor(head: Uint8Array): Breaker | undefined {
  const text = new TextDecoder().decode(head.subarray(0, 4096));
  const [, recordStart, space] = JSON_LIST.exec(text) ?? [];
  if (recordStart) return breakerAt(`},${space}${recordStart}`, 1);
  if (WINDOWS_EVENTS.test(text)) return breakerAt("</Event><Event ", 7);
  return !head.includes(10) && text.slice(0, -1).includes("\r") ? breakerAt("\r", 0) : undefined;
}
