// How each item goes out: as the objects that sources sent for it, as an object of our own, or as both.
import { stixTypeOf } from "../../formats/stix/bundle/own-objects.ts";
import type { Edits } from "../../formats/stix/bundle/records.ts";
import { uuidOf } from "../../formats/stix/indicator.ts";
import { itemsWithIds, type VisibleItem } from "../access/read-gate.ts";
import type { Scope } from "../access/scope.ts";
import { type Claim, isListed, isPerson } from "../claims/rules/claim.ts";
import { verdictOf } from "../claims/rules/words.ts";
import { labelsOfOwner, loadClaims } from "../claims/storage/load.ts";
import { unseal } from "../storage/database.ts";
import { editsOf, levelOfTextsFrom } from "./edits.ts";
import { refsGiving, type Standing, standingsOf } from "./standing.ts";

export interface Portrait {
  item: VisibleItem;
  /** The STIX id by which other objects name it. */
  id: string;
  /** The ids of the kept objects of which some version gives it. */
  refs: string[];
  /** Those of them that show people's edits. A pattern of several values, or an observable, cannot. */
  editable: string[];
  edits: Edits;
  needsOwnObject: boolean;
  /** These are only loaded for an item that a kept object gives. */
  claims: Claim[];
}

const UUID = /^[\da-f]{8}-[\da-f]{4}-[1-5][\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/;

/** A group that the first release made of a STIX object goes out under that object's id. */
function ownIdOf({ directory }: Scope, item: VisibleItem, standings: Map<string, Standing>): string {
  const [prefix, xid] = [`${item.kind === "group" ? stixTypeOf(item) : "indicator"}--`, item.xid ?? ""];
  const fits = xid.startsWith(prefix) && UUID.test(xid.slice(prefix.length)) && !standings.has(xid);
  return fits ? xid : prefix + uuidOf(directory.installation.indicator_uuid, item.id);
}

/** A hidden description can be taken out of a group. An indicator's texts are made of its name and pattern too. */
export const hidesItsTexts = (scope: Scope, ref: string, { item, claims }: Pick<Portrait, "item" | "claims">) =>
  item.kind === "indicator" && levelOfTextsFrom(ref, claims) > scope.clearance;

function portraitOf(
  scope: Scope,
  item: VisibleItem,
  refs: string[],
  claims: Claim[],
  standings: Map<string, Standing>,
): Portrait {
  const goesOut = (ref = "") => Boolean(standings.get(ref)?.shown) && !hidesItsTexts(scope, ref, { item, claims });
  const current = refs.filter((ref) => goesOut(ref) && standings.get(ref)?.itemIds.includes(item.id));
  const isAboutItAlone = (ref: string) =>
    ref.startsWith("indicator--") &&
    standings.get(ref)?.itemIds.length === 1 &&
    claims.some((claim) => claim.origin === ref && verdictOf(claim) === "malicious");
  const editable = item.kind === "group" ? current : current.filter(isAboutItAlone);
  const edits = editsOf(item, claims, scope.clearance);
  // An observable's claim has the id of its observation. A claim that has ended is told by its object's newer version.
  const isTold = ({ origin = "", live }: Claim) =>
    goesOut(origin) && (current.includes(origin) || !refs.includes(origin) || !live);
  const hasUntoldWord =
    refs.length === 0 ||
    claims.some((claim) => isListed(claim) && !isTold(claim)) ||
    (editable.length === 0 && Object.keys(edits).length > 0);
  const isKeptActive =
    item.kind === "indicator" && item.active === 1 && !claims.some((claim) => claim.live && !isPerson(claim));
  const known =
    [item.xid?.toLowerCase() ?? "", ...editable].find((ref) => editable.includes(ref)) ??
    current[0] ??
    refs.find(goesOut);
  const needsOwnObject =
    !known || (item.kind === "group" ? current.length === 0 && hasUntoldWord : hasUntoldWord || isKeptActive);
  const id = known && (editable.length > 0 || !needsOwnObject) ? known : ownIdOf(scope, item, standings);
  return { item, id, refs, editable, edits, needsOwnObject, claims };
}

/** Those of the visible indicators and groups among the ids. */
export async function portraitsOf(scope: Scope, ids: readonly number[]): Promise<Map<number, Portrait>> {
  const items = (await itemsWithIds(scope, [...new Set(ids)])).filter(
    ({ kind }) => kind === "group" || kind === "indicator",
  );
  if (items.length === 0) return new Map();
  const [reader, refs] = [
    unseal(scope),
    await refsGiving(
      scope,
      items.map(({ id }) => id),
    ),
  ];
  const given = items.filter(({ id }) => refs.has(id));
  const loaded =
    given.length > 0 ? await loadClaims(reader, given, await labelsOfOwner(reader, scope.owner.id)) : undefined;
  const origins = [...(loaded?.values() ?? [])].flatMap(({ claims }) => claims.flatMap(({ origin }) => origin ?? []));
  const standings = await standingsOf(scope, [
    ...[...refs.values()].flat(),
    ...origins,
    ...items.flatMap(({ xid }) => xid ?? []),
  ]);
  return new Map(
    items.map((item) => [
      item.id,
      portraitOf(scope, item, refs.get(item.id) ?? [], loaded?.get(item.id)?.claims ?? [], standings),
    ]),
  );
}

/** The ids of each item, with the one by which others name it first. Many items take little memory this way. */
export async function stixIdsOf(scope: Scope, ids: readonly number[]): Promise<Map<number, [string, ...string[]]>> {
  const [distinct, named] = [[...new Set(ids)], new Map<number, [string, ...string[]]>()];
  for (let at = 0; at < distinct.length; at += 1000)
    for (const [itemId, { id, refs }] of await portraitsOf(scope, distinct.slice(at, at + 1000)))
      named.set(itemId, [id, ...refs]);
  return named;
}
