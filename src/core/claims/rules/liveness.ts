// When a claim is live, and which claims speak.
import type { Millis } from "../../../values/time.ts";
import { type Claim, isListed, sharesVersions } from "./claim.ts";

export interface Moment {
  now: Millis;
  /** How long a file's or a feed's claim lasts after the value was last seen, if the item's type ages. */
  lifetime?: number;
  /** When we last observed the value ourselves. */
  lastObserved?: Millis | null;
  /** By feed: when its run came due, if that run has not ended yet. */
  awaitedRuns?: ReadonlyMap<number, Millis>;
}

/** When the claim expires or ages out, whichever comes first. */
export function endOf({ speaker, expiresAt, lastSeen }: Claim, { lifetime, lastObserved }: Moment): Millis | undefined {
  if (lifetime === undefined || (speaker.kind !== "import" && speaker.kind !== "feed")) return expiresAt;
  const agesOutAt = Math.max(lastSeen, lastObserved ?? lastSeen) + lifetime;
  return Math.min(agesOutAt, expiresAt ?? agesOutAt);
}

/** A feed's claim does not end before a run that was due in time has had its chance to renew it. */
const waitsForRun = ({ live, speaker }: Claim, end: Millis, { awaitedRuns }: Moment) =>
  live && (awaitedRuns?.get(speaker.id) ?? Infinity) <= end;

/** `dueAt` is when the passing of time will next change the answer. */
export function livenessOf(claim: Claim, moment: Moment): Pick<Claim, "live" | "dueAt"> {
  if (!isListed(claim) || claim.withdrawn || claim.outdated) return { live: false, dueAt: undefined };
  const end = endOf(claim, moment);
  if (end !== undefined && end <= moment.now && !waitsForRun(claim, end, moment))
    return { live: false, dueAt: undefined };
  const isEarly = claim.validFrom !== undefined && claim.validFrom > moment.now;
  return isEarly ? { live: false, dueAt: claim.validFrom } : { live: true, dueAt: end };
}

/** The highest of `rank` among the claims that share a key. */
function highestBy(
  claims: readonly Claim[],
  keyOf: (claim: Claim) => string | undefined,
  rank: (claim: Claim) => number,
) {
  const highest = new Map<string | undefined, number>();
  for (const claim of claims)
    highest.set(keyOf(claim), Math.max(highest.get(keyOf(claim)) ?? rank(claim), rank(claim)));
  return (claim: Claim) => keyOf(claim) === undefined || rank(claim) === highest.get(keyOf(claim));
}

const importedOrigin = ({ speaker, origin }: Claim) => (sharesVersions(speaker) ? origin : undefined);

/** Whether `one` has a newer version of the other's record, or is from a newer import of the same series. */
export function replaces(one: Claim, other: Claim): boolean {
  const [origin, { series, id }] = [importedOrigin(one), one.speaker];
  const isNewerVersion =
    origin !== undefined && origin === importedOrigin(other) && (one.version ?? 0) > (other.version ?? 0);
  const isNewerImport = series !== undefined && series === other.speaker.series && id > other.speaker.id;
  return (isNewerVersion || isNewerImport) && isListed(one) && isListed(other);
}

const mayBeReplaced = ({ origin, speaker }: Claim) => origin !== undefined || speaker.series !== undefined;

/** The listed claims, less those that a newer version of their record, or a newer import of their series, replaces. */
export function currentClaims(claims: readonly Claim[]): readonly Claim[] {
  const listed = claims.filter(isListed);
  if (listed.length < 2 || !listed.some(mayBeReplaced)) return listed;
  const newest = listed.filter(highestBy(listed, importedOrigin, ({ version }) => version ?? 0));
  return newest.filter(
    highestBy(
      newest,
      ({ speaker }) => speaker.series,
      ({ speaker }) => speaker.id,
    ),
  );
}

/** The live claims speak or, with none live, the ended ones. */
export function speakingClaims(claims: readonly Claim[]): readonly Claim[] {
  const current = currentClaims(claims);
  return current.length > 1 && current.some(({ live }) => live) ? current.filter(({ live }) => live) : current;
}
