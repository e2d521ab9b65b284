// Retraction by id. Of a STIX object or a MISP attribute, the newest version that any import brought is its state.
import { sql } from "kysely";
import { insertRows } from "../../db/rows.ts";
import { type Tables, toFlag } from "../../db/tables.ts";
import type { Origin } from "../../values/drafts.ts";
import { groupBy } from "../../values/items.ts";
import { canSee } from "../access/read-gate.ts";
import type { ClaimSource } from "./drafts/options.ts";
import type { Claimed } from "./entry.ts";
import { type Claim, levelOfLabels, sharesVersions } from "./rules/claim.ts";
import { deriveLabels } from "./rules/derive.ts";
import { loadItems, openEntries } from "./storage/load.ts";
import type { WorkingSet } from "./working-set.ts";

type Version = Tables["origin"];

export interface Mention extends Origin {
  retracted: boolean;
}

/** A retraction wins over a record of the same version. */
const outdates = (newer: Pick<Version, "version" | "retracted">, version = 0) =>
  newer.version > version || (newer.retracted === 1 && newer.version === version);

/** Loads the items that have a claim under one of the ids, and gives their entries. */
async function holdersOf(set: WorkingSet, origins: readonly string[]): Promise<Claimed[]> {
  const { db, engine } = set.tx;
  if (origins.length > 0) {
    const claims = await db
      .selectFrom("claim")
      .select("item_id")
      .where("origin", "is not", null)
      .where(engine.among("origin", origins))
      .execute();
    const ids = claims.map(({ item_id }) => item_id);
    await loadItems(set, [], ids);
    await openEntries(
      set,
      ids.flatMap((id) => set.byId.get(id) ?? []),
    );
  }
  return set.claimed;
}

function setOutdated(entry: Claimed, claim: Claim, outdated: boolean): void {
  if (claim.outdated !== outdated) entry.revised = true;
  claim.outdated = outdated;
}

/** Decides anew which imported claims under these ids are outdated. */
export async function applyVersions(set: WorkingSet, origins: readonly string[]): Promise<void> {
  const { db, engine, owner } = set.tx;
  if (origins.length === 0) return;
  const rows = await db
    .selectFrom("origin")
    .selectAll()
    .where("owner_id", "=", owner.id)
    .where(engine.among("origin", origins))
    .execute();
  const [versions, wanted] = [groupBy(rows, ({ origin }) => origin), new Set(origins)];
  for (const entry of await holdersOf(set, origins)) {
    const claims = entry.claims.filter(({ speaker, origin = "" }) => sharesVersions(speaker) && wanted.has(origin));
    const guarded = claims.length > 0 && { ...entry.row, level: levelOfLabels(deriveLabels(entry.claims)) };
    for (const claim of claims) {
      // Nobody can end a claim on an item that they could not see when they imported.
      const mayEnd = ({ source_id, clearance, private_to }: Version) =>
        source_id === claim.speaker.id || (guarded && canSee({ owner, clearance, privateTo: private_to }, guarded));
      setOutdated(
        entry,
        claim,
        versions.get(claim.origin ?? "")?.some((one) => outdates(one, claim.version) && mayEnd(one)) ?? false,
      );
    }
  }
}

const KEEP_NEWER = sql`(owner_id, origin, source_id) do update set version = excluded.version, retracted = excluded.retracted
  where excluded.version > origin.version or (excluded.version = origin.version and excluded.retracted = 1)`;

/** Records the versions that a chunk of an import names, and ends what they outdate, whichever arrived first. */
async function recordImported(set: WorkingSet, source: ClaimSource, mentions: readonly Mention[]): Promise<void> {
  const { owner, clearance, privateTo } = set.tx;
  const author = {
    owner_id: owner.id,
    source_id: source.id,
    clearance,
    private_to: typeof privateTo === "number" ? privateTo : 0,
  };
  const newest = new Map<string, Version>();
  for (const { id, version, retracted } of mentions) {
    const row = { ...author, origin: id, version, retracted: toFlag(retracted) };
    if (!newest.has(id) || outdates(row, newest.get(id)?.version)) newest.set(id, row);
  }
  await insertRows(set.tx, "origin", [...newest.values()], KEEP_NEWER);
  await applyVersions(set, [...newest.keys()]);
}

/** A feed retracts only its own claims, or one feed could unblock the values of another. */
async function retractOwn(set: WorkingSet, source: ClaimSource, retractions: readonly Mention[]): Promise<void> {
  const versions = new Map(retractions.map(({ id, version }) => [id, version]));
  for (const entry of await holdersOf(set, [...versions.keys()])) {
    for (const claim of entry.claims.filter(({ speaker }) => speaker.id === source.id)) {
      const version = versions.get(claim.origin ?? "");
      if (version !== undefined && outdates({ version, retracted: 1 }, claim.version)) setOutdated(entry, claim, true);
    }
  }
}

export async function applyMentions(set: WorkingSet, source: ClaimSource, mentions: readonly Mention[]): Promise<void> {
  if (sharesVersions(source)) await recordImported(set, source, mentions);
  else
    await retractOwn(
      set,
      source,
      mentions.filter(({ retracted }) => retracted),
    );
}
