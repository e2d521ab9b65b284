// Warning lists, their entries, and where they are fetched from.
import type { Millis } from "../../values/time.ts";
import type { StoredChunk } from "../../values/warnings/chunks.ts";
import type { WarningListType } from "../../values/warnings/list-types.ts";

export interface WarningListRow {
  id: number;
  name: string;
  name_key: string;
  description: string;
  type: WarningListType;
  size: number;
  /** A new id for each set of entries. */
  version: number;
  /** MISP's names for the types that it applies to, as JSON. An empty list stands for all types. */
  matching_attributes: string;
  created_at: Millis;
  changed_at: Millis;
}

/** Where a warning list is fetched from. */
export interface WarningSourceRow {
  list_id: number;
  /** Its URL and headers as JSON, encrypted. */
  request: string;
  /** The type that the administrator chose, which overrules the file's. */
  chosen_type: WarningListType | null;
  every: number;
  next_run_at: Millis;
  /** When the last good answer came. */
  fetched_at: Millis;
  /** That answer's `Validators`, as JSON. */
  validators: string;
  /** A hash of the entries that it gave. */
  digest: string;
  /** The number of failed refreshes in a row, and the cause of the last. */
  failures: number;
  failure: string | null;
}

export interface WarningListTables {
  warning_list: WarningListRow;
  /** `size` entries of one kind, a line each. `position` is the number of entries before them. */
  warning_chunk: StoredChunk & { list_id: number; position: number };
  warning_source: WarningSourceRow;
}
