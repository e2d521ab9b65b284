// Tells an outage of the database apart from a fault in the code.

export type Outage = "full" | "unreachable" | "locked" | "failing";

const BY_CODE: [RegExp, Outage][] = [
  // SQLite reports a write past a quota or a limit on file size as an I/O error.
  [/^(SQLITE_FULL|SQLITE_IOERR_(WRITE|SHMSIZE)|53100)$/, "full"],
  // PostgreSQL's classes for connections, lack of resources, and shutdowns.
  [/^(08|53|57P0)|^25P03$/, "unreachable"],
  [/^55P03$/, "locked"],
  [/^(SQLITE_(IOERR|BUSY|READONLY|CANTOPEN|CORRUPT|NOTADB)|58|XX00[12]|25006)/, "failing"],
];

const unreachable = new WeakSet<object>();

/**
 * Marks an error as coming from a database connection. Its code alone cannot tell, since a feed's socket has the same
 * codes.
 */
export function markUnreachable<T>(error: T): T {
  if (error instanceof Object) unreachable.add(error);
  return error;
}

export function outageOf(error: unknown): Outage | undefined {
  const { code } = Object(error);
  const known = typeof code === "string" ? BY_CODE.find(([pattern]) => pattern.test(code)) : undefined;
  return known?.[1] ?? (unreachable.has(Object(error)) ? "unreachable" : undefined);
}

/** Nothing can be written, but reads still work: the disk is full, or the server is a standby. */
export const isUnwritable = (error: unknown) => outageOf(error) === "full" || Object(error).code === "25006";

/** For the `catch` of a write that a read can do without. */
export function unlessUnwritable(error: unknown): undefined {
  if (!isUnwritable(error)) throw error;
}

export const OUTAGE_WORDS: Record<Outage, string> = {
  full: "The database's disk is full, so nothing can be written. Try again when the operator has made room.",
  unreachable: "The database cannot be reached. Try again shortly.",
  locked: "Something else has held a lock in the database for too long. Try again shortly.",
  failing: "The database cannot be read or written just now. The server log has the cause.",
};
