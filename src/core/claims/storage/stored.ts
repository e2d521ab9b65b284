// Claims as rows, and back. Most indicators have a single claim, and their own rows then already hold all that it
// says. Such a claim is stored without its statement, which keeps ingest quick and the database small.
import { type ClaimRow, type ItemRow, type LabelRow, NOBODY, toFlag } from "../../../db/tables.ts";
import { fieldsOf } from "../../../values/items.ts";
import { stampToMillis } from "../../../values/time.ts";
import { DECIDED_FIELDS, DEFAULT_RELIABILITY } from "../../../values/verdicts.ts";
import { type AttributeEntry, hasSources, isFile, type Shown } from "../entry.ts";
import {
  type Claim,
  DISPLAYED,
  isListed,
  isPerson,
  type Occurrence,
  type Speaker,
  type Statement,
  type Text,
} from "../rules/claim.ts";
import { blankClaim } from "../rules/words.ts";

/** People, where it is not known which of them spoke. */
export const SOMEBODY: Speaker = { id: NOBODY, kind: "user" };

export function textOfRow({ row, labels }: AttributeEntry, isOwn: boolean): Text {
  const { id, type, value, source, xid, apart } = row;
  const known = { source: source ?? undefined, xid: xid ?? undefined, apart: apart || undefined };
  return { id: isOwn ? id : undefined, type, value, ...known, labels: labels.length > 0 ? labels : undefined };
}

export const occurrenceOfRow = (
  { id, file_name, path, date }: Shown["occurrences"][number],
  isOwn: boolean,
): Occurrence => ({
  id: isOwn ? id : undefined,
  fileName: file_name ?? undefined,
  path: path ?? undefined,
  date: date ?? undefined,
});

const unlessEmpty = <T>(list: T[]) => (list.length > 0 ? list : undefined);

/** Best first. */
const displayedRows = ({ attributes }: Shown, type: string) =>
  attributes
    .filter(({ row }) => row.displayed && row.type === type)
    .sort(({ row: one }, { row: other }) => other.displayed - one.displayed || other.id - one.id);

function claimedFields(row: ItemRow): Statement["fields"] {
  if (row.fields === null || !hasSources(row)) return undefined;
  const { parts: _identity, ...fields } = fieldsOf(row);
  return Object.keys(fields).length > 0 ? fields : undefined;
}

/** What the only claim on an item says, read from the item's own rows. */
function statementOfRows(row: ItemRow, shown: Shown, isOwn: boolean): Statement {
  const said: Statement = {
    verdict: undefined,
    rating: row.rating ?? undefined,
    confidence: row.confidence ?? undefined,
    fields: claimedFields(row),
    tags: unlessEmpty(shown.tags.map(({ name }) => name)),
    labels: unlessEmpty([...shown.labels]),
    occurrences: unlessEmpty(shown.occurrences.map((one) => occurrenceOfRow(one, isOwn))),
    saidAt: isOwn ? row.changed_at : undefined,
  };
  if (shown.attributes.length === 0) return said;
  for (const { field, type } of DISPLAYED) {
    const [best] = displayedRows(shown, type);
    if (best) said[field] = textOfRow(best, isOwn);
  }
  said.attributes = unlessEmpty(
    shown.attributes.filter(({ row }) => !row.displayed).map((one) => textOfRow(one, isOwn)),
  );
  return said;
}

/** A second displayed text of a type was written by someone who could not see the other. It is a claim of its own. */
function furtherDisplayed(shown: Shown, hashes: number): Claim[] {
  if (shown.attributes.length < 2) return [];
  return DISPLAYED.flatMap(({ field, type }) =>
    displayedRows(shown, type)
      .slice(1)
      .map((one, place) => ({
        ...blankClaim(SOMEBODY, "edit", hashes, 0),
        said: { [field]: textOfRow(one, true), saidAt: -place },
      })),
  );
}

/** What is known of the owner when claims are read. */
export interface Known {
  speakers: ReadonlyMap<number, Speaker>;
  labelsById: ReadonlyMap<number, LabelRow>;
}

/** Labels are stored by id. One that has been deleted since is left out. */
function parseStatement(json: string, { labelsById }: Known): Statement {
  const said: Statement = JSON.parse(json);
  for (const holder of [said, said.description, said.source, ...(said.attributes ?? []), ...(said.marks ?? [])]) {
    if (holder?.labels) holder.labels = holder.labels.flatMap((id) => labelsById.get(Number(id)) ?? []);
  }
  return said;
}

/** `allHashes` are those of the File, or 0 for any other item. */
export function readClaims(
  rows: readonly ClaimRow[],
  item: ItemRow,
  shown: Shown,
  allHashes: number,
  known: Known,
): Claim[] {
  if (!hasSources(item))
    return [
      { ...blankClaim(SOMEBODY, "edit", 0, 0), said: statementOfRows(item, shown, true) },
      ...furtherDisplayed(shown, 0),
    ];
  const claims = rows.map((row): Claim => {
    const speaker = known.speakers.get(row.source_id) ?? SOMEBODY;
    const said =
      row.said === null ? statementOfRows(item, shown, speaker.kind === "user") : parseStatement(row.said, known);
    said.verdict = row.verdict ?? undefined;
    return {
      speaker,
      role: row.role ?? undefined,
      hashes: row.hashes || allHashes,
      origin: row.origin ?? undefined,
      version: row.version ?? undefined,
      reliability: row.reliability ?? DEFAULT_RELIABILITY,
      runId: row.run_id ?? undefined,
      withdrawn: row.withdrawn === 1,
      outdated: row.outdated === 1,
      firstSeen: row.first_seen,
      lastSeen: row.last_seen,
      validFrom: row.valid_from ?? undefined,
      expiresAt: row.expires_at ?? undefined,
      live: row.live === 1,
      dueAt: row.due_at ?? undefined,
      said,
    };
  });
  return rows[0]?.said === null && shown.attributes.length > 1
    ? [...claims, ...furtherDisplayed(shown, allHashes)]
    : claims;
}

const labelsAsIds = (key: string, value: unknown) =>
  key === "labels" ? (value as LabelRow[] | undefined)?.map(({ id }) => id) : value;

const hasLabels = (holder?: { labels?: LabelRow[] }) => holder?.labels !== undefined;

/** The verdict has a column of its own. */
function asJson(said: Statement): string {
  const rest = said.verdict === undefined ? said : { ...said, verdict: undefined };
  const isLabelled =
    hasLabels(said) || hasLabels(said.description) || hasLabels(said.source) || said.attributes?.some(hasLabels);
  // A replacer makes it several times slower.
  return isLabelled || said.marks ? JSON.stringify(rest, labelsAsIds) : JSON.stringify(rest);
}

/** Rows date a person's words by the item's last change. A File needs the true times, since it may be joined to another. */
const hasOlderWords = (item: ItemRow, { said }: Claim) =>
  isFile(item) &&
  DECIDED_FIELDS.some(
    (word) => said[word] !== undefined && stampToMillis(said.at?.[word] ?? said.saidAt ?? 0) < item.last_modified,
  );

/** Whether `statementOfRows` would give the claim's statement back. */
function isHeldByRows(item: ItemRow, claim: Claim): boolean {
  const { removed, marks, labelledHashes, together, via, at } = claim.said;
  return (
    item.kind === "indicator" &&
    isListed(claim) &&
    !removed &&
    !marks &&
    !labelledHashes &&
    !together &&
    !via &&
    (isPerson(claim) ? !hasOlderWords(item, claim) : !at)
  );
}

/** Call it once the item, its texts and its labels have their ids. */
export function claimRows(item: ItemRow, claims: readonly Claim[]): ClaimRow[] {
  if (!hasSources(item)) return [];
  const parts = claims.length > 1 ? new Map<number, number>() : undefined;
  return claims.map((claim) => {
    const part = parts?.get(claim.speaker.id) ?? 0;
    parts?.set(claim.speaker.id, part + 1);
    return {
      item_id: item.id,
      source_id: claim.speaker.id,
      part,
      role: claim.role ?? null,
      hashes: claim.hashes,
      live: toFlag(claim.live),
      withdrawn: toFlag(claim.withdrawn),
      outdated: toFlag(claim.outdated),
      run_id: claim.runId ?? null,
      first_seen: claim.firstSeen,
      last_seen: claim.lastSeen,
      valid_from: claim.validFrom ?? null,
      expires_at: claim.expiresAt ?? null,
      due_at: claim.dueAt ?? null,
      reliability: claim.reliability === DEFAULT_RELIABILITY ? null : claim.reliability,
      verdict: claim.said.verdict ?? null,
      origin: claim.origin ?? null,
      version: claim.version ?? null,
      said: !parts && isHeldByRows(item, claim) ? null : asJson(claim.said),
    };
  });
}
