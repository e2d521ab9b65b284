// What a draft of an import, a feed or a publication does: it adds to that source's own claim, and to nothing else.

import type { Draft, GroupDraft, IndicatorDraft } from "../../../values/drafts.ts";
import type { Millis } from "../../../values/time.ts";
import { DEFAULT_RELIABILITY } from "../../../values/verdicts.ts";
import { type Claimed, pieceNamed } from "../entry.ts";
import {
  type Claim,
  DISPLAYED,
  isListed,
  keysGivenBy,
  occurrenceKey,
  type Statement,
  type Text,
  textKey,
  textsOf,
} from "../rules/claim.ts";
import { distinctNames } from "../rules/derive.ts";
import { shareAHash } from "../rules/hashes.ts";
import { blankClaim, verdictOf, wordKeysOf } from "../rules/words.ts";
import type { WorkingSet } from "../working-set.ts";
import { addLabels, fieldsOfDraft, textsOfDraft } from "./draft-words.ts";
import { Indexes, withNames } from "./growth.ts";
import type { ClaimSource } from "./options.ts";

const earlier = (one?: Millis, other?: Millis) =>
  one === undefined || other === undefined ? (one ?? other) : Math.min(one, other);
const higher = (one?: number, other?: number) =>
  one === undefined || other === undefined ? (one ?? other) : Math.max(one, other);

/** A value that one file lists twice lives as long as either line says. */
function addTimes(claim: Claim, draft: IndicatorDraft, source: ClaimSource, now: Millis, isNew: boolean): void {
  const lastSeen = draft.lastSeen ?? now;
  const [firstSeen, expiresAt] = [draft.firstSeen ?? lastSeen, earlier(draft.expiresAt, source.expiresAt)];
  claim.firstSeen = isNew ? firstSeen : Math.min(claim.firstSeen, firstSeen);
  claim.lastSeen = isNew ? lastSeen : Math.max(claim.lastSeen, lastSeen);
  claim.expiresAt = isNew ? expiresAt : claim.expiresAt && expiresAt && Math.max(claim.expiresAt, expiresAt);
  claim.validFrom = isNew
    ? draft.validFrom
    : claim.validFrom && draft.validFrom && Math.min(claim.validFrom, draft.validFrom);
  // A source that calls a value inactive only declines to vouch for it.
  claim.withdrawn = draft.active === false && (isNew || claim.withdrawn);
}

/** A source that contradicts itself blocks nothing. `context` takes no side, so either side outweighs it. */
const CAUTION = ["context", "malicious", "disputed", "benign"];

function addScores(set: WorkingSet, claim: Claim, draft: IndicatorDraft, source: ClaimSource, isNew: boolean): void {
  const { said } = claim;
  const verdict = draft.verdict ?? "malicious";
  if (isNew || CAUTION.indexOf(verdict) > CAUTION.indexOf(verdictOf(claim)))
    said.verdict = verdict === "malicious" ? undefined : verdict;
  said.rating = higher(said.rating, draft.rating);
  said.confidence = higher(said.confidence, draft.confidence);
  if (!source.overrules) return;
  const stamp = set.tx.ledger.nextStamp();
  said.at = { rating: stamp, confidence: stamp };
}

const knownTexts = new Indexes<Map<string, Text>>();

/** The more confident record gives the displayed text. Any other is kept as a plain attribute. */
function addTexts(said: Statement, given: { plain: Text[]; displayed: Partial<Statement> }, isSurer: boolean): void {
  const indexed = knownTexts.take(said.attributes);
  const known = indexed ?? new Map(textsOf(said).map((text) => [textKey(text), text]));
  const [added, { description, source }] = [[] as Text[], said];
  function once(text: Text): Text {
    const twin = known.get(textKey(text));
    if (!twin) {
      known.set(textKey(text), text);
      added.push(text);
    } else if (text.labels) twin.labels = [...new Set([...(twin.labels ?? []), ...text.labels])];
    return twin ?? text;
  }
  for (const text of given.plain) once(text);
  for (const { field } of DISPLAYED) {
    const text = given.displayed[field] && once(given.displayed[field]);
    if (text && (isSurer || !said[field])) said[field] = text;
  }
  // A long list that this function made grows in place, unless another text is displayed now.
  const grown = indexed && said.description === description && said.source === source ? said.attributes : undefined;
  for (const text of added) grown?.push(text);
  const others = grown ?? [...known.values()].filter((text) => text !== said.description && text !== said.source);
  said.attributes = others.length > 0 ? others : undefined;
  knownTexts.keep(others, known);
}

/** A source's name and id for a group are aliases for as long as those of another source win. */
function addNames(said: Statement, { type, name, aliases = [], fields: { externalId } }: GroupDraft): void {
  const own = type.joinsByName ? [name, ...(externalId ? [String(externalId)] : [])] : [];
  const all = [...(said.aliases ?? []), ...aliases, ...own];
  said.name = name;
  if (all.length > 0) said.aliases = distinctNames(all);
}

export function stateAsSource(
  set: WorkingSet,
  entry: Claimed,
  draft: Draft,
  source: ClaimSource,
  hashes: number,
): void {
  const { id: origin, version } = draft.origin ?? {};
  const xid = draft.kind === "group" ? pieceNamed(entry, draft.xid) : undefined;
  const isSame = (one: Claim) =>
    one.speaker.id === source.id &&
    !one.role &&
    one.runId === source.runId &&
    one.hashes === hashes &&
    one.origin === origin &&
    one.version === version &&
    one.said.xid === xid;
  const known = entry.claims.find(isSame);
  const claim = known ?? blankClaim(source, undefined, hashes, set.tx.now);
  if (!known) {
    Object.assign(claim, {
      origin,
      version,
      runId: source.runId,
      reliability: source.reliability ?? DEFAULT_RELIABILITY,
    });
    entry.claims.push(claim);
  }
  const { said } = claim;
  const isShorter = known ? said.via && (draft.via?.length ?? 0) < said.via.length : draft.via;
  if (isShorter) said.via = draft.via;
  const texts = textsOfDraft(set, entry, draft);
  if (texts) addTexts(said, texts, draft.kind === "indicator" && (draft.confidence ?? -1) > (said.confidence ?? -1));
  const fields = fieldsOfDraft(set, draft);
  if (fields) said.fields = { ...said.fields, ...fields };
  if (draft.tags?.length) said.tags = withNames(said.tags, draft.tags);
  if (draft.labels?.length) addLabels(entry, claim, set.labelsFrom(draft.labels));
  if (draft.kind === "group") {
    said.xid = xid;
    addNames(said, draft);
    return;
  }
  addScores(set, claim, draft, source, !known);
  addTimes(claim, draft, source, set.tx.now, !known);
  const occurrences = draft.occurrences?.filter(({ fileName, path, date }) => fileName || path || date !== undefined);
  if (occurrences?.length) {
    said.occurrences = [
      ...new Map([...(said.occurrences ?? []), ...occurrences].map((one) => [occurrenceKey(one), one])).values(),
    ];
  }
}

/** Equal for two claims that say the same, in whatever order. */
function contentOf({ said, hashes, reliability, withdrawn }: Claim): string {
  const { verdict, rating, confidence, name, fields = {}, description, source } = said;
  const about = textsOf(said).flatMap((text) => (text.source || text.xid ? [`${text.source} ${text.xid}`] : []));
  const things = [...keysGivenBy(said), ...about, ...Object.entries(fields).map((field) => field.join())].sort();
  return JSON.stringify([
    hashes,
    said.xid,
    reliability,
    withdrawn,
    verdict,
    rating,
    confidence,
    name,
    description?.value,
    source?.value,
    things,
  ]);
}

export const isFromEarlierRun = (claim: Claim, { id, runId }: Pick<ClaimSource, "id" | "runId">) =>
  claim.speaker.id === id && claim.runId !== runId;

export const isFromThisRun = (claim: Claim, { id, runId }: Pick<ClaimSource, "id" | "runId">) =>
  claim.speaker.id === id && claim.runId === runId && isListed(claim);

/**
 * Compares what a source says in this run with what it said before, and tells whether that is news. A claim that it
 * repeats is renewed. One that it may have corrected stays until the run has ended, since a later line may yet
 * repeat it, and an item must not lose a label in between.
 */
export function renewRepeated(entry: Claimed, source: ClaimSource): boolean {
  const earlier = entry.claims.filter((claim) => isFromEarlierRun(claim, source));
  if (earlier.length === 0) return !entry.stored?.claims.some(({ source_id }) => source_id === source.id);
  const byContent = new Map(earlier.map((claim) => [contentOf(claim), claim]));
  const dropped = new Set<Claim>();
  let isNews = false;
  for (const claim of entry.claims.filter((one) => isFromThisRun(one, source))) {
    const repeated = byContent.get(contentOf(claim));
    // What the source said under a File's other hashes is another matter, since someone else may have joined them.
    const before = earlier.filter((one) => shareAHash(one, claim));
    const removed = new Set(before.flatMap(({ said }) => said.removed ?? []));
    for (const one of before) {
      claim.firstSeen = Math.min(claim.firstSeen, one.firstSeen);
      if (one.withdrawn || source.kind !== "feed") dropped.add(one);
    }
    // What a person removed stays removed for as long as the source goes on giving it.
    const keys = removed.size > 0 ? [...keysGivenBy(claim.said), ...wordKeysOf(claim.said)] : [];
    const stillRemoved = keys.filter((key) => removed.has(key));
    if (stillRemoved.length > 0) claim.said.removed = [...new Set([...(claim.said.removed ?? []), ...stillRemoved])];
    if (repeated) {
      claim.live = repeated.live;
      dropped.add(repeated);
    } else isNews = true;
  }
  entry.claims = entry.claims.filter((claim) => !dropped.has(claim));
  return isNews;
}
