// What a reader says of the parts of a file that it did not take.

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
