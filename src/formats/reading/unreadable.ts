// Bytes that the file's encoding does not have. The decoder turns each into U+FFFD.
import { oneLine } from "../../io/text.ts";
import { option } from "../../values/options.ts";
import type { Note } from "./report.ts";

const UNREADABLE = "\uFFFD";
const ADVICE = `If the file is in another encoding, name it with ${option("encoding")}.`;

export const UNREADABLE_VALUE = `The value has bytes that could not be read. ${ADVICE}`;

export const countUnreadable = (text: string) => (text.includes(UNREADABLE) ? text.split(UNREADABLE).length - 1 : 0);

/** Counts the unreadable characters of a text while a reader goes through it, however often the reader does. */
export class UnreadableCount {
  #count = 0;
  #example = "";

  async *watch(texts: AsyncIterable<string>): AsyncGenerator<string> {
    let count = 0;
    for await (const text of texts) {
      count += countUnreadable(text);
      if (count > 0) this.#example ||= oneLine(/.{0,30}\uFFFD.{0,30}/.exec(text)?.[0] ?? "", 100);
      this.#count = Math.max(this.#count, count);
      yield text;
    }
  }

  /** A note on those that are not in a rejected value, if there are any. */
  notes(inRejectedValues: number): Note[] {
    const count = this.#count - inRejectedValues;
    const text = `Some bytes outside the values could not be read, and became "${UNREADABLE}". ${ADVICE}`;
    return count > 0 ? [{ text, count, examples: [this.#example] }] : [];
  }
}
