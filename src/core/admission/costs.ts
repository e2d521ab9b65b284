// About how much memory the work of a request takes, in bytes. `npm run bench:memory` shows whether these hold.
const KB = 1024;
const MB = 1024 * KB;

/** A request that costs less than this is light: it is not counted, and never waits. */
export const HEAVY = 2 * MB;

/** An answer of this size is counted until it has been read, whatever its request was thought to cost. */
export const LARGE_ANSWER = MB;

export const COSTS = {
  /** A row of a page: read, made into a view, and written as text. */
  row: 2 * KB,
  /** The same with its tags, attributes or labels. */
  detailedRow: 6 * KB,
  /** An indicator as STIX, in a TAXII answer. */
  stixObject: 4 * KB,
  /** A byte of a JSON or XML body, once it is parsed. */
  bodyByte: 16,
  /** A read that follows all the links of some groups, such as a profile. */
  walk: 2 * MB,
  /** An answer that is written a part at a time, for as long as its client takes to read it. */
  stream: 8 * MB,
  /** A stream whose parts are stored as they are sent, such as a block list or a document. */
  storedStream: 2 * MB,
};
