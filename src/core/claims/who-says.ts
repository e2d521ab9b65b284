// Who says what of an indicator, and whose word decided.

import type { SourceKind } from "../../db/tables.ts";
import { groupBy, type ItemRef } from "../../values/items.ts";
import type { Millis, Stamp } from "../../values/time.ts";
import { DESCRIPTION } from "../../values/types/attribute-types.ts";
import type { Reliability, Verdict } from "../../values/verdicts.ts";
import { type CLAIM_STATES, DECIDED_FIELDS, type DecidedField } from "../../values/verdicts.ts";
import { hidesName, shownName } from "../access/anonymity.ts";
import { findItem, idsOf, type Visible, type VisibleItem } from "../access/read-gate.ts";
import { inSnapshot, type Scope } from "../access/scope.ts";
import { coreWrite, note } from "../access/write-gate.ts";
import { itemsWithKeys } from "../query/by-key.ts";
import { unseal } from "../storage/database.ts";
import { levelsOfTexts } from "./drafts/draft-words.ts";
import { withdrawDisplayed } from "./drafts/person-texts.ts";
import { editClaims } from "./edit.ts";
import { xidKey } from "./entry.ts";
import { type Claim, isListed, isPerson, isRemoved, textKey } from "./rules/claim.ts";
import { deriveItem, voicesOf } from "./rules/derive.ts";
import { currentClaims, endOf, type Moment } from "./rules/liveness.ts";
import { displayedWord } from "./rules/texts.ts";
import { CONFIDENCE, decideVerdict, personsTime, RATING, rankBy, verdictOf } from "./rules/words.ts";
import { afterLoss } from "./split.ts";
import { labelsOfOwner, lifetimesOfOwner, loadClaims } from "./storage/load.ts";

/** All that one source says of the indicator. */
export interface SourceWord {
  /** That of the user, the import, the feed or the organization. */
  id: number;
  kind: SourceKind;
  name: string;
  live: boolean;
  state: (typeof CLAIM_STATES)[number];
  firstSeen: Millis;
  lastSeen: Millis;
  validFrom?: Millis;
  /** When it expires or ages out. */
  expiresAt?: Millis;
  verdict: Verdict;
  reliability: Reliability;
  rating?: number;
  confidence?: number;
  description?: string;
  /** The fields of the indicator that show this source's word. */
  decides: DecidedField[];
}

/** A person's word that outranks the sources. */
export interface Override {
  field: DecidedField;
  value: string | number;
  /** The user, or the import that was sent to overrule. Undefined if the first release did not record who it was. */
  by?: string;
  at: Stamp;
}

export interface WhoSays {
  /** Oldest first. */
  sources: SourceWord[];
  overrides: Override[];
}

function stateOf(claim: Claim, isCurrent: boolean, moment: Moment): SourceWord["state"] {
  if (claim.outdated) return "retracted";
  if (claim.withdrawn) return "withdrawn";
  if (claim.live) return isCurrent ? "live" : "replaced";
  if (claim.dueAt !== undefined) return "notYetValid";
  return endOf(claim, moment) === claim.expiresAt ? "expired" : "aged";
}

/** As the reader may know them. Give it only the sources of claims on items that the reader can see. */
export async function namesOfSources(scope: Scope, ids: readonly number[]): Promise<Map<number, string>> {
  const { db, engine, directory } = unseal(scope);
  const rows = await db
    .selectFrom("source")
    .select(["id", "kind", "name", "series"])
    .where(engine.among("id", ids))
    .execute();
  // An event's source is named by its title, and has its group's XID for a series.
  const xids = rows.flatMap(({ kind, series }) => (kind === "event" && series ? xidKey(series) : []));
  const events = new Set(xids.length > 0 ? (await itemsWithKeys(scope, xids)).map(({ key }) => key) : []);
  function shown({ id, kind, name, series }: (typeof rows)[number]): string {
    if (kind === "user") return shownName(scope, name);
    if (kind === "event") return events.has(xidKey(series ?? "")) ? name : "a MISP event";
    const organization =
      kind === "organization" ? (directory.owners.get(id) ?? { id, name, type: "Organization" }) : undefined;
    return organization && hidesName(scope, { organization }) ? "an anonymous member" : (organization?.name ?? name);
  }
  return new Map(rows.map((row) => [row.id, shown(row)]));
}

/** For each indicator, the names of the sources that give it now or, if none does, of those that did. */
export async function sourceNamesOf(scope: Scope, items: readonly Visible[]): Promise<Map<number, string[]>> {
  if (items.length === 0) return new Map();
  const { db, engine } = unseal(scope);
  const claims = await db
    .selectFrom("claim")
    .select(["item_id", "source_id", "live", "role"])
    .where(engine.among("item_id", idsOf(items)))
    .execute();
  const listed = claims.filter(({ role }) => role === null);
  const names = await namesOfSources(scope, [...new Set(listed.map(({ source_id }) => source_id))]);
  return new Map(
    [...groupBy(listed, ({ item_id }) => item_id)].map(([id, own]) => {
      const speaking = own.some(({ live }) => live) ? own.filter(({ live }) => live) : own;
      return [id, [...new Set(speaking.flatMap(({ source_id }) => names.get(source_id) ?? []))].sort()];
    }),
  );
}

async function readWords(scope: Scope, item: VisibleItem): Promise<WhoSays> {
  const reader = unseal(scope);
  const claims =
    (await loadClaims(reader, [item], await labelsOfOwner(reader, scope.owner.id))).get(item.id)?.claims ?? [];
  const lifetime = (await lifetimesOfOwner(reader, scope.owner.id)).get(item.type);
  const [names, moment] = [
    await namesOfSources(
      scope,
      claims.map(({ speaker }) => speaker.id),
    ),
    { now: Date.now(), lifetime, lastObserved: item.last_observed },
  ];

  // From here on, a text that the reader is not cleared for was never said.
  const levelOf = levelsOfTexts(claims);
  const hidden = claims.filter(({ said }) => said.description && levelOf(said.description) > scope.clearance);
  for (const { said } of hidden) said.description = undefined;

  const [voices, current] = [voicesOf(claims), currentClaims(claims)];
  const { verdict, deciders } = decideVerdict(voices);
  const stillGives = (claim: Claim) => claim.said.description && !isRemoved(claim, textKey(claim.said.description));
  const winners: Record<DecidedField, readonly Claim[]> = {
    verdict: deciders,
    rating: rankBy(voices, verdict, RATING).slice(0, 1),
    confidence: rankBy(voices, verdict, CONFIDENCE).slice(0, 1),
    description: rankBy(voices, verdict, displayedWord("description")).filter(stillGives).slice(0, 1),
  };

  const overrides = DECIDED_FIELDS.flatMap((field): Override[] => {
    const [claim] = winners[field];
    const value = field === "description" ? claim?.said.description?.value : claim?.said[field];
    const at = claim && personsTime(claim, field, claims);
    return claim && value !== undefined && at !== undefined
      ? [{ field, value, by: names.get(claim.speaker.id), at }]
      : [];
  });

  // A source has several claims where it names the value in several records.
  const sources = [...groupBy(claims.filter(isListed), ({ speaker }) => speaker.id)].map(([id, own]): SourceWord => {
    const { rating, confidence, texts, deciders } = deriveItem(
      own.map((claim) => ({ ...claim, said: { ...claim.said, removed: undefined } })),
    );
    const main = (deciders.find(({ live }) => live) ?? own.find(({ live }) => live) ?? deciders[0] ?? own[0]) as Claim;
    return {
      id,
      kind: main.speaker.kind,
      name: names.get(id) ?? "",
      live: main.live,
      state: stateOf(
        main,
        current.some((claim) => own.includes(claim)),
        moment,
      ),
      firstSeen: own.reduce((first, claim) => Math.min(first, claim.firstSeen), main.firstSeen),
      lastSeen: own.reduce((last, claim) => Math.max(last, claim.lastSeen), main.lastSeen),
      validFrom: main.validFrom,
      expiresAt: endOf(main, moment),
      verdict: deciders.every((claim) => verdictOf(claim) === verdictOf(main)) ? verdictOf(main) : "disputed",
      reliability: main.reliability,
      rating,
      confidence,
      description: texts.find(({ text, displayed }) => displayed && text.type === DESCRIPTION)?.text.value,
      decides: DECIDED_FIELDS.filter((field) => winners[field].some((claim) => own.includes(claim))),
    };
  });
  return { sources: sources.sort((one, other) => one.firstSeen - other.firstSeen || one.id - other.id), overrides };
}

/** The item and its claims are read from one state, or a label put on in between could be missed. */
export const whoSays = (scope: Scope, ref: ItemRef): Promise<WhoSays> =>
  unseal(scope).db.isTransaction
    ? findItem(scope, ref).then((item) => readWords(scope, item))
    : inSnapshot(scope, (reader) => whoSays(reader, ref));

export const claimsOn = async (scope: Scope, ref: ItemRef) => (await whoSays(scope, ref)).sources;

/** Withdraws people's scores, description and verdict, so that the sources decide. */
export const withdrawOverrides = (scope: Scope, ref: ItemRef) =>
  coreWrite(scope, async (tx) => {
    await editClaims(tx, ref, (editor) => {
      withdrawDisplayed(editor, "description");
      // A person who created the value as harmless never called it malicious, so they stop being one of its sources.
      const harmless = editor.entry.claims.filter(
        (claim) => isPerson(claim) && isListed(claim) && verdictOf(claim) !== "malicious",
      );
      for (const claim of harmless) claim.role = "edit";
      for (const claim of editor.entry.claims) {
        if (isPerson(claim))
          Object.assign(claim.said, { verdict: undefined, rating: undefined, confidence: undefined });
        else Object.assign(claim.said, { at: undefined, preservedUpTo: undefined });
      }
      editor.entry.changed = true;
      if (harmless.length > 0) afterLoss(editor.set, editor.entry);
    });
    note(tx, "the sources decide");
  });
