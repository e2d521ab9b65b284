// Which groups are one. A piece is all that is claimed under one XID, and an item is one piece or several.
import { groupBy } from "../../../values/items.ts";
import { fold } from "../../../values/text.ts";
import { groupTypeNamed } from "../../../values/types/group-types.ts";
import { type Claim, isListed, isPerson, levelOfLabels } from "./claim.ts";
import { deriveLabels } from "./derive.ts";

export interface Piece {
  type: string;
  claims: readonly Claim[];
}

const isImported = ({ speaker, role }: Claim) => !role && (speaker.kind === "import" || speaker.kind === "feed");

/** A group that a person created is theirs, even if a file later updates it under its XID. */
function joinsByItself({ type, claims }: Piece): boolean {
  const firstImport = claims.filter(isImported).reduce((first, { firstSeen }) => Math.min(first, firstSeen), Infinity);
  const isCreated = claims.some((claim) => isPerson(claim) && isListed(claim) && claim.firstSeen <= firstImport);
  return Boolean(groupTypeNamed(type).joinsByName) && Number.isFinite(firstImport) && !isCreated;
}

/** What the sources call it. The first release recorded no source for a name, so there the group's own counts. */
function wordsOf(piece: Piece, read: (claim: Claim) => unknown): string[] {
  if (!joinsByItself(piece)) return [];
  const named = piece.claims.filter((claim) => isImported(claim) && claim.said.name !== undefined);
  return (named.length > 0 ? named : piece.claims).map(read).flatMap((word) => (word ? fold(String(word)) : []));
}

/** Two pieces that share one of these are held apart. A feed that drops one id for another never listed both at once. */
const separatorsOf = ({ claims }: Piece) =>
  claims.flatMap((claim) => {
    const { speaker, runId, withdrawn, said } = claim;
    if (said.keptApart !== undefined) return `person ${said.keptApart}`;
    if (!isImported(claim)) return [];
    return withdrawn ? `run ${speaker.id} ${runId}` : [`run ${speaker.id} ${runId}`, `source ${speaker.id}`];
  });

/** Sets of pieces that grow by being united. */
class Clusters<P extends Piece> {
  readonly #of: Map<P, P[]>;

  constructor(pieces: readonly P[]) {
    this.#of = new Map(pieces.map((piece) => [piece, [piece]]));
  }

  holding(pieces: Iterable<P>): P[][] {
    return [...new Set([...pieces].map((piece) => this.#of.get(piece) ?? []))];
  }

  unite(clusters: readonly P[][]): void {
    const all = clusters.flat();
    for (const piece of all) this.#of.set(piece, all);
  }
}

/** The pieces that have each key, in the order of the keys. */
function sharing<P>(pieces: readonly P[], keysOf: (piece: P) => string[]): P[][] {
  const pairs = pieces.flatMap((piece) => keysOf(piece).map((key) => ({ key, piece })));
  const byKey = [...groupBy(pairs, ({ key }) => key)].sort(([one], [other]) => (one < other ? -1 : 1));
  return byKey.map(([, holders]) => holders.map(({ piece }) => piece));
}

/** If a source has two groups of one name, nothing tells which of them a third is, so neither of the two is joined. */
function unopposed<P extends Piece>(clusters: readonly P[][]): P[][] {
  if (clusters.length < 2) return [];
  const separators = clusters.map((cluster) => [...new Set(cluster.flatMap(separatorsOf))]);
  const holders = groupBy(separators.flat(), (separator) => separator);
  return clusters.filter((_, index) => separators[index]?.every((one) => holders.get(one)?.length === 1));
}

/**
 * The pieces of each group. People's merges come first. Then imported pieces of one type and one TLP level are joined
 * by their external ids, and then by their names. The result does not depend on the order of the pieces.
 */
export function groupsOf<P extends Piece>(pieces: readonly P[]): P[][] {
  const clusters = new Clusters(pieces);
  const mergesOf = ({ claims }: P) => claims.flatMap(({ said }) => (said.merge ? String(said.merge.at) : []));
  for (const merged of sharing(pieces, mergesOf)) clusters.unite(clusters.holding(merged));

  const levels = new Map<P, number>();
  for (const cluster of clusters.holding(pieces)) {
    const level = levelOfLabels(deriveLabels(cluster.flatMap(({ claims }) => claims)));
    for (const piece of cluster) levels.set(piece, level);
  }
  for (const read of [({ said }: Claim) => said.fields?.externalId, ({ said }: Claim) => said.name]) {
    const keysOf = (piece: P) => wordsOf(piece, read).map((word) => `${piece.type}\n${levels.get(piece)}\n${word}`);
    for (const namesakes of sharing(pieces, keysOf)) clusters.unite(unopposed(clusters.holding(namesakes)));
  }
  return clusters.holding(pieces);
}
