// Which jobs a node has under way. A job that is under way holds memory, so their number is limited. Each track has
// its own places, so a job waits only for jobs of about its own size.
import type { Track } from "../../db/tables.ts";

export type { Track };

const PLACES: Record<Track, number> = {
  /** The job waits for the network, and holds a megabyte or two meanwhile. */
  download: 72,
  /** The job has no file, and holds nothing between its turns. */
  light: 24,
  small: 12,
  /** A document's size says little of its work, since it is mostly fonts and pictures. */
  document: 6,
  medium: 6,
  large: 6,
};

const BY_WEIGHT = Object.keys(PLACES) as Track[];
const [SMALL_BYTES, MEDIUM_BYTES] = [256 * 1024, 4 * 1024 * 1024];

export const trackOfSize = (bytes: number): Track =>
  bytes <= SMALL_BYTES ? "small" : bytes <= MEDIUM_BYTES ? "medium" : "large";

export const isHeavier = (one: Track, other: Track) => BY_WEIGHT.indexOf(one) > BY_WEIGHT.indexOf(other);

/** The most jobs that one owner can have under way on any track. */
export const MOST_PER_OWNER = Math.ceil(Math.max(...Object.values(PLACES)) / 3);

export interface Placed {
  track: Track;
  /** Null for the server's own recurring jobs, which need no place. */
  owner_id: number | null;
}

/**
 * An owner gets another place only while more than twice as many are free as it holds. So one owner takes at most a
 * third of a track, and the last places are kept for owners that have none.
 */
export function hasPlace({ track, owner_id }: Placed, underWay: readonly Placed[]): boolean {
  if (owner_id === null) return true;
  const taken = underWay.filter((job) => job.track === track && job.owner_id !== null);
  return 2 * taken.filter((job) => job.owner_id === owner_id).length < PLACES[track] - taken.length;
}
