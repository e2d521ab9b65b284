// Applies a batch file in chunks. Each chunk commits with the job's progress, so a job that is cut
// off goes on where it was and applies every record once.

import type { CallerScope } from "../../core/access/index.ts";
import { note, type Tx } from "../../core/access/index.ts";
import {
  applyDrafts,
  CHUNK_SIZE,
  deleteTargets,
  type Target,
  userSource,
  type WriteOptions,
} from "../../core/claims/index.ts";
import {
  addJobErrors,
  creatorScope,
  type JobContext,
  type JobError,
  jobFile,
  jobKind,
  saveProgress,
  writeChunks,
} from "../../core/jobs/index.ts";
import { blobSource } from "../../core/storage/index.ts";
import { type BatchRecord, type BatchSurvey, batchRecords } from "../../formats/batch/batch-file.ts";
import type { Draft } from "../../values/drafts.ts";
import { attempt, invalid, Refusal } from "../../values/errors.ts";
import {
  type RecordRules,
  readGroupRecord,
  readGroupTarget,
  readIndicatorRecord,
  readIndicatorTarget,
} from "../../values/records.ts";
import { sameName } from "../../values/text.ts";
import { BATCH, batchFileLimits } from "./batches.ts";
import { planForwardLinks } from "./forward-links.ts";
import {
  type BatchInput,
  type BatchProgress,
  errorCount,
  leniencyOfBatch,
  noProgress,
  successCount,
} from "./settings.ts";

/** A chunk also ends at this many characters, so that large records make shorter chunks. */
const CHUNK_CHARACTERS = 2_000_000;

const COUNTS = {
  group: { success: "successGroupCount", error: "errorGroupCount" },
  indicator: { success: "successIndicatorCount", error: "errorIndicatorCount" },
} as const;

interface Placed extends BatchRecord {
  /** Its place in the order of work, from 0. */
  position: number;
}

type Records = () => AsyncGenerator<Placed[]>;

/** What a job does with its records: how it reads one, and how it writes a chunk of them. */
interface Action<T> {
  read(record: Placed): T;
  apply(tx: Tx & CallerScope, inputs: (T | Refusal)[]): Promise<unknown[]>;
}

function writeOptions({ settings }: BatchInput, { leniency }: RecordRules): WriteOptions {
  const byVersion = settings.version === "V2" ? "Replace" : "Append";
  return {
    attributes: settings.attributeWriteType ?? "Append",
    tags: settings.tagWriteType ?? byVersion,
    labels: sameName(settings.securityLabelWriteType ?? byVersion, "Replace") ? "Replace" : "Append",
    fileMerge: settings.fileMergeMode ?? "Merge",
    hashCollision: settings.hashCollisionMode ?? (leniency.incomingHashWins ? "FavorIncoming" : "Refuse"),
    haltOnError: settings.haltOnError ?? false,
  };
}

async function creating(input: BatchInput, rules: RecordRules, records: Records): Promise<Action<Draft>> {
  const read = ({ list, value, inArray }: Placed) =>
    list === "group"
      ? readGroupRecord(value, rules)
      : readIndicatorRecord(value, rules, inArray && !rules.leniency.arrayRecordsMayBePartial);
  async function* drafts(): AsyncGenerator<[number, Draft | Refusal]> {
    for await (const some of records()) for (const record of some) yield [record.position, attempt(() => read(record))];
  }
  const relink = input.survey?.mayLinkForward ? await planForwardLinks(drafts) : undefined;
  return {
    read: (record) => relink?.(record.position, read(record)) ?? read(record),
    apply: (tx, inputs) => applyDrafts(tx, inputs, { ...writeOptions(input, rules), source: userSource(tx) }),
  };
}

const deleting = ({ settings }: BatchInput, rules: RecordRules): Action<Target> => ({
  read: ({ list, value }) => (list === "group" ? readGroupTarget(value) : readIndicatorTarget(value, rules)),
  apply: (tx, targets) => deleteTargets(tx, targets, settings.haltOnError ?? false),
});

const placed = ({ list, index, inArray, line, length, value }: BatchRecord, offset: number): Placed => ({
  list,
  index,
  inArray,
  line,
  length,
  value,
  position: offset + index,
});

/** Groups come first, wherever they stand in the file, since indicators link to them. */
async function openRecords({ store, job, signal }: JobContext, survey: BatchSurvey): Promise<Records> {
  const blob = await jobFile(store, job);
  if (!blob) throw new Error("The batch job has no file.");
  const limits = batchFileLimits(await store.directory());
  return async function* () {
    for (const list of (["group", "indicator"] as const).filter((one) => survey[one] > 0)) {
      const offset = list === "group" ? 0 : survey.group;
      for await (const records of batchRecords(blobSource(store, blob), limits)) {
        signal.throwIfAborted();
        yield records.filter((record) => record.list === list).map((record) => placed(record, offset));
      }
    }
  };
}

/** All that is kept of a record once it is read: enough to name it in an error. */
function placeOf({ list, index, position, line, value }: Placed) {
  const { summary, xid, name } = Object(value);
  const label = [list === "group" ? xid : summary, name, xid].find((one) => typeof one === "string" && one);
  return { list, index, position, line, label: String(label ?? JSON.stringify(value)) };
}

class Chunk<T> {
  readonly places: ReturnType<typeof placeOf>[] = [];
  readonly inputs: (T | Refusal)[] = [];
  #characters = 0;

  /** Tells whether it is now full. */
  add(record: Placed, action: Action<T>): boolean {
    this.places.push(placeOf(record));
    this.inputs.push(attempt(() => action.read(record)));
    this.#characters += record.length;
    return this.places.length >= CHUNK_SIZE || this.#characters >= CHUNK_CHARACTERS;
  }
}

async function* chunks<T>(records: Records, action: Action<T>, from: number) {
  let chunk = new Chunk<T>();
  for await (const some of records()) {
    for (const record of some) {
      if (record.position < from || !chunk.add(record, action)) continue;
      yield chunk;
      chunk = new Chunk();
    }
  }
  if (chunk.places.length > 0) yield chunk;
}

/** Counts the outcomes of a chunk, and gives its errors. */
function tally(progress: BatchProgress, { places }: Chunk<unknown>, outcomes: unknown[]): JobError[] {
  const errors: JobError[] = [];
  places.slice(0, outcomes.length).forEach(({ list, index, position, line, label }, at) => {
    const outcome = outcomes[at];
    const isError = outcome instanceof Refusal;
    if (isError) errors.push({ position, line, text: `${list}[${index}]: ${label}`, reason: outcome.message });
    progress[COUNTS[list][isError ? "error" : "success"]]++;
  });
  return errors;
}

async function runChunks<T>(
  context: JobContext<BatchInput, BatchProgress>,
  input: BatchInput,
  records: Records,
  action: Action<T>,
): Promise<void> {
  const { job } = context;
  const progress = job.progress ?? noProgress();
  const isHalted = () => Boolean(input.settings.haltOnError) && errorCount(progress) > 0;
  if (isHalted()) return;
  await writeChunks(context, chunks(records, action, successCount(progress) + errorCount(progress)), {
    scope: () => creatorScope(context, "Apply a batch file"),
    apply: async (tx, chunk) => addJobErrors(tx, job, tally(progress, chunk, await action.apply(tx, chunk.inputs))),
    async save(tx) {
      await saveProgress(tx, job, progress);
      note(tx, `batch ${job.id}`);
    },
    isHalted,
  });
}

export const batchJob = jobKind({
  type: BATCH,
  async run(context) {
    const { input } = context.job;
    if (!input.survey || input.survey.broken) throw invalid(input.survey?.broken ?? "The job has no file.");
    const directory = await context.store.directory();
    const rules = {
      types: directory.types,
      leniency: leniencyOfBatch(input),
      maxValueLength: directory.setting("maxValueLength"),
    };
    const records = await openRecords(context, input.survey);
    if (input.settings.action === "Delete") await runChunks(context, input, records, deleting(input, rules));
    else await runChunks(context, input, records, await creating(input, rules, records));
  },
});
