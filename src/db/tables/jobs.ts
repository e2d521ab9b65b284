// Jobs, their errors, and the stored files of jobs and groups.
import type { Millis } from "../../values/time.ts";

export interface JobRow {
  id: number;
  kind: string;
  owner_id: number | null;
  account_id: number | null;
  /** The jobs of a lane run one at a time, by `position`. */
  lane: string;
  position: number;
  state: "created" | "queued" | "running" | "completed" | "failed";
  run_at: Millis;
  lease: string | null;
  lease_until: Millis | null;
  /** How often it was started since it last made progress. */
  attempts: number;
  input: string;
  progress: string | null;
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
