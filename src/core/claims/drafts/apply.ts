// The write path of indicators and groups, for one draft or thousands: load, change the claims in memory, derive, write.

import { setImmediate as nextTurn } from "node:timers/promises";
import { type ItemRow, toFlag } from "../../../db/tables.ts";
import type { Draft, FileRecord, IndicatorDraft, MispRecord, Original } from "../../../values/drafts.ts";
import { attempt, invalid, Refusal } from "../../../values/errors.ts";
import { needsStoredParts, partsOf } from "../../../values/indicators/indicator-value.ts";
import { packFields } from "../../../values/items.ts";
import { inCore, type Tx } from "../../access/write-gate.ts";
import { blankItem, deleteItems } from "../../items/item-writes.ts";
import { correctedFiles, splitCorrected } from "../corrections.ts";
import { checkMayDelete } from "../edit.ts";
import { type Claimed, type Entry, isFile, slotOf, survivorOf } from "../entry.ts";
import { finish } from "../groups/finish.ts";
import { forgetOriginals, keepOriginals } from "../originals/keep.ts";
import { keepMispRecords } from "../originals/misp-records.ts";
import { type Claim, sharesVersions } from "../rules/claim.ts";
import { hashesIn } from "../rules/hashes.ts";
import { afterLoss, loosenCorrected } from "../split.ts";
import { flush } from "../storage/flush.ts";
import { loadItems } from "../storage/load.ts";
import { applyMentions, type Mention } from "../versions.ts";
import { keysOf, type Target, WorkingSet } from "../working-set.ts";
import { stateAsPerson } from "./by-person.ts";
import { isFromEarlierRun, renewRepeated, stateAsSource } from "./by-source.ts";
import { checkDraft, describeTarget, fittedTo, linkTargets } from "./checks.ts";
import { hashesNamed, joinFiles, planFiles } from "./files.ts";
import { type Applied, type ClaimSource, defaultWriteOptions, type Outcome, type WriteOptions } from "./options.ts";
import { draftsAmong, type Input, loadFor, type Slice, slicesOf } from "./slices.ts";

function addItem(set: WorkingSet, draft: Draft): Claimed {
  const row = blankItem(
    set.tx,
    0,
    draft.kind,
    draft.type.name,
    draft.kind === "group" ? draft.name : draft.value.summary,
  );
  if (draft.kind === "group") row.xid = draft.xid;
  else row.active = 0;
  if (draft.kind === "indicator" && needsStoredParts(draft.type)) row.fields = packFields({ parts: draft.value.parts });
  if (draft.dateAdded !== undefined) row.date_added = draft.dateAdded;
  return set.add(row, keysOf(draft));
}

/** These are no one's claim: they are switches on the item itself. */
function applySwitches({ tx }: WorkingSet, entry: Entry, draft: IndicatorDraft, isPerson: boolean): void {
  const { row } = entry;
  if (draft.privateFlag !== undefined && typeof tx.privateTo === "number" && (isPerson || draft.privateFlag)) {
    row.private_to = draft.privateFlag ? tx.privateTo : 0;
  }
  if (isPerson && draft.activeLocked !== undefined) row.active_locked = toFlag(draft.activeLocked);
  if (isPerson && draft.active !== undefined)
    Object.assign(row, { active: toFlag(draft.active), deactivated: toFlag(!draft.active) });
}

interface Result {
  entry: Entry;
  created: boolean;
  firstInRun: boolean;
}

function applyDraft(set: WorkingSet, sent: Draft): Result {
  const { source } = set.options;
  const matches = set.find(keysOf(sent)) as Claimed[];
  const draft = sent.kind === "group" ? fittedTo(set, sent, matches[0]) : sent;
  checkDraft(set, draft, matches);
  const file = draft.kind === "indicator" && draft.type.anySlotIdentifies ? draft : undefined;
  const plan = file && matches.length > 0 ? planFiles(set, file, matches) : undefined;
  const linked = draft.links?.flatMap((link) => linkTargets(set, link)) ?? [];

  // Nothing below refuses.
  const first = matches[0] ?? addItem(set, draft);
  const isPerson = !source || source.kind === "user";
  let firstInRun = false;
  for (const entry of plan && file ? joinFiles(set, file, plan) : [first]) {
    const hashes = file ? hashesNamed(entry, file) : 0;
    firstInRun =
      isPerson || !entry.claims.some(({ speaker, runId }) => speaker.id === source.id && runId === source.runId);
    if (isPerson) stateAsPerson(set, entry, draft, hashes);
    else stateAsSource(set, entry, draft, source, hashes);
    entry.revised = true;
    if (draft.kind === "indicator") applySwitches(set, entry, draft, isPerson);
    for (const other of linked) {
      set.links.push([[entry, draft.kind === "group" ? slotOf(entry, draft.xid) : hashes], other]);
      // An undo must not take away one end of a link that a person made.
      if (isPerson) other[0].row.worked_on ||= 1;
    }
  }
  return { entry: first, created: matches.length === 0, firstInRun };
}

/** Records that name a very large item cost far more than others, so a chunk lets other requests run this often. */
const TURN_MILLISECONDS = 100;

/** Gives each input's result in order. A refusal among the inputs counts as one, and `haltOnError` ends the list at the first. */
async function eachUntilHalted<I, R>(
  inputs: readonly (I | Refusal)[],
  haltOnError: boolean,
  work: (input: I) => R,
): Promise<(R | Refusal)[]> {
  const results: (R | Refusal)[] = [];
  let turnBegan = performance.now();
  for (const input of inputs) {
    if (performance.now() - turnBegan > TURN_MILLISECONDS) {
      await nextTurn();
      turnBegan = performance.now();
    }
    const result = input instanceof Refusal ? input : attempt(() => work(input));
    results.push(result);
    if (haltOnError && result instanceof Refusal) break;
  }
  return results;
}

const withoutRefusals = <T>(inputs: readonly (T | Refusal)[]) =>
  inputs.filter((input): input is T => !(input instanceof Refusal));

/** A feed corrects its own earlier runs, and an import or an event's edit the earlier versions of that record. */
const isCorrectedBy = (claim: Claim, { origin }: Draft, source: ClaimSource) =>
  source.kind === "feed"
    ? isFromEarlierRun(claim, source)
    : origin !== undefined &&
      claim.origin === origin.id &&
      sharesVersions(claim.speaker) &&
      (claim.version ?? 0) < origin.version;

/** A corrected hash contradicts the earlier claim, so that claim first lets go of the old hash. */
function releaseCorrectedHashes(set: WorkingSet, drafts: readonly Draft[], source: ClaimSource): boolean {
  const corrected = new Set<Claimed>();
  for (const draft of drafts) {
    if (draft.kind !== "indicator" || !draft.type.anySlotIdentifies) continue;
    if (source.kind !== "feed" && !draft.origin) continue;
    for (const entry of set.find(keysOf(draft)).filter((one) => set.isVisible(one)) as Claimed[]) {
      const { parts } = draft.value;
      const wrong = hashesIn(
        partsOf(draft.type, entry.row.name).map((part, slot) => (parts[slot] && parts[slot] !== part ? part : "")),
      );
      const claims = entry.claims.filter(
        (one) => one.hashes & wrong && one.hashes & ~wrong && isCorrectedBy(one, draft, source),
      );
      if (claims.length === 0) continue;
      // An import can be undone, so the old hash then stays, as a File of its own.
      if (source.kind === "import") loosenCorrected(entry, claims);
      else for (const claim of claims) claim.hashes &= ~wrong;
      corrected.add(entry);
    }
  }
  for (const entry of corrected) afterLoss(set, entry);
  return corrected.size > 0;
}

/** An import moves lastModified. A feed does so only when it brings news, or every run would look like one. */
function finishClaims(set: WorkingSet, source: ClaimSource): Set<Entry> {
  const news = new Set<Entry>();
  for (const entry of set.claimed.filter(({ revised, stored }) => revised && stored)) {
    const count = entry.claims.length;
    const isNews = source.kind === "user" || renewRepeated(entry, source) || sharesVersions(source);
    if (isNews && entry.row.kind === "indicator") entry.row.last_modified = set.tx.now;
    if (isNews) news.add(entry);
    if (isNews && entry.claims.length < count && isFile(entry.row)) afterLoss(set, entry);
  }
  return news;
}

/** What is left to do once every slice is written. */
interface Rest {
  correctedFiles: number[];
  originals: Original[];
  mispRecords: MispRecord[];
}

async function applySlice({ inputs, set }: Slice, rest: Rest): Promise<Outcome[]> {
  const { tx, options, facts } = set;
  const { source } = options;
  if (
    source &&
    (source.kind === "feed" || sharesVersions(source)) &&
    releaseCorrectedHashes(set, draftsAmong(inputs), source)
  ) {
    await flush(set);
    set = await loadFor(new WorkingSet(tx, options, facts), draftsAmong(inputs));
  }
  const mentions: Mention[] = [];
  const results = await eachUntilHalted(inputs, options.haltOnError, (input: FileRecord) => {
    if (input.kind === "original") return void rest.originals.push(input);
    if (input.kind === "misp") return void rest.mispRecords.push(input);
    const result = input.kind === "retraction" ? undefined : applyDraft(set, input);
    if (input.origin) mentions.push({ ...input.origin, retracted: !result });
    return result;
  });
  const news = source && finishClaims(set, source);
  if (source && mentions.length > 0) await applyMentions(set, source, mentions);
  const regrouped = await finish(set);
  if (source && sharesVersions(source)) rest.correctedFiles.push(...correctedFiles(set));
  return results.map((result, index) => {
    if (result instanceof Refusal) return result;
    if (!result) return { id: 0, created: false, changed: false, firstInRun: false };
    const { created, firstInRun } = result;
    const entry = survivorOf(result.entry);
    const draft = inputs[index] as Draft;
    return {
      id: (draft.kind === "group" && regrouped.get(draft.xid)) || entry.row.id,
      created,
      changed: entry.row.changed_at > tx.ledger.firstStamp || Boolean(news?.has(entry)),
      firstInRun,
    };
  });
}

export async function applyDrafts(writing: Tx, inputs: readonly Input[], options: WriteOptions): Promise<Outcome[]> {
  const [tx, { source, haltOnError }] = [inCore(writing), options];
  const rest: Rest = { correctedFiles: [], originals: [], mispRecords: [] };
  const outcomes: Outcome[] = [];
  for await (const slice of slicesOf(tx, inputs, options)) {
    for (const outcome of await applySlice(slice, rest)) outcomes.push(outcome);
    if (haltOnError && outcomes.at(-1) instanceof Refusal) break;
  }
  await splitCorrected(tx, rest.correctedFiles);
  if (source && rest.originals.length > 0) await keepOriginals(tx, source, rest.originals);
  if (source && rest.mispRecords.length > 0) await keepMispRecords(tx, source, rest.mispRecords);
  return outcomes;
}

/** One REST call's draft. It joins no Files, and its refusal is thrown. */
export async function applyOne(tx: Tx, draft: Draft, source?: ClaimSource): Promise<Applied> {
  const [outcome] = await applyDrafts(tx, [draft], { ...defaultWriteOptions, source, fileMerge: "Refuse" });
  if (!outcome || outcome instanceof Refusal) throw outcome;
  return outcome;
}

/** Deletes what each target names, with all its claims. One that is absent or hidden is a refusal. */
export async function deleteTargets(
  writing: Tx,
  targets: readonly (Target | Refusal)[],
  haltOnError: boolean,
): Promise<(ItemRow[] | Refusal)[]> {
  const set = new WorkingSet(inCore(writing), defaultWriteOptions);
  await loadItems(
    set,
    withoutRefusals(targets).flatMap((target) => keysOf(target).keys),
    [],
  );
  const mayDelete = await checkMayDelete(
    set.tx,
    set.entries.map(({ row }) => row),
  );
  const results = await eachUntilHalted(targets, haltOnError, (target: Target) => {
    const rows = set
      .find(keysOf(target))
      .filter((entry) => set.isVisible(entry))
      .map(({ row }) => row);
    if (rows.length === 0) throw invalid(`There is no ${describeTarget(target)} to delete.`);
    rows.forEach(mayDelete);
    return rows;
  });
  const doomed = [...new Set(withoutRefusals(results).flat())];
  await forgetOriginals(set.tx, doomed);
  await deleteItems(set.tx, doomed);
  return results;
}
