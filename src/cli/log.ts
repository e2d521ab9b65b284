// The server's log: JSON lines on standard error.
import { type Logger, levels, pino } from "pino";

const [FLUSH_AFTER_MS, FLUSH_AT_LENGTH] = [50, 32 * 1024];
/** If nothing reads the log any more, its unread lines must not use up the server's memory. */
const MOST_UNREAD_BYTES = 8 * 1024 * 1024;

/** Lines are buffered, because a system call for each one would take a large part of a quick request's time. */
function buffered(): { write(line: string): void } {
  let pending = "";
  const flush = () => {
    if (pending && process.stderr.writableLength < MOST_UNREAD_BYTES) process.stderr.write(pending);
    pending = "";
  };
  const timer = setTimeout(flush, FLUSH_AFTER_MS).unref();
  process.once("exit", flush);
  // The log may be on the disk that is full.
  process.stderr.on("error", () => {});
  return {
    write(line) {
      if (!pending) timer.refresh();
      pending += line;
      if (pending.length >= FLUSH_AT_LENGTH || !line.includes('"route":')) flush();
    },
  };
}

/** A database's error may contain the values of a row, which must not reach the log. */
function withoutValues(error: unknown) {
  const { name, message = String(error), code, stack } = Object(error);
  return { type: name, message, code, stack };
}

export function createLog(): Logger {
  const level = process.env.THREATKEEP_LOG_LEVEL?.toLowerCase() || "info";
  const known = [...Object.keys(levels.values), "silent"];
  if (!known.includes(level)) throw new Error(`THREATKEEP_LOG_LEVEL must be one of: ${known.join(", ")}.`);
  const formatters = { level: (name: string) => ({ level: name }) };
  return pino({ level, base: undefined, formatters, serializers: { err: withoutValues } }, buffered());
}
