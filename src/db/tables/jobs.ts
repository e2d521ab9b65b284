// Jobs, their errors, and the stored files of jobs and groups.
import type { Millis } from "../../values/time.ts";

/** How much memory and time a job takes. `core/jobs/tracks.ts` says how many of each a node runs at once. */
export type Track = "download" | "light" | "small" | "document" | "medium" | "large";

export interface JobRow {
  id: number;
  kind: string;
  owner_id: number | null;
  account_id: number | null;
  /** The jobs of a lane run one at a time, by `position`. */
  lane: string;
  position: number;
  track: Track;
  state: "created" | "queued" | "running" | "completed" | "failed";
  run_at: Millis;
  lease: string | null;
  lease_until: Millis | null;
  /** When it was queued, or last reported progress. */
  active_at: Millis | null;
  /** How often it has failed since it last got further. */
  attempts: number;
  /** How often the process has died under it since it last got further, by place, as JSON. */
  crashes: string | null;
  /** Where it is in work that saves no progress. It is recorded only after a crash. */
  place: string | null;
  input: string;
  progress: string | null;
  /** Why it failed or, for a recurring job, why its last run did. */
  failure: string | null;
  created_at: Millis;
  finished_at: Millis | null;
}

export interface JobTables {
  job: JobRow;
  job_error: { job_id: number; position: number; line: number | null; text: string; reason: string };
  /** A blob with neither an item nor a job is still being uploaded, or was abandoned. */
  blob: { id: number; size: number; item_id: number | null; job_id: number | null; touched_at: Millis };
  blob_chunk: { blob_id: number; position: number; bytes: Buffer };
}
