// What a reader says of the parts of a file that it did not take.
import type { Millis } from "../../values/time.ts";

export interface Rejection {
  line: number;
  text: string;
  reason: string;
}

/** Something that was left out or guessed, and that is not the file's fault. */
export interface Note {
  text: string;
  count: number;
  examples: string[];
}

/** What a document says of itself. */
export interface Cover {
  title?: string;
  date?: Millis;
  /** Its TLP marking. */
  label?: string;
}
