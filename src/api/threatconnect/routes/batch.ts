import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { type CallerScope, scopeIn } from "../../../core/access/index.ts";
import { jobErrors } from "../../../core/jobs/index.ts";
import {
  Answer,
  accepted,
  bodyBytes,
  type Call,
  created,
  fileOfType,
  idParam,
  type Locate,
  parseJson,
  route,
} from "../../../core/routes/index.ts";
import {
  type BatchFile,
  type BatchJob,
  type BatchSettings,
  batchFileLimits,
  batchSettings,
  createBatch,
  errorCount,
  findBatch,
  noProgress,
  requireBatchAllowed,
  scopeOfBatch,
  successCount,
  uploadBatch,
} from "../../../features/batch/index.ts";
import { longestRecordIn, MAX_BATCH_BYTES, MAX_BATCH_RECORDS, surveyBatch } from "../../../formats/batch/batch-file.ts";
import { bufferSource, collect, overLimit } from "../../../io/bytes.ts";
import { invalid } from "../../../values/errors.ts";
import { parse } from "../../../values/fields.ts";
import { isFromSdk } from "../dialect.ts";
import { readParts } from "../multipart.ts";
import * as schema from "../schema/index.ts";

const STATUS = {
  created: "Created",
  queued: "Queued",
  running: "Running",
  completed: "Completed",
  failed: "Completed",
} as const;

function countsOf(job: BatchJob) {
  const { survey } = job.input;
  const progress = { ...(job.progress ?? noProgress()) };
  // A failure that ended the job counts as one error, because tcex fetches the errors only if their count is above 0.
  if (job.failure !== null) progress.errorIndicatorCount++;
  const [successes, errors] = [successCount(progress), errorCount(progress)];
  const left = Math.max(0, (survey ? survey.group + survey.indicator : 0) - successes - errors);
  return {
    totals: { successCount: successes, errorCount: errors, unprocessCount: left, unprocessedCount: left },
    progress,
  };
}

/** The answer has the fields of both dialects. Only its top-level status differs between them. */
function batchView({ request }: Call, job: BatchJob): schema.BatchStatus {
  const { totals, progress } = countsOf(job);
  const [batchId, status] = [job.id, STATUS[job.state]];
  const batchStatus = { id: batchId, status, ...totals, ...progress };
  return { status: isFromSdk(request) ? "Success" : status, batchId, ...totals, data: { batchId, batchStatus } };
}

function scopeFor(scope: CallerScope, { owner }: BatchSettings): CallerScope {
  const named = owner === undefined ? scope : scopeIn(scope, owner);
  requireBatchAllowed(named);
  return named;
}

async function surveyed({ scope: { directory }, ticket }: Call, content: Buffer): Promise<BatchFile> {
  if (content.length > MAX_BATCH_BYTES) throw overLimit("The batch file", MAX_BATCH_BYTES);
  // A record is held as text, and again as parsed values.
  await ticket.reserve(2 * longestRecordIn(content));
  return { content, survey: await surveyBatch(bufferSource(content), batchFileLimits(directory)) };
}

/** tcex guesses the charset, so nothing but ASCII may be sent. */
const asciiJson = (value: unknown) =>
  JSON.stringify(value).replace(/[\u007f-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

const batchIn = ({ scope, params }: Call) => findBatch(scope, idParam(params, "batchId"));
const locate: Locate = (caller, params) => scopeOfBatch(caller, idParam(params, "batchId"));
const shared = { batchFailures: true, returns: schema.BatchStatus };

export const batchRoutes = [
  route({
    method: "POST",
    path: "/batch",
    action: "Create a batch job",
    body: batchSettings,
    ...shared,
    handle: async (call) =>
      created(batchView(call, await createBatch(scopeFor(call.scope, call.body), call.body, call.leniency))),
  }),
  route({
    method: "POST",
    path: "/batch/createAndUpload",
    action: "Create a batch job with its file",
    upload: "multipart/form-data",
    ...shared,
    async handle(call) {
      const { scope, request, leniency } = call;
      const bytes = bodyBytes(
        request,
        MAX_BATCH_BYTES + 64 * 1024,
        `The body, whose batch file may be ${MAX_BATCH_BYTES} bytes,`,
      );
      const parts = await readParts(request.headers["content-type"], bytes);
      const [config, content] = [parts.get("config"), parts.get("content")];
      if (!config || !content)
        throw invalid('The body needs two parts: "config" with the settings, and "content" with the file.');
      const settings = parse(batchSettings, parseJson(config, scope.directory, "config"), "config");
      const target = scopeFor(scope, settings);
      return created(batchView(call, await createBatch(target, settings, leniency, await surveyed(call, content))));
    },
  }),
  route({
    method: "POST",
    path: "/batch/:batchId",
    action: "Upload a batch job's file",
    upload: "application/octet-stream",
    locate,
    ...shared,
    async handle(call) {
      const { scope, request } = call;
      const job = await batchIn(call);
      requireBatchAllowed(scope);
      const file = await surveyed(call, await collect(bodyBytes(request, MAX_BATCH_BYTES, "The batch file")));
      return accepted(batchView(call, await uploadBatch(scope, job, file)));
    },
  }),
  route({
    method: "GET",
    path: "/batch/:batchId",
    summary: "Read a batch job's status",
    locate,
    ...shared,
    handle: async (call) => batchView(call, await batchIn(call)),
  }),
  route({
    method: "GET",
    path: "/batch/:batchId/errors",
    summary: "Download a batch job's errors",
    locate,
    ...shared,
    returns: fileOfType("application/octet-stream"),
    async handle(call) {
      const job = await batchIn(call);
      if (job.finished_at === null)
        throw invalid(`Batch ${job.id} is ${STATUS[job.state]}. Its errors are ready once it is Completed.`);
      const errors = await jobErrors(call.scope, job, { start: 0, limit: 2 * MAX_BATCH_RECORDS });
      const entries: schema.BatchError[] = errors.map(({ reason, text }) => ({
        errorReason: reason,
        errorSource: text,
      }));
      if (job.failure !== null) entries.push({ errorReason: job.failure, errorSource: "file" });
      const headers = { "content-type": "application/octet-stream", "content-encoding": "gzip" };
      return new Answer(200, await promisify(gzip)(asciiJson(entries)), headers);
    },
  }),
];
