// What becomes of an item when claims are taken from it: it may go, stay only for a person's sake, or, if it is a
// File, fall apart into the Files that it was made of.

import { type ItemRow, type Tables, toFlag } from "../../db/tables.ts";
import { given } from "../../values/fields.ts";
import { File } from "../../values/indicators/indicator-types.ts";
import { partsOf, valueFrom } from "../../values/indicators/indicator-value.ts";
import { fieldsOf } from "../../values/items.ts";
import { groupTypeNamed } from "../../values/types/group-types.ts";
import { type Claimed, isFile } from "./entry.ts";
import { type Claim, isListed, type Statement } from "./rules/claim.ts";
import { connectedHashes, correctedJoins, onlyHashes, singleHashes } from "./rules/hashes.ts";
import { blankClaim } from "./rules/words.ts";
import { hashesOfItem } from "./storage/load.ts";
import { SOMEBODY } from "./storage/stored.ts";
import type { LinkEnd, WorkingSet } from "./working-set.ts";

/** An item that stays only because a person worked on it keeps what it needs to be whole, and to stay as hidden. */
function keep({ tx }: WorkingSet, entry: Claimed, { row, shown }: Pick<Claimed, "row" | "shown">): void {
  const claim = blankClaim(SOMEBODY, "kept", hashesOfItem(entry.row), tx.now);
  const said: Statement = { labels: [...shown.labels] };
  if (row.kind === "group") {
    const { requiredOnCreate = [], requiredOnUpdate = [] } = groupTypeNamed(row.type);
    const required = [...requiredOnCreate, ...requiredOnUpdate].map((name) => [name, fieldsOf(row)[name]]);
    Object.assign(said, { name: row.name, fields: given(Object.fromEntries(required)) });
  } else said.verdict = row.verdict ?? "malicious";
  const isEarlierKeep = ({ role, speaker, said }: Claim) =>
    role === "kept" && speaker.id === SOMEBODY.id && !said.fields;
  entry.claims = entry.claims.filter((one) => !isEarlierKeep(one));
  for (const { role, said } of entry.claims) if (role === "kept") said.verdict = undefined;
  entry.claims.push({ ...claim, said });
}

type Piece = Tables["file_piece"];

/** A switch that was on before the join goes back to the piece that had it. One turned on since goes to every part. */
function switchesOf(row: ItemRow, own: readonly Piece[], all: readonly Piece[]) {
  const isOwn = (name: "private_to" | "worked_on" | "active_locked" | "deactivated") =>
    own.some((piece) => piece[name]) || !all.some((piece) => piece[name]);
  return {
    private_to: isOwn("private_to") ? row.private_to : 0,
    active_locked: toFlag(row.active_locked && isOwn("active_locked")),
    deactivated: toFlag(row.deactivated && isOwn("deactivated")),
  };
}

/** A label that was given while the hashes were one File stays on each of them. */
function labelsGivenMeanwhile(claims: readonly Claim[], hashes: number): Claim[] {
  return claims
    .filter((claim) => !(claim.hashes & hashes) && (claim.said.labelledHashes ?? 0) & hashes)
    .map(({ speaker, runId, firstSeen, said: { labels, removed } }) => ({
      ...blankClaim(speaker, "kept", hashes, firstSeen),
      runId,
      said: { labels, removed },
    }));
}

function splitFile(set: WorkingSet, entry: Claimed, sets: readonly number[]): Claimed[] {
  const { claims, pieces, shown } = entry;
  const whole = { ...entry.row };
  const parts = sets.map((hashes, index): Claimed => {
    const own = pieces.filter((piece) => piece.hashes & hashes && sets.find((one) => one & piece.hashes) === hashes);
    const [oldest] = own.toSorted((one, other) => one.piece_id - other.piece_id);
    const isHeir = pieces.length > 0 ? own.some(({ piece_id }) => piece_id === whole.id) : index === 0;
    const { summary, keys } = valueFrom(File, onlyHashes(partsOf(File, whole.name), hashes));
    const part = isHeir
      ? entry
      : set.add({ ...whole, id: oldest?.piece_id ?? 0 }, { keyType: entry.keyType, keys: [] });
    const mine = claims.filter((claim) => claim.hashes & hashes);
    const wasWorkedOn = mine.some(({ role }) => role === "edit") || own.some((piece) => piece.worked_on);
    const date_added = own.length > 0 ? Math.min(...own.map((piece) => piece.date_added)) : whole.date_added;
    Object.assign(part.row, switchesOf(whole, own, pieces), {
      name: summary,
      date_added,
      worked_on: toFlag(wasWorkedOn),
    });
    const stillJoined = own.length > 1 || own.some((piece) => piece.hashes !== hashes);
    Object.assign(part, {
      claims: [...mine, ...labelsGivenMeanwhile(claims, hashes)],
      shown,
      pieces: stillJoined ? own : [],
      revised: true,
      lostClaim: true,
    });
    set.setKeys(part, keys);
    return part;
  });
  if (!parts.includes(entry)) entry.gone = true;
  set.splits.set(
    entry,
    parts.map((part, index): LinkEnd => [part, sets[index] ?? 0]),
  );
  return parts;
}

/** A claim that was corrected becomes a copy for each hash, so that it joins nothing. */
export function loosenCorrected(entry: Claimed, corrected = correctedJoins(entry.claims)): void {
  const copiesOf = (claim: Claim) => {
    const together = onlyHashes(partsOf(File, entry.row.name), claim.hashes);
    return singleHashes(claim.hashes).map((hashes) => ({ ...claim, hashes, said: { ...claim.said, together } }));
  };
  entry.claims = entry.claims.flatMap((claim) => (corrected.includes(claim) ? copiesOf(claim) : claim));
}

/** Call it after taking claims from an item, or hashes from a claim. */
export function afterLoss(set: WorkingSet, entry: Claimed): void {
  const before = { row: { ...entry.row }, shown: entry.shown };
  Object.assign(entry, { revised: true, changed: true, lostClaim: true });
  if (isFile(entry.row)) loosenCorrected(entry);
  // Labels that a File only inherited do not make it an item.
  const reasons = entry.claims.filter(({ role, said }) => role !== "kept" || said.verdict || said.name || !said.labels);
  const sets = isFile(entry.row) && entry.claims.some(isListed) ? connectedHashes(reasons) : [];
  const fallsApart = sets.length > 1 || (sets.length === 1 && sets[0] !== hashesOfItem(entry.row));
  for (const part of fallsApart ? splitFile(set, entry, sets) : [entry]) {
    if (part.claims.some(isListed)) continue;
    if (part.row.worked_on) keep(set, part, before);
    else part.gone = true;
  }
}
