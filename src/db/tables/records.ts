// What is recorded about an item outside its claims: sightings, file occurrences, DNS answers and the people on a task.
import type { Millis } from "../../values/time.ts";

export type Duty = "assignee" | "escalatee";

export interface RecordTables {
  task_person: { item_id: number; duty: Duty; account_id: number };
  observation: {
    item_id: number;
    id: number;
    owner_id: number;
    account_id: number;
    organization_id: number;
    observed_at: Millis;
    count: number;
    /** The hash by which a File was named, as in a claim. It is 0 for any other indicator. */
    hashes: number;
    /** These are set by a hunt: the organization whose log it read, the client that the line names, and the sensor. */
    network_id?: number | null;
    client?: string | null;
    sensor?: string | null;
    /** Stands for the line, so that a second hunt does not record it again. */
    line_mark?: string | null;
  };
  false_positive: { item_id: number; account_id: number; day: Millis; reported_at: Millis; hashes: number };
  occurrence: { item_id: number; id: number; file_name: string | null; path: string | null; date: Millis | null };
  resolution: { item_id: number; resolved_at: Millis; address: string };
  dns_watch: { item_id: number; due_at: Millis };
}
