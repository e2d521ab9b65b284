// The objects that sources sent, each with what has changed here since.
import type { Edits, KeptObject } from "../../formats/stix/bundle/records.ts";
import type { Scope } from "../access/scope.ts";
import { type Claim, isPerson, isRemoved, tagKey } from "../claims/rules/claim.ts";
import { unseal } from "../storage/database.ts";
import { hasHiddenTexts, levelOfTextsFrom, sortTextsFrom, visibleDescription } from "./edits.ts";
import { type FarLink, isHolder, memberLinksOf, removedRelationships } from "./links.ts";
import { hidesItsTexts, type Portrait, portraitsOf, stixIdsOf } from "./portraits.ts";
import type { ExportSelection } from "./selection.ts";
import { signatureText } from "./signatures.ts";
import { type Standing, standingsOf, type Version } from "./standing.ts";

const QUOTED_ID = /"([a-z][a-z\d_-]{0,250}--[^"\\\s]{1,200})"/gi;

const idsIn = (json: string) => [...new Set(Array.from(json.matchAll(QUOTED_ID), ([, id = ""]) => id.toLowerCase()))];

/** It has left its feed, aged out or been replaced, which its object does not say. */
const hasEndedUnsaid = ({ live, dueAt, expiresAt = Infinity }: Claim) =>
  !live && dueAt === undefined && expiresAt > Date.now();

function editsFor({ clearance }: Scope, shown: Version, portrait: Portrait): Edits {
  const { item, claims } = portrait;
  const own = claims.filter(({ origin, version }) => origin === shown.ref && version === shown.version);
  const edits: Edits = { ...portrait.edits };
  edits.claimedTags = own.flatMap((claim) => claim.said.tags?.filter((tag) => !isRemoved(claim, tagKey(tag))) ?? []);
  if (item.kind === "indicator" && (item.deactivated || edits.verdict || (own.length > 0 && own.every(hasEndedUnsaid))))
    edits.hasEnded = edits.verdict !== "malicious" || !item.active || undefined;
  if (item.worked_on && !hasHiddenTexts(claims, clearance)) edits.wasEdited = true;
  const texts = sortTextsFrom(shown.ref, claims, clearance);
  edits.droppedTexts = texts.dropped;
  if (levelOfTextsFrom(shown.ref, claims) > clearance) {
    const other = visibleDescription(claims, clearance);
    Object.assign(edits, {
      description: other?.text.value ?? null,
      level: Math.max(edits.level ?? 0, other?.level ?? 0, texts.level),
    });
  }
  return edits;
}

/** The members that others added to a report, and those that a person took from it. */
function changedMembers({ sourceIds }: Standing, links: readonly FarLink[], isChosen: (id: number) => boolean) {
  const held = new Set(links.flatMap(({ far, removed }) => (removed ? [] : far)));
  const isAdded = (link: FarLink) =>
    !link.removed && link.original_id === 0 && !sourceIds.includes(link.source_id) && !isHolder(link);
  const farOf = (some: readonly FarLink[]) => [...new Set(some.map(({ far }) => far))];
  return { added: farOf(links.filter(isAdded)).filter(isChosen), removed: farOf(links).filter((id) => !held.has(id)) };
}

async function addMemberEdits(
  scope: Scope,
  holders: { standing: Standing; portrait: Portrait; edits: Edits }[],
  { isChosen }: ExportSelection,
) {
  const links = await memberLinksOf(
    scope,
    holders.map(({ portrait }) => portrait.item),
  );
  const changes = holders.map(({ standing, portrait, edits }) => ({
    edits,
    ...changedMembers(standing, links.get(portrait.item.id) ?? [], isChosen),
  }));
  const ids = await stixIdsOf(
    scope,
    changes.flatMap(({ added, removed }) => [...added, ...removed]),
  );
  for (const { edits, added, removed } of changes)
    edits.members = {
      added: added.map((id) => ids.get(id) ?? []),
      removed: removed.flatMap((id) => ids.get(id) ?? []),
    };
}

/** Those of the objects with these ids that the reader may have. It tells the selection what they name. */
export async function keptObjects(
  scope: Scope,
  refs: readonly string[],
  selection: ExportSelection,
): Promise<KeptObject[]> {
  const { db, engine, clearance } = unseal(scope);
  const standings = await standingsOf(scope, refs);
  const going = refs.flatMap((ref) => {
    const standing = standings.get(ref);
    return standing?.shown ? { standing, shown: standing.shown } : [];
  });
  const rows = await db
    .selectFrom("original")
    .select(["id", "json"])
    .where(
      engine.among(
        "id",
        going.map(({ shown }) => shown.id),
      ),
    )
    .execute();
  const texts = new Map(rows.map(({ id, json }) => [id, { json: json ?? "", ids: idsIn(json ?? "") }]));
  const named = await standingsOf(
    scope,
    [...texts.values()].flatMap(({ ids }) => ids).filter((id) => !standings.has(id)),
  );
  const standingOf = (id: string) => standings.get(id) ?? named.get(id);
  const portraits = await portraitsOf(
    scope,
    going.flatMap(({ standing }) => standing.itemIds),
  );
  const removals = await removedRelationships(
    scope,
    going.flatMap(({ shown }) => (shown.relationship ? shown.id : [])),
  );

  const [objects, holders]: [KeptObject[], Parameters<typeof addMemberEdits>[1]] = [[], []];
  for (const { standing, shown } of going) {
    const [{ json = "", ids = [] } = {}, removal] = [texts.get(shown.id), removals.get(shown.id)];
    const given = standing.itemIds.flatMap((id) => portraits.get(id) ?? []);
    if ((removal?.level ?? 0) > clearance || given.some((one) => hidesItsTexts(scope, shown.ref, one))) continue;
    const portrait = given.find(({ editable }) => editable.includes(shown.ref));
    const edits: Edits = portrait
      ? editsFor(scope, shown, portrait)
      : removal
        ? { isRevoked: true, level: removal.level }
        : {};
    // A label on any of its items or texts marks the whole object, also where no other edit can show.
    const levels = given.flatMap((one) => [
      one.item.level > 0 ? Math.min(one.edits.level ?? 0, one.item.level) : 0,
      levelOfTextsFrom(shown.ref, one.claims),
    ]);
    const level = [...levels, standing.formerLevel ?? 0].reduce(
      (highest, one) => (one <= clearance ? Math.max(highest, one) : highest),
      edits.level ?? 0,
    );
    if (level > shown.level) edits.level = level;
    else delete edits.level;
    if (portrait?.claims.some((claim) => isPerson(claim) && claim.said.fields?.fileText))
      edits.pattern = await signatureText(scope, portrait.item);
    if (portrait && isHolder(portrait.item)) holders.push({ standing, portrait, edits });
    for (const id of ids) selection.noteNamed?.(id, standingOf(id));
    objects.push({
      kind: "kept",
      json,
      inheritedLevel: shown.level > shown.own_level ? shown.level : undefined,
      edits,
      changedAt: given.reduce((latest, { item }) => Math.max(latest, item.changed_at), removal?.changed_at ?? 0),
      withheld: new Set(ids.filter((id) => standingOf(id) && !standingOf(id)?.shown)),
    });
  }
  await addMemberEdits(scope, holders, selection);
  return objects;
}
