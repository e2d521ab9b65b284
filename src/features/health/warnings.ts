// What is wrong although the server answers. None of it is cured by a restart or by another node.
import { recurringProgress, troubledJobs } from "../../core/jobs/index.ts";
import { databaseTime, newestStamp, type Store, tables } from "../../core/storage/index.ts";
import { OUTAGE_WORDS } from "../../db/outage.ts";
import { quote } from "../../values/text.ts";
import { DAY, HOUR, MINUTE, type Millis, SECOND, stampToMillis } from "../../values/time.ts";
import { isStale, staleFeeds } from "../feeds/index.ts";
import { CLOCK, WRONG_BY } from "./clock-job.ts";
import type { HealthCheck } from "./schema.ts";

export interface Subject {
  /** Null for what belongs to the server itself. */
  ownerId: number | null;
  text: string;
  /** What only the operator is told, such as the text of an error. */
  cause?: string | null;
}

export interface Warning {
  check: HealthCheck;
  /** Anyone may read it, so it holds no name. */
  message: string;
  subjects: Subject[];
}

const LEAST_PATIENCE = 5 * MINUTE;
const STEP_SHOWN_FOR = HOUR;

function roughly(duration: number): string {
  const units = { day: DAY, hour: HOUR, minute: MINUTE, second: SECOND };
  const [name, size] = Object.entries(units).find(([, size]) => Math.abs(duration) >= 1.9 * size) ?? ["second", SECOND];
  return `${Math.round(Math.abs(duration) / size)} ${name}s`;
}

async function jobWarnings(store: Store, now: Millis): Promise<Warning[]> {
  // A download reports no progress, however long it may take.
  const patience = Math.max(LEAST_PATIENCE, (await store.directory()).setting("maxFeedSeconds") * SECOND + MINUTE);
  const { overdue, failing } = await troubledJobs(store, now - patience);
  return [
    {
      check: "overdueJobs",
      message: `Some jobs have waited or made no progress for more than ${roughly(patience)}.`,
      subjects: overdue.map(({ id, owner_id, kind, state, since }) => ({
        ownerId: owner_id,
        text: `${owner_id === null ? kind : `${kind} ${id}`}: ${state}, with no progress for ${roughly(now - since)}`,
      })),
    },
    {
      check: "failingJobs",
      message: "Some of the server's own jobs keep failing. The server log has the cause.",
      subjects: failing.map(({ kind, attempts, failure }) => ({
        ownerId: null,
        text: `${kind}: failed ${attempts} times in a row`,
        cause: failure,
      })),
    },
  ];
}

const lastSuccess = (name: string, at: Millis | undefined, now: Millis) =>
  `${quote(name)}: ${at === undefined ? "never fetched" : `last fetched ${roughly(now - at)} ago`}`;

async function sourceWarnings(store: Store, now: Millis): Promise<Warning[]> {
  const lists = await tables(store)
    .selectFrom("warning_source")
    .innerJoin("warning_list", "warning_list.id", "warning_source.list_id")
    .select(["name", "every", "fetched_at"])
    .execute();
  return [
    {
      check: "staleFeeds",
      message: "Some feeds have missed two runs in a row, so their values may be out of date.",
      subjects: (await staleFeeds(store, now)).map(({ ownerId, name, fetchedAt }) => ({
        ownerId,
        text: lastSuccess(name, fetchedAt, now),
      })),
    },
    {
      check: "staleWarningLists",
      message: "Some warning lists have missed two fetches in a row, so they may be out of date.",
      subjects: lists
        .filter(({ fetched_at, every }) => isStale(fetched_at, every, now))
        .map(({ name, fetched_at }) => ({ ownerId: null, text: lastSuccess(name, fetched_at, now) })),
    },
  ];
}

/** `skew` is how far this machine's clock is ahead of the database's. */
async function clockWarning(store: Store, now: Millis, skew: number): Promise<Warning> {
  const { step } = (await recurringProgress(store, CLOCK)) ?? {};
  const lead = stampToMillis(await newestStamp(store)) - (await databaseTime(store));
  const faults = [
    Math.abs(skew) > WRONG_BY &&
      `This machine's clock is ${roughly(skew)} ${skew > 0 ? "ahead of" : "behind"} the database's.`,
    step &&
      Math.abs(now - step.at) < STEP_SHOWN_FOR &&
      `The clock has stepped ${step.by > 0 ? "ahead" : "back"} by ${roughly(step.by)}.`,
    lead > WRONG_BY &&
      `The newest change is stamped ${roughly(lead)} in the future, so the clock is behind now or was ahead before.`,
  ].filter((fault) => typeof fault === "string");
  return {
    check: "clock",
    message: faults.join(" "),
    subjects: faults.length > 0 ? [{ ownerId: null, text: "" }] : [],
  };
}

/** Only a running server knows whether its disk `isFull`. */
export async function findWarnings(store: Store, isFull = false): Promise<Warning[]> {
  const now = await databaseTime(store);
  const skew = Date.now() - now;
  const warnings: Warning[] = [
    { check: "disk", message: OUTAGE_WORDS.full, subjects: isFull ? [{ ownerId: null, text: "" }] : [] },
    ...(await jobWarnings(store, now)),
    ...(await sourceWarnings(store, now)),
    await clockWarning(store, now, skew),
  ];
  return warnings.filter(({ subjects }) => subjects.length > 0);
}
