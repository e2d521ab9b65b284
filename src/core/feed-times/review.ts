// Exclusions and warning lists change how an indicator goes out without changing the indicator. So each one is
// reviewed before a reader gets it, and all are reviewed again when those rules change. What goes out differently from
// how it was sent gets a new feed time. This happens when somebody reads, so that it costs ingest nothing.
import { deleteRows, insertRows, type Writer } from "../../db/rows.ts";
import type { ItemRow, ReviewNoteRow, ReviewRow } from "../../db/tables.ts";
import type { IndicatorType } from "../../values/indicators/indicator-types.ts";
import type { Stamp } from "../../values/time.ts";
import { lastWrite } from "../access/read-gate.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { storedValue } from "../items/indicators.ts";
import { serverScope } from "../jobs/server-scope.ts";
import { unseal } from "../storage/database.ts";
import { inTurn } from "../storage/turns.ts";
import { nextIndicators, progressOf, STEP_SIZE, type Step, saveStep } from "./progress.ts";

export interface Finding {
  isExcluded: boolean;
  /** What remains of a block that has exclusions in it. */
  pieces?: string[];
  warningLists: string[];
}

export interface Reviewer {
  /** Differs whenever `examine` may answer differently, and is the same on every node. */
  basis: string;
  examine(value: { type: IndicatorType; summary: string; parts: string[] }): Finding;
}

export type ReviewerIn = (scope: Scope) => Promise<Reviewer>;

type Note = Omit<ReviewNoteRow, "item_id">;
const NO_NOTE: Note = { withheld: null, pieces: null, warning_lists: null };

/** An indicator with its saved note, and the note that it should have instead. */
export interface Revision {
  item: Pick<ItemRow, "id" | "changed_at"> & Note;
  note: Note;
}

const isSame = (one: Note, other: Note) =>
  one.withheld === other.withheld && one.pieces === other.pieces && one.warning_lists === other.warning_lists;

/** `wasOffered` says that a reader may have the indicator, and so must be told if it ends. */
function noteOn(item: Pick<ItemRow, "verdict">, finding: Finding, wasOffered: boolean): Note {
  if (item.verdict !== null || finding.isExcluded) return { ...NO_NOTE, withheld: wasOffered ? "ended" : "unsent" };
  const warning_lists = finding.warningLists.length > 0 ? JSON.stringify(finding.warningLists) : null;
  return { withheld: null, pieces: finding.pieces?.join() ?? null, warning_lists };
}

async function replaceNotes(writer: Writer, notes: ReviewNoteRow[]): Promise<void> {
  if (notes.length === 0) return;
  const keys = notes.map(({ item_id }) => ({ item_id }));
  await deleteRows(writer, "review_note", keys);
  const ids = keys.map(({ item_id }) => item_id);
  const items = await writer.db.selectFrom("item").select("id").where(writer.engine.among("id", ids)).execute();
  const stillStored = new Set(items.map(({ id }) => id));
  await insertRows(
    writer,
    "review_note",
    notes.filter((note) => stillStored.has(note.item_id) && !isSame(note, NO_NOTE)),
  );
}

/** Reviews the next indicators. Call it in a snapshot. It gives undefined if no indicator is waiting. */
export async function nextStep(scope: Scope, before: ReviewRow, { basis, examine }: Reviewer) {
  const { engine, db } = unseal(scope);
  await engine.preferIndexOrder(db);
  const after = basis === before.basis ? before.reviewed_until : 0;
  const items = await nextIndicators(scope, after)
    .leftJoin("review_note", "review_note.item_id", "item.id")
    .select(["id", "changed_at", "type", "name", "fields", "verdict", "active", "withheld", "pieces", "warning_lists"])
    .execute();
  if (items.length === 0 && basis === before.basis && before.sent_until >= after) return undefined;

  const [revisions, resend]: [Revision[], Step["resend"]] = [[], []];
  for (const item of items) {
    const { type, parts } = storedValue(scope, item);
    const wasOffered = item.id <= before.sent_id && item.withheld !== "unsent";
    const note = noteOn(item, examine({ type, summary: item.name, parts }), wasOffered);
    if (isSame(note, item)) continue;
    revisions.push({ item, note });
    if (item.active && item.changed_at <= before.sent_until) resend.push(item);
  }

  const reviewed_until = items[STEP_SIZE - 1]?.changed_at ?? (await lastWrite(scope));
  const progress = { ...before, basis, revision: scope.directory.installation.revision, reviewed_until };
  if (items.length < STEP_SIZE && resend.length === 0) {
    // Ids rise with time, so whatever the owner adds from now on has a higher one.
    const newest = await db
      .selectFrom("item")
      .select((eb) => eb.fn.max("id").as("id"))
      .executeTakeFirst();
    Object.assign(progress, { sent_until: reviewed_until, sent_id: Math.max(before.sent_id, newest?.id ?? 0) });
  }
  const notes = revisions.map(({ item, note }) => ({ item_id: item.id, ...note }));
  const write = (writer: Writer) => replaceNotes(writer, notes);
  return { progress, resend, write, revisions, isLast: items.length < STEP_SIZE };
}

/** Whether readers may be given all that has been reviewed by these rules. */
const isComplete = (progress: ReviewRow, { basis }: Reviewer) =>
  progress.basis === basis && progress.sent_until === progress.reviewed_until;

async function review(reader: Scope, reviewerIn: ReviewerIn): Promise<Stamp> {
  let wanted = await lastWrite(reader);
  for (;;) {
    const scope = await serverScope(reader.store, reader.owner.id, "Send again over TAXII");
    const reviewer = await reviewerIn(scope);
    const { progress, step, now } = await inSnapshot(scope, async (scope) => {
      const progress = await progressOf(unseal(scope), scope.owner.id);
      const isEnough = isComplete(progress, reviewer) && progress.sent_until >= wanted;
      if (isEnough) return { progress, now: progress.sent_until };
      return { progress, step: await nextStep(scope, progress, reviewer), now: await lastWrite(scope) };
    });
    // Another node has seen newer rules, which this one must load before it goes on.
    if (progress.revision > scope.directory.installation.revision) continue;
    if (!step) return now;
    await saveStep(scope, step);
    // The new feed times belong in this answer too.
    if (step.resend.length > 0) wanted = await lastWrite(reader);
  }
}

/**
 * Reviews every change that was acknowledged before this call. It gives the feed time up to which a reader may be
 * served. Do not call it inside a write or a snapshot.
 */
export const reviewIndicators = (reader: Scope, reviewerIn: ReviewerIn): Promise<Stamp> =>
  inTurn(reader.store, `review ${reader.owner.id}`, () => review(reader, reviewerIn));
