// Warning lists that are fetched from a URL. Losing entries would let known-good values be blocked, so an answer that
// is in any doubt leaves the old ones in force.

import { createHash } from "node:crypto";
import { type Actor, administer, type Caller, requireInstanceAdmin } from "../../core/access/index.ts";
import { jobKind, jobType } from "../../core/jobs/index.ts";
import { blobSource, bookkeep, isDue, type Transaction, tables, withStagedBlob } from "../../core/storage/index.ts";
import type { WarningSourceRow } from "../../db/tables.ts";
import { errorAtEnd, type Glimpse, glimpseOf, showsItsEnd } from "../../formats/broken-answers.ts";
import type { Validators } from "../../io/download.ts";
import { unpack } from "../../io/unpack.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { option } from "../../values/options.ts";
import { quote } from "../../values/text.ts";
import { DAY, SECOND } from "../../values/time.ts";
import { sizeOf } from "../../values/warnings/chunks.ts";
import { delayAfter, type Fetchable, fetchFrom, longestDelay, newRequest } from "../downloads/index.ts";
import { type Draft, type Saving, saveDraft, storeDraft } from "./save.ts";
import { type FileOptions, readDraft } from "./upload.ts";
import { allWarningLists, findWarningList, type WarningList } from "./warning-lists.ts";

export interface NewFetchedList extends Omit<FileOptions, "fileName"> {
  url: string;
  header?: string[];
  every?: number;
  /** Accepts an answer that is in doubt. */
  force?: boolean;
}

interface Fetching extends Omit<Fetchable, "subject">, FileOptions {
  /** How many entries the list has now. */
  sizeBefore: number;
  force?: boolean;
}

function doubtAbout(draft: Draft, content: Glimpse, sizeBefore: number, mayBeCutOff?: boolean) {
  const [size, error] = [sizeOf(draft.chunks), errorAtEnd(content)];
  if (error && draft.rejectedCount > 0) return `The answer ends with an error: ${quote(error)}.`;
  if (draft.rejectedCount > size && sizeBefore > size) return "Most lines of the answer cannot be read.";
  if (size < sizeBefore / 2) return `The answer has ${size} entries, which is under half of the list's ${sizeBefore}.`;
  if (mayBeCutOff && size < sizeBefore && !showsItsEnd(content)) {
    return `The answer has ${size} of the list's ${sizeBefore} entries, and does not state its length, so it may be cut off.`;
  }
  return undefined;
}

function digestOf({ type, matchingAttributes, chunks }: Draft): string {
  const hash = createHash("sha256").update(JSON.stringify([type, matchingAttributes]));
  for (const chunk of chunks) hash.update(JSON.stringify(chunk));
  return hash.digest("base64url");
}

interface Fetched {
  validators: Validators;
  /** Absent if the list has not changed since the answer that the validators identify. */
  draft?: Draft;
}

function fetchDraft(actor: Actor, { request, validators, signal, sizeBefore, force, ...options }: Fetching) {
  const { store, directory } = actor;
  return fetchFrom(
    actor,
    { subject: "The warning list", request, validators, signal },
    async (answer): Promise<Fetched> => {
      if (!answer.body) return { validators: answer.validators };
      return withStagedBlob(store, answer.body, async (blob) => {
        const content = await unpack(blobSource(store, blob), directory.setting("maxUploadBytes"));
        const draft = await readDraft(actor, content, options);
        const doubt = !force && doubtAbout(draft, await glimpseOf(content), sizeBefore, answer.mayBeCutOff);
        if (doubt) throw invalid(`${doubt} Nothing was changed. If that is right, use ${option("force")}.`);
        return { validators: answer.validators, draft };
      });
    },
  );
}

const afterSuccess = (every: number, validators: Validators) => ({
  fetched_at: Date.now(),
  next_run_at: Date.now() + every,
  validators: JSON.stringify(validators),
  failures: 0,
  failure: null,
});

/** It is fetched at once, and nothing is stored unless that works. */
export async function addFromUrl(
  actor: Caller,
  { url, header, every = DAY, ...options }: NewFetchedList,
  saving: Saving,
) {
  requireInstanceAdmin(actor);
  const request = newRequest(actor, url, header);
  // Every user sees the name, and a path may hold a key, so only the name of a file is taken from it.
  const { hostname, pathname } = new URL(url);
  const fileName = /[\w.-]{1,100}\.\w{2,4}$/.exec(pathname)?.[0] ?? hostname;
  const fetching = { ...options, fileName, request, validators: {}, sizeBefore: 0 };
  const { draft, validators } = await fetchDraft(actor, fetching);
  if (!draft) throw new Error("A request without validators was answered as unchanged.");
  const source = { request, chosen_type: options.type ?? null, every, digest: digestOf(draft) };
  return saveDraft(actor, { ...draft, source: { ...source, ...afterSuccess(every, validators) } }, saving);
}

/** False if the list was removed, or given another URL or interval, while it was being fetched. */
async function record(tx: Transaction, source: WarningSourceRow, changes: Partial<WarningSourceRow>) {
  const { numUpdatedRows } = await tables(tx)
    .updateTable("warning_source")
    .set(changes)
    .where("list_id", "=", source.list_id)
    .where("request", "=", source.request)
    .where("every", "=", source.every)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

async function refresh(actor: Actor, list: WarningList, { force, signal }: Pick<Fetching, "force" | "signal">) {
  const { name, description, source } = list;
  if (!source) throw invalid(`${quote(name)} is not fetched from a URL.`);
  const { request, every } = source;
  const fetching = { name, description, type: source.chosen_type ?? undefined, request, sizeBefore: list.size };
  const { draft, validators } = await fetchDraft(actor, {
    ...fetching,
    validators: force ? {} : JSON.parse(source.validators),
    force,
    signal,
  }).catch(async (error) => {
    if (!(error instanceof Refusal)) throw error;
    const failures = source.failures + 1;
    const next_run_at = Date.now() + delayAfter(every, failures, error);
    await bookkeep(actor.store, (tx) => record(tx, source, { failures, failure: error.message, next_run_at }));
    throw error;
  });
  const outcome = { ...afterSuccess(every, validators), digest: draft ? digestOf(draft) : source.digest };
  // New entries make every block list be worked out again, so the same ones are not stored twice.
  if (!draft || outcome.digest === source.digest) await bookkeep(actor.store, (tx) => record(tx, source, outcome));
  else {
    await administer(actor, async (tx) => {
      if (!(await record(tx, source, outcome))) return;
      await storeDraft(tx, {
        ...draft,
        description: undefined,
        source: { ...source, ...outcome },
        basedOn: list.version,
      });
    });
  }
  return { rejected: draft?.rejected ?? [], rejectedCount: draft?.rejectedCount ?? 0 };
}

export async function refreshWarningList(actor: Actor, name: string, force?: boolean) {
  requireInstanceAdmin(actor);
  const before = await findWarningList(actor, name);
  const rejections = await refresh(actor, before, { force });
  const list = await findWarningList(actor, name);
  return { list, replaced: list.version !== before.version, ...rejections };
}

export const warningListRefreshJob = jobKind({
  type: jobType("warning list refresh"),
  every: 3 * SECOND,
  async run({ store, signal, log }) {
    const actor = { store, directory: await store.directory(), action: "Refresh a warning list" };
    for (const list of await allWarningLists(actor)) {
      const { source } = list;
      if (!source || !isDue(source.next_run_at, Date.now(), longestDelay(source.every, source.failures))) continue;
      await refresh(actor, list, { signal }).catch((error) => {
        if (!(error instanceof Refusal)) throw error;
        log.warn({ warningList: list.name, failure: error.message }, "a warning list could not be refreshed");
      });
    }
  },
});
