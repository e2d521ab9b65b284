// Due times are stored by a clock that may step. What is due further ahead than its schedule allows was timed before
// the clock stepped back, and so counts as due.
import { sql } from "kysely";
import type { Engine } from "../../db/engine.ts";
import { type Millis, SECOND, type Stamp } from "../../values/time.ts";
import { type Database, engineOf } from "./database.ts";

/** Two readings of a clock that differ by less than this are taken to agree. */
export const CLOCK_TOLERANCE = 10 * SECOND;

export const clockMillis = (engine: Engine) => sql<Millis>`cast(${engine.clock()} / 1000 as bigint)`;

/** The clock that dates the writes of all nodes. */
export async function databaseTime(store: Database): Promise<Millis> {
  const engine = engineOf(store);
  return (await engine.reads.selectNoFrom(clockMillis(engine).as("now")).executeTakeFirstOrThrow()).now;
}

/** `longestWait` is the furthest ahead that the time can have been when it was stored. */
export const isDue = (at: Millis, now: Millis, longestWait: number) =>
  at <= now || at > now + longestWait + CLOCK_TOLERANCE;

/** The stamp of the last write to any owner, or to the installation. */
export async function newestStamp(store: Database): Promise<Stamp> {
  const { rows } = await sql<{ stamp: Stamp | null }>`select max(last_write) as stamp
    from (select last_write from owner union all select last_write from installation) as writers`.execute(
    engineOf(store).reads,
  );
  return rows[0]?.stamp ?? 0;
}
