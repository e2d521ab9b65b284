// What refuses a draft. Checking comes first and changes nothing, so that a record applies whole or not at all.
import type { Draft, GroupDraft, IndicatorDraft, LinkDraft, LinkTarget } from "../../../values/drafts.ts";
import { invalid, Refusal } from "../../../values/errors.ts";
import { isCustom } from "../../../values/indicators/indicator-types.ts";
import { fold, quote } from "../../../values/text.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";
import type { Scope } from "../../access/scope.ts";
import { checkMayTurnPrivate } from "../../items/item-writes.ts";
import { type Claimed, type Entry, isFile, slotOf, survivorOf } from "../entry.ts";
import { DISPLAYED } from "../rules/claim.ts";
import { deriveItem } from "../rules/derive.ts";
import { hashesIn } from "../rules/hashes.ts";
import { hashesOfItem } from "../storage/load.ts";
import { keysOf, type LinkEnd, type WorkingSet } from "../working-set.ts";
import { checkGrowth } from "./growth.ts";

export function describeTarget(target: LinkTarget): string {
  if ("groupId" in target) return `group with the id ${target.groupId}`;
  return "xid" in target
    ? `group with the XID ${quote(target.xid)}`
    : `${target.type.name} ${quote(target.value.summary)}`;
}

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
  for (const { row } of matches) checkMayTurnPrivate(tx, row, tx.privateTo);
}

function checkIndicator(set: WorkingSet, draft: IndicatorDraft, matches: Entry[]): void {
  // An indicator that was stored before its exclusion can still be edited.
  if (set.options.source || !draft.value.keys.every((key) => matches[0]?.keys.includes(key)))
    checkNotExcluded(set.tx, draft);
  if (draft.privateFlag) checkPrivate(set, draft, matches);
}

/**
 * A file's object updates the group that has its XID, whatever that group's type. So does a record for a group that was
 * merged into one of another type. Only the fields that the stored type has are then taken.
 */
export function fittedTo({ options }: WorkingSet, draft: GroupDraft, match?: Claimed): GroupDraft {
  if (!match || match.row.type === draft.type.name) return draft;
  const isFromFile = ["import", "feed", "event"].includes(options.source?.kind ?? "");
  const isOfItsPiece = match.groupPieces?.some(({ xid, type }) => xid === draft.xid && type === draft.type.name);
  if (!isFromFile && !isOfItsPiece) return draft;
  const type = groupTypeNamed(match.row.type);
  const fits = ([name]: [string, unknown]) =>
    name === "externalId" || (name in type.fields && type.fields[name] === draft.type.fields[name]);
  return { ...draft, type, fields: Object.fromEntries(Object.entries(draft.fields).filter(fits)) };
}

function checkGroup({ type, xid, fields }: GroupDraft, [match]: Claimed[]): void {
  if (match && match.row.type !== type.name) {
    throw invalid(`The XID ${quote(xid)} belongs to a group of the type ${match.row.type}, not ${type.name}.`);
  }
  const stored = (match && "malware" in type.fields && deriveItem(match.claims).fields) || {};
  if ((fields.malware ?? stored.malware) && !(fields.password ?? stored.password)) {
    throw invalid("When malware is true, password is required. It is the password of the zip file.");
  }
  if (fields.malware && (fields.content ?? stored.content) === "plain") {
    throw invalid("malware cannot be true while the stored file is not a password-protected zip. Upload one first.");
  }
}

function checkLabels(set: WorkingSet, draft: Draft): void {
  const labels = [...(draft.labels ?? []), ...(draft.attributes ?? []).flatMap((attribute) => attribute.labels ?? [])];
  const defined = new Set(
    labels.filter((one) => one.description !== undefined || one.color !== undefined).map(({ name }) => fold(name)),
  );
  for (const { name } of labels) {
    if (set.labels.has(fold(name)) || defined.has(fold(name))) continue;
    throw invalid(`The security label ${quote(name)} does not exist. Give it a description and a color to create it.`);
  }
}

/** Refuses a draft that cannot be applied to the items that it matches. */
export function checkDraft(set: WorkingSet, draft: Draft, matches: Claimed[]): void {
  if (!matches.every((entry) => set.isVisible(entry))) {
    throw new Refusal(
      "roleTooLow",
      `The ${describeTarget(draft)} exists in this owner, and you are not cleared to see it.`,
    );
  }
  if (draft.kind === "group") checkGroup(draft, matches);
  else checkIndicator(set, draft, matches);
  checkGrowth(draft, matches, set.options);
  const { attributeTypes } = set.tx.directory;
  for (const { type, value } of draft.attributes ?? []) attributeTypes.check(type, value);
  for (const { field, type } of DISPLAYED) {
    const value = draft[field];
    if (value?.trim()) attributeTypes.check(type, value);
  }
  if (draft.labels || draft.attributes) checkLabels(set, draft);
}

/** The items that a link names. It is refused if there is none, unless it is optional. */
export function linkTargets(set: WorkingSet, link: LinkDraft): LinkEnd[] {
  const candidates =
    "groupId" in link
      ? [set.byId.get(link.groupId)].filter((entry) => entry?.row.kind === "group")
      : set.find(keysOf(link));
  const found = candidates.filter((entry): entry is Entry => entry !== undefined && set.isVisible(entry));
  if (found.length === 0 && !link.optional) throw invalid(`There is no ${describeTarget(link)} to associate with.`);
  const named = "value" in link ? hashesIn(link.value.parts) : 0;
  const partOf = (entry: Entry) =>
    "xid" in link ? slotOf(entry, link.xid) : isFile(entry.row) ? named & hashesOfItem(entry.row) : 0;
  return found.map((entry) => [survivorOf(entry), partOf(entry)]);
}
