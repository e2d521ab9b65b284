// What an indicator's draft does to its row.
import { toFlag } from "../../db/tables.ts";
import type { IndicatorDraft } from "../../values/drafts.ts";
import { invalid, Refusal } from "../../values/errors.ts";
import { isCustom } from "../../values/indicators/indicator-types.ts";
import { needsStoredParts } from "../../values/indicators/indicator-value.ts";
import { fieldsOf, packFields } from "../../values/items.ts";
import { quote } from "../../values/text.ts";
import type { Scope } from "../access/scope.ts";
import { blankItem } from "../items/item-writes.ts";
import { say } from "./claims.ts";
import type { Entry } from "./entry.ts";
import { keysOf, type WorkingSet } from "./working-set.ts";

export function checkNotExcluded({ directory }: Pick<Scope, "directory">, { type, value }: IndicatorDraft): void {
  const exclusion = directory.exclusions.find(type, value);
  if (!exclusion) return;
  throw new Refusal(
    "excluded",
    `Bad Request: the ${type.name} ${quote(value.summary)} is on the system-wide exclusion list, as ${quote(exclusion.summary)}.`,
  );
}

function checkPrivate({ tx }: WorkingSet, { type }: IndicatorDraft, matches: Entry[]): void {
  if (!tx.directory.setting("privateIndicatorsEnabled")) {
    throw invalid("privateFlag needs the instance setting privateIndicatorsEnabled, which is off.");
  }
  if (isCustom(type))
    throw invalid(`privateFlag is only for Address, EmailAddress, File, Host and URL, not for ${type.name}.`);
  if (typeof tx.privateTo !== "number") throw invalid("privateFlag needs a user's organization to be private to.");
  // Otherwise one member could take an indicator away from all the others.
  if (tx.owner.id !== tx.privateTo && matches.some(({ row }) => row.private_to === 0)) {
    throw invalid(`privateFlag cannot hide an indicator that ${quote(tx.owner.name)} already shares.`);
  }
}

export function checkIndicator(set: WorkingSet, draft: IndicatorDraft, matches: Entry[]): void {
  // An indicator that was stored before its exclusion can still be edited.
  if (set.options.source || matches[0]?.row.name !== draft.value.summary) checkNotExcluded(set.tx, draft);
  if (draft.privateFlag) checkPrivate(set, draft, matches);
}

export function addIndicator(set: WorkingSet, draft: IndicatorDraft): Entry {
  const row = blankItem(set.tx, 0, "indicator", draft.type.name, draft.value.summary);
  if (needsStoredParts(draft.type)) row.fields = packFields({ parts: draft.value.parts });
  return set.add(row, keysOf(draft));
}

function applyActive(
  { options: { source } }: WorkingSet,
  { row, claim }: Entry,
  draft: IndicatorDraft,
  isNew: boolean,
): void {
  const isUser = !source || source.kind === "user";
  if (isUser && draft.activeLocked !== undefined) row.active_locked = toFlag(draft.activeLocked);
  if (isUser && draft.active !== undefined) {
    row.active = toFlag(draft.active);
    row.deactivated = toFlag(!draft.active);
  } else if (claim) {
    // A file or feed that calls a value inactive only declines to vouch for it.
    if (draft.active === false) claim.live = 0;
    if (isNew || (claim.live && !row.deactivated)) row.active = claim.live;
  }
}

function applyOccurrences(entry: Entry, { occurrences = [] }: IndicatorDraft): void {
  for (const { fileName: file_name = null, path = null, date = null } of occurrences) {
    entry.occurrences ??= [];
    const isKnown = entry.occurrences.some(
      (known) => known.file_name === file_name && known.path === path && known.date === date,
    );
    if (!isKnown && (file_name || path || date !== null))
      entry.occurrences.push({ item_id: 0, id: 0, file_name, path, date });
  }
}

export function applyIndicator(
  set: WorkingSet,
  entry: Entry,
  draft: IndicatorDraft,
  isNew: boolean,
  firstInRun: boolean,
): void {
  const { tx, options } = set;
  const { row } = entry;
  for (const score of ["rating", "confidence"] as const) {
    const value = draft[score];
    if (value === undefined || !say(set, entry, score, row[score], value, firstInRun) || value === row[score]) continue;
    row[score] = value;
    row.last_modified = tx.now;
  }
  applyActive(set, entry, draft, isNew);
  if (draft.privateFlag !== undefined && typeof tx.privateTo === "number")
    row.private_to = draft.privateFlag ? tx.privateTo : 0;
  if (draft.fields && Object.keys(draft.fields).length > 0)
    row.fields = packFields({ ...fieldsOf(row), ...draft.fields });
  if (draft.occurrences) applyOccurrences(entry, draft);

  // An import moves lastModified. A feed does so only when it brings news, or every run would look like one.
  const isNews = !entry.storedClaim || entry.changed || row.active !== entry.stored?.row.active;
  if (options.source && (options.source.kind !== "feed" || isNews)) row.last_modified = tx.now;
}
