// A claim: one source vouching for one item.
import type { Draft } from "../../values/drafts.ts";
import type { Stamp } from "../../values/time.ts";
import type { Entry } from "./entry.ts";
import type { WorkingSet } from "./working-set.ts";

export type SaidField = "rating" | "confidence" | "description" | "source";
type Value = number | string | null;

/** What an import or feed set on an item, as `[what it replaced, what it set]`, and the write in which it first did. */
export type Said = { at: Stamp } & Partial<Record<SaidField, [Value, Value]>>;

/** Makes or renews the source's claim. True if this run had not named the item before. */
export function renewClaim({ tx, options: { source } }: WorkingSet, entry: Entry, draft: Draft): boolean {
  if (!source) return true;
  const given = draft.kind === "indicator" ? draft : undefined;
  const expiries = given ? [given.expiresAt, source.expiresAt].filter((time) => time !== undefined) : [];
  const previous = entry.claim;
  const firstInRun = !previous || previous.run_id !== (source.runId ?? 0);
  let expires_at = expiries.length > 0 ? Math.min(...expiries) : null;
  // A value that one file lists twice lives as long as either line says.
  if (!firstInRun && expires_at !== null) expires_at = previous.expires_at && Math.max(previous.expires_at, expires_at);
  const lastSeen = given?.lastSeen ?? tx.now;
  entry.claim = {
    item_id: 0,
    source_id: source.id,
    run_id: source.runId ?? null,
    live: expires_at === null || expires_at > tx.now ? 1 : 0,
    first_seen: Math.min(previous?.first_seen ?? lastSeen, given?.firstSeen ?? lastSeen),
    last_seen: Math.max(previous?.last_seen ?? lastSeen, lastSeen),
    expires_at,
    said: previous?.said ?? null,
  };
  return firstInRun;
}

/**
 * Records that the source sets `field`, so that an undo can put the old value back. False if it
 * should not: a feed that repeats itself must not overrule an analyst or another feed on every run.
 */
export function say(
  { tx, options: { source } }: WorkingSet,
  { claim }: Entry,
  field: SaidField,
  old: Value,
  value: Value,
  firstInRun: boolean,
) {
  if (!claim || !source || source.kind === "user") return true;
  const said: Said = claim.said ? JSON.parse(claim.said) : { at: tx.ledger.firstStamp };
  const earlier = said[field];
  if (source.kind === "feed" && earlier && (earlier[1] === value || !firstInRun)) return false;
  said[field] = [earlier ? earlier[0] : old, value];
  claim.said = JSON.stringify(said);
  return true;
}
